"""The sources being mixed, as the waves that they read.

A item is one wave of one source. A stereo clip takes two. MixInputs fade in and out one by one, so a
source that joins, leaves or moves to another wave never clicks.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from . import sources as field
from .clip import Clip
from .dsp.resample import Resampler
from .dsp.waves import Wave
from .sources import Sources

PITCH_STEPS = 2.0 ** (np.arange(-20, 17) / 2)
"""A pitch that would alias reads the wave made for the next of these above it."""
BRIGHTNESS_STEPS = 8
"""Steps of brightness above 0, each with a wave of its own."""

EARS = {1: [(1.0, 1.0)], 2: [(1.0, 0.0), (0.0, 1.0)]}


def waves_for(clip: Clip, pitch: float, rate: int) -> list[Wave]:
    """The waves that play a clip once at this pitch without aliasing."""
    aliases = pitch * clip.waves.bandwidth > rate / 2
    return clip.waves.get(
        False, rate / 2 / float(PITCH_STEPS[PITCH_STEPS.searchsorted(pitch)]) if aliases else inf
    )


class MixInput(NamedTuple):
    group: int
    wave_id: int
    """With `group`, sorts together the inputs that one numpy call can serve."""
    slot: int
    left: float
    right: float


class MixInputs:
    """Works out the inputs when the choice of sources changes, and holds the gain that each has reached."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._choice: tuple[bytes, bytes, int] | None = None
        self._wanted: dict[tuple[int, int, int], dict[MixInput, Wave]] = {}
        self._waves: dict[MixInput, Wave] = {}
        self.gain: Floats = np.zeros((2, 0))
        self._arrange({})

    def choose(self, slots: Indices, rate: int) -> None:
        """Fade these sources in, and all others out."""
        columns = self._sources.columns(slots)
        pitch, brightness = columns[field.HEARD_PITCH], columns[field.BRIGHTNESS]
        step = PITCH_STEPS.searchsorted(pitch) * (pitch * columns[field.BANDWIDTH] > rate / 2)
        forms = step * (BRIGHTNESS_STEPS + 1) + (brightness * BRIGHTNESS_STEPS + 0.5).astype(np.intp)
        choice = slots.tobytes(), forms.tobytes(), rate
        if choice != self._choice:
            self._choice = choice
            keys = [(slot, form, rate) for slot, form in zip(slots.tolist(), forms.tolist(), strict=True)]
            self._wanted = {key: self._wanted.get(key) or self._inputs_of(*key) for key in keys}
        elif not self._fading or self.gain[:, self._fading].any():
            return
        self._arrange({item: wave for part in self._wanted.values() for item, wave in part.items()})

    def clear(self) -> None:
        """Drop every item at once, for when nothing is listening."""
        if self._waves:
            self.gain.fill(0)
            self._choice, self._wanted = None, {}
            self._arrange({})

    def _inputs_of(self, slot: int, form: int, rate: int) -> dict[MixInput, Wave]:
        clip, group = self._sources.clips[slot], int(self._sources.groups[slot])
        assert clip is not None
        loop = not self._sources.data[field.ONCE, slot]
        step, shade = divmod(form, BRIGHTNESS_STEPS + 1)
        waves = clip.waves.get(
            loop, rate / 2 / float(PITCH_STEPS[step]) if step else inf, shade / BRIGHTNESS_STEPS
        )
        ears = EARS[len(waves)]
        return {MixInput(group, id(wave), slot, *ears[index]): wave for index, wave in enumerate(waves)}

    def _arrange(self, wanted: dict[MixInput, Wave]) -> None:
        reached = dict(zip(self._waves, self.gain.T.tolist(), strict=True))
        waves = {item: wave for item, wave in self._waves.items() if any(reached[item])} | wanted
        order = sorted(waves)
        self._waves = {item: waves[item] for item in order}
        self._fading = [index for index, item in enumerate(order) if item not in wanted]

        rows = [(*item[2:], *reached.get(item, (0, 0))) for item in order]
        table = np.array(rows, np.float64).reshape(-1, 5).T.copy()
        self.slots: Indices = table[0].astype(np.intp)
        self.ears: Floats = table[1:3]
        """How much of each item goes to the left and the right: none, for one that is on its way out."""
        self.gain = table[3:]
        self.ears[:, self._fading] = 0
        self.resampler = Resampler(list(self._waves.values()), [item.group for item in order])
