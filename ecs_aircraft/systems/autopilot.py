"""Writes the Controls of every aircraft that has an Autopilot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import every, some
from ..components import Autopilot, Controls
from ..components.axes import AXES
from ..core.system import System
from ..core.tables import Table
from ..flight.guidance import Commands
from ..flight.motion import LONGEST_TICK
from ..pilots.navigation import Navigator

if TYPE_CHECKING:
    from ..simulation import Simulation

NOTCHES = 1024.0
"""A control moves in steps, as a real stick reports them, so a steady one need not be written every tick."""


class AutopilotSystem(System):
    """Has each flight model steer its aircraft to what their `Autopilot` asks for, by writing `Controls`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._navigator = Navigator(sim)

    def process(self, dt: float) -> None:
        fleets = self.sim.fleets()
        # One more tick after the last Autopilot has gone, to centre its stick.
        if not (self.sim.table(Autopilot) or any(some(aircraft["on_autopilot"]) for _, aircraft in fleets)):
            return
        dt = min(dt, LONGEST_TICK)
        for model, aircraft in fleets:
            pilots = self.sim.table(Autopilot, aircraft.entities)
            if not (some(pilots.found) or some(aircraft["on_autopilot"])):
                continue
            now = self._navigator.situation(aircraft)
            goal = self._navigator.goal(model, aircraft, now, dt)
            if commands := model.guide(aircraft, goal, now, dt):
                if unknown := commands.keys() - AXES.keys():
                    raise ValueError(
                        f"{type(model).__name__}.guide returned {sorted(unknown)}, but the axes are {list(AXES)}"
                    )
                self._move_controls(aircraft, pilots, commands)
            aircraft["on_autopilot"] = pilots.found

    def _move_controls(self, aircraft: Table[Any], pilots: Table[Autopilot], commands: Commands) -> None:
        """Write what is commanded, and centre a stick that the autopilot has just let go of."""
        controls = self.sim.table(Controls, aircraft.entities)
        commanded = np.rint(np.array([*commands.values()]) * NOTCHES) / NOTCHES
        if not every(engaged := pilots["enabled"] & controls["enabled"]):
            commanded[:, ~engaged] = np.nan
        if some(pilots["throttle_only"]):
            commanded[np.outer([name != "throttle" for name in commands], pilots["throttle_only"])] = np.nan
        any_free = some(free := np.isnan(commanded))
        for row, name in enumerate(commands):
            axis = AXES[name]
            command = position = commanded[row]
            if any_free:
                released = controls[name]
                if axis.last_command:  # centre it, unless the game has moved it since
                    released = np.where(released == aircraft[axis.last_command], axis.default, released)
                position = np.where(free[row], released, command)
                command = np.where(free[row], axis.default, command)
            controls[name] = position
            if axis.last_command:
                aircraft[axis.last_command] = command
