"""Keeps the rows for one type of component in step with esper."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

import esper
import numpy as np
from numpy.typing import NDArray

from ..arrays import NO_ROWS, Ints
from ..components.guards import Changes
from .edit import Edit
from .fields import Fields
from .join import Join

T = TypeVar("T")
R = TypeVar("R")


class Table(Fields[T]):
    """Every living component of one type."""

    def __init__(self, kind: type[T], epoch: Changes) -> None:
        super().__init__(kind, epoch)
        self.serials: Ints = NO_ROWS
        """A number for each row that is never used again, as entity ids are."""
        self.listed_at = -1
        """The epoch in which esper was last asked for the rows."""
        self._epoch = epoch
        self._last_serial = 0
        self._handed_out: dict[Hashable, int] = {}
        self._query: list[tuple[int, T]] = []
        self._dead: set[int] = set()
        self._by_entity: dict[int, T] = {}
        self._state: dict[str, tuple[NDArray[Any], Any]] = {}
        self._joins: dict[int, Join[T]] = {}

    def relist(self, dead: set[int]) -> None:
        query = esper.get_component(self.kind)
        if dead is not self._dead or query != self._query:
            living = dict(query)
            for entity in dead:
                living.pop(entity, None)
            if changed := {entity for entity, _ in living.items() ^ self._by_entity.items()}:
                self._update(living, sorted(changed))
        self._query, self._dead, self.listed_at = query, dead, self._epoch.count

    def _update(self, living: dict[int, T], changed: list[int]) -> None:
        """Take out and put in the rows of these entities, and keep what is known of the others."""
        gone = [bisect_left(self.ids, entity) for entity in changed if entity in self._by_entity]
        ids = [entity for entity in changed if entity in living]
        arrivals, newcomers = np.array(ids, np.int64), [living[entity] for entity in ids]
        edit = Edit(self.entities, gone, arrivals)
        edit.in_list(self.ids, ids)
        edit.in_list(self.records, newcomers)
        self.entities, self._by_entity = edit.of_array(self.entities, arrivals), living
        first, self._last_serial = self._last_serial + 1, self._last_serial + len(ids)
        self.serials = edit.of_array(self.serials, np.arange(first, self._last_serial + 1))
        for name, (values, fill) in self._state.items():
            self._state[name] = edit.of_array(values, np.array([fill] * len(ids), values.dtype)), fill
        for column in self.columns.values():
            column.follow(edit, newcomers)
        self._joins.clear()

    def newcomers(self, asker: Hashable) -> Iterable[tuple[int, T]]:
        """The entities and components that this asker has not had. One that stops early gets the rest next time."""
        return self._hand_out(asker) if self._handed_out.get(asker, 0) < self._last_serial else ()

    def _hand_out(self, asker: Hashable) -> Iterator[tuple[int, T]]:
        rows = (self.serials > self._handed_out.get(asker, 0)).nonzero()[0]
        for row in rows[self.serials[rows].argsort()].tolist():
            self._handed_out[asker] = self.serials.item(row)
            yield self.ids[row], self.records[row]
        self._handed_out[asker] = self._last_serial

    def settings(self, work_out: Callable[[Join[T]], R]) -> R:
        """See `Join.settings`."""
        return self.join(self.entities).settings(work_out)

    def state(self, name: str, fill: float | complex) -> NDArray[Any]:
        """A system's own array, to change in place. It follows the rows; a new row starts as `fill`."""
        if name not in self._state:
            self._state[name] = np.full(len(self), fill), fill
        return self._state[name][0]

    def join(self, entities: Ints) -> Join[T]:
        """This table seen in the order of `entities`, such as another table's."""
        join = self._joins.get(id(entities))
        if join is None:
            if len(self._joins) > 16:
                self._joins.clear()
            join = self._joins[id(entities)] = Join(self, entities)
        return join
