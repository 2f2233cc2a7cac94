"""Derives the sea from the islands.

A Tiled polygon has no holes, so the map draws `land` and everything else is cut into trapezoids here.
"""

from itertools import pairwise

import pymunk
from pymunk import BB, Vec2d

import ecs_aircraft as air

from .geometry import Outline, box_round, clockwise, edges

Edge = tuple[Vec2d, Vec2d]


def sea_round(islands: list[Outline], bounds: BB, space: pymunk.Space) -> air.BoundaryZone:
    shapes = [pymunk.Poly(space.static_body, corners) for corners in _trapezoids(islands, bounds)]
    return air.BoundaryZone(list(shapes), air.ZoneType.WATER)


def _trapezoids(islands: list[Outline], bounds: BB) -> list[list[tuple[float, float]]]:
    box = bounds.merge(box_round([point for island in islands for point in island]))
    shores = [edge for island in islands for edge in edges(clockwise(island))]
    west = (Vec2d(box.left - 1, box.bottom), Vec2d(box.left - 1, box.top))
    east = (Vec2d(box.right + 1, box.top), Vec2d(box.right + 1, box.bottom))
    # A stretch of water between the same two shores stays one piece, however many rows cut across it.
    stretches: dict[tuple[Edge, Edge], list[list[float]]] = {}
    shores.sort(key=lambda edge: -min(edge[0].y, edge[1].y))
    crossed: list[Edge] = []
    for top, bottom in pairwise(sorted({box.bottom, box.top, *(a.y for a, _ in shores)})):
        y = (top + bottom) / 2
        while shores and min(shores[-1][0].y, shores[-1][1].y) < y:
            crossed.append(shores.pop())
        crossed = sorted((e for e in crossed if e[0].y > y or e[1].y > y), key=lambda e: _x_at(e, y))
        depth = 1
        for left, right in pairwise([west, *crossed, east]):
            depth += -1 if left[1].y > left[0].y else 1  # A clockwise shore runs down where land ends.
            if depth == 0:
                spans = stretches.setdefault((left, right), [[top, top]])
                if spans[-1][1] != top:
                    spans.append([top, top])
                spans[-1][1] = bottom
    return [
        [(_x_at(side, y), y) for side in sides for y in span]
        for sides, spans in stretches.items()
        for span in spans
    ]


def _x_at(edge: Edge, y: float) -> float:
    (ax, ay), (bx, by) = edge
    return ax + (y - ay) * (bx - ax) / (by - ay)
