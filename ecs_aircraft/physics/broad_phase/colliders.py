"""What one search of the broad phase has found.

Here a "collider" is a whole RigidBody, numbered by its row, or one passive shape (a "piece"), numbered on from the
last row.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numpy.typing import NDArray

from ...arrays import NO_ROWS, Flags, Ints
from ..bodies.bodies import Bodies
from ..narrow_phase.convex import ConvexBatch
from ..narrow_phase.outline import Outline, Part, solid_parts
from ..pymunk_glue.private import filters_collide, solid_filter
from .passive_shapes import PassiveShapes
from .sweep_and_prune import NO_BOXES, Boxes

Shapes = tuple[pymunk.Shape, pymunk.Shape]


class CandidatePairs(NamedTuple):
    """Pairs of a moving RigidBody and a collider."""

    rows: Ints
    colliders: Ints

    def where(self, wanted: Flags | Ints) -> "CandidatePairs":
        return CandidatePairs(self.rows[wanted], self.colliders[wanted])

    def swapped(self, swap: Flags) -> "CandidatePairs":
        return CandidatePairs(
            np.where(swap, self.colliders, self.rows), np.where(swap, self.rows, self.colliders)
        )


NO_CANDIDATES = CandidatePairs(NO_ROWS, NO_ROWS)


class ShapePairs(NamedTuple):
    """Pairs of colliders, broken down into the pairs of their solid shapes that may collide."""

    source: Ints
    """Which pair of colliders each comes from."""
    shapes: list[Shapes]
    ours: ConvexBatch
    theirs: ConvexBatch


class Colliders:
    """Looks up the shapes and values of the colliders of one search, by their numbers."""

    def __init__(self, bodies: Bodies, pieces: list[tuple[PassiveShapes, Ints]]) -> None:
        """`pieces` are the shapes found in each set of passive shapes."""
        self._entries, self._pieces = bodies.entries, [each for each in pieces if len(each[1])]
        self.rows: Ints = self.per_collider(bodies.rows, lambda passive: passive.rows)
        """The RigidBody row that each collider belongs to, or -1."""

    def per_collider(
        self, of_rows: NDArray[Any], of_passive: Callable[[PassiveShapes], NDArray[Any]] | float
    ) -> NDArray[Any]:
        """An array for the rows, with a value for each piece: a constant, or that of the piece's body."""
        if not self._pieces:
            return of_rows
        more = [
            of_passive(passive)[passive.body_of[found]]
            if callable(of_passive)
            else np.full(len(found), of_passive)
            for passive, found in self._pieces
        ]
        return np.concatenate((of_rows, *more))

    def piece_boxes(self) -> Boxes:
        """The bounding box of each piece."""
        return sum((passive.boxes.take(found) for passive, found in self._pieces), NO_BOXES)

    def parts(self, collider: int) -> Iterable[Part]:
        if collider < len(self._entries):
            entry = self._entries[collider]
            return zip(entry.shapes, entry.outlines, strict=True)
        return [self._piece(collider)]

    def parts_of(self, colliders: Ints) -> tuple[Ints, list[pymunk.Shape], list[Outline]]:
        """The parts of many colliders, and for each part the place in `colliders` that it comes from."""
        first = len(self._entries)
        places = (colliders < first).nonzero()[0]
        entries = list(map(self._entries.__getitem__, colliders[places].tolist()))
        sources = [places.repeat([len(entry.shapes) for entry in entries])]
        shapes = [shape for entry in entries for shape in entry.shapes]
        outlines = [outline for entry in entries for outline in entry.outlines]
        for passive, found in self._pieces:
            sources.append(((colliders >= first) & (colliders < first + len(found))).nonzero()[0])
            pieces = found[colliders[sources[-1]] - first].tolist()
            shapes += map(passive.shapes.__getitem__, pieces)
            outlines += map(passive.outlines.__getitem__, pieces)
            first += len(found)
        return np.concatenate(sources), shapes, outlines

    def solids(self, collider: int) -> list[Part]:
        return solid_parts(self.parts(collider))

    def _piece(self, collider: int) -> Part:
        place = collider - len(self._entries)
        for passive, found in self._pieces:
            if place < len(found):
                return passive.shapes[found.item(place)], passive.outlines[found.item(place)]
            place -= len(found)
        raise IndexError(collider)

    def shape_pairs(self, candidates: CandidatePairs) -> ShapePairs | None:
        rows, colliders = candidates.rows.tolist(), candidates.colliders.tolist()
        parts = {
            collider: [
                (shape, outline, bits)
                for shape, outline in self.parts(collider)
                if (bits := solid_filter(shape))
            ]
            for collider in {*rows, *colliders}
        }
        found = [
            (k, (own, other), own_outline, other_outline)
            for k, (row, collider) in enumerate(zip(rows, colliders, strict=True))
            for own, own_outline, own_filter in parts[row]
            for other, other_outline, other_filter in parts[collider]
            if filters_collide(own_filter, other_filter)
        ]
        if not found:
            return None
        sources, shapes, ours, theirs = map(list, zip(*found, strict=True))
        return ShapePairs(np.array(sources), shapes, ConvexBatch.of(ours), ConvexBatch.of(theirs))
