"""Crashes, and respawns that come by themselves."""

from operator import attrgetter

import esper

from ..components import DamageState, DamageStatus
from ..lives import Lives
from ..struck import Struck


def reaches(value: float, limit: float) -> bool:
    """Allows for rounding: an exact 15 m/s reads as a hair less on some headings."""
    return value >= limit * (1 - 1e-9)


class DamageSystem(esper.Processor):
    def __init__(self, struck: Struck, lives: Lives) -> None:
        self._struck, self._lives = struck, lives

    def process(self, dt: float) -> None:
        for wreck in self._lives.wrecks():
            wreck.age += dt
            delay = wreck.damage.auto_respawn_delay
            if delay > 0 and reaches(wreck.age, delay):
                self._lives.respawn(wreck.entity)

        for entity, rigid in self._struck.bodies():
            damage = esper.try_component(entity, DamageState)
            if damage is None or damage.status is DamageStatus.CRASHED:
                continue
            hardest = max(rigid.impacts, key=attrgetter("speed"))
            if reaches(hardest.speed, damage.impact_threshold):
                self._lives.crash(entity, damage, hardest)
