"""Turns what the game says of time into ticks."""

import time
from typing import Any

from .components.rules import NOT_NEGATIVE

CATCH_UP = 0.25
"""The most that one frame makes up for, in seconds."""
SUSPECT_FRAMES = 3


class MillisecondWatch:
    """Notices times of a second or more that keep coming far faster than real seconds pass."""

    def __init__(self, where: str) -> None:
        self._where = where
        self._last, self._suspect = time.monotonic(), 0

    def watch(self, seconds: float) -> None:
        now = time.monotonic()
        self._suspect = self._suspect + 1 if seconds > max(1, 10 * (now - self._last)) else 0
        self._last = now
        if self._suspect >= SUSPECT_FRAMES:
            raise ValueError(
                f"{self._where} was given {seconds:g}, which looks like milliseconds. "
                "It takes seconds: use clock.tick(60) / 1000"
            )


class FixedTicks:
    """Ticks of one length, whatever the frame rate."""

    def __init__(self, tick_rate: float) -> None:
        self.length = 1 / tick_rate
        self._owed = 0.0
        self._watch = MillisecondWatch("esper.process")

    def frame_seconds(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> float:
        given = args or tuple(kwargs.values())
        if not given:
            raise TypeError(
                "esper.process needs the frame's seconds as its first argument, as in esper.process(1 / 60). "
                "If your game steps its own space, pass that space to install"
            )
        seconds = float(
            NOT_NEGATIVE.accept("The first argument of esper.process, the frame's seconds,", given[0])
        )
        self._watch.watch(seconds)
        return min(seconds, max(CATCH_UP, self.length))

    def owe(self, seconds: float) -> None:
        self._owed = min(self._owed, self.length) + seconds

    @property
    def due(self) -> int:
        return int(self._owed / self.length + 1e-6)

    def take(self) -> None:
        self._owed -= self.length

    @property
    def behind(self) -> float:
        """The share of the last tick that has yet to be shown."""
        return min(max(1 - self._owed / self.length, 0.0), 1.0)
