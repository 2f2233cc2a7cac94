import math
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from pymunk import BB, Transform
from tiled.helpers import FLIP_DIAGONAL, FLIP_X, TURN_120, box, element, layer, properties, tile, tileset

from ecs_aircraft.tiled import Picture, read_level

SHEET = '<image source="art/sheet.png" width="56" height="38" trans="ff00ff"/>'
STAGGERED = [
    {"orientation": orientation, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 8}
    for orientation in ("staggered", "hexagonal")
    for axis in "xy"
    for index in ("odd", "even")
]


def sprites_of(path, area=None, **options):
    return [sprite for each in read_level(path, **options).layers for sprite in each.sprites(area)]


def centres(path, area=None, **options):
    return [sprite.centre for sprite in sprites_of(path, area, **options)]


def test_tmx_and_json_give_the_same_layers_and_sprites(cove):
    tmx, tmj = cove.with_name("harbour.tmx"), cove.with_name("harbour.tmj")
    assert read_level(tmx) == read_level(tmj)
    assert sprites_of(tmx) == sprites_of(tmj)
    assert [each.type for each in read_level(tmx).layers] == ["image", "tiles", "tiles", "objects"]


def test_a_layer_combines_its_settings_with_its_groups(paint):
    inner = layer(".", name="Fog", opacity=0.5, tintcolor="#ff8000", parallaxx=0.5)
    group = element("group", inner, opacity=0.5, tintcolor="#80ff80ff", parallaxx=0.5, parallaxy=2, visible=0)
    level = read_level(paint(group, backgroundcolor="#102030", parallaxoriginx=7), offset=(1, 2))
    fog, plain = level.layers
    assert (fog.name, fog.visible, fog.opacity, fog.tint, fog.parallax) == (
        "Fog",
        False,
        0.25,
        (255, 64, 0, 128),
        (0.25, 2),
    )
    assert (plain.visible, plain.opacity, plain.tint, plain.parallax) == (True, 1, (255,) * 4, (1, 1))
    assert (level.background, level.parallax_origin) == ((16, 32, 48, 255), (8, 2))


def test_a_picture_is_cut_from_a_sheet_beside_its_tileset(paint, write, tmp_path):
    write("sets/a.tsx", tileset(SHEET, margin=2, spacing=2))
    fifth, beyond = sprites_of(paint('<tileset firstgid="1" source="sets/a.tsx"/>', layer("57")))
    assert fifth.picture == Picture(tmp_path / "sets/art/sheet.png", (20, 20, 16, 16), (255, 0, 255, 255))
    assert beyond.picture.path is None


def test_a_tile_of_a_collection_has_its_own_image_or_part_of_one(paint):
    tiles = tileset(tile(0, SHEET), tile(4, SHEET, x=3, y=4, width=10, height=20))
    whole, part = sprites_of(paint(tiles, layer("15")))
    assert (whole.picture.rect, whole.bounds) == ((0, 0, 56, 38), BB(0, -22, 56, 16))
    assert (part.picture.rect, part.bounds) == ((3, 4, 10, 20), BB(16, -4, 26, 16))


@pytest.mark.parametrize(
    ("fillmode", "bounds"), [("stretch", BB(0, 0, 16, 16)), ("preserve-aspect-fit", BB(0, 4, 16, 12))]
)
def test_a_tileset_can_fit_its_tiles_to_the_grid(paint, fillmode, bounds):
    tiles = tileset(tilewidth=64, tileheight=32, tilerendersize="grid", fillmode=fillmode)
    assert [sprite.bounds for sprite in sprites_of(paint(tiles, layer("1")))] == [bounds]


def test_an_animated_tile_lists_its_frames(paint):
    animation = '<animation><frame tileid="0" duration="250"/><frame tileid="2" duration="100"/></animation>'
    [sprite] = sprites_of(paint(tileset(SHEET, tile(0, animation)), layer("1")))
    assert [(picture.rect[0], seconds) for picture, seconds in sprite.picture.frames] == [
        (0, 0.25),
        (32, 0.1),
    ]


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ({}, [(8, 8), (24, 8), (8, 24), (24, 24)]),
        ({"renderorder": "left-up"}, [(24, 24), (8, 24), (24, 8), (8, 8)]),
        ({"orientation": "isometric"}, [(16, 8), (8, 16), (24, 16), (16, 24)]),
        ({"orientation": "oblique", "skewx": 4, "skewy": 2}, [(12, 8), (28, 10), (16, 24), (32, 26)]),
        (STAGGERED[2], [(8, 8), (24, 8), (16, 16), (32, 16)]),
        (STAGGERED[5], [(20, 8), (8, 16), (20, 24), (8, 32)]),
    ],
)
def test_tiles_come_in_tileds_places_and_order(paint, grid, expected):
    assert centres(paint(tileset(), layer("11 11"), width=2, height=2, **grid)) == expected


def test_a_hexagonal_tile_turns_in_steps_of_60_degrees(paint):
    gids = [[1 | FLIP_DIAGONAL, 1 | TURN_120, 1 | FLIP_DIAGONAL | TURN_120]]
    sprites = sprites_of(paint(tileset(), layer(gids), **STAGGERED[6]))
    assert [math.degrees(sprite.angle) for sprite in sprites] == pytest.approx([60, 120, 180])


def test_an_area_gives_the_sprites_that_reach_into_it(paint):
    things = element("objectgroup", box(gid=1, x=20, y=4), box(gid=1, x=60, y=4))
    path = paint(tileset(tileheight=40), layer("111 111 111"), things)
    assert centres(path, BB(18, 0, 22, 4)) == [(24, -4), (24, 12), (24, 0)]


def test_y_up_and_offset_move_every_pixel_as_they_move_the_map(paint):
    things = element("objectgroup", box(gid=1 | FLIP_X, x=5, y=9, rotation=30))
    content = (
        properties(scale=2),
        tileset(),
        layer([[1, 1 | FLIP_DIAGONAL]]),
        things,
        element("imagelayer", SHEET),
    )
    path = paint(*content, height=3)
    for plain, moved in zip(sprites_of(path), sprites_of(path, offset=(7, 11), y_up=True), strict=True):
        assert moved.transform == pytest.approx(Transform(1, 0, 0, -1, 7, 11 + 96) @ plain.transform)


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize(("order", "xs"), [("topdown", [24, 4]), ("index", [4, 24])])
def test_tile_objects_come_in_their_layers_order_without_the_hidden_ones(paint, order, xs, y_up):
    things = box(gid=1, y=50), box(gid=1, x=20, y=10), box(gid=1, visible=0), box()
    path = paint(tileset(), element("objectgroup", *things, draworder=order))
    assert [x for x, _ in centres(path, y_up=y_up)] == xs


def test_an_image_layer_repeats_to_cover_an_area(paint):
    path = paint(element("imagelayer", SHEET, offsetx=2, offsety=1, repeatx=1))
    assert centres(path) == [(30, 20)]
    assert centres(path, BB(-10, 0, 70, 500)) == [(-26, 20), (30, 20), (86, 20)]
    assert centres(path, BB(-10, 40, 70, 500)) == []


def test_an_image_is_measured_if_the_map_does_not_give_its_size(paint, tmp_path):
    Image.new("L", (7, 5)).save(tmp_path / "sky.png")
    assert [
        sprite.size for sprite in sprites_of(paint('<imagelayer><image source="sky.png"/></imagelayer>'))
    ] == [(7, 5)]


@pytest.mark.soak
@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")
@pytest.mark.parametrize("grid", [{}, {"renderorder": "left-up"}, {"orientation": "isometric"}, *STAGGERED])
def test_sprites_draw_what_tileds_own_rasterizer_draws(paint, tmp_path, grid):
    y, x = np.mgrid[:28, :48]
    sheet = Image.fromarray(np.dstack([x * 5, y * 9, x // 24 * 200, 255 + 0 * x]).astype(np.uint8))
    sheet.save(tmp_path / "sheet.png")
    tiles = tileset('<tileoffset x="2" y="-4"/><image source="sheet.png"/>', tilewidth=24, tileheight=28)
    chance = np.random.default_rng(1)
    gids = chance.integers(0, 3, (6, 10)) | chance.integers(0, 16, (6, 10)) << 28
    things = element("objectgroup", box(gid=2 | FLIP_X, x=40, y=40, width=30, height=20, rotation=30))
    path = paint(tiles, layer(gids), things, **{"orientation": "orthogonal"} | grid)
    command = ["tmxrasterizer", "--no-smoothing", path, tmp_path / "tiled.png"]
    subprocess.run(command, check=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})

    with Image.open(tmp_path / "tiled.png") as image:
        expected = image.convert("RGBA")
    drawn = Image.new("RGBA", expected.size)
    for sprite in sprites_of(path):
        left, top, width, height = sprite.picture.rect
        a, b, c, d, tx, ty = sprite.transform
        inverse = np.linalg.inv([[a, c, tx], [b, d, ty], [0, 0, 1]])[:2].ravel().tolist()
        picture = sheet.crop((left, top, left + width, top + height))
        drawn.alpha_composite(picture.transform(drawn.size, Image.Transform.AFFINE, inverse))
    assert (np.abs(np.asarray(drawn, int) - np.asarray(expected, int)).max(axis=2) > 20).mean() < 0.01
