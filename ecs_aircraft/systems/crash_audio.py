"""Impact sounds."""

import random

import esper

from ..audio import Mixer
from ..tables import Tables


class CrashAudioSystem(esper.Processor):
    def __init__(self, tables: Tables, mixer: Mixer, rng: random.Random) -> None:
        self._tables, self._mixer, self._rng = tables, mixer, rng

    def note(self, dt: float) -> None:
        """Runs in every tick, just before the DamageSystem; `tables.struck` gives that tick's impacts."""

    def process(self, dt: float) -> None:
        pass
