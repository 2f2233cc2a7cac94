"""The aeroplane's flight model. `FixedWingModel` joins its parts; start at `dynamics.fly` for the forces."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import esper
import numpy as np

from ...arrays import every
from ...audio import clips
from ...components import (
    Altitude,
    Controls,
    DamageState,
    FixedWing,
    StallSound,
    Surface,
    TyreSound,
    WingAirframe,
)
from ...core.tables import Table
from ..engines import PISTON_FUEL, EngineOutput
from ..flight_tests import FlightTest, TestRange
from ..guidance import Commands, Goal, Performance, Situation
from ..model import FlightModel
from ..motion import Motion
from ..runway_performance import RunwayPerformance
from .coefficients import airframe_coefficients, loaded_coefficients
from .design import design_airframe, design_glider
from .dynamics import Wing, fly
from .flight_tests import flight_tests
from .gliding import gliding_goal
from .guidance import Trim, guide, performance
from .runway_performance import runway_performance

CRUISE_THROTTLE = 0.75
"""For an aeroplane that is spawned running in the air."""
COLLIDERS = {
    "fuselage": ((2.8, 0.55), (-5.4, 0.35), (-5.4, -0.35), (2.8, -0.55)),
    "wing": ((0.8, 5.5), (-0.7, 5.5), (-0.7, -5.5), (0.8, -5.5)),
    "tail": ((-4.3, 1.7), (-5.3, 1.7), (-5.3, -1.7), (-4.3, -1.7)),
}
"""A light aeroplane's."""
JET_ENGINE = {
    "light_off_rpm": 4000,
    "stall_rpm": 7500,
    "idle_rpm": 10_000,
    "max_rpm": 17_000,
    "start_time": 20,
    "lag": 1.1,
    "wind_down_lag": 12,
    "power_lapse": 0.9,
}
JET_FUEL = 0.065
"""kg an hour for each newton."""


class FixedWingModel(FlightModel):
    """Flies each `FixedWing`."""

    component, airframe = FixedWing, WingAirframe
    axes = "pitch", "roll", "yaw", "brake", "flaps", "gear"
    allows_for_wind = True
    design = staticmethod(design_airframe)

    def design_for(self, keys: Collection[str]) -> Callable[..., WingAirframe]:
        return design_glider if "glide_ratio" in keys else type(self).design

    def fly(self, aircraft: Table[FixedWing], motion: Motion, engines: EngineOutput, dt: float) -> None:
        wing = Wing(aircraft["bank"], aircraft["stalled"], aircraft["balancing_yaw"])
        fly(aircraft.cached(loaded_coefficients), motion, wing, engines.power(), engines.power_moment(), dt)
        aircraft["bank"], aircraft["stalled"] = wing.bank, wing.stalled
        aircraft["balancing_yaw"] = wing.balancing_yaw

    def guide(self, aircraft: Table[FixedWing], goal: Goal, now: Situation, dt: float) -> Commands:
        trim = Trim(aircraft["pitch_trim"], aircraft["throttle_trim"])
        trimmed = aircraft["trimmed"]
        if not every(trimmed):  # new or reposed, so its airspeed has yet to be measured
            now.airspeed, aircraft["trimmed"] = np.where(trimmed, now.airspeed, np.abs(now.velocity)), True
        commands = guide(aircraft, gliding_goal(aircraft, goal, now), now, trim, dt)
        aircraft["pitch_trim"], aircraft["throttle_trim"] = trim.pitch, trim.throttle
        return commands

    def performance(self, aircraft: Table[FixedWing], engines: EngineOutput) -> Performance:
        return performance(aircraft, engines.full_power())

    def runway_performance(self, aircraft: FixedWing, power: float, surface: Surface) -> RunwayPerformance:
        # Rounded, so that the answer is worked out again only now and then as it burns fuel and climbs.
        step = aircraft.airframe.mass / 50
        return runway_performance(
            aircraft.airframe,
            round(aircraft.carried_mass / step) * step,
            max(round(aircraft.density_ratio * 50), 1) / 50,
            round(power * 20) / 20,
            surface.rolling_friction,
            surface.grip,
            surface.liquid,
        )

    def reset(self, aircraft: FixedWing, speed: float) -> None:
        super().reset(aircraft, speed)
        aircraft.stalled = aircraft.trimmed = False
        aircraft.pitch_trim = aircraft.throttle_trim = aircraft.balancing_yaw = 0.0

    def spawn(self, airframe: WingAirframe, height: float, speed: float, running: bool) -> list[object]:
        return [
            FixedWing(airframe, speed),
            Controls(CRUISE_THROTTLE if running and height and speed else 0.0),
            TyreSound.skids() if airframe.floats and not airframe.brake_grip else TyreSound(),
            StallSound(),
        ]

    def preset_defaults(self, airframe: WingAirframe) -> dict[str, Any]:
        if not airframe.jet:
            return {"colliders": COLLIDERS, "engine": {"fuel_flow": PISTON_FUEL * (airframe.power or 0)}}
        return {
            "colliders": COLLIDERS,
            "engine": JET_ENGINE | {"fuel_flow": JET_FUEL * airframe.static_thrust},
            "start_clip": clips.TURBINE_STARTER,
            "running_clip": clips.JET,
        }

    def can_lift_off(self, airframe: WingAirframe, mass: float, density_ratio: float, power: float) -> bool:
        if not airframe.engines:  # a glider is towed
            return True
        coeffs = airframe_coefficients(airframe).loaded(
            np.array([mass - airframe.mass]), np.array([density_ratio])
        )
        speeds = coeffs.stall_speed * np.linspace(1.1, 2, 10)
        return bool(coeffs.steady_climb(speeds, np.array([power])).max() > 0)

    def diagnose(self, entity: int, aircraft: FixedWing) -> Iterator[str]:
        altitude, damage = esper.try_component(entity, Altitude), esper.try_component(entity, DamageState)
        aloft = (
            altitude and not altitude.grounded and damage and damage.spawn_pose and damage.spawn_pose.height
        )
        if aloft and damage and not damage.respawn_speed:
            yield "it respawns in the air with no speed, and will drop. Set DamageState.respawn_speed."

    def flight_tests(self, airframe: WingAirframe, test_range: TestRange) -> dict[str, FlightTest]:
        return flight_tests(airframe, test_range)
