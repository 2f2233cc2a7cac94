"""All the tables of one esper world, and when they are stale."""

from __future__ import annotations

from itertools import count, filterfalse
from typing import Any, TypeVar

import esper

from ..components import RigidBody
from .table import Table

T = TypeVar("T")

ROWS_PER_GLANCE = 100


class Tables:
    """The tables of the current esper world."""

    def __init__(self) -> None:
        self.epoch = 0
        self._tables: dict[type, Table[Any]] = {}
        self._serials = count(1)
        self._dead: set[int] = set()
        self._struck: tuple[int, list[tuple[int, RigidBody]]] = -1, []

    def __getitem__(self, kind: type[T]) -> Table[T]:
        table = self._tables.get(kind)
        if table is None:
            table = self._tables[kind] = Table(kind, self._serials)
        if table.epoch != self.epoch:
            table.refresh(self.epoch, self._dead)
        return table

    def glance(self, kind: type[T]) -> Table[T]:
        """For what can wait a moment. Any new entity makes esper list every table again, so a long one may be stale."""
        table = self._tables.get(kind)
        return table if table and self.epoch - table.epoch < len(table) // ROWS_PER_GLANCE else self[kind]

    def touch(self) -> None:
        """Components may have been changed other than through a table."""
        self.epoch += 1
        if any(map(esper.entity_exists, self._dead)):  # `clear_database` has let an id be used again
            self._dead = deleted_entities()

    def forget(self, kind: type, name: str) -> None:
        """Read one field again, after it was set on the components themselves."""
        if kind in self._tables:
            self._tables[kind].forget(name)

    def drop_deleted(self) -> None:
        """As `touch`, and entities may have been deleted, which esper's queries show only from the next frame."""
        self.epoch += 1
        dead = deleted_entities()
        if dead != self._dead:
            self._dead = dead

    @property
    def struck(self) -> list[tuple[int, RigidBody]]:
        """The bodies that have impacts, with their entities. Whoever gives them impacts may set it."""
        if self._struck[0] != self.epoch:
            bodies = self[RigidBody]
            rows = zip(bodies.ids, bodies.records, strict=True)
            any_struck = [True for rigid in bodies.records if rigid.impacts]
            self.struck = [row for row in rows if row[1].impacts] if any_struck else []
        return self._struck[1]

    @struck.setter
    def struck(self, bodies: list[tuple[int, RigidBody]]) -> None:
        self._struck = self.epoch, bodies

    @property
    def last_struck(self) -> list[tuple[int, RigidBody]]:
        """As they were last seen, which saves looking at every body."""
        return self._struck[1]


def deleted_entities() -> set[int]:
    """Those that are deleted, but still in esper's queries."""
    return set(filterfalse(esper.entity_exists, esper.get_entities()))
