"""Where a mix goes."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

from ...arrays import Samples
from ..clip import Clip
from ..one_shots import OneShots

Levels = dict[int, tuple[float, float]]
"""The total gain and the mean pitch of each group that is sounding."""


@dataclass(frozen=True, slots=True)
class Played:
    """A sound as it began, before distance, Doppler and its group's volume."""

    entity: Hashable
    """The entity, or other label, that it was played for."""
    group: str
    """The name of its group."""
    clip: Clip
    """What was played."""
    volume: float
    """Its volume, where 1 is the clip's own level."""
    pitch: float
    """Its playback rate."""
    position: tuple[float, float] | None
    """Its place in the game's units, or None if it has none."""
    time: float
    """Seconds of the mixer's updates before it."""


class Signal(Protocol):
    """What an output may ask of the mix. `Mix` has the full description of each call."""

    group_names: list[str]

    def render(self, frames: int, rate: int, tail: int = ...) -> Samples:
        """The next frames, and a look-ahead of up to `tail` more."""

    def is_steady(self) -> bool:
        """Whether the last look-ahead can stand in for another render."""

    def has_drifted(self) -> bool:
        """Whether it has changed since the last call that returned True."""

    def is_crowd(self) -> bool:
        """Whether a preview is slow to render."""

    def preview(self, frames: int, rate: int, exact: bool = True, after: int = 0) -> Samples:
        """What would follow if nothing changed, or with `exact=False` a cheaper likeness of it."""

    def skip(self, frames: int, rate: int) -> None:
        """Move past frames that were played from a preview."""

    def idle(self, seconds: float) -> None:
        """Let time pass unheard."""

    def wait(self, seconds: float) -> None:
        """As `idle`, but one-shots keep their place."""

    def one_shots(self, beginning: bool = False) -> OneShots:
        """A copy of the one-shots that are due."""

    def seek(self, shots: OneShots, seconds: float) -> None:
        """Move those one-shots on."""

    def has_sound(self) -> bool:
        """Whether there is anything to hear."""

    def levels(self) -> Levels:
        """Each group's gain and pitch."""


class Output(ABC):
    """`Speakers`, a `Recorder` or `Silent`. Each serves one mixer at a time."""

    played: list[Played] | None = None
    """If this is a list, the mixer adds each sound that begins."""
    in_use = False
    """Whether a mixer has it."""
    look_ahead = 0.0
    """The most seconds of sound that it asks for in advance. It is 0 unless it plays in real time."""

    def open(self) -> None:
        """Begin to serve a mixer."""
        self.in_use = True

    @abstractmethod
    def pull(self, signal: Signal, dt: float) -> None:
        """Take as much of `signal` as is due, `dt` seconds of the game after the last call."""

    def close(self) -> None:
        """Let go of any device."""
        self.in_use = False


class Silent(Output):
    """Computes no samples. Sounds still begin, keep time and end."""

    def pull(self, signal: Signal, dt: float) -> None:
        """Let `dt` seconds pass."""
        signal.idle(dt)
