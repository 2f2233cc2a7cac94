"""Plays one-shots to their end when the game stops updating the mixer.

This is the only thread that we start, and it lives only while a one-shot is due. It writes into memory that
the game's thread has already queued. It never calls pygame, which the game may be closing at that moment.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from ..one_shots import OneShots, Player
from .channel_buffer import ChannelBuffer
from .stall_buffer import FADE_OUT

POLL = 0.02
"""Seconds between the thread's looks at the clock."""
MARGIN = 0.02
"""Seconds ahead of the device within which the thread writes nothing."""
AHEAD = 1.0
"""Seconds ahead of the device up to which it writes."""
BLOCK = 8192


@dataclass(slots=True)
class Remainder:
    """What is left of some one-shots."""

    shots: OneShots
    origin: int | None = None
    """The device's frame at the time of their cursors. With None, they begin as soon as the stall is noticed."""
    takes_over: int = 0
    """The frame at which they fade out of the stall buffer."""
    written: int = 0
    """The frame up to which the thread has written them."""
    player: Player | None = None


class PlayOut:
    """After each update, call `schedule` with what is left to play. Before the next, call `cancel`."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None
        self._remainders: list[Remainder] = []
        self._buffers: list[ChannelBuffer] = []
        self._head: Callable[[], int] = lambda: 0
        self._stalled_at = 0

    def schedule(
        self,
        remainders: list[Remainder],
        buffers: list[ChannelBuffer],
        head: Callable[[], int],
        stalled_at: int,
    ) -> None:
        """Play these once the device's frame, which `head` gives, has reached `stalled_at`."""
        with self._lock:
            self._remainders, self._buffers = remainders, buffers
            self._head, self._stalled_at = head, stalled_at
            if not self._thread:
                self._thread = threading.Thread(target=self._run, name="ecs-aircraft one-shots", daemon=True)
                self._thread.start()

    def cancel(self) -> list[Remainder]:
        """Stop writing, and return what had begun to play."""
        with self._lock:
            begun = [remainder for remainder in self._remainders if remainder.player]
            self._remainders, self._buffers = [], []
            return begun

    def step(self) -> bool:
        """Write whatever is due. Return False once nothing is left."""
        with self._lock:
            head = self._head()
            if head < self._stalled_at:
                return bool(self._remainders)
            unfinished = [self._write(remainder, head) for remainder in self._remainders]
            return any(unfinished)

    def _run(self) -> None:
        while True:
            time.sleep(POLL)
            with self._lock:
                if not self.step():
                    self._thread = None
                    return

    def _write(self, remainder: Remainder, head: int) -> bool:
        shots, earliest, fade_in = remainder.shots, head + round(MARGIN * self._rate), False
        if remainder.origin is None:
            remainder.origin = earliest
        if not remainder.player:
            remainder.written = max(remainder.takes_over, earliest)
            fade_in = remainder.written > remainder.origin or shots.under_way
            remainder.player = shots.player(self._rate, (remainder.written - remainder.origin) / self._rate)
        end = remainder.origin + shots.seconds_left * self._rate
        while remainder.written < min(end, head + AHEAD * self._rate):
            block = remainder.player(BLOCK)
            if fade_in:
                block[:, :, : len(FADE_OUT)] *= 1 - FADE_OUT
                fade_in = False
            for group in shots.groups:
                self._buffers[group].add(remainder.written, block[group])
            remainder.written += BLOCK
        return remainder.written < end
