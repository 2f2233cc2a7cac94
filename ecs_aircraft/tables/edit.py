"""A change to the rows of a table, to be made to each of its columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints


class Edit:
    """Takes some rows out of columns that are in order of entity, and puts others in."""

    def __init__(self, entities: Ints, gone: list[int], arrivals: Ints) -> None:
        """`gone` are rows and `arrivals` are entities, both ascending."""
        order = np.concatenate((entities, arrivals))
        order[gone] = -1
        self._sources = order.argsort(kind="stable")[len(gone) :]
        self._gone, self._rows = gone[::-1], (self._sources >= len(entities)).nonzero()[0].tolist()

    def of_array(self, column: NDArray[Any], added: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate((column, added))[self._sources]

    def in_list(self, column: list[Any], added: list[Any]) -> None:
        for row in self._gone:
            del column[row]
        for row, value in zip(self._rows, added, strict=True):
            column.insert(row, value)
