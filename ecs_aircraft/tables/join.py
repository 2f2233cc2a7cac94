"""Lines one table up with another."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Ints, every, find
from ..components.guards import changes_of
from . import forms
from .fields import Fields

T = TypeVar("T")
R = TypeVar("R")


class Join(Generic[T]):
    """A table lined up with a list of entities, some of which may lack the component."""

    def __init__(self, table: Fields[T], entities: Ints) -> None:
        self.table = table
        self.entities = entities
        self._aligned = table.entities.tobytes() == entities.tobytes()
        self.rows = np.arange(len(entities)) if self._aligned else find(table.entities, entities)
        """The table's row for each entity, or -1."""
        self.found: Flags = self.rows >= 0
        self.complete = every(self.found)
        """Every entity has the component."""
        self._lined_up: dict[str, tuple[NDArray[Any], Any, NDArray[Any]]] = {}
        self._changes = changes_of(cast(type, table.kind))
        self._settings: dict[object, tuple[int, Any]] = {}

    def settings(self, work_out: Callable[[Join[T]], R]) -> R:
        """`work_out(self)`, done again only after an assignment. It must read no field that is plain, or that
        systems write."""
        known: tuple[int, R] | None = self._settings.get(work_out)
        if known is None or known[0] != self._changes.count:
            known = self._settings[work_out] = self._changes.count, work_out(self)
        return known[1]

    def pick(self, column: NDArray[Any], default: Any) -> NDArray[Any]:
        """Line up an array that has the table's rows."""
        if self._aligned:
            return column
        if self.complete:
            return column[self.rows]
        return np.concatenate((column, np.array([default], column.dtype)))[self.rows]

    def numbers(self, name: str, default: float = 0.0) -> Floats:
        column: Floats = self.table.columns[name].form(forms.numbers)
        return column if self._aligned else self._line_up(name, column, default)

    def flags(self, name: str, default: bool = False) -> Flags:
        column: Flags = self.table.columns[name].form(forms.flags)
        return column if self._aligned else self._line_up(name, column, default)

    def _line_up(self, name: str, column: NDArray[Any], default: Any) -> NDArray[Any]:
        known = self._lined_up.get(name)
        if known is None or known[0] is not column or known[1] is not default:
            known = self._lined_up[name] = column, default, self.pick(column, default)
        return known[2]

    def write(self, name: str, array: Floats | Flags) -> None:
        """Set the field on those of the entities that have the component."""
        if not self._aligned:
            whole: Any = self.table.derived(name, forms.behind(array)).copy()
            whole[self.rows[self.found]] = array[self.found]
            array = whole
        self.table.write(name, array)
