"""Keeps bodies at different heights from colliding, with none of the game's filter bits or handlers.

A pair that is apart has a joint between them. One that has met from above overlaps deeply in plan, and the
solver would hurl it sideways; so its contacts, which the game's handlers do see, are voided until it parts.
"""

import numpy as np
import pymunk

from ..arrays import NO_ROWS, Flags, Ints, find
from .bodies import Bodies
from .contacts import Contacts
from .internal import inert_joint


class Separation:
    """A pair is known by a key made of its two placements, so a repose ends it."""

    def __init__(self, bodies: Bodies, contacts: Contacts) -> None:
        self._bodies, self._contacts = bodies, contacts
        self._joints: dict[int, pymunk.Constraint] = {}
        self._keys: Ints = NO_ROWS
        self.merged: Ints = NO_ROWS
        """The sorted keys of the pairs that have met from above, and still overlap."""

    def keys(self, rows: Ints, others: Ints) -> Ints:
        """0 where the other is no RigidBody."""
        a, b = self._bodies.placements[rows], self._bodies.placements[others]
        return np.where(others >= 0, np.minimum(a, b) << 32 | np.maximum(a, b), 0)

    def apart(self, keys: Ints) -> Flags:
        return find(self._keys, keys) >= 0

    def part(self, keys: Ints, rows: Ints, others: Ints) -> None:
        """Inside a step a joint counts only from the next, so until then the pair's contacts are voided."""
        known = self.apart(keys)
        self._forget_removed_joints()
        lacking = len(self._joints) < len(self._keys)
        todo = np.arange(len(keys)) if lacking else (~known).nonzero()[0]
        for k in todo.tolist():
            if (key := keys.item(k)) in self._joints:
                continue
            a, b = self.void(rows.item(k), others.item(k))
            # pymunk allows no other joint, and needs none.
            if pymunk.Body.DYNAMIC in (a.body_type, b.body_type):
                joint = self._joints[key] = inert_joint(a, b)
                joint.collide_bodies = False
                self._bodies.space.add(joint)
        if added := list(set(keys[~known].tolist())):
            self._keys = np.sort(np.concatenate((self._keys, added)))

    def _forget_removed_joints(self) -> None:
        in_space = self._bodies.space.constraints
        if not all(map(in_space.__contains__, self._joints.values())):
            self._joints = {key: joint for key, joint in self._joints.items() if joint in in_space}

    def void(self, row: int, other: int) -> tuple[pymunk.Body, pymunk.Body]:
        """Until the next `keep_only`."""
        a, b = self._bodies.entries[row].body, self._bodies.entries[other].body
        self._contacts.voided.update(((a, b), (b, a)))
        return a, b

    def keep_only(self, keys: Ints) -> None:
        self._contacts.voided.clear()
        self.merged = NO_ROWS
        if not len(self._keys):
            return
        space, kept = self._bodies.space, find(np.sort(keys), self._keys) >= 0
        for key in self._keys[~kept].tolist():
            joint = self._joints.pop(key, None)
            if joint and joint in space.constraints:
                space.remove(joint)
        self._keys = self._keys[kept]
