"""Notices whether the device is mixing, and when the game pauses or stops every channel."""

from collections import deque
from statistics import median_low
from typing import Any

from . import sdl
from .channels import ChannelClaim

LIFE = 8.0
"""Seconds that it plays unless renewed, so that an abandoned mixer falls idle."""
OVERDUE = 1.0
"""Seconds with no beat after which the device is taken to have stopped."""
_MARKS = 77 / 128, 83 / 128


class DeviceHeartbeat:
    """Sees the audio thread run, without making it take the GIL.

    SDL sets the volume of a fading channel each time that it mixes. So we fade silence in slowly, set
    the volume to a mark, and look whether it has changed. Two marks take turns, so that no volume which the
    game sets in every frame is mistaken for a stopped device.
    """

    def __init__(self, mixer: Any, now: float) -> None:
        self.claim = ChannelClaim(mixer)
        self.claim.sounds.append(mixer.Sound(buffer=_silence(mixer)))
        self._mixer = mixer
        self._gaps = deque([0.1] * 2, maxlen=7)
        self._last, self._mark = now, 0
        self._play(self.claim.channel(), now)

    def beat(self, now: float) -> bool:
        """Whether the device seems to have mixed since the last call."""
        channel = self.claim.playing()
        if not channel or self._paused():
            return False
        volume = channel.get_volume()
        mixed: bool = volume != _MARKS[self._mark]
        if mixed:
            if volume <= 0.5:  # any higher is the game's doing
                self._gaps.append(now - self._last)
            self._last = now
            if now - self._began > LIFE / 2:
                self._play(channel, now)
        self._set_mark(channel)
        return mixed

    @property
    def period(self) -> float:
        """The usual seconds between beats: the device's buffer or the game's frame, whichever is longer."""
        return median_low(self._gaps)

    def expired(self, now: float) -> bool:
        """Whether it has played for its whole life without being renewed."""
        return now - self._began > LIFE

    def stopped(self, now: float) -> bool:
        """Whether the game has paused the mixer, or the next beat is long overdue."""
        return self._paused() or now - self._last > OVERDUE

    def _paused(self) -> bool:
        return sdl.is_paused(self._mixer, self.claim.index)

    def _play(self, channel: Any, now: float) -> None:
        # It reaches half volume in its life. A slower fade would stay at 0, and SDL's fadeout skips a channel at 0.
        channel.set_volume(1.0)
        channel.play(self.claim.sounds[0], loops=-1, maxtime=int(LIFE * 1000), fade_ms=int(LIFE * 2000))
        self._set_mark(channel)
        self._began = now

    def _set_mark(self, channel: Any) -> None:
        self._mark = 1 - self._mark
        channel.set_volume(_MARKS[self._mark])


def _silence(mixer: Any) -> bytes:
    _, bits, speakers = mixer.get_init()
    zero = (1 << bits - 1 if bits in (8, 16) else 0).to_bytes(abs(bits) // 8, "little")
    return zero * int(speakers) * 4096
