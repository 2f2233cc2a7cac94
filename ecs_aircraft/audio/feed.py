"""Decides how much to render each frame, and writes it into the lanes.

Just ahead of the device lies the committed sound, enough to last until the next frame. Beyond it lies the
cover: how things would go on if nothing changed, ending in a fade. The cover is heard only in a stall.
"""

from collections import deque
from math import ceil

import numpy as np

from ..arrays import Samples
from .lane import Lane
from .mix import SHORTEST_GLIDE, TAIL
from .output import Levels, Signal
from .waves import rise

SAFETY = 0.008
"""Seconds ahead of the device within which nothing is written."""
BRIDGED = 0.16
"""Seconds of cover that are always left."""
COVER, SHORT_COVER = 0.48, 0.26
"""Seconds of cover that are rendered at once: fewer while the sound is changing fast."""
STEP = 64
"""Frames are rendered in multiples of this, so that few sizes of block recur."""

_SPLICE = rise(TAIL)
_FADE_OUT = 1 - rise(4 * TAIL)


class Feed:
    """Frames are numbered as the clock numbers them, so each new clock gets a new feed."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._gaps = deque([1 / 60] * 3, maxlen=24)
        self._committed: int | None = None
        self._cover: Samples = np.zeros((0, 2, 0), np.float32)
        self._cover_start = 0
        self._covered: Levels = {}

    def fill(self, signal: Signal, lanes: list[Lane], head: int, gap: float) -> None:
        """Write on from what is committed, given the device's frame and the seconds since the last call."""
        rate = self._rate
        self._gaps.append(gap)
        frame_time = sorted(self._gaps)[-3]  # a lone hitch is for the cover, and adds no delay
        earliest = head + round(SAFETY * rate)
        start = max(self._committed or 0, earliest)
        wanted = earliest + (1.2 * frame_time + 0.004) * rate - start
        if wanted <= 0:
            return
        frames = max(ceil(wanted / STEP) * STEP, SHORTEST_GLIDE)
        missed = start - (self._committed or start)
        if missed:
            signal.skip(missed, rate)
        block = signal.render(frames, rate)
        end = self._committed = start + frames
        levels = signal.levels()
        renewed = self._renew_cover(signal, levels, lanes, end)
        if levels and not renewed:  # the lanes still hold the last cover, so lead into that
            ahead = self._cover[:, :, end - self._cover_start :][:, :, :TAIL]
            block[: len(ahead), :, frames:] = _splice(block[: len(ahead), :, frames:], ahead)

        for group, lane in enumerate(lanes):
            sound, was_silent = block[group], lane.written <= start
            if was_silent and group not in levels and not sound.any():
                continue
            if missed or was_silent:
                sound = np.hstack((_splice(lane.read(start, TAIL), sound[:, :TAIL]), sound[:, TAIL:]))
            if group in levels and not renewed:
                lane.write(start, sound)
            else:
                lane.erase(end)
                lane.write(start, sound[:, :frames])
                if group in levels:
                    lane.write(end, self._cover[group])

    def fade_out(self, lanes: list[Lane], head: int) -> None:
        at = head + round(SAFETY * self._rate)
        for lane in lanes:
            lane.write(at, lane.read(at, len(_FADE_OUT)) * _FADE_OUT)
            lane.erase(at + len(_FADE_OUT))

    def _renew_cover(self, signal: Signal, levels: Levels, lanes: list[Lane], end: int) -> bool:
        """Render cover from frame `end` on, unless the last will do."""
        running_out = any(lanes[group].written - end < BRIDGED * self._rate for group in levels)
        if not running_out and end - self._cover_start < 0.05 * self._rate:
            return False
        changing = any(_differs(now, self._covered.get(group)) for group, now in levels.items())
        if not (running_out or changing):
            return False
        self._cover_start, self._covered = end, levels
        self._cover = signal.preview(round((SHORT_COVER if changing else COVER) * self._rate), self._rate)
        self._cover[:, :, -len(_FADE_OUT) :] *= _FADE_OUT
        return True


def _differs(now: tuple[float, float], before: tuple[float, float] | None) -> bool:
    """Whether a group's gain or pitch has moved far enough for its old cover to sound wrong."""
    return not before or not 0.7 < now[0] / before[0] < 1.4 or abs(now[1] - before[1]) > 0.06 * before[1]


def _splice(old: Samples, new: Samples) -> Samples:
    return old + (new - old) * _SPLICE
