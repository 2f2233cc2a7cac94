"""Draws a body between its last two ticks."""

from typing import NamedTuple, TypeVar

import esper
from pymunk import Vec2d

from ..arrays import NO_ROWS, Floats, Ints, Vectors
from ..components import Altitude, Pose, RigidBody
from ..core.tables import Tables
from .bodies import Bodies

N = TypeVar("N", float, complex)


def pose_of(entity: int, rigid: RigidBody) -> Pose:
    altitude = esper.try_component(entity, Altitude)
    return Pose(rigid.body.position, rigid.body.angle, altitude.height if altitude else 0.0)


class _Poses(NamedTuple):
    entities: Ints
    placements: Ints
    position: Vectors
    angle: Floats
    height: Floats


class PoseInterpolator:
    def __init__(self, tables: Tables, bodies: Bodies, tick_length: float) -> None:
        self._tables, self._bodies, self._tick_length = tables, bodies, tick_length
        self._previous_tick = self._last_tick = (
            _Poses(NO_ROWS, NO_ROWS, bodies.position, bodies.angle, bodies.angle),
        ) * 2

    def _poses(self) -> _Poses:
        bodies = self._bodies
        bodies.refresh()
        height = self._tables.get(Altitude, bodies.entities)["height"]
        return _Poses(bodies.entities, bodies.placements, bodies.position, bodies.angle, height)

    def before_tick(self) -> None:
        self._previous_tick, self._last_tick = self._last_tick, (self._poses(),) * 2

    def after_tick(self) -> None:
        self._last_tick = self._last_tick[0], self._poses()

    def interpolate(self, entity: int, rigid: RigidBody, share: float) -> Pose:
        """The body's pose, less a share of the last tick's motion. A teleport is not motion."""
        body, pose, dt = rigid.body, pose_of(entity, rigid), self._tick_length
        if not share or (last := self._change(rigid, *self._last_tick)) is None:
            return pose
        previous = self._change(rigid, *self._previous_tick) or (0j, 0.0, 0.0)
        altitude = esper.try_component(entity, Altitude)
        shift = _motion(last[0], previous[0], complex(*body.velocity) * dt) * share
        turn = _motion(last[1], previous[1], body.angular_velocity * dt) * share
        climb = _motion(last[2], previous[2], altitude.climb_rate * dt if altitude else 0.0) * share
        return Pose(
            pose.position - Vec2d(shift.real, shift.imag), pose.angle - turn, max(pose.height - climb, 0.0)
        )

    def _change(self, rigid: RigidBody, before: _Poses, after: _Poses) -> tuple[complex, float, float] | None:
        """Of position, angle and height in one tick. None if the body has been added or reposed since."""
        if (entry := self._bodies.by_id.get(rigid.body.id)) is None:
            return None
        i, j = (int(poses.entities.searchsorted(entry.entity)) for poses in (before, after))
        for poses, row in ((before, i), (after, j)):
            if row == len(poses.entities) or poses.placements[row] != entry.placement:
                return None
        return (
            after.position.item(j) - before.position.item(i),
            after.angle.item(j) - before.angle.item(i),
            after.height.item(j) - before.height.item(i),
        )


def _motion(change: N, previous_change: N, from_velocity: N) -> N:
    """A change is motion if the velocity explains it, or if it carries on the last, as a scripted move does."""
    return change if abs(change) <= 2 * max(abs(from_velocity), abs(previous_change)) else from_velocity
