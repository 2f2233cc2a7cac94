"""Crashes, and respawns that come by themselves."""

from operator import attrgetter

import esper

from ..components import DamageState, DamageStatus
from ..lives import Lives
from ..tables import Tables


def reaches(value: float, limit: float) -> bool:
    """Allows for rounding: an exact 15 m/s reads as a hair less on some headings."""
    return value >= limit * (1 - 1e-9)


class DamageSystem(esper.Processor):
    def __init__(self, tables: Tables, lives: Lives) -> None:
        self._tables, self._lives = tables, lives

    def process(self, dt: float) -> None:
        for wreck in self._lives.wrecks():
            wreck.age += dt
            delay = wreck.damage.auto_respawn_delay
            if delay > 0 and reaches(wreck.age, delay):
                self._lives.respawn(wreck.entity)

        for entity, rigid in self._tables.struck:
            damage = esper.try_component(entity, DamageState)
            hardest = max(rigid.impacts, key=attrgetter("speed"))
            if (
                damage
                and damage.status is DamageStatus.NORMAL
                and reaches(hardest.speed, damage.impact_threshold)
            ):
                self._lives.crash(entity, damage, hardest)
