"""Makes entities from a level's water, out-of-bounds and building objects."""

from functools import partial

import esper

from ..components import BoundaryZone, Obstacle, RigidBody, ZoneType
from ..simulation import Simulation
from .documents import Source, path_of
from .errors import LevelError, label, within
from .fields import wrong
from .level import Level, LevelObject, bare
from .properties import setting
from .reader import read_level, scale_of
from .shapes import shapes_of
from .triangles import CrossingError

ZONE_TYPES = {bare(zone_type.name): zone_type for zone_type in ZoneType}
BUILDING = "building"
# Metres. The thinnest wall or zone that nothing passes through.
LINE_THICKNESS = 0.2


def load_level(path: Source, sim: Simulation) -> Level:
    """Read a Tiled map and make entities of its `water`, `out_of_bounds` and `building` objects.

    Raises LevelError, having made no entity, if any part of the map cannot be used.
    """
    level = read_level(path)
    line_radius = LINE_THICKNESS / 2 * sim.units_per_meter
    # Everything that can fail comes before the first entity.
    planned = []
    for item in level.objects:
        if bare(item.kind) in (BUILDING, *ZONE_TYPES):
            with within(f"{path_of(path)}: {label(item.id, item.name)}"):
                try:
                    planned.append((item, _components(item, line_radius)))
                except CrossingError as error:
                    x, y = error.point / scale_of(level.properties)
                    raise LevelError(f"its outline crosses itself at pixel ({x:.0f}, {y:.0f})") from None

    made = {}
    with sim.world():
        for item, components in planned:
            item.entity = esper.create_entity(*components)
            made[item.entity] = components[0]
        level._delete_entities = partial(_delete, esper.current_world, made)
    return level


def _components(item: LevelObject, line_radius: float) -> list[object]:
    body, shapes = shapes_of(item, line_radius)
    if bare(item.kind) != BUILDING:
        return [BoundaryZone(shapes, ZONE_TYPES[bare(item.kind)], _metres(item, "ceiling"))]
    for shape in shapes:
        # pymunk multiplies the two shapes' figures, so its default of 0 would cancel the aircraft's.
        shape.friction = shape.elasticity = 1.0
    height = _metres(item, "height")
    return [RigidBody(body)] if height is None else [RigidBody(body), Obstacle(height)]


def _metres(item: LevelObject, name: str) -> float | None:
    value = setting(item.properties, name)
    if value is not None and value < 0:
        raise wrong(name, "0 or more metres", value)
    return value


def _delete(world: str, made: dict[int, object]) -> None:
    # Not through sim.world(): entities outlive a closed simulation, and a game may tidy up in either order.
    if world not in esper.list_worlds():
        return
    previous = esper.current_world
    esper.switch_world(world)
    for entity, component in made.items():
        # esper hands out ids again after clear_database, so an id alone may be somebody else's.
        if esper.entity_exists(entity) and esper.try_component(entity, type(component)) is component:
            esper.delete_entity(entity, immediate=True)
    esper.switch_world(previous)
