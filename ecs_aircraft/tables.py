"""Components as arrays: a table for each type, with a row for each entity and a column for each field.

Components stay the only truth. A column is read from them again whenever the game's code may have run
(`Tables.touch`), but it is checked and converted only when it differs from what was there before.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, filterfalse
from typing import Any, Generic, TypeVar, cast

import esper
import numpy as np
from numpy.typing import NDArray

from . import columns
from .arrays import NO_ROWS, Flags, Floats, Ints, Vectors, find
from .components import RigidBody
from .components.guards import Guard
from .components.rules import rules_of

T = TypeVar("T")
R = TypeVar("R")

ROWS_PER_GLANCE = 100


@dataclass(slots=True)
class _Column:
    values: list[Any]
    forms: columns.Forms
    epoch: int
    guard: Guard | None = None
    changes: int = -1
    """The guard's count when the values were read."""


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
        if column and (
            column.guard.changes == column.changes if column.guard else column.epoch == self.epoch
        ):
            column.epoch = self.epoch
            return column
        guard = attribute if isinstance(attribute := getattr(self.kind, name), Guard) else None
        values = columns.reader(guard.slot_name if guard else name)(self.records)
        if column is None or not columns.same(values, column.values):
            column = self._columns[name] = _Column(
                values, {} if guard else self._check(name, values), 0, guard
            )
        column.epoch, column.changes = self.epoch, guard.changes if guard else -1
        return column

    def _check(self, name: str, values: list[Any]) -> columns.Forms:
        rule = rules_of(cast(type, self.kind)).get(name)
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
        known = column.forms.get(form) if column and column.epoch == self.epoch else None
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


class Join(Generic[T]):
    """A table lined up with a list of entities, some of which may lack the component."""

    def __init__(self, table: Table[T], entities: Ints) -> None:
        self.table = table
        self.entities = entities
        self._aligned = table.entities.tobytes() == entities.tobytes()
        self.rows = np.arange(len(entities)) if self._aligned else find(table.entities, entities)
        """The table's row for each entity, or -1."""
        self.found: Flags = self.rows >= 0
        self._complete = np.count_nonzero(self.found) == len(entities)

    def pick(self, column: NDArray[Any], default: Any) -> NDArray[Any]:
        """Line up an array that has the table's rows."""
        if self._aligned:
            return column
        if self._complete:
            return column[self.rows]
        return np.concatenate((column, np.array([default], column.dtype)))[self.rows]

    def numbers(self, name: str, default: float = 0.0) -> Floats:
        column = self.table.derived(name, columns.numbers)
        return column if self._aligned else self.pick(column, default)

    def flags(self, name: str, default: bool = False) -> Flags:
        return self.pick(self.table.flags(name), default)

    def write(self, name: str, array: Floats | Flags) -> None:
        """Set the field on those of the entities that have the component."""
        if not self._aligned:
            whole: Any = (self.table.flags if array.dtype == bool else self.table.numbers)(name).copy()
            whole[self.rows[self.found]] = array[self.found]
            array = whole
        self.table.write(name, array)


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
