"""Makes entities from a map's objects and tiles."""

import gc
import os
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import esper
import numpy as np
import pymunk

from ..components import BoundaryZone, Obstacle, RigidBody, Terrain
from ..components.level_part import LevelPart
from ..core.esper_world import EsperWorld, switched_to
from ..simulation import Simulation
from ..validation import Instance
from .advice import advice
from .classes import BUILDING, ZONE_TYPES, is_collider
from .documents import Source, path_of
from .errors import LevelError, LevelWarning, label, within
from .fields import Record, normalize
from .level import Level, LevelObject
from .merging import Array, merge
from .outlines import Outline
from .properties import metres
from .reader import MapReader
from .shapes import object_shapes, piece_shapes
from .triangles import CrossingError

# Metres. The thinnest wall or zone that nothing passes through.
LINE_THICKNESS = 0.2


def load_level(
    path: Source,
    sim: Simulation,
    classes: Mapping[str, str] | None = None,
    offset: tuple[float, float] = (0, 0),
    y_up: bool = False,
    project: str | os.PathLike[str] | None = None,
) -> Level:
    """Read a Tiled map, from a path or an open file, and make entities of its buildings, zones and terrain.

    `classes` gives a class to what the map calls something else, as in `{"Walls": "building"}`. `offset`
    moves the map, in the space's units. `y_up` is for a space whose y points up. `project` is the Tiled
    project to take class defaults from, if it is not in the map's folder or one above.

    Raises LevelError, having made no entity, if any part of the map cannot be used. Issues a LevelWarning if
    the map makes no entity, or has a class that looks like a misspelling.
    """
    Instance(Simulation).accept("sim", sim)
    line_radius = LINE_THICKNESS / 2 * sim.units_per_meter
    # Everything that can fail comes before the first entity, the warning too: a filter can make it an error.
    with within(path_of(path)), _collector_paused():
        reader = MapReader(path, classes, offset, y_up, project)
        planned = [*_plan_objects(reader, line_radius), *_plan_tiles(reader, line_radius)]
    if reader.level.terrain:
        planned.append((None, [reader.level.terrain]))
    if message := advice(reader, makes_entities=bool(planned)):
        warnings.warn(f"{path_of(path)}: {message}", LevelWarning, stacklevel=2)

    level, made = reader.level, []
    with sim.world():
        if level.terrain and sim.table(Terrain):
            raise LevelError(
                f"{path_of(path)}: it has terrain, and so has the world; unload or delete that first"
            )
        world = EsperWorld()
        mark = LevelPart(path_of(path).name, world.next_id())
        for item, components in planned:
            entity = esper.create_entity(*components, mark)
            made.append(entity)
            if item:
                item.entity = entity
        level.entities = made
        level._delete_entities = partial(_delete, world, mark)
    return level


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large map makes many objects and no garbage, and the collector would take a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


Planned = tuple[LevelObject | None, list[object]]
"""An entity's components, with the object that they come from."""


class Collider(NamedTuple):
    """What kind of entity some shapes make. Tiles for which this is equal share one."""

    kind: str
    top: float | None
    """A building's height or a zone's ceiling, m."""

    @classmethod
    def of(cls, kind: str, properties: Record) -> "Collider":
        """From the class and properties of an object or a tile."""
        kind = normalize(kind)
        return cls(kind, metres(properties, "height" if kind == BUILDING else "ceiling"))

    def components(self, body: pymunk.Body, shapes: list[pymunk.Shape]) -> list[object]:
        """The entity's components, given its body and the shapes on it."""
        if self.kind != BUILDING:
            return [BoundaryZone(shapes, ZONE_TYPES[self.kind], self.top)]
        for shape in shapes:
            # pymunk multiplies the two shapes' figures, so its default of 0 would cancel the aircraft's.
            shape.friction = shape.elasticity = 1.0
        return [RigidBody(body)] if self.top is None else [RigidBody(body), Obstacle(self.top)]


def _plan_objects(reader: MapReader, line_radius: float) -> Iterator[Planned]:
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
                components = Collider.of(item.kind, item.properties).components(body, shapes)
            yield item, components


def _plan_tiles(reader: MapReader, line_radius: float) -> Iterator[Planned]:
    # An oblique map's cells line up in rows only without its shear.
    unshear, to_space = reader.grid.shear.inverted(), reader.to_space @ reader.grid.shear
    placed: dict[Collider, list[tuple[Outline, Array]]] = defaultdict(list)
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
            placed[collider] += [(outline.transformed(unshear), positions) for outline in outlines]

    for collider, outlines_and_anchors in placed.items():
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        pieces = merge(outlines_and_anchors, seamless=collider.kind == BUILDING)
        if shapes := piece_shapes(pieces, body, to_space, line_radius):
            yield None, collider.components(body, shapes)


def _delete(world: EsperWorld, mark: LevelPart) -> None:
    # Not through sim.world(): entities outlive a closed simulation, and a game may tidy up in either order.
    if world.name not in esper.list_worlds():
        return
    with switched_to(world.name):
        for entity, part in esper.get_component(LevelPart):
            if part == mark and world.is_current and world.is_alive(entity, generation=0):
                esper.delete_entity(entity, immediate=True)
