"""Outlines and merged tiles as pymunk shapes, each set on a static body of its own."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pymunk
from pymunk import Transform, Vec2d

from .convex import convex_pieces
from .errors import LevelError
from .merging import Piece, merge
from .objects import ReadObject


def object_shapes(read: ReadObject, body: pymunk.Body, line_radius: float) -> list[pymunk.Shape]:
    """Put `body` at the object's centre and give it the object's shapes. Raises CrossingError."""
    item = read.item
    if len(item.outline) == 1:
        raise LevelError(f"it is only a point, and {item.kind} needs an area or a line")
    body.position = item.centre
    if read.tile_shapes:
        pieces = list(merge([(outline, np.zeros((1, 2))) for outline in read.tile_shapes], seamless=False))
    elif item.radius:
        pieces = [Piece([item.centre], item.radius)]
    elif item.closed:
        pieces = [Piece([*corners]) for corners in convex_pieces(item.outline)]
    else:
        return _chain(body, [point - item.centre for point in item.outline], line_radius)
    if not pieces:
        raise LevelError("its polygon has no area; draw a line as a polyline")
    return piece_shapes(pieces, body, Transform.translation(*-item.centre), line_radius)


def piece_shapes(
    pieces: Iterable[Piece], body: pymunk.Body, to_body: Transform, line_radius: float
) -> list[pymunk.Shape]:
    """A shape for each piece. If there are circles, `to_body` must keep them round."""
    shapes: list[pymunk.Shape] = []
    for points, radius in pieces:
        if radius:
            shapes.append(pymunk.Circle(body, radius * to_body.a, to_body @ points[0]))
        elif len(points) == 2:
            shapes.append(pymunk.Segment(body, to_body @ points[0], to_body @ points[1], line_radius))
        else:
            shapes.append(pymunk.Poly(body, points, to_body))
    return shapes


def _chain(body: pymunk.Body, points: list[Vec2d], radius: float) -> list[pymunk.Shape]:
    # Without neighbours, whatever slides along the line hits each joint. A free end is its own neighbour.
    loop = len(points) > 3 and points[0] == points[-1]
    padded = [points[-2], *points, points[1]] if loop else [points[0], *points, points[-1]]
    segments: list[pymunk.Shape] = []
    for index, (a, b) in enumerate(pairwise(points)):
        segment = pymunk.Segment(body, a, b, radius)
        segment.set_neighbors(padded[index], padded[index + 3])
        segments.append(segment)
    return segments
