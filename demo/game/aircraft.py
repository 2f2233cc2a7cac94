"""One aircraft's components, gathered under one name."""

import esper
from pymunk import Vec2d

import ecs_aircraft as air

from .geometry import turn

PRESETS = {
    "trainer": air.presets.TRAINER,
    "twin": air.presets.TWIN,
    "helicopter": air.presets.HELICOPTER,
    "turbine": air.presets.TURBINE_HELICOPTER,
    "jet": air.presets.JET,
    "glider": air.presets.GLIDER,
    "floatplane": air.presets.FLOATPLANE,
}
LIVE = (air.EngineState.STARTING, air.EngineState.RUNNING)


class Aircraft:
    def __init__(
        self,
        sim: air.Simulation,
        kind: str,
        pose: air.Pose,
        speed: float = 0.0,
        preset: air.Preset | None = None,
    ) -> None:
        """One that starts with speed starts with its engines running. `preset` replaces its kind's."""
        self._sim, self.kind = sim, kind
        self.entity = sim.spawn(
            preset or PRESETS[kind],
            pose.position,
            pose.angle,
            height=pose.height,
            speed=speed,
            running=speed > 0,
        )
        self.engines = sim.engines(self.entity)
        self.body = sim.body_of(self.entity)
        self.altitude = esper.component_for_entity(self.entity, air.Altitude)
        self.controls = esper.component_for_entity(self.entity, air.Controls)
        self.damage = esper.component_for_entity(self.entity, air.DamageState)
        self.wing = esper.try_component(self.entity, air.FixedWing)
        self.rotor = esper.try_component(self.entity, air.Rotorcraft)
        self.frame = self.wing or esper.component_for_entity(self.entity, air.Rotorcraft)
        self.autopilot = air.Autopilot(enabled=False)
        esper.add_component(self.entity, self.autopilot)
        self._floor = Vec2d.zero(), -1.0, 0.0
        self._has_spun_up = False
        self._first_throttle = self.controls.throttle
        self._first_engines = [(engine.state, engine.rpm) for engine in self.engines]

    def reset(self) -> None:
        """Put back what a respawn leaves to the game: the engines and the controls."""
        self.let_go()
        self.controls.throttle, self.controls.brake = self._first_throttle, 0.0
        self.controls.flaps, self.controls.gear = 0.0, 1.0
        for engine, first in zip(self.engines, self._first_engines, strict=True):
            engine.state, engine.rpm = first

    def let_go(self) -> None:
        """Centre the stick, close the throttle and put the brakes on."""
        controls = self.controls
        controls.throttle = controls.pitch = controls.roll = controls.yaw = controls.collective = 0.0
        controls.brake, self.autopilot.enabled, self.autopilot.destination = 1.0, False, None

    def fly_itself(self, height: float | None, speed: float | None, target: Vec2d | None) -> None:
        """These take the place of any other orders."""
        autopilot = self.autopilot
        autopilot.route, autopilot.destination, autopilot.clearance, autopilot.heading = (), None, None, None
        autopilot.height, autopilot.speed, autopilot.target, autopilot.enabled = height, speed, target, True

    @property
    def position(self) -> Vec2d:
        return self.body.position

    @property
    def height(self) -> float:
        return self.altitude.height

    @property
    def clearance(self) -> float:
        """The height above the ground or roof below, as the height dial has it."""
        if self.grounded:
            return 0.0
        # Several cues and warnings ask in each tick.
        if self._floor[:2] != (self.position, self.height):
            self._floor = self.position, self.height, self._sim.floor_at(self.position, self.height + 0.5)
        return max(self.height - self._floor[2], 0.0)

    def off_course(self, target: Vec2d) -> float:
        """How far it must turn right to go to a place, in radians. For a wing, that allows for drift."""
        drifts = self.wing and not self.grounded
        return turn(self.body.velocity.angle if drifts else self.body.angle, (target - self.position).angle)

    @property
    def speed(self) -> float:
        """Over the ground."""
        return abs(self.body.velocity)

    @property
    def stall_speed(self) -> float:
        return self.wing.stall_speed if self.wing else 0.0

    @property
    def rotor_share(self) -> float:
        """The rotor's speed as a share of its governed speed."""
        return self.rotor.rotor_rpm / self.rotor.airframe.rotor_rpm if self.rotor else 0.0

    @property
    def spun_up(self) -> bool:
        """Whether any rotor has come up to speed. Lifting off slows it a little, which does not count."""
        self._has_spun_up = self.rotor_share >= (0.75 if self._has_spun_up else 0.95)
        return not self.rotor or self._has_spun_up

    @property
    def has_fuel(self) -> bool:
        fuel = esper.try_component(self.entity, air.Fuel)
        return bool(self.engines) and (fuel is None or fuel.amount > 0)

    @property
    def has_floats(self) -> bool:
        return bool(self.wing and self.wing.airframe.floats)

    @property
    def grounded(self) -> bool:
        return self.altitude.grounded

    @property
    def parked(self) -> bool:
        return self.grounded and self.speed < 1.0

    @property
    def crashed(self) -> bool:
        return self._sim.is_wreck(self.entity)

    def any_engine(self, *states: air.EngineState) -> bool:
        return any(engine.enabled and engine.state in states for engine in self.engines)
