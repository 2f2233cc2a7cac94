"""Checks on the numbers that a program hands to the mixer."""

from collections.abc import Iterable
from math import inf, isfinite

MAX_PITCH = 64.0


def number(name: str, value: float, low: float = -inf, high: float = inf) -> float:
    """Return `value` if it is finite and in range."""
    if not (low <= value <= high and isfinite(value)):
        rule = f"from {low:g} to {high:g}" if high < inf else f"finite and {low:g} or more"
        raise ValueError(f"{name} must be {rule if low > -inf else 'finite'}, got {value}")
    return value


def pair(name: str, value: Iterable[float]) -> tuple[float, float]:
    """Return `value` as a finite (x, y)."""
    x, y = value
    if not isfinite(x + y):
        raise ValueError(f"{name} must be finite, got ({x}, {y})")
    return x, y
