"""One group's endless sound on one pygame.mixer channel.

Two long Sounds, one playing and one queued, are written in place just ahead of where SDL reads. At the end
of each Sound SDL's audio thread must wait for the GIL, so short ones would break up the game's own audio.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arrays import Samples
from .channels import Claim

GRAIN = 4096
"""Each Sound is a whole number of these frames, so that it ends with one of the device's buffers."""
LONGEST = 4.0
"""Seconds. The first Sounds are shorter, because each ending tells the clock where the device is."""


class Lane:
    """Frames are numbered as the stream's clock numbers them."""

    def __init__(self, mixer: Any, number: int, keeps_time: bool) -> None:
        self.claim = Claim(mixer)
        self.keeps_time = keeps_time
        """Whether it began exactly at the clock's frame 0."""
        self.written = 0
        """It is silent from this frame on."""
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
        self._add_sound()
        self._add_sound()

    @property
    def edge(self) -> int:
        """The frame at which the playing Sound ends."""
        return self._start + len(self._views[0])

    def play(self, start: int) -> None:
        self._start = self.written = start
        channel, (first, second) = self.claim.channel(), self.claim.sounds
        channel.play(first)
        channel.set_volume(1.0)
        channel.queue(second)

    def handed_over(self, channel: Any) -> bool:
        """Whether the queued Sound has begun. If so, another is queued."""
        if channel.get_queue() is not None:
            return False
        self._start = self.edge
        del self._views[0], self.claim.sounds[0]
        channel.queue(self._add_sound())
        return True

    def write(self, at: int, block: Samples) -> None:
        """Put `[2, frames]` at frame `at`."""
        self.written = max(self.written, at + block.shape[1])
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

    def read(self, at: int, frames: int) -> Samples:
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

    def _add_sound(self) -> Any:
        silence = np.full((next(self._lengths), self._speakers), self._zero, self._type)
        sound = self._mixer.Sound(buffer=silence)
        self.claim.sounds.append(sound)
        self._views.append(np.asarray(sound).view(self._type).reshape(silence.shape))
        return sound

    def _growing_lengths(self, number: int) -> Iterator[int]:
        """Lanes differ in length, so that the audio thread seldom waits for two at once."""
        yield GRAIN * (1 + number)
        seconds = 0.6
        while True:
            yield GRAIN * (round(seconds * self._rate * (1 + number % 5 / 7) / GRAIN) + number // 5)
            seconds = min(seconds * 1.5, LONGEST)
