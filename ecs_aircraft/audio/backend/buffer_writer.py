"""Decides how much to render each frame, and writes it into the channel buffers.

Just ahead of the device lies the committed sound, enough to last until the next frame. Beyond it lies the
stall buffer: how the mix would go on if nothing changed, ending in a fade. It is heard only in a stall.

A render costs much the same however short it is. So while the mix is steady, each one runs on for a few more
frames of the game. That look-ahead is committed if the mix stays steady, and written over if it does not.
A stall buffer that has just been rendered serves as a longer one. That of a changing mix will only ever be heard
in a stall, so it need not be exact. A changing crowd's is slow to render even so, and is extended a slice at a time.
"""

from collections import deque
from math import ceil

import numpy as np

from ...arrays import Samples
from ..dsp.common import rise
from ..mix import SHORTEST_GLIDE, TAIL
from ..one_shots import OneShots
from .channel_buffer import ChannelBuffer
from .output import Levels, Signal

SAFETY = 0.008
"""Seconds ahead of the device within which nothing is written."""
BRIDGED = 0.16
"""Seconds of stall buffer that are always left."""
STALL_BUFFER, SHORT_STALL_BUFFER = 0.48, 0.26
"""Seconds of stall buffer that are rendered at once: fewer while the sound is changing fast."""
SLICE, BEFORE_SLICE = 0.095, 0.24
"""Seconds that are added to a changing crowd's stall buffer at once, and that it has left by then."""
CALM = 0.3
"""Seconds for which a crowd must have been steady before its stall buffer is worth rendering exactly."""
LOOK_AHEAD = 0.064
"""Seconds that a render of a steady mix runs on for."""
STEP = 64
"""Frames are rendered in multiples of this, so that few sizes of block recur."""

_SPLICE = rise(TAIL)
FADE_OUT = 1 - rise(4 * TAIL)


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
        self._stall: Samples = np.zeros((0, 2, 0), np.float32)
        self._stall_start = self._renewed_at = 0
        self._stall_levels: Levels = {}
        self._levels: Levels = {}

    @property
    def fade_start(self) -> int:
        """The frame at which the stall buffer begins to fade out."""
        return self._stall_start + int(self._stall.shape[2]) - len(FADE_OUT)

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
        rate, start = self._rate, self.catch_up(signal, head)
        interrupted, self._interrupted = self._interrupted or stale, False
        self._gaps.append(gap)
        self.frame_time = sorted(self._gaps)[-3]  # a lone hitch is for the stall buffer, and adds no delay
        wanted = head + (SAFETY + 1.2 * self.frame_time + 0.004) * rate - start
        if wanted <= 0 and not interrupted:
            return
        frames = max(ceil(wanted / STEP) * STEP, SHORTEST_GLIDE)
        end = self.committed = start + frames
        steady = not interrupted and signal.is_steady()
        running_out = self._running_out(self._levels, buffers)
        if steady and end <= self._look_ahead_end and not running_out:
            signal.skip(frames, rate)
            self._played_ahead = True
            return
        beginning = signal.one_shots(beginning=True)
        if is_crowd := signal.is_crowd():  # too many to render far ahead in one go
            if not steady or signal.has_drifted():
                self._changed_at = start
            may_stay_steady, tail = start - self._changed_at > CALM * rate, TAIL
        else:
            may_stay_steady = steady or self._played_ahead
            tail = ceil(LOOK_AHEAD * rate / STEP) * STEP if may_stay_steady and not running_out else TAIL
        block = signal.render(frames, rate, tail)
        self._look_ahead_end, self._played_ahead = start + block.shape[2] - TAIL, False
        levels = self._levels = signal.levels()
        needs_slice = is_crowd and not (may_stay_steady or stale) and self._needs_slice(levels, buffers)
        due = stale or (self._running_out(levels, buffers) and not needs_slice)
        renewed = self._renew_stall_buffer(signal, levels, due, exact=may_stay_steady)
        if renewed:
            if may_stay_steady or not is_crowd:  # or it has been thinned out
                self._look_ahead_end = self.fade_start
            if not may_stay_steady:
                self._stall[:, :, :TAIL] = _splice(
                    block[:, :, frames : frames + TAIL], self._stall[:, :, :TAIL]
                )
        elif levels:  # the buffers still hold the last one, so lead into that
            if beginning:
                self._add_to_stall_buffer(beginning, frames, buffers)
            self._lead_into_stall_buffer(block, frames, looks_ahead=tail > TAIL)

        for group, buffer in enumerate(buffers):
            sound, was_silent = block[group], buffer.written <= start
            if was_silent and group not in levels and not sound.any():
                continue
            if interrupted or was_silent:
                sound = np.hstack((_splice(buffer.read(start, TAIL), sound[:, :TAIL]), sound[:, TAIL:]))
            if group in levels and not renewed:
                buffer.write(start, sound)
            else:
                buffer.erase(end)
                buffer.write(start, sound[:, :frames])
                if group in levels:
                    buffer.write(end, self._stall[group])
        if needs_slice and not renewed:
            self._extend_stall_buffer(signal, levels, buffers)

    def _running_out(self, levels: Levels, buffers: list[ChannelBuffer]) -> bool:
        """Whether any of these groups has too little stall buffer left."""
        return any(buffers[group].written - self.committed < BRIDGED * self._rate for group in levels)

    def _needs_slice(self, levels: Levels, buffers: list[ChannelBuffer]) -> bool:
        """Whether the stall buffer is getting short, and each of these groups still holds it as far as its fade."""
        fade_start = self.fade_start
        if (
            not levels
            or not self._look_ahead_end + TAIL <= fade_start < self.committed + BEFORE_SLICE * self._rate
        ):
            return False
        end = fade_start + len(FADE_OUT)
        return all(group in self._stall_levels and buffers[group].written == end for group in levels)

    def _renew_stall_buffer(self, signal: Signal, levels: Levels, due: bool, exact: bool) -> bool:
        """Render it from the end of the committed sound, if it is `due` or the last would sound wrong."""
        end = self.committed
        if not due and end - self._renewed_at < 0.05 * self._rate:
            return False
        changing = any(_differs(now, self._stall_levels.get(group)) for group, now in levels.items())
        if not (due or changing):
            return False
        self._stall_start, self._renewed_at, self._stall_levels = end, end, levels
        seconds = SHORT_STALL_BUFFER if changing else STALL_BUFFER
        self._stall = signal.preview(round(seconds * self._rate), self._rate, exact)
        self._stall[:, :, -len(FADE_OUT) :] *= FADE_OUT
        return True

    def _extend_stall_buffer(self, signal: Signal, levels: Levels, buffers: list[ChannelBuffer]) -> None:
        """Add a slice, which fades in as the last one fades out."""
        seam, fade = self.fade_start, len(FADE_OUT)
        rest = self._stall[:, :, self.committed - self._stall_start :]
        after = seam - self.committed
        frames = max(round(SLICE * self._rate), round(BEFORE_SLICE * self._rate) - after, 2 * fade)
        more = signal.preview(frames, self._rate, exact=False, after=after)[: len(rest)]
        more[:, :, :fade] = more[:, :, :fade] * (1 - FADE_OUT) + rest[:, :, after:]
        more[:, :, -fade:] *= FADE_OUT
        self._stall, self._stall_start = np.concatenate((rest[:, :, :after], more), axis=2), self.committed
        for group in levels:
            buffers[group].write(seam, more[group])

    def _lead_into_stall_buffer(self, block: Samples, frames: int, looks_ahead: bool) -> None:
        """Splice the end of a block, whose first `frames` have just been committed, into the stall buffer."""
        ahead = self._stall[:, :, self._look_ahead_end - self._stall_start :][:, :, :TAIL]
        block[: len(ahead), :, -TAIL:] = _splice(block[: len(ahead), :, -TAIL:], ahead)
        if looks_ahead:  # the next render may have to lead into this look-ahead
            held = self._stall[:, :, self.committed - self._stall_start :][:, :, : block.shape[2] - frames]
            held[:] = block[: len(held), :, frames:]

    def _add_to_stall_buffer(self, shots: OneShots, played: int, buffers: list[ChannelBuffer]) -> None:
        """Mix in one-shots that began `played` frames ago, which is much cheaper than rendering it anew."""
        rest = self._stall[:, :, self.committed - self._stall_start :]
        sound = shots.player(self._rate)(played + rest.shape[2])[: len(rest), :, played:]
        sound[:, :, -len(FADE_OUT) :] *= FADE_OUT
        for group in shots.groups & self._stall_levels.keys():
            np.clip(rest[group] + sound[group], -1, 1, out=rest[group])
            buffers[group].write(self.committed, rest[group])


def fade_out(buffers: list[ChannelBuffer], at: int) -> None:
    """Fade these buffers to silence from frame `at`."""
    for buffer in buffers:
        buffer.write(at, buffer.read(at, len(FADE_OUT)) * FADE_OUT)
        buffer.erase(at + len(FADE_OUT))


def _differs(now: tuple[float, float], before: tuple[float, float] | None) -> bool:
    """Whether a group's gain or pitch has moved far enough for its old stall buffer to sound wrong."""
    return not before or not 0.7 < now[0] / before[0] < 1.4 or abs(now[1] - before[1]) > 0.06 * before[1]


def _splice(old: Samples, new: Samples) -> Samples:
    return old + (new - old) * _SPLICE
