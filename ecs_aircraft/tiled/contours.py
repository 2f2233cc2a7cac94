"""The height of the ground between contour lines."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from ..arrays import Floats, Vectors
from ..components import Terrain
from ..heightmaps import MAX_SAMPLES
from .distances import distances_to_line
from .errors import LevelError
from .outlines import box_round

MAX_DISTANCES = 100_000_000
# Without a `spacing`, the smallest contour gets this many samples across, as far as the limits below allow.
SAMPLES_PER_CONTOUR = 16
MIN_SAMPLES_ACROSS, MAX_SAMPLES_ACROSS = 256, 1024


class Contour(NamedTuple):
    """A closed outline, as (x, y) rows with the first repeated at the end, and the height along it."""

    points: Floats
    height: float

    def area(self) -> float:
        """The area inside it."""
        x, y = (self.points - self.points[0]).T
        return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def from_contours(contours: list[Contour], spacing: float | None) -> Terrain:
    """The ground that slopes evenly between some contours. With no `spacing`, one is chosen to suit them."""
    contours = sorted(contours, key=Contour.area, reverse=True)
    box = box_round([Vec2d(*point) for contour in contours for point in contour.points.tolist()])
    if spacing is None:
        across = max(box.right - box.left, box.top - box.bottom) or 1
        wanted = math.sqrt(contours[-1].area()) / SAMPLES_PER_CONTOUR
        spacing = min(max(wanted, across / MAX_SAMPLES_ACROSS), across / MIN_SAMPLES_ACROSS)
    # Samples lie half a step off the box, so never on a straight outer edge, and go round it with a ring of 0.
    columns, rows = (box.right - box.left) / spacing + 2, (box.top - box.bottom) / spacing + 2
    if columns * rows > MAX_SAMPLES:
        raise LevelError(f"its terrain would have more than {MAX_SAMPLES:,} samples; make spacing larger")
    xs = box.left + (np.arange(math.ceil(columns)) - 0.5) * spacing
    ys = box.bottom + (np.arange(math.ceil(rows)) - 0.5) * spacing

    # Smaller contours are painted over larger ones, so each sample ends with the innermost round it.
    owners = np.full((len(ys), len(xs)), -1)
    inner: dict[int, list[Contour]] = {}
    for index, contour in enumerate(contours):
        window, inside = samples_inside(contour, xs, ys)
        for outer in np.unique(owners[window][inside]).tolist():
            inner.setdefault(outer, []).append(contour)
        owners[window][inside] = index

    heights = np.array([*(contour.height for contour in contours), 0.0])[owners]
    inner.pop(-1, None)
    counts = np.bincount(owners.ravel() + 1, minlength=len(contours) + 1)[1:]
    if sum(counts[index] * len(within) for index, within in inner.items()) > MAX_DISTANCES:
        raise LevelError(
            f"its terrain has too many outlines side by side: samples times outlines is over {MAX_DISTANCES:,}. "
            "Give them a spacing property that is larger, or use a heightmap"
        )
    for index, within in inner.items():
        row, column = np.nonzero(owners == index)
        heights[row, column] = _between([contours[index], *within], xs[column] + 1j * ys[row], spacing)
    return Terrain(heights, Vec2d(float(xs[0]), float(ys[0])), spacing)


def samples_inside(contour: Contour, xs: Floats, ys: Floats) -> tuple[tuple[slice, slice], NDArray[np.bool_]]:
    """The part of the grid round a contour, and which of its samples are inside by the even-odd rule."""
    (left, bottom), (right, top) = contour.points.min(axis=0), contour.points.max(axis=0)
    window = slice(*np.searchsorted(ys, [bottom, top])), slice(*np.searchsorted(xs, [left, right]))
    xs, ys = xs[window[1]], ys[window[0]]
    crossings = np.zeros((len(ys), len(xs) + 1), bool)
    for (x0, y0), (x1, y1) in pairwise(contour.points):
        rows = np.flatnonzero((y0 > ys) != (y1 > ys))
        crossings[rows, np.searchsorted(xs, x0 + (ys[rows] - y0) * (x1 - x0) / (y1 - y0))] ^= True
    return window, np.logical_xor.accumulate(crossings[:, :-1], axis=1)


def _between(contours: list[Contour], points: Vectors, spacing: float) -> Floats:
    """Heights weighted by inverse distance, which between two contours is an even slope."""
    weighted, weights = np.zeros(len(points)), np.zeros(len(points))
    for contour in contours:
        line = contour.points @ [1, 1j]
        # Drop each corner that is in the same half cell of the grid as the one before.
        is_new = np.diff(np.round(line / (spacing / 2)), prepend=np.inf) != 0
        weight = 1 / (distances_to_line(points, np.append(line[is_new], line[0])) + 1e-9)
        weighted += contour.height * weight
        weights += weight
    return weighted / weights
