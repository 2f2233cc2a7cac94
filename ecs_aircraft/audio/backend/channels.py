"""The channels that we add to pygame.mixer, above the game's own.

pygame.mixer is one for the whole process, so every `Speakers` shares this record.
"""

import sys
from typing import Any

from . import sdl

_added: set[int] = set()
_held: dict[int, "ChannelClaim"] = {}
_count_we_left = 0


def open_mixer() -> Any:
    """pygame.mixer, if the game has it open. We never open it: the first to do so fixes its format."""
    mixer = sys.modules.get("pygame.mixer")
    return mixer if mixer and mixer.get_init() else None


class ChannelClaim:
    """A channel of ours, until the game takes or removes it."""

    def __init__(self, mixer: Any) -> None:
        self._mixer = mixer
        self.sounds: list[Any] = []
        """What we have playing and queued. pygame-ce crashes if a channel holds the last reference."""
        count = _channel_count(mixer)
        spare = (index for index in sorted(_added - _held.keys()) if not mixer.Channel(index).get_busy())
        self.index = next(spare, count)
        _held[self.index] = self
        if self.index == count:
            _added.add(count)
            _set_channel_count(mixer, count + 1)

    def channel(self) -> Any:
        """The channel, or None if it is gone. It is not kept, because pygame does not check a stale one."""
        exists = _held.get(self.index) is self and self.index < self._mixer.get_num_channels()
        return self._mixer.Channel(self.index) if exists else None

    def playing(self) -> Any:
        """The channel, if one of our sounds is on it."""
        channel = self.channel()
        return channel if channel and channel.get_sound() in self.sounds else None

    def fading_out(self) -> bool:
        """Whether the game is fading the channel out."""
        return sdl.is_fading_out(self._mixer, self.index)

    def volume(self) -> float | None:
        """The volume that the game has set, or None if the channel is gone, taken or being faded."""
        channel = self.playing()
        if not channel and (channel := self.channel()) and channel.get_busy():
            return None
        return channel.get_volume() if channel and not self.fading_out() else None

    def release(self) -> None:
        """Stop our sounds and no others."""
        for _ in range(2):  # stopping one starts the one that is queued
            if self._mixer.get_init() and (channel := self.playing()):
                channel.stop()
        if _held.get(self.index) is self:
            del _held[self.index]


def remove_spare_channels() -> None:
    """Take the idle channels that we added off the top."""
    if mixer := open_mixer():
        before = count = _channel_count(mixer)
        while count - 1 in _added and count - 1 not in _held and not mixer.Channel(count - 1).get_busy():
            count -= 1
            _added.remove(count)
        if count < before:
            _set_channel_count(mixer, count)


def _channel_count(mixer: Any) -> int:
    count: int = mixer.get_num_channels()
    if count != _count_we_left:  # the game has set its own number, so they are all its own
        _added.clear()
    return count


def _set_channel_count(mixer: Any, count: int) -> None:
    global _count_we_left
    mixer.set_num_channels(count)
    _count_we_left = count
