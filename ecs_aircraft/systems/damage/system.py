"""Decides what a crash is, and when a wreck respawns by itself."""

from operator import attrgetter
from typing import Any

import esper

from ...arrays import some
from ...components import DamageState, DamageStatus, Impact, RigidBody
from ...core.system import System


def reaches(value: Any, limit: Any) -> Any:
    """Allows for rounding: an exact 15 m/s reads as a hair less on some headings."""
    return value >= limit * (1 - 1e-9)


class DamageSystem(System):
    """Crashes an aircraft whose impact reaches its threshold, and runs the respawn timers."""

    tables_only = True

    def process(self, dt: float) -> None:
        self._run_timers(dt)
        for entity, rigid in list(self.sim.physics.impacted().items()):
            damage = esper.try_component(entity, DamageState)
            if damage and damage.status is DamageStatus.NORMAL:
                self.take_impacts(entity, damage, rigid.impacts)

    def take_impacts(self, entity: int, damage: DamageState, impacts: list[Impact]) -> None:
        """Decide what this tick's impacts do to a whole aircraft. Override it for damage rules of your own."""
        hardest = max(impacts, key=attrgetter("speed"))
        if reaches(hardest.speed, damage.impact_threshold):
            self.sim.crash(entity, hardest)

    def _run_timers(self, dt: float) -> None:
        damage = self.sim.table(DamageState)
        if not some(wrecked := damage.cached(DamageState.crashed_rows)):
            return
        rows = (wrecked & self.sim.table(RigidBody, damage.entities).found).nonzero()[0]
        age, delay = damage["time_since_crash"].copy(), damage["auto_respawn_delay"][rows]
        age[rows] += dt
        damage["time_since_crash"] = age
        due = rows[(delay > 0) & reaches(age[rows], delay)]
        for entity in damage.entities[due[(-age[due]).argsort(kind="stable")]].tolist():  # the oldest first
            self.sim.respawn(entity)
