import esper
import numpy as np
import pymunk
import pytest
from tiled.helpers import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    box,
    boxes_of,
    covers,
    element,
    inside,
    layer,
    polygon,
    properties,
    shapes_of,
    tile,
    tileset,
)

import ecs_aircraft as air
from ecs_aircraft.tiled import LevelError, read_level

WALL = tile(0, kind="building")
SLOPE = tile(1, kind="building", shapes=polygon("0,16 16,0 16,16"))
GRIDS = {
    "orthogonal": {},
    "isometric": {"orientation": "isometric", "tilewidth": 32},
    "oblique": {"orientation": "oblique", "skewx": 6, "skewy": -2},
    "staggered rows": {"orientation": "staggered", "tilewidth": 32},
    "staggered columns": {"orientation": "staggered", "staggeraxis": "x", "staggerindex": "even"},
    "hexagonal rows": {"orientation": "hexagonal", "hexsidelength": 8, "staggerindex": "even"},
    "hexagonal columns": {"orientation": "hexagonal", "hexsidelength": 6, "staggeraxis": "x"},
}


def shaped(shapes):
    return tileset(tile(0, kind="building", shapes=shapes))


def test_a_tile_with_no_shapes_is_solid_all_over_and_one_with_no_class_not_at_all(load, paint):
    assert boxes_of(load(paint(tileset(WALL), layer(".12", offsety=5)))) == [(16, 5, 32, 21)]


def test_a_tile_larger_than_its_cell_is_solid_upwards_and_to_the_right(load, paint):
    assert boxes_of(load(paint(tileset(WALL, tilewidth=20, tileheight=40), layer("1")))) == [(0, -24, 20, 16)]


@pytest.mark.parametrize("flags", range(8))
def test_collision_shapes_flip_diagonally_first_then_across_and_down(load, paint, flags):
    gid = 1 | flags << 29
    corners = np.array([[1, 2], [7, 5]])
    if gid & FLIP_DIAGONAL:
        corners = corners[:, ::-1]
    corners = np.where([gid & FLIP_X, gid & FLIP_Y], 16 - corners, corners)
    level = load(paint(shaped(box(x=1, y=2, width=6, height=3)), layer([[gid]])))
    assert boxes_of(level) == [(*corners.min(axis=0), *corners.max(axis=0))]


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ("11111111", 1),
        ("1 1 1 1", 1),
        ("111 111 111", 1),
        ("1111 1..1 1..1 1111", 6),
        ("..21 .211 2111", 1),
        ("1. .1", 2),
    ],
)
def test_neighbouring_tiles_merge_into_few_shapes_of_one_entity(load, paint, rows, count):
    level = load(paint(tileset(WALL, SLOPE), layer(rows)))
    assert (len(level.entities), len(shapes_of(level))) == (1, count)
    assert sum(shape.area for shape in shapes_of(level)) == 256 * rows.count("1") + 128 * rows.count("2")


def test_tiles_merge_across_layers_pictures_and_flips(load, paint):
    tiles = tileset(WALL, tile(1, kind="building"))
    level = load(paint(tiles, layer("11111."), layer(".2.2.."), layer([[0, 0, 0, 0, 0, 2 | FLIP_DIAGONAL]])))
    assert boxes_of(level) == [(0, 0, 96, 16)]


def test_tiles_merge_across_chunks(load, paint):
    chunks = [element("chunk", "1,1,1,1", x=x, y=y, width=2, height=2) for x in (0, -2) for y in (0, -2)]
    level = load(paint(tileset(WALL), element("layer", element("data", *chunks, encoding="csv")), infinite=1))
    assert boxes_of(level) == [(-32, -32, 32, 32)]


def test_boxes_drawn_roughly_to_the_tiles_edge_leave_no_gaps(load, paint):
    level = load(paint(shaped(box(x=0.18, y=4, width=15.6, height=12.3)), layer("111")))
    assert boxes_of(level) == [(0, 4, 48, 16)]


@pytest.mark.parametrize(
    ("points", "rows", "ends"),
    [
        ("0,4 16,4", "111", {(0, 4), (48, 4)}),
        ("4,16 4,0", "1 1", {(4, 0), (4, 32)}),
        ("0,16 16,0", ".1 1.", {(0, 32), (32, 0)}),
    ],
)
def test_lines_on_neighbouring_tiles_become_one_segment(load, paint, points, rows, ends):
    [segment] = shapes_of(load(paint(shaped(polygon(points, "polyline")), layer(rows))))
    assert {segment.a, segment.b} == ends


def test_a_circle_on_a_tile_stays_a_circle(load, paint):
    [circle] = shapes_of(load(paint(properties(scale=2), shaped(box("<ellipse/>", x=2)), layer(".1"))))
    assert (circle.radius, circle.offset) == (8, pytest.approx((44, 8)))


def test_an_ellipse_on_a_tile_is_one_shape(load, paint):
    [shape] = shapes_of(load(paint(shaped(box("<ellipse/>", x=1, y=3, width=13.3)), layer("1"))))
    assert shape.area == pytest.approx(np.pi * 13.3 * 8 / 4, rel=0.03)


def test_a_tiles_polygon_may_cross_itself(load, paint):
    shapes = shapes_of(load(paint(shaped(polygon("0,0 16,16 16,0 0,16")), layer("1"))))
    assert sum(shape.area for shape in shapes) == 128
    assert covers(shapes, (2, 8))
    assert not covers(shapes, (8, 2))


@pytest.mark.parametrize("grid", GRIDS)
def test_whole_tiles_cover_their_cells_once_on_every_grid(load, paint, grid):
    walls = np.random.default_rng(1).random((6, 7)) < 0.6
    solid, empty = (
        shapes_of(load(paint(tileset(WALL), layer(cells * 1), **GRIDS[grid]))) for cells in (walls, ~walls)
    )
    full = shapes_of(load(paint(tileset(WALL), layer(np.ones((6, 7), int)), **GRIDS[grid])))
    [cell] = shapes_of(load(paint(tileset(WALL), layer("1"), **GRIDS[grid])))
    assert sum(shape.area for shape in solid) == pytest.approx(walls.sum() * cell.area)
    assert len(full) < 42
    for point in np.random.default_rng(2).uniform(0, 120, (60, 2)).tolist():
        assert covers(solid, point) + covers(empty, point) == covers(full, point)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 60))])
def test_merged_shapes_cover_what_the_tiles_cover_alone(load, paint, seed):
    chance = np.random.default_rng(seed)
    outlines = [np.array([[0, 0], [16, 0], [16, 16], [0, 16]]), np.array([[0, 16], [16, 0], [16, 16]])]
    outlines += [chance.integers(-1, 6, (count, 2)) * 4 for count in (3, 4, 7)]
    drawn = [polygon(" ".join(f"{x},{y}" for x, y in outline)) for outline in outlines]
    tiles = tileset(
        '<image source="a.png"/>',
        *(tile(id, kind="building", shapes=shapes) for id, shapes in enumerate(drawn)),
        columns=9,
    )
    gids = chance.integers(0, 6, (2, 5, 5)) | chance.integers(0, 8, (2, 5, 5)) << 29
    level = load(paint(tiles, *map(layer, gids)))

    points = chance.uniform(-4, 84, (300, 2))
    expected = np.zeros(len(points), bool)
    for sprite in (sprite for each in level.layers for sprite in each.sprites()):
        corners = [sprite.transform @ tuple(corner) for corner in outlines[sprite.picture.rect[0] // 16]]
        expected |= inside(corners, points)
    shapes = shapes_of(level)
    assert [covers(shapes, point) for point in points.tolist()] == expected.tolist()


def test_shapes_drawn_on_an_isometric_tileset_grid_lie_on_the_ground(load, paint):
    grid = '<grid orientation="isometric" width="32" height="16"/>'
    tiles = tileset(
        grid, tile(0, kind="building", shapes=box(width=16, height=16)), tilewidth=32, tileheight=48
    )
    [shape] = shapes_of(load(paint(tiles, layer("1"), height=1, **GRIDS["isometric"])))
    assert set(shape.get_vertices()) == {(16, 0), (32, 8), (16, 16), (0, 8)}


def test_each_height_is_an_entity_and_a_tiles_height_beats_its_layers(load, paint):
    tiles = tileset(WALL, tile(1, properties(height=30), kind="building"))
    level = load(paint(tiles, layer("1212", properties(height=5))))
    assert [esper.component_for_entity(entity, air.Obstacle).height for entity in level.entities] == [5, 30]


def test_a_bad_height_names_the_layer_and_the_tile(load, paint):
    with pytest.raises(LevelError, match="layer 'a': tile 1: height must be a number"):
        load(paint(tileset(tile(1, properties(height="tall"), kind="building")), layer("2", name="a")))


def test_tiles_that_make_too_many_pieces_are_refused(load, paint, monkeypatch):
    monkeypatch.setattr("ecs_aircraft.tiled.merging.MAX_PIECES", 3)
    with pytest.raises(LevelError, match="more than 3 separate pieces"):
        load(paint(tileset(WALL), layer("1.1.1.1")))


def test_an_aircraft_enters_a_painted_lake_once(air_world, load, paint):
    load(paint(tileset(tile(0, kind="water")), layer(".1.1 .111 ..11")))
    air_world.aircraft(at=(20, -8), velocity=(30, 40))
    air_world.run(seconds=1.6)
    assert [event.zone_type for event in air_world.events(air.BoundaryEntered)] == [air.ZoneType.WATER]
    assert len(air_world.events(air.BoundaryExited)) == 1


def test_an_aircraft_hits_a_painted_wall_until_it_is_unloaded(air_world, load, paint):
    level = load(paint(tileset(WALL), layer(".1 .1")))
    air_world.aircraft(at=(0, 8), velocity=(60, 0))
    air_world.run(seconds=0.4)
    level.unload()
    air_world.aircraft(at=(0, 24), velocity=(60, 0))
    air_world.run(seconds=0.4)
    [crash] = air_world.events(air.Crashed)
    assert crash.impact.point.x == pytest.approx(16, abs=0.6)


@pytest.mark.parametrize("turns", range(4))
def test_a_box_slides_along_a_wall_that_is_ragged_behind(air_world, load, paint, turns):
    wall = np.array([[1, 1, 0], [1, 0, 0], [1, 1, 1], [1, 0, 0], [1, 1, 0], [1, 0, 0]])
    half = np.array(np.rot90(wall, -turns).shape[::-1]) * 2.0
    load(paint(properties(scale=0.25), tileset(WALL), layer(np.rot90(wall, -turns))), offset=-half)
    angle = turns * np.pi / 2
    body = pymunk.Body(1, float("inf"))
    body.position, body.velocity = pymunk.Vec2d(-6.95, -11).rotated(angle), pymunk.Vec2d(0, 24).rotated(angle)
    air_world.space.add(body, pymunk.Poly.create_box(body, (2, 2)))
    air_world.space.gravity = pymunk.Vec2d(10, 0).rotated(angle)
    air_world.run(seconds=0.8)
    assert body.velocity.rotated(-angle).y == pytest.approx(24, rel=0.01)


@pytest.mark.parametrize("grid", ["orthogonal", "isometric", "oblique"])
def test_no_shape_has_a_corner_part_way_along_a_straight_side(load, paint, grid):
    walls = np.pad(np.random.default_rng(3).random((12, 12)) < 0.6, 1)
    path = paint(tileset(WALL), layer(walls * 1), height=0, **GRIDS[grid])
    axes = {
        "orthogonal": [[16, 0], [0, 16]],
        "isometric": [[16, 8], [-16, 8]],
        "oblique": [[16, -2], [6, 16]],
    }
    corners = np.array([corner for shape in shapes_of(load(path)) for corner in shape.get_vertices()])
    for column, row in corners @ np.linalg.inv(axes[grid]):
        # The four cells round the corner; along a straight side, two neighbouring ones are walls.
        rows, columns = (np.floor([value - 1e-6, value + 1e-6]).astype(int) for value in (row, column))
        around = walls[np.ix_(rows, columns)]
        assert around.sum() != 2 or around[0, 0] == around[1, 1]


@pytest.mark.parametrize(
    ("placed", "expected"),
    [
        ({}, (101, 186, 107, 189)),
        ({"width": 32, "height": 48}, (102, 158, 114, 167)),
        ({"gid": 1 | FLIP_X}, (109, 186, 115, 189)),
        ({"gid": 1 | FLIP_Y}, (101, 195, 107, 198)),
        ({"rotation": 90}, (111, 201, 114, 207)),
    ],
)
def test_a_tile_object_is_solid_only_where_its_tiles_shapes_are(load, tmx, placed, expected):
    item = element("object", **{"gid": 1, "x": 100, "y": 200} | placed)
    assert boxes_of(load(tmx(item, shaped(box(x=1, y=2, width=6, height=3))))) == [pytest.approx(expected)]


def test_a_stretched_tile_objects_circle_is_an_ellipse(load, tmx):
    [shape] = shapes_of(
        load(tmx('<object gid="1" y="16" width="48" height="16"/>', shaped(box("<ellipse/>"))))
    )
    assert tuple(shape.bb) == pytest.approx((0, 0, 24, 8))


def test_offset_and_y_up_move_tiles_and_objects_alike(load, paint):
    hut = element("objectgroup", box(kind="building", x=40, y=2, width=10, height=4, rotation=90))
    path = paint(properties(scale=2), tileset(WALL), layer("1. .."), hut, width=2, height=2)
    level = load(path, offset=(100, 1000), y_up=True)
    assert boxes_of(level) == [(100, 1032, 132, 1064), (172, 1040, 180, 1060)]
    assert level.bounds == pymunk.BB(100, 1000, 164, 1064)
    [item] = read_level(path, offset=(100, 1000), y_up=True).objects
    assert (item.position, item.angle) == ((180, 1060), -np.pi / 2)
