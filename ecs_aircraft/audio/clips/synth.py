"""Building blocks of the built-in clips. All work round a circle, so what they make has no seam."""

from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats

Shape = Callable[[Floats], Floats]
"""Gain by frequency in Hz."""


class Circle:
    """A stretch of time whose end joins its start. The same seed gives the same sound."""

    def __init__(self, frames: int, rate: float, seed: int) -> None:
        self.frames, self.rate, self.seconds = frames, rate, frames / rate
        self.time: Floats = np.arange(frames) / rate
        self._random = Random(seed)  # numpy's takes longer to import than a clip takes to make
        self._hertz = np.maximum(np.arange(frames // 2 + 1) / self.seconds, 1e-3)

    def filtered(self, signal: Floats, shape: Shape) -> Floats:
        """`signal` through a filter, brought to an RMS of 1."""
        return self._from_spectrum(np.fft.rfft(signal) * shape(self._hertz))

    def uniform(self, low: float, high: float, count: int) -> Floats:
        """Random numbers."""
        steps: Floats = np.frombuffer(self._random.randbytes(2 * count), "<u2") + 0.5
        return low + (high - low) / 65536 * steps

    def noise(self, shape: Shape) -> Floats:
        """Noise with an RMS of 1."""
        white = self.uniform(-1, 1, 2 * len(self._hertz)).view(np.complex128)
        return self._from_spectrum(white * shape(self._hertz))

    def strikes(self, times: ArrayLike, strengths: ArrayLike, response: Floats) -> Floats:
        """`response`, set off at each of `times`."""
        train = np.zeros(self.frames)
        np.add.at(train, np.rint(np.multiply(times, self.rate)).astype(int) % self.frames, strengths)
        return np.fft.irfft(np.fft.rfft(train) * np.fft.rfft(response, self.frames), self.frames)

    def ring(self, modes: list[tuple[float, float, float]], seconds: float) -> Floats:
        """Struck resonances, each as (Hz, seconds to decay by 1/e, strength)."""
        time = self.time[: round(seconds * self.rate)].astype(np.float32)
        hertz, decay, strength = np.array(modes, np.float32).T[:, :, None]
        waves = strength * np.exp(-np.minimum(time / decay, 30)) * np.sin(2 * np.pi * hertz * time)
        return np.asarray(waves.sum(axis=0), np.float64)

    def cycle(self, hertz: float) -> Floats:
        """The phase, in radians, of the nearest tone that fits the circle."""
        return 2 * np.pi * round(hertz * self.seconds) / self.seconds * self.time

    def burst(self, start: float, attack: float, decay: float) -> Floats:
        """An envelope that rises from `start` and dies away."""
        since = np.maximum(self.time - start, 0)
        envelope: Floats = np.minimum(since / attack, 1) * np.exp(-since / decay)
        return envelope

    def finish(self, signal: Floats, drive: float, top: float) -> Floats:
        """Thicken by gentle saturation, remove DC and all above `top` Hz, and bring to full scale."""
        thick = np.tanh(drive * signal / np.abs(signal).max())
        clean = self.filtered(
            thick, lambda f: np.clip((top - f) / (0.25 * top), 0, 1) * np.minimum(f / 15, 1)
        )
        full: Floats = clean * (0.95 / np.abs(clean).max())
        return full

    def _from_spectrum(self, spectrum: np.ndarray) -> Floats:
        return unit(np.fft.irfft(spectrum, self.frames))


def unit(signal: Floats) -> Floats:
    """`signal` at an RMS of 1."""
    scaled: Floats = signal / np.sqrt(np.square(signal).mean())
    return scaled


def band(low: float, high: float) -> Shape:
    """Passes `low` to `high` Hz, and falls 12 dB an octave outside."""
    return lambda hertz: 1 / ((1 + (low / hertz) ** 2) * (1 + (hertz / high) ** 2))
