"""Ghost contacts: tells sliding onto a wall's next tile from running into something.

A body rests a little inside what it slides on, so pymunk finds the next tile as a new contact, and sometimes
with the normal of that tile's hidden side.
"""

import math
from itertools import islice
from typing import NamedTuple

import pymunk

from ..narrow_phase.outline import outline_of

CONTACT_MEMORY = 0.1
"""Seconds for which a contact still counts after it has parted, since a sliding one flickers."""
LOOK_BACK = 16
"""Only this many of a shape's latest contacts are searched, or a heap would cost the cube of its size."""
MAX_SEAM_STEP = 0.02
"""A tile continues the last one's surface if it stands no more than this above it, m."""
MAX_SEAM_ANGLE = math.radians(3)
"""And it may turn by this much."""
LONGEST_STEP = 5.0
"""300 m/s at 60 steps a second, m."""
MAX_SINK_DEPTH = 0.15
"""How far inside a surface a sliding body can be, beyond the space's `collision_slop`, m."""

RecentContact = tuple[pymunk.Shape, pymunk.Shape, complex, float]
"""Our shape, the other, the normal between them, and when they last touched."""


def max_slide_depth(space: pymunk.Space, units_per_meter: float) -> float:
    """In the space's units. Sweeps and seams must agree on it."""
    return MAX_SINK_DEPTH * units_per_meter + space.collision_slop


class Seam(NamedTuple):
    """The normals of the face that a body has been sliding on, and of the one that it slides onto."""

    old: complex
    new: complex


class _Face(NamedTuple):
    normal: complex
    offset: float

    def height(self, point: complex) -> float:
        return (point / self.normal).real - self.offset


class SeamDetector:
    """Remembers what each shape has lately touched, to recognise the next tile of the same surface."""

    def __init__(self, space: pymunk.Space, units_per_meter: float) -> None:
        self._space, self._scale = space, units_per_meter
        self._time = 0.0
        self._touched: dict[pymunk.Shape, dict[pymunk.Shape, tuple[complex, float]]] = {}

    def age(self, dt: float) -> None:
        since = self._time - CONTACT_MEMORY
        self._time += dt
        self._touched = {
            own: recent
            for own, touched in self._touched.items()
            if (recent := {other: contact for other, contact in touched.items() if contact[1] >= since})
        }

    def recent(self) -> tuple[float, list[RecentContact]]:
        """The time, and what is remembered."""
        return self._time, [
            (own, other, *contact)
            for own, touched in self._touched.items()
            for other, contact in touched.items()
        ]

    def set_recent(self, time: float, touches: list[RecentContact]) -> None:
        self._time, self._touched = time, {}
        for own, other, normal, when in touches:
            self._touched.setdefault(own, {})[other] = normal, when

    def note(self, own: pymunk.Shape, other: pymunk.Shape, normal: complex) -> None:
        self._touched.setdefault(own, {})[other] = normal, self._time

    def touched(self, own: pymunk.Shape, other: pymunk.Shape) -> bool:
        return other in self._touched.get(own, ())

    def disagree(self, own: pymunk.Shape, normal: complex) -> bool:
        """Whether `own` has just been touching something that faces another way."""
        recent = islice(reversed(self._touched.get(own, {}).values()), LOOK_BACK)
        return any((normal / last).real < math.cos(MAX_SEAM_ANGLE) for last, _ in recent)

    def seam(self, own: pymunk.Shape, other: pymunk.Shape, point: complex, normal: complex) -> Seam | None:
        """Whether this contact with `other` only carries on a surface that `own` has just been touching."""
        if own not in self._touched:
            return None
        sunk = max_slide_depth(self._space, self._scale)
        for last, (last_normal, _) in islice(reversed(self._touched[own].items()), LOOK_BACK):
            old = None if last is other else _face(last, last_normal)
            if old and (normal / old.normal).real > -0.1 and old.height(point) >= -sunk:
                new = _face(other, old.normal)
                if new and -sunk <= old.height(point) - new.height(point) <= self._max_step(old, new):
                    return Seam(old.normal, new.normal)
        return None

    def _max_step(self, old: _Face, new: _Face) -> float:
        """How far the new face may stand above the old. A bend adds to it, by where a fast body first touches."""
        return (MAX_SEAM_STEP + LONGEST_STEP * abs((new.normal / old.normal).imag)) * self._scale


def _face(shape: pymunk.Shape, normal: complex) -> _Face | None:
    """The shape's flat side that faces this way, if it has one."""
    outline, body = outline_of(shape), shape.body
    # A body that has left the space is None only once it is collected, which must make no difference.
    if body is None or body.space is None or len(outline.points) < 2:
        return None
    turn, position = complex(*body.rotation_vector), complex(*body.position)
    for corner, facing in zip(outline.points, outline.normals, strict=True):
        if (facing * turn / normal).real >= math.cos(MAX_SEAM_ANGLE):
            return _Face(facing * turn, ((corner * turn + position) / (facing * turn)).real + outline.radius)
    return None
