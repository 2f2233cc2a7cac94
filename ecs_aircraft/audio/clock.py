"""Where the device is reading, and whether it is reading at all. pygame tells us neither."""

from collections import deque
from statistics import median_low
from typing import Any

from .channels import Claim

FIRST_BUFFER = 1024
"""Frames that the device is taken to read at once, until the first Sound ends."""
JITTER = 0.01
"""Seconds by which the audio thread may be late."""


class Clock:
    """An upper estimate of the frames read: the time of day, put right whenever one of our Sounds ends."""

    def __init__(self, rate: int, now: float) -> None:
        self.head = float(FIRST_BUFFER)
        self._rate, self._speed = rate, float(rate)
        self._now, self._step = now, 0.0
        self._first: tuple[int, float, float] | None = None

    def advance(self, now: float) -> None:
        self._step, self._now = now - self._now, now
        self.head += self._step * self._speed

    def passed(self, edge: int) -> None:
        """Take note that the device reached frame `edge` between the last two advances."""
        latest = edge + self._step * self._speed
        if self.head < edge:
            self.head = min(latest, edge + 0.03 * self._rate)
        elif self.head > latest:  # only half way, as the audio thread may just have been late
            self.head -= max((self.head - latest) / 2, self.head - latest - 2 * JITTER * self._rate)
        else:  # too far ahead costs a little delay, but behind costs clicks
            self.head = min(latest, self.head + 0.002 * self._rate)

        # SDL's dummy and disk drivers run some 5% fast. A device that seems slow has only stalled.
        middle, doubt = self._now - self._step / 2, self._step / 2
        first_edge, first_middle, first_doubt = self._first = self._first or (edge, middle, doubt)
        frames, seconds = edge - first_edge, middle - first_middle
        surely_fast = frames > (seconds + doubt + first_doubt + JITTER) * self._rate
        self._speed = min(frames / seconds, 1.1 * self._rate) if surely_fast and seconds > 0 else self._rate


class Pulse:
    """Sees the audio thread run without making it take the GIL, and so notices `pygame.mixer.pause()`.

    SDL sets the volume of a fading channel each time that it mixes, unless the channel is paused. So we fade
    silence in very slowly, turn its volume up, and look whether that has been undone.
    """

    LIFE = 8.0
    """Seconds that it plays unless renewed, so that an abandoned mixer falls idle."""

    def __init__(self, mixer: Any, now: float) -> None:
        self.claim = Claim(mixer)
        self.claim.sounds.append(mixer.Sound(buffer=_silence(mixer)))
        self._gaps = deque([0.15] * 3, maxlen=7)
        self._last = now
        self._play(self.claim.channel(), now)

    def beat(self, now: float) -> bool:
        """Whether the device has mixed since this was last true."""
        channel = self.claim.playing()
        if not channel or channel.get_volume() == 1:
            return False
        self._gaps.append(now - self._last)
        self._last = now
        if now - self._began > self.LIFE / 2:
            self._play(channel, now)
        channel.set_volume(1.0)
        return True

    @property
    def period(self) -> float:
        """The usual seconds between beats: the device's buffer or the game's frame, whichever is longer."""
        return median_low(self._gaps)

    def stopped(self, now: float) -> bool:
        """Whether the next beat is long overdue."""
        return now > self._last and now - self._last > 2 * self.period + 0.04

    def _play(self, channel: Any, now: float) -> None:
        channel.play(self.claim.sounds[0], loops=-1, maxtime=int(self.LIFE * 1000), fade_ms=10_000_000)
        channel.set_volume(1.0)
        self._began = now


def _silence(mixer: Any) -> bytes:
    _, bits, speakers = mixer.get_init()
    zero = (1 << bits - 1 if bits in (8, 16) else 0).to_bytes(abs(bits) // 8, "little")
    return zero * int(speakers) * 4096
