"""Follows the zones' shapes as the game changes, moves and replaces them."""

import numpy as np
import pymunk

from ..arrays import NO_ROWS, Floats, Ints, Vectors
from ..components.boundary import SHAPES, BoundaryZone
from .broad_phase import NO_BOXES, Boxes
from .convex import Outline, outline_of


class ZoneShapes:
    """The shapes of all zones, with a row for each."""

    def __init__(self) -> None:
        self._lists: list[list[pymunk.Shape]] = []
        self._shapes: list[pymunk.Shape] = []
        self._bodies: list[pymunk.Body | None] = []
        self._body_of: Ints = NO_ROWS
        self._poses: list[tuple[float, ...]] = []
        self._turn = 0
        self.outlines: list[Outline] = []
        self.zone: Ints = NO_ROWS
        self.position: Vectors = np.zeros(0, complex)
        self.velocity: Vectors = np.zeros(0, complex)
        self.speed: Floats = np.zeros(0)
        self.angle: Floats = np.zeros(0)
        self.boxes = NO_BOXES

    def sync(self, zones: list[BoundaryZone]) -> None:
        lists = [zone.shapes for zone in zones]
        if lists != self._lists:
            self._relist(lists)

    def make_sensors(self) -> None:
        """Before any step, or a zone in the space would be a wall."""
        for shape in self._shapes:
            if not shape.sensor:
                shape.sensor = True

    def follow(self) -> None:
        # Nothing announces pymunk's `unsafe_set_radius` and its like, so one shape a tick is measured again.
        if self._shapes:
            self._turn = (self._turn + 1) % len(self._shapes)
            old, new = self.outlines[self._turn], outline_of(self._shapes[self._turn])
            if (old.points, old.radius) != (new.points, new.radius):
                self.outlines[self._turn], self._poses = new, []
        poses = [_motion(body) for body in self._bodies]
        if poses != self._poses:
            self._poses = poses
            x, y, self.angle, vx, vy = np.nan_to_num(poses).reshape(-1, 5)[self._body_of].T
            self.position, self.velocity = x + 1j * y, vx + 1j * vy
            self.speed = np.abs(self.velocity)
            self.boxes = Boxes.of([outline.box for outline in self.outlines]).placed(
                self.position, self.angle
            )

    def _relist(self, lists: list[list[pymunk.Shape]]) -> None:
        self._shapes = [shape for shapes in lists for shape in SHAPES.accept("BoundaryZone.shapes", shapes)]
        self._lists = [shapes[:] for shapes in lists]
        self.outlines = [outline_of(shape) for shape in self._shapes]
        self.zone = np.arange(len(lists)).repeat([len(shapes) for shapes in lists])
        index: dict[pymunk.Body | None, int] = {}
        self._body_of = np.array(
            [index.setdefault(shape.body, len(index)) for shape in self._shapes], np.int64
        )
        self._bodies, self._poses, self.boxes = list(index), [], NO_BOXES


def _motion(body: pymunk.Body | None) -> tuple[float, ...]:
    if body is None:
        return 0, 0, 0, 0, 0
    moving = body.space is not None and body.body_type != pymunk.Body.STATIC
    return (*body.position, body.angle, *(body.velocity if moving else (0, 0)))
