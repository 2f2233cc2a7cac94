"""What one search of the broad phase has found.

A "thing" is a RigidBody, numbered by its row, or one shape of the scenery, numbered on from the last row.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numpy.typing import NDArray

from ..arrays import NO_ROWS, Flags, Ints
from .bodies import Bodies
from .convex import Convexes, Outline
from .scenery import Scenery

Part = tuple[pymunk.Shape, Outline]
Shapes = tuple[pymunk.Shape, pymunk.Shape]


class Near(NamedTuple):
    """Pairs of a moving RigidBody and a thing."""

    rows: Ints
    things: Ints

    def where(self, wanted: Flags | Ints) -> "Near":
        return Near(self.rows[wanted], self.things[wanted])

    def swapped(self, swap: Flags) -> "Near":
        return Near(np.where(swap, self.things, self.rows), np.where(swap, self.rows, self.things))


NOT_NEAR = Near(NO_ROWS, NO_ROWS)


class ShapePairs(NamedTuple):
    """Pairs of things, broken down into the pairs of their solid shapes that may collide."""

    near: Ints
    """Which pair of things each comes from."""
    shapes: list[Shapes]
    ours: Convexes
    theirs: Convexes


class Things:
    def __init__(self, bodies: Bodies, pieces: list[tuple[Scenery, Ints]]) -> None:
        """`pieces` are the shapes found in each set of scenery."""
        self._entries, self._pieces = bodies.entries, [each for each in pieces if len(each[1])]
        self.rows: Ints = self.extended(bodies.rows, lambda scenery: scenery.rows)
        """The RigidBody row that each thing belongs to, or -1."""

    def extended(
        self, of_rows: NDArray[Any], of_scenery: Callable[[Scenery], NDArray[Any]] | float
    ) -> NDArray[Any]:
        """An array for the rows, with a value for each piece: a constant, or that of its body in the scenery."""
        if not self._pieces:
            return of_rows
        more = [
            of_scenery(scenery)[scenery.body_of[found]]
            if callable(of_scenery)
            else np.full(len(found), of_scenery)
            for scenery, found in self._pieces
        ]
        return np.concatenate((of_rows, *more))

    def solids(self, thing: int) -> list[Part]:
        if thing < len(self._entries):
            return self._entries[thing].solids()
        shape, outline = self._piece(thing)
        return [] if shape.sensor else [(shape, outline)]

    def outlines(self, thing: int) -> tuple[Outline, ...]:
        """Those of its sensors too."""
        return self._entries[thing].outlines if thing < len(self._entries) else (self._piece(thing)[1],)

    def _piece(self, thing: int) -> Part:
        place = thing - len(self._entries)
        for scenery, found in self._pieces:
            if place < len(found):
                return scenery.shapes[found.item(place)], scenery.outlines[found.item(place)]
            place -= len(found)
        raise IndexError(thing)

    def shape_pairs(self, near: Near) -> ShapePairs | None:
        rows, things = near.rows.tolist(), near.things.tolist()
        parts = {
            thing: [(shape, outline, shape.filter) for shape, outline in self.solids(thing)]
            for thing in {*rows, *things}
        }
        found = [
            (k, (own, other), own_outline, other_outline)
            for k, (row, thing) in enumerate(zip(rows, things, strict=True))
            for own, own_outline, own_filter in parts[row]
            for other, other_outline, other_filter in parts[thing]
            if not own_filter.rejects_collision(other_filter)
        ]
        if not found:
            return None
        sources, shapes, ours, theirs = map(list, zip(*found, strict=True))
        return ShapePairs(np.array(sources), shapes, Convexes.of(ours), Convexes.of(theirs))
