"""Chooses which layers each layered source plays."""

import numpy as np

from ..arrays import Floats, Indices, every
from . import sources as field
from .layers import Blend, LayeredClip
from .sources import CROWD, HYSTERESIS

CROSS_FADED = 4
"""How many layered sources, the loudest, cross-fade their layers; in a crowd, one. The rest play their strongest."""
_UNNOTICED = np.array([[0.001], [0.01], [0.1]])
"""The blends are chosen again when a source's RPM, load or gain changes by more than these shares."""


class Blender:
    """Remembers its last choice, which in most updates still holds."""

    def __init__(self, layered: dict[int, LayeredClip]) -> None:
        """`layered` has the clip of each layered source by its slot, and is kept up to date by its owner."""
        self._layered = layered
        self._cross_faded: list[int] = []
        self._blends: dict[int, Blend] = {}
        self._figures = self._slack = np.zeros((3, 0))
        """The RPM, load and gain of each source when the blends were chosen, and how far each may drift."""

    def blends(self, slots: Indices, columns: Floats, same_sources: bool) -> dict[int, Blend]:
        """By slot, what each layered source among these should play."""
        if not self._layered:
            self._figures = np.zeros((3, 0))
            return {}
        figures = np.array(
            (columns[field.RPM], columns[field.LOAD], columns[field.LEFT] + columns[field.RIGHT])
        )
        comparable = same_sources and figures.shape == self._figures.shape
        if not (comparable and every(np.abs(figures - self._figures) <= self._slack)):
            self._figures, self._slack = figures, figures * _UNNOTICED
            self._blends = self._choose(slots, figures)
        return self._blends

    def _choose(self, slots: Indices, figures: Floats) -> dict[int, Blend]:
        stated = zip(slots.tolist(), *figures.tolist(), strict=True)
        engines = [each for each in stated if each[0] in self._layered]
        score = {
            slot: gain * HYSTERESIS if slot in self._cross_faded else gain for slot, _, _, gain in engines
        }
        most = CROSS_FADED if len(slots) <= CROWD else 1
        self._cross_faded = sorted(score, key=score.__getitem__)[-most:]
        return {
            slot: self._layered[slot].blend(rpm, load, slot in self._cross_faded)
            for slot, rpm, load, _ in engines
        }
