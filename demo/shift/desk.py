"""Starts, resumes, saves and closes shifts.

Each unfinished shift has its own file, so a new one never costs an old one. The file is deleted when the shift
ends. One that cannot be read is left as it is. If another copy of the game has flown on from the same file, this
one saves under a new name. If the islands have changed, the shift goes on from the base with its score, clock,
lifebuoys and passengers, and with new calls.
"""

import zlib
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import esper

import ecs_aircraft as air
from ecs_aircraft import kit

from ..game.chart import ISLANDS
from ..game.world import SAVED, World
from .dispatch import Policy, nearest
from .duty import Duty
from .helicopter import MAX_LOAD, TANK
from .logbook import Logbook
from .rules import Shift

COMPONENTS = (Duty, kit.Pilot, kit.Appearance, *SAVED)


class Desk:
    """Make it before any flight. Every shift starts from the world as it is then, so that a seed always gives
    the same shift, and a saved one finds its entities under the same ids."""

    def __init__(self, world: World, logbook: Logbook) -> None:
        self._world, self._logbook = world, logbook
        # The hills never change, and would be nine tenths of a save.
        world.sim.snapshot_ignore(air.Terrain, "heights")
        self._fresh = world.sim.snapshot()
        self._map_checksum = zlib.crc32(ISLANDS.read_text("utf-8").encode())

    def start(self, seed: int, policy: Policy = nearest) -> Shift:
        self._logbook.begin()
        return self._open(seed, policy)

    def resume(self, path: Path) -> Shift | None:
        """If it cannot be resumed, the logbook says why."""
        shift = self._open(0)
        try:
            self._world.sim.restore(self._logbook.read(path, COMPONENTS))
            if not (found := esper.get_component(Duty)):
                raise air.SnapshotError("it is a snapshot, but not of a shift")
        except (OSError, air.SnapshotError) as error:
            self.close(shift)
            self._logbook.refuse(path, error)
            return None
        entity, duty = found[0]
        if entity != shift.plane.entity or duty.map_checksum != self._map_checksum:
            shift = self._carry_over(shift, deepcopy(duty))
        duty, shift.fuel.capacity = shift.duty, TANK
        for call in duty.calls:
            call.site = shift.sites.current(call.site)
        duty.goal = duty.goal and shift.sites.current(duty.goal)
        shift.flight.seconds = shift.flight.flown = shift.duty.seconds
        return shift

    def save(self, shift: Shift) -> bool:
        """Returns whether nothing would be lost by leaving now."""
        if shift.flight.outcome:
            self._logbook.finish()
            return True
        return not shift.duty.seconds or self._logbook.write(self._world.sim.snapshot())

    def close(self, shift: Shift) -> None:
        # The flight deletes its own entities, so they must be there.
        self._world.sim.restore(self._opened)
        shift.flight.close()
        self._world.sim.restore(self._fresh)

    def _open(self, seed: int, policy: Policy = nearest) -> Shift:
        self._world.sim.restore(self._fresh)
        shift = Shift(self._world, seed, policy)
        shift.duty.map_checksum = self._map_checksum
        self._opened = self._world.sim.snapshot()
        return shift

    def _carry_over(self, shift: Shift, saved: Duty) -> Shift:
        """Another release had other islands. Its score and passengers go on from the base, with new calls."""
        self.close(shift)
        shift = self._open(saved.seed)
        kept = replace(
            saved,
            calls=[],
            closed=[],
            goal=None,
            aboard=saved.carried,
            hook=0,
            on_hook=None,
            until_next_call=0.0,
        )
        vars(shift.duty).update(vars(kept), map_checksum=self._map_checksum)
        shift.fuel.amount -= max(shift.situation.load - MAX_LOAD, 0)
        return shift
