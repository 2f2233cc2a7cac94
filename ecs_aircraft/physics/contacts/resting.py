"""Screens a step's contacts as arrays, so that those at rest never reach Python."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
import pymunk

from ...arrays import NO_ROWS, Ints, Vectors, some
from ..pymunk_glue import batch
from .ghost_contacts import CONTACT_MEMORY, MAX_SEAM_ANGLE

AT_REST = 0.1
"""A contact that goes on with less relative speed than this is at rest, m/s."""


class _Resting(NamedTuple):
    time: float
    body_ids: Ints
    """`[n, 2]`."""
    normals: Vectors
    """From the first body to the second."""


class RestingContacts:
    def __init__(self, space: pymunk.Space, units_per_meter: float) -> None:
        self._space, self._slowest = space, AT_REST * units_per_meter
        self._time = 0.0
        self._recent: deque[_Resting] = deque()
        self._pairs: set[tuple[int, int]] | None = None
        self.touching_ids: Ints = NO_ROWS
        """The bodies that had a contact in the last step, at rest or not."""
        self.any_touching = False
        """Some pair has, or lately had, a contact. The game's handlers may have run."""

    def screen(self, dt: float) -> set[int]:
        """The ids of the bodies that have a new or a moving contact in this step."""
        while self._recent and self._recent[0].time < self._time - CONTACT_MEMORY:
            self._recent.popleft()
        self._time, self._pairs, self.touching_ids = self._time + dt, None, NO_ROWS
        contacts = batch.read_contacts(self._space)
        self.any_touching = contacts is not None
        if contacts is None or not some(solved := contacts.point_count > 0):
            return set()
        ids = self.touching_ids = contacts.body_ids[solved]
        now = batch.read(self._space)
        slots = now.slots(ids.ravel()).reshape(-1, 2)
        arm = np.abs(contacts.points[solved][:, :, None] - now.position[slots][:, None, :])
        arm = np.where((contacts.point_count[solved] > 1)[:, None], arm.max(axis=1), arm[:, 0])
        speed = np.abs(now.velocity[slots[:, 0]] - now.velocity[slots[:, 1]])
        speed += (np.abs(now.spin[slots]) * arm).sum(1)
        resting = ~contacts.first[solved] & (speed < self._slowest)
        self._recent.append(_Resting(self._time, ids[resting], contacts.normal[solved][resting]))
        return set(ids[~resting].ravel().tolist())

    def were_resting(self, a: pymunk.Body, b: pymunk.Body) -> bool:
        """Whether these two rested on each other in the last step."""
        if self._pairs is None:
            is_current = self._recent and self._recent[-1].time == self._time
            self._pairs = set(map(tuple, self._recent[-1].body_ids.tolist() if is_current else ()))
        return (a.id, b.id) in self._pairs or (b.id, a.id) in self._pairs

    def supports(self, body: pymunk.Body) -> list[complex]:
        """The normals, towards the body, of what it has lately rested against."""
        normals = []
        for _, ids, each in self._recent:
            rows, sides = (ids == body.id).nonzero()
            normals += (each[rows] * (2 * sides - 1)).tolist()
        return normals


def is_same_way(normal: complex, others: list[complex]) -> bool:
    return any((normal * other.conjugate()).real >= math.cos(MAX_SEAM_ANGLE) for other in others)
