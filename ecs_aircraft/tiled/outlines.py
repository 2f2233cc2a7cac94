"""Tiled's shapes as lists of points."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pymunk import BB, Transform, Vec2d

from .documents import PATHS, xml_points
from .errors import LevelError
from .fields import Record, number, parts, vector

# A curve becomes straight sides that stay within this many pixels of it, up to MAX_QUARTER_SIDES.
CURVE_TOLERANCE = 0.25
MIN_QUARTER_SIDES, MAX_QUARTER_SIDES = 4, 64


class Outline(NamedTuple):
    """A point, a line or the edge of an area. A circle has its radius as well as points on it."""

    points: tuple[Vec2d, ...]
    closed: bool
    radius: float | None = None

    def transformed(self, transform: Transform) -> "Outline":
        """The outline moved by a transform. A circle that is stretched or sheared loses its radius."""
        a, b, c, d, tx, ty = transform
        points = tuple(Vec2d(a * x + c * y + tx, b * x + d * y + ty) for x, y in self.points)
        scale = math.hypot(a, b)
        stays_round = math.isclose(scale, math.hypot(c, d)) and math.isclose(scale**2, abs(a * d - b * c))
        return Outline(points, self.closed, self.radius * scale if self.radius and stays_round else None)


def rectangle(size: Vec2d) -> Outline:
    """A rectangle with its first corner at (0, 0)."""
    return Outline((Vec2d(0, 0), Vec2d(size.x, 0), size, Vec2d(0, size.y)), closed=True)


def box_round(points: Sequence[Vec2d]) -> BB:
    """The bounding box of some points."""
    xs, ys = zip(*points, strict=True)
    return BB(min(xs), min(ys), max(xs), max(ys))


def centre_of(outline: Outline) -> Vec2d:
    """The centroid of a closed outline, or else the middle of its bounding box."""
    box = box_round(outline.points)
    middle = Vec2d(box.left + box.right, box.bottom + box.top) / 2
    if not outline.closed:
        return middle
    points = [point - middle for point in outline.points]
    area = x = y = 0.0
    for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1], strict=True):
        cross = ax * by - ay * bx
        area, x, y = area + cross, x + (ax + bx) * cross, y + (ay + by) * cross
    centre = middle + Vec2d(x, y) / (3 * area) if area else middle
    # The loops of an outline that crosses itself cancel, which can throw the centroid anywhere.
    return centre if box.contains_vect(centre) else middle


def outline_of(fields: Record) -> Outline:
    """An object's shape, measured from its position and before rotation."""
    size = vector(fields, "width", "height")
    for key in PATHS:
        if key in fields:
            return _path(fields, key)
    if fields.get("point") or size == (0, 0):
        return Outline((Vec2d(0, 0),), closed=False)
    if 0 in size:
        return Outline((Vec2d(0, 0), size), closed=False)
    half = Vec2d(abs(size.x), abs(size.y)) / 2
    radius = half.x if half.x == half.y else None
    if fields.get("ellipse"):
        return Outline(_rounded_box(size / 2, half, half), True, radius)
    if fields.get("capsule"):
        return Outline(_rounded_box(size / 2, half, Vec2d(min(half), min(half))), True, radius)
    return rectangle(size)


def _path(fields: Record, key: str) -> Outline:
    records = xml_points(fields[key]) if isinstance(fields[key], str) else parts(fields, key)
    if not records:
        raise LevelError(f"its {key} has no points")
    points = [Vec2d(number(point, "x", None), number(point, "y", None)) for point in records]
    points = [point for point, _ in groupby(points)]  # A double click leaves a repeat.
    if key == "polygon" and len(points) > 1 and points[0] == points[-1]:
        points.pop()
    return Outline(tuple(points), closed=key == "polygon" and len(points) > 2)


def _rounded_box(middle: Vec2d, half: Vec2d, radii: Vec2d) -> tuple[Vec2d, ...]:
    """A box whose corners are quarter ellipses. When they meet, it is an ellipse."""
    needed = math.ceil(math.pi / 4 * math.sqrt(max(radii) / (2 * CURVE_TOLERANCE)))
    sides = min(max(needed, MIN_QUARTER_SIDES), MAX_QUARTER_SIDES)
    # Cosines are sines read backwards, so that the quarters meet exactly.
    sines = [math.sin(math.pi / 2 * step / sides) for step in range(sides + 1)]
    straight = half - radii
    arc = [
        (straight.x + radii.x * c, straight.y + radii.y * s) for c, s in zip(sines[::-1], sines, strict=True)
    ]
    side = arc + [(-x, y) for x, y in reversed(arc)]
    ring = side + [(-x, -y) for x, y in side]
    return tuple(middle + point for point in dict.fromkeys(ring))
