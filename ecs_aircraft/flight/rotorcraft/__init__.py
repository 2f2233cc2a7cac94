"""The helicopter's flight model."""

import numpy as np

from ...arrays import Floats
from ...components import Controls, RotorAirframe, Rotorcraft, RotorSound
from ...core.tables import Table
from ..engines import EngineOutput
from ..flight_tests import FlightTest, TestRange
from ..guidance import Goal, Situation
from ..model import FlightModel
from ..motion import Motion
from .dynamics import Rotor, figures_of, fly
from .flight_tests import flight_tests
from .guidance import guide


class RotorcraftModel(FlightModel):
    """Flies each `Rotorcraft`."""

    component, airframe = Rotorcraft, RotorAirframe
    axes = "pitch", "roll", "yaw", "collective"
    governed = True

    def fly(self, aircraft: Table[Rotorcraft], motion: Motion, engines: EngineOutput, dt: float) -> None:
        figures, governed = aircraft.cached(figures_of), engines.top_speed()
        speed = np.where(aircraft["restart_rotor"], governed, aircraft["rotor_rpm"] / figures.rotor_rpm)
        rotor = Rotor(speed, aircraft["tilt"], aircraft["load"])
        fly(figures, motion, rotor, engines.total_speed(), governed, dt)
        aircraft["tilt"], aircraft["bank"] = rotor.tilt, np.arctan(rotor.tilt.imag)
        aircraft["rotor_rpm"], aircraft["load"] = rotor.speed * figures.rotor_rpm, rotor.load
        aircraft["restart_rotor"] = False

    def guide(self, aircraft: Table[Rotorcraft], goal: Goal, now: Situation, dt: float) -> dict[str, Floats]:
        return guide(aircraft.cached(figures_of), goal, now)

    def reset(self, aircraft: Rotorcraft, speed: float) -> None:
        super().reset(aircraft, speed)
        # A crash stops the rotor, and a respawn in the air must not drop for want of it.
        aircraft.tilt, aircraft.restart_rotor = (0.0, 0.0), True

    def spawn(self, airframe: RotorAirframe, height: float, speed: float, running: bool) -> list[object]:
        return [Rotorcraft(airframe, speed, rotor_rpm=airframe.rotor_rpm * running), Controls(), RotorSound()]

    def flight_tests(self, airframe: RotorAirframe, test_range: TestRange) -> dict[str, FlightTest]:
        return flight_tests(test_range)
