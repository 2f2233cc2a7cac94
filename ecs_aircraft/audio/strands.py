"""The sources being mixed, as the waves that they read.

A strand is one wave of one source. A stereo clip takes two. Strands fade in and out one by one, so a
source that joins, leaves or moves to another wave never clicks.
"""

from itertools import groupby
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from . import sources as field
from .resample import Bundle
from .sources import Sources
from .waves import Wave

PITCH_STEPS = 2.0 ** (np.arange(-20, 17) / 2)
"""A pitch that would alias reads the wave made for the next of these above it."""
SHADES = 8
"""Steps of brightness above 0, each with a wave of its own."""

_EARS = {1: [(1.0, 1.0)], 2: [(1.0, 0.0), (0.0, 1.0)]}


class Strand(NamedTuple):
    group: int
    wave_id: int
    """With `group`, sorts together the strands that one numpy call can serve."""
    slot: int
    left: float
    right: float


class Strands:
    """Works out the strands when the choice of sources changes, and holds the gain that each has reached."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._choice: tuple[bytes, bytes, int] | None = None
        self._wanted: dict[tuple[int, int, int], dict[Strand, Wave]] = {}
        self._waves: dict[Strand, Wave] = {}
        self.gain: Floats = np.zeros((2, 0))
        self._arrange({})

    def choose(self, slots: Indices, rate: int) -> None:
        """Fade these sources in, and all others out."""
        columns = self._sources.columns(slots)
        pitch, brightness = columns[field.HEARD_PITCH], columns[field.BRIGHTNESS]
        step = PITCH_STEPS.searchsorted(pitch) * (pitch * columns[field.BANDWIDTH] > rate / 2)
        forms = step * (SHADES + 1) + (brightness * SHADES + 0.5).astype(np.intp)
        choice = slots.tobytes(), forms.tobytes(), rate
        if choice != self._choice:
            self._choice = choice
            keys = [(slot, form, rate) for slot, form in zip(slots.tolist(), forms.tolist(), strict=True)]
            self._wanted = {key: self._wanted.get(key) or self._strands_of(*key) for key in keys}
        elif not self._fading or self.gain[:, self._fading].any():
            return
        self._arrange({strand: wave for part in self._wanted.values() for strand, wave in part.items()})

    def clear(self) -> None:
        """Drop every strand at once, for when nothing is listening."""
        if self._waves:
            self.gain.fill(0)
            self._choice, self._wanted = None, {}
            self._arrange({})

    def _strands_of(self, slot: int, form: int, rate: int) -> dict[Strand, Wave]:
        clip, group = self._sources.clips[slot], int(self._sources.groups[slot])
        assert clip is not None
        loop = not self._sources.data[field.ONCE, slot]
        step, shade = divmod(form, SHADES + 1)
        waves = clip.waves.get(loop, rate / 2 / float(PITCH_STEPS[step]) if step else inf, shade / SHADES)
        ears = _EARS[len(waves)]
        return {Strand(group, id(wave), slot, *ears[index]): wave for index, wave in enumerate(waves)}

    def _arrange(self, wanted: dict[Strand, Wave]) -> None:
        reached = dict(zip(self._waves, self.gain.T.tolist(), strict=True))
        waves = {strand: wave for strand, wave in self._waves.items() if any(reached[strand])} | wanted
        order = sorted(waves)
        self._waves = {strand: waves[strand] for strand in order}
        self._fading = [index for index, strand in enumerate(order) if strand not in wanted]

        rows = [(*strand[2:], *reached.get(strand, (0, 0))) for strand in order]
        table = np.array(rows, np.float64).reshape(-1, 5).T.copy()
        self.slots: Indices = table[0].astype(np.intp)
        self.ears: Floats = table[1:3]
        """How much of each strand goes to the left and the right: none, for one that is on its way out."""
        self.gain = table[3:]
        self.ears[:, self._fading] = 0
        groups = [(group, len(list(run))) for group, run in groupby(strand.group for strand in order)]
        self.bundle = Bundle(list(self._waves.values()), groups)
