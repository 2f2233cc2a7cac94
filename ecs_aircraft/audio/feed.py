"""Decides how much to render each frame, and writes it into the lanes.

Just ahead of the device lies the committed sound, enough to last until the next frame. Beyond it lies the
cover: how things would go on if nothing changed, ending in a fade. The cover is heard only in a stall.
"""

from collections import deque

from .lane import Lane
from .mix import TAIL
from .output import Signal
from .waves import rise

SAFETY = 0.008
"""Seconds ahead of the device within which nothing is written."""
BRIDGED = 0.16
"""Seconds of cover that are always left."""
COVER = 0.45
"""Seconds of cover that are rendered at once; half as many while the sound is changing fast."""
STEP = 64
"""Frames are rendered in multiples of this, so that few sizes of block recur."""

_SPLICE_IN = rise(TAIL)
_SPLICE_OUT = 1 - _SPLICE_IN
_FADE_OUT = 1 - rise(4 * TAIL)


class Feed:
    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._gaps = deque([1 / 60] * 3, maxlen=24)
        self._committed: int | None = None
        self._cover_start = self._cover_end = 0
        self._covered: dict[int, tuple[float, float]] = {}

    def fill(self, signal: Signal, lanes: list[Lane], head: int, gap: float) -> None:
        """Write on from what is committed, given the device's frame and the seconds since the last call."""
        rate = self._rate
        self._gaps.append(gap)
        frame_time = sorted(self._gaps)[-3]  # a lone hitch is for the cover, and adds no delay
        earliest = head + round(SAFETY * rate)
        start = max(self._committed or 0, earliest)
        frames = (earliest + round((1.2 * frame_time + 0.004) * rate) - start) // STEP * STEP
        if frames < 2 * TAIL:
            return
        missed = start - (self._committed or start)
        if missed:
            signal.skip(missed, rate)
        block = signal.render(frames, rate)
        end = self._committed = start + frames
        levels = signal.levels()
        cover = self._cover_frames(levels, end)
        ahead = signal.preview(cover, rate) if cover and levels else None

        for group, lane in enumerate(lanes):
            if group not in levels and lane.written <= start and not block[group].any():
                continue
            sound = block[group].copy()
            if missed or not self._cover_end:  # the cover is playing, or silence
                sound[:, :TAIL] = sound[:, :TAIL] * _SPLICE_IN + lane.read(start, TAIL) * _SPLICE_OUT
            if not cover:
                sound[:, frames:] = sound[:, frames:] * _SPLICE_OUT + lane.read(end, TAIL) * _SPLICE_IN
            lane.write(start, sound if group in levels else sound[:, :frames])
            if group not in levels:
                lane.erase(end)
            elif ahead is not None:
                ahead[group, :, -len(_FADE_OUT) :] *= _FADE_OUT
                lane.write(end, ahead[group])
                lane.erase(end + cover)
        if cover:
            self._cover_start, self._cover_end, self._covered = end, end + cover, levels

    def fade_out(self, lanes: list[Lane], head: int) -> None:
        at = head + round(SAFETY * self._rate)
        for lane in lanes:
            lane.write(at, lane.read(at, len(_FADE_OUT)) * _FADE_OUT)
            lane.erase(at + len(_FADE_OUT))

    def _cover_frames(self, levels: dict[int, tuple[float, float]], end: int) -> int:
        """How much new cover to render from frame `end`: none while the last will do."""
        short = round(COVER * self._rate / 2)
        if not levels.keys() <= self._covered.keys():
            return short
        self._covered = {group: self._covered[group] for group in levels}
        if self._cover_end - end < BRIDGED * self._rate:
            return short if self._drifted(levels) else 2 * short
        return short if end - self._cover_start > 0.05 * self._rate and self._drifted(levels) else 0

    def _drifted(self, levels: dict[int, tuple[float, float]]) -> bool:
        for group, (gain, pitch) in levels.items():
            old_gain, old_pitch = self._covered[group]
            if not 0.7 < gain / old_gain < 1.4 or abs(pitch - old_pitch) > 0.06 * old_pitch:
                return True
        return False
