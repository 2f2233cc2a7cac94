"""Flies an airframe through the standard procedures, and reports what it did."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from uuid import uuid4

import esper

from .audio import Silent
from .components import (
    Altitude,
    Autopilot,
    Controls,
    EngineState,
    FixedWing,
    RigidBody,
    RotorAirframe,
    Rotorcraft,
    WingAirframe,
)
from .presets import Preset
from .simulation import Simulation, install
from .systems import AutopilotSystem, EngineSystem, FlightSystem, PhysicsSystem

TICK_RATE = 30
WINDOW, PATIENCE = 6.0, 600.0
"""A figure is its mean over WINDOW seconds, once that has stopped changing or PATIENCE has run out."""
HEIGHT = 20_000.0
"""Room to glide in. The air is as thick there as at sea level."""
CRUISE_POWER = 0.75
ROTATION, GLIDE = 1.07, 1.336
"""A wing is pulled off the ground, and glides, at these multiples of its stall speed."""
ROTOR_SPEED = 35.0
"""A helicopter climbs, turns and autorotates at this speed, m/s."""

Procedure = Generator[None, None, float | None]


@dataclass(frozen=True, slots=True)
class Envelope:
    """In m, m/s and rad/s. A figure is None where it does not apply, or the aircraft could not do it."""

    top_speed: float | None
    cruise_speed: float | None
    """At 75% of full power."""
    climb_rate: float | None
    turn_rate: float | None
    """At full roll; a wing's midway between its stall and top speeds."""
    glide_ratio: float | None
    stall_speed: float | None = None
    takeoff_roll: float | None = None


def measure_envelope(aircraft: Preset | WingAirframe | RotorAirframe) -> Envelope:
    """Takes a few seconds, in an esper world of its own."""
    preset = aircraft if isinstance(aircraft, Preset) else Preset(aircraft)
    previous, world = esper.current_world, f"ecs_aircraft envelope {uuid4()}"
    esper.switch_world(world)
    try:
        systems = AutopilotSystem, EngineSystem, FlightSystem, PhysicsSystem
        with install(tick_rate=TICK_RATE, audio=Silent(), systems=systems) as sim:
            airframe, range_ = preset.airframe, _TestRange(sim, preset)
            if isinstance(airframe, WingAirframe):
                return Envelope(**_fly_together(range_.wing_procedures(airframe)))
            return Envelope(**_fly_together(range_.rotor_procedures()))
    finally:
        esper.switch_world(previous)
        esper.delete_world(world)


def _fly_together(procedures: dict[str, Procedure]) -> dict[str, float | None]:
    results: dict[str, float | None] = {}
    while len(results) < len(procedures):
        for name in [name for name in procedures if name not in results]:
            try:
                next(procedures[name])
            except StopIteration as finished:
                results[name] = finished.value
        esper.process(1 / TICK_RATE)
    return results


def _steady(reading: Callable[[], float]) -> Generator[None, None, float]:
    means = [math.inf, math.inf]
    for _ in range(round(PATIENCE / WINDOW)):
        total = 0.0
        for _ in range(round(WINDOW * TICK_RATE)):
            yield
            total += reading()
        means.append(total / (WINDOW * TICK_RATE))
        if all(math.isclose(mean, means[-1], rel_tol=2e-3, abs_tol=1e-4) for mean in means[-3:]):
            break
    return means[-1]


class _Aircraft:
    def __init__(self, entity: int) -> None:
        self.entity = entity
        self.body = esper.component_for_entity(entity, RigidBody).body
        self.altitude = esper.component_for_entity(entity, Altitude)
        self.controls = esper.component_for_entity(entity, Controls)

    def speed(self) -> float:
        return self.body.velocity.length

    def spin(self) -> float:
        return self.body.angular_velocity

    def climb(self) -> float:
        return self.altitude.climb_rate


def _level(aircraft: _Aircraft, reading: Callable[[], float]) -> Procedure:
    """A figure of level flight, which an aircraft that sinks does not have."""
    figure = yield from _steady(reading)
    return figure if aircraft.climb() > -0.1 else None


class _TestRange:
    """Each procedure is a generator that yields once a tick, with an aircraft of its own."""

    def __init__(self, sim: Simulation, preset: Preset) -> None:
        self._sim, self._preset, self._lanes = sim, preset, 0

    def _launch(
        self, speed: float, autopilot: Autopilot, height: float = HEIGHT, **controls: float
    ) -> _Aircraft:
        self._lanes += 1
        entity = self._sim.spawn(
            self._preset, (0, 1e6 * self._lanes), height=height, speed=speed, running=True
        )
        esper.add_component(entity, Controls(**controls, enabled=True))
        esper.add_component(entity, autopilot)
        return _Aircraft(entity)

    def wing_procedures(self, airframe: WingAirframe) -> dict[str, Procedure]:
        return {
            "top_speed": self._speed(airframe, 1.0),
            "cruise_speed": self._speed(airframe, CRUISE_POWER),
            "climb_rate": self._climb(airframe.climb_speed, throttle=1),
            "turn_rate": self._turn(airframe),
            "glide_ratio": self._glide(GLIDE * airframe.stall_speed),
            "stall_speed": self._stall(airframe),
            "takeoff_roll": self._take_off(airframe),
        }

    def rotor_procedures(self) -> dict[str, Procedure]:
        flat_out = self._launch(ROTOR_SPEED, Autopilot(), pitch=-1)
        turning = self._launch(ROTOR_SPEED, Autopilot(HEIGHT, ROTOR_SPEED), roll=1)
        return {
            "top_speed": _level(flat_out, flat_out.speed),
            "cruise_speed": self._governed_cruise(),
            "climb_rate": self._climb(ROTOR_SPEED, collective=1),
            "turn_rate": _level(turning, turning.spin),
            "glide_ratio": self._glide(ROTOR_SPEED),
        }

    def _speed(self, airframe: WingAirframe, throttle: float) -> Procedure:
        aircraft = self._launch(airframe.propeller_speed, Autopilot(HEIGHT), throttle=throttle)
        return _level(aircraft, aircraft.speed)

    def _climb(self, speed: float, **controls: float) -> Procedure:
        rate = yield from _steady(self._launch(speed, Autopilot(speed=speed), **controls).climb)
        return rate if rate > 0 else None

    def _turn(self, airframe: WingAirframe) -> Procedure:
        top_speed = yield from self._speed(airframe, 1.0)
        if top_speed is None:
            return None
        speed = (airframe.stall_speed + top_speed) / 2
        return (yield from _steady(self._launch(speed, Autopilot(HEIGHT, speed), roll=1).spin))

    def _glide(self, speed: float) -> Procedure:
        aircraft = self._launch(speed, Autopilot(speed=speed))
        for engine in self._sim.engines(aircraft.entity):
            engine.state = EngineState.OFF
        return 1 / (yield from _steady(lambda: -aircraft.climb() / aircraft.speed()))

    def _stall(self, airframe: WingAirframe) -> Procedure:
        aircraft = self._launch(1.5 * airframe.stall_speed, Autopilot(HEIGHT))
        wing = esper.component_for_entity(aircraft.entity, FixedWing)
        for _ in range(round(PATIENCE * TICK_RATE)):
            yield
            if wing.stalled:
                return wing.airspeed
        return None

    def _take_off(self, airframe: WingAirframe) -> Procedure:
        aircraft = self._launch(0, Autopilot(), height=0, throttle=1)
        for _ in range(round(PATIENCE * TICK_RATE / 4)):
            yield
            aircraft.controls.pitch = float(aircraft.speed() >= ROTATION * airframe.stall_speed)
            if not aircraft.altitude.grounded:
                return aircraft.body.position.x
        return None

    def _governed_cruise(self) -> Procedure:
        aircraft = self._launch(ROTOR_SPEED, Autopilot(HEIGHT))
        rotor = esper.component_for_entity(aircraft.entity, Rotorcraft)

        def speed_while_trimming() -> float:
            pitch = (aircraft.controls.pitch or -0.5) + 0.05 * (rotor.load - CRUISE_POWER) / TICK_RATE
            aircraft.controls.pitch = min(max(pitch, -1), -0.01)
            return aircraft.speed()

        speed = yield from _level(aircraft, speed_while_trimming)
        return speed if rotor.load < CRUISE_POWER + 0.02 else None
