"""Turns the values of one field into an array. `numbers`, `flags` and `points` suit `Table.derived`."""

import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Vectors


def numbers(values: list[Any]) -> Floats:
    """None becomes NaN."""
    layout = f"{len(values)}d"  # three times as fast as np.array
    try:
        return np.frombuffer(struct.pack(layout, *values))
    except struct.error:
        return np.frombuffer(struct.pack(layout, *[math.nan if value is None else value for value in values]))


def flags(values: list[Any]) -> Flags:
    return np.fromiter(values, bool, len(values))


def behind(array: Floats | Flags) -> Callable[[list[Any]], Floats | Flags]:
    """The function that makes this sort of array."""
    return flags if array.dtype.kind == "b" else numbers


def points(values: list[Any]) -> Vectors:
    """None becomes NaN."""
    if values.count(None) == len(values):
        return np.full(len(values), np.nan, complex)
    return np.array([np.nan if value is None else complex(*value) for value in values], complex)
