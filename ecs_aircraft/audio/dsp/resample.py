"""The inner loop: reads many waves at gliding pitches, and sums them into groups at gliding gains."""

from functools import lru_cache
from itertools import groupby
from math import inf
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Samples
from .waves import Wave

T = TypeVar("T")


class Resampler:
    """Waves that are read together. `groups` gives each one's group, in ascending order."""

    def __init__(self, waves: list[Wave], groups: list[int]) -> None:
        self._runs = _runs(waves)
        self.groups = _runs(groups)
        self._rate = np.array([wave.rate for wave in waves])
        self._lap = np.array([len(wave.before) if wave.loop else inf for wave in waves])
        self.most_frames = min(max(65536 // max(len(waves), 1), 512), 4096)
        """More at once would leave the CPU's cache, wake BLAS's threads and outgrow float32."""

    def mix(
        self,
        out: Samples,
        glide: int,
        rate: int,
        cursor: Floats,
        pitch: Floats,
        gain: Floats,
        change: tuple[Floats, Floats] | None = None,
    ) -> None:
        """Fill `out`, `[groups, 2, frames]`, reading from `cursor` seconds into each wave.

        `change` is added to `pitch` and `gain` evenly over the first `glide` frames.
        """
        curves, ramp = _curves(glide, out.shape[2])
        stride = self._rate / rate
        terms = np.zeros((3, len(cursor)), np.float32)
        terms[0], start = np.modf(cursor * self._rate % self._lap)
        terms[1] = pitch * stride
        if change:
            terms[2] = change[0] * stride
            gain = np.concatenate((gain, change[1]))
        samples = self._read(terms.T.dot(curves), start)
        weights = gain.astype(np.float32)
        for group, rows in self.groups:
            if change:
                summed = weights[:, rows].dot(samples[rows])
                np.add(summed[:2], summed[2:] * ramp, out=out[group])
            else:
                out[group] = weights[:, rows].dot(samples[rows])

    def mix_steady(self, out: Samples, rate: int, cursor: Floats, pitch: Floats, gain: Floats) -> None:
        """As `mix`, for any number of frames at a fixed pitch and gain."""
        for done in range(0, out.shape[2], self.most_frames):
            part = out[:, :, done : done + self.most_frames]
            self.mix(part, 0, rate, cursor + pitch * (done / rate), pitch, gain)

    def _read(self, phase: Samples, start: Floats) -> Samples:
        before = np.floor(phase)
        index = before.astype(np.intp)
        index += start.astype(np.intp)[:, None]
        phase -= before
        after = np.empty_like(before)
        for wave, rows in self._runs:
            # A one-shot's wave ends in zeros, which is what reading past it gives.
            wave.before.take(index[rows], out=before[rows], mode="wrap" if wave.loop else "clip")
            wave.after.take(index[rows], out=after[rows], mode="wrap" if wave.loop else "clip")
        after -= before
        after *= phase
        after += before
        return after


def _runs(items: list[T]) -> list[tuple[T, slice]]:
    """Each run of equal items, and where it lies."""
    slices, end = [], 0
    for item, run in groupby(items):
        length = len(list(run))
        slices.append((item, slice(end, end + length)))
        end += length
    return slices


@lru_cache(maxsize=64)
def _curves(glide: int, frames: int) -> tuple[Samples, Samples]:
    """What a start, a pitch and a change of pitch each add to the phase; and the glide, for each ear."""
    time = np.arange(frames, dtype=np.float64)
    ramp = np.minimum(time / max(glide, 1), 1)
    swept = ramp * (time - np.minimum(time, glide) / 2)
    return np.array([np.ones(frames), time, swept], np.float32), np.array([ramp, ramp], np.float32)
