"""Contacts from above, which the 2D solver cannot see: a body on a roof, or on another body."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, clamp, some
from .convex import gap
from .paths import Paths
from .spans import LEVEL, STEP, Spans
from .things import Near, Shapes

FASTEST_LIFT = 4.0
"""A roof that sinks faster leaves behind what stands on it, m/s."""


class Stacked(NamedTuple):
    """One body coming down on another, or resting on it."""

    upper: int
    lower: int
    """Both are rows."""
    shapes: Shapes
    time: float
    point: complex
    """Where the upper one is at that time."""
    resting: bool
    """They were touching already."""
    fast: bool
    """They move far in plan, for their size."""
    following: bool
    """They go the same way in height, and meet only if the one in front is stopped."""


def find_stacked(near: Near, paths: Paths, spans: Spans, were_apart: Flags, dt: float) -> list[Stacked]:
    """From the lowest up, and each pair of bodies once.

    A pair that `were_apart` but is level now has had a height set by the game, and still meets from above.
    """
    a, b = near.rows, paths.things.rows[near.things]
    near = near.swapped(
        np.where(spans.is_roof(a) | spans.is_roof(b), spans.is_roof(a), spans.bottom[a] < spans.bottom[b])
    )
    upper, lower = paths.things.rows[near.rows], paths.things.rows[near.things]
    standing, start = spans.standing[upper], spans.bottom[upper] - spans.top[lower]
    end = start + spans.climb[upper] - spans.rise(lower)
    above = (start >= -LEVEL) | spans.rolls_onto(upper, lower) | (were_apart & (start > -np.inf))
    reached = end <= np.where(standing, STEP + FASTEST_LIFT * dt, LEVEL)
    least = start + np.minimum(spans.climb[upper], 0) - np.maximum(spans.climb[lower], 0)
    following = ~reached & (least <= LEVEL) & ~spans.is_roof(lower)
    if not some(candidate := above & (reached | following)):
        return []
    near, upper, lower = near.where(candidate), upper[candidate], lower[candidate]
    if (pairs := paths.things.shape_pairs(near)) is None:
        return []
    standing, start, end = standing[candidate], start[candidate], end[candidate]
    following = following[candidate]
    time: Floats = np.where(
        standing | following, 1.0, clamp(start / np.maximum(start - end, 1e-12), 0.0, 1.0)
    )
    k = pairs.near
    distance = gap(
        paths.placed(pairs.ours, near.rows[k], time[k]), paths.placed(pairs.theirs, near.things[k], time[k])
    )
    point, fast = paths.start[near.rows] + paths.travel[near.rows] * time, paths.is_fast(near)
    resting = standing | (start <= LEVEL)
    found: dict[tuple[int, int], Stacked] = {}
    for pair in (distance < 0).nonzero()[0].tolist():
        i = k.item(pair)
        rows = upper.item(i), lower.item(i)
        found[rows] = Stacked(
            *rows,
            pairs.shapes[pair],
            time.item(i),
            point.item(i),
            resting.item(i),
            fast.item(i),
            following.item(i),
        )
    return sorted(found.values(), key=lambda each: (spans.top[each.lower], each.upper, each.lower))
