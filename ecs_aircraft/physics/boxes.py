"""Finds which of many boxes overlap which of many others."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors, spread


@dataclass(slots=True)
class Boxes:
    """Axis-aligned boxes. `half` holds half the width and, as its imaginary part, half the height."""

    centre: Vectors
    half: Vectors

    def __len__(self) -> int:
        return len(self.centre)

    @classmethod
    def round(cls, centre: Vectors, radius: Floats) -> "Boxes":
        return cls(centre, radius + 1j * radius)

    @classmethod
    def of(cls, boxes: list[tuple[complex, complex]]) -> "Boxes":
        return cls(*np.array(boxes, complex).reshape(-1, 2).T.copy())

    def placed(self, position: Vectors, angle: Floats) -> "Boxes":
        """The boxes round these, once turned and moved."""
        turn = np.exp(1j * angle)
        half = np.abs(turn.real) * self.half + np.abs(turn.imag) * 1j * self.half.conj()
        return Boxes(self.centre * turn + position, half)

    def __add__(self, other: "Boxes") -> "Boxes":
        return Boxes(np.concatenate((self.centre, other.centre)), np.concatenate((self.half, other.half)))

    def grown(self, margin: Floats | float) -> "Boxes":
        return Boxes(self.centre, self.half + margin * (1 + 1j))

    def within(self, other: "Boxes") -> bool:
        offset = np.abs((self.centre - other.centre).view(float))
        return not np.count_nonzero(offset > (other.half - self.half).view(float))

    def overlap(self, rows: Ints, other: "Boxes", other_rows: Ints) -> Flags:
        offset = self.centre[rows] - other.centre[other_rows]
        reach = self.half[rows] + other.half[other_rows]
        return (np.abs(offset.real) <= reach.real) & (np.abs(offset.imag) <= reach.imag)


NO_BOXES = Boxes(np.zeros(0, complex), np.zeros(0, complex))


class Neighbours:
    """Searches among boxes with room to move, and again only when one has used that room up."""

    def __init__(self, among_themselves: bool = False) -> None:
        """With `among_themselves`, the second set begins with the first, and each such pair comes once."""
        self._among_themselves = among_themselves
        self._roomy = NO_BOXES, NO_BOXES
        self._candidates = NO_ROWS, NO_ROWS

    def pairs(self, a: Boxes, b: Boxes, room_a: Floats | float, room_b: Floats | float) -> tuple[Ints, Ints]:
        """The rows of `a` and of `b` that overlap."""
        roomy_a, roomy_b = self._roomy
        if (len(a), len(b)) != (len(roomy_a), len(roomy_b)) or not (a.within(roomy_a) and b.within(roomy_b)):
            self._roomy = a.grown(room_a), b.grown(room_b)
            i, j = overlapping(*self._roomy)
            self._candidates = (i[i < j], j[i < j]) if self._among_themselves else (i, j)
        i, j = self._candidates
        if len(i):
            near = a.overlap(i, b, j)
            return i[near], j[near]
        return i, j


def overlapping(a: Boxes, b: Boxes) -> tuple[Ints, Ints]:
    """Cuts the plane into strips that share out `a` evenly, and sweeps along each. Sorted by `a`, then `b`."""
    if not len(a) or not len(b):
        return NO_ROWS, NO_ROWS
    per_strip = 2 * math.isqrt(len(a)) + 8
    edges = np.sort(a.centre.imag)[per_strip::per_strip]
    extent = float((a.centre - a.half).real.min()) - 1, float((a.centre + a.half).real.max()) + 1
    of_a, of_b = _Spans(a, edges, extent), _Spans(b, edges, extent)
    i, j = of_a.covering(of_b, ties=True)
    j2, i2 = of_b.covering(of_a, ties=False)
    i, j = np.concatenate((i, i2)), np.concatenate((j, j2))
    once = of_a.lowest[i] | of_b.lowest[j]  # a pair that shares several strips counts in the first
    i, j = of_a.rows[i[once]], of_b.rows[j[once]]
    near = a.overlap(i, b, j)
    return np.divmod(np.sort(i[near] * len(b) + j[near]), len(b))


class _Spans:
    """Each box's stretch of each strip, with the strips laid end to end."""

    def __init__(self, boxes: Boxes, edges: Floats, extent: tuple[float, float]) -> None:
        low, high = boxes.centre - boxes.half, boxes.centre + boxes.half
        first = edges.searchsorted(low.imag)
        rows, place = spread(edges.searchsorted(high.imag) - first + 1)
        origin = (first[rows] + place) * (extent[1] - extent[0] + 1) - extent[0]
        left, right = (origin + side.real.clip(*extent)[rows] for side in (low, high))
        order = left.argsort()
        self.rows, self.lowest, self.left, self.right = (
            rows[order],
            place[order] == 0,
            left[order],
            right[order],
        )

    def covering(self, other: "_Spans", ties: bool) -> tuple[Ints, Ints]:
        """The pairs in which `other`'s span begins inside ours."""
        begin = other.left.searchsorted(self.left, "left" if ties else "right")
        ours, place = spread(other.left.searchsorted(self.right, "right") - begin)
        return ours, begin[ours] + place
