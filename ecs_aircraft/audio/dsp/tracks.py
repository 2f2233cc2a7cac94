"""One channel of a clip as it unfolds in time: once, or round and round."""

from math import ceil

import numpy as np

from ...arrays import Samples
from .common import rise
from .seams import Seam

EDGE = 0.003
"""Seconds over which a one-shot fades at each end, in case it was cut mid-wave."""
SETTLE = 2048
"""Frames after a loop's intro by which the resampling filter has forgotten it."""


class OnceTrack:
    """A channel played once, with silence before and after."""

    lap = intro = 0

    def __init__(self, samples: Samples, rate: float) -> None:
        self._samples = samples
        self._fade = rise(min(round(EDGE * rate), len(samples) // 4))
        self.length = len(samples) + 9
        """Frames, with a little silence at each end."""

    def read(self, first: int, count: int) -> Samples:
        """A copy of `count` frames from frame `first`, which may lie outside the track."""
        index = np.arange(first - 1, first - 1 + count)
        frames = self._samples.take(index, mode="clip")
        from_end = np.minimum(index, len(self._samples) - 1 - index)
        frames *= np.concatenate(([0], self._fade, [1]), dtype=np.float32).take(from_end + 1, mode="clip")
        return frames


class LoopTrack:
    """A channel played as a loop. From frame `intro` on, it repeats every `lap` frames."""

    def __init__(self, samples: Samples, seam: Seam, channel: int) -> None:
        self._samples, self._seam, self._patch = samples, seam, seam.patch[:, channel]
        frames = seam.end - seam.start
        self.lap = frames * ceil(1024 / frames)  # numpy wraps an index a lap at a time, so laps must be long
        self.intro = seam.start and seam.start + len(seam.patch) + SETTLE
        self.length = self.intro + self.lap

    def read(self, first: int, count: int) -> Samples:
        """A copy of `count` frames from frame `first`."""
        start, end = self._seam.start, self._seam.end
        if start + len(self._patch) <= first <= end - count:  # clear of the seam
            return self._samples[first : first + count].copy()
        index = np.arange(first, first + count)
        in_loop = (index - start) % (end - start)
        frames = self._samples[in_loop + start]
        patched = in_loop < len(self._patch)
        frames[patched] = self._patch[in_loop[patched]]
        if start:  # the first time through is the recording as it is
            frames[index < end] = self._samples[np.maximum(index[index < end], 0)]
        return frames


Track = OnceTrack | LoopTrack
