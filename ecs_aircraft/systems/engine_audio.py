"""Engine sound."""

import esper

from ..audio import Mixer
from ..mounts import Mounts
from ..physics.bodies import Bodies
from ..tables import Tables


class EngineAudioSystem(esper.Processor):
    def __init__(self, tables: Tables, bodies: Bodies, mounts: Mounts, mixer: Mixer) -> None:
        self._tables, self._bodies, self._mounts, self._mixer = tables, bodies, mounts, mixer

    def process(self, dt: float) -> None:
        pass
