"""Reads many bodies or shapes, at next to no cost for those that have not changed."""

from collections.abc import Callable
from itertools import compress
from operator import attrgetter, itemgetter, ne
from typing import Any, Generic, TypeVar

import pymunk

from ..physics.pymunk_glue.memory import is_all_in_memory, memory_of
from .pymunk_state import attributes_of

S = TypeVar("S")
_ALL_BYTES = itemgetter(slice(None))


class StateCache(Generic[S]):
    def __init__(self, read: Callable[[Any], S]) -> None:
        self._read = read
        self._objects: list[Any] = []
        self._memory: list[Any] = []
        self._keys: list[list[Any]] = [[], [], []]
        """What `_change_keys` last gave."""
        self._states: dict[Any, S] = {}
        self._always_read: dict[Any, None] = {}
        self._with_attributes: dict[Any, None] = {}

    def read(self, objects: list[Any]) -> tuple[dict[Any, S], list[Any]]:
        """The state of each, and those that have attributes of the game's. Nothing returned is ever changed."""
        if objects != self._objects:
            self._follow(objects)
        keys, changed, updates = self._change_keys(), dict(self._always_read), {}
        for before, now in zip(self._keys, keys, strict=True):
            if before != now:
                changed |= dict.fromkeys(compress(objects, map(ne, before, now)))
        self._keys = keys
        for item in changed:
            if (state := self._read(item)) != self._states[item]:
                updates[item] = state
            if attributes_of(item):
                self._with_attributes[item] = None
            if not is_all_in_memory(item):
                self._always_read[item] = None
        if updates:
            self._states = self._states | updates
        return self._states, list(self._with_attributes)

    def _change_keys(self) -> list[list[Any]]:
        """Lists with an item for each object. One of them differs if it has been changed in any way."""
        objects = self._objects
        are_bodies = bool(objects) and isinstance(objects[0], pymunk.Body)
        return [
            list(map(_ALL_BYTES, self._memory)),
            list(map(len, map(vars, objects))),
            list(map(attrgetter("body_type"), objects)) if are_bodies else [None] * len(objects),
        ]

    def _follow(self, objects: list[Any]) -> None:
        """Reorder the cached rows to match these objects. A new object gets an empty row."""
        old_rows = {item: row for row, item in enumerate(self._objects)}
        rows = [old_rows.get(item, -1) for item in objects]
        self._memory = [
            self._memory[row] if row >= 0 else memory_of(item)
            for row, item in zip(rows, objects, strict=True)
        ]
        self._keys = [list(map([*keys, None].__getitem__, rows)) for keys in self._keys]
        self._states = dict(zip(objects, map(self._states.get, objects), strict=True))  # type: ignore[arg-type]
        self._always_read = {item: None for item in self._always_read if item in self._states}
        self._with_attributes = {item: None for item in self._with_attributes if item in self._states}
        self._objects = objects
