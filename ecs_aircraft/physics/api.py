"""What a system may ask of the physics."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

import esper
import numpy as np
from numpy.typing import ArrayLike
from pymunk import Vec2d

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors, some
from ..components import RIM_COLLIDER, Altitude, BoundaryZone, Impact, Obstacle, RigidBody, ZoneType
from ..core.memo import Memo
from .height.settling import Touchdown
from .queries.point_queries import PointHit
from .queries.rays import floor_at
from .stepping.stepper import Stepper
from .zones.zones import NO_VISITS

MAX_SINGLE_LOOKUPS = 3
"""Look up this many floors singly; for more, use arrays."""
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

    def __init__(self, stepper: Stepper) -> None:
        self._stepper, self._world, self._tables = stepper, stepper.world, stepper.world.tables
        self._impacted = Memo(self._find_impacted)
        self.impacts_high_up: deque[tuple[int, float, Impact]] = deque(maxlen=20)
        """The latest (entity, height, impact) with a thing that has no height, for `sim.check`."""

    def step(self, dt: float, lands_on_gear: Callable[[int, float], bool]) -> None:
        """Step the space and the heights by `dt`, if they are ours to step, and make impacts of the landings.

        `lands_on_gear(entity, sink_rate)` says whether a touch-down is on the wheels or on the hull.
        """
        self._tables.sync_if_untrusted()
        self._stepper.advance(dt, lambda touchdown: self._impact(touchdown, lands_on_gear))

    def _impact(self, touchdown: Touchdown, lands_on_gear: Callable[[int, float], bool]) -> Impact:
        entry, _, point, roof, closing, speed, outward = touchdown
        on_gear = not outward and lands_on_gear(entry.entity, closing)
        return Impact(
            speed=closing if on_gear else speed,
            closing_speed=closing,
            impulse=entry.body.mass * closing if entry.body.body_type == entry.body.DYNAMIC else 0.0,
            point=Vec2d(point.real, point.imag),
            normal=Vec2d(outward.real, outward.imag),
            collider=RIM_COLLIDER if on_gear else "",
            other=roof,
            other_entity=self._world.bodies.entity_of(roof),
        )

    def add_impact(self, entity: int, impact: Impact) -> None:
        """Report an impact as if the solver had found it. The next routing delivers it; motion is not changed."""
        self._tables.sync_if_untrusted()
        bodies = self._world.bodies
        bodies.match()
        if (rigid := esper.try_component(entity, RigidBody)) is None or rigid.body.id not in bodies.by_id:
            raise ValueError(f"Entity {entity!r} has no RigidBody, so it cannot have an impact")
        self._world.contacts.impacts.add(bodies.by_id[rigid.body.id], impact.collider, impact)

    def take_impacts(self) -> dict[int, list[Impact]]:
        """The impacts since the last call, by entity. Those of a body since reposed or removed are left out."""
        taken = {entry.entity: impacts for entry, impacts in self._world.contacts.impacts.take()}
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
        self._tables.sync_if_untrusted()
        return self._impacted(self._tables.epoch.count)

    def _find_impacted(self, _: int) -> dict[int, RigidBody]:
        rigids = self._tables.get(RigidBody)
        entities = rigids.entities[rigids["impacts"].nonzero()[0]].tolist()
        return {entity: self._tables.world.entities[entity][RigidBody] for entity in entities}

    def zone_contacts(self, ceilings: Floats) -> ZoneContacts:
        """Which moving bodies have come near which zones in this tick.

        `ceilings` has the height up to which each zone counts, in the order of `sim.table(BoundaryZone)`.
        """
        world, tables = self._world, self._tables
        tables.sync_if_untrusted()
        zones = tables.get(BoundaryZone)
        if not zones:
            return ZoneContacts(NO_ROWS, NO_ROWS, NO_VISITS.touched, NO_VISITS.close)
        world.zones.shapes.sync(zones)
        world.refresh()
        altitudes = tables.get(Altitude, world.bodies.entities)
        height = altitudes["height"]
        terrain = None if altitudes.complete else world.ground.terrain  # which covers the water
        if terrain and some(on_ground := world.bodies.moving & ~altitudes.found):
            height = height.copy()
            height[on_ground] = terrain.height_at(world.bodies.position[on_ground])
        rows, zone_rows, touched, close = world.zones.find_visits(world.step_paths(), height, ceilings)
        return ZoneContacts(world.bodies.entities[rows], zones.entities[zone_rows], touched, close)

    def is_water(self, position: tuple[float, float]) -> bool:
        """Whether a place is in a `BoundaryZone` of `ZoneType.WATER`. It ignores any terrain or roof over it."""
        self._tables.sync_if_untrusted()
        if not (zones := self._tables.get(BoundaryZone)):
            return False
        shapes = self._world.zones.shapes
        shapes.sync(zones)
        return any(zones["zone_type"][row] is ZoneType.WATER for row in shapes.zones_at(Vec2d(*position)))

    def floor_velocity(self, entities: Ints) -> Vectors | None:
        """The velocity of the roof that each entity stands on, in the space's units. None if no such roof moves."""
        self._tables.sync_if_untrusted()
        bodies = self._world.bodies
        bodies.refresh()
        if (standing := self._world.heights.deck_rows()) is None:
            return None
        self._world.refresh()
        (rows, decks), pivots = standing, self._world.proximity.pivots()
        velocity = np.zeros(len(pivots), complex)
        velocity[rows] = bodies.velocity[decks] + 1j * bodies.spin[decks] * (pivots[rows] - pivots[decks])
        return self._tables.get(RigidBody, entities).line_up(velocity, 0)

    def floor_heights(self, points: Vectors, below: ArrayLike = np.inf, radius: ArrayLike = 0.0) -> Floats:
        """`sim.floor_at` for many points, each x + yj. With a `radius`, the highest floor about that near."""
        self._tables.sync_if_untrusted()
        world = self._world
        world.refresh()
        shape, flat = np.shape(points), np.asarray(points, complex).ravel()
        limits, radii = np.full(shape, below, float).ravel(), np.full(shape, radius, float).ravel()
        if len(flat) > MAX_SINGLE_LOOKUPS or np.count_nonzero(radii):
            return world.points.floors(flat, limits, radii).reshape(shape)
        floors = [
            floor_at(world.bodies, world.ground, Vec2d(point.real, point.imag), limit)
            for point, limit in zip(flat.tolist(), limits.tolist(), strict=True)
        ]
        return np.array(floors, float).reshape(shape)

    def sweep_points(
        self, start: Vectors, travel: Vectors, height: Floats, climb: Floats, dt: float, ignore: Ints
    ) -> list[PointHit]:
        """What points hit first as they move through this tick, against bodies that move. Call it after the step.

        `start` and `travel` are x + yj in the space's units; `height` and `climb` are in metres. Each point passes
        through the entity that `ignore` has for it, or 0.
        """
        self._tables.sync_if_untrusted()
        self._world.refresh()
        return self._world.points.sweep(start, travel, height, climb, ignore, self._world.step_paths(), dt)


def _has_no_height(impact: Impact) -> bool:
    other = impact.other_entity
    return impact.other is not None and not (
        other and (esper.try_component(other, Altitude) or esper.try_component(other, Obstacle))
    )
