"""Which `Surface` a point is on.

A zone's `occupants` cannot say: they count a wing tip as inside, and are a tick late for a touch-down.
"""

from itertools import cycle
from typing import Any

import numpy as np
import pymunk
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Ints, Vectors, are, dot, some, spread
from ..components import BoundaryZone, Surface, ZoneType
from ..core.memo import Memo
from ..core.tables import Tables
from .boxes import points_in_boxes

LEVEL = 0.01
"""Ground this far above a zone's ceiling is still under it, m."""
SEAM = 1e-6
"""A point this near a shape is in it, so that none falls between two that meet. In the space's units."""


class Surfaces:
    """Looks up the surfaces of one world."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._outlines = tables, _Outlines([])
        self._ceilings = Memo(_ceilings)

    def at(self, points: Vectors, heights: Floats, roofs: Ints) -> Ints:
        """The entity of the `Surface` at each point, or 0. `roofs` has the entity that each stands on, or 0."""
        found, surfaces = np.zeros(len(points), np.int64), self._tables.get(Surface)
        zones = self._tables.get(BoundaryZone, surfaces.entities)
        ceiling = self._ceilings(surfaces["liquid"], zones["zone_type"], zones["ceiling"])
        if not some((heights <= ceiling.max(initial=-np.inf) + LEVEL) | (roofs != 0)):
            return found  # as on an island, whose only surface is the sea
        shapes = [each or [] for each in zones["shapes"].tolist()]
        if shapes != self._outlines.lists or self._outlines.next_shape_has_changed():
            self._outlines = _Outlines(shapes)
        rows, zone_rows = self._outlines.holding(points)
        if not len(rows):
            return found

        entities, roof = surfaces.entities[zone_rows], roofs[rows]
        on_it = np.where(roof == 0, heights[rows] <= ceiling[zone_rows] + LEVEL, roof == entities)
        np.maximum.at(found, rows, entities * on_it)
        return found


def _ceilings(liquid: Flags, zone_type: NDArray[Any], ceiling: Floats) -> Floats:
    """The highest ground that each surface covers. Unless its zone says otherwise, water is at sea level."""
    at_sea_level = liquid | are(zone_type, ZoneType.WATER)
    return np.where(np.isnan(ceiling), np.where(at_sea_level, 0, np.inf), ceiling)


class _Outlines:
    """Lists of shapes as arrays. A shape is a ring of corners with a radius: a circle has one, and a segment two."""

    def __init__(self, lists: list[list[pymunk.Shape]]) -> None:
        self.lists = [list(each) for each in lists]
        shapes = [shape for each in lists for shape in each]
        rings, radii = [_corners(shape) for shape in shapes], [_radius(shape) for shape in shapes]
        self._measured = cycle(list(zip(shapes, rings, radii, strict=True)))
        self._list_of = np.arange(len(lists)).repeat([len(each) for each in lists])
        self._radius = np.array(radii, float) + SEAM
        self._count = np.array([len(ring) for ring in rings], np.int64)
        self._first = self._count.cumsum() - self._count
        self._local = np.array([corner for ring in rings for corner in ring], complex)
        shape_of, place = spread(self._count)
        self._next = self._first[shape_of] + (place + 1) % self._count[shape_of]

        body_rows = {body: row for row, body in enumerate(dict.fromkeys(shape.body for shape in shapes))}
        self._bodies = list(body_rows)
        self._body_of = np.array([body_rows[shape.body] for shape in shapes], np.int64)[shape_of]
        self._poses: list[tuple[float, float, float]] | None = None

    def next_shape_has_changed(self) -> bool:
        """Nothing announces pymunk's `unsafe_set_radius` and its like, so the shapes take turns to be measured."""
        if not self._bodies:
            return False
        shape, ring, radius = next(self._measured)
        return (_corners(shape), _radius(shape)) != (ring, radius)

    def _follow_bodies(self) -> None:
        poses = [(*body.position, body.angle) if body else (0.0, 0.0, 0.0) for body in self._bodies]
        if poses == self._poses:
            return
        self._poses = poses
        x, y, angle = np.array(poses)[self._body_of].T
        self._corners: Vectors = x + 1j * y + self._local * np.exp(1j * angle)
        xs, ys, margin = self._corners.real, self._corners.imag, self._radius * (1 + 1j)
        self._low = np.minimum.reduceat(xs, self._first) + 1j * np.minimum.reduceat(ys, self._first) - margin
        self._high = np.maximum.reduceat(xs, self._first) + 1j * np.maximum.reduceat(ys, self._first) + margin

    def holding(self, points: Vectors) -> tuple[Ints, Ints]:
        """The index of the point and of the list, for each shape that has a point in it."""
        if not self._bodies:
            return self._list_of, self._list_of
        self._follow_bodies()
        rows, shapes = points_in_boxes(points, self._low, self._high)
        if len(rows):
            inside = self._contains(shapes, points[rows])
            rows, shapes = rows[inside], shapes[inside]
        return rows, self._list_of[shapes]

    def _contains(self, shapes: Ints, points: Vectors) -> Flags:
        """Whether each shape has its point to the left of every edge, or within its radius of one."""
        pair, place = spread(self._count[shapes])
        corner = self._first[shapes][pair] + place
        start = self._corners[corner]
        edge, offset = self._corners[self._next[corner]] - start, points[pair] - start
        inside: Flags = np.bincount(pair, (edge.conj() * offset).imag <= 0) == 0
        if some(~inside):
            along = np.clip(dot(offset, edge) / np.maximum(dot(edge, edge), 1e-30), 0, 1)
            inside |= np.bincount(pair, np.abs(offset - edge * along) <= self._radius[shapes][pair]) > 0
        return inside


def _radius(shape: pymunk.Shape) -> float:
    return getattr(shape, "radius", 0.0)


def _corners(shape: pymunk.Shape) -> list[complex]:
    """Anticlockwise, in its body's frame."""
    if isinstance(shape, pymunk.Poly):
        return [complex(*corner) for corner in shape.get_vertices()]
    if isinstance(shape, pymunk.Segment):
        return [complex(*shape.a), complex(*shape.b)]
    assert isinstance(shape, pymunk.Circle)
    return [complex(*shape.offset)]
