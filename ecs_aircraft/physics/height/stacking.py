"""Contacts from above, which the 2D solver cannot see: a body on a roof, or on another body."""

from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints, Vectors, clamp, dot, some
from ..broad_phase.colliders import CandidatePairs, Shapes
from ..ccd.paths import Paths, nearest_approach
from ..narrow_phase.convex import EDGE_TOLERANCE, ConvexBatch, gap
from .spans import HEIGHT_TOLERANCE, STEP_HEIGHT, HeightSpans

FASTEST_LIFT = 4.0
"""A roof that sinks faster leaves behind what stands on it, m/s."""
LONGEST_DROP = 1.0
"""A slower roof keeps what stands on it even if a long frame moves it this far at once, m."""


class StackedContact(NamedTuple):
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
    overhang: complex
    """From the nearest of the lower one's shapes that it touches to the upper one's centre; 0 if that is over it."""


def stays_on(spans: HeightSpans, upper: Ints, lower: Ints, dt: float) -> Flags:
    """Whether a standing body ends the step near enough to the top of another to stand on it."""
    end = spans.bottom[upper] - spans.top[lower] + spans.climb[upper] - spans.rise(lower)
    drop = clamp(-spans.roof_rise[lower], 0, LONGEST_DROP) * (spans.rate[lower] >= -FASTEST_LIFT)
    return end <= STEP_HEIGHT + np.maximum(FASTEST_LIFT * dt, drop)


def find_stacked(
    candidates: CandidatePairs,
    paths: Paths,
    spans: HeightSpans,
    were_apart: Flags,
    just_placed: Flags,
    dt: float,
) -> list[StackedContact]:
    """From the lowest up, and each pair of bodies once.

    A pair that `were_apart` but is level now has had a height set by the game, and still meets from above.
    So does a `just_placed` row that was put on a roof, if the roof has risen a little since.
    """
    a, b = candidates.rows, paths.colliders.rows[candidates.colliders]
    candidates = candidates.swapped(
        np.where(spans.is_roof(a) | spans.is_roof(b), spans.is_roof(a), spans.bottom[a] < spans.bottom[b])
    )
    upper, lower = paths.colliders.rows[candidates.rows], paths.colliders.rows[candidates.colliders]
    standing, start = spans.standing[upper], spans.bottom[upper] - spans.top[lower]
    end = start + spans.climb[upper] - spans.rise(lower)
    above = (start >= -HEIGHT_TOLERANCE) | spans.rolls_onto(upper, lower) | (were_apart & (start > -np.inf))
    above |= just_placed[upper] & spans.is_roof(lower) & (start >= -STEP_HEIGHT)
    reached = np.where(standing, stays_on(spans, upper, lower, dt), end <= HEIGHT_TOLERANCE)
    least = start + np.minimum(spans.climb[upper], 0) - np.maximum(spans.climb[lower], 0)
    following = ~reached & (least <= HEIGHT_TOLERANCE) & ~spans.is_roof(lower)
    if not some(candidate := above & (reached | following)):
        return []
    candidates, upper, lower = candidates.where(candidate), upper[candidate], lower[candidate]
    if (pairs := paths.colliders.shape_pairs(candidates)) is None:
        return []
    standing, start, end = standing[candidate], start[candidate], end[candidate]
    following = following[candidate]
    time: Floats = np.where(
        standing | following, 1.0, clamp(start / np.maximum(start - end, 1e-12), 0.0, 1.0)
    )
    k = pairs.source
    theirs = paths.placed(pairs.theirs, candidates.colliders[k], time[k])
    distance = gap(paths.placed(pairs.ours, candidates.rows[k], time[k]), theirs)
    point, fast = (
        paths.start[candidates.rows] + paths.travel[candidates.rows] * time,
        paths.is_fast(candidates),
    )
    overhang = _from_surface(theirs, point[k])
    resting = standing | (start <= HEIGHT_TOLERANCE)
    found: dict[tuple[int, int], StackedContact] = {}
    touching = (distance < 0).nonzero()[0]
    # Of a pair of bodies, the contact with the least overhang comes last, and so is kept.
    for pair in touching[np.argsort(-np.abs(overhang[touching]), kind="stable")].tolist():
        i = k.item(pair)
        rows = upper.item(i), lower.item(i)
        found[rows] = StackedContact(
            *rows,
            pairs.shapes[pair],
            time.item(i),
            point.item(i),
            resting.item(i),
            fast.item(i),
            following.item(i),
            overhang.item(pair),
        )
    return sorted(found.values(), key=lambda each: (spans.top[each.lower], each.upper, each.lower))


def _from_surface(shapes: ConvexBatch, points: Vectors) -> Vectors:
    """The vector to each point from the nearest point of its shape, or 0 if it is inside."""
    offsets, edges = points - shapes.points, np.roll(shapes.points, -1, axis=0) - shapes.points
    from_edges = offsets - edges * nearest_approach(offsets, edges)
    nearest = from_edges[np.abs(from_edges).argmin(0), np.arange(len(points))]
    outside = (dot(offsets, shapes.normals).max(0) > -EDGE_TOLERANCE) | (
        shapes.points[0] == shapes.points[-1]
    )
    length = np.abs(nearest)
    beyond = np.where(outside & (length > shapes.radius + EDGE_TOLERANCE), length - shapes.radius, 0)
    return np.asarray(nearest * beyond / np.maximum(length, EDGE_TOLERANCE), complex)
