"""Paths as rows of evenly spaced points: making them, and steering one aircraft along them.

These paths are planned to be flyable. A game's own routes may have any corners, so `pilots.paths` follows those.
"""

import cmath
import math

import numpy as np

from ...arrays import Vectors

SEARCH = 12
"""An aircraft's place on its path is looked for among so many points ahead of the last."""


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j


def length_of(path: Vectors) -> float:
    return float(np.abs(np.diff(path)).sum())


def evenly(points: Vectors | list[complex], spacing: float) -> Vectors:
    """The line through some points, as at least two points that are about `spacing` apart."""
    along = np.concatenate(([0], np.abs(np.diff(points)).cumsum()))
    wanted = np.linspace(0, along[-1], max(round(along[-1] / spacing), 1) + 1)
    path: Vectors = np.interp(wanted, along, np.asarray(points, complex))
    return path


def rounded(points: Vectors | list[complex], radius: float, spacing: float) -> Vectors:
    """The line through some points, with its right angles rounded to about this radius. Its ends stay."""
    path = evenly(points, spacing)
    spread = 1.15 * radius / spacing
    reach = min(math.ceil(2.5 * spread), len(path) - 1)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / spread) ** 2)
    padded = np.pad(path, reach, "reflect", reflect_type="odd")
    return evenly(np.convolve(padded, weights / weights.sum(), "valid"), spacing)


def turning_paths(
    start: complex, way: complex, end: complex, end_way: complex, radius: float
) -> list[Vectors]:
    """The paths of a turn, a straight and a turn between two poses, shortest first. These are Dubins paths."""
    paths = []
    for first in 1, -1:
        for last in 1, -1:
            centre, end_centre = start + 1j * first * radius * way, end + 1j * last * radius * end_way
            between = end_centre - centre
            straight = unit(between)
            if first != last:
                if abs(between) < 2 * radius:
                    continue
                straight *= cmath.rect(1, first * math.asin(2 * radius / abs(between)))
            arcs = (
                _arc(centre, way, straight, first, radius),
                _arc(end_centre, straight, end_way, last, radius),
            )
            paths.append(np.concatenate(arcs))
    return sorted(paths, key=length_of)


def _arc(centre: complex, way: complex, end_way: complex, side: int, radius: float) -> Vectors:
    turn = (side * cmath.phase(end_way / way) + 1e-6) % math.tau
    angles = np.linspace(0, side * turn, 2 + int(turn * 8))
    arc: Vectors = centre - 1j * side * radius * way * np.exp(1j * angles)
    return arc


def nearest_ahead(path: Vectors, index: int, position: complex) -> int:
    """The index of the point nearest to `position`, going on from `index` only while the path comes nearer."""
    points = path[index : index + SEARCH].tolist()
    step = 0
    while step + 1 < len(points) and abs(points[step + 1] - position) <= abs(points[step] - position):
        step += 1
    return index + step


def way_at(path: Vectors, index: float) -> complex:
    """The direction of a path at an index, which may lie between two points."""
    whole = min(max(int(index), 0), len(path) - 2)
    share = min(max(index - whole, 0), 1)
    before, here, after = path.item(max(whole - 1, 0)), path.item(whole), path.item(whole + 1)
    beyond = path.item(min(whole + 2, len(path) - 1))
    return unit(unit(after - before) * (1 - share) + unit(beyond - here) * share)


def course_along(
    path: Vectors, index: int, position: complex, lead: float, closing: float
) -> tuple[complex, float]:
    """The direction to steer, and the metres that the aircraft is past the point at `index`.

    It takes the direction that the path has `lead` metres on, and closes a gap to the side over `closing` metres.
    """
    seen = (position - path.item(index)) / way_at(path, index)
    spacing = max(abs(path.item(1) - path.item(0)), 1e-6)
    ahead = way_at(path, index + (seen.real + lead) / spacing)
    return ahead * unit(complex(closing, -seen.imag)), seen.real
