"""Renders the chosen sources into blocks of samples, for an output to take."""

from operator import add, mul

import numpy as np

from ..arrays import Floats, Indices, Samples, every
from . import sources as field
from .backend.output import Levels
from .budget import WorkBudget
from .dsp.effects import Limiter, LowPass
from .mix_inputs import MixInputs
from .one_shots import OneShot, OneShots
from .sources import CROWD, Sources
from .thinning import thin_out

TAIL = 128
"""Frames rendered beyond those asked for. The limiter looks ahead to them, and the speakers splice there."""
SHORTEST_GLIDE = 256
LONGEST_GLIDE = 2048
"""Frames over which a change of pitch or gain is spread, at least and at most."""
_UNNOTICED = {field.HEARD_PITCH: 0.001, field.LEFT: 0.012, field.RIGHT: 0.012, field.RPM: 0.002}
"""Shares by which these may change unnoticed: under 2 cents of pitch, and 0.1 dB."""
_UNNOTICED_AMOUNTS = {field.LOAD: 0.01, field.BRIGHTNESS: 0.01}
_SHARES, _AMOUNTS = np.array(
    [
        (_UNNOTICED.get(row, 0), _UNNOTICED_AMOUNTS.get(row, 0 if row in _UNNOTICED else np.inf))
        for row in range(field.FIELDS)
    ]
).T[:, :, None]
_NO_ONE_SHOTS = OneShots([], 0, None, 1.0)


class Mix:
    """Turns the chosen sources into blocks of `[groups, 2, frames]`."""

    def __init__(self, sources: Sources, budget: WorkBudget, look_ahead: float) -> None:
        self.group_names: list[str] = []
        self.chosen: Indices = np.zeros(0, np.intp)
        """The slots of the sources to mix."""
        self.due: list[int] = []
        """The slots of the one-shots that are chosen, or that wait for the next update."""
        self.loops_paused = False
        self.low_pass = LowPass()
        self.inputs = MixInputs(sources, budget, look_ahead)
        self._sources = sources
        self._limiter = Limiter()
        self._rendered: tuple[Indices, Floats] | None = None
        """The inputs' slots and settings at the last render. None if its look-ahead cannot stand in for a render."""
        self._rendered_choice = b""
        self._drifted_to: Floats = np.zeros((field.FIELDS, 0))
        """The inputs' figures when `has_drifted` was last true."""

    def render(self, frames: int, rate: int, tail: int = TAIL) -> Samples:
        """The next `frames`, in which every change glides in, and then a look-ahead.

        That is `tail` frames long, or only `TAIL` if so many cannot be rendered at once.
        """
        self.inputs.choose(self.chosen, rate)
        first = min(frames, LONGEST_GLIDE, self.inputs.resampler.most_frames - TAIL)
        in_one_go = first == frames and frames + tail <= self.inputs.resampler.most_frames
        columns = self._sources.columns(self.inputs.slots)
        block = self._finish(self._glide(columns, first, tail if in_one_go else TAIL, rate), first, rate)
        # Playing a look-ahead would not advance the filter or the limiter, so both must be idle.
        plain = self.inputs.settled and self.low_pass.bypassed and self._limiter.untouched
        self._rendered = (self.inputs.slots, columns) if plain and in_one_go and not self.due else None
        self._rendered_choice = self.chosen.tobytes()
        if first == frames:
            return block
        parts = [block[:, :, :first]]
        for done in range(first, frames, LONGEST_GLIDE):
            keep = min(frames - done, LONGEST_GLIDE)
            block = self._finish(self._steady(keep + TAIL, rate), keep, rate)
            self._sources.coast(keep / rate)
            parts.append(block[:, :, :keep])
        return np.concatenate([*parts, block[:, :, -TAIL:]], axis=2)

    def is_steady(self) -> bool:
        """Whether so little has changed since the last render that its look-ahead can stand in for another."""
        if (
            not self._rendered
            or self.chosen.tobytes() != self._rendered_choice
            or self.low_pass.cutoff
            or self.due
        ):
            return False
        slots, then = self._rendered
        return _are_alike(self._sources.columns(slots), then)

    def has_drifted(self) -> bool:
        """Whether the mix has changed, however slowly, since the last call that returned True."""
        columns = self._sources.columns(self.inputs.slots)
        if drifted := not _are_alike(columns, self._drifted_to):
            self._drifted_to = columns
        return drifted

    def is_crowd(self) -> bool:
        """Whether so many sources are mixed that an exact preview is slow to render."""
        return len(self.chosen) > CROWD

    def preview(self, frames: int, rate: int, exact: bool = True, after: int = 0) -> Samples:
        """What would follow the last render if nothing changed, from `after` frames on. It moves nothing on.

        Unless it is `exact`, only each group's loudest loops are mixed, so it must not stand in for a render.
        """
        block = self._finish(self._steady(frames, rate, not exact, after), 0, rate)
        if not self._limiter.untouched:
            self._rendered = None
        return block

    def skip(self, frames: int, rate: int) -> None:
        """Move on past what a preview has already played."""
        self._sources.coast(frames / rate)
        self.low_pass.skip(frames)

    def idle(self, seconds: float) -> None:
        """Let time pass unheard."""
        self._rendered = None
        self.inputs.clear()
        self._sources.advance(seconds, self.loops_paused)

    def wait(self, seconds: float) -> None:
        """Let time pass unheard for loops, while one-shots keep their place."""
        self._rendered = None
        self.inputs.clear()
        self._sources.advance(seconds, self.loops_paused, one_shots_paused=True)

    def one_shots(self, beginning: bool = False) -> OneShots:
        """A copy of the one-shots that are due. With `beginning`, only of those that the next render begins."""
        if not self.due:
            return _NO_ONE_SHOTS
        sources, shots = self._sources, []
        for slot in self.due:
            clip, column = sources.clips[slot], sources.data[:, slot].tolist()
            if beginning and (column[field.RATE] or not column[field.STARTED]):
                continue
            if clip and column[field.CURSOR] < clip.duration:
                shots.append(OneShot.of(slot, sources.groups.item(slot), clip, column))
        return OneShots(shots, len(self.group_names), self.low_pass.cutoff, self._limiter.gain)

    def seek(self, shots: OneShots, seconds: float) -> None:
        """Put these one-shots `seconds` on from where they were when they were copied."""
        sources = self._sources
        for shot in shots.shots:
            if shot.slot < len(sources.clips) and sources.clips[shot.slot] is shot.clip:
                sources.data[field.CURSOR, shot.slot] = shot.cursor + shot.pitch * seconds

    def has_sound(self) -> bool:
        """Whether there is anything to hear."""
        return len(self.chosen) > 0

    def levels(self) -> Levels:
        """How the groups stood at the end of the last render."""
        gains = list(map(add, *self.inputs.gain.tolist()))
        pitches = self._sources.data[field.RATE][self.inputs.slots].tolist()
        return {
            group: (total, sum(map(mul, gains[rows], pitches[rows])) / total)
            for group, rows in self.inputs.resampler.groups
            if (total := sum(gains[rows]))
        }

    def _glide(self, columns: Floats, frames: int, tail: int, rate: int) -> Samples:
        inputs, data = self.inputs, self._sources.data
        out = np.zeros((len(self.group_names), 2, frames + tail), np.float32)
        self._sources.advance(frames / rate, self.loops_paused)
        if not len(inputs.slots):
            return out

        cursor, pitch, new_pitch = columns[field.CURSOR : field.HEARD_PITCH + 1]
        gain, new_gain = inputs.gain, columns[field.LEFT : field.RIGHT + 1] * inputs.ears
        if 0 in pitch.tolist():  # something is just beginning
            gain = np.where((cursor == 0) & (columns[field.ONCE] == 1), new_gain, gain)  # keep its attack
            pitch = np.where(pitch == 0, new_pitch, pitch)
        if frames < SHORTEST_GLIDE and np.abs(new_gain - gain).max() > 1e-5:
            new_gain = gain + (new_gain - gain) * (frames / SHORTEST_GLIDE)

        inputs.resampler.mix(out, frames, rate, cursor, pitch, gain, (new_pitch - pitch, new_gain - gain))
        inputs.gain = new_gain
        data[field.CURSOR][inputs.slots] = cursor + (pitch + new_pitch) * (frames / rate / 2)
        data[field.RATE][inputs.slots] = new_pitch
        return out

    def _steady(self, frames: int, rate: int, thinned: bool = False, after: int = 0) -> Samples:
        out = np.zeros((len(self.group_names), 2, frames), np.float32)
        if len(self.inputs.slots):
            columns = self._sources.columns(self.inputs.slots)
            resampler, gain = self.inputs.resampler, self.inputs.gain
            if thinned:
                rows, gain = thin_out(self.inputs, columns)
                resampler, columns = resampler.only(rows), columns[:, rows]
            cursor, pitch = columns[field.CURSOR], columns[field.RATE]
            resampler.mix_steady(out, rate, cursor + pitch * (after / rate), pitch, gain)
        return out

    def _finish(self, block: Samples, keep: int, rate: int) -> Samples:
        return self._limiter.apply(self.low_pass.apply(block, keep, rate), keep, rate)


def _are_alike(now: Floats, then: Floats) -> bool:
    return now.shape == then.shape and every(np.abs(now - then) <= then * _SHARES + _AMOUNTS)
