"""Decodes sound files, with the loop points that they state or imply."""

import io
import struct
from typing import NamedTuple

import numpy as np

from ..arrays import Samples
from . import mp3

MAX_SECONDS = 300


class Decoded(NamedTuple):
    """A file's `[frames, channels]`, its rate, and the first frame of its loop and the one after the last."""

    samples: Samples
    rate: int
    loop_points: tuple[int, int] | None


def check_length(seconds: float, name: str) -> None:
    """Refuse a sound that is too long to hold in memory."""
    if seconds > MAX_SECONDS:
        raise ValueError(
            f"{name} lasts {seconds:.1f} s, and a clip may last five minutes at most. "
            "Stream long sounds with pygame.mixer.music."
        )


def decode(content: bytes, name: str) -> Decoded:
    """Decode a whole file, going by its content. `name` is for errors."""
    import soundfile  # slow to import, and the built-in clips do not need it

    try:
        with soundfile.SoundFile(io.BytesIO(content)) as sound:
            repaired = mp3.with_length_header(content) if sound.format == "MP3" else None
        with soundfile.SoundFile(io.BytesIO(repaired or content)) as sound:
            check_length(sound.frames / sound.samplerate, name)
            samples = sound.read(sound.frames, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise ValueError(f"{name} is empty, corrupt or not a sound file: {error.error_string}") from None
    if samples.shape[1] > 2:
        samples = samples.mean(axis=1, keepdims=True, dtype=np.float32)
    loop_points = mp3.without_padding(samples) if repaired else _wav_loop_points(content, len(samples))
    return Decoded(samples, sound.samplerate, loop_points)


def _wav_loop_points(content: bytes, frames: int) -> tuple[int, int] | None:
    """The first loop in a WAV's `smpl` chunk, which soundfile does not read."""
    at = 12 if content[:4] == b"RIFF" else len(content)
    while at + 8 <= len(content):
        kind, size = struct.unpack_from("<4sI", content, at)
        if kind == b"smpl" and min(size, len(content) - at - 8) >= 60:
            loops, start, last = struct.unpack_from("<28xI12x2I", content, at + 8)
            end = min(last + 1, frames)
            return (start, end) if loops and end - start > 1 else None
        at += 8 + size + size % 2
    return None
