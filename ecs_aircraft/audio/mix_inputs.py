"""The sources being mixed, as the waves that they read.

An input is one wave of one source, so a stereo clip takes two. Inputs fade in and out one by one, so a
source that joins, leaves or moves to another wave never clicks.
"""

from collections import defaultdict
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from . import sources as field
from .budget import NEW_WAVE, WorkBudget
from .clip import Clip
from .dsp.resample import Resampler
from .dsp.wave import Wave
from .sources import Sources

PITCH_STEPS = 2.0 ** (np.arange(-20, 17) / 2)
"""A pitch that would alias reads the wave made for the next of these above it."""
BRIGHTNESS_STEPS = 8
"""Steps of brightness above 0, each with a wave of its own."""
EARS = {1: [(1.0, 1.0)], 2: [(1.0, 0.0), (0.0, 1.0)]}
"""For a mono and a stereo clip, how much of each channel goes to the left and the right."""
PREFETCH = 0.3
"""Seconds, beyond what the output reads ahead, for which pages are made early."""


def waves_for(clip: Clip, pitch: float, rate: int) -> list[Wave]:
    """The waves that play a clip once at this pitch without aliasing."""
    step = int(PITCH_STEPS.searchsorted(pitch)) if pitch * clip.waves.bandwidth > rate / 2 else 0
    return clip.waves.get(False, _band_limit(step, rate))


def _band_limit(step: int, rate: int) -> float:
    return rate / 2 / float(PITCH_STEPS[step]) if step else inf


class MixInput(NamedTuple):
    """One wave of one source. Sorting brings together the inputs that one numpy call can serve."""

    group: int
    wave_id: int
    slot: int
    left: float
    right: float


class _Playing(NamedTuple):
    variant: int
    """Its pitch step and its brightness step, as one number."""
    inputs: dict[MixInput, Wave]


class MixInputs:
    """Works out the inputs when the choice of sources changes, and holds the gain that each has reached.

    `look_ahead` is the seconds that the output reads ahead. If it is 0, the output is not in real time, and
    nothing waits for the budget: the samples then do not depend on which waves happen to be made already.
    """

    def __init__(self, sources: Sources, budget: WorkBudget, look_ahead: float) -> None:
        self._sources, self._budget, self._look_ahead = sources, budget, look_ahead
        self._choice: tuple[bytes, bytes] | None = None
        self._rate = 0
        self._playing: dict[int, _Playing] = {}
        self._preparing: list[Wave] = []
        """Waves that a source is waiting for. They are held so that their pages so far are not lost."""
        self._incomplete: list[tuple[int, Wave]] = []
        """Each playing wave that still lacks pages, with its source's slot."""
        self._waves: dict[MixInput, Wave] = {}
        self.gain: Floats = np.zeros((2, 0))
        """The left and right gain that each input has reached."""
        self._arrange({})

    def choose(self, slots: Indices, rate: int) -> None:
        """Fade these sources in, and all others out."""
        if rate != self._rate:
            self._rate, self._choice, self._playing = rate, None, {}
        if self._incomplete:
            self._prefetch()
        columns = self._sources.columns(slots)
        pitch, brightness = columns[field.HEARD_PITCH], columns[field.BRIGHTNESS]
        step = PITCH_STEPS.searchsorted(pitch) * (pitch * columns[field.BANDWIDTH] > rate / 2)
        variants = step * (BRIGHTNESS_STEPS + 1) + (brightness * BRIGHTNESS_STEPS + 0.5).astype(np.intp)
        choice = slots.tobytes(), variants.tobytes()
        if choice != self._choice:
            loudest_first = (-columns[field.LEFT] - columns[field.RIGHT]).argsort()
            done = self._switch(slots[loudest_first].tolist(), variants[loudest_first].tolist())
            self._choice = choice if done else None
        elif not self._fading or self.gain[:, self._fading].any():
            return
        self._arrange(
            {item: wave for source in self._playing.values() for item, wave in source.inputs.items()}
        )

    def clear(self) -> None:
        """Drop every input at once, for when nothing is listening."""
        if self._waves:
            self.gain.fill(0)
            self._choice, self._playing = None, {}
            self._arrange({})

    def _switch(self, slots: list[int], variants: list[int]) -> bool:
        """Move each source to its variant. One whose waves are not ready stays as it is; then return False."""
        before, self._playing, done = self._playing, {}, True
        _held_until_done, self._preparing = self._preparing, []
        for slot, variant in zip(slots, variants, strict=True):
            playing = before.get(slot)
            if not playing or playing.variant != variant:
                inputs = self._inputs_of(slot, variant)
                playing, done = (_Playing(variant, inputs), done) if inputs else (playing, False)
            if playing:
                self._playing[slot] = playing
        return done

    def _inputs_of(self, slot: int, variant: int) -> dict[MixInput, Wave]:
        """Empty for a loop whose waves must wait for a later update's budget. A one-shot never waits."""
        clip, group = self._sources.clips[slot], int(self._sources.groups[slot])
        assert clip is not None
        column = self._sources.data[:, slot].tolist()
        step, brightness = divmod(variant, BRIGHTNESS_STEPS + 1)
        wanted = not column[field.ONCE], _band_limit(step, self._rate), brightness / BRIGHTNESS_STEPS
        can_wait = self._look_ahead and not column[field.ONCE]
        if can_wait and not clip.waves.has(*wanted) and not self._budget.spend(NEW_WAVE):
            return {}
        waves = clip.waves.get(*wanted)
        span = column[field.CURSOR], self._look_ahead * column[field.HEARD_PITCH]
        if can_wait and not all(self._budget.make_ready(wave, *span) for wave in waves):
            self._preparing += waves
            return {}
        ears = EARS[len(waves)]
        return {MixInput(group, id(wave), slot, *ears[index]): wave for index, wave in enumerate(waves)}

    def _prefetch(self) -> None:
        """Make the pages that playing sources will soon reach, and drop those that they have passed."""
        data, spans = self._sources.data, defaultdict(list)
        self._incomplete = [(slot, wave) for slot, wave in self._incomplete if not wave.complete]
        for slot, wave in self._incomplete:
            ahead = (self._look_ahead + PREFETCH) * data.item(field.HEARD_PITCH, slot)
            spans[wave].append(span := (data.item(field.CURSOR, slot), ahead))
            self._budget.make_ready(wave, *span)
        for wave, in_use in spans.items():
            if wave not in self._preparing:
                wave.keep_only(in_use)

    def _arrange(self, wanted: dict[MixInput, Wave]) -> None:
        reached = dict(zip(self._waves, self.gain.T.tolist(), strict=True))
        waves = {item: wave for item, wave in self._waves.items() if any(reached[item])} | wanted
        order = sorted(waves)
        self._waves = {item: waves[item] for item in order}
        self._fading = [index for index, item in enumerate(order) if item not in wanted]
        self._incomplete = [(item.slot, wave) for item, wave in wanted.items() if not wave.complete]

        rows = [(*item[2:], *reached.get(item, (0, 0))) for item in order]
        table = np.array(rows, np.float64).reshape(-1, 5).T.copy()
        self.slots: Indices = table[0].astype(np.intp)
        """The source of each input."""
        self.ears: Floats = table[1:3]
        """How much of each input goes to the left and the right: none, for one that is on its way out."""
        self.gain = table[3:]
        self.ears[:, self._fading] = 0
        self.resampler = Resampler(list(self._waves.values()), [item.group for item in order])
