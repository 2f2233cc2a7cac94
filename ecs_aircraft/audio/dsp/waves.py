"""A clip made ready for clean, cheap resampling.

The mixer only interpolates linearly. That is clean because each wave is oversampled as far as its own
spectrum needs, and because a high pitch reads a copy without the frequencies that would alias.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, inf

import numpy as np

from ...arrays import Floats, Samples

INTERPOLATION_ERROR = 10 ** (-66 / 10)
"""The power that interpolation may add, as a share of the clip's."""
TOP_RATE = 260_000
"""Oversampling stops here, which is enough for a pure 5 kHz tone."""
MARGIN = 2048
"""Frames either side of a piece that its filter may draw on."""
EDGE = 0.003
"""Seconds over which a one-shot fades at each end, in case it was cut mid-wave."""


@dataclass(frozen=True, slots=True, eq=False)
class Wave:
    """One channel. `after` is `before` one sample on, so that one index reads both ends of a step."""

    before: Samples
    after: Samples
    rate: float
    loop: bool


class Waves:
    """Makes and keeps the waves of one clip."""

    def __init__(self, samples: Samples, rate: float) -> None:
        self._channels = samples.reshape(len(samples), -1).T
        self._rate = rate
        self._made: dict[tuple[bool, float, float], list[Wave]] = {}
        self._hertz, self._power = _spectrum(self._channels, rate)
        self._centroid = max(float(self._hertz @ self._power), 20.0)
        self.bandwidth = float(self._hertz[np.searchsorted(self._power.cumsum(), 1 - 1e-7)])
        """Hz above which the clip has nothing to speak of."""
        self.level = float(np.sqrt(np.square(samples).mean()))

    def get(self, loop: bool, limit: float = inf, brightness: float = 1.0) -> list[Wave]:
        """A wave for each channel, with nothing above `limit` Hz. Less bright is as loud, with less treble."""
        key = loop, limit, brightness
        if key not in self._made:
            self._made[key] = [self._make(channel, *key) for channel in self._channels]
        return self._made[key]

    def _make(self, samples: Samples, loop: bool, limit: float, brightness: float) -> Wave:
        power = self._power * self._response(self._hertz, limit, brightness) ** 2
        # Interpolating a tone of f Hz from r samples a second adds 2.17 (f / r)^4 of its power.
        needed = (2.17 * float(power @ self._hertz**4) / INTERPOLATION_ERROR) ** 0.25
        factor = max(1, ceil(min(needed, TOP_RATE) / self._rate))
        # numpy wraps an index a lap at a time, so a very short loop is repeated.
        samples = np.tile(samples, ceil(1024 / len(samples))) if loop else _faded(samples, self._rate)
        table = np.zeros(factor * len(samples) + 1, np.float32)
        if factor > 1 or brightness < 1 or limit < inf:
            self._oversample(
                samples, table[:-1], loop, lambda hertz: self._response(hertz, limit, brightness)
            )
        else:
            table[:-1] = samples
        table[-2:] = (table[-2], table[0]) if loop else 0
        return Wave(table[:-1], table[1:], self._rate * factor, loop)

    def _oversample(
        self, samples: Samples, out: Samples, loop: bool, response: Callable[[Floats], Floats]
    ) -> None:
        """Filter into `out` by FFT, a piece at a time: one FFT of a long or odd length is very slow."""
        factor, size = len(out) // len(samples), min(fast_length(len(samples) + 2 * MARGIN), 1 << 16)
        hertz = np.arange(size // 2 + 1, dtype=np.float64) * (self._rate / size)
        gains, taper = (factor * response(hertz)).astype(np.float32), rise(MARGIN // 2)
        for start in range(0, len(samples), size - 2 * MARGIN):
            piece = samples.take(
                np.arange(start - MARGIN, start - MARGIN + size), mode="wrap" if loop else "clip"
            )
            piece[: len(taper)] *= taper
            piece[-len(taper) :] *= taper[::-1]
            fine = np.fft.irfft(np.fft.rfft(piece) * gains, factor * size)[factor * MARGIN : -factor * MARGIN]
            out[factor * start :][: len(fine)] = fine[: len(out) - factor * start]

    def _response(self, hertz: Floats, limit: float, brightness: float) -> Floats:
        response = np.ones_like(hertz)
        if limit < inf:
            response = np.sin(np.pi / 2 * np.clip((1 - hertz / limit) / 0.09, 0, 1)) ** 2
        if brightness < 1:  # a shelf that begins above the middle of the clip's own spectrum
            bass = (1 / (1 + (f / (1.5 * self._centroid)) ** 2) for f in (hertz, self._hertz))
            tilt, sampled = (share + (1 - share) * brightness**2 for share in bass)
            response *= tilt / np.sqrt(self._power @ sampled**2)
        return response


def fast_length(frames: int) -> int:
    """The next length, at most a quarter more, whose FFT is quick."""
    step = 1 << max(frames.bit_length() - 3, 0)
    return -(-frames // step) * step


def rise(frames: int) -> Samples:
    """A smooth fade from 0 to 1."""
    return np.square(np.sin(np.pi / 2 * (np.arange(frames) + 0.5) / max(frames, 1)), dtype=np.float32)


def _faded(samples: Samples, rate: float) -> Samples:
    """With a fade and a zero at each end, which is what reading beyond it then gives."""
    fade, padded = rise(min(round(EDGE * rate), len(samples) // 4)), np.pad(samples, (1, 8))
    padded[1:][: len(fade)] *= fade
    padded[len(samples) :: -1][: len(fade)] *= fade
    return padded


def _spectrum(channels: Samples, rate: float) -> tuple[Floats, Floats]:
    """Frequencies, and the share of the power at each, from windows spread over the clip."""
    frames = channels.shape[1]
    size = min(frames, 1024)
    starts = np.linspace(0, frames - size, min(ceil(2 * frames / size), 512)).astype(np.intp)
    windows = channels[:, starts[:, None] + np.arange(size)] * np.hanning(size)
    power = (np.abs(np.fft.rfft(windows)) ** 2).sum(axis=(0, 1)) + 1e-30
    return np.fft.rfftfreq(size, 1 / rate).astype(np.float64), power / power.sum()
