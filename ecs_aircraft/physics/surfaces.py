"""Tells sliding onto a wall's next tile from running into something.

A body rests a little inside what it slides on, so pymunk reports the next tile as a new contact, and
sometimes with the normal of that tile's hidden side.
"""

from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from .convex import outline_of

MEMORY = 0.1
"""Seconds for which a contact still counts after it has parted, since a sliding one flickers."""
FLUSH = 0.02
"""A shape that stands no more than this above a surface carries it on, m."""
SLOPE = 0.05
"""And this much more for each unit of distance, as a contact's normal is a little off when a body is tilted."""


class _Surface(NamedTuple):
    point: Vec2d
    normal: Vec2d
    time: float


class Surfaces:
    def __init__(self, space: pymunk.Space, units_per_meter: float) -> None:
        self._space = space
        self._flush = FLUSH * units_per_meter
        self._time = 0.0
        self._touched: dict[pymunk.Shape, dict[pymunk.Shape, _Surface]] = {}

    def age(self, dt: float) -> None:
        since = self._time - MEMORY
        self._time += dt
        self._touched = {
            own: recent
            for own, touched in self._touched.items()
            if (recent := {other: surface for other, surface in touched.items() if surface.time >= since})
        }

    def note(self, own: pymunk.Shape, other: pymunk.Shape, point: Vec2d, normal: Vec2d) -> None:
        self._touched.setdefault(own, {})[other] = _Surface(point, normal, self._time)

    def continued(
        self, own: pymunk.Shape, other: pymunk.Shape, point: Vec2d, velocity: Vec2d
    ) -> Vec2d | None:
        """The normal of a surface that `own` has just been touching and that `other` carries on, if any."""
        surfaces = self._touched.get(own, {}).values()
        normals = [surface.normal for surface in surfaces if self._carries_on(other, point, surface)]
        return max(normals, key=velocity.dot, default=None)

    def _carries_on(self, other: pymunk.Shape, point: Vec2d, surface: _Surface) -> bool:
        offset = point - surface.point
        deepest = 2 * self._space.collision_slop + self._flush + SLOPE * offset.length
        if other.body is None or -offset.dot(surface.normal) > deepest:
            return False
        outline = outline_of(other)
        corners = (other.body.local_to_world((p.real, p.imag)) - surface.point for p in outline.points)
        return all(c.dot(surface.normal) + outline.radius <= self._flush + SLOPE * c.length for c in corners)
