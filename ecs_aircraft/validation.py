"""The one validator: rules for what a field or an argument may hold.

A field's rule sits in its annotation, as in `Annotated[float, Range(0, 1)]`, so it is stated once. The library's own
`bool` fields need none: they all get `BOOLEAN`.
"""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

T = TypeVar("T")


class Rule(Protocol):
    """Anything with an `accept` method."""

    def accept(self, label: str, value: Any) -> Any:
        """Return the value to store, or raise an error that names `label` and the value."""


@dataclass(frozen=True, slots=True)
class Range:
    """The rule for a finite number from `low` to `high`: `Annotated[float, Range(0, 1)]`."""

    low: float = -math.inf
    high: float = math.inf
    above: bool = False
    """`low` itself is not allowed."""
    optional: bool = False
    """None is allowed."""

    def holds(self, value: Any) -> bool:
        """Whether a number is in range."""
        return bool(
            self.low <= value <= self.high
            and abs(value) < math.inf
            and not (self.above and value == self.low)
        )

    def holds_for_all(self, values: Any) -> bool:
        """Whether every item of a numpy array is in range."""
        # argmin and argmax both find a NaN, and are several times as fast as min and max on a short array.
        if not values.size:
            return True
        least, most = values.item(values.argmin()), values.item(values.argmax())
        return self.holds(least) and bool(most <= self.high and most < math.inf)

    def accept(self, label: str, value: Any) -> Any:
        """Return the value, or raise an error that names `label`."""
        if type(value) is float and self.low < value < self.high:  # the usual case, quickly
            return value
        if value is None and self.optional:
            return None
        if not isinstance(value, (float, int, Real)):
            raise TypeError(f"{label} must be a number, got {value!r}")
        if not self.holds(value):
            raise ValueError(f"{label} must be {self}, got {value}")
        return value

    def __str__(self) -> str:
        if self.low == -math.inf:
            return f"{self.high:g} or less" if self.high < math.inf else "a finite number"
        if self.above:
            return f"above {self.low:g}" + (f" and at most {self.high:g}" if self.high < math.inf else "")
        return f"from {self.low:g} to {self.high:g}" if self.high < math.inf else f"{self.low:g} or more"


FINITE = Range()
POSITIVE = Range(0, above=True)
NOT_NEGATIVE = Range(0)


class _Boolean:
    """The rule for True or False. It takes 0, 1 and numpy's bools too."""

    def accept(self, label: str, value: Any) -> bool:
        if type(value) is bool:
            return value
        if isinstance(value, (Integral, np.bool_)) and value in (0, 1):
            return bool(value)
        raise TypeError(f"{label} must be True or False, got {value!r}")


BOOLEAN = _Boolean()


@dataclass(frozen=True, slots=True)
class Count:
    """The rule for a whole number, `least` or more."""

    least: int
    optional: bool = False
    """None is allowed."""

    def accept(self, label: str, value: Any) -> Any:
        """Return the value, or raise an error that names `label`."""
        if value is None and self.optional:
            return None
        if Range(self.least).accept(label, value) % 1:
            raise ValueError(f"{label} must be a whole number, got {value}")
        return int(value)


@dataclass(frozen=True, slots=True)
class Point:
    """Two finite numbers, stored as `store_as(x, y)`, or as a tuple."""

    optional: bool = False
    store_as: Callable[[float, float], Any] | None = None

    def accept(self, label: str, value: Any) -> Any:
        if value is None and self.optional:
            return None
        try:
            x, y = value
            if math.isfinite(x) and math.isfinite(y):
                return self.store_as(float(x), float(y)) if self.store_as else (float(x), float(y))
        except (TypeError, ValueError):
            pass
        raise ValueError(f"{label} must be two finite numbers (x, y), got {value!r}")


@dataclass(frozen=True, slots=True)
class Instance:
    """The rule for an instance of one class: `Annotated[str, Instance(str)]`."""

    kind: type
    optional: bool = False

    def accept(self, label: str, value: Any) -> Any:
        """Return the value, or raise an error that names `label`."""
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
def annotations_of(kind: type) -> dict[str, Any]:
    """The annotation of each field. One that names a type which only a type checker can see is `Any`."""
    found: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        scope = getattr(sys.modules.get(base.__module__), "__dict__", {})
        for name, annotation in getattr(base, "__annotations__", {}).items():
            found[name] = Any
            with suppress(NameError, TypeError):
                alone: Any = SimpleNamespace(__annotations__={name: annotation})
                found |= get_type_hints(alone, scope, include_extras=True)
    return found


@cache
def rules_of(kind: type) -> dict[str, Rule]:
    """The rule of each field that has one. A subclass that only changes a default keeps the rule."""
    rules = {name: rule for base in kind.__bases__ for name, rule in rules_of(base).items()}
    for name, annotation in annotations_of(kind).items():
        if annotation is bool and is_ours(kind):
            rules[name] = BOOLEAN
        for extra in getattr(annotation, "__metadata__", ()):
            if hasattr(extra, "accept"):
                rules[name] = extra
    return rules


def is_ours(kind: type) -> bool:
    """Whether a class is the library's, and not a game's."""
    return kind.__module__.startswith("ecs_aircraft.")


def without_rule(annotation: Any) -> Any:
    """`float` for `Annotated[float, POSITIVE]`."""
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def plain_signature(kind: type[T]) -> type[T]:
    """Leave the rules out of the signature that `help()` shows for a dataclass."""
    init = vars(kind)["__init__"]
    init.__annotations__ = {name: without_rule(each) for name, each in init.__annotations__.items()}
    return kind


class Validated:
    """A dataclass whose fields are checked when it is made."""

    __slots__ = ()

    def __post_init__(self) -> None:
        kind: type = type(self)
        for name, rule in rules_of(kind).items():
            if not isinstance(getattr(kind, name, None), property):  # a watched field has checked itself
                object.__setattr__(self, name, rule.accept(f"{kind.__name__}.{name}", getattr(self, name)))
