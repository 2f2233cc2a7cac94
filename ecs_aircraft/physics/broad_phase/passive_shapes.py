"""Passive shapes, which are on no moving RigidBody: walls, buildings, and the game's own bodies."""

from itertools import compress

import numpy as np
import pymunk

from ...arrays import NO_ROWS, Floats, Ints, Vectors
from ...core.memo import Memo
from ..bodies.bodies import Bodies
from ..narrow_phase.outline import Outline, outline_of
from .sweep_and_prune import NO_BOXES, Boxes


class PassiveShapes:
    """A set of shapes. Motion is followed for each body, so 50,000 walls on one static body cost as much as one."""

    def __init__(self, bodies: Bodies, static: bool) -> None:
        self._bodies, self._static = bodies, static
        self.shapes: list[pymunk.Shape] = []
        self.outlines: list[Outline] = []
        self.boxes = self._local = NO_BOXES
        self.speed: Floats = np.zeros(0)
        """Of each shape's fastest point."""
        self.body_of: Ints = NO_ROWS
        """For each shape, its row in the arrays below."""
        self.slots: Ints = NO_ROWS
        self.rows: Ints = NO_ROWS
        """Each body's RigidBody row, or -1."""
        self.position: Vectors = np.zeros(0, complex)
        self.velocity: Vectors = np.zeros(0, complex)
        self.angle: Floats = np.zeros(0)
        self.spin: Floats = np.zeros(0)
        self.turn_radius: Floats = np.zeros(0)
        """How far turning one radian can move its surface."""
        self.body_speed: Floats = np.zeros(0)
        """Of its fastest point."""
        self._members: set[pymunk.Shape] = set()
        self._shape_body_ids = self._body_ids = NO_ROWS
        self._pose = b""
        self._find_bodies = Memo(self._find)

    def edit(self, removed: set[pymunk.Shape], added: list[pymunk.Shape]) -> None:
        removed = removed & self._members
        if not (added or removed):
            return
        if removed:
            keep = [shape not in removed for shape in self.shapes]
            self.shapes = list(compress(self.shapes, keep))
            self.outlines = list(compress(self.outlines, keep))
            rows = np.flatnonzero(keep)
            self._local, self._shape_body_ids = self._local.take(rows), self._shape_body_ids[rows]
            self._members -= removed
        outlines = list(map(outline_of, added))
        self.shapes, self.outlines = self.shapes + added, self.outlines + outlines
        self._members.update(added)
        self._local += Boxes.of([outline.box for outline in outlines])
        ids = np.array([body.id if (body := shape.body) else 0 for shape in added], np.int64)
        self._shape_body_ids = np.concatenate((self._shape_body_ids, ids))
        self._body_ids, self.body_of = np.unique(self._shape_body_ids, return_inverse=True)
        self.turn_radius = np.zeros(len(self._body_ids))
        np.maximum.at(self.turn_radius, self.body_of, np.abs(self._local.centre) + np.abs(self._local.half))
        self._pose, self.boxes, self.speed = b"", NO_BOXES, np.zeros(len(self.shapes))

    def _find(self, body_ids: Ints, _: Ints) -> None:
        bodies = self._bodies
        self.slots = bodies.batch_state.slots(body_ids)
        row_in_slot = np.full(len(bodies.batch_state.angle) + 1, -1)
        row_in_slot[bodies.slots] = np.arange(len(bodies.slots))
        self.rows = np.where(self.slots >= 0, row_in_slot[self.slots], -1)
        self.velocity = np.zeros(len(body_ids), complex)
        self.spin = self.body_speed = np.zeros(len(body_ids))

    def follow(self) -> list[pymunk.Shape]:
        """Move the boxes with their bodies, static ones too. A static set returns the shapes that no longer are."""
        if not self.shapes:
            return []
        self._find_bodies(self._body_ids, self._bodies.movers)
        now, slots, not_static = self._bodies.batch_state, self.slots, []
        position, angle = now.position[slots], now.angle[slots]
        if (pose := position.tobytes() + angle.tobytes()) != self._pose:
            if self._static and self._pose:
                moved = ((position != self.position) | (angle != self.angle))[self.body_of].nonzero()[0]
                not_static = [
                    shape for shape in map(self.shapes.__getitem__, moved.tolist()) if not is_static(shape)
                ]
            # A NaN in one of the game's bodies is not ours to raise, but it must not spoil the search.
            self._pose, self.position, self.angle = pose, np.nan_to_num(position), np.nan_to_num(angle)
            self.boxes = self._local.placed(self.position[self.body_of], self.angle[self.body_of])
        if not self._static:
            self.velocity, self.spin = np.nan_to_num(now.velocity[slots]), np.nan_to_num(now.spin[slots])
            self.body_speed = np.abs(self.velocity) + np.abs(self.spin) * self.turn_radius
            extent = np.abs(self._local.centre) + np.abs(self._local.half)
            self.speed = np.abs(self.velocity)[self.body_of] + np.abs(self.spin)[self.body_of] * extent
        return not_static


def is_static(shape: pymunk.Shape) -> bool:
    return shape.body is None or shape.body.body_type == pymunk.Body.STATIC
