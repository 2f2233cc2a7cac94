"""Zone entries and exits."""

from __future__ import annotations

from typing import TYPE_CHECKING

import esper
import numpy as np

from ..arrays import NO_ROWS, Floats, Ints, find, some
from ..components import BoundaryZone, ZoneType
from ..core.memo import Memo
from ..core.system import System
from ..core.tables import Table
from ..events import BoundaryEntered, BoundaryExited

if TYPE_CHECKING:
    from ..simulation import Simulation

ZONE_BITS = 32
"""A body in a zone is known by one number: the body's entity, shifted by this, and the zone's."""


def _ceilings(zones: Table[BoundaryZone]) -> Floats:
    usual = np.where(zones["zone_type"] == ZoneType.WATER, 0.0, np.inf)
    return np.where(np.isnan(zones["ceiling"]), usual, zones["ceiling"])


class BoundarySystem(System):
    """Raises `BoundaryEntered` and `BoundaryExited`, and keeps `BoundaryZone.occupants`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._start(exits=[])

    def _start(self, exits: list[BoundaryExited]) -> None:
        # The zones as last seen, since a deleted one still owes its exits. Those there now may be in use.
        table = self.sim.table(BoundaryZone)
        self._zones = dict(zip(table.entities.tolist(), table.components, strict=True))
        self._generation = self.sim.generation
        self._pairs = NO_ROWS
        """Every zone's occupants, as sorted keys."""
        self._exits = exits
        self._follow_zones = Memo(self._replace_zones)

    def snapshot_state(self) -> list[BoundaryExited]:
        """The exits that deleted zones still owe."""
        return self._exits + self._owed_exits(self._zones if self._generation == self.sim.generation else {})

    def on_restore(self, state: list[BoundaryExited] | None) -> None:
        self._start(exits=list(state or ()))

    def _owed_exits(self, old: dict[int, BoundaryZone]) -> list[BoundaryExited]:
        return [
            BoundaryExited(each, entity, kind)
            for entity, zone in old.items()
            if zone.occupants
            if not esper.entity_exists(entity) or esper.try_component(entity, BoundaryZone) is not zone
            for each, kind in zone.occupants.items()
        ]

    def process(self, dt: float) -> None:
        zones = self.sim.table(BoundaryZone)
        self._follow_zones(zones, self.sim.generation)
        contacts = self.sim.physics.zone_contacts(zones.cached(_ceilings))
        if not (len(contacts.entities) or len(self._pairs) or self._exits):
            return
        pairs = contacts.entities << ZONE_BITS | contacts.zones
        close, entering = np.sort(pairs[contacts.close]), contacts.touched & (find(self._pairs, pairs) < 0)
        self._leave(close)
        if some(entering):
            self._enter(np.unique(pairs[entering]))
            self._leave(close)  # a thin zone is entered and left in one tick

    def _replace_zones(self, table: Table[BoundaryZone], generation: int) -> None:
        old = self._zones if generation == self._generation else {}
        self._zones = dict(zip(table.entities.tolist(), table.components, strict=True))
        self._generation = generation
        self._exits += self._owed_exits(
            {entity: zone for entity, zone in old.items() if self._zones.get(entity) is not zone}
        )
        for zone in [zone for entity, zone in self._zones.items() if old.get(entity) is not zone]:
            zone.occupants = {}  # it may have come from another world
        pairs = [
            each << ZONE_BITS | entity for entity, zone in self._zones.items() for each in zone.occupants
        ]
        self._pairs = np.array(sorted(pairs), np.int64)

    def _enter(self, pairs: Ints) -> None:
        for pair in pairs.tolist():
            entity, zone_entity = divmod(pair, 1 << ZONE_BITS)
            zone = self._zones[zone_entity]
            zone.occupants[entity] = zone.zone_type
            self.sim.post(BoundaryEntered(entity, zone_entity, zone.zone_type))
        self._pairs = np.sort(np.concatenate((self._pairs, pairs)))

    def _leave(self, close: Ints) -> None:
        staying = find(close, self._pairs) >= 0
        exits, self._exits = self._exits, []
        for pair in self._pairs[~staying].tolist():
            entity, zone_entity = divmod(pair, 1 << ZONE_BITS)
            zone = self._zones[zone_entity]
            exits.append(BoundaryExited(entity, zone_entity, zone.occupants.pop(entity, zone.zone_type)))
        self._pairs = self._pairs[staying]
        for event in sorted(exits, key=lambda event: (event.entity, event.zone)):
            if esper.entity_exists(event.entity):
                self.sim.post(event)
