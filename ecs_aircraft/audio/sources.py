"""Every sound that is playing, heard or not, as a column of one array."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

import numpy as np

from ..arrays import Floats, Indices
from ..validation import Range
from .clip import Clip
from .dsp.common import MAX_PITCH
from .layers import LayeredClip

# The rows of `Sources.data`. These are `STATED` by the source's owner. X, Y, VX and VY are in the game's units.
X, Y, HEIGHT, VX, VY, CLIMB, PLACED, REFERENCE, VOLUME, PITCH, BRIGHTNESS, RPM, LOAD = range(13)
# From its clip: RMS, highest frequency, and 1 for a sound that plays once.
LEVEL, BANDWIDTH, ONCE = range(13, 16)
# Kept by the mixer: seconds into the clip, the rate at which that last moved, and the pitch and gains at the ear.
CURSOR, RATE, HEARD_PITCH, LEFT, RIGHT = range(16, 21)
# 0 for a one-shot that waits for a later update, and otherwise 1.
STARTED = 21

STATED = slice(X, LOAD + 1)
FIELDS = STARTED + 1
REFERENCE_DISTANCE = 30.0
"""Metres within which a sound is at full volume, unless it says otherwise."""
PITCH_RANGE = Range(0, MAX_PITCH)
DISTANCE_RANGE = Range(1e-6)
CROWD = 16
"""A mix of more sources than this is a crowd, and gets cheaper cross-fades, filters and stall buffers."""
HYSTERESIS = 1.25
"""How much louder a source must be to displace another, so that equals do not take turns."""
ANY_BANDWIDTH = 1e12
"""For a layered source: whether each layer would alias is settled when it is mixed."""
_SILENT = [0.0] * FIELDS
_SILENT[REFERENCE], _SILENT[BRIGHTNESS], _SILENT[STARTED] = REFERENCE_DISTANCE, 1.0, 1.0


class Sources:
    """Hands out slots, lowest first, so that the array shrinks again after a crowd."""

    def __init__(self) -> None:
        self._all_data, self._all_groups = np.zeros((FIELDS, 16)), np.zeros(16, np.intp)
        self.clips: list[Clip | None] = []
        self.layered: dict[int, LayeredClip] = {}
        """By slot, for the sources that have layers. `clips` holds the top layer's clip."""
        self._free: list[int] = []
        self._retired: list[int] = []
        self._cut_to_size()

    def add(self, sound: Clip | LayeredClip, group: int, loop: bool, stated: Sequence[float] = ()) -> int:
        """A slot for a source, which is silent unless its `STATED` figures are given."""
        clip = sound.top.clip if isinstance(sound, LayeredClip) else sound
        waves = clip.waves
        if self._free:
            slot = heappop(self._free)
            self.clips[slot] = clip
        else:
            slot = len(self.clips)
            self.clips.append(clip)
            if slot == len(self._all_groups):
                self._all_data = np.pad(self._all_data, ((0, 0), (0, slot // 2)))
                self._all_groups = np.pad(self._all_groups, (0, slot // 2))
            self._cut_to_size()
        column = _SILENT[:]
        column[LEVEL], column[BANDWIDTH], column[ONCE] = waves.level, waves.bandwidth, not loop
        if isinstance(sound, LayeredClip):
            self.layered[slot], column[BANDWIDTH] = sound, ANY_BANDWIDTH
        column[: len(stated)] = stated
        self.data[:, slot] = column
        self.groups[slot] = group
        return slot

    def retire(self, slots: list[int]) -> None:
        """Silence these for good. Each slot is kept until its sound has faded."""
        self.data[VOLUME, slots] = 0
        self._retired += slots

    def recycle(self, sounding: Iterable[int]) -> None:
        """Free the retired slots, except those still `sounding`."""
        if not self._retired:
            return
        fading = set(sounding).intersection(self._retired)
        for slot in self._retired:
            if slot not in fading:
                self.clips[slot] = None
                self.layered.pop(slot, None)
                heappush(self._free, slot)
        self._retired = list(fading)
        if self.clips[-1] is None:
            while self.clips and self.clips[-1] is None:
                self.clips.pop()
            self._free = sorted(slot for slot in self._free if slot < len(self.clips))
            self._cut_to_size()

    def columns(self, slots: Indices) -> Floats:
        """A copy of some sources' figures."""
        return self._all_data.take(slots, axis=1)  # on `data`, which is a view, numpy would first copy it all

    def advance(self, seconds: float, loops_paused: bool, one_shots_paused: bool = False) -> None:
        """Move every source on at its own pitch, so that one that is not mixed keeps its place."""
        data = self.data
        np.multiply(data[PITCH], data[STARTED], out=data[RATE])
        if loops_paused:
            data[RATE] *= data[ONCE]
        if one_shots_paused:
            data[RATE] *= 1 - data[ONCE]
        self.coast(seconds)

    def coast(self, seconds: float) -> None:
        """Move every source on as it was last moving. One that has yet to begin stays at its start."""
        self.data[CURSOR] += self.data[RATE] * seconds

    def _cut_to_size(self) -> None:
        self.data: Floats = self._all_data[:, : len(self.clips)]
        self.groups: Indices = self._all_groups[: len(self.clips)]
