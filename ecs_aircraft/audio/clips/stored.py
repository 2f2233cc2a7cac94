"""Reads the built-in clips from their files."""

import wave
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..clip import LazyClip
from ..dsp.seams import Seam
from ..dsp.wave_cache import WaveCache

_by_name: dict[str, "BuiltInClip"] = {}


class BuiltInClip(LazyClip):
    """A clip that ships with the library. It is read when first needed, and pickles as its name."""

    def __init__(self, name: str, rate: int = 24_000) -> None:
        super().__init__(self._read, rate, name)
        self.file = Path(__file__).with_name("data") / f"{name.lower().replace('[', '_').rstrip(']')}.wav"
        _by_name[name] = self

    @cached_property
    def waves(self) -> WaveCache:
        """The forms of this clip that the mixer reads. It has no seam to look for, so this is quick."""
        samples = self.samples[:, None]
        return WaveCache(samples, self.rate, Seam(0, len(samples), samples[:0]), windows=12)

    def _read(self) -> np.ndarray:
        with wave.open(str(self.file)) as sound:
            return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)

    def __reduce__(self) -> tuple[Any, ...]:
        return built_in, (self.name,)


def load_all() -> None:
    """Read every built-in clip now, so that no frame has to."""
    for clip in _by_name.values():
        _ = clip.waves


def built_in(name: str) -> BuiltInClip:
    """The built-in clip with this `name`, such as "PISTON" or "CRASHES[2]"."""
    if name not in _by_name:
        raise ValueError(f"There is no built-in clip {name!r}; there are {', '.join(_by_name)}")
    return _by_name[name]
