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
    group: str
    clip: Clip
    volume: float
    pitch: float
    position: tuple[float, float] | None
    time: float
    """Seconds of the mixer's updates before it."""


class Signal(Protocol):
    """What an output may ask of the mix; `Mix` describes each call."""

    group_names: list[str]

    def render(self, frames: int, rate: int) -> Samples: ...
    def preview(self, frames: int, rate: int) -> Samples: ...
    def skip(self, frames: int, rate: int) -> None: ...
    def idle(self, seconds: float) -> None: ...
    def wait(self, seconds: float) -> None: ...
    def one_shots(self, beginning: bool = False) -> OneShots: ...
    def seek(self, shots: OneShots, seconds: float) -> None: ...
    def has_sound(self) -> bool: ...
    def levels(self) -> Levels: ...


class Output(ABC):
    """`Speakers`, a `Recorder` or `Silent`. Each serves one mixer at a time."""

    played: list[Played] | None = None
    """If this is a list, the mixer adds each sound that begins."""
    in_use = False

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
