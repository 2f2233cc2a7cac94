"""Moves the bodies and their heights on by one tick."""

import esper
from pymunk import Vec2d

from ..components import RIM_COLLIDER, DamageState, DamageStatus, FixedWing, Impact, Rotorcraft
from ..components.airframes import GEAR_LIMIT
from ..physics.heights import Meeting
from ..physics.world import Physics


class PhysicsSystem(esper.Processor):
    """Steps the space if it is ours to step. Contacts from above join the solver's, so none is a special case."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics

    def process(self, dt: float) -> None:
        self._physics.advance(dt, _impact)


def _impact(meeting: Meeting) -> Impact:
    member, closing = meeting.member, meeting.closing
    if meeting.own:
        collider = member.rigid.collider_names.get(meeting.own, "")
    else:
        collider = RIM_COLLIDER if _lands_on_gear(member.entity, closing) else ""
    speed = closing if collider == RIM_COLLIDER else abs(complex(closing, meeting.sliding))
    stopped = meeting.own is None and member.body.body_type == member.body.DYNAMIC
    impulse = member.body.mass * closing if stopped else 0.0
    return Impact(speed, closing, impulse, meeting.point, Vec2d(0, 0), collider, meeting.other)


def _lands_on_gear(entity: int, sink: float) -> bool:
    damage = esper.try_component(entity, DamageState)
    if damage and damage.status is DamageStatus.CRASHED:
        return False
    flier = esper.try_component(entity, FixedWing) or esper.try_component(entity, Rotorcraft)
    if flier is None:
        return sink <= GEAR_LIMIT
    return sink <= flier.airframe.gear_limit and abs(flier.bank) <= flier.airframe.tip_angle
