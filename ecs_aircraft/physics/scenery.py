"""The shapes that a moving RigidBody can run into, other than another's: walls, buildings, the game's own."""

from typing import NamedTuple

import numpy as np
import pymunk

from ..arrays import NO_ROWS, Floats, Ints, Vectors, some
from .bodies import Bodies
from .broad_phase import NO_BOXES, Boxes
from .convex import Outline, outline_of


class _Piece(NamedTuple):
    outline: Outline
    body_id: int
    moves: bool


class Scenery:
    """The arrays have a row for each shape."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._pieces: dict[pymunk.Shape, _Piece] = {}
        self.shapes: list[pymunk.Shape] = []
        self.outlines: list[Outline] = []
        self.slots: Ints = NO_ROWS
        self.rows: Ints = NO_ROWS
        """The RigidBody row of each shape's body, or -1."""
        self.position: Vectors = np.zeros(0, complex)
        self.velocity: Vectors = np.zeros(0, complex)
        self.angle: Floats = np.zeros(0)
        self.spin: Floats = np.zeros(0)
        self.speed: Floats = np.zeros(0)
        """Of each shape's fastest point."""
        self.boxes = self._local = NO_BOXES
        self._body_ids: Ints = NO_ROWS
        self._moves = self._extent = np.zeros(0)

    def relist(self, shapes: list[pymunk.Shape], changed: set[pymunk.Shape]) -> None:
        if shapes != self.shapes or not changed.isdisjoint(shapes):
            known = self._pieces
            self._pieces = {
                shape: known[shape] if shape in known and shape not in changed else _measure(shape)
                for shape in shapes
            }
            pieces = self._pieces.values()
            self.shapes, self.outlines = shapes, [piece.outline for piece in pieces]
            self._local, self.boxes = Boxes.of([outline.box for outline in self.outlines]), NO_BOXES
            self._extent = np.abs(self._local.centre) + np.abs(self._local.half)
            self._body_ids = np.array([piece.body_id for piece in pieces], np.int64)
            self._moves = np.array([piece.moves for piece in pieces], float)
            self.position = self.velocity = np.zeros(len(shapes), complex)
            self.angle = self.spin = self.speed = np.zeros(len(shapes))
        bodies = self._bodies
        self.slots = bodies.batch_state.slots(self._body_ids)
        row_in_slot = np.full(len(bodies.batch_state.angle) + 1, -1)
        row_in_slot[bodies.slots] = np.arange(len(bodies.slots))
        self.rows = np.where(self.slots >= 0, row_in_slot[self.slots], -1)

    def follow(self) -> None:
        """Move with the bodies. Static ones are watched too, since games do move them."""
        if not self.shapes:
            return
        now, slots = self._bodies.batch_state, self.slots
        position, angle = now.position[slots], now.angle[slots]
        if self.boxes is NO_BOXES or some((position != self.position) | (angle != self.angle)):
            # A NaN in one of the game's bodies is not ours to raise, but it must not spoil the search.
            self.position, self.angle = np.nan_to_num(position), np.nan_to_num(angle)
            self.boxes = self._local.placed(self.position, self.angle)
        if np.count_nonzero(self._moves):
            self.velocity = np.nan_to_num(now.velocity[slots]) * self._moves
            self.spin = np.nan_to_num(now.spin[slots]) * self._moves
            self.speed = np.abs(self.velocity) + np.abs(self.spin) * self._extent


def _measure(shape: pymunk.Shape) -> _Piece:
    body = shape.body
    if body is None:
        return _Piece(outline_of(shape), 0, False)
    return _Piece(outline_of(shape), body.id, body.body_type != pymunk.Body.STATIC)
