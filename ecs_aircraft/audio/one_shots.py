"""A copy of the one-shots that are due, which can be rendered without the mixer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Samples
from . import sources as field
from .clip import Clip
from .dsp.effects import Limiter, LowPass
from .dsp.resample import Resampler
from .mix_inputs import EARS, waves_for

Player = Callable[[int], Samples]
"""Each call gives that many more frames, as `[groups, 2, frames]`."""


class OneShot(NamedTuple):
    """One source, as the listener hears it now."""

    slot: int
    group: int
    clip: Clip
    cursor: float
    pitch: float
    gain: tuple[float, float]
    sounding: bool
    """Whether the mix has rendered any of it."""

    @staticmethod
    def of(slot: int, group: int, clip: Clip, column: list[float]) -> "OneShot":
        """Copy one from its column of `Sources.data`."""
        cursor, rate, pitch, left, right = column[field.CURSOR : field.RIGHT + 1]
        return OneShot(slot, group, clip, cursor, pitch, (left, right), rate > 0)


@dataclass(slots=True)
class OneShots:
    """Some one-shots, with the state of the effects that they pass through. It is false if there are none."""

    shots: list[OneShot]
    group_count: int
    cutoff: float | None
    limiter_gain: float

    def __bool__(self) -> bool:
        return bool(self.shots)

    @property
    def groups(self) -> set[int]:
        """The groups that they play in."""
        return {shot.group for shot in self.shots}

    @property
    def seconds_left(self) -> float:
        """Until the last has ended. One that is slowed almost to a stop counts as five minutes."""
        return min(max((shot.clip.duration - shot.cursor) / shot.pitch for shot in self.shots), 300)

    @property
    def under_way(self) -> bool:
        """Whether any is past its start."""
        return any(shot.cursor for shot in self.shots)

    def split(self) -> tuple["OneShots", "OneShots"]:
        """Those that the mix has begun to render, and those that it has not."""
        sounding = [shot for shot in self.shots if shot.sounding]
        waiting = [shot for shot in self.shots if not shot.sounding]
        effects = self.group_count, self.cutoff, self.limiter_gain
        return OneShots(sounding, *effects), OneShots(waiting, *effects)

    def player(self, rate: int, seconds: float = 0.0) -> Player:
        """Render them from `seconds` on, at their present pitch and gain."""
        rows = [
            (shot, wave, ears)
            for shot in sorted(self.shots, key=lambda shot: shot.group)
            for waves in [waves_for(shot.clip, shot.pitch, rate)]
            for wave, ears in zip(waves, EARS[len(waves)], strict=True)
        ]
        resampler = Resampler([wave for _, wave, _ in rows], [shot.group for shot, _, _ in rows])
        pitch = np.array([shot.pitch for shot, _, _ in rows])
        cursor = np.array([shot.cursor for shot, _, _ in rows]) + pitch * seconds
        gain = np.array([np.multiply(shot.gain, ears) for shot, _, ears in rows]).T
        low_pass, limiter = LowPass(self.cutoff), Limiter(self.limiter_gain)

        def play(frames: int) -> Samples:
            out = np.zeros((self.group_count, 2, frames), np.float32)
            resampler.mix_steady(out, rate, cursor, pitch, gain)
            cursor[:] += pitch * (frames / rate)
            return limiter.apply(low_pass.apply(out, frames, rate), frames, rate)

        return play
