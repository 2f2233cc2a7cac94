"""Which aircraft each engine is on."""

import esper
import numpy as np

from .arrays import NO_ROWS, Ints, Vectors
from .components import Engine, Mount, RigidBody
from .tables import Tables


def _entity_array(values: list[int]) -> Ints:
    return np.array(values, np.int64)


class Mounts:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._owners = NO_ROWS
        self._owners_of: tuple[Ints, Ints] = NO_ROWS, NO_ROWS
        self._checked: tuple[Ints, Ints] = NO_ROWS, NO_ROWS

    def _aircraft(self) -> Ints:
        return self._tables[Mount].derived("aircraft", _entity_array)

    def engine_owners(self) -> Ints:
        """For each row of the Engine table, its aircraft's entity: the same array until that changes."""
        engines, aircraft = self._tables[Engine].entities, self._aircraft()
        if engines is not self._owners_of[0] or aircraft is not self._owners_of[1]:
            mounts = self._tables[Mount].join(engines)
            self._owners = np.where(mounts.found, mounts.pick(aircraft, 0), engines)
            self._owners_of = engines, aircraft
        return self._owners

    def engine_offsets(self) -> Vectors:
        """For each row of the Engine table, its place on the aircraft's body, in the space's units."""
        mounts = self._tables[Mount]
        return mounts.join(self._tables[Engine].entities).pick(mounts.points("offset"), 0)

    def carried_by(self, aircraft: int) -> list[int]:
        """The aircraft's own entity, and those mounted on it."""
        mounts = self._tables[Mount]
        if not len(mounts):
            return [aircraft]
        return [aircraft, *mounts.entities[self._aircraft() == aircraft].tolist()]

    def delete_orphans(self) -> None:
        aircraft, bodies = self._aircraft(), self._tables[RigidBody]
        if aircraft is self._checked[0] and bodies.entities is self._checked[1]:
            return
        mounts, on_body = self._tables[Mount], bodies.join(aircraft).found
        attached = mounts.state("attached", False)
        attached |= on_body
        orphans = [row for row in np.flatnonzero(~on_body) if not esper.entity_exists(int(aircraft[row]))]
        for row in orphans:
            # Ids only count up, so an id below the mount's own was an entity once.
            if not (attached[row] or 0 < aircraft[row] < mounts.ids[row]):
                raise ValueError(
                    f"Entity {mounts.ids[row]}: Mount.aircraft must be an entity, got {aircraft[row]}"
                )
            esper.delete_entity(mounts.ids[row])
        self._checked = aircraft, bodies.entities
        if orphans:
            self._tables.drop_deleted()
