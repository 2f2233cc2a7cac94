"""A sound held in memory."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Samples
from .checks import number
from .dsp.waves import Waves

MAX_SECONDS = 300


class Clip:
    """Mono or stereo samples at any rate. One clip serves any number of voices and mixers.

    `samples` is `[frames]` or `[frames, channels]`: floats with full scale at 1, or 8 to 32 bit integers.
    """

    def __init__(self, samples: ArrayLike, rate: float, name: str = "clip") -> None:
        self.name = name
        self.rate = number(f"The rate of {name}", rate, 1000, 768_000)
        self._samples = _checked(np.asarray(samples), rate, name)

    @staticmethod
    def load(path: str | os.PathLike[str] | IO[bytes]) -> Clip:
        """Read a WAV, FLAC, OGG, Opus or MP3 file, from a path or from a file opened in binary mode.

        Loading the same path again gives the same clip. An open file is read to its end, and left open.
        """
        if isinstance(path, str | os.PathLike):
            file = Path(path).resolve()
            status = file.stat()
            return _load_path(file, status.st_mtime_ns, status.st_size)
        if isinstance(path, io.TextIOBase) or not hasattr(path, "read"):
            raise TypeError(f'Expected a path, or a file opened with mode "rb", got {path!r}')
        return _decode(io.BytesIO(path.read()), str(getattr(path, "name", "the open file")))

    @property
    def samples(self) -> Samples:
        """Read-only float32, `[frames]` or `[frames, 2]`."""
        return self._samples

    @property
    def duration(self) -> float:
        """Seconds, at pitch 1."""
        return len(self.samples) / self.rate

    @cached_property
    def waves(self) -> Waves:
        """The forms of this clip that the mixer reads."""
        return Waves(self.samples, self.rate)

    def __reduce__(self) -> tuple[Any, ...]:
        return Clip, (self.samples, self.rate, self.name)  # without the waves, which are a cache

    def __repr__(self) -> str:
        return f"<Clip {self.name}>"


class LazyClip(Clip):
    """A clip that is synthesised when its samples are first needed."""

    def __init__(self, make: Callable[[], ArrayLike], rate: float, name: str) -> None:
        self.name, self.rate, self._make = name, rate, make

    @cached_property
    def samples(self) -> Samples:
        return _checked(np.asarray(self._make()), self.rate, self.name)


ClipLike = Clip | str | os.PathLike[str]


def as_clip(clip: ClipLike) -> Clip:
    """Return a clip as it is, and load a path."""
    if isinstance(clip, Clip):
        return clip
    if not isinstance(clip, str | os.PathLike):
        raise TypeError(f"Expected a Clip or the path of a sound file, got {clip!r}")
    return Clip.load(clip)


def _checked(given: np.ndarray, rate: float, name: str) -> Samples:
    if given.size == 0:
        raise ValueError(f"{name} is empty: it has no samples")
    if given.dtype.kind not in "fiu" or given.ndim == 0 or given.shape[1:] not in ((), (1,), (2,)):
        raise ValueError(
            f"{name} must be numbers shaped [frames] or [frames, 2], got {given.dtype} {list(given.shape)}"
        )
    _check_length(len(given) / rate, name)
    samples = given.astype(np.float32).reshape((-1, 2) if given.shape[1:] == (2,) else -1)
    if given.dtype.kind != "f" and given.itemsize <= 4:
        samples /= 2 ** (8 * given.itemsize - 1)
        samples -= given.dtype.kind == "u"
    if not np.isfinite(samples).all():
        frame = np.argwhere(~np.isfinite(samples))[0, 0]
        raise ValueError(f"{name} has a sample that is not finite, at frame {frame}")
    samples.flags.writeable = False
    return samples


def _check_length(seconds: float, name: str) -> None:
    if seconds > MAX_SECONDS:
        raise ValueError(
            f"{name} lasts {seconds:.1f} s, and a clip may last five minutes at most. "
            "Stream long sounds with pygame.mixer.music."
        )


@lru_cache(maxsize=256)
def _load_path(path: Path, _modified: int, _size: int) -> Clip:
    with io.FileIO(path) as file:
        file.name = ""  # or soundfile would trust the extension over the content
        return _decode(file, str(path))


def _decode(file: io.FileIO | io.BytesIO, name: str) -> Clip:
    import soundfile  # slow to import, and the built-in clips do not need it

    try:
        with soundfile.SoundFile(file) as sound:
            _check_length(sound.frames / sound.samplerate, name)
            samples = sound.read(sound.frames, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise ValueError(f"{name} is empty, corrupt or not a sound file: {error.error_string}") from None
    return Clip(samples.mean(axis=1) if samples.shape[1] > 2 else samples, sound.samplerate, name)
