"""An engine's sound from several recordings, cross-faded by RPM and load."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..validation import POSITIVE, Range
from .clip import Clip, ClipLike, as_clip
from .sources import MAX_PITCH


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
