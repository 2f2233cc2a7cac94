"""Moves one field of many components into an array, and back."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np

from .arrays import Flags, Floats, Vectors
from .components.rules import Range, Rule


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
    return np.array(values, float)


def flags(values: list[Any]) -> Flags:
    return np.array(values, bool)


def points(values: list[Any]) -> Vectors:
    """None becomes NaN."""
    return np.array([np.nan if value is None else complex(*value) for value in values], complex)


def all_follow(rule: Rule, values: list[Any]) -> bool:
    """A quick test of a whole column; where it cannot tell, each value is put to the rule."""
    if not isinstance(rule, Range) or not set(map(type, values)) <= {float, int, np.float64, type(None)}:
        return False
    unset = values.count(None) if rule.optional else 0
    return bool(np.count_nonzero(rule.holds(numbers(values))) + unset == len(values))
