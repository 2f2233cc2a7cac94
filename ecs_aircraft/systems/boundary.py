"""Zone entries and exits."""

from typing import NamedTuple

import esper
import numpy as np

from ..arrays import NO_ROWS, Floats, Ints, find, some
from ..components import Altitude, BoundaryZone, ZoneType
from ..components.boundary import DEFAULT_CEILINGS
from ..dispatch import EventQueue, Identity
from ..events import BoundaryEntered, BoundaryExited
from ..physics.world import Physics
from ..physics.zones import NO_VISITS, Visits
from ..tables import Join, Table, Tables


class _Stay(NamedTuple):
    visitor: Identity
    zone: int
    zone_type: ZoneType


def _ceilings(zones: Join[BoundaryZone]) -> Floats:
    given = zones.numbers("ceiling")
    return np.where(
        np.isnan(given), [DEFAULT_CEILINGS[kind] for kind in zones.table.values("zone_type")], given
    )


class BoundarySystem(esper.Processor):
    def __init__(self, tables: Tables, physics: Physics, events: EventQueue) -> None:
        self._tables, self._physics, self._events = tables, physics, events
        self._stays: dict[int, _Stay] = {}
        """By a key made of the body's birth and the zone's serial."""
        self._keys = NO_ROWS
        """Those keys, in order."""

    def process(self, dt: float) -> None:
        zones, bodies = self._tables[BoundaryZone], self._physics.bodies
        visits = self._survey(zones)
        if not (len(visits.rows) or self._stays):
            return
        keys = bodies.births[visits.rows] << 32 | zones.serials[visits.zones]
        near, new = np.sort(keys[visits.close]), visits.touched & (find(self._keys, keys) < 0)
        self._leave(near)
        if some(new):
            entering = zip(
                visits.rows[new].tolist(), visits.zones[new].tolist(), keys[new].tolist(), strict=True
            )
            for row, zone, key in sorted(set(entering)):
                entity, zone_type = bodies.members[row].entity, zones.records[zone].zone_type
                self._stays[key] = _Stay(Identity(entity), zones.ids[zone], zone_type)
                self._events.post(BoundaryEntered(entity, zones.ids[zone], zone_type))
            self._keys = np.sort(np.fromiter(self._stays, np.int64))
            self._leave(near)  # a thin zone is entered and left in one tick

    def _survey(self, zones: Table[BoundaryZone]) -> Visits:
        if not zones:
            return NO_VISITS
        self._physics.zones.shapes.take_up(zones.records)
        self._physics.refresh()
        height = self._tables[Altitude].join(self._physics.bodies.entities).numbers("height")
        legs = list(self._physics.legs)
        self._physics.legs.clear()
        return self._physics.zones.survey(legs, height, zones.settings(_ceilings))

    def _leave(self, near: Ints) -> None:
        staying = find(near, self._keys) >= 0
        ended = [self._stays.pop(key) for key in self._keys[~staying].tolist()]
        self._keys = self._keys[staying]
        for stay in sorted(ended, key=lambda stay: (stay.visitor.entity, stay.zone)):
            if stay.visitor.alive():
                self._events.post(BoundaryExited(stay.visitor.entity, stay.zone, stay.zone_type))
