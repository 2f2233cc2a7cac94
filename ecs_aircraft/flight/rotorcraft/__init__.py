"""The helicopter's flight model. `RotorcraftModel` joins its parts; start at `dynamics.fly` for the forces."""

import math
from typing import Any

import numpy as np

from ...arrays import Floats, clamp, some
from ...audio import clips
from ...components import Controls, RotorAirframe, Rotorcraft, RotorSound, TyreSound
from ...components.airframes import GRAVITY
from ...core.tables import Table
from ..engines import PISTON_FUEL, EngineOutput
from ..flight_tests import FlightTest, TestRange
from ..guidance import Commands, Goal, Performance, Situation
from ..model import FlightModel
from ..motion import Motion, smoothing_factor
from .coefficients import airframe_coefficients, loaded_coefficients
from .design import design_helicopter
from .dynamics import Rotor, fly
from .flight_tests import flight_tests
from .guidance import guide, turn_response

SLING_LAG, HEAVIEST_SLING = 0.3, 2 * GRAVITY
"""A steady pull is made up for within this many seconds. A tug harder than this, in m/s², is a knock."""
WEAK_CLIMB = 0.5
"""One that climbs more slowly than this from a hover does not stop to climb, m/s."""
CLIMB_SPEEDS = np.linspace(0.1, 0.6, 6)[:, None]
"""The shares of its `forward_speed` among which its best climb is looked for."""


class RotorcraftModel(FlightModel):
    """Flies each `Rotorcraft`."""

    component, airframe = Rotorcraft, RotorAirframe
    axes = "pitch", "roll", "yaw", "collective", "gear"
    governed = allows_for_wind = True
    design = staticmethod(design_helicopter)

    def fly(self, aircraft: Table[Rotorcraft], motion: Motion, engines: EngineOutput, dt: float) -> None:
        coeffs, governed = aircraft.cached(loaded_coefficients), engines.top_speed()
        speed = aircraft["rotor_rpm"] / coeffs.rotor_rpm
        if some(restarting := aircraft["restart_rotor"]):
            speed, aircraft["restart_rotor"] = np.where(restarting, governed, speed), False
        rotor = Rotor(speed, aircraft["tilt"], aircraft["load"], _slung_weight(aircraft, motion, dt))
        fly(coeffs, motion, rotor, engines.governed_power(), governed, dt)
        aircraft["tilt"], aircraft["bank"] = rotor.tilt, np.arctan(rotor.tilt.imag)
        aircraft["rotor_rpm"], aircraft["load"] = rotor.speed * coeffs.rotor_rpm, rotor.load
        aircraft["slung_weight"] = rotor.slung_weight
        aircraft["expected_climb"] = (motion.climb + motion.updraft) * ~motion.grounded

    def guide(self, aircraft: Table[Rotorcraft], goal: Goal, now: Situation, dt: float) -> Commands:
        return guide(aircraft.cached(loaded_coefficients), goal, now)

    def performance(self, aircraft: Table[Rotorcraft], engines: EngineOutput) -> Performance:
        coeffs = aircraft.cached(loaded_coefficients)
        power = engines.full_power()
        climb = coeffs.steady_climb(aircraft["airspeed"] / 2, power)
        speed = np.zeros_like(climb)
        # Too heavy or too high to climb from a hover, it has to keep up its speed, as a wing does.
        if some(weak := coeffs.steady_climb(0.0, power) < np.minimum(WEAK_CLIMB, coeffs.climb_rate)):
            speeds = CLIMB_SPEEDS * coeffs.forward_speed
            climbs = coeffs.steady_climb(speeds, power)
            best = climbs.argmax(axis=0), np.arange(len(climb))
            climb, speed = np.where(weak, climbs[best], climb), np.where(weak, speeds[best], 0.0)
        turn_time, turn_lag = turn_response(aircraft, coeffs)
        return Performance(
            climb_rate=climb,
            climb_speed=speed,
            turn_acceleration=0.7 * GRAVITY * coeffs.max_tilt,
            turn_rate=coeffs.yaw_rate,
            max_speed=coeffs.forward_speed,
            sink_rate=coeffs.sink_rate,
            turn_time=turn_time,
            turn_lag=turn_lag,
        )

    def reset(self, aircraft: Rotorcraft, speed: float) -> None:
        super().reset(aircraft, speed)
        # A crash stops the rotor, and a respawn in the air must not drop for want of it.
        aircraft.tilt, aircraft.restart_rotor = (0.0, 0.0), True
        aircraft.expected_climb = aircraft.slung_weight = 0.0

    def spawn(self, airframe: RotorAirframe, height: float, speed: float, running: bool) -> list[object]:
        return [
            Rotorcraft(airframe, speed, rotor_rpm=airframe.rotor_rpm * running),
            Controls(),
            RotorSound(),
            TyreSound.skids(),
        ]

    def preset_defaults(self, airframe: RotorAirframe) -> dict[str, Any]:
        radius = airframe.rotor_diameter / 2
        disc = [(math.cos(k * math.tau / 8), math.sin(k * math.tau / 8)) for k in range(8)]
        boom = (-1.5, 0.35), (-6.7, 0.35), (-6.7, -0.35), (-1.5, -0.35)  # for a radius of 5.03 m
        return {
            "colliders": {
                "rotor": tuple((radius * x, radius * y) for x, y in disc),
                "tail": tuple((radius / 5.03 * x, radius / 5.03 * y) for x, y in boom),
            },
            "engine": {"fuel_flow": PISTON_FUEL * airframe.power},
            "start_clip": clips.HELICOPTER_STARTER,
            "running_clip": clips.HELICOPTER,
        }

    def can_lift_off(self, airframe: RotorAirframe, mass: float, density_ratio: float, power: float) -> bool:
        coeffs = airframe_coefficients(airframe).loaded(
            np.array([mass - airframe.mass]), np.array([density_ratio])
        )
        return bool(coeffs.steady_climb(0.0, power).item() > 0)

    def flight_tests(self, airframe: RotorAirframe, test_range: TestRange) -> dict[str, FlightTest]:
        return flight_tests(airframe, test_range)


def _slung_weight(aircraft: Table[Rotorcraft], motion: Motion, dt: float) -> Floats:
    """The steady downward pull that something else, such as a load on a rope, has had on each helicopter."""
    climb = motion.climb + motion.updraft
    pull = clamp((aircraft["expected_climb"] - climb) / dt, -HEAVIEST_SLING, HEAVIEST_SLING)
    weight: Floats = aircraft["slung_weight"]
    return np.maximum(weight + (pull - weight) * smoothing_factor(dt, SLING_LAG), 0.0) * ~motion.grounded
