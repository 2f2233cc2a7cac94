"""All the tables of one esper world, and when they are stale."""

from __future__ import annotations

import gc
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, TypeVar

import esper

from ..components.guards import Changes
from .table import Table

T = TypeVar("T")

ROWS_PER_GLANCE = 100


class _Nothing:
    """No entity has one, so asking esper for them costs nothing."""


class Tables(dict[type, Table[Any]]):
    """The tables of the current esper world: `tables[Engine]`. The dict itself holds those that are up to date."""

    def __init__(self) -> None:
        self.epoch = Changes()
        """Counts the times that the game's code may have run."""
        self.layout: object = None
        """Another object once any entity or component, ours or the game's, has come or gone."""
        self._tables: dict[type, Table[Any]] = {}
        self._dead: set[int] = set()

    if TYPE_CHECKING:

        def __getitem__(self, kind: type[T]) -> Table[T]: ...

    def __missing__(self, kind: type[T]) -> Table[T]:
        if kind not in self._tables:
            self._tables[kind] = Table(kind, self.epoch)
        # esper makes a tuple for each row, and thousands would set off full collections before the old ones go.
        collecting = gc.isenabled()
        gc.disable()
        try:
            self._tables[kind].relist(self._dead)
        finally:
            if collecting:
                gc.enable()
        return self.setdefault(kind, self._tables[kind])

    def glance(self, kind: type[T]) -> Table[T]:
        """For what can wait a moment. Any new entity makes esper list every table again, so a long one may be stale."""
        table = self._tables.get(kind)
        if table is not None and self.epoch.count - table.listed_at < len(table) // ROWS_PER_GLANCE:
            return table
        return self[kind]

    def touch(self) -> None:
        """Components may have come, gone or been changed other than through a table."""
        self.epoch.count += 1
        # esper hands out the same list until some entity or component comes or goes.
        if (layout := esper.get_component(_Nothing)) is not self.layout:
            self.layout = layout
            self.clear()
            if any(map(esper.entity_exists, self._dead)):  # `clear_database` has let an id be used again
                self._dead = deleted_entities()

    def drop_deleted(self) -> None:
        """As `touch`, and entities may have been deleted, which esper's queries show only from the next frame."""
        if (dead := deleted_entities()) != self._dead:
            self._dead = dead
            self.clear()
        self.touch()


def deleted_entities() -> set[int]:
    """Those that are deleted, but still in esper's queries."""
    return set(filterfalse(esper.entity_exists, esper.get_entities()))
