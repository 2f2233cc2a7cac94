"""Cuts an outline into triangles by clipping ears.

pymunk's `convex_decomposition` rejects one winding. This takes either, and also what snapping to a grid
produces: points in line, spikes, and outlines that touch themselves, such as a lake drawn round an island.
"""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np
from pymunk import Vec2d

from .errors import LevelError

# Relative rounding error that rotating an outline leaves in a coordinate, with a wide margin.
ROUNDING = 1e-13
MAX_CORNERS = 30_000
MAX_EDGE_TESTS = 3_000_000
"""A coast needs a few dozen for each corner. Thousands of long edges side by side, as in a comb, need far more."""


class CrossingError(Exception):
    """The outline crosses itself."""

    def __init__(self, point: Vec2d) -> None:
        self.point = point


class Corners:
    """An outline's points, by index, and which way any three of them turn."""

    def __init__(self, points: Sequence[Vec2d]) -> None:
        self.points = points
        self.xs, self.ys = [point.x for point in points], [point.y for point in points]
        span = max(max(self.xs) - min(self.xs), max(self.ys) - min(self.ys))
        self._straight = ROUNDING * span * max(map(abs, self.xs + self.ys))

    def area(self, a: int, b: int, c: int) -> float:
        """Twice the signed area of a triangle."""
        xs, ys = self.xs, self.ys
        return (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a])

    def turn(self, a: int, b: int, c: int) -> int:
        """1 if c is to the left of the line from a to b, −1 if to the right, 0 if on it."""
        area = self.area(a, b, c)
        return (area > self._straight) - (area < -self._straight)


def triangulate(corners: Corners) -> list[tuple[int, int, int]]:
    """Triangles, each turning left, that cover the outline exactly. Raises CrossingError."""
    if len(corners.points) > MAX_CORNERS:
        raise LevelError(
            f"its polygon has {len(corners.points):,} points, and the limit is {MAX_CORNERS:,}: split it"
        )
    ring = _Ring(corners)
    ring.refuse_crossings()
    triangles = []
    while len(ring) > 2:
        size = len(ring)
        # The shortest cut first avoids slivers and gives triangles that merge into few pieces.
        queue = [ring.cut(b) for b in ring.after]
        heapq.heapify(queue)
        while queue and len(ring) > 2:
            _, a, b, c = heapq.heappop(queue)
            if ring.before.get(b) != a or ring.after[b] != c:
                continue
            turn = corners.turn(a, b, c)
            if turn > 0 and ring.is_empty_and_inside(a, b, c):
                triangles.append((a, b, c))
            elif turn != 0:
                continue
            ring.remove(b)
            heapq.heappush(queue, ring.cut(a))
            heapq.heappush(queue, ring.cut(c))
        if len(ring) == size:
            # What is left is inside out: the outline crossed itself exactly at one of its points.
            raise CrossingError(_Ring(corners).meeting_point())
    return triangles


class _Ring:
    """What is left of the outline, with its inside on the left. An edge is indexed by its first corner."""

    def __init__(self, corners: Corners) -> None:
        self._corners, self._edge_tests = corners, 0
        order = list(range(len(corners.points)))
        if sum(corners.area(0, b, b + 1) for b in order[:-1]) < 0:
            order.reverse()
        self.after = dict(zip(order, order[1:] + order[:1], strict=True))
        self.before = {b: a for a, b in self.after.items()}
        # Each edge's least x, y, −x and −y, so that one comparison finds the edges that meet a box.
        self._boxes = np.empty((4, len(order)))
        for a in order:
            self._measure(a)

    def __len__(self) -> int:
        return len(self.after)

    def cut(self, b: int) -> tuple[float, int, int, int]:
        """The squared length of the cut that would remove corner `b`, or -1 if it is straight; and the triangle."""
        a, c = self.before[b], self.after[b]
        length = self._corners.points[a].get_distance_squared(self._corners.points[c])
        return length if self._corners.turn(a, b, c) else -1.0, a, b, c

    def remove(self, b: int) -> None:
        a, c = self.before.pop(b), self.after.pop(b)
        self.after[a], self.before[c] = c, a
        self._boxes[:, b] = np.inf
        self._measure(a)

    def refuse_crossings(self) -> None:
        turn, area, points = self._corners.turn, self._corners.area, self._corners.points
        for a, b in self.after.items():
            for p, q in self._edges_near(a, b):
                if turn(a, b, p) * turn(a, b, q) < 0 and turn(p, q, a) * turn(p, q, b) < 0:
                    part = area(p, q, a) / (area(p, q, a) - area(p, q, b))
                    raise CrossingError(points[a].interpolate_to(points[b], part))

    def meeting_point(self) -> Vec2d:
        """A corner that some other edge passes through."""
        turn = self._corners.turn
        meetings = (
            b for b in self.after for p, q in self._edges_near(b) if b not in (p, q) and not turn(p, q, b)
        )
        return self._corners.points[next(meetings, 0)]

    def is_empty_and_inside(self, a: int, b: int, c: int) -> bool:
        turn = self._corners.turn
        touched = False
        for p, q in self._edges_near(a, b, c):
            if p in (a, b):
                continue
            beyond = any(turn(u, v, p) <= 0 and turn(u, v, q) <= 0 for u, v in ((a, b), (b, c), (c, a)))
            if not beyond and {1, -1} <= {turn(p, q, a), turn(p, q, b), turn(p, q, c)}:
                return False
            touched = touched or turn(p, q, b) == 0
        # Where the outline runs back over itself, the left of an edge may be outside.
        return not touched or self._winding(a, b, c) > 0

    def _winding(self, a: int, b: int, c: int) -> int:
        """How many times the outline goes round the middle of a triangle."""
        points = self._corners.points
        middle = (points[a] + points[b] + points[c]) / 3
        winding = 0
        for p, q in self._edges_in(middle.x, middle.y, np.finfo(float).max, middle.y):
            direction = (points[q].y > middle.y) - (points[p].y > middle.y)
            if direction * (points[q] - points[p]).cross(middle - points[p]) > 0:
                winding += direction
        return winding

    def _edges_near(self, *corners: int) -> Iterator[tuple[int, int]]:
        xs, ys = zip(*(self._corners.points[corner] for corner in corners), strict=True)
        return self._edges_in(min(xs), min(ys), max(xs), max(ys))

    def _edges_in(self, left: float, low: float, right: float, high: float) -> Iterator[tuple[int, int]]:
        meets = (self._boxes <= [[right], [high], [-left], [-low]]).all(axis=0)
        for p in np.flatnonzero(meets).tolist():
            self._edge_tests += 1
            if self._edge_tests > MAX_EDGE_TESTS:
                raise LevelError(
                    f"its polygon is too intricate: cutting it up takes over {MAX_EDGE_TESTS:,} tests of one edge "
                    "against another. Simplify it or split it"
                )
            yield p, self.after[p]

    def _measure(self, a: int) -> None:
        (ax, ay), (bx, by) = self._corners.points[a], self._corners.points[self.after[a]]
        self._boxes[:, a] = min(ax, bx), min(ay, by), -max(ax, bx), -max(ay, by)
