"""Pieces of TMX to build maps from, and ways to look at what they load as."""

import esper
import numpy as np

import ecs_aircraft as air

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28


def attributes(values):
    """`kind` is written as `class`, which Python reserves."""
    return " ".join(f'{"class" if name == "kind" else name}="{value}"' for name, value in values.items())


def element(tag, *content, **values):
    return f"<{tag} {attributes(values)}>{''.join(content)}</{tag}>"


def properties(**values):
    return element(
        "properties", *(element("property", name=name, value=value) for name, value in values.items())
    )


def polygon(points, tag="polygon"):
    return element("object", element(tag, points=points))


def box(*content, **values):
    return element("object", *content, **{"width": 8, "height": 8} | values)


def tile(id, *content, shapes="", **values):
    return element("tile", *content, shapes and element("objectgroup", shapes), id=id, **values)


def tileset(*content, **values):
    return element("tileset", *content, **{"firstgid": 1, "tilewidth": 16, "tileheight": 16} | values)


def layer(rows, *content, **values):
    """`rows` is a 2D array of global ids, or text like "1.1 .2." with a digit for each and a dot for none."""
    if isinstance(rows, str):
        rows = [list(map(int, row.replace(".", "0"))) for row in rows.split()]
    data = element("data", ",".join(map(str, np.ravel(rows).tolist())), encoding="csv")
    return element("layer", *content, data, width=len(rows[0]), height=len(rows), **values)


def shapes_of(level):
    """The shapes of a level's buildings and zones, ready to query."""
    shapes = []
    for entity in level.entities:
        rigid = esper.try_component(entity, air.RigidBody)
        shapes += (rigid.body if rigid else esper.component_for_entity(entity, air.BoundaryZone)).shapes
    for shape in shapes:
        shape.cache_bb()
    return shapes


def boxes_of(level):
    return sorted(tuple(shape.bb) for shape in shapes_of(level))


def covers(shapes, point):
    return any(shape.point_query(point).distance <= 0 for shape in shapes)


def inside(outline, samples):
    """Which samples are inside an outline, by the even-odd rule."""
    x, y = samples.T
    result = np.zeros(len(samples), bool)
    for a, b in zip(outline, outline[1:] + outline[:1], strict=True):
        if a.y != b.y:
            result ^= ((a.y > y) != (b.y > y)) & (x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y))
    return result
