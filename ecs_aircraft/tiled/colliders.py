"""Works out the buildings and zones that a map's objects and tiles make."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pymunk

from ..arrays import Floats
from ..components import BoundaryZone, Obstacle, RigidBody, Surface, Terrain, ZoneType
from .classes import BUILDING, ZONE_TYPES, is_collider
from .errors import LevelError, label, within
from .fields import Record, normalize
from .footprints import ground_under_object, ground_under_tiles
from .level import LevelObject
from .merging import merge
from .outlines import Outline
from .properties import metres
from .reader import MapReader
from .shapes import object_shapes, piece_shapes
from .triangles import CrossingError

FLUSH = 0.5
"""Metres. A roof that would be deeper underground than this has its height measured from the ground instead."""

Planned = tuple[LevelObject | None, list[object]]
"""An entity's components, with the object that they come from."""


class Collider(NamedTuple):
    """What kind of entity some shapes make. Tiles for which this is equal share one."""

    kind: str
    top: float | None
    """A building's height or a zone's ceiling, m."""
    stands_on_ground: bool = False
    """Its `top` is measured from the ground under it, and not from sea level."""

    @classmethod
    def of(cls, kind: str, properties: Record) -> "Collider":
        """From the class and properties of an object or a tile."""
        kind = normalize(kind)
        if kind != BUILDING:
            return cls(kind, metres(properties, "ceiling"))
        if (top := metres(properties, "height_above_ground")) is not None:
            return cls(kind, top, stands_on_ground=True)
        return cls(kind, metres(properties, "height"))

    @property
    def has_roof(self) -> bool:
        """Whether it is a building that can be flown over."""
        return self.kind == BUILDING and self.top is not None

    def bases(self, ground: Floats) -> Floats:
        """The height that `top` is measured from, for each building. `ground` has a row of heights under each."""
        is_buried = np.median(ground, axis=1) > (self.top or 0) + FLUSH
        return np.where(self.stands_on_ground | is_buried, ground.max(axis=1), 0)

    def raised(self, base: float) -> "Collider":
        """A copy whose `top` is measured from sea level, and no longer from `base`."""
        return Collider(self.kind, None if self.top is None else base + self.top)

    def components(self, body: pymunk.Body, shapes: list[pymunk.Shape]) -> list[object]:
        """The entity's components, given its body and the shapes on it."""
        if self.kind != BUILDING:
            zone = BoundaryZone(shapes, ZONE_TYPES[self.kind], self.top)
            return [zone, Surface.water()] if zone.zone_type is ZoneType.WATER else [zone]
        for shape in shapes:
            # pymunk multiplies the two shapes' figures, so its default of 0 would cancel the aircraft's.
            shape.friction = shape.elasticity = 1.0
        return [RigidBody(body)] if self.top is None else [RigidBody(body), Obstacle(self.top)]


def plan_colliders(reader: MapReader, line_radius: float, terrain: Terrain | None) -> list[Planned]:
    """The components of each of a map's buildings and zones. Raises LevelError."""
    return [*_plan_objects(reader, line_radius, terrain), *_plan_tiles(reader, line_radius, terrain)]


def _plan_objects(reader: MapReader, line_radius: float, terrain: Terrain | None) -> Iterator[Planned]:
    for read in reader.objects:
        item = read.item
        if is_collider(item.kind):
            body = pymunk.Body(body_type=pymunk.Body.STATIC)
            with within(label(item.id, item.name)):
                try:
                    shapes = object_shapes(read, body, line_radius)
                except CrossingError as error:
                    x, y = reader.to_space.inverted() @ error.point
                    raise LevelError(
                        f"its outline crosses itself at pixel ({round(x)}, {round(y)})"
                    ) from None
                collider = Collider.of(item.kind, item.properties)
            if terrain and collider.has_roof:
                collider = collider.raised(collider.bases(ground_under_object(item, terrain)[None]).item())
            yield item, collider.components(body, shapes)


def _plan_tiles(reader: MapReader, line_radius: float, terrain: Terrain | None) -> Iterator[Planned]:
    # An oblique map's cells line up in rows only without its shear.
    unshear, to_space = reader.grid.shear.inverted(), reader.to_space @ reader.grid.shear
    placed: dict[Collider, list[tuple[Outline, Floats]]] = defaultdict(list)
    for tiles, layers in reader.tile_layers:
        # Tiles that differ only in their pictures are placed together.
        groups: dict[tuple[Collider, tuple[Outline, ...]], list[int]] = defaultdict(list)
        for variant, tile in enumerate(tiles.tiles):
            with within(f"layer {layers[0].name!r}: tile {tile.id}"):
                kind, properties = reader.classifier.resolve([tile.scope, *layers], keep_own_class=False)
                if is_collider(kind):
                    groups[Collider.of(kind, properties), tiles.outlines(variant)].append(variant)
        group_anchors = tiles.anchors_of(list(groups.values()))
        for (collider, outlines), anchors in zip(groups, group_anchors, strict=True):
            positions = anchors @ np.reshape(unshear[:4], (2, 2))
            unsheared = [outline.transformed(unshear) for outline in outlines]
            bases = np.zeros(len(anchors))
            if terrain and collider.has_roof:
                ground = ground_under_tiles(outlines, anchors, reader.to_space, terrain)
                # In whole metres, so that a hillside makes few entities.
                bases = np.ceil(collider.bases(ground).round(6))
            for base in np.unique(bases).tolist():
                placed[collider.raised(base)] += [(each, positions[bases == base]) for each in unsheared]

    for collider, outlines_and_anchors in placed.items():
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        pieces = merge(outlines_and_anchors, seamless=collider.kind == BUILDING)
        if shapes := piece_shapes(pieces, body, to_space, line_radius):
            yield None, collider.components(body, shapes)
