"""How to read the contents of each kind of Python object, and write them back in place."""

import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from operator import attrgetter
from random import Random
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

import esper
import numpy as np
import pymunk

from ..audio import Clip
from ..core.watching import WatchedField
from .pymunk_state import PYMUNK_TYPES, attributes_of, set_attributes

Ignored = Mapping[type, frozenset[str] | None]
"""The fields of each class that the game has left out of snapshots. None is the whole class."""

PYGAME_VALUES = "Vector2", "Vector3", "Rect", "FRect", "Color"
_LIBRARIES = "ecs_aircraft", "pygame", "pymunk", "numpy"


class Layout:
    """The contents of an object are a flat sequence of the objects that it refers to."""

    def __init__(
        self,
        read: Callable[[Any], Sequence[Any]],
        write: Callable[[Any, Sequence[Any]], object] | None = None,
    ) -> None:
        """With no `write`, the object cannot change, though what it holds may."""
        self.read, self.write = read, write

    def read_all(self, objects: list[Any]) -> list[Sequence[Any]]:
        return list(map(self.read, objects))


class RecordLayout(Layout):
    """An instance of a class. Its contents are the names of its fields, and then their values."""

    def __init__(self, kind: type, ignored: frozenset[str]) -> None:
        super().__init__(self._read, self._write)
        self._ignored, self._has_dict = ignored, kind.__dictoffset__ != 0
        members = {name: each for base in reversed(kind.__mro__) for name, each in vars(base).items()}
        self._watched = {name: each for name, each in members.items() if isinstance(each, WatchedField)}
        storage = {each.slot_name for each in self._watched.values()}
        slots = [name for name, each in members.items() if isinstance(each, MemberDescriptorType)]
        self._slots = {name: name for name in slots if name not in storage and name != "__dict__"}
        """The attribute that stores each field."""
        self._slots |= {name: each.slot_name for name, each in self._watched.items()}
        self._slots = {name: slot for name, slot in self._slots.items() if name not in ignored}

    def read_all(self, objects: list[Any]) -> list[Sequence[Any]]:
        for field in self._watched.values():
            field.flush()
        if len(self._slots) > 1 and not self._has_dict:  # as all of ours are, so it is worth a short cut
            try:
                return list(map(tuple(self._slots).__add__, map(attrgetter(*self._slots.values()), objects)))
            except AttributeError:
                pass  # a slot has never been set
        return super().read_all(objects)

    def _read(self, record: object) -> Sequence[Any]:
        fields = {name: getattr(record, slot) for name, slot in self._slots.items() if hasattr(record, slot)}
        if self._has_dict:
            fields |= {name: value for name, value in vars(record).items() if name not in self._ignored}
        return flatten(fields)

    def _write(self, record: object, contents: Sequence[Any]) -> None:
        now, then = unflatten(self._read(record)), unflatten(contents)
        for name in now.keys() - then.keys():
            object.__delattr__(record, name)
        for name, value in then.items():
            if name not in now or now[name] is not value:
                self.set_field(record, name, value)

    def set_field(self, record: object, name: str, value: Any) -> None:
        """Without running any of the class's own code."""
        if name in self._watched:
            self._watched[name].put_back(record, value)
        elif self._has_dict and not isinstance(getattr(type(record), name, None), MemberDescriptorType):
            vars(record)[name] = value
        else:
            object.__setattr__(record, name, value)


def flatten(mapping: Mapping[Any, Any]) -> Sequence[Any]:
    return (*mapping, *mapping.values())


def unflatten(contents: Sequence[Any]) -> dict[Any, Any]:
    half = len(contents) // 2
    return dict(zip(contents[:half], contents[half:], strict=True))


def ignored_fields(kind: type, ignored: Ignored) -> frozenset[str] | None:
    """The ignored fields of this class and its bases, or None if the whole class is ignored."""
    fields: frozenset[str] = frozenset()
    for base in kind.__mro__:
        if (own := ignored.get(base, fields)) is None:
            return None
        fields |= own
    return fields


def is_pygame_value(kind: type) -> bool:
    return kind.__module__.startswith("pygame") and kind.__name__ in PYGAME_VALUES


def layout_of(kind: type, ignored: Ignored) -> Layout | None:
    """None for what a snapshot only refers to: numbers, functions, clips, pictures, systems and so on."""
    if (fields := ignored_fields(kind, ignored)) is None or issubclass(kind, _ONLY_REFERRED_TO):
        return None
    if issubclass(kind, PYMUNK_TYPES):  # the rest of their state goes with the space
        return Layout(
            lambda item: flatten(attributes_of(item, fields)),
            lambda item, contents: set_attributes(item, unflatten(contents), fields),
        )
    for base, layout in _BUILT_IN.items():
        if issubclass(kind, base):
            return layout
    if is_pygame_value(kind):
        return Layout(tuple, _set_each)
    package = kind.__module__.partition(".")[0]
    is_the_games = package not in sys.stdlib_module_names and package not in _LIBRARIES
    if is_the_games or is_dataclass(kind) or kind is SimpleNamespace:
        return RecordLayout(kind, fields)
    return None


def _refill(items: Any, contents: Iterable[Any]) -> None:
    items.clear()
    (items.update if isinstance(items, set) else items.extend)(contents)


def _refill_dict(mapping: dict[Any, Any], contents: Sequence[Any]) -> None:
    mapping.clear()
    for key, value in unflatten(contents).items():  # `update` would add up a Counter
        mapping[key] = value


def _refill_bytes(items: Any, contents: Sequence[Any]) -> None:
    items[:] = array(items.typecode, contents[0]) if isinstance(items, array) else contents[0]


def _set_each(items: Any, contents: Sequence[Any]) -> None:
    for index, value in enumerate(contents):
        items[index] = value


def _copy_array(values: np.ndarray) -> Sequence[Any]:
    """A read-only array, such as a terrain's, cannot change and costs nothing."""
    if not values.flags.writeable:
        return ()
    return values.ravel().tolist() if values.dtype.hasobject else (values.tobytes(),)


def _fill_array(values: np.ndarray, contents: Sequence[Any]) -> None:
    if values.dtype.hasobject:
        _set_each(values.flat, contents)
    elif contents and values.flags.writeable:
        values[...] = np.frombuffer(contents[0], values.dtype).reshape(values.shape)


def random_state(stream: Random) -> Sequence[Any]:
    """Packed, since its 625 Python integers would take ten times the memory."""
    version, words, next_gauss = stream.getstate()
    return version, np.array(words, "<u4").tobytes(), next_gauss


def unpack_random_state(contents: Sequence[Any]) -> tuple[Any, ...]:
    version, words, next_gauss = contents
    return version, tuple(np.frombuffer(words, "<u4").tolist()), next_gauss


_ONLY_REFERRED_TO = (Enum, type, Clip, esper.Processor, pymunk.Vec2d, int, float, str, bytes)
_BUILT_IN: dict[Any, Layout] = {
    (tuple, frozenset): Layout(tuple),
    (list, deque, set): Layout(tuple, _refill),
    dict: Layout(flatten, _refill_dict),
    (bytearray, array): Layout(lambda items: (bytes(items),), _refill_bytes),
    np.ndarray: Layout(_copy_array, _fill_array),
    Random: Layout(random_state, lambda stream, contents: stream.setstate(unpack_random_state(contents))),
    np.random.Generator: Layout(
        lambda stream: (stream.bit_generator.state,),
        lambda stream, contents: setattr(stream.bit_generator, "state", contents[0]),
    ),
}
