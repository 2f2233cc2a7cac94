"""Writes the Controls of every aircraft that has an Autopilot."""

from typing import Any

import esper
import numpy as np

from ..arrays import Floats, every, some
from ..components import Altitude, Autopilot, Controls, FixedWing, Rotorcraft
from ..flight import guidance, rotor, wing
from ..flight.motion import LONGEST_TICK
from ..physics.bodies import Bodies
from ..tables import Join, Table, Tables

NOTCHES = 1024.0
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
            self._fly_wings(wings, min(dt, LONGEST_TICK))
        if rotors := self._tables[Rotorcraft]:
            figures = rotors.derived("airframe", rotor.figures_of)
            self._command(rotors, guidance.fly_rotor(figures, *self._brief(rotors)))

    def _fly_wings(self, wings: Table[FixedWing], dt: float) -> None:
        goal, now = self._brief(wings)
        trim = guidance.Trim(wings.state("pitch trim", 0.0), wings.state("throttle trim", 0.0))
        life, known = self._bodies.join(wings.entities).pick(self._bodies.lives, 0), wings.state("trimmed", 0)
        if some(fresh := life != known):  # new or reposed, so its airspeed has yet to be measured
            trim.pitch[fresh] = trim.throttle[fresh] = 0
            now.airspeed, known[:] = np.where(fresh, np.abs(now.velocity), now.airspeed), life
        self._command(
            wings, guidance.fly_wing(wings.derived("airframe", wing.figures_of), goal, now, trim, dt)
        )

    def _brief(self, airframes: Table[Any]) -> tuple[guidance.Goal, guidance.Situation]:
        bodies, entities = self._bodies, airframes.entities
        altitude, body = self._tables[Altitude].join(entities), bodies.join(entities)
        meters = 1 / bodies.units_per_meter
        return self._tables[Autopilot].join(entities).settings(self._goal), guidance.Situation(
            position=body.pick(bodies.position, 0) * meters,
            angle=body.pick(bodies.angle, 0),
            velocity=body.pick(bodies.velocity, 0) * meters,
            airspeed=airframes.numbers("airspeed"),
            height=altitude.numbers("height"),
            climb=altitude.numbers("climb_rate"),
            grounded=altitude.flags("grounded"),
        )

    def _goal(self, pilots: Join[Autopilot]) -> guidance.Goal:
        height, speed, heading = (pilots.numbers(name, np.nan) for name in ("height", "speed", "heading"))
        target = pilots.pick(pilots.table.points("target"), np.nan) * (1 / self._bodies.units_per_meter)
        return guidance.Goal(height, speed, heading, target)

    def _command(self, airframes: Table[Any], commands: dict[str, Floats]) -> None:
        """Write what is commanded, and centre a stick that the autopilot has just let go of."""
        controls = self._tables[Controls].join(airframes.entities)
        pilots = self._tables[Autopilot].join(airframes.entities)
        commanded = np.rint(np.array([*commands.values()]) * NOTCHES) / NOTCHES
        if not every(engaged := pilots.flags("enabled") & controls.flags("enabled")):
            commanded[:, ~engaged] = np.nan
        any_free = some(free := np.isnan(commanded))
        for row, name in enumerate(commands):
            command = position = commanded[row]
            current, last = controls.numbers(name), airframes.state(f"commanded {name}", np.nan)
            if any_free:
                released = current if name == "throttle" else np.where(current == last, 0.0, current)
                position = np.where(free[row], released, command)
            controls.write(name, position)
            last[:] = command
