"""Samples the ground under a building."""

from collections.abc import Sequence

import numpy as np
from pymunk import Transform

from ..arrays import Floats
from ..components import Terrain
from .contours import Contour, samples_inside
from .level import LevelObject
from .outlines import Outline, box_round

MIN_EDGE_SAMPLES, MAX_EDGE_SAMPLES = 16, 4096
MAX_GRID_LINES = 512
ACROSS_A_TILE = np.linspace(0.01, 0.99, 3)


def ground_under_object(item: LevelObject, terrain: Terrain) -> Floats:
    """Heights along an object's outline, and at the terrain's own samples inside it."""
    corners = np.array([*item.outline, item.outline[0]] if item.closed else item.outline)
    line = corners @ [1, 1j]
    along = np.cumsum(abs(np.diff(line, prepend=line[0])))
    count = int(np.clip(along[-1] / terrain.spacing, MIN_EDGE_SAMPLES, MAX_EDGE_SAMPLES))
    heights = terrain.height_at(np.append(line, np.interp(np.linspace(0, along[-1], count), along, line)))
    if not item.closed:
        return heights
    xs, ys = (_grid_lines(corners[:, axis], terrain.origin[axis], terrain.spacing) for axis in (0, 1))
    (rows, columns), inside = samples_inside(Contour(corners, 0), xs, ys)
    return np.append(heights, terrain.height_at(np.add.outer(1j * ys[rows], xs[columns])[inside]))


def _grid_lines(span: Floats, origin: float, spacing: float) -> Floats:
    """The terrain's grid lines across a span, carried on past its edge. A huge span gets only every nth."""
    first, last = (span.min() - origin) // spacing, (span.max() - origin) // spacing
    return np.asarray(origin + spacing * np.arange(first, last + 1, (last - first) // MAX_GRID_LINES + 1))


def ground_under_tiles(
    outlines: Sequence[Outline], anchors: Floats, to_space: Transform, terrain: Terrain
) -> Floats:
    """A row of heights for each anchor, across the box round one tile's outlines. Both are in map pixels."""
    left, bottom, right, top = box_round([point for outline in outlines for point in outline.points])
    offsets = np.add.outer(
        left + ACROSS_A_TILE * (right - left), 1j * (bottom + ACROSS_A_TILE * (top - bottom))
    )
    points = np.add.outer(anchors @ [1, 1j], offsets.ravel())
    return terrain.height_at(
        points.real * to_space.a + to_space.tx + 1j * (points.imag * to_space.d + to_space.ty)
    )
