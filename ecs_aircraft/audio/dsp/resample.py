"""The inner loop: reads many waves at gliding pitches, and sums them into groups at gliding gains."""

import threading
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import TypeVar

import numpy as np

from ...arrays import Floats, Indices, Samples
from .wave import Table, Wave

T = TypeVar("T")


class Resampler:
    """Waves that are read together. `groups` gives each one's group, in ascending order.

    `speeds` are factors on each one's cursor and pitch.
    """

    def __init__(self, waves: list[Wave], groups: list[int], speeds: Floats | None = None) -> None:
        self._waves, self._group_of = waves, groups
        self._speeds = np.ones(len(waves)) if speeds is None else speeds
        self._runs = _runs(waves)
        self.groups = _runs(groups)
        self._rate = np.array([wave.rate for wave in waves]) * self._speeds
        self._scale = np.array([wave.scale for wave in waves])
        self._intro = np.array([wave.intro for wave in waves]) if any(wave.intro for wave in waves) else None
        self._lap = np.array([wave.lap or inf for wave in waves])
        self.most_frames = min(max(65536 // max(len(waves), 1), 512), 4608)
        """More at once would leave the CPU's cache, wake BLAS's threads and outgrow float32."""

    def only(self, rows: Indices) -> "Resampler":
        """One for some of these waves."""
        speeds, kept = self._speeds[rows], rows.tolist()
        return Resampler([self._waves[row] for row in kept], [self._group_of[row] for row in kept], speeds)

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
        terms[0], start = np.modf(self._position(cursor))
        terms[1] = pitch * stride
        if change:
            terms[2] = change[0] * stride
            gain = np.concatenate((gain, change[1]))
        samples = self._read(terms, curves, start)
        weights = (gain * self._scale).astype(np.float32)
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

    def _position(self, cursor: Floats) -> Floats:
        """Where in its table each wave is, after any whole laps."""
        position: Floats = cursor * self._rate
        if self._intro is None:
            position %= self._lap
        else:
            intro = np.minimum(position, self._intro)
            position = intro + (position - intro) % self._lap
        return position

    def _read(self, terms: Samples, curves: Samples, start: Floats) -> Samples:
        """The interpolated samples, `[waves, frames]`. They are valid until this thread's next call."""
        phase, before, index, ends = _scratch.arrays(len(start), curves.shape[1])
        np.dot(terms.T, curves, out=phase)
        np.floor(phase, out=before)
        phase -= before
        index[:] = before
        index += start.astype(np.intp)[:, None]
        for wave, rows in self._runs:
            wave.read(index[rows], ends[0, rows], ends[1, rows])
        ends[1] -= ends[0]
        before[:] = ends[1]
        phase *= before
        before[:] = ends[0]
        phase += before
        return phase


class _Scratch(threading.local):
    """Working memory for each thread. Getting fresh arrays of this size costs as much as filling them."""

    def __init__(self) -> None:
        self._size = -1
        self.arrays = lru_cache(maxsize=32)(self._arrays)

    def _arrays(self, rows: int, frames: int) -> tuple[Samples, Samples, Indices, Table]:
        size, shape = rows * frames, (rows, frames)
        if size > self._size:
            self.arrays.cache_clear()
            self._size = size
            self._floats, self._ends = np.empty(2 * size, np.float32), np.empty(2 * size, np.int16)
            self._index = np.empty(size, np.intp)
        first, second = self._floats[: 2 * size].reshape(2, *shape)
        return first, second, self._index[:size].reshape(shape), self._ends[: 2 * size].reshape(2, *shape)


_scratch = _Scratch()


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
