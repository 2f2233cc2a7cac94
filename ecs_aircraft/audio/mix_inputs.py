"""The sources being mixed, as the waves that they read.

An input is one wave of one source, so a stereo clip takes two, and so do two layers. Inputs fade in and out
one by one, so a source that joins, leaves or moves to another wave never clicks.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from . import sources as field
from .blending import Blender
from .budget import NEW_WAVE, WorkBudget
from .clip import Clip
from .dsp.resample import Resampler
from .dsp.wave import Wave
from .dsp.wave_cache import LEAST_TABLE_MEMORY
from .layers import Blend
from .sources import CROWD, Sources

PITCH_STEPS = 2.0 ** (np.arange(-20, 17) / 2)
"""A pitch that would alias reads the wave made for the next of these above it."""
BRIGHTNESS_STEPS = 8
"""Steps of brightness above 0, each with a wave of its own. A crowd takes them two at a time."""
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
    """One wave of one source."""

    group: int
    wave_id: int
    slot: int
    left: float
    right: float
    speed: float
    """The factor on its source's pitch and cursor."""


@dataclass(slots=True)
class _Playing:
    """The waves that one source reads now."""

    variant: int
    """Its pitch step and its brightness step, as one number."""
    blend: Blend | None
    """For a layered source."""
    parts: dict[MixInput, int]
    """Which of the blend's parts each input plays."""
    inputs: dict[MixInput, Wave]


class MixInputs:
    """Works out the inputs when the choice of sources changes, and holds the gain that each has reached.

    `look_ahead` is the seconds that the output reads ahead. If it is 0, the output is not in real time, and
    nothing waits for the budget: the samples then do not depend on which waves happen to be made already.
    """

    def __init__(self, sources: Sources, budget: WorkBudget, look_ahead: float) -> None:
        self._sources, self._budget, self._look_ahead = sources, budget, look_ahead
        self._choice: tuple[bytes, bytes, dict[int, Blend]] | None = None
        self._rate = 0
        self._playing: dict[int, _Playing] = {}
        self._preparing: list[Wave] = []
        """Waves that a source is waiting for. They are held so that their pages so far are not lost."""
        self._incomplete: list[tuple[MixInput, Wave]] = []
        """Each playing wave that still lacks pages, with its input."""
        self._blender = Blender(sources.layered)
        self._waves: dict[MixInput, Wave] = {}
        self.gain: Floats = np.zeros((2, 0))
        """The left and right gain that each input has reached."""
        self._arrange({})

    def choose(self, slots: Indices, rate: int) -> None:
        """Fade these sources in, and all others out."""
        if rate != self._rate:
            self._rate, self._choice, self._playing = rate, None, {}
            self._arrange({})
        if self._incomplete:
            self._prefetch()
        columns = self._sources.columns(slots)
        pitch, brightness = columns[field.HEARD_PITCH], columns[field.BRIGHTNESS]
        step = PITCH_STEPS.searchsorted(pitch) * (pitch * columns[field.BANDWIDTH] > rate / 2)
        stride = 1 if len(slots) <= CROWD else 2
        shade = (brightness * (BRIGHTNESS_STEPS // stride) + 0.5).astype(np.intp) * stride
        variants = step * (BRIGHTNESS_STEPS + 1) + shade
        same_sources = self._choice is not None and self._choice[0] == slots.tobytes()
        blends = self._blender.blends(slots, columns, same_sources)
        choice, changed = (slots.tobytes(), variants.tobytes(), blends), False
        if choice != self._choice:
            loudest_first = (-columns[field.LEFT] - columns[field.RIGHT]).argsort()
            self._choice = choice
            changed = self._switch(slots[loudest_first].tolist(), variants[loudest_first].tolist(), blends)
            if not changed:
                self._weigh()
        if changed or (self._fading and not self.gain[:, self._fading].any()):
            self._arrange(
                {item: wave for source in self._playing.values() for item, wave in source.inputs.items()}
            )

    @property
    def settled(self) -> bool:
        """Whether `choose` would have nothing to do, if no source changed."""
        return self._choice is not None and not (self._fading or self._incomplete)

    def complete_short_waves(self) -> None:
        """Spend what is left of the budget on short waves that are playing. A complete one is cheaper to read."""
        for _, wave in self._incomplete:
            if 0 < wave.table_bytes <= LEAST_TABLE_MEMORY:
                self._budget.make_ready(wave, 0, wave.length / wave.rate)

    def clear(self) -> None:
        """Drop every input at once, for when nothing is listening."""
        if self._waves:
            self.gain.fill(0)
            self._choice, self._playing = None, {}
            self._arrange({})

    def _switch(self, slots: list[int], variants: list[int], blends: dict[int, Blend]) -> bool:
        """Move each source to its variant and blend, and return whether that changes the inputs.

        One whose waves are not ready stays as it is, and is tried again in the next update.
        """
        before, self._playing, changed = self._playing, {}, False
        _keep_alive, self._preparing = self._preparing, []  # the wave cache may hold these only weakly
        for slot, variant in zip(slots, variants, strict=True):
            playing, blend = before.get(slot), blends.get(slot)
            if playing and playing.variant == variant and _parts(playing.blend) == _parts(blend):
                playing.blend = blend
            elif ready := self._start(slot, variant, blend):
                playing, changed = ready, True
            else:
                self._choice = None
            if playing:
                self._playing[slot] = playing
        return changed or len(before) != len(self._playing)

    def _start(self, slot: int, variant: int, blend: Blend | None) -> _Playing | None:
        """None for a loop whose waves must wait for a later update's budget. A one-shot never waits."""
        own, group = self._sources.clips[slot], int(self._sources.groups[slot])
        assert own is not None
        column = self._sources.data[:, slot].tolist()
        step, brightness = divmod(variant, BRIGHTNESS_STEPS + 1)
        can_wait = self._look_ahead and not column[field.ONCE]
        playing = _Playing(variant, blend, {}, {})
        for part, (clip, speed) in enumerate(_parts(blend) or [(own, 1.0)]):
            limit = _band_limit(step, self._rate) / speed
            limit = limit if limit < clip.waves.bandwidth else inf
            wanted = not column[field.ONCE], limit, brightness / BRIGHTNESS_STEPS
            if can_wait and not clip.waves.has(*wanted) and not self._budget.spend(NEW_WAVE):
                break
            waves = clip.waves.get(*wanted)
            span = column[field.CURSOR] * speed, self._look_ahead * column[field.HEARD_PITCH] * speed
            for wave, ears in zip(waves, EARS[len(waves)], strict=True):
                item = MixInput(group, id(wave), slot, *ears, speed)
                playing.inputs[item], playing.parts[item] = wave, part
            if can_wait and not all(self._budget.make_ready(wave, *span) for wave in waves):
                break
        else:
            return playing
        self._preparing += playing.inputs.values()
        return None

    def _prefetch(self) -> None:
        """Make the pages that playing sources will soon reach, and drop those that they have passed."""
        data, spans = self._sources.data, defaultdict(list)
        self._incomplete = [(item, wave) for item, wave in self._incomplete if not wave.complete]
        for item, wave in self._incomplete:
            if wave.table_bytes and not self._look_ahead:
                continue  # a page is then made when it is read, and none in vain
            ahead = (self._look_ahead + PREFETCH) * data.item(field.HEARD_PITCH, item.slot)
            spans[wave].append(span := (data.item(field.CURSOR, item.slot) * item.speed, ahead * item.speed))
            self._budget.make_ready(wave, *span)
        for wave, in_use in spans.items():
            if wave not in self._preparing:
                wave.keep_only(in_use)

    def _arrange(self, wanted: dict[MixInput, Wave]) -> None:
        """Rebuild the arrays for these inputs, and for the old ones that are still fading out."""
        reached = dict(zip(self._waves, self.gain.T.tolist(), strict=True))
        waves = {item: wave for item, wave in self._waves.items() if any(reached[item])} | wanted
        # One numpy call serves a run of one wave. Sorting by `id` would make the sum's rounding vary between runs.
        rank = {wave: number for number, wave in enumerate(waves.values())}
        order = sorted(waves, key=lambda item: (item.group, rank[waves[item]]))
        self._waves = {item: waves[item] for item in order}
        self._index = {item: index for index, item in enumerate(order)}
        self._fading = [index for index, item in enumerate(order) if item not in wanted]
        self._incomplete = [(item, wave) for item, wave in wanted.items() if not wave.complete]

        rows = [(*item[2:], *reached.get(item, (0, 0))) for item in order]
        table = np.array(rows, np.float64).reshape(-1, 6).T.copy()
        self.slots: Indices = table[0].astype(np.intp)
        """The source of each input."""
        self.ears: Floats = table[1:3]
        """How much of each input goes to the left and the right: none, for one that is on its way out."""
        self.gain = table[4:]
        self.ears[:, self._fading] = 0
        self.resampler = Resampler(list(self._waves.values()), [item.group for item in order], table[3])
        self._weigh()

    def _weigh(self) -> None:
        """Give each layer's inputs their share of its source's gain."""
        for source in self._playing.values():
            if source.blend and len(source.blend.gains) > 1:
                for item, part in source.parts.items():
                    gain, index = source.blend.gains[part], self._index[item]
                    self.ears[0, index], self.ears[1, index] = item.left * gain, item.right * gain


def _parts(blend: Blend | None) -> tuple[tuple[Clip, float], ...]:
    return blend.parts if blend else ()
