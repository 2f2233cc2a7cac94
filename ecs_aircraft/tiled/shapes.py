"""An object's outline as pymunk shapes."""

from itertools import pairwise

import pymunk
from pymunk import Vec2d

from .convex import convex_pieces
from .errors import LevelError
from .level import LevelObject


def shapes_of(item: LevelObject, line_radius: float) -> tuple[pymunk.Body, list[pymunk.Shape]]:
    """A static body at the object's centre, and its shapes. Raises CrossingError."""
    if len(item.outline) == 1:
        raise LevelError(f"it is only a point, and {item.kind} needs an area or a line")
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position = item.centre
    if item.radius:
        return body, [pymunk.Circle(body, item.radius)]
    if not item.closed:
        return body, _segments(body, [point - item.centre for point in item.outline], line_radius)
    pieces = convex_pieces(item.outline)
    if not pieces:
        raise LevelError("its polygon has no area; draw a line as a polyline")
    return body, [pymunk.Poly(body, [point - item.centre for point in piece]) for piece in pieces]


def _segments(body: pymunk.Body, points: list[Vec2d], radius: float) -> list[pymunk.Shape]:
    # Without neighbours, whatever slides along the line hits each joint. A free end is its own neighbour.
    loop = len(points) > 3 and points[0] == points[-1]
    padded = [points[-2], *points, points[1]] if loop else [points[0], *points, points[-1]]
    segments: list[pymunk.Shape] = []
    for index, (a, b) in enumerate(pairwise(points)):
        segment = pymunk.Segment(body, a, b, radius)
        segment.set_neighbors(padded[index], padded[index + 3])
        segments.append(segment)
    return segments
