"""Arrays of bounding boxes, and sweep-and-prune to find those that overlap."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import NO_ROWS, Flags, Floats, Ints, Vectors, some, spread

_BOTH = np.array(1 + 1j)
MIN_BUNDLED_BOXES, BUNDLE_SIZE = 512, 32
"""A set of at least this many boxes is searched in bundles of neighbours."""
MAX_BRUTE_FORCE_PAIRS = 30_000
"""Up to this many pairs, testing them all is quicker than sorting the boxes."""


@dataclass
class Boxes:
    """Axis-aligned boxes. `half` holds half the width and, as its imaginary part, half the height."""

    centre: Vectors
    half: Vectors

    def __len__(self) -> int:
        return len(self.centre)

    @classmethod
    def round(cls, centre: Vectors, radius: Floats) -> "Boxes":
        return cls(centre, radius * _BOTH)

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
        return Boxes(self.centre, self.half + margin * _BOTH)

    def swept(self, speed: Floats, seconds: float) -> "Boxes":
        """Grown by how far each moves in `seconds`. If none moves it returns `self`, which spares a search."""
        return self.grown(speed * seconds) if np.count_nonzero(speed) else self

    def take(self, rows: Ints) -> "Boxes":
        return Boxes(self.centre[rows], self.half[rows])

    def outside(self, other: "Boxes") -> Ints:
        """The rows that do not lie within the same row of `other`."""
        offset = np.abs((self.centre - other.centre).view(float))
        beyond = offset > (other.half - self.half).view(float)
        return (beyond[::2] | beyond[1::2]).nonzero()[0] if some(beyond) else NO_ROWS

    def overlap(self, rows: Ints, other: "Boxes", other_rows: Ints) -> Flags:
        offset = self.centre[rows] - other.centre[other_rows]
        reach = self.half[rows] + other.half[other_rows]
        return (np.abs(offset.real) <= reach.real) & (np.abs(offset.imag) <= reach.imag)

    def search(self, others: "Boxes") -> tuple[Ints, Ints]:
        """As `overlapping(others, self)`, but quick for many boxes that are searched again and again."""
        if len(self) < MIN_BUNDLED_BOXES:
            return overlapping(others, self)
        order, bundles = self._bundles
        i, bundle = overlapping(others, bundles)
        i, j = i.repeat(BUNDLE_SIZE), (bundle[:, None] * BUNDLE_SIZE + np.arange(BUNDLE_SIZE)).ravel()
        i, j = i[j < len(order)], order[j[j < len(order)]]
        near = others.overlap(i, self, j)
        return i[near], j[near]

    @cached_property
    def _bundles(self) -> tuple[Ints, "Boxes"]:
        """An order that puts neighbours together, and the box round each BUNDLE_SIZE of them."""
        strip, per_strip = np.empty(len(self), np.int64), BUNDLE_SIZE * math.isqrt(len(self) // BUNDLE_SIZE)
        strip[self.centre.imag.argsort(kind="stable")] = np.arange(len(self)) // per_strip
        order = np.lexsort((self.centre.imag, self.centre.real, strip))
        firsts = np.arange(0, len(self), BUNDLE_SIZE)

        def per_bundle(extreme: np.ufunc, corners: Vectors) -> Vectors:
            return extreme.reduceat(corners[order].view(float).reshape(-1, 2), firsts).view(complex).ravel()

        low = per_bundle(np.minimum, self.centre - self.half)
        high = per_bundle(np.maximum, self.centre + self.half)
        return order, Boxes((low + high) / 2, (high - low) / 2)


NO_BOXES = Boxes(np.zeros(0, complex), np.zeros(0, complex))


def overlapping(a: Boxes, b: Boxes) -> tuple[Ints, Ints]:
    """The rows of `a` and of `b` that overlap, sorted by `a` and then `b`.

    It cuts the plane into strips that each hold about as many of `a`, and sweeps along each strip.
    """
    if not len(a) or not len(b):
        return NO_ROWS, NO_ROWS
    if len(a) * len(b) <= MAX_BRUTE_FORCE_PAIRS:
        left, right = (b.centre - b.half).real.copy(), (b.centre + b.half).real.copy()
        in_line = ((a.centre - a.half).real[:, None] <= right) & ((a.centre + a.half).real[:, None] >= left)
        i, j = np.divmod(in_line.ravel().nonzero()[0], len(b))
        near = a.overlap(i, b, j)
        return i[near], j[near]
    strips = _strips(a)
    of_a, of_b = _Intervals(a, *strips), _Intervals(b, *strips)
    i, j = of_a.covering(of_b, ties=True)
    j2, i2 = of_b.covering(of_a, ties=False)
    i, j = np.concatenate((i, i2)), np.concatenate((j, j2))
    once = of_a.lowest[i] | of_b.lowest[j]  # a pair that shares several strips counts in the first
    i, j = of_a.rows[i[once]], of_b.rows[j[once]]
    near = a.overlap(i, b, j)
    return np.divmod(np.sort(i[near] * len(b) + j[near]), len(b))


def overlapping_one_another(boxes: Boxes) -> tuple[Ints, Ints]:
    """As `overlapping(boxes, boxes)` in half the time, with each pair once, the lower row first, and in no order."""
    if len(boxes) ** 2 <= MAX_BRUTE_FORCE_PAIRS:
        i, j = overlapping(boxes, boxes)
        return i[i < j], j[i < j]
    spans = _Intervals(boxes, *_strips(boxes))
    i, j = spans.following(np.arange(1, len(spans.left) + 1), spans)
    once = spans.lowest[i] | spans.lowest[j]
    i, j = spans.rows[i[once]], spans.rows[j[once]]
    near = boxes.overlap(i, boxes, j)
    return np.minimum(i, j)[near], np.maximum(i, j)[near]


def _strips(boxes: Boxes) -> tuple[Floats, tuple[float, float]]:
    """The edges between the strips, and how far they reach to the left and the right."""
    per_strip = 2 * math.isqrt(len(boxes)) + 8
    edges = np.sort(boxes.centre.imag)[per_strip::per_strip]
    if len(edges) > 1:  # a pair is found in each strip that it shares, so none is thinner than most boxes
        usual = 2 * np.partition(boxes.half.imag, len(boxes) // 2)[len(boxes) // 2]
        if usual > 0:
            edges = edges[np.diff(edges // usual, prepend=-np.inf) > 0]
    left, right = (boxes.centre - boxes.half).real.min(), (boxes.centre + boxes.half).real.max()
    return edges, (float(left) - 1, float(right) + 1)


class _Intervals:
    """Each box's stretch of each strip, with the strips laid end to end."""

    def __init__(self, boxes: Boxes, edges: Floats, extent: tuple[float, float]) -> None:
        low, high = boxes.centre - boxes.half, boxes.centre + boxes.half
        first = edges.searchsorted(low.imag)
        rows, place = spread(edges.searchsorted(high.imag) - first + 1)
        origin = (first[rows] + place) * (extent[1] - extent[0] + 1) - extent[0]
        left, right = (origin + side.real.clip(*extent)[rows] for side in (low, high))
        order = left.argsort()
        self.rows, self.lowest = rows[order], place[order] == 0
        self.left, self.right = left[order], right[order]

    def covering(self, other: "_Intervals", ties: bool) -> tuple[Ints, Ints]:
        """The pairs in which `other`'s span begins inside ours."""
        return self.following(other.left.searchsorted(self.left, "left" if ties else "right"), other)

    def following(self, begin: Ints, other: "_Intervals") -> tuple[Ints, Ints]:
        """Each of ours with those of `other`, from its number in `begin` on, that begin before ours ends."""
        ours, place = spread(other.left.searchsorted(self.right, "right") - begin)
        return ours, begin[ours] + place
