"""How far each body moved in the last tick, to draw it between ticks."""

import numpy as np
from pymunk import Vec2d

from .arrays import NO_ROWS, Floats, Ints, Vectors
from .components import Altitude, Pose, RigidBody
from .physics.bodies import Bodies
from .tables import Tables

_Poses = tuple[Ints, Ints, Vectors, Floats, Floats]


class Trail:
    def __init__(self, tables: Tables, bodies: Bodies) -> None:
        self._tables, self._bodies = tables, bodies
        self._before: _Poses = NO_ROWS, NO_ROWS, np.zeros(0, complex), np.zeros(0), np.zeros(0)
        self._after = self._before

    def _poses(self) -> _Poses:
        bodies = self._bodies
        height = self._tables[Altitude].join(bodies.entities).numbers("height")
        return bodies.entities, bodies.lives, bodies.position, bodies.angle, height

    def before_tick(self) -> None:
        self._before = self._after = self._poses()

    def after_tick(self) -> None:
        self._after = self._poses()

    def wound_back(self, entity: int, rigid: RigidBody, pose: Pose, share: float) -> Pose:
        """The pose less a share of the last tick's motion. A repose, or a move by the game, is not smeared."""
        member = self._bodies.by_id.get(rigid.body.id)
        ends = []
        for entities, lives, position, angle, height in (self._before, self._after):
            row = int(entities.searchsorted(entity))
            if member is None or row == len(lives) or lives[row] != member.life:
                return pose
            ends.append((position.item(row), angle.item(row), height.item(row)))
        shift, turn, climb = ((after - before) * share for before, after in zip(*ends, strict=True))
        return Pose(
            pose.position - Vec2d(shift.real, shift.imag),
            pose.angle - turn.real,
            max(pose.height - climb.real, 0.0),
        )
