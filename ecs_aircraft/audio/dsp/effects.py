"""What is done to the groups once they are summed: the ear's low-pass, then the limiter.

Each takes `[groups, 2, frames]` and `keep`, the number of those frames that are final. The rest is look-ahead.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...arrays import Samples
from .common import fast_length

CEILING = 0.995
RELEASE = 0.5
"""Gain that the limiter gives back each second."""
FILTER_FADE = 0.03
"""Seconds from one cutoff to the next."""


class LowPass:
    """A third-order Butterworth, 18 dB an octave. numpy cannot recurse, so it is applied by FFT."""

    def __init__(self, cutoff: float | None = None) -> None:
        self.cutoff = self._from = self._to = cutoff
        self._progress = 1.0
        self._past: Samples = np.zeros((0, 2, 0), np.float32)
        self._ahead = self._past

    @property
    def bypassed(self) -> bool:
        """Whether it is off, and has faded out."""
        return self._to is None and self._progress >= 1

    def skip(self, frames: int) -> None:
        """Note that so much of the last look-ahead was played, so that the filter can start from it."""
        if self.bypassed:
            self._past, self._ahead = self._ahead[:, :, :frames], self._ahead[:, :, frames:]

    def apply(self, block: Samples, keep: int, rate: int) -> Samples:
        """Filter a block, cross-fading if the cutoff has changed."""
        if self._progress >= 1 and self.cutoff != self._to and keep:
            self._from, self._to, self._progress = self._to, self.cutoff, 0.0
        fading = self._progress < 1
        if self._to is None and not fading:
            self._past = block[:, :, :keep] if keep else self._past
            self._ahead = block[:, :, keep:]
            return block

        # The filter's response has died away after three periods of its cutoff.
        memory = round(3 * rate / min(self._to or rate, (fading and self._from) or rate)) + 32
        frames = block.shape[2]
        dry = np.zeros((len(block), 2, fast_length(memory + frames)), np.float32)
        past = self._past[:, :, -memory:]
        dry[: len(past), :, memory - past.shape[2] : memory] = past
        now = slice(memory, memory + frames)
        dry[:, :, now] = block
        self._past = dry[:, :, : memory + keep]

        wet = _filtered(dry, self._to, rate)[:, :, now]
        if fading:
            step = 1 / (FILTER_FADE * rate)
            share = np.minimum(self._progress + step * np.arange(frames, dtype=np.float32), 1)
            old = _filtered(dry, self._from, rate)[:, :, now]
            wet = old + (wet - old) * share
            self._progress += step * keep
        return wet


def _filtered(dry: Samples, cutoff: float | None, rate: int) -> Samples:
    if cutoff is None or cutoff > 0.45 * rate:
        return dry
    wet = np.zeros_like(dry)
    live, frames = dry.any(axis=(1, 2)), dry.shape[2]
    wet[live] = np.fft.irfft(np.fft.rfft(dry[live]) * _response(cutoff / rate, frames), frames)
    return wet


@lru_cache(maxsize=32)
def _response(cutoff: float, frames: int) -> NDArray[np.complex64]:
    s = 1j * np.tan(np.pi * np.fft.rfftfreq(frames)) / np.tan(np.pi * cutoff)
    return np.asarray(1 / ((s + 1) * (s * s + s + 1)), np.complex64)


class Limiter:
    """Turns all groups down together, by the gentlest slope that keeps their sum from clipping."""

    def __init__(self, gain: float = 1.0) -> None:
        self.gain = gain
        self.untouched = True
        """Whether it left the last block as it was."""

    def apply(self, block: Samples, keep: int, rate: int) -> Samples:
        """Limit a block. At ordinary levels it comes back untouched."""
        self.untouched, groups = True, block.reshape(len(block), -1)
        if self.gain == 1 and sum(np.maximum(groups.max(axis=1), -groups.min(axis=1)).tolist()) <= CEILING:
            return block
        # Sizes are summed, because pygame.mixer clips after each channel that it adds.
        peak = np.maximum(*np.abs(block).sum(axis=0))
        if self.gain == 1 and peak.max() <= CEILING:
            return block
        self.untouched = False
        allowed = CEILING / np.maximum(peak, 1e-6)
        time = np.arange(1, len(peak) + 1, dtype=np.float32)
        slope = min(float(((allowed - self.gain) / time).min()), RELEASE / rate)
        gain = np.clip(self.gain + slope * time, min(self.gain, float(allowed.min())), 1)
        if keep:
            self.gain = float(gain[keep - 1])
        limited: Samples = block * gain
        return limited
