"""What a field may hold. A rule sits in the field's annotation, so it is stated once."""

import math
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any, Protocol, get_type_hints

from pymunk import Vec2d


class Rule(Protocol):
    def accept(self, label: str, value: Any) -> Any:
        """Return the value to store, or raise an error that names `label` and the value."""


@dataclass(frozen=True, slots=True)
class Range:
    """A finite number from `low` to `high`."""

    low: float = -math.inf
    high: float = math.inf
    above: bool = False
    """`low` itself is not allowed."""
    optional: bool = False

    def holds(self, value: Any) -> Any:
        """Works on one number or on an array."""
        over = value > self.low if self.above else value >= self.low
        return over & (value <= self.high) & (abs(value) < math.inf)

    def accept(self, label: str, value: Any) -> Any:
        if value is None and self.optional:
            return None
        if not isinstance(value, (float, int, Real)):
            raise TypeError(f"{label} must be a number, got {value!r}")
        if not self.holds(value):
            raise ValueError(f"{label} must be {self}, got {value}")
        return value

    def __str__(self) -> str:
        if self.low == -math.inf:
            return "a finite number"
        if self.above:
            return f"above {self.low:g}" + (f" and at most {self.high:g}" if self.high < math.inf else "")
        return f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"{self.low:g} or more"


@dataclass(frozen=True, slots=True)
class Count:
    """A whole number, `least` or more."""

    least: int

    def accept(self, label: str, value: Any) -> Any:
        if Range(self.least).accept(label, value) % 1:
            raise ValueError(f"{label} must be a whole number, got {value}")
        return int(value)


FINITE = Range()
POSITIVE = Range(0, above=True)
NOT_NEGATIVE = Range(0)


@dataclass(frozen=True, slots=True)
class Point:
    """Two finite numbers, stored as a Vec2d."""

    optional: bool = False

    def accept(self, label: str, value: Any) -> Any:
        if value is None and self.optional:
            return None
        try:
            x, y = value
            if math.isfinite(x) and math.isfinite(y):
                return Vec2d(float(x), float(y))
        except (TypeError, ValueError):
            pass
        raise ValueError(f"{label} must be two finite numbers (x, y), got {value!r}")


@dataclass(frozen=True, slots=True)
class Instance:
    kind: type
    optional: bool = False

    def accept(self, label: str, value: Any) -> Any:
        if isinstance(value, self.kind) or (value is None and self.optional):
            return value
        raise TypeError(f"{label} must be of type {self.kind.__name__}, got {value!r}")


@dataclass(frozen=True, slots=True)
class Each:
    """A list or tuple whose items all follow one rule."""

    rule: Rule

    def accept(self, label: str, value: Any) -> Any:
        if not isinstance(value, (list, tuple)):
            raise TypeError(f"{label} must be a list, got {value!r}")
        for item in value:
            self.rule.accept(f"Each of {label}", item)
        return value


@cache
def rules_of(kind: type) -> dict[str, Rule]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")}


class Checked:
    """Puts every field that no guard watches to its rule when the record is made."""

    __slots__ = ()

    def __post_init__(self) -> None:
        kind: type = type(self)
        for name, rule in rules_of(kind).items():
            if not isinstance(getattr(kind, name), property):
                object.__setattr__(self, name, rule.accept(f"{kind.__name__}.{name}", getattr(self, name)))
