"""Plane geometry for outlines and headings."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pymunk import BB, Vec2d

Outline = Sequence[Vec2d]


def turn(start: float, end: float) -> float:
    """The shorter way from one heading to another, in radians."""
    return math.remainder(end - start, math.tau)


def edges(outline: Outline) -> list[tuple[Vec2d, Vec2d]]:
    return list(zip(outline, [*outline[1:], outline[0]], strict=True))


def area(outline: Outline) -> float:
    """Positive for an outline that runs clockwise on the screen."""
    return sum(ax * by - ay * bx for (ax, ay), (bx, by) in edges(outline)) / 2


def clockwise(outline: Outline) -> Outline:
    return outline if area(outline) > 0 else outline[::-1]


def perimeter(outline: Outline) -> float:
    return sum(abs(b - a) for a, b in edges(outline))


def round_outline(outline: Outline, metres: NDArray[np.float64]) -> NDArray[np.complex128]:
    """The points, x + yj, that lie so far round an outline from its first corner."""
    ring = np.array([complex(*point) for point in (*outline, outline[0])])
    along = np.concatenate([[0], abs(np.diff(ring)).cumsum()])
    return np.asarray(np.interp(metres % along[-1], along, ring))


def box_round(points: Outline) -> BB:
    xs, ys = zip(*points, strict=True)
    return BB(min(xs), min(ys), max(xs), max(ys))


def size_of(box: BB) -> Vec2d:
    return Vec2d(box.right - box.left, box.top - box.bottom)


def contains(outline: Outline, point: Vec2d) -> bool:
    x, y = point
    crossings = sum(
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in edges(outline)
    )
    return crossings % 2 == 1


def long_axis(outline: Outline) -> tuple[Vec2d, Vec2d, float]:
    """The two ends of a shape's centre line, parallel to its longest side, and its width."""
    along = max((b - a for a, b in edges(outline)), key=abs).normalized()
    across = along.perpendicular()
    box = box_round([Vec2d(point.dot(along), point.dot(across)) for point in outline])
    middle = across * box.center().y
    return middle + along * box.left, middle + along * box.right, box.top - box.bottom
