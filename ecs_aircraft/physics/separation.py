"""Keeps two bodies from colliding, with none of the game's filter bits or handlers: by a joint between them."""

import numpy as np
import pymunk

from ..arrays import NO_ROWS, Flags, Ints, find
from .bodies import Bodies
from .tap import inert_joint


class Separation:
    """A pair is known by a key made of its two lives, so a repose ends it."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._joints: dict[int, pymunk.Constraint | None] = {}
        self._keys: Ints = NO_ROWS
        self.merged: set[int] = set()
        """The pairs that have met from above, and still overlap."""

    def keys(self, rows: Ints, others: Ints) -> Ints:
        """0 where the other is no RigidBody."""
        a, b = self._bodies.lives[rows], self._bodies.lives[others]
        return np.where(others >= 0, np.minimum(a, b) << 32 | np.maximum(a, b), 0)

    def joined(self, keys: Ints) -> Flags:
        return find(self._keys, keys) >= 0

    def join(self, keys: Ints, rows: Ints, others: Ints) -> None:
        bodies, new = self._bodies, np.flatnonzero(~self.joined(keys))
        for key, row, other in zip(keys[new].tolist(), rows[new].tolist(), others[new].tolist(), strict=True):
            if key not in self._joints:
                self._joints[key] = _join(bodies.space, bodies.members[row].body, bodies.members[other].body)
        if len(new):
            self._keys = np.union1d(self._keys, keys[new])

    def keep_only(self, keys: Ints) -> None:
        if not self._joints:
            return
        space, kept = self._bodies.space, find(np.sort(keys), self._keys) >= 0
        for key in self._keys[~kept].tolist():
            joint = self._joints.pop(key)
            if joint is not None and joint in space.constraints:
                space.remove(joint)
        self._keys = self._keys[kept]


def _join(space: pymunk.Space, a: pymunk.Body, b: pymunk.Body) -> pymunk.Constraint | None:
    if pymunk.Body.DYNAMIC not in (a.body_type, b.body_type):
        return None  # pymunk solves no contact between such bodies
    joint = inert_joint(a, b)
    joint.collide_bodies = False
    space.add(joint)
    return joint
