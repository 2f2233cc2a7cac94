"""All the tables of one esper world, and when they are stale."""

from __future__ import annotations

from itertools import filterfalse
from typing import Any, TypeVar

import esper

from ..components import RigidBody
from ..components.guards import Changes
from .table import Table

T = TypeVar("T")

ROWS_PER_GLANCE = 100


class _Nothing:
    """No entity has one, so asking esper for them costs nothing."""


class Tables:
    """The tables of the current esper world."""

    def __init__(self) -> None:
        self.epoch = Changes()
        """Counts the times that the game's code may have run."""
        self.layout: object = None
        """Another object once any entity or component, ours or the game's, has come or gone."""
        self._tables: dict[type, Table[Any]] = {}
        self._current: dict[type, Table[Any]] = {}
        self._dead: set[int] = set()
        self._struck: tuple[int, list[tuple[int, RigidBody]]] = -1, []

    def __getitem__(self, kind: type[T]) -> Table[T]:
        try:
            return self._current[kind]
        except KeyError:
            if kind not in self._tables:
                self._tables[kind] = Table(kind, self.epoch)
        self._tables[kind].relist(self._dead)
        return self._current.setdefault(kind, self._tables[kind])

    def glance(self, kind: type[T]) -> Table[T]:
        """For what can wait a moment. Any new entity makes esper list every table again, so a long one may be stale."""
        if kind in self._current:
            return self._current[kind]
        table = self._tables.get(kind)
        return (
            table
            if table and self.epoch.count - table.listed_at < len(table) // ROWS_PER_GLANCE
            else self[kind]
        )

    def touch(self) -> None:
        """Components may have come, gone or been changed other than through a table."""
        self.epoch.count += 1
        # esper hands out the same list until some entity or component comes or goes.
        if (layout := esper.get_component(_Nothing)) is not self.layout:
            self.layout, self._current = layout, {}
            if any(map(esper.entity_exists, self._dead)):  # `clear_database` has let an id be used again
                self._dead = deleted_entities()

    def drop_deleted(self) -> None:
        """As `touch`, and entities may have been deleted, which esper's queries show only from the next frame."""
        if (dead := deleted_entities()) != self._dead:
            self._dead, self._current = dead, {}
        self.touch()

    @property
    def struck(self) -> list[tuple[int, RigidBody]]:
        """The bodies that have impacts, with their entities. Whoever gives them impacts may set it."""
        if self._struck[0] != self.epoch.count:
            bodies = self[RigidBody]
            rows = zip(bodies.ids, bodies.records, strict=True)
            any_struck = [True for rigid in bodies.records if rigid.impacts]
            self.struck = [row for row in rows if row[1].impacts] if any_struck else []
        return self._struck[1]

    @struck.setter
    def struck(self, bodies: list[tuple[int, RigidBody]]) -> None:
        self._struck = self.epoch.count, bodies

    @property
    def last_struck(self) -> list[tuple[int, RigidBody]]:
        """As they were last seen, which saves looking at every body."""
        return self._struck[1]


def deleted_entities() -> set[int]:
    """Those that are deleted, but still in esper's queries."""
    return set(filterfalse(esper.entity_exists, esper.get_entities()))
