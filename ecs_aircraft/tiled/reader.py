"""Turns a map file into a Level."""

import math
from collections.abc import Iterator

from pymunk import BB, Vec2d

from .documents import Source, path_of, read_document
from .errors import LevelError, label, within
from .fields import MAX_DEPTH, TOO_DEEP, Record, boolean, integer, number, parts, wrong
from .grid import Grid
from .inheritance import Inheritance, Resolved
from .level import Level, LevelObject
from .outlines import box_round, centre_of, outline_of
from .properties import properties_of, setting


def read_level(path: Source) -> Level:
    """Read the object layers of a Tiled map, TMX or JSON, and make no entities.

    Raises LevelError if the map, or a template or tileset that one of its objects needs, cannot be read.
    """
    with within(path_of(path)):
        document = read_document(path, "map")
        properties = properties_of(document)
        scale = scale_of(properties)
        grid = Grid(document)
        inheritance = Inheritance(document, path_of(path).parent)
        objects = []
        for count, (record, offset) in enumerate(_objects(document, grid.origin, depth=0), start=1):
            record.setdefault("id", count)  # Old maps have no ids, and Tiled numbers their objects likewise.
            with within(label(record["id"], record.get("name"))):
                objects.append(_place(inheritance.resolve(record), offset, grid, scale))

        if boolean(document.get("infinite", False), "infinite"):
            bounds = box_round([point for item in objects for point in item.outline] or [Vec2d(0, 0)])
        else:
            bounds = BB(0, 0, *(grid.size() * scale))
    return Level(objects, properties, bounds)


def scale_of(properties: Record) -> float:
    """Units of the space to a map pixel."""
    scale = setting(properties, "scale")
    if scale is not None and scale <= 0:
        raise wrong("scale", "above 0", scale)
    return scale or 1.0


def _objects(layer: Record, offset: Vec2d, depth: int) -> Iterator[tuple[Record, Vec2d]]:
    """Each object in and under a layer, with the sum of its layers' offsets."""
    for record in parts(layer, "objects"):
        yield record, offset
    children = parts(layer, "layers")
    if children and depth > MAX_DEPTH:
        raise LevelError(TOO_DEEP)
    for child in children:
        with within(f"layer {child.get('name', '')!r}"):
            shift = Vec2d(number(child, "offsetx"), number(child, "offsety"))
        yield from _objects(child, offset + shift, depth + 1)


def _place(source: Resolved, offset: Vec2d, grid: Grid, scale: float) -> LevelObject:
    fields = source.fields
    x, y = (offset + grid.project(Vec2d(number(fields, "x"), number(fields, "y")))) * scale
    degrees = number(fields, "rotation")
    angle = math.radians(degrees)
    cos, sin = math.cos(angle), math.sin(angle)
    if degrees % 90 == 0:  # So that what was drawn on the grid stays exactly on it.
        cos, sin = round(cos), round(sin)

    def in_space(point: Vec2d) -> Vec2d:
        px, py = point
        return Vec2d(x + (px * cos - py * sin) * scale, y + (px * sin + py * cos) * scale)

    outline = outline_of(fields, source.tile, grid)
    return LevelObject(
        id=integer(fields["id"], "id"),
        name=fields["name"],
        kind=source.kind,
        position=Vec2d(x, y),
        angle=angle,
        outline=tuple(map(in_space, outline.points)),
        closed=outline.closed,
        centre=in_space(centre_of(outline)),
        radius=outline.radius and outline.radius * scale,
        properties=source.properties,
    )
