"""Turns a recorded world into a document of plain values. docs/internals.md describes the format."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, Flag
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pymunk

from ..audio import Clip
from ..audio.clips.stored import BuiltInClip
from ..validation import is_ours
from . import standard_values
from .attributes import declared_attributes
from .errors import SnapshotError
from .file import Document
from .layouts import RecordLayout, ignored_fields, is_pygame_value, unflatten
from .pymunk_state import PYMUNK_TYPES, joint_settings
from .type_names import FieldNames, is_named_tuple, is_plain_data, name_of, same_name
from .world_state import WorldState

SEQUENCES: dict[str, Any] = {"list": list, "set": set, "deque": deque}
MAPPINGS: dict[str, Any] = {"dict": dict, "Counter": Counter, "OrderedDict": OrderedDict}
ARRAY_KINDS = "biufc"
_CONTAINERS = {kind: name for name, kind in (SEQUENCES | MAPPINGS).items()}


def is_record(name: str, content: Any) -> bool:
    """Whether a stored object has fields. Its name cannot tell, since a game's class may be called `Counter` too."""
    return type(content) is dict and (name, *content) != ("Generator", "ref")


class Encoder:
    """Encodes one world. `listed` are the game's classes that may be stored although they are not plain data."""

    def __init__(self, state: WorldState, listed: Iterable[type] = ()) -> None:
        self._state, self._ignored = state, state.graph.layouts.ignored
        self._contents = state.graph.contents_by_id()
        self._indices: dict[int, int] = {}
        self._allowed = {
            *listed,
            *(
                type(each)
                for own in (state.entities | state.departed).values()
                for each in self._held(own).values()
            ),
        }
        self.types: dict[type, None] = {}
        """The classes that the document names."""
        self._classes: dict[str, dict[str, int]] = {}
        self._field_names: Callable[[type], FieldNames] = cache(FieldNames)
        self.objects: list[Any] = []
        self.places: list[str] = []
        """Where each object was first found, such as "Entity 3: Engine"."""

    def document(self) -> Document:
        state, space = self._state, self._state.space
        static, moving = space.static_and_moving()
        members = *static.bodies, *moving.bodies, *static.shapes, *moving.shapes, *moving.joints
        try:
            document = {
                "time": state.time,
                "owed": state.owed,
                "units_per_meter": float(state.units_per_meter),
                "next_entity": state.next_entity,
                "entities": self._entities(state.entities),
                "departed": self._entities(state.departed),
                "space": {
                    "static_body": self.value(space.static_body, "space.static_body"),
                    "settings": self._fields(space.settings, "space"),
                    "solver_mode": space.solver_mode and space.solver_mode.name,
                    "last_step": space.last_step,
                    "members": tuple(
                        self.value(each, f"The space: {type(each).__name__}") for each in members
                    ),
                    "asleep": self.value(tuple(space.asleep), "space"),
                },
                "random": {name: tuple(each) for name, each in state.random.items()},
                "events": self.value(tuple(state.events), "A queued event"),
                "systems": {
                    name: self.value(each, f"{name}.snapshot_state()") for name, each in state.systems.items()
                },
                "physics": self.value(state.physics_state, "physics"),
                "fingerprints": tuple(
                    each for each in state.fingerprints.by_entity.items() if each[0] in state.entities
                ),
                "start_up": state.fingerprints.start_up,
            }
        except RecursionError:
            raise SnapshotError(f"{self.places[-1][:80]}: it is nested too deeply to be saved") from None
        if twice := same_name(self.types):
            raise SnapshotError(twice)
        return document | {"objects": tuple(self.objects), "classes": self._classes}

    def _held(self, mapping: object) -> dict[Any, Any]:
        """What a dict held when the snapshot was taken."""
        return unflatten(self._contents.get(id(mapping), ()))

    def _is_ignored(self, item: object) -> bool:
        return bool(self._ignored) and ignored_fields(type(item), self._ignored) is None

    def _entities(self, entities: dict[int, dict[type, Any]]) -> tuple[Any, ...]:
        return tuple((entity, self._components(entity, own)) for entity, own in entities.items())

    def _components(self, entity: int, components: dict[type, Any]) -> dict[str, Any]:
        return {
            self._name(kind): self.value(component, f"Entity {entity}: {kind.__name__}")
            for kind, component in self._held(components).items()
            if not self._is_ignored(component)
        }

    def _name(self, kind: type) -> str:
        self.types[kind] = None
        return name_of(kind)

    def _fields(self, fields: dict[str, Any], place: str) -> dict[str, Any]:
        return {
            name: self.value(value, f"{place}.{name}")
            for name, value in fields.items()
            if not self._is_ignored(value)
        }

    def value(self, value: Any, place: str) -> Any:
        """An immutable value is written in place. Any other goes into `objects` once, and is referred to by index."""
        kind = type(value)
        if value is None or kind in (bool, float, str, bytes):
            return value
        if kind is int:
            return value if -(1 << 63) <= value < 1 << 64 else {"int": hex(value)}
        if kind is tuple:
            return tuple(self.value(each, place) for each in value)
        if self._is_ignored(value):
            return None
        if kind is complex:
            return {"complex": (value.real, value.imag)}
        if kind is frozenset:
            return {"frozenset": self.value(tuple(value), place)}
        if isinstance(value, type):
            return {"type": self._name(value)}
        if isinstance(value, Path):
            return {"path": value.as_posix()}
        if isinstance(value, np.generic) and value.dtype.kind in ARRAY_KINDS:
            return {"scalar": (value.dtype.str, value.tobytes())}
        if isinstance(value, Flag):
            return {self._name(kind): _flag_members(value)}
        if isinstance(value, Enum):
            return {self._name(kind): self._field_names(kind).stored(value.name)}
        if is_named_tuple(kind):
            return {self._name(kind): self._fields(self._field_names(kind).to_file(value._asdict()), place)}
        if isinstance(value, BuiltInClip):
            return {"built_in_clip": value.name}
        if id(value) not in self._indices:
            if standard := standard_values.encode(value):
                return standard
            index = self._indices[id(value)] = len(self.objects)
            self.objects.append(None)
            self.places.append(place)
            self.objects[index] = self._object(value, place)
        return {"ref": self._indices[id(value)]}

    def _object(self, item: Any, place: str) -> tuple[str, Any]:
        kind, contents = type(item), self._contents.get(id(item), ())
        if kind is deque:
            return "deque", self.value((item.maxlen, *contents), place)
        if kind is defaultdict:
            factory = self.value(item.default_factory, f"{place}.default_factory")
            return "defaultdict", (factory, *self.value(tuple(contents), place))
        if kind in _CONTAINERS:
            return _CONTAINERS[kind], self.value(tuple(contents), place)
        if kind is np.ndarray and item.dtype.kind in ARRAY_KINDS:
            return "array", _array(item, contents)
        if kind is bytearray:
            return "bytearray", bytes(contents[0])
        if kind is Random:
            return "Random", tuple(contents)
        if kind is np.random.Generator and type(item.bit_generator) is np.random.PCG64:
            return "Generator", self.value(contents[0], place)
        if isinstance(item, Clip):
            return "clip", (item.name, float(item.rate), item.loop_points, _array(item.samples, ()))
        if isinstance(item, PYMUNK_TYPES):
            return self._record_name(kind), self._pymunk_object(item, place)
        if is_pygame_value(kind):
            return self._name(kind), tuple(contents)
        if isinstance(self._state.graph.layouts[kind], RecordLayout) and (
            is_plain_data(kind) or kind in self._allowed
        ):
            fields = self._field_names(kind).to_file(unflatten(contents))
            return self._record_name(kind), self._fields(fields, place)
        return self.unstorable(item, place)

    def _record_name(self, kind: type) -> str:
        """Also notes a game's class's attributes, so that a later version can tell what it has gained or lost."""
        name = self._name(kind)
        if name not in self._classes and not is_ours(kind) and not name.startswith("pymunk."):
            ignored = ignored_fields(kind, self._ignored) or ()
            declared = {
                each: int(how) for each, how in declared_attributes(kind).items() if each not in ignored
            }
            self._classes[name] = self._field_names(kind).to_file(declared)
        return name

    def unstorable(self, item: object, place: str) -> tuple[str, Any]:
        kind = type(item)
        listable = isinstance(self._state.graph.layouts[kind], RecordLayout)
        listing = f"Make it a dataclass, or pass components=[{kind.__name__}]; or leave"
        raise SnapshotError(
            f"{place} holds a {'callback' if callable(item) else kind.__name__}, which cannot be saved. "
            f'{listing if listable else "Leave"} it out with sim.snapshot_ignore(Class, "field")'
        )

    def _pymunk_object(self, item: Any, place: str) -> dict[str, Any]:
        space = self._state.space
        if isinstance(item, pymunk.Constraint):
            a, b, settings = space.joints[item]
            fields = {"a": a, "b": b, **dict(zip(joint_settings(type(item)), settings, strict=True))}
        else:
            fields = (space.bodies[item] if isinstance(item, pymunk.Body) else space.shapes[item])._asdict()
        encoded = self._fields(fields, place) | {"attributes": self._fields(self._held(item), place)}
        if isinstance(item, pymunk.Body) and item is not space.static_body:
            shapes = (
                each for each in item.shapes if each in space.shapes and space.shapes[each].body is item
            )
            encoded["shapes"] = self.value(tuple(shapes), f"{place}.shapes")
        return encoded


def _flag_members(value: Flag) -> tuple[str | int, ...]:
    """By name, since `auto()` renumbers them when one is added. Bits with no name come last, as a number."""
    members, rest = list[str | int](), value.value
    for name, member in type(value).__members__.items():
        if member.value.bit_count() == 1 and rest & member.value:
            members.append(name)
            rest ^= member.value
    return (*members, rest) if rest else tuple(members)


def _array(values: np.ndarray, contents: Sequence[Any]) -> tuple[Any, ...]:
    """Its type, its shape, whether it can be written to, and its bytes."""
    return values.dtype.str, values.shape, bool(contents), contents[0] if contents else values.tobytes()
