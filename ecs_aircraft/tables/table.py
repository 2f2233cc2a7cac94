"""The components of one type."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar, cast

import esper
import numpy as np
from numpy.typing import NDArray

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..components.guards import Changes
from . import forms
from .column import Column
from .edit import Edit
from .join import Join

T = TypeVar("T")
R = TypeVar("R")


class _Columns(dict[str, Column]):
    def __init__(self, make: Callable[[str], Column]) -> None:
        self._make = make

    def __missing__(self, name: str) -> Column:
        column = self[name] = self._make(name)
        return column


class Table(Generic[T]):
    """Every living component of one type, in order of entity. What it hands out must not be changed."""

    def __init__(self, kind: type[T], epoch: Changes) -> None:
        self.kind = kind
        self.ids: list[int] = []
        self.records: list[T] = []
        self.entities: Ints = NO_ROWS
        """The same array for as long as the rows stay the same."""
        self.serials: Ints = NO_ROWS
        """A number for each row that is never used again, as entity ids are."""
        self.listed_at = -1
        """The epoch in which esper was last asked for the rows."""
        self.columns = _Columns(lambda name: Column(cast(type, kind), name, self.ids, self.records, epoch))
        self._epoch = epoch
        self._last_serial = 0
        self._handed_out: dict[Hashable, int] = {}
        self._query: list[tuple[int, T]] = []
        self._dead: set[int] = set()
        self._by_entity: dict[int, T] = {}
        self._state: dict[str, tuple[NDArray[Any], Any]] = {}
        self._joins: dict[int, Join[T]] = {}

    def __len__(self) -> int:
        return len(self.ids)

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

    def derived(self, name: str, convert: Callable[[list[Any]], R]) -> R:
        """`convert(values)`, worked out again only when the field changes. Pass the same function each time.

        If it returns an array, each item must depend on its own value alone.
        """
        form: R = self.columns[name].form(convert)
        return form

    def values(self, name: str) -> list[Any]:
        """The field of every row: the same list for as long as nothing in it changes."""
        return self.derived(name, list)

    def numbers(self, name: str) -> Floats:
        numbers: Floats = self.columns[name].form(forms.numbers)
        return numbers

    def flags(self, name: str) -> Flags:
        flags: Flags = self.columns[name].form(forms.flags)
        return flags

    def points(self, name: str) -> Vectors:
        return self.derived(name, forms.points)

    def write(self, name: str, array: Floats | Flags) -> None:
        """Set a number or flag field of every row. The table keeps the array."""
        self.columns[name].write(array)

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
