"""Notes how each entity looked when it was first seen.

What snapshots ignore, such as a sprite, stays in the running world, and has to be given to the right entity of a
loaded file. Ids cannot tell us which, since one more entity at start-up shifts them all. Nor can current values,
since play changes them.
"""

import math
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from pathlib import PurePath
from typing import Any, NamedTuple

from ..components import RigidBody
from ..core.esper_world import EsperWorld
from ..validation import is_ours
from .graph import Layouts
from .layouts import Ignored, RecordLayout, ignored_fields, is_pygame_value, unflatten
from .type_names import name_of

Fingerprint = dict[str, str | float]
"""Such as `{"Tree": "", "Tree.kind": "oak", "~Sprite": ""}`. The key of an ignored class or field begins with "~"."""

LONGEST_TEXT = 200
_NOTHING_IGNORED = Layouts({})


class Fingerprints(NamedTuple):
    by_entity: dict[int, Fingerprint]
    start_up: int = 0
    """The highest id among the entities that the game made at start-up."""


class FingerprintTracker:
    def __init__(self, world: EsperWorld) -> None:
        self._world, self._generation = world, world.generation
        self._known, self._next_id = Fingerprints({}), 0

    def update(self, ignored: Ignored) -> Fingerprints:
        """Add the new entities, if the game ignores anything. The result is never changed, so snapshots share it."""
        world = self._world
        if ignored and (world.next_id(), world.generation) != (self._next_id, self._generation):
            old, start_up = self._known if world.generation == self._generation else Fingerprints({})
            self._next_id, self._generation = world.next_id(), world.generation
            by_entity = {
                entity: old.get(entity) or fingerprint(components, ignored)
                for entity, components in world.entities.items()
            }
            self._known = Fingerprints(by_entity, start_up or self._next_id - 1)
        return self._known

    def restore(self, fingerprints: Fingerprints) -> None:
        self._known, self._next_id, self._generation = fingerprints, 0, self._world.generation


def fingerprint(components: dict[type, Any], ignored: Ignored) -> Fingerprint:
    found: Fingerprint = {}
    for kind, component in components.items():
        name, left_out = name_of(kind), ignored_fields(type(component), ignored)
        found[name if left_out is not None else f"~{name}"] = ""
        for field, value in _fields_of(component):
            prefix = "~" if left_out is None or field in left_out else ""
            found.update(_plain_values(f"{prefix}{name}.{field}", value))
    return found


def _fields_of(component: object) -> list[tuple[str, Any]]:
    """Of our own components, only a body's position and mass: reading them all would slow every spawn."""
    if isinstance(component, RigidBody):
        return [("position", component.body.position), ("mass", component.body.mass)]
    if is_ours(type(component)):
        return []
    if isinstance(layout := _NOTHING_IGNORED[type(component)], RecordLayout):
        return list(unflatten(layout.read_all([component])[0]).items())
    return [("value", component)]


def _plain_values(key: str, value: Any) -> Iterator[tuple[str, str | float]]:
    if isinstance(value, Enum):
        yield key, str(value.name)
    elif isinstance(value, str | PurePath):
        yield key, (value.name if isinstance(value, PurePath) else str(value))[:LONGEST_TEXT]
    elif isinstance(value, int | float):
        if -math.inf < value < sys.float_info.max:
            yield key, float(max(value, -sys.float_info.max))
    elif (isinstance(value, tuple) and len(value) <= 4) or is_pygame_value(type(value)):
        for index, item in enumerate(value):
            yield from _plain_values(f"{key}[{index}]", item)
    elif (pygame := sys.modules.get("pygame")) and isinstance(value, pygame.Surface):
        with suppress(pygame.error, IndexError):  # a closed window, or a picture with no pixels
            width, height = value.get_size()
            places = [(width * x // 5, height * y // 5) for x in range(1, 5) for y in range(1, 5)]
            yield key, f"{width}x{height} " + b"".join(bytes(tuple(value.get_at(at))) for at in places).hex()
