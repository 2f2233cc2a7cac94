"""Turns a frame into ticks. There is one class for each answer to "who steps the space?"."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..validation import NOT_NEGATIVE

CATCH_UP = 0.25
"""The most that one frame makes up for, in seconds."""
SUSPECT_FRAMES = 3


class Timestep:
    """`frame_seconds` reads a frame's length, `owe` takes it on, and `take` hands it out as ticks."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._last_frame, self._suspect_frames = time.monotonic(), 0
        self._limited, self._slow_frames = True, 0
        self.owed = 0.0
        """Seconds that have passed, but have yet to be simulated."""

    def frame_seconds(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> float:
        """The length of the frame for which `esper.process` was given these arguments."""
        raise NotImplementedError

    def owe(self, seconds: float) -> None:
        raise NotImplementedError

    @property
    def due(self) -> int:
        """How many ticks are owed."""
        raise NotImplementedError

    def take(self) -> float:
        """The length of the next tick, which is then no longer owed."""
        raise NotImplementedError

    def in_whole_ticks(self, seconds: float) -> float:
        """The nearest time that is a whole number of ticks, if ticks have one length."""
        return seconds

    @property
    def behind(self) -> float:
        """The share of the last tick that has yet to be shown."""
        return 0.0

    @property
    def seconds_behind(self) -> float:
        return 0.0

    @contextmanager
    def unlimited(self) -> Iterator[None]:
        """Take long frames at their word for a while."""
        before, self._limited = self._limited, False
        try:
            yield
        finally:
            self._limited = before

    def warn_if_behind(self, seconds: float, time_scale: float) -> None:
        """Frames that keep reaching `CATCH_UP` lose time, so a fast forward is slower than the game asked for."""
        self._slow_frames = self._slow_frames + 1 if time_scale > 1 and seconds >= CATCH_UP else 0
        if self._slow_frames == SUSPECT_FRAMES:
            warnings.warn(
                f"sim.time_scale is {time_scale:g}, but frames take {CATCH_UP} s or more, so time runs slower than "
                "that. Lower it, or install with a lower tick_rate",
                RuntimeWarning,
                stacklevel=2,
            )

    def _refuse_milliseconds(self, seconds: float) -> None:
        """Notices times of a second or more that keep coming far faster than real seconds pass."""
        now = time.monotonic()
        suspect = self._limited and seconds > max(1, 10 * (now - self._last_frame))
        self._last_frame, self._suspect_frames = now, self._suspect_frames + 1 if suspect else 0
        if self._suspect_frames >= SUSPECT_FRAMES:
            raise ValueError(
                f"{self._source} was given {seconds:g}, which looks like milliseconds. "
                "It takes seconds: use clock.tick(60) / 1000"
            )


class FixedTimestep(Timestep):
    """We step: ticks are of one length, whatever the frame rate."""

    def __init__(self, tick_rate: float) -> None:
        super().__init__("esper.process")
        self._length = 1 / tick_rate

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
        self._refuse_milliseconds(seconds)
        return min(seconds, max(CATCH_UP, self._length)) if self._limited else seconds

    def owe(self, seconds: float) -> None:
        self.owed = min(self.owed, self._length) + seconds

    @property
    def due(self) -> int:
        return int(self.owed / self._length + 1e-6)

    def take(self) -> float:
        self.owed -= self._length
        return self._length

    def in_whole_ticks(self, seconds: float) -> float:
        return round(seconds / self._length) * self._length

    @property
    def behind(self) -> float:
        return min(max(1 - self.owed / self._length, 0.0), 1.0)

    @property
    def seconds_behind(self) -> float:
        return self.behind * self._length


class GameTimestep(Timestep):
    """The game steps: a frame has one tick, as long as the space has advanced."""

    def __init__(self, take_steps: Callable[[], tuple[float, float]]) -> None:
        """`take_steps` gives the seconds stepped since it was last called, and the length of the last step."""
        super().__init__("space.step")
        self._take_steps = take_steps

    def frame_seconds(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> float:
        seconds, last_step = self._take_steps()
        if seconds:
            self._refuse_milliseconds(last_step)
        return seconds

    def owe(self, seconds: float) -> None:
        self.owed = seconds

    @property
    def due(self) -> int:
        return int(self.owed > 0)

    def take(self) -> float:
        seconds, self.owed = self.owed, 0.0
        return seconds
