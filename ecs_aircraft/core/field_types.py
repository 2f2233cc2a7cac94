"""How the values of a field become an array, and back. The field's annotation decides."""

import cmath
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from ..validation import without_rule


@dataclass(frozen=True, slots=True, eq=False)
class FieldType:
    description: str
    dtype: np.dtype[Any]
    missing: Any
    """What an entity without the component reads as."""
    to_array: Callable[[list[Any]], NDArray[Any]]
    to_values: Callable[[NDArray[Any]], list[Any]] = np.ndarray.tolist


def _floats(values: list[Any]) -> NDArray[Any]:
    return np.frombuffer(struct.pack(f"{len(values)}d", *values))  # three times as fast as np.array


def _floats_or_nan(values: list[Any]) -> NDArray[Any]:
    return _floats([math.nan if value is None else value for value in values])


def _floats_or_none(array: NDArray[Any]) -> list[Any]:
    return [None if math.isnan(value) else value for value in array.tolist()]


def _ints(values: list[Any]) -> NDArray[Any]:
    return np.frombuffer(struct.pack(f"{len(values)}q", *values), np.int64)


def _complex(values: list[Any]) -> NDArray[Any]:
    return np.array([math.nan if value is None else complex(*value) for value in values], complex)


def _vectors(array: NDArray[Any]) -> list[Any]:
    return [Vec2d(value.real, value.imag) for value in array.tolist()]


def _vectors_or_none(array: NDArray[Any]) -> list[Any]:
    return [None if cmath.isnan(value) else Vec2d(value.real, value.imag) for value in array.tolist()]


FLOAT = FieldType("a number", np.dtype(float), 0.0, _floats)
OPTIONAL_FLOAT = FieldType("a number or None", np.dtype(float), math.nan, _floats_or_nan, _floats_or_none)
INT = FieldType("a whole number", np.dtype(np.int64), 0, _ints)
BOOL = FieldType(
    "true or false", np.dtype(bool), False, lambda values: np.fromiter(values, bool, len(values))
)
POINT = FieldType("a pair (x, y)", np.dtype(complex), 0j, _complex, _vectors)
OPTIONAL_POINT = FieldType("a pair (x, y) or None", np.dtype(complex), math.nan, _complex, _vectors_or_none)
OBJECT = FieldType(
    "anything", np.dtype(object), None, lambda values: np.fromiter(values, object, len(values))
)


def field_type(annotation: Any) -> FieldType:
    annotation = without_rule(annotation)
    options = list(get_args(annotation)) if get_origin(annotation) in (Union, UnionType) else [annotation]
    optional, options = NoneType in options, [each for each in options if each is not NoneType]
    if float in options and all(each in (float, int) for each in options):
        return OPTIONAL_FLOAT if optional else FLOAT
    if all(each in (Vec2d, tuple[float, float]) for each in options):
        return OPTIONAL_POINT if optional else POINT
    if not optional and options in ([int], [bool]):
        return INT if options == [int] else BOOL
    return OBJECT
