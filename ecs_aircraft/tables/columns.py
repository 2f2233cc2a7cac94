"""Moves one field of many components into an array, and back."""

import math
from array import array
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Ints, Vectors
from ..components.rules import Range, Rule

Forms = dict[Callable[[list[Any]], Any], Any]
"""What each converting function has made of a column."""


@cache
def reader(name: str) -> Callable[[list[Any]], list[Any]]:
    # Compiled for its field, a loop is 2.5 times as fast as one over attrgetter or setattr.
    return cast(Callable[[list[Any]], list[Any]], eval(f"lambda records: [r.{name} for r in records]"))


@cache
def writer(name: str) -> Callable[[list[Any], list[Any]], None]:
    scope: dict[str, Any] = {}
    exec(f"def write(records, values):\n for r, value in zip(records, values): r.{name} = value", scope)
    return cast(Callable[[list[Any], list[Any]], None], scope["write"])


def same(a: list[Any], b: list[Any]) -> bool:
    try:
        return a == b
    except ValueError:  # a numpy array in a field has no single truth value
        return False


def numbers(values: list[Any]) -> Floats:
    """None becomes NaN."""
    try:
        return np.frombuffer(array("d", values))
    except TypeError:
        if values.count(None) == len(values):
            return np.full(len(values), np.nan)
        return np.frombuffer(array("d", [math.nan if value is None else value for value in values]))


def flags(values: list[Any]) -> Flags:
    return np.fromiter(values, bool, len(values))


def points(values: list[Any]) -> Vectors:
    """None becomes NaN."""
    if values.count(None) == len(values):
        return np.full(len(values), np.nan, complex)
    return np.array([np.nan if value is None else complex(*value) for value in values], complex)


def checked(rule: Rule, values: list[Any]) -> Forms | None:
    """Tests a whole column at once. Returns what it converted on the way, or None if it has doubts."""
    if not isinstance(rule, Range):
        return None
    try:
        converted = numbers(values)
    except (TypeError, ValueError):
        return None
    failing = len(values) - np.count_nonzero(rule.holds(converted))
    return {numbers: converted} if not failing or (rule.optional and failing == values.count(None)) else None


class Edit:
    """Takes some rows out of columns that are in order of entity, and puts others in."""

    def __init__(self, entities: Ints, gone: list[int], arrivals: list[int]) -> None:
        """`gone` are rows and `arrivals` are entities, both ascending."""
        order = np.concatenate((entities, np.array(arrivals, np.int64)))
        order[gone] = -1
        self._sources = order.argsort(kind="stable")[len(gone) :]
        self._gone, self._rows = gone[::-1], (self._sources >= len(entities)).nonzero()[0].tolist()

    def of_array(self, column: NDArray[Any], added: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate((column, added))[self._sources]

    def of_list(self, column: list[Any], added: list[Any]) -> list[Any]:
        column = column[:]
        for row in self._gone:
            del column[row]
        for row, value in zip(self._rows, added, strict=True):
            column.insert(row, value)
        return column
