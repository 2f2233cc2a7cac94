"""Decides how much to render each frame, and writes it into the lanes.

Just ahead of the device lies the committed sound, enough to last until the next frame. Beyond it lies the
cover: how things would go on if nothing changed, ending in a fade. The cover is heard only in a stall.
"""

from collections import deque
from math import ceil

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
        cover = self._new_cover(signal, levels, lanes, end)

        for group, lane in enumerate(lanes):
            was_silent = lane.written <= start
            if was_silent and group not in levels and not block[group].any():
                continue
            sound = block[group].copy()
            if missed or was_silent:
                sound[:, :TAIL] = _splice(lane.read(start, TAIL), sound[:, :TAIL])
            if group in levels and cover is None:
                sound[:, frames:] = _splice(sound[:, frames:], lane.read(end, TAIL))
                lane.write(start, sound)
            else:
                lane.erase(end)
                lane.write(start, sound[:, :frames])
                if group in levels and cover is not None:
                    lane.write(end, cover[group])

    def fade_out(self, lanes: list[Lane], head: int) -> None:
        at = head + round(SAFETY * self._rate)
        for lane in lanes:
            lane.write(at, lane.read(at, len(_FADE_OUT)) * _FADE_OUT)
            lane.erase(at + len(_FADE_OUT))

    def _new_cover(self, signal: Signal, levels: Levels, lanes: list[Lane], end: int) -> Samples | None:
        """Cover from frame `end` on, or None while the last will do."""
        running_out = any(lanes[group].written - end < BRIDGED * self._rate for group in levels)
        if not running_out and end - self._cover_start < 0.05 * self._rate:
            return None
        changing = any(_differs(now, self._covered.get(group)) for group, now in levels.items())
        if not (running_out or changing):
            return None
        self._cover_start, self._covered = end, levels
        cover = signal.preview(round((SHORT_COVER if changing else COVER) * self._rate), self._rate)
        cover[:, :, -len(_FADE_OUT) :] *= _FADE_OUT
        return cover


def _differs(now: tuple[float, float], before: tuple[float, float] | None) -> bool:
    """Whether a group's gain or pitch has moved far enough for its old cover to sound wrong."""
    return not before or not 0.7 < now[0] / before[0] < 1.4 or abs(now[1] - before[1]) > 0.06 * before[1]


def _splice(old: Samples, new: Samples) -> Samples:
    return old + (new - old) * _SPLICE
