"""The name that a class or a field has in a file, and the classes that a file may name."""

import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from enum import Enum
from types import ModuleType
from typing import Any, get_args

import pymunk

from ..core.event_queue import Event
from ..flight.model import flight_models
from ..validation import annotations_of, is_ours
from .errors import SnapshotError
from .layouts import PYGAME_VALUES, is_pygame_value
from .pymunk_state import JOINT_ARGUMENTS, PYMUNK_TYPES
from .stored_names import CLASSES, Stored

Components = Iterable[type | ModuleType]
"""A game's own classes. A module stands for those that it defines."""

_PREFIXES = {
    "ecs_aircraft": "air.",
    "pymunk": "pymunk.",
    "pygame": "pygame.",
    "builtins": "python.",
    "collections": "python.",
}
_ALWAYS_KNOWN = (
    *(pymunk.Vec2d, pymunk.BB, pymunk.ShapeFilter, pymunk.Transform),
    *(pymunk.Body, pymunk.Circle, pymunk.Segment, pymunk.Poly, *JOINT_ARGUMENTS),
    *(bool, int, float, complex, str, bytes, tuple, list, dict, set, frozenset, deque, Counter, OrderedDict),
)
_our_names: dict[type, str] = {}


def our_classes() -> dict[str, type]:
    """Our classes by stored name. The kit needs pygame, so its classes count only once the game has imported it."""
    found = {}
    for name, stored in CLASSES.items():
        module, _, python_name = f"ecs_aircraft.{stored.python_class}".rpartition(".")
        if kind := getattr(sys.modules.get(module), python_name, None):
            found[name] = kind
    return found


def _declared_name(kind: type) -> str | None:
    if kind not in _our_names and is_ours(kind):
        _our_names.update((each, name) for name, each in our_classes().items())
    return _our_names.get(kind)


def name_of(kind: type) -> str:
    """A game's class goes without its module, so that the game can move it and still open old files."""
    return _declared_name(kind) or _PREFIXES.get(kind.__module__.partition(".")[0], "") + kind.__name__


def _declarations(kind: type) -> list[Stored]:
    """A game's subclass of one of our classes has our fields too."""
    return [CLASSES[name] for name in map(_declared_name, kind.__mro__) if name]


class FieldNames:
    """Turns one class's field names from Python's to the file's, and back."""

    def __init__(self, kind: type) -> None:
        declarations = _declarations(kind)
        self._python = {name: own for each in declarations for name, own in each.python_fields.items()}
        self._stored = {own: name for name, own in self._python.items()}
        self.caches = {name for each in declarations for name in each.caches.split()}

    def stored(self, python_name: str) -> str:
        return self._stored.get(python_name, python_name)

    def python(self, stored_name: str) -> str:
        return self._python.get(stored_name, stored_name)

    def to_file(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {self.stored(name): value for name, value in fields.items() if name not in self.caches}

    def from_file(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {self.python(name): value for name, value in fields.items()}


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def is_plain_data(kind: type) -> bool:
    """Whether a class can be stored without being listed at saving."""
    return is_dataclass(kind) or issubclass(kind, Enum) or is_named_tuple(kind) or is_pygame_value(kind)


def listed_classes(components: Components) -> tuple[list[type], list[type]]:
    """Those that are listed one by one, and those of the listed modules."""
    if not isinstance(components, Iterable) or isinstance(components, type):
        raise TypeError(f"components must be a list of classes or modules, as in [{components!r}]")
    classes: list[type] = []
    from_modules: list[type] = []
    for item in components:
        if isinstance(item, type):
            classes.append(item)
        elif isinstance(item, ModuleType):
            from_modules += _defined_in(item, item.__name__, set())
        else:
            raise TypeError(f"components must be a list of classes or modules, got {item!r} in it")
    return classes, from_modules


def _defined_in(scope: ModuleType | type, module: str, seen: set[type]) -> Iterator[type]:
    """With nested classes, and those that a package imports from its own modules."""
    for item in list(vars(scope).values()):
        if isinstance(item, type) and item not in seen and f"{item.__module__}.".startswith(f"{module}."):
            seen.add(item)
            yield item
            yield from _defined_in(item, module, seen)


class TypeNames(dict[str, type]):
    """The classes that a file may name: ours, those that the game lists, and those in their fields' annotations."""

    def __init__(self, components: Components) -> None:
        classes, from_modules = listed_classes(components)
        if twice := same_name(classes):
            raise SnapshotError(twice)
        namesakes: dict[str, list[type]] = {}
        for kind in from_modules:
            namesakes.setdefault(name_of(kind), []).append(kind)
        for kind in classes:
            namesakes.pop(name_of(kind), None)
        # Modules may well share a name that is never saved, so this is an error only if the file has it.
        self._clashes = {name: error for name, kinds in namesakes.items() if (error := same_name(kinds))}
        waiting = [
            *classes,
            *from_modules,
            *_ALWAYS_KNOWN,
            *our_classes().values(),
            *filter(None, (getattr(sys.modules.get("pygame"), name, None) for name in PYGAME_VALUES)),
            *_events(Event),
            *(each.component for each in flight_models()),
        ]
        for kind in waiting:
            name, undeclared = name_of(kind), is_ours(kind) and not _declared_name(kind)
            if name not in self and name not in self._clashes and not undeclared:
                self[name] = kind
                waiting += filter(is_plain_data, _classes_in(annotations_of(kind).values()))

    def __missing__(self, name: str) -> type:
        if name in self._clashes:
            raise ValueError(f"{self._clashes[name]}, or list the one that was saved in components")
        if name in CLASSES:
            package = CLASSES[name].python_class.partition(".")[0]
            raise ValueError(f"it has an {name}; import ecs_aircraft.{package} before loading it")
        if name.startswith("air."):
            raise ValueError(f"it has an {name}, which this version of ecs-aircraft does not store")
        raise ValueError(
            f"it has a {name}; pass that class to Snapshot.load, as in components=[{name}]. If it has been "
            f'renamed, pass renamed={{"{name}": "NewName"}} too, or renamed={{"{name}": None}} to drop it'
        )

    def is_enum(self, name: str) -> bool:
        return name in self and issubclass(self[name], Enum)

    def is_pymunk_class(self, name: str) -> bool:
        """Whether it is a body, a shape or a joint."""
        return name in self and issubclass(self[name], PYMUNK_TYPES)

    def with_bases(self, name: str) -> list[str]:
        """This name, and those of its class's bases."""
        return [name, *map(name_of, self[name].__mro__[1:-1])] if name in self else [name]


def same_name(kinds: Iterable[type]) -> str | None:
    """The error for two classes that a file could not tell apart."""
    seen: dict[str, type] = {}
    for kind in kinds:
        if (other := seen.setdefault(name_of(kind), kind)) is not kind:
            return f"Two classes are called {kind.__name__}, in {other.__module__} and {kind.__module__}; rename one"
    return None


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
