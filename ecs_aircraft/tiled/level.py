"""What a game gets from a map."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pymunk import BB, Vec2d


@dataclass(slots=True)
class LevelObject:
    """One object of a map. Lengths are in the space's units, with x right and y down."""

    id: int
    """Tiled's id, which is what a property of type `object` holds."""
    name: str
    kind: str
    """Its class in lower case, or an empty string."""
    position: Vec2d
    """The point that it turns about: the top left corner of a rectangle or an ellipse."""
    angle: float
    """Radians from +x towards +y, which is clockwise in Tiled."""
    outline: tuple[Vec2d, ...]
    """Its points, with rotation and offsets applied. A point object has one."""
    closed: bool
    """Whether the outline goes round an area. The first point is not repeated."""
    centre: Vec2d
    """The centre of its area, or else the middle of the box round its points."""
    radius: float | None
    """Of a circle; None for any other shape."""
    properties: dict[str, Any]
    entity: int | None = None
    """The entity made from it, while its level is loaded."""


@dataclass(slots=True)
class Level:
    """A map's objects, and the entities that were made from them."""

    objects: list[LevelObject]
    """Every object, in the file's order."""
    properties: dict[str, Any]
    """The map's own properties."""
    bounds: BB
    """The map's edges in the space, or for an infinite map the box round its objects."""
    _delete_entities: Callable[[], None] | None = field(default=None, repr=False, compare=False)

    @property
    def entities(self) -> list[int]:
        """The entities made from `objects`, in their order."""
        return [item.entity for item in self.objects if item.entity is not None]

    def find(self, kind: str) -> list[LevelObject]:
        """The objects of one kind."""
        wanted = bare(kind)
        return [item for item in self.objects if bare(item.kind) == wanted]

    def unload(self) -> None:
        """Delete the level's entities. Its objects can still be read."""
        if self._delete_entities:
            self._delete_entities()
        self._delete_entities = None
        for item in self.objects:
            item.entity = None


def bare(name: str) -> str:
    """A name without its style, so that `OutOfBounds`, `Out of bounds` and `out_of_bounds` are one."""
    return re.sub(r"[\s_-]", "", name).lower()
