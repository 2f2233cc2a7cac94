"""Merges the shapes of neighbouring tiles into few convex pieces.

Every shape is cut into trapezoids with a level top and bottom. Those that touch side by side are joined
into rows, and rows are stacked for as long as the stack stays convex. So one method serves squares, slopes,
diamonds and hexagons. A line is a trapezoid with no width or no height.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .errors import LevelError
from .outlines import Outline, centre_of
from .seams import STRAIGHT, Point, Stack, cover_seams

# A trapezoid is a column of six numbers: the y of its top and bottom, the x of its left side at those two
# levels, and the x of its right side. These are their axes.
AXES = [1, 1, 0, 0, 0, 0]

# Coordinates are rounded to a power of two, so that sums are exact and shared edges compare equal.
PRECISION = 2.0**-20
MAX_PIECES = 2_000_000
"""Counted before rows are stacked. It stops a tiny file of compressed checkerboard from using up the memory."""


class Piece(NamedTuple):
    """A circle's centre with its radius, the two ends of a line, or the corners of a convex polygon."""

    points: list[Point]
    radius: float = 0.0


def merge(placed: Iterable[tuple[Outline, Floats]], seamless: bool) -> Iterator[Piece]:
    """Pieces that cover each outline at each of its (x, y) positions.

    With `seamless`, a few more pieces make the straight sides safe to slide along.
    """
    rows: dict[bool, list[Floats]] = {True: [], False: []}
    count = 0
    for outline, positions in placed:
        if outline.radius:
            count = _checked(count + len(positions))
            centres = np.unique(positions, axis=0) + centre_of(outline)
            yield from (Piece([(x, y)], outline.radius) for x, y in centres.tolist())
            continue
        points = [(x, y) for x, y in _rounded(np.array(outline.points)).tolist()]
        shifts = _rounded(positions).T[AXES]
        for trapezoid in _cut_area(points) if outline.closed else _cut_line(points):
            # Positions come row by row, so joining now leaves far less to sort.
            rows[outline.closed].append(_joined(shifts + np.array(trapezoid)[:, None]))
            count = _checked(count + rows[outline.closed][-1].shape[1])
    for left, right in _stacked(rows[False]):
        yield Piece([left[0], right[-1]])
    stacks = _stacked(rows[True])
    if seamless:
        yield from map(Piece, cover_seams(stacks))
    while stacks:  # Popped, so that their memory is free for the shapes.
        left, right = stacks.pop()
        yield Piece(right + left[::-1])


def _checked(count: int) -> int:
    if count > MAX_PIECES:
        raise LevelError(f"its tiles make more than {MAX_PIECES:,} separate pieces")
    return count


def _rounded(values: Floats) -> Floats:
    return np.round(values / PRECISION) * PRECISION


def _cut_line(points: list[Point]) -> Iterator[list[float]]:
    for ends in pairwise(points):
        (top, x0), (bottom, x1) = sorted((y, x) for x, y in ends)
        if top < bottom:
            yield [top, bottom, x0, x1, x0, x1]
        elif x0 < x1:
            yield [top, top, x0, x0, x1, x1]


def _cut_area(points: list[Point]) -> Iterator[list[float]]:
    """Trapezoids that fill a polygon by the even-odd rule, so it may be concave or cross itself."""
    edges = [sorted([(a[1], a[0]), (b[1], b[0])]) for a, b in pairwise([*points, points[0]])]

    def sides(top: float, bottom: float) -> list[list[float]]:
        """The x at `top` and at `bottom` of each edge that spans them, from left to right."""
        spanning = [(y0, x0, y1, x1) for (y0, x0), (y1, x1) in edges if y0 <= top and bottom <= y1]
        ends = [
            [x0 + (x1 - x0) * ((y - y0) / (y1 - y0)) for y in (top, bottom)] for y0, x0, y1, x1 in spanning
        ]
        return sorted(ends, key=sum)

    levels = {y for _, y in points}
    for top, bottom in pairwise(sorted(levels)):
        for (a0, a1), (b0, b1) in combinations(sides(top, bottom), 2):
            if (a0 - b0) * (a1 - b1) < 0:  # They cross.
                levels.add(top + (bottom - top) * (a0 - b0) / (a0 - b0 - a1 + b1))
    for top, bottom in pairwise(sorted(levels)):
        found = sides(top, bottom)
        for left, right in zip(found[::2], found[1::2], strict=True):
            if min(sum(right) - sum(left), bottom - top) >= PRECISION:
                yield [top, bottom, *left, *right]


def _joined(trapezoids: Floats) -> Floats:
    """Join each trapezoid to the one before, if it carries that one on to the right."""
    levels, lefts, rights = np.split(trapezoids, 3)
    continues = (
        (levels[:, 1:] == levels[:, :-1])
        & (lefts[:, :-1] <= lefts[:, 1:])
        & (lefts[:, 1:] <= rights[:, :-1])
        & (rights[:, :-1] <= rights[:, 1:])
    ).all(axis=0)
    first, last = np.append(True, ~continues), np.append(~continues, True)
    return np.vstack([levels[:, first], lefts[:, first], rights[:, last]])


def _sorted_and_uncovered(trapezoids: Floats) -> Floats:
    """Sort by level and from left to right, and drop those that lie inside another, as on a second layer."""
    levels, lefts, rights = np.split(trapezoids, 3)
    trapezoids = trapezoids[:, np.lexsort((-rights.sum(axis=0), lefts.sum(axis=0), *levels[::-1]))]
    levels, lefts, rights = np.split(trapezoids, 3)
    # numpy orders complex numbers by their real part first, so the running maximum restarts at each level.
    reach = np.cumsum(np.diff(levels, prepend=0).any(axis=0)) + 1j * rights.sum(axis=0)
    furthest = np.searchsorted(np.maximum.accumulate(reach), reach)
    covered = ((lefts[:, furthest] <= lefts) & (rights <= rights[:, furthest])).all(axis=0)
    return trapezoids[:, ~covered | (furthest == np.arange(len(reach)))]


def _stacked(batches: list[Floats]) -> list[Stack]:
    """Each convex stack of rows, from the top down."""
    if not batches:
        return []
    rows = _joined(_sorted_and_uncovered(np.hstack(batches)))
    stacks: list[Stack] = []
    # A stack's index and the slopes that its sides end with, by its bottom edge.
    ends: dict[tuple[float, float, float], tuple[int, float, float]] = {}
    for top, bottom, top_left, bottom_left, top_right, bottom_right in zip(*rows.tolist(), strict=True):
        if top == bottom:
            stacks.append(([(top_left, top)], [(top_right, top)]))
            continue
        left_slope = (bottom_left - top_left) / (bottom - top)
        right_slope = (bottom_right - top_right) / (bottom - top)
        index, left_above, right_above = ends.pop((top, top_left, top_right), (0, math.inf, math.inf))
        if left_slope >= left_above - STRAIGHT and right_slope <= right_above + STRAIGHT:
            left, right = stacks[index]
            if left_slope <= left_above + STRAIGHT:
                left.pop()
            if right_slope >= right_above - STRAIGHT:
                right.pop()
        else:
            index, left, right = len(stacks), [(top_left, top)], [(top_right, top)]
            stacks.append((left, right))
        left.append((bottom_left, bottom))
        right.append((bottom_right, bottom))
        ends[bottom, bottom_left, bottom_right] = index, left_slope, right_slope
    return stacks
