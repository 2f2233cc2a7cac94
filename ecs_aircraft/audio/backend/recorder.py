"""An output that keeps the samples."""

import os
import wave
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from ...arrays import Samples
from ...validation import Range
from ..mix import TAIL
from .output import Output, Played, Signal


class Recorder(Output):
    """An output that keeps the samples, for tests and videos. It renders in the game's time, with no device.

    With `also=Speakers()` it plays, and records what is played. It grows by 1 MB a second until you call `clear`.
    """

    played: list[Played]
    """A `Played` for each sound that has started."""

    def __init__(self, rate: int = 44100, also: Output | None = None) -> None:
        self.rate = int(Range(8000, 192_000).accept("Recorder.rate", rate))
        """The sample rate of the recording, 8,000 to 192,000 Hz."""
        self.played = []
        self._also = also
        self.look_ahead = also.look_ahead if also else 0.0
        self._tape = _Tape(self.rate)

    def samples(self, group: str | None = None) -> Samples:
        """Float32 `[frames, 2]` of one group, or of all together."""
        names = self._tape.group_names
        if names and group not in (None, *names):
            raise ValueError(f"There is no group {group!r}; the groups are {', '.join(names)}")
        first = 0 if group is None or not names else names.index(group)
        rows = slice(None) if group is None else slice(first, first + 1)
        parts = [np.zeros((2, 0), np.float32)]
        for rate, run in groupby(self._tape.blocks, key=itemgetter(0)):
            part = np.concatenate([block[rows].sum(axis=0) for _, block in run], axis=1)
            if rate != self.rate and part.size:  # the speakers ran at the device's rate
                frames = max(round(part.shape[1] * self.rate / rate), 1)
                part = np.fft.irfft(np.fft.rfft(part), frames) * (self.rate / rate)
            parts.append(part)
        return np.ascontiguousarray(np.concatenate(parts, axis=1).T, np.float32)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all groups together as a 16 bit stereo WAV."""
        with open(path, "wb") as file, wave.open(file, "wb") as sound:
            sound.setparams((2, 2, self.rate, 0, "NONE", ""))
            sound.writeframes(np.rint(self.samples().clip(-1, 1) * 32767).astype(np.int16).tobytes())

    def clear(self) -> None:
        """Forget the samples and the list of sounds so far."""
        self._tape.blocks.clear()
        self.played.clear()

    def open(self) -> None:
        """Begin to serve a mixer, and open the other output."""
        super().open()
        if self._also:
            self._also.open()

    def pull(self, signal: Signal, dt: float) -> None:
        """Record `dt` seconds, or as much as the other output takes."""
        self._tape.signal, self._tape.group_names = signal, signal.group_names
        if self._also:
            self._also.pull(self._tape, dt)
        else:
            self._tape.idle(dt)

    def close(self) -> None:
        """Close the other output. The recording stays."""
        super().close()
        if self._also:
            self._also.close()


class _Tape:
    """Stands between the mix and another output, and keeps every frame that passes, heard or not."""

    signal: Signal

    def __init__(self, rate: int) -> None:
        self.group_names: list[str] = []
        self.blocks: list[tuple[int, Samples]] = []
        self._rate = rate
        self._owed = 0.0

    def render(self, frames: int, rate: int, tail: int = TAIL) -> Samples:
        block = self.signal.render(frames, rate, tail)
        self._keep(block[:, :, :frames], rate)
        return block

    def skip(self, frames: int, rate: int) -> None:
        self._keep(self.signal.preview(frames, rate), rate)
        self.signal.skip(frames, rate)

    def idle(self, seconds: float) -> None:
        self._owed += seconds * self._rate
        frames = round(self._owed)
        if frames > 0:
            self._owed -= frames
            self.render(frames, self._rate)

    def wait(self, seconds: float) -> None:
        silence = np.zeros((len(self.group_names), 2, round(seconds * self._rate)), np.float32)
        self._keep(silence, self._rate)
        self.signal.wait(seconds)

    def __getattr__(self, name: str) -> Any:
        """The calls that play no frames go straight to the mix."""
        return getattr(vars(self).get("signal"), name)  # `self.signal` would recurse until it is set

    def _keep(self, block: Samples, rate: int) -> None:
        self._rate = rate
        self.blocks.append((rate, block.copy()))
