"""Works out which waves a clip needs, and keeps them within a limit of memory.

The mixer only interpolates linearly. That is clean because each wave is oversampled as far as its own
spectrum needs, and because a high pitch reads a wave without the frequencies that would alias.
"""

from functools import partial
from math import ceil, inf
from weakref import WeakValueDictionary

import numpy as np

from ...arrays import Floats, Samples
from .seams import Seam
from .tracks import LoopTrack, OnceTrack, Track
from .wave import LOCK, Wave

INTERPOLATION_ERROR = 10 ** (-66 / 10)
"""The power that interpolation may add, as a share of the clip's."""
TOP_RATE = 260_000
"""Oversampling stops here, which is enough for a pure 5 kHz tone."""
TABLE_MEMORY = 6
"""A clip's tables take at most this many times the size of its samples..."""
LEAST_TABLE_MEMORY = 2_000_000
"""...or this many bytes, if that is more."""
CROWD_MEMORY = 12_000_000
"""Bytes that tables may take while all are playing, so that a crowd can play a short clip at every brightness."""

_FACTORS = sorted({2**a * 3**b * 5**c for a in range(10) for b in range(3) for c in range(2)})
"""Those for which an FFT is quick."""
_Key = tuple[bool, float, float, int]


class WaveCache:
    """The waves of one clip. `samples` is `[frames, channels]`; its spectrum is taken from at most `windows`."""

    def __init__(self, samples: Samples, rate: float, seam: Seam, windows: int = 512) -> None:
        self._samples, self._rate, self._seam = samples, rate, seam
        self._hertz, self._power = _spectrum(samples, rate, windows)
        self._centroid = max(float(self._hertz @ self._power), 20.0)
        self._peak = float(max(samples.max(), -samples.min()))
        self._allowance = max(TABLE_MEMORY * samples.nbytes, LEAST_TABLE_MEMORY)
        self._alive: WeakValueDictionary[_Key, Wave] = WeakValueDictionary()
        self._kept: dict[_Key, Wave] = {}
        """Resident waves, whether or not they are playing, from the least recently asked for."""
        self.bandwidth = float(self._hertz[np.searchsorted(self._power.cumsum(), 1 - 1e-7)])
        """Hz above which the clip has nothing to speak of."""
        self.level = float(np.sqrt(np.einsum("ij,ij", samples, samples) / samples.size))
        """RMS."""

    def has(self, loop: bool, limit: float, brightness: float) -> bool:
        """Whether `get` would have nothing to make."""
        return (loop, limit, brightness, 0) in self._alive

    def get(self, loop: bool, limit: float = inf, brightness: float = 1.0) -> list[Wave]:
        """A wave for each channel, with nothing above `limit` Hz. Less bright is as loud, with less treble."""
        with LOCK:
            return [
                self._get((loop, limit, brightness, channel)) for channel in range(self._samples.shape[1])
            ]

    def _get(self, key: _Key) -> Wave:
        wave = self._alive.get(key) or self._make(*key)
        self._alive[key] = wave
        if wave.table_bytes:
            self._kept.pop(key, None)
            self._kept[key] = wave
        return wave

    def _make(self, loop: bool, limit: float, brightness: float, channel: int) -> Wave:
        response = partial(_response, limit, brightness, self._centroid, self._hertz, self._power)
        power = self._power * response(self._hertz) ** 2
        # Interpolating a tone of f Hz from r samples a second adds 2.17 (f / r)^4 of its power.
        needed = (2.17 * float(power @ self._hertz**4) / INTERPOLATION_ERROR) ** 0.25
        factor = next(factor for factor in _FACTORS if factor * self._rate >= min(needed, TOP_RATE))
        samples = self._samples[:, channel]
        track: Track = LoopTrack(samples, self._seam, channel) if loop else OnceTrack(samples, self._rate)
        resident = self._make_room(2 * factor * track.length)
        return Wave(track, self._rate, factor, response, self._peak, resident)

    def _make_room(self, size: int) -> bool:
        """Drop waves that are not playing until a table of `size` bytes fits. False if it cannot."""
        for key in list(self._kept):
            if size + self._table_bytes() <= self._allowance:
                break
            del self._kept[key]
            if key in self._alive:  # something is playing it
                self._kept[key] = self._alive[key]
        return size + self._table_bytes() <= max(self._allowance, CROWD_MEMORY)

    def _table_bytes(self) -> int:
        return sum(wave.table_bytes for wave in self._alive.values())


def _response(
    limit: float, brightness: float, centroid: float, sampled_at: Floats, power: Floats, hertz: Floats
) -> Floats:
    """The gain at each of `hertz`, for a clip with this centroid and this share of power at each of `sampled_at`."""
    response = np.ones_like(hertz)
    if limit < inf:
        response = np.sin(np.pi / 2 * np.clip((1 - hertz / limit) / 0.09, 0, 1)) ** 2
    if brightness < 1:  # a shelf that begins above the middle of the clip's own spectrum
        bass = (1 / (1 + (f / (1.5 * centroid)) ** 2) for f in (hertz, sampled_at))
        tilt, sampled = (share + (1 - share) * brightness**2 for share in bass)
        response *= tilt / np.sqrt(power @ sampled**2)
    return response


def _spectrum(samples: Samples, rate: float, most_windows: int) -> tuple[Floats, Floats]:
    """Frequencies, and the share of the power at each, from windows spread over the clip."""
    frames = len(samples)
    size = min(frames, 1024)
    starts = np.linspace(0, frames - size, min(ceil(2 * frames / size), most_windows)).astype(np.intp)
    power, window = np.full(size // 2 + 1, 1e-30), np.hanning(size)
    for first in range(0, len(starts), 32):  # a few at a time, to need little memory
        pieces = samples.T[:, starts[first : first + 32, None] + np.arange(size)] * window
        power += (np.abs(np.fft.rfft(pieces)) ** 2).sum(axis=(0, 1))
    return np.fft.rfftfreq(size, 1 / rate).astype(np.float64), power / power.sum()
