"""One group's endless sound on one pygame.mixer channel.

Two long Sounds, one playing and one queued, are written in place just ahead of where SDL reads. At the end
of each Sound SDL's audio thread must wait for the GIL, so short ones would break up the game's own audio.
"""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from ...arrays import Samples
from . import sdl
from .channels import ChannelClaim
from .clock import LARGEST_BUFFER

LONGEST = 4.0
"""Seconds. The first Sounds are shorter, because each ending tells the clock where the device is."""


class ChannelBuffer:
    """A writable stretch of the samples that a channel will play. Frames are numbered by the `DeviceClock`."""

    def __init__(self, mixer: Any, number: int, keeps_time: bool) -> None:
        self.claim = ChannelClaim(mixer)
        self.keeps_time = keeps_time
        """Whether it began exactly at the clock's frame 0."""
        self.written = 0
        """It is silent from this frame on."""
        self.is_blank = True
        """Whether nothing has been written to it yet."""
        self._mixer = mixer
        self._rate, bits, self._speakers = mixer.get_init()
        # pygame reports float as -32, and has no 32 bit integers.
        self._type = np.dtype("f4" if abs(bits) == 32 else f"{'i' if bits < 0 else 'u'}{abs(bits) // 8}")
        half = 2 ** (abs(bits) - 1)
        self._full_scale = 1.0 if self._type.kind == "f" else half - 1.0
        self._zero = half if self._type.kind == "u" else 0
        self._views: list[np.ndarray] = []
        self._start = 0
        self._lengths = self._growing_lengths(number)
        self._add_sound(next(self._lengths))
        self._add_sound(next(self._lengths))

    @property
    def edge(self) -> int:
        """The frame at which the playing Sound ends."""
        return self._start + len(self._views[0])

    def play(self, start: int, volume: float) -> None:
        """Begin playing, with the first sample numbered `start`."""
        self._start = self.written = start
        channel, (first, second) = self.claim.channel(), self.claim.sounds
        channel.play(first)
        channel.set_volume(volume)
        channel.queue(second)

    def handed_over(self, channel: Any) -> bool:
        """Whether the queued Sound has begun. If so, another is queued."""
        if channel.get_queue() is not None:
            return False
        self._start = self.edge
        del self._views[0], self.claim.sounds[0]
        channel.queue(self._add_sound(next(self._lengths)))
        return True

    def reserve(self, end: int) -> None:
        """Make the queued Sound long enough to reach frame `end`, with no further call."""
        missing = end - self.edge - len(self._views[1])
        if missing <= 0:
            return
        # A second more than is needed, so that this is seldom done.
        extra = ceil((missing + self._rate) / LARGEST_BUFFER) * LARGEST_BUFFER
        longer = self._add_sound(len(self._views[1]) + extra)
        used = slice(max(min(self.written - self.edge, len(self._views[1])), 0))
        self._views[2][used] = self._views[1][used]
        with sdl.audio_locked(self._mixer):
            if channel := self.claim.playing():
                begun = channel.get_queue() is None
                channel.queue(longer)
                if begun:  # too late to replace it, so the longer one follows it
                    self._views[2][used] = self._zero
                    self._start = self.edge
                    del self._views[0], self.claim.sounds[0]
                    return
        del self._views[1], self.claim.sounds[1]

    def write(self, at: int, block: Samples) -> None:
        """Put `[2, frames]` at frame `at`."""
        self.written, self.is_blank = max(self.written, at + block.shape[1]), False
        block = block * self._full_scale
        if self._zero:
            block += self._zero
        if self._speakers == 1:
            block = (block[:1] + block[1:]) / 2
        if self._type.kind != "f":
            np.rint(block, out=block)
        for view, part in self._spans(at, block.shape[1]):
            for speaker in range(len(block)):
                view[:, speaker] = block[speaker, part]

    def add(self, at: int, block: Samples) -> None:
        """Mix `[2, frames]` into what is at frame `at`."""
        self.write(at, np.clip(self.read(at, block.shape[1]) + block, -1, 1))

    def read(self, at: int, frames: int) -> Samples:
        """The `[2, frames]` at frame `at`."""
        block = np.full((2, frames), self._zero, np.float32)
        for view, part in self._spans(at, frames):
            block[:, part] = view[:, :2].T
        if self._zero:
            block -= self._zero
        block /= self._full_scale
        return block

    def erase(self, at: int) -> None:
        """Silence everything from frame `at` on."""
        for view, _ in self._spans(at, self.written - at):
            view.fill(self._zero)
        self.written = min(self.written, at)

    def _spans(self, at: int, frames: int) -> Iterator[tuple[np.ndarray, slice]]:
        """The parts of our Sounds that hold these frames, and which of the frames each holds."""
        at -= self._start
        for view in self._views:
            first, last = max(at, 0), min(at + frames, len(view))
            if first < last:
                yield view[first:last], slice(first - at, last - at)
            at -= len(view)

    def _add_sound(self, frames: int) -> Any:
        shape = frames, self._speakers
        silence = np.full(shape, self._zero, self._type) if self._zero else np.zeros(shape, self._type)
        sound = self._mixer.Sound(buffer=silence)
        self.claim.sounds.append(sound)
        self._views.append(np.asarray(sound).view(self._type).reshape(shape))
        return sound

    def _growing_lengths(self, number: int) -> Iterator[int]:
        """The length in frames of each of a channel's Sounds.

        Each ends where one of the device's buffers ends, and seldom together with another channel's. Channel 1's
        first Sound is only half a buffer long, which corrects the clock sooner on a device with small buffers.
        """
        first = LARGEST_BUFFER // 2 if number == 1 else LARGEST_BUFFER * max(number, 1)
        yield first
        seconds, remainder = 0.6, first % LARGEST_BUFFER
        while True:
            buffers = round(seconds * self._rate * (1 + number % 5 / 7) / LARGEST_BUFFER) + number // 5
            yield LARGEST_BUFFER * max(buffers, 2) + remainder
            seconds, remainder = min(seconds * 1.5, LONGEST), 0
