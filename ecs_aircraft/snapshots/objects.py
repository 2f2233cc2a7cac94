"""Builds the values and objects of a document. It makes only the classes that it was given, and calls no `__init__`."""

from collections import defaultdict, deque
from enum import Enum, Flag
from functools import cache, reduce
from operator import or_
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ..audio import Clip, clips
from ..validation import Instance
from .encoding import ARRAY_KINDS, MAPPINGS, SEQUENCES, is_record
from .field_checks import check_values, complete_fields, missing_field, unknown_field
from .file import Document
from .graph import Graph, Group, Layouts
from .layouts import RecordLayout, flatten, ignored_fields, is_pygame_value, unflatten, unpack_random_state
from .pymunk_objects import PymunkBuilder
from .pymunk_state import PYMUNK_TYPES, pymunk_attributes, pymunk_class
from .standard_values import DECODERS
from .type_names import FieldNames, TypeNames, is_named_tuple, name_of


class ObjectBuilder:
    def __init__(
        self,
        document: Document,
        types: TypeNames,
        layouts: Layouts,
        existing: dict[int, Any],
        trial: bool = False,
    ) -> None:
        """`existing` has live objects to reuse, by their index in the document. They change when `graph` is restored.

        A `trial` does not know which fields the game ignores, so it lets a missing field pass.
        """
        self._objects, self._classes = document["objects"], document.get("classes", {})
        self._existing, self._trial, self._field_names = existing, trial, cache(FieldNames)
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
        if name in DECODERS:
            return DECODERS[name](content)
        kind: Any = self.types[name]
        if issubclass(kind, Flag):
            bits = (
                each if type(each) is int else self._member(kind, each).value for each in _listed(content)
            )
            return kind(reduce(or_, bits, 0))
        if issubclass(kind, Enum):
            return self._member(kind, content)
        if not is_named_tuple(kind):
            raise ValueError(f"{name} is not an enum or a named tuple")
        return self._named_tuple(kind, content)

    def _named_tuple(self, kind: Any, content: dict[str, Any]) -> Any:
        stored = self._field_names(kind).from_file(self._values(content))
        absent = [field for field in kind._fields if field not in stored]
        for field in stored.keys() - kind._fields:
            raise unknown_field(kind, field, absent)
        for field in absent:
            if field not in kind._field_defaults:
                raise missing_field(kind, field)
        return tuple.__new__(kind, map((kind._field_defaults | stored).get, kind._fields))

    def _member(self, kind: Any, stored_name: str) -> Any:
        if (name := self._field_names(kind).python(stored_name)) not in kind.__members__:
            raise unknown_field(kind, name, list(kind.__members__), "member")
        return kind[name]

    def _values(self, saved: dict[str, Any]) -> dict[str, Any]:
        return {name: self.value(each) for name, each in saved.items()}

    def _object(self, index: int) -> Any:
        """Build an object. A container goes into `built` before it is filled, since its items may refer to it."""
        name, content = self._objects[index]
        item: Any
        if is_record(name, content):
            kind = self.types[name]
            build = self._pymunk_object if issubclass(kind, PYMUNK_TYPES) else self._record
            build(index, kind, content)
        elif name == "deque":
            item = self.built[index] = deque(maxlen=content[0])
            item.extend(self.value(content[1:]))
        elif name == "defaultdict":
            factory = Instance(type, optional=True).accept("default_factory", self.value(content[0]))
            item = self.built[index] = defaultdict(factory)
            item.update(unflatten(self.value(content[1:])))
        elif name in SEQUENCES:
            item = self.built[index] = SEQUENCES[name]()
            (item.update if name == "set" else item.extend)(self.value(content))
        elif name in MAPPINGS:
            item = self.built[index] = MAPPINGS[name]()
            item.update(unflatten(self.value(content)))
        elif (item := self._leaf(name, content)) is not None:
            self.built[index] = item
        elif is_pygame_value(kind := self.types[name]):
            self.built[index] = kind(*content)
        else:
            raise ValueError(f"a {name} cannot be loaded")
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

    def _pymunk_object(self, index: int, kind: type, content: dict[str, Any]) -> None:
        own = {name: each for name, each in content.items() if name not in ("attributes", "shapes")}
        values = self._values(own)
        if index in self.built:  # building its body has built it too
            return
        item = self.built[index] = self.physical.build(kind, values, self._existing.get(index))
        self.value(content.get("shapes", ()))
        attributes = self._values(content["attributes"])
        if not pymunk_attributes(kind).isdisjoint(attributes):
            raise ValueError(f"a {kind.__name__} has an attribute that is pymunk's own")
        if layout := self.graph.layouts[kind]:
            if kind is not pymunk_class(kind):
                ignored = ignored_fields(kind, self.graph.layouts.ignored) or frozenset()
                completed = self._complete(kind, attributes, ignored | pymunk_attributes(kind))
                kept = pymunk_attributes(kind) | (ignored if index in self._existing else frozenset())
                attributes = {name: each for name, each in completed.items() if name not in kept}
            self.graph.groups.append(Group(layout, [item], [flatten(attributes)]))

    def _complete(self, kind: type, values: dict[str, Any], ignored: frozenset[str]) -> dict[str, Any]:
        saved_as = self._classes.get(name_of(kind))
        saved_as = saved_as and self._field_names(kind).from_file(saved_as)
        return complete_fields(kind, values, saved_as, None if self._trial else ignored)

    def _record(self, index: int, kind: type, content: dict[str, Any]) -> None:
        layout, ignored = self.graph.layouts[kind], ignored_fields(kind, self.graph.layouts.ignored)
        if ignored is None:  # it has been ignored since the file was saved
            layout, ignored = RecordLayout(kind, frozenset()), frozenset()
        if not isinstance(layout, RecordLayout):
            raise ValueError(f"a {kind.__name__} cannot be loaded")
        reused = index in self._existing
        item = self.built[index] = self._existing[index] if reused else object.__new__(kind)
        values = self._field_names(kind).from_file(self._values(content))
        check_values(kind, values)
        values = self._complete(kind, values, ignored)
        if reused:
            kept = {name: each for name, each in values.items() if name not in ignored}
            self.graph.groups.append(Group(layout, [item], [flatten(kept)]))
        else:
            for name, each in values.items():
                layout.set_field(item, name, each)


def _listed(members: Any) -> tuple[Any, ...]:
    """Format 1 has a flag as one number."""
    return members if type(members) is tuple else (members,)


def _array(dtype: str, shape: tuple[int, ...], writeable: bool, data: bytes) -> np.ndarray:
    if np.dtype(dtype).kind not in ARRAY_KINDS:
        raise ValueError(f"an array of {dtype} cannot be loaded")
    values = np.frombuffer(data, dtype).reshape(shape)
    return values.copy() if writeable else values
