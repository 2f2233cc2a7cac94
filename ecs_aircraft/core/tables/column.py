"""Moves one field of many components into an array, and back."""

import struct
from collections.abc import Callable, Iterable
from functools import cache
from itertools import compress
from operator import is_, is_not
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import frozen
from ...validation import BOOLEAN, FINITE, Range, annotations_of, rules_of
from ..field_types import OBJECT, POINT, field_type
from ..watching import WatchedField
from .row_edit import RowEdit
from .rows import Epoch, Rows


@cache
def _field_loops(
    name: str,
) -> tuple[Callable[[list[Any]], list[Any]], Callable[[Iterable[Any], Iterable[Any]], None]]:
    """Functions that read and write one field of many components: 2.5 times as fast as attrgetter and setattr."""
    scope: dict[str, Any] = {}
    exec(f"def read(components): return [each.{name} for each in components]", scope)
    exec(
        f"def write(components, values):\n for each, value in zip(components, values): each.{name} = value",
        scope,
    )
    return scope["read"], scope["write"]


class Column:
    """A plain field: read from every component once the game's code has run, and written straight through."""

    def __init__(self, rows: Rows, name: str, epoch: Epoch | None) -> None:
        self.type = field_type(annotations_of(rows.kind)[name])
        self._rows, self._name, self._label = rows, name, f"{rows.kind.__name__}.{name}"
        self._epoch, self._fresh = epoch, rows.fresh
        self._rule = rules_of(rows.kind).get(name)
        self._read, self._write = _field_loops(name)
        self._values: list[Any] | None = None
        self.current: NDArray[Any] = self.type.to_array([])

    def array(self) -> NDArray[Any]:
        """Read-only, and the same object for as long as no value changes."""
        if self._name not in self._fresh:
            self._refresh()
            self._fresh[self._name] = self.current
            if self._epoch:
                self._epoch.on_advance.append(self._expire)
        return self.current

    def _expire(self) -> None:
        self._fresh.pop(self._name, None)

    def _refresh(self) -> None:
        values = self._read(self._rows.components)
        if self._values is None or not self._same(values, self._values):
            self.current, self._values = frozen(self._converted(values)), values

    def _same(self, values: list[Any], known: list[Any]) -> bool:
        if self.type is OBJECT:
            return all(map(is_, values, known))
        try:
            return values == known
        except ValueError:  # a numpy array in a field has no single truth value
            return False

    def _converted(self, values: list[Any]) -> NDArray[Any]:
        try:
            array = self.type.to_array(values)
        except (struct.error, TypeError, ValueError):
            self._name_bad_value(values)
            raise
        if self.type is OBJECT and self._rule:
            return OBJECT.to_array(self._accepted(values))
        if not self._passes_array_check(array):
            self._accepted(values)
        return array

    def _name_bad_value(self, values: list[Any]) -> None:
        self._accepted(values)
        for entity, value in zip(self._rows.ids, values, strict=True):
            try:
                self.type.to_array([value])
            except (struct.error, TypeError, ValueError):
                raise TypeError(
                    f"Entity {entity}: {self._label} must be {self.type.description}, got {value!r}"
                ) from None

    def _passes_array_check(self, array: NDArray[Any]) -> bool:
        """True if all values are valid. False means that they have to be checked one by one."""
        if self._rule is None or self._rule is BOOLEAN:
            return True
        if self.type is POINT:
            return FINITE.holds_for_all(array.view(float))
        return isinstance(self._rule, Range) and self._rule.holds_for_all(array)

    def _accepted(self, values: list[Any]) -> list[Any]:
        if self._rule is None:
            return values
        pairs = zip(self._rows.ids, values, strict=True)
        return [self._rule.accept(f"Entity {entity}: {self._label}", value) for entity, value in pairs]

    def cast(self, values: Any, count: int) -> NDArray[Any]:
        """An array of this field's type, from `count` values or from one value for all."""
        array = np.empty(count, self.type.dtype)
        try:
            np.copyto(array, values)
        except (TypeError, ValueError):
            given = np.asarray(values)
            raise ValueError(
                f"{self._label} takes {self.type.description} for each of {count} rows, or one for all; "
                f"got {given.dtype} in the shape {given.shape}"
            ) from None
        return array

    def write(self, array: NDArray[Any]) -> None:
        """Set the field of every row, from an array of its type."""
        known = self.current if self._name in self._fresh else self.array()
        if array.tobytes() == known.tobytes():
            return
        array = array.copy()
        if self.type is OBJECT and self._rule:
            for row in compress(range(len(array)), map(is_not, array, known)):
                array[row] = self._rule.accept(f"Entity {self._rows.ids[row]}: {self._label}", array[row])
        elif self._rule and not self._passes_array_check(array):
            self._accepted(self.type.to_values(array))
        array.setflags(write=False)
        self._store(array, known)

    def _store(self, array: NDArray[Any], known: NDArray[Any]) -> None:
        """Write only the rows that changed, so that no row undoes another's change to a component that they share."""
        # Compared as bytes, so that a NaN equals itself, and an object only itself.
        new, old = (np.frombuffer(each.tobytes(), f"V{each.itemsize}") for each in (array, known))
        changed, values = (new != old).tolist(), self.type.to_values(array)
        self._write(compress(self._rows.components, changed), compress(values, changed))
        if self._rows.shared:  # other rows may have changed with these
            self._expire()
        else:
            self.current = self._fresh[self._name] = array
            self._values = values

    def release(self, rows: list[int]) -> None:
        """These rows are about to be removed."""

    def apply_edit(self, edit: RowEdit, added: list[Any]) -> None:
        """The rows have changed."""
        self._values = None
        self._expire()

    def close(self) -> None:
        """The column is no longer needed."""
        self._expire()


class WatchedColumn(Column):
    """A watched field: read only where it is assigned. Numbers written here reach a component when it is read."""

    def __init__(self, rows: Rows, name: str, field: WatchedField) -> None:
        super().__init__(rows, name, None)
        self._field = field
        self._read, self._write = _field_loops(field.slot_name)
        self._loaded = False
        self._assigned: set[int] = set()
        """The entities whose field has been assigned since the array was made."""
        self._single_reads = 0
        field.watchers.append(self)

    def assigned(self, component: object) -> None:
        """Note that the game has set the field on this component, so that its row is read again."""
        if (entity := self._rows.entity_of.get(id(component))) is not None:
            self._assigned.add(entity)
            self._fresh.pop(self._name, None)

    def _refresh(self) -> None:
        components = self._rows.components
        if not self._loaded:
            if self._field.unflushed_column:
                self._field.unflushed_column.flush()
            self.current, self._loaded = frozen(self.type.to_array(self._read(components))), True
        elif self._assigned:
            rows = list(map(self._rows.row_of, self._assigned))
            values = self.type.to_array(self._read([components[row] for row in rows]))
            if values.tobytes() != self.current[rows].tobytes():
                array = self.current.copy()
                array[rows] = values
                self.current = frozen(array)
        self._assigned.clear()

    def _store(self, array: NDArray[Any], known: NDArray[Any]) -> None:
        for other in self._field.watchers:
            if other is not self:  # another world may hold the same components
                other.forget()
        self.current = self._fresh[self._name] = array
        self._field.unflushed_column, self._single_reads = self, 0
        if not self._field.can_defer_writes:
            self.flush()

    def store_in(self, component: object) -> None:
        """Bring one component up to date. When many are being read, it is quicker to do them all."""
        entity = self._rows.entity_of.get(id(component))
        if entity is not None and entity not in self._assigned:
            self._single_reads += 1
            if self._single_reads > len(self._rows) // 32:
                self.flush()
            else:
                self.release([self._rows.row_of(entity)])

    def release(self, rows: list[int]) -> None:
        if rows and self._field.unflushed_column is self:
            values = self.type.to_values(self.array()[rows])
            self._write([self._rows.components[row] for row in rows], values)
        if self._assigned:
            self._assigned.difference_update(self._rows.ids[row] for row in rows)

    def flush(self) -> None:
        """Write to the components whatever is only in the array so far."""
        if self._field.unflushed_column is self:
            self._write(self._rows.components, self.type.to_values(self.array()))
            self._field.unflushed_column = None

    def forget(self) -> None:
        """Flush, and read every component again when the array is next asked for."""
        self.flush()
        self._loaded = False
        self._expire()

    def apply_edit(self, edit: RowEdit, added: list[Any]) -> None:
        if self._loaded:
            if self._field.unflushed_column not in (None, self):
                self._field.unflushed_column.flush()
            new = self.type.to_array(self._read(added)) if added else self.current[:0]
            self.current = edit.of_array(self.current, new)
        self._expire()

    def close(self) -> None:
        self.flush()
        self._field.watchers.remove(self)
        self._expire()
