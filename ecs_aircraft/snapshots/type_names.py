"""The name that a class has in a file, and the classes that a file may name."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from enum import Enum
from typing import Any, get_args

import pymunk

from ..components.level_part import LevelPart
from ..core.event_queue import Event
from ..flight.model import flight_models
from ..physics.carry_over import CarryOver
from ..physics.paths import StepPath
from ..validation import annotations_of
from .errors import SnapshotError
from .layouts import PYGAME_VALUES, is_pygame_value
from .pymunk_state import JOINT_ARGUMENTS

_PREFIXES = {"ecs_aircraft": "air.", "pymunk": "pymunk.", "pygame": "pygame.", "builtins": "python."}
_ALWAYS_KNOWN = (
    *(CarryOver, LevelPart, StepPath, pymunk.Vec2d, pymunk.BB, pymunk.ShapeFilter, pymunk.Transform),
    *(pymunk.Body, pymunk.Circle, pymunk.Segment, pymunk.Poly, *JOINT_ARGUMENTS),
    *(bool, int, float, complex, str, bytes, tuple, list, dict, set, frozenset),
)


def name_of(kind: type) -> str:
    """Without its module, so that a game can move a class and still open old files."""
    return _PREFIXES.get(kind.__module__.partition(".")[0], "") + kind.__name__


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def is_plain_data(kind: type) -> bool:
    """Whether a class can be stored without being listed at saving."""
    return is_dataclass(kind) or issubclass(kind, Enum) or is_named_tuple(kind) or is_pygame_value(kind)


class TypeNames(dict[str, type]):
    """Ours, and the game's listed classes with those that their fields are annotated with."""

    def __init__(self, listed: Iterable[type]) -> None:
        own = list(listed)
        for kind in own:
            if not isinstance(kind, type):
                raise TypeError(f"components must be a list of classes, got {kind!r} in it")
        if twice := same_name(own):
            raise SnapshotError(twice)
        waiting = [
            *own,
            *_ALWAYS_KNOWN,
            *_public_types(),
            *_events(Event),
            *(each.component for each in flight_models()),
        ]
        for kind in waiting:
            if name_of(kind) not in self:
                self[name_of(kind)] = kind
                waiting += filter(is_plain_data, _classes_in(annotations_of(kind).values()))

    def __missing__(self, name: str) -> type:
        if name.startswith("air."):
            raise ValueError(
                f"it has an unknown {name}; import ecs_aircraft.kit if the game uses it, or else upgrade"
            )
        raise ValueError(f"it has a {name}; pass that class to Snapshot.load, as in components=[{name}]")


def same_name(kinds: Iterable[type]) -> str | None:
    """The error for two classes that a file could not tell apart."""
    seen: dict[str, type] = {}
    for kind in kinds:
        if (other := seen.setdefault(name_of(kind), kind)) is not kind:
            return f"Two classes are called {kind.__name__}, in {other.__module__} and {kind.__module__}; rename one"
    return None


def _public_types() -> Iterator[type]:
    """The kit and pygame count once the game has imported them."""
    for module in filter(None, map(sys.modules.get, ("ecs_aircraft", "ecs_aircraft.kit"))):
        exported = (getattr(module, name) for name in module.__all__)
        yield from (each for each in exported if isinstance(each, type) and is_plain_data(each))
    yield from filter(None, (getattr(sys.modules.get("pygame"), name, None) for name in PYGAME_VALUES))


def _events(base: type) -> Iterator[type]:
    """Newest first: `dataclass(slots=True)` leaves an older class of the same name behind."""
    subclasses: list[type] = base.__subclasses__()
    for kind in reversed(subclasses):
        yield kind
        yield from _events(kind)


def _classes_in(annotations: Iterable[Any]) -> Iterator[type]:
    for annotation in annotations:
        if arguments := get_args(annotation):
            yield from _classes_in(arguments)
        elif isinstance(annotation, type):
            yield annotation
