"""Building blocks of the built-in clips. All of them wrap round, so a loop made from them has no seam."""

from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from ....arrays import Floats

RATE = 24_000
Shape = Callable[[Floats], Floats]
"""Gain by frequency in Hz."""


class Synth:
    """Makes signals of one length, whose end joins their start. The same seed gives the same sound."""

    def __init__(self, seconds: float, seed: int, rate: int = RATE) -> None:
        frames = round(seconds * rate)
        self.frames, self.rate, self.seconds = frames, rate, frames / rate
        self.time: Floats = np.arange(frames) / rate
        self._random = Random(seed)  # unlike numpy's, its sequence is the same in every version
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

    def drift(self, hertz: float) -> Floats:
        """A smooth random wander with an RMS of 1, changing about `hertz` times a second."""
        return self.noise(lambda f: (f / hertz) * np.exp(-((f / hertz) ** 2)))

    def beats(self, per_second: float, drift: Floats) -> Floats:
        """The times of a steady beat that `drift`, in radians of a beat, makes early or late."""
        steady = np.arange(round(per_second * self.seconds)) / per_second
        times: Floats = steady - np.interp(steady, self.time, drift) / (2 * np.pi * per_second)
        return times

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
        """The phase, in radians, of the nearest tone that fits the length."""
        return 2 * np.pi * round(hertz * self.seconds) / self.seconds * self.time

    def falling(self, start: float, end: float, seconds: float) -> Floats:
        """The phase, in radians, of a tone that drops from `start` to `end` Hz with that time constant."""
        cycles: Floats = end * self.time + (start - end) * seconds * (1 - np.exp(-self.time / seconds))
        return 2 * np.pi * cycles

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

    def fade_out(self, signal: Floats) -> Floats:
        """Bring a one-shot down to silence over its last 30%."""
        faded: Floats = signal * np.minimum((1 - self.time / self.seconds) / 0.3, 1)
        return faded

    def _from_spectrum(self, spectrum: np.ndarray) -> Floats:
        return unit(np.fft.irfft(spectrum, self.frames))


def unit(signal: Floats) -> Floats:
    """`signal` at an RMS of 1."""
    scaled: Floats = signal / np.sqrt(np.square(signal).mean())
    return scaled


def harmonics(phase: Floats, gains: list[float]) -> Floats:
    """A tone with these gains for its harmonics, from the first up."""
    tone: Floats = np.sum([gain * np.sin(k * phase + 0.4 * k * k) for k, gain in enumerate(gains, 1)], axis=0)
    return tone


def resonance(hertz: float, width: float) -> Shape:
    """Passes a narrow band round `hertz`."""
    return lambda f: 1 / (1 + ((f - hertz) / width) ** 2)


def band(low: float, high: float) -> Shape:
    """Passes `low` to `high` Hz, and falls 12 dB an octave outside."""
    return lambda hertz: 1 / ((1 + (low / hertz) ** 2) * (1 + (hertz / high) ** 2))
