"""An engine's sound from several recordings, cross-faded by RPM and load."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log2, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..validation import POSITIVE, Range
from .clip import Clip, ClipLike, as_clip
from .dsp.common import MAX_PITCH

RPM_STEPS, LOAD_STEPS = 256, 32
"""A `LayeredClip` changes its blend in this many steps, from its lowest layer to its highest."""
FAINTEST = 0.07
"""A layer with less gain than this, 23 dB down, is not worth mixing."""


@dataclass(frozen=True, slots=True, init=False)
class Layer:
    """A loop that was recorded at one engine speed, and perhaps at one load."""

    clip: Clip
    """The recording. A path is loaded when the layer is made."""
    rpm: float
    """The engine speed at which it plays at pitch 1."""
    load: float | None
    """From 0, coasting, to 1, full power. With None it serves at every load."""

    def __init__(self, clip: ClipLike, rpm: float, load: float | None = None) -> None:
        object.__setattr__(self, "clip", as_clip(clip))
        object.__setattr__(self, "rpm", POSITIVE.accept("Layer.rpm", rpm))
        object.__setattr__(self, "load", Range(0, 1, optional=True).accept("Layer.load", load))


def blend_layers(layers: Sequence[Layer], rpm: ArrayLike, load: ArrayLike) -> tuple[Floats, Floats]:
    """Each layer's gain and pitch for engines at these RPMs and loads, as two arrays of `[layers, engines]`.

    The squares of an engine's gains add up to 1. Only the layers on either side of its RPM and its load have
    any gain, and beyond the outermost layer that one plays alone.
    """
    recorded_at, loads, rows = _grid(tuple(layers))
    rpm, load = np.broadcast_arrays(np.atleast_1d(np.asarray(rpm, np.float64)), np.asarray(load, np.float64))
    octaves = np.log2(np.maximum(rpm, 1e-9))
    power = np.zeros((len(recorded_at), len(rpm)))
    for (row_octaves, members), of_row in zip(rows, _shares(loads, load), strict=True):
        power += members @ (_shares(row_octaves, octaves) * of_row)
    return np.sqrt(power), np.clip(rpm / recorded_at[:, None], 0, MAX_PITCH)


class Blend(NamedTuple):
    """What one source plays at one moment."""

    parts: tuple[tuple[Clip, float], ...]
    """Each clip, with the factor on its pitch."""
    gains: tuple[float, ...]


class LayeredClip:
    """Layers that `Loops` plays as one loop, cross-faded by the `rpm` and `load` given to `Loops.set`."""

    layers: tuple[Layer, ...]
    """The recordings."""
    top: Layer
    """The layer with the highest RPM and load. The loop's pitch is this one's, and the others follow it."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = tuple(layers)
        self._lowest = float(_grid(self.layers)[0].min())
        self.top = max(self.layers, key=lambda layer: (layer.rpm, layer.load or 0))
        self._steps_per_octave = RPM_STEPS / (log2(self.top.rpm / self._lowest) or 1)
        self._gains: dict[int, Floats] = {}
        """For each step of load that has been asked for, `[layers, steps of RPM]`."""
        self._blends: dict[tuple[int, int, bool], Blend] = {}

    def blend(self, rpm: float, load: float, cross_fade: bool) -> Blend:
        """The layers to play at this RPM and load. Without `cross_fade`, only the strongest."""
        step = round(log2(rpm / self._lowest) * self._steps_per_octave) if rpm > self._lowest else 0
        key = min(step, RPM_STEPS), round(load * LOAD_STEPS), cross_fade
        return self._blends.get(key) or self._blends.setdefault(key, self._blend(*key))

    def _blend(self, rpm_step: int, load_step: int, cross_fade: bool) -> Blend:
        if load_step not in self._gains:
            rpms = self._lowest * 2 ** (np.arange(RPM_STEPS + 1) / self._steps_per_octave)
            self._gains[load_step] = blend_layers(self.layers, rpms, load_step / LOAD_STEPS)[0]
        gains: list[float] = self._gains[load_step][:, rpm_step].tolist()
        strongest = max(gains)
        # Layers that are recorded at one point have equal gains, and stay together.
        faintest = min(FAINTEST, strongest) if cross_fade else strongest
        power: dict[tuple[Clip, float], float] = {}
        for layer, gain in zip(self.layers, gains, strict=True):
            if gain >= faintest:
                part = layer.clip, self.top.rpm / layer.rpm
                power[part] = power.get(part, 0) + gain**2
        total = sum(power.values())
        return Blend(tuple(power), tuple(sqrt(each / total) for each in power.values()))


def _shares(points: Floats, values: Floats) -> Floats:
    """The share of the power that each of some ascending points has, at each value: `[points, values]`."""
    numbers = np.arange(len(points))
    nearness = 1 - np.abs(np.interp(values, points, numbers) - numbers[:, None])
    shares: Floats = np.sin(np.pi / 2 * np.maximum(nearness, 0)) ** 2
    return shares


@lru_cache(maxsize=64)
def _grid(layers: tuple[Layer, ...]) -> tuple[Floats, Floats, list[tuple[Floats, Floats]]]:
    """The layers' RPMs; the loads; and for each load its RPMs in octaves, with each layer's share of each."""
    if not layers:
        raise ValueError("An engine needs one layer or more, got none")
    rpms = np.array([layer.rpm for layer in layers], np.float64)
    loads = sorted({layer.load for layer in layers if layer.load is not None}) or [0.0]
    rows = []
    for load in loads:
        serves = np.array([layer.load in (None, load) for layer in layers])
        points = np.array(sorted(set(rpms[serves].tolist())))
        members = (rpms[:, None] == points) & serves[:, None]
        rows.append((np.log2(points), members / members.sum(axis=0)))  # layers at one point play together
    return rpms, np.array(loads, np.float64), rows
