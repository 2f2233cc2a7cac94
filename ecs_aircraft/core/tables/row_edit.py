"""A change to the rows of a table, to be made to each of its columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Ints, frozen


class RowEdit:
    """Takes some rows out of columns that are in order of entity, and puts others in."""

    def __init__(self, entities: Ints, removed_rows: list[int], added_entities: Ints) -> None:
        """Both are in ascending order."""
        self._removed_rows = removed_rows[::-1]
        self._gap = (removed_rows[0], removed_rows[-1] + 1) if removed_rows else (0, 0)
        self._sources: Ints | None = None
        """Where each row comes from. None if one run of rows goes and the new ones come last, as is usual."""
        come_last = not (len(entities) and len(added_entities)) or added_entities[0] > entities[-1]
        if come_last and self._gap[1] - self._gap[0] == len(removed_rows):
            kept = len(entities) - len(removed_rows)
            self._added_rows = list(range(kept, kept + len(added_entities)))
            return
        order = np.concatenate((entities, added_entities))
        order[removed_rows] = -1
        self._sources = order.argsort(kind="stable")[len(removed_rows) :]
        self._added_rows = (self._sources >= len(entities)).nonzero()[0].tolist()

    def of_array(self, column: NDArray[Any], added: NDArray[Any]) -> NDArray[Any]:
        if self._sources is None:
            return frozen(np.concatenate((column[: self._gap[0]], column[self._gap[1] :], added)))
        return frozen((np.concatenate((column, added)) if len(added) else column).take(self._sources))

    def in_list(self, column: list[Any], added: list[Any]) -> None:
        for row in self._removed_rows:
            del column[row]
        for row, value in zip(self._added_rows, added, strict=True):
            column.insert(row, value)
