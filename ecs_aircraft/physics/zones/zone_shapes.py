"""Follows the zones' shapes as the game changes, moves and replaces them."""

from collections.abc import Iterator
from itertools import chain, count

import numpy as np
import pymunk

from ...arrays import NO_ROWS, Floats, Ints, Vectors
from ...components.boundary import SHAPES, BoundaryZone
from ...core.tables import Table
from ..broad_phase.sweep_and_prune import NO_BOXES, Boxes
from ..narrow_phase.outline import Outline, outline_of
from ..pymunk_glue.private import newest_shape_number


class ZoneShapes:
    """The shapes of all zones, with a row for each."""

    def __init__(self) -> None:
        self._lists: list[list[pymunk.Shape]] = []
        self._shapes: list[pymunk.Shape] = []
        self._bodies: list[pymunk.Body | None] = []
        self._body_of: Ints = NO_ROWS
        self._poses: list[tuple[float, ...]] = []
        self._rechecked = 0
        """The row that was measured again in this tick."""
        self._in_space: list[pymunk.Shape] = []
        self._newest: int | None = None
        """The number of the space's newest shape, when `_in_space` was listed."""
        self.outlines: list[Outline] = []
        self.zone: Ints = NO_ROWS
        self.position: Vectors = np.zeros(0, complex)
        self.velocity: Vectors = np.zeros(0, complex)
        self.spin: Floats = np.zeros(0)
        self.turn_radius: Floats = np.zeros(0)
        """How far turning one radian can move each shape's surface."""
        self.speed: Floats = np.zeros(0)
        """Of each shape's fastest point."""
        self.angle: Floats = np.zeros(0)
        self.boxes = self._local = NO_BOXES
        self._body_of_each: list[pymunk.Body | None] = []

    def sync(self, zones: Table[BoundaryZone]) -> None:
        lists = zones["shapes"].tolist()
        if lists != self._lists:
            self._relist(lists)

    def make_sensors(self, space: pymunk.Space) -> None:
        """Call before each step: a solid zone shape in the space would be a wall. Others are checked 16 at a time."""
        newest = newest_shape_number(space)
        if newest != self._newest:  # a level's zones need no second look until a shape is added
            self._newest, self._in_space = newest, list(filter(space.shapes.__contains__, self._shapes))
        for shape in chain(self._in_space, self._shapes[self._rechecked // 16 * 16 :][:16]):
            if not shape.sensor:
                shape.sensor = True

    def follow(self) -> None:
        # Nothing announces pymunk's `unsafe_set_radius` and its like, so one shape a tick is measured again.
        if self._shapes:
            self._rechecked = (self._rechecked + 1) % len(self._shapes)
            old, new = self.outlines[self._rechecked], outline_of(self._shapes[self._rechecked])
            if new is not old and (old.points, old.radius) != (new.points, new.radius):
                self.outlines[self._rechecked], self._poses = new, []
                self._local.centre[self._rechecked], self._local.half[self._rechecked] = new.box
        self._place()

    def zones_at(self, point: pymunk.Vec2d) -> Iterator[int]:
        """The row of the zone of each shape that covers a point."""
        self._place()
        offset, half = self.boxes.centre - complex(*point), self.boxes.half
        for row in np.flatnonzero((np.abs(offset.real) <= half.real) & (np.abs(offset.imag) <= half.imag)):
            # pymunk does not move a shape that is not in the space, and `cache_bb` crashes on one with no body.
            (x, y), angle = (self.position[row].real, self.position[row].imag), self.angle[row]
            self._shapes[row].update(pymunk.Transform.translation(x, y).rotated(angle))
            if self._shapes[row].point_query(point).distance <= 0:
                yield self.zone.item(row)

    def _place(self) -> None:
        poses = [_motion(body) for body in self._bodies]
        if poses != self._poses:
            self._poses = poses
            x, y, self.angle, vx, vy, self.spin = np.nan_to_num(poses).reshape(-1, 6)[self._body_of].T
            self.position, self.velocity = x + 1j * y, vx + 1j * vy
            self.turn_radius = np.abs(self._local.centre) + np.abs(self._local.half)
            self.speed = np.abs(self.velocity) + np.abs(self.spin) * self.turn_radius
            self.boxes = self._local.placed(self.position, self.angle)

    def _relist(self, lists: list[list[pymunk.Shape]]) -> None:
        """Only new shapes are measured."""
        shapes, old_rows = list(chain.from_iterable(lists)), dict(zip(self._shapes, count()))
        new = SHAPES.accept("BoundaryZone.shapes", [shape for shape in shapes if shape not in old_rows])
        for shape in new:
            shape.sensor = True
        old_rows.update(zip(new, count(len(self._shapes))))
        rows, outlines = list(map(old_rows.__getitem__, shapes)), list(map(outline_of, new))
        self._local = (self._local + Boxes.of([outline.box for outline in outlines])).take(
            np.array(rows, np.int64)
        )
        self.outlines = list(map((self.outlines + outlines).__getitem__, rows))
        self._body_of_each = list(map((self._body_of_each + [shape.body for shape in new]).__getitem__, rows))
        self._shapes, self._lists, self._newest = shapes, [each[:] for each in lists], None
        self.zone = np.arange(len(lists)).repeat(list(map(len, lists)))
        index = dict(zip(dict.fromkeys(self._body_of_each), count()))
        self._body_of = np.fromiter(map(index.__getitem__, self._body_of_each), np.int64, len(shapes))
        self._bodies, self._poses, self.boxes = list(index), [], NO_BOXES


def _motion(body: pymunk.Body | None) -> tuple[float, ...]:
    if body is None:
        return 0, 0, 0, 0, 0, 0
    moving = body.space is not None and body.body_type != pymunk.Body.STATIC
    return (*body.position, body.angle, *((*body.velocity, body.angular_velocity) if moving else (0, 0, 0)))
