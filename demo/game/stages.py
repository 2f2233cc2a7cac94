"""Moments of a flight to try again from. Each is a snapshot of the world, with the flight's own progress."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import ecs_aircraft as air


@dataclass(frozen=True)
class StageReached(air.Event):
    """A snapshot is taken in its handler. In a system it would hold half a tick."""

    name: str


class Stage(NamedTuple):
    name: str
    snapshot: air.Snapshot
    progress: dict[str, Any]
    failed_engine: air.Engine | None


class Stages:
    def __init__(self, sim: air.Simulation) -> None:
        self._sim = sim
        self.kept: list[Stage] = []
        self._reached: set[tuple[int, str]] = set()

    def reach(self, entity: int, step: int, name: str) -> None:
        """Raises `StageReached`, once for each name in each step."""
        if (step, name) not in self._reached:
            self._reached.add((step, name))
            self._sim.post(StageReached(entity, name))

    def keep(self, name: str, progress: dict[str, Any], failed_engine: air.Engine | None) -> None:
        self.kept.append(Stage(name, self._sim.snapshot(), deepcopy(progress), failed_engine))

    def go_back(self, stage: Stage) -> dict[str, Any]:
        """Restores the world, forgets the later stages, and returns a copy of the progress."""
        self._sim.restore(stage.snapshot)
        del self.kept[self.kept.index(stage) + 1 :]
        self._reached = {(each.progress["step"], each.name) for each in self.kept}
        return deepcopy(stage.progress)
