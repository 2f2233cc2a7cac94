"""The components of one type."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

import esper
import numpy as np
from numpy.typing import NDArray

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..components.guards import Guard
from ..components.rules import rules_of
from . import columns
from .join import Join

T = TypeVar("T")
R = TypeVar("R")


@dataclass(slots=True)
class _Column:
    values: list[Any]
    forms: columns.Forms
    epoch: int
    guard: Guard | None = None
    changes: int = -1
    """The guard's count when the values were read."""

    def is_current(self, epoch: int) -> bool:
        return self.guard.changes == self.changes if self.guard else self.epoch == epoch


class Table(Generic[T]):
    """Every living component of one type, in order of entity. The arrays handed out must not be changed."""

    def __init__(self, kind: type[T], serials: Iterator[int]) -> None:
        self.kind = kind
        self.ids: list[int] = []
        self.records: list[T] = []
        self.entities: Ints = NO_ROWS
        """The same array for as long as the rows stay the same."""
        self.serials: Ints = NO_ROWS
        """A number for each row that is never used again, as entity ids are."""
        self.epoch = -1
        self._rules = rules_of(cast(type, kind))
        self._next_serial = serials
        self._query: list[tuple[int, T]] | None = None
        self._dead: set[int] = set()
        self._by_entity: dict[int, T] = {}
        self._columns: dict[str, _Column] = {}
        self._state: dict[str, tuple[NDArray[Any], Any]] = {}
        self._joins: dict[int, Join[T]] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def refresh(self, epoch: int, dead: set[int]) -> None:
        self.epoch = epoch
        query = esper.get_component(self.kind)
        # esper hands out the same list until some entity or component comes or goes.
        if (query is not self._query and query != self._query) or dead is not self._dead:
            living = dict(query)
            for entity in dead:
                living.pop(entity, None)
            if changed := {entity for entity, _ in living.items() ^ self._by_entity.items()}:
                self._update(living, sorted(changed))
        self._query, self._dead = query, dead

    def _update(self, living: dict[int, T], changed: list[int]) -> None:
        """Take out and put in the rows of these entities, and keep what is known of the others."""
        gone = [bisect_left(self.ids, entity) for entity in changed if entity in self._by_entity]
        arrivals = [entity for entity in changed if entity in living]
        newcomers = [living[entity] for entity in arrivals]
        edit = columns.Edit(self.entities, gone, arrivals)
        self.ids, self.records = edit.of_list(self.ids, arrivals), edit.of_list(self.records, newcomers)
        self.entities, self._by_entity = edit.of_array(self.entities, np.array(arrivals, np.int64)), living
        self.serials = edit.of_array(self.serials, np.fromiter(self._next_serial, np.int64, len(arrivals)))
        for name, (values, fill) in self._state.items():
            self._state[name] = edit.of_array(values, np.full(len(arrivals), fill)), fill
        self._columns = {name: column for name, column in self._columns.items() if column.guard}
        for name, column in self._columns.items():
            added = columns.reader(name)(newcomers)
            column.values = edit.of_list(column.values, added)
            arrays = {convert: form for convert, form in column.forms.items() if isinstance(form, np.ndarray)}
            column.forms = {convert: edit.of_array(form, convert(added)) for convert, form in arrays.items()}
        self._joins.clear()

    def _column(self, name: str) -> _Column:
        column = self._columns.get(name)
        if column is None or not column.is_current(self.epoch):
            guard = attribute if isinstance(attribute := getattr(self.kind, name), Guard) else None
            values = columns.reader(guard.slot_name if guard else name)(self.records)
            if column is None or not columns.same(values, column.values):
                forms = {} if guard else self._check(name, values)
                column = self._columns[name] = _Column(values, forms, self.epoch, guard)
            column.changes = guard.changes if guard else -1
        column.epoch = self.epoch
        return column

    def _check(self, name: str, values: list[Any]) -> columns.Forms:
        rule = self._rules.get(name)
        forms = columns.checked(rule, values) if rule else {}
        if rule and forms is None:
            for entity, value in zip(self.ids, values, strict=True):
                rule.accept(f"Entity {entity}: {self.kind.__name__}.{name}", value)
        return forms or {}

    def values(self, name: str) -> list[Any]:
        """The field of every row: the same list for as long as nothing in it changes."""
        return self._column(name).values

    def derived(self, name: str, convert: Callable[[list[Any]], R]) -> R:
        """`convert(values)`, worked out again only when the field changes. Pass the same function each time.

        If it returns an array, each item must depend on its own value alone.
        """
        column = self._columns.get(name)
        if column is None or column.epoch != self.epoch:
            column = self._column(name)
        form: R | None = column.forms.get(convert)
        if form is None:
            form = column.forms[convert] = convert(column.values)
        return form

    def numbers(self, name: str) -> Floats:
        return self.derived(name, columns.numbers)

    def flags(self, name: str) -> Flags:
        return self.derived(name, columns.flags)

    def points(self, name: str) -> Vectors:
        return self.derived(name, columns.points)

    def write(self, name: str, array: Floats | Flags) -> None:
        """Set a number or flag field of every row. The table keeps the array."""
        form = columns.flags if array.dtype == bool else columns.numbers
        column = self._columns.get(name)
        known = column.forms.get(form) if column and column.is_current(self.epoch) else None
        if array is known:
            return
        changed = None if known is None else (array != known).nonzero()[0]
        if column is None or changed is None or len(changed) > len(array) // 3:
            values = array.tolist()
            columns.writer(name)(self.records, values)
        elif len(changed):
            values = column.values[:]
            for row, value in zip(changed.tolist(), array[changed].tolist(), strict=True):
                values[row] = value
                setattr(self.records[row], name, value)
        else:
            return
        self._columns[name] = _Column(values, {form: array}, self.epoch)

    def forget(self, name: str) -> None:
        self._columns.pop(name, None)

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
