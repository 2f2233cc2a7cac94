"""Builds the values and objects of a document. It makes only the classes that it was given, and calls no `__init__`."""

from collections import deque
from collections.abc import Sequence
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum, Flag
from numbers import Real
from pathlib import Path
from random import Random
from typing import Any, get_origin

import numpy as np

from ..audio import Clip, clips
from ..validation import Instance, annotations_of, rules_of, without_rule
from .encoding import ARRAY_KINDS, MAPPINGS, SEQUENCES
from .graph import Graph, Group, Layouts
from .layouts import RecordLayout, flatten, ignored_fields, is_pygame_value, unflatten, unpack_random_state
from .pymunk_objects import PymunkBuilder
from .pymunk_state import PYMUNK_TYPES, pymunk_class
from .type_names import TypeNames, is_named_tuple


class ObjectBuilder:
    def __init__(
        self,
        objects: Sequence[Any],
        types: TypeNames,
        layouts: Layouts,
        existing: dict[int, Any],
        trial: bool = False,
    ) -> None:
        """`existing` are objects to use for some indices. They are left as they are, until `graph` is restored.

        A `trial` does not know which fields the game ignores, so it lets a missing field pass.
        """
        self._objects, self._existing, self._trial = objects, existing, trial
        self.types, self.graph, self.physical = types, Graph(layouts), PymunkBuilder()
        self.built: dict[int, Any] = {}

    def value(self, saved: Any) -> Any:
        if type(saved) is tuple:
            return tuple(map(self.value, saved))
        if type(saved) is not dict:
            return saved
        ((name, content),) = saved.items()
        match name:
            case "ref":
                return self.built[content] if content in self.built else self._object(content)
            case "int":
                return int(content, 16)
            case "complex":
                return complex(*content)
            case "frozenset":
                return frozenset(self.value(content))
            case "type":
                return self.types[content]
            case "path":
                return Path(content)
            case "scalar":
                return _array(content[0], (), False, content[1])[()]
            case "built_in_clip":
                return clips.built_in(content)
        kind: Any = self.types[name]
        if issubclass(kind, Enum):
            if issubclass(kind, Flag):
                return kind(content)
            if content not in kind.__members__:
                raise ValueError(f"{name} has no member {content!r}")
            return kind[content]
        if not is_named_tuple(kind):
            raise ValueError(f"{name} is not an enum or a named tuple")
        values = kind._field_defaults | self._values(content)
        _match_fields(kind, values, kind._fields)
        return tuple.__new__(kind, [values[field] for field in kind._fields])

    def _values(self, saved: dict[str, Any]) -> dict[str, Any]:
        return {name: self.value(each) for name, each in saved.items()}

    def _object(self, index: int) -> Any:
        """One that can hold others is noted in `built` before it is filled, since they may lead back to it."""
        name, content = self._objects[index]
        item: Any
        if name == "deque":
            item = self.built[index] = deque(maxlen=content[0])
            item.extend(self.value(content[1:]))
        elif name in SEQUENCES:
            item = self.built[index] = SEQUENCES[name]()
            (item.update if name == "set" else item.extend)(self.value(content))
        elif name in MAPPINGS:
            item = self.built[index] = MAPPINGS[name]()
            item.update(unflatten(self.value(content)))
        elif (item := self._leaf(name, content)) is not None:
            self.built[index] = item
        elif issubclass(kind := self.types[name], PYMUNK_TYPES):
            self._physical(index, kind, content)
        elif is_pygame_value(kind):
            self.built[index] = kind(*content)
        else:
            self._record(index, kind, content)
        return self.built[index]

    def _leaf(self, name: str, content: Any) -> Any:
        match name:
            case "array":
                return _array(*content)
            case "bytearray":
                return bytearray(Instance(bytes).accept(name, content))
            case "clip":
                label, rate, loop_points, samples = content
                return Clip(_array(*samples), rate, label, loop_points=loop_points)
            case "Random":
                return self.check_random(unpack_random_state(content))
            case "Generator":
                generator = np.random.Generator(np.random.PCG64())
                generator.bit_generator.state = self.value(content)
                return generator
        return None

    @staticmethod
    def check_random(state: tuple[Any, ...]) -> Random:
        stream = Random()
        stream.setstate(state)
        return stream

    def _physical(self, index: int, kind: type, content: dict[str, Any]) -> None:
        own = {name: each for name, each in content.items() if name not in ("attributes", "shapes")}
        values = self._values(own)
        if index in self.built:  # its body has led back to it
            return
        item = self.built[index] = self.physical.build(kind, values, self._existing.get(index))
        self.value(content.get("shapes", ()))
        attributes = self._values(content["attributes"])
        if any(name[0] == "_" or hasattr(pymunk_class(kind), name) for name in attributes):
            raise ValueError(f"a {kind.__name__} has an attribute that is pymunk's own")
        if layout := self.graph.layouts[kind]:
            self.graph.groups.append(Group(layout, [item], [flatten(attributes)]))

    def _record(self, index: int, kind: type, content: dict[str, Any]) -> None:
        layout, ignored = self.graph.layouts[kind], ignored_fields(kind, self.graph.layouts.ignored)
        if ignored is None:  # it has been ignored since the file was saved
            layout, ignored = RecordLayout(kind, frozenset()), frozenset()
        if not isinstance(layout, RecordLayout):
            raise ValueError(f"a {kind.__name__} cannot be loaded")
        reused = index in self._existing
        item = self.built[index] = self._existing[index] if reused else object.__new__(kind)
        values = self._values(content)
        _check_values(kind, values)
        if is_dataclass(kind):
            values = _defaults(kind, values.keys(), ignored) | values
            names = [field.name for field in fields(kind)]
            values = dict.fromkeys(names) | values if self._trial else values
            # A dataclass without slots may have been given more attributes than it declares.
            _match_fields(kind, values, names, allow_others=kind.__dictoffset__ != 0)
        if reused:
            kept = {name: each for name, each in values.items() if name not in ignored}
            self.graph.groups.append(Group(layout, [item], [flatten(kept)]))
        else:
            for name, each in values.items():
                layout.set_field(item, name, each)


def _array(dtype: str, shape: tuple[int, ...], writeable: bool, data: bytes) -> np.ndarray:
    if np.dtype(dtype).kind not in ARRAY_KINDS:
        raise ValueError(f"an array of {dtype} cannot be loaded")
    values = np.frombuffer(data, dtype).reshape(shape)
    return values.copy() if writeable else values


def _defaults(kind: Any, given: Any, ignored: frozenset[str]) -> dict[str, Any]:
    """For the fields that the file lacks: those added to the class since, and those that are ignored."""
    found = {}
    for field in fields(kind):
        if field.name not in given:
            if field.default_factory is not MISSING:
                found[field.name] = field.default_factory()
            elif field.default is not MISSING or field.name in ignored:
                found[field.name] = None if field.default is MISSING else field.default
    return found


def _match_fields(
    kind: type, values: dict[str, Any], names: Sequence[str], allow_others: bool = False
) -> None:
    if missing := [name for name in names if name not in values]:
        raise ValueError(f"it has no {kind.__name__}.{missing[0]}; give that field a default")
    if not allow_others and (unknown := [name for name in values if name not in names]):
        raise ValueError(f"it has {kind.__name__}.{unknown[0]}, which is not a field of that class")


def _check_values(kind: type, values: dict[str, Any]) -> None:
    """Against each field's rule. Ours that have none are checked by their annotation; a game's may be loose."""
    rules, ours = rules_of(kind), kind.__module__.startswith("ecs_aircraft.")
    for name, value in values.items():
        label, annotation = f"{kind.__name__}.{name}", without_rule(annotations_of(kind).get(name))
        if name.startswith("__"):
            raise ValueError(f"{label} cannot be loaded")
        if name in rules:
            rules[name].accept(label, value)
        elif ours and annotation in (float, int, bool) and not isinstance(value, np.bool_):
            Instance(Real).accept(label, value)
        elif ours and get_origin(annotation) in (list, dict):
            Instance(get_origin(annotation)).accept(label, value)
