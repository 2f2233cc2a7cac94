"""The signal that an output draws on."""

from operator import add, mul

import numpy as np

from ..arrays import Indices, Samples
from . import sources as field
from .effects import Limiter, LowPass
from .output import Levels
from .sources import Sources
from .strands import Strands

TAIL = 128
"""Frames rendered beyond those asked for. The limiter looks ahead to them, and the speakers splice there."""
SHORTEST_GLIDE = 256
LONGEST_GLIDE = 2048


class Mix:
    """Turns the chosen sources into blocks of `[groups, 2, frames]`."""

    def __init__(self, sources: Sources) -> None:
        self.group_names: list[str] = []
        self.chosen: Indices = np.zeros(0, np.intp)
        self.loops_paused = False
        self.low_pass = LowPass()
        self.strands = Strands(sources)
        self._sources = sources
        self._limiter = Limiter()

    def render(self, frames: int, rate: int) -> Samples:
        """The next `frames`, in which every change glides in, and then `TAIL` more that are not for keeps."""
        self.strands.choose(self.chosen, rate)
        first = min(frames, LONGEST_GLIDE, self.strands.bundle.most_frames - TAIL)
        block = self._finish(self._glide(first, rate), first, rate)
        if first == frames:
            return block
        parts = [block[:, :, :first]]
        for done in range(first, frames, LONGEST_GLIDE):
            keep = min(frames - done, LONGEST_GLIDE)
            block = self._finish(self._steady(keep + TAIL, rate), keep, rate)
            self.skip(keep, rate)
            parts.append(block[:, :, :keep])
        return np.concatenate([*parts, block[:, :, -TAIL:]], axis=2)

    def preview(self, frames: int, rate: int) -> Samples:
        """What would follow the last render if nothing changed. It moves nothing on."""
        return self._finish(self._steady(frames, rate), 0, rate)

    def skip(self, frames: int, rate: int) -> None:
        """Move on past what a preview has already played."""
        self._sources.coast(frames / rate)

    def idle(self, seconds: float) -> None:
        """Let time pass unheard."""
        self.strands.clear()
        self._sources.advance(seconds, self.loops_paused)

    def has_sound(self) -> bool:
        """Whether there is anything to hear."""
        return len(self.chosen) > 0

    def levels(self) -> Levels:
        """How the groups stood at the end of the last render."""
        gains = list(map(add, *self.strands.gain.tolist()))
        pitches = self._sources.data[field.RATE][self.strands.slots].tolist()
        return {
            group: (total, sum(map(mul, gains[rows], pitches[rows])) / total)
            for group, rows in self.strands.bundle.groups
            if (total := sum(gains[rows]))
        }

    def _glide(self, frames: int, rate: int) -> Samples:
        strands, data = self.strands, self._sources.data
        out = np.zeros((len(self.group_names), 2, frames + TAIL), np.float32)
        columns = self._sources.columns(strands.slots)
        self._sources.advance(frames / rate, self.loops_paused)
        if not len(strands.slots):
            return out

        cursor, pitch, new_pitch = columns[field.CURSOR : field.HEARD_PITCH + 1]
        gain, new_gain = strands.gain, columns[field.LEFT : field.RIGHT + 1] * strands.ears
        if np.count_nonzero(pitch) < len(pitch):  # something is just beginning
            gain = np.where((cursor == 0) & (columns[field.ONCE] == 1), new_gain, gain)  # keep its attack
            pitch = np.where(pitch == 0, new_pitch, pitch)
        if frames < SHORTEST_GLIDE and np.abs(new_gain - gain).max() > 1e-5:
            new_gain = gain + (new_gain - gain) * (frames / SHORTEST_GLIDE)

        strands.bundle.mix(out, frames, rate, cursor, pitch, gain, (new_pitch - pitch, new_gain - gain))
        strands.gain = new_gain
        data[field.CURSOR][strands.slots] = cursor + (pitch + new_pitch) * (frames / rate / 2)
        data[field.RATE][strands.slots] = new_pitch
        return out

    def _steady(self, frames: int, rate: int) -> Samples:
        out = np.zeros((len(self.group_names), 2, frames), np.float32)
        bundle, slots = self.strands.bundle, self.strands.slots
        if len(slots):
            cursor, pitch = self._sources.columns(slots)[field.CURSOR : field.RATE + 1]
            for done in range(0, frames, bundle.most_frames):
                part = out[:, :, done : done + bundle.most_frames]
                bundle.mix(part, 0, rate, cursor + pitch * (done / rate), pitch, self.strands.gain)
        return out

    def _finish(self, block: Samples, keep: int, rate: int) -> Samples:
        return self._limiter.apply(self.low_pass.apply(block, keep, rate), keep, rate)
