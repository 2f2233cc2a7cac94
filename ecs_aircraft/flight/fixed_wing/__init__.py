"""The aeroplane's flight model."""

from collections.abc import Iterator

import esper
import numpy as np

from ...arrays import Floats, every
from ...components import Altitude, Controls, DamageState, FixedWing, WingAirframe
from ...core.tables import Table
from ..engines import EngineOutput
from ..flight_tests import FlightTest, TestRange
from ..guidance import Goal, Situation
from ..model import FlightModel
from ..motion import Motion
from .dynamics import Wing, figures_of, fly
from .flight_tests import flight_tests
from .guidance import Trim, guide

CRUISE_THROTTLE = 0.75
"""For an aeroplane that is spawned running in the air."""


class FixedWingModel(FlightModel):
    """Flies each `FixedWing`."""

    component, airframe = FixedWing, WingAirframe
    axes = "pitch", "roll", "yaw", "brake"

    def fly(self, aircraft: Table[FixedWing], motion: Motion, engines: EngineOutput, dt: float) -> None:
        wing = Wing(aircraft["bank"], aircraft["stalled"])
        fly(aircraft.cached(figures_of), motion, wing, engines.power(), engines.power_moment(), dt)
        aircraft["bank"], aircraft["stalled"] = wing.bank, wing.stalled

    def guide(self, aircraft: Table[FixedWing], goal: Goal, now: Situation, dt: float) -> dict[str, Floats]:
        trim = Trim(aircraft["pitch_trim"], aircraft["throttle_trim"])
        if not every(
            trimmed := aircraft["trimmed"]
        ):  # new or reposed, so its airspeed has yet to be measured
            now.airspeed, aircraft["trimmed"] = np.where(trimmed, now.airspeed, np.abs(now.velocity)), True
        commands = guide(aircraft.cached(figures_of), goal, now, trim, dt)
        aircraft["pitch_trim"], aircraft["throttle_trim"] = trim.pitch, trim.throttle
        return commands

    def reset(self, aircraft: FixedWing, speed: float) -> None:
        super().reset(aircraft, speed)
        aircraft.stalled = aircraft.trimmed = False
        aircraft.pitch_trim = aircraft.throttle_trim = 0.0

    def spawn(self, airframe: WingAirframe, height: float, speed: float, running: bool) -> list[object]:
        return [
            FixedWing(airframe, speed),
            Controls(CRUISE_THROTTLE if running and height and speed else 0.0),
        ]

    def diagnose(self, entity: int, aircraft: FixedWing) -> Iterator[str]:
        altitude, damage = esper.try_component(entity, Altitude), esper.try_component(entity, DamageState)
        aloft = (
            altitude and not altitude.grounded and damage and damage.spawn_pose and damage.spawn_pose.height
        )
        if aloft and damage and not damage.respawn_speed:
            yield "it respawns in the air with no speed, and will drop. Set DamageState.respawn_speed."

    def flight_tests(self, airframe: WingAirframe, test_range: TestRange) -> dict[str, FlightTest]:
        return flight_tests(airframe, test_range)
