"""What a flight reports: notices and splits on the way, and how it ended."""

from dataclasses import dataclass
from typing import NamedTuple


class Split(NamedTuple):
    name: str
    seconds: float
    behind: float | None
    """Seconds behind the ghost, if there is one. Below 0 is ahead."""


@dataclass(frozen=True)
class Outcome:
    title: str
    detail: str
    seconds: float
    medal: int = 0
    """0 for a failure."""
    splits: tuple[Split, ...] = ()


class Notice(NamedTuple):
    words: str
    good: bool
    time: float
