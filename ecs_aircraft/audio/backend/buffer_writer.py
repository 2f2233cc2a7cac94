"""Decides how much to render each frame, and writes it into the channel buffers.

Just ahead of the device lies the committed sound, enough to last until the next frame. Beyond it lies the
stall buffer: how the mix would go on if nothing changed, ending in a fade. It is heard only in a stall.

A render costs much the same however short it is. So while the mix is steady, each one runs on for a few more
frames of the game. That look-ahead is committed if the mix stays steady, and written over if it does not.
A freshly rendered stall buffer doubles as a longer look-ahead. The exception is a crowd that keeps changing: its
stall buffer is thinned out to save time, and is played only in a real stall.
"""

from collections import deque
from math import ceil

import numpy as np

from ...arrays import Samples
from ..mix import SHORTEST_GLIDE, TAIL
from .channel_buffer import ChannelBuffer
from .output import Levels, Signal
from .stall_buffer import FADE_OUT, StallBuffer, splice

SAFETY = 0.008
"""Seconds ahead of the device within which nothing is written."""
LEAST_STALL_BUFFER = 0.16
"""The stall buffer is renewed before it has fewer seconds left than this."""
CALM = 0.3
"""Seconds for which a crowd must have been steady before its stall buffer is worth rendering exactly."""
LOOK_AHEAD = 0.064
"""Seconds that a render of a steady mix runs on for."""
STEP = 64
"""Frames are rendered in multiples of this, so that few sizes of block recur."""


class BufferWriter:
    """Fills one `ChannelBuffer` for each group. It numbers frames as its clock does, so a new clock needs a new one."""

    def __init__(self, rate: int) -> None:
        self.committed = 0
        """The frame up to which the sound is final."""
        self.frame_time = 1 / 60
        """Seconds that the game's slower frames take."""
        self._rate = rate
        self._gaps = deque([self.frame_time] * 3, maxlen=24)
        self._interrupted = False
        self._look_ahead_end = 0
        """The frame up to which the buffers hold an exact continuation of the last render."""
        self._played_ahead = False
        self._changed_at = 0
        """The frame at which a crowd was last seen to change."""
        self._stall = StallBuffer(rate)
        self._levels: Levels = {}

    @property
    def fade_start(self) -> int:
        """The frame at which the stall buffer begins to fade out."""
        return self._stall.fade_start

    def catch_up(self, signal: Signal, head: int) -> int:
        """Move the mix past what the device, now at frame `head`, has played from the stall buffer.

        Return the frame from which writing goes on.
        """
        start = max(self.committed, head + round(SAFETY * self._rate))
        missed = start - (self.committed or start)
        if missed:
            signal.skip(missed, self._rate)
            self._interrupted = True
        self.committed = start
        return start

    def fill(self, signal: Signal, buffers: list[ChannelBuffer], head: int, gap: float, stale: bool) -> None:
        """Write on from what is committed, given the device's frame and the seconds since the last call.

        `stale` says that something else has written over the stall buffer since then.
        """
        start = self.catch_up(signal, head)
        interrupted, self._interrupted = self._interrupted or stale, False
        self._gaps.append(gap)
        self.frame_time = sorted(self._gaps)[-3]  # a lone hitch adds no delay: the stall buffer covers it
        wanted = head + (SAFETY + 1.2 * self.frame_time + 0.004) * self._rate - start
        if wanted <= 0 and not interrupted:
            return
        self.committed = start + max(ceil(wanted / STEP) * STEP, SHORTEST_GLIDE)
        steady = not interrupted and signal.is_steady()
        if steady and self.committed <= self._look_ahead_end and not self._running_out(buffers):
            signal.skip(self.committed - start, self._rate)  # the buffers hold these frames already
            self._played_ahead = True
        else:
            self._render(signal, buffers, start, steady, interrupted, stale)

    def _render(
        self,
        signal: Signal,
        buffers: list[ChannelBuffer],
        start: int,
        steady: bool,
        interrupted: bool,
        stale: bool,
    ) -> None:
        """Render and write from frame `start` to `committed`, and keep a fitting stall buffer behind that."""
        rate, end, frames = self._rate, self.committed, self.committed - start
        new_one_shots = signal.one_shots(beginning=True)
        may_stay_steady = self._may_stay_steady(signal, start, steady)
        # A crowd is too slow to render far ahead in one go.
        looks_ahead = may_stay_steady and not (self._running_out(buffers) or signal.is_crowd())
        block = signal.render(frames, rate, ceil(LOOK_AHEAD * rate / STEP) * STEP if looks_ahead else TAIL)
        self._look_ahead_end, self._played_ahead = start + block.shape[2] - TAIL, False
        self._levels = signal.levels()

        thinned = signal.is_crowd() and not may_stay_steady
        needs_slice = thinned and not stale and self._needs_slice(buffers)
        too_short = self._running_out(buffers) and not needs_slice
        if renewed := stale or too_short or self._stall.sounds_wrong(self._levels, end):
            self._stall.renew(signal, self._levels, end, exact=not thinned)
            if not thinned:
                self._look_ahead_end = self.fade_start
            if not may_stay_steady:
                self._stall.fade_in_from(block[:, :, frames:])
        elif self._levels:  # the buffers still hold the last stall buffer, so lead into that
            if new_one_shots:
                self._stall.add_one_shots(new_one_shots, frames, buffers, end)
            self._stall.lead_in(block, self._look_ahead_end)
            if looks_ahead:  # the next render may have to lead into this look-ahead
                self._stall.overwrite(block[:, :, frames:], end)
        self._write(buffers, block, start, renewed, interrupted)
        if needs_slice and not renewed:
            self._stall.add_slice(signal, self._levels, buffers, end)

    def _may_stay_steady(self, signal: Signal, start: int, steady: bool) -> bool:
        """Whether the mix has been steady lately, so that what is rendered ahead is likely to be played."""
        if not signal.is_crowd():
            return steady or self._played_ahead
        if not steady or signal.has_drifted():
            self._changed_at = start
        return start - self._changed_at > CALM * self._rate

    def _write(
        self, buffers: list[ChannelBuffer], block: Samples, start: int, renewed: bool, interrupted: bool
    ) -> None:
        """Write each group's block from frame `start`, followed by the stall buffer if that was `renewed`."""
        end = self.committed
        for group, buffer in enumerate(buffers):
            sound, sounding, was_silent = block[group], group in self._levels, buffer.written <= start
            if was_silent and not sounding and not sound.any():
                continue
            if interrupted or was_silent:
                sound = np.hstack((splice(buffer.read(start, TAIL), sound[:, :TAIL]), sound[:, TAIL:]))
            if sounding and not renewed:
                buffer.write(start, sound)
            else:
                buffer.erase(end)
                buffer.write(start, sound[:, : end - start])
                if sounding:
                    buffer.write(end, self._stall.samples[group])

    def _needs_slice(self, buffers: list[ChannelBuffer]) -> bool:
        """Whether to extend the stall buffer. A slice must not be joined on inside the look-ahead."""
        clear_of_look_ahead = self._look_ahead_end + TAIL <= self.fade_start
        return clear_of_look_ahead and self._stall.needs_slice(self._levels, buffers, self.committed)

    def _running_out(self, buffers: list[ChannelBuffer]) -> bool:
        """Whether any sounding group has too little stall buffer left."""
        return any(
            buffers[group].written - self.committed < LEAST_STALL_BUFFER * self._rate
            for group in self._levels
        )


def fade_out(buffers: list[ChannelBuffer], at: int) -> None:
    """Fade these buffers to silence from frame `at`."""
    for buffer in buffers:
        buffer.write(at, buffer.read(at, len(FADE_OUT)) * FADE_OUT)
        buffer.erase(at + len(FADE_OUT))
