"""What a system may ask of the physics."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

import esper
from pymunk import Vec2d

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..components import RIM_COLLIDER, Altitude, BoundaryZone, Impact, Obstacle, RigidBody
from ..core.memo import Memo
from ..core.tables import Tables
from .heights import Meeting
from .world import PhysicsWorld
from .zones import NO_VISITS

HIGH_UP = 20.0
"""Metres. `check` looks into impacts above this with things that have no height."""


class ZoneContacts(NamedTuple):
    """Bodies, each with a zone that it is near. A pair comes once for each such shape of the zone."""

    entities: Ints
    zones: Ints
    """The zones' entities."""
    touched: Flags
    """It touches the zone now, or has on its way here."""
    close: Flags
    """It is inside the zone, or within 1 m of it."""


class Physics:
    """The step and its results, for systems such as `PhysicsSystem` and `BoundarySystem`: `sim.physics`."""

    def __init__(self, world: PhysicsWorld, tables: Tables) -> None:
        self._world, self._tables = world, tables
        self._impacted = Memo(self._find_impacted)
        self.impacts_high_up: deque[tuple[int, float, Impact]] = deque(maxlen=20)
        """The latest (entity, height, impact) with a thing that has no height, for `sim.check`."""

    def step(self, dt: float, lands_on_gear: Callable[[int, float], bool]) -> None:
        """Move the heights on by `dt`, and the space too if it is ours to step.

        `lands_on_gear(entity, sink_rate)` says whether a touch-down is on the wheels or on the hull.
        """
        self._tables.look()
        self._world.advance(dt, lambda meeting: self._impact(meeting, lands_on_gear))

    def _impact(self, meeting: Meeting, lands_on_gear: Callable[[int, float], bool]) -> Impact:
        entry, closing = meeting.entry, meeting.closing
        if meeting.own:
            collider = entry.rigid.collider_names.get(meeting.own, "")
        else:
            collider = RIM_COLLIDER if lands_on_gear(entry.entity, closing) else ""
        speed = closing if collider == RIM_COLLIDER else abs(complex(closing, meeting.sliding))
        stopped = meeting.own is None and entry.body.body_type == entry.body.DYNAMIC
        impulse = entry.body.mass * closing if stopped else 0.0
        other_entity = self._world.bodies.entity_of(meeting.other)
        return Impact(
            speed, closing, impulse, meeting.point, Vec2d(0, 0), collider, meeting.other, other_entity
        )

    def add_impact(self, entity: int, impact: Impact) -> None:
        """Report an impact as if the solver had found it. The next routing delivers it; motion is not changed."""
        self._tables.look()
        bodies = self._world.bodies
        bodies.match()
        if (rigid := esper.try_component(entity, RigidBody)) is None or rigid.body.id not in bodies.by_id:
            raise ValueError(f"Entity {entity!r} has no RigidBody, so it cannot have an impact")
        self._world.contacts.add(bodies.by_id[rigid.body.id], impact.collider, impact)

    def take_impacts(self) -> dict[int, list[Impact]]:
        """The impacts since the last call, by entity. Those of a body since reposed or removed are left out."""
        taken = {entry.entity: impacts for entry, impacts in self._world.contacts.take()}
        for entity, impacts in taken.items():
            if (altitude := esper.try_component(entity, Altitude)) and altitude.height > HIGH_UP:
                self.impacts_high_up += [
                    (entity, altitude.height, each) for each in impacts if _has_no_height(each)
                ]
        return taken

    def set_impacts(self, impacts: Mapping[int, list[Impact]]) -> None:
        """Give these entities these `RigidBody.impacts`, and every other body none."""
        impacted = self.impacted()
        for rigid in impacted.values():
            rigid.impacts = []
        impacted.clear()
        for entity, own in impacts.items():
            if own and (rigid_or_none := esper.try_component(entity, RigidBody)):
                impacted[entity], rigid_or_none.impacts = rigid_or_none, own

    def impacted(self) -> dict[int, RigidBody]:
        """The bodies that have impacts in this tick, by entity. Far quicker than looking at every body."""
        self._tables.look()
        return self._impacted(self._tables.epoch.count)

    def _find_impacted(self, _: int) -> dict[int, RigidBody]:
        rows = self._tables.store(RigidBody).rows
        # Most often none has any, which is quicker to see without pairing them with their ids.
        if not [True for rigid in rows.components if rigid.impacts]:
            return {}
        return {
            entity: rigid for entity, rigid in zip(rows.ids, rows.components, strict=True) if rigid.impacts
        }

    def zone_contacts(self, ceilings: Floats) -> ZoneContacts:
        """Which moving bodies have come near which zones in this tick. Call it once a tick.

        `ceilings` has the height up to which each zone counts, in the order of `sim.table(BoundaryZone)`.
        """
        world, tables = self._world, self._tables
        tables.look()
        zones = tables.get(BoundaryZone)
        if not zones:
            return ZoneContacts(NO_ROWS, NO_ROWS, NO_VISITS.touched, NO_VISITS.close)
        world.zones.shapes.sync(zones.components)
        world.refresh()
        height = tables.get(Altitude, world.bodies.entities)["height"]
        rows, zone_rows, touched, close = world.zones.survey(world.take_step_paths(), height, ceilings)
        return ZoneContacts(world.bodies.entities[rows], zones.entities[zone_rows], touched, close)

    def floor_velocity(self, entities: Ints) -> Vectors | None:
        """The velocity of the roof that each entity stands on, in the space's units. None if no such roof moves."""
        self._tables.look()
        self._world.bodies.refresh()
        velocity = self._world.heights.roofs.deck_velocity()
        return None if velocity is None else self._tables.get(RigidBody, entities).line_up(velocity, 0)


def _has_no_height(impact: Impact) -> bool:
    other = impact.other_entity
    return impact.other is not None and not (
        other and (esper.try_component(other, Altitude) or esper.try_component(other, Obstacle))
    )
