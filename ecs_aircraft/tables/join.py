"""Lines one table up with another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Ints, find
from . import columns

if TYPE_CHECKING:
    from .table import Table

T = TypeVar("T")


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
