"""Writes the Controls of every aircraft that has an Autopilot."""

from typing import Any

import esper
import numpy as np

from ..arrays import Floats
from ..components import Altitude, Autopilot, Controls, FixedWing, Rotorcraft
from ..flight import guidance, rotor, wing
from ..flight.motion import LONGEST_TICK
from ..physics.bodies import Bodies
from ..tables import Table, Tables

NOTCHES = 1024
"""A control moves in steps, as a real stick reports them, so a steady one need not be written every tick."""


class AutopilotSystem(esper.Processor):
    def __init__(self, tables: Tables, bodies: Bodies) -> None:
        self._tables, self._bodies = tables, bodies
        self._flying = False

    def process(self, dt: float) -> None:
        was_flying, self._flying = self._flying, bool(self._tables[Autopilot])
        if not (self._flying or was_flying):
            return
        if wings := self._tables[FixedWing]:
            figures = wings.derived("airframe", wing.figures_of)
            trim = guidance.Trim(wings.state("pitch trim", 0.0), wings.state("throttle trim", 0.0))
            life, known = (
                self._bodies.join(wings.entities).pick(self._bodies.lives, 0),
                wings.state("trimmed", 0),
            )
            goal, now = self._brief(wings)
            if np.count_nonzero(
                fresh := life != known
            ):  # new or reposed, so its airspeed has yet to be measured
                trim.pitch[fresh] = trim.throttle[fresh] = 0
                now.airspeed, known[:] = np.where(fresh, np.abs(now.velocity), now.airspeed), life
            self._command(wings, guidance.fly_wing(figures, goal, now, trim, min(dt, LONGEST_TICK)))
        if rotors := self._tables[Rotorcraft]:
            self._command(
                rotors, guidance.fly_rotor(rotors.derived("airframe", rotor.figures_of), *self._brief(rotors))
            )

    def _brief(self, airframes: Table[Any]) -> tuple[guidance.Goal, guidance.Situation]:
        tables, bodies, entities = self._tables, self._bodies, airframes.entities
        pilot, altitude, body = (
            tables[Autopilot].join(entities),
            tables[Altitude].join(entities),
            bodies.join(entities),
        )
        meters = 1 / bodies.units_per_meter
        goal = guidance.Goal(
            height=pilot.numbers("height", np.nan),
            speed=pilot.numbers("speed", np.nan),
            heading=pilot.numbers("heading", np.nan),
            target=(pilot.pick(pilot.table.points("target"), np.nan) - body.pick(bodies.position, 0))
            * meters,
        )
        return goal, guidance.Situation(
            angle=body.pick(bodies.angle, 0),
            velocity=body.pick(bodies.velocity, 0) * meters,
            airspeed=airframes.numbers("airspeed"),
            height=altitude.numbers("height"),
            climb=altitude.numbers("climb_rate"),
            grounded=altitude.flags("grounded"),
        )

    def _command(self, airframes: Table[Any], commands: dict[str, Floats]) -> None:
        """Write what is commanded, and centre a stick that the autopilot has just let go of."""
        controls = self._tables[Controls].join(airframes.entities)
        engaged = self._tables[Autopilot].join(airframes.entities).flags("enabled") & controls.flags(
            "enabled"
        )
        commanded = np.rint(np.array([*commands.values()]) * NOTCHES) / NOTCHES
        commanded[:, ~engaged] = np.nan
        for name, command, free in zip(commands, commanded, np.isnan(commanded), strict=True):
            current, last = controls.numbers(name), airframes.state(f"commanded {name}", np.nan)
            if np.count_nonzero(free):
                released = current if name == "throttle" else np.where(current == last, 0, current)
                controls.write(name, np.where(free, released, command))
            else:
                controls.write(name, command)
            last[:] = command
