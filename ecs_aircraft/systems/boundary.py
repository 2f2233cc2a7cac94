"""Zone entries and exits."""

from typing import NamedTuple

import esper
import numpy as np

from ..arrays import Floats
from ..components import Altitude, BoundaryZone, ZoneType
from ..components.boundary import DEFAULT_CEILINGS
from ..dispatch import EventQueue, Identity
from ..events import BoundaryEntered, BoundaryExited
from ..physics.members import Member
from ..physics.world import Physics
from ..physics.zones import Visit
from ..tables import Table, Tables


class _Stay(NamedTuple):
    visitor: Identity
    zone: int
    zone_type: ZoneType


def _default_ceilings(types: list[ZoneType]) -> Floats:
    return np.array([DEFAULT_CEILINGS[zone_type] for zone_type in types])


class BoundarySystem(esper.Processor):
    def __init__(self, tables: Tables, physics: Physics, events: EventQueue) -> None:
        self._tables, self._physics, self._events = tables, physics, events
        self._stays: dict[tuple[Member, int], _Stay] = {}

    def process(self, dt: float) -> None:
        zones = self._tables[BoundaryZone]
        touched, close = self._survey(zones)
        if not (touched or self._stays):
            return
        members, serials = self._physics.bodies.members, zones.serials.tolist()
        near = {(members[row], serials[zone]) for row, zone in close}
        entering = [(row, zone) for row, zone in touched if (members[row], serials[zone]) not in self._stays]
        self._leave(near)
        for row, zone in sorted(entering):
            entity, zone_type = members[row].entity, zones.records[zone].zone_type
            self._stays[members[row], serials[zone]] = _Stay(Identity(entity), zones.ids[zone], zone_type)
            self._events.post(BoundaryEntered(entity, zones.ids[zone], zone_type))
        if entering:
            self._leave(near)  # a thin zone is entered and left in one tick

    def _survey(self, zones: Table[BoundaryZone]) -> tuple[set[Visit], set[Visit]]:
        if not zones:
            return set(), set()
        self._physics.zones.shapes.take_up(zones.records)
        self._physics.refresh()
        ceiling = zones.numbers("ceiling")
        ceiling = np.where(np.isnan(ceiling), zones.derived("zone_type", _default_ceilings), ceiling)
        height = self._tables[Altitude].join(self._physics.bodies.entities).numbers("height")
        legs = list(self._physics.legs)
        self._physics.legs.clear()
        return self._physics.zones.survey(legs, height, ceiling)

    def _leave(self, near: set[tuple[Member, int]]) -> None:
        for key in [key for key in self._stays if key not in near]:
            stay = self._stays.pop(key)
            if stay.visitor.alive():
                self._events.post(BoundaryExited(stay.visitor.entity, stay.zone, stay.zone_type))
