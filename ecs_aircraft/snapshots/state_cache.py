"""Reads many bodies or shapes, at next to no cost for those that have not changed."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Generic, TypeVar

import numpy as np
import pymunk

from ..arrays import find
from ..physics.pymunk_private import memory_of
from .pymunk_state import attributes_of

S = TypeVar("S")


class StateCache(Generic[S]):
    def __init__(self, read: Callable[[Any], S]) -> None:
        self._read = read
        self._states: dict[Any, S] = {}
        self._objects: list[Any] = []
        self._memory: list[Any] = []
        self._known: list[np.ndarray] = []
        self._with_attributes: dict[Any, None] = {}

    def read(self, objects: list[Any]) -> tuple[dict[Any, S], list[Any]]:
        """The state of each, and those that have attributes of the game's. Nothing returned is ever changed."""
        new = self._follow(objects) if objects != self._objects else False
        if not objects:
            self._known = []
            return {}, []
        now = self._fingerprints()
        changed = np.zeros(len(objects), bool) | new
        for before, after in zip(self._known, now, strict=False):
            changed |= (before != after).any(axis=1)
        self._known, updates = now, {}
        for item in map(objects.__getitem__, changed.nonzero()[0].tolist()):
            if (state := self._read(item)) != self._states[item]:
                updates[item] = state
            if attributes_of(item):
                self._with_attributes[item] = None
        if updates:
            self._states = self._states | updates
        return self._states, list(self._with_attributes)

    def _fingerprints(self) -> list[np.ndarray]:
        """Arrays with a row for each object, which differ if it has been changed in any way."""
        objects, count = self._objects, len(self._objects)
        found = [
            np.frombuffer(b"".join(self._memory), np.uint64),
            np.fromiter(map(len, map(vars, objects)), int, count),
        ]
        if isinstance(objects[0], pymunk.Body):
            found.append(np.fromiter(map(attrgetter("body_type"), objects), int, count))
        return [each.reshape(count, -1) for each in found]

    def _follow(self, objects: list[Any]) -> np.ndarray:
        """Line what is known up with these objects, and return which of them are new."""
        old_ids, ids = (np.fromiter(map(id, each), np.int64, len(each)) for each in (self._objects, objects))
        order = old_ids.argsort()
        rows = np.append(order, -1)[find(old_ids[order], ids)]
        self._memory = [
            self._memory[row] if row >= 0 else memory_of(item)
            for row, item in zip(rows.tolist(), objects, strict=True)
        ]
        self._known = [each[rows] for each in self._known]
        self._states = dict(zip(objects, map(self._states.get, objects), strict=True))  # type: ignore[arg-type]
        self._with_attributes = {item: None for item in self._with_attributes if item in self._states}
        self._objects = objects
        return rows < 0
