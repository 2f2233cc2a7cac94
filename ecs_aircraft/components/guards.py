"""Checks a field when it is assigned, and counts the assignments so that systems need not read it every tick.

A guarded write costs ten times a plain one, so fields that a game writes every tick stay plain. Those are
read, and checked, in the next tick. Systems write past the guard, straight to the slot.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, TypeVar

from .rules import rules_of

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Changes:
    """What was read at an earlier count may be out of date."""

    count: int = 0


@cache
def changes_of(kind: type) -> Changes:
    """To any guarded field of this type of component."""
    return Changes()


class Guard(property):
    def __init__(self, kind: type, name: str) -> None:
        slot, rule, label = getattr(kind, name), rules_of(kind).get(name), f"{kind.__name__}.{name}"
        self.changes, of_kind = Changes(), changes_of(kind)
        """On any instance, not counting the assignment that made it."""
        self.slot_name = slot_name = f"_{name}_slot"
        """The field itself, at the speed of a plain one."""
        setattr(kind, slot_name, slot)

        def assign(record: object, value: Any) -> None:
            if hasattr(record, slot_name):
                self.changes.count += 1
                of_kind.count += 1
            slot.__set__(record, rule.accept(label, value) if rule else value)

        super().__init__(slot.__get__, assign)


def guarded(*, but: str = "") -> Callable[[type[T]], type[T]]:
    """For a dataclass with slots: guards all of its fields but those named."""

    def guard(kind: Any) -> Any:
        for field in fields(kind):
            if field.name not in but.split():
                setattr(kind, field.name, Guard(kind, field.name))
        return kind

    return guard
