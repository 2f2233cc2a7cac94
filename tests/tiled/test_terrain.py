import esper
import numpy as np
import pytest
from PIL import Image
from tiled.helpers import box, element, properties

from ecs_aircraft.components import Terrain
from ecs_aircraft.tiled import LevelError, LevelWarning, read_level


def contours(*circles, **settings):
    """Each circle is its centre's x, its radius and its height."""
    drawn = (
        box("<ellipse/>", properties(height=h), x=x - r, y=-r, width=2 * r, height=2 * r)
        for x, r, h in circles
    )
    return element("objectgroup", properties(**settings), *drawn, kind="terrain")


def relief(**settings):
    return element(
        "imagelayer",
        properties(**settings),
        '<image source="relief.png"/>',
        name="Hills",
        kind="terrain",
        offsetx=10,
    )


def ground(terrain, *points):
    return terrain.height_at([complex(*point) for point in points]).tolist()


def test_a_map_with_no_terrain_has_none(cove):
    assert read_level(cove).terrain is None


def test_loading_makes_the_terrain_an_entity_until_it_is_unloaded(load, paint):
    level = load(paint(contours((0, 20, 70))))
    assert esper.get_component(Terrain) == [(*level.entities, level.terrain)]
    level.unload()
    assert not esper.get_component(Terrain)


def test_one_outline_is_a_plateau_with_sea_level_all_round(paint):
    ell = element(
        "object", properties(height=40), '<polygon points="0,0 90,0 90,20 20,20 20,60 0,60"/>', kind="terrain"
    )
    terrain = read_level(paint(element("objectgroup", ell))).terrain
    assert ground(terrain, (1, 1), (89, 19), (19, 59), (21, 21), (80, 50)) == [40, 40, 40, 0, 0]
    assert terrain.heights.sum() * terrain.spacing**2 == pytest.approx(40 * 2600, rel=0.01)
    assert not terrain.heights[[0, -1]].any()
    assert not terrain.heights[:, [0, -1]].any()


def test_the_ground_slopes_evenly_between_contours_in_any_order(paint):
    terrain = read_level(paint(contours((0, 20, 70), (0, 100, 0), (0, 60, 100)))).terrain
    heights = ground(terrain, (99, 0), (0, -90), (-80, 0), (60, 0), (0, 40), (5, 5))
    assert heights == pytest.approx([2.5, 25, 50, 100, 85, 70], abs=1.5)


def test_two_hills_on_one_island_reach_their_own_heights_with_no_step(paint):
    terrain = read_level(paint(contours((0, 100, 0), (-45, 15, 30), (45, 15, 80)))).terrain
    assert ground(terrain, (-45, 0), (45, 0)) == [30, 80]
    assert np.abs(np.diff(terrain.heights)).max() / terrain.spacing < 6


def test_a_small_hill_far_from_the_rest_is_not_lost(paint):
    assert ground(read_level(paint(contours((0, 50, 5), (20_000, 25, 90)))).terrain, (20_000, 0)) == [90]


def test_contours_follow_scale_offset_y_up_and_spacing(paint):
    path = paint(properties(scale=2), contours((0, 50, 5), (200, 10, 9), spacing=4), height=2)
    terrain = read_level(path, offset=(1000, 0), y_up=True).terrain
    assert (terrain.spacing, ground(terrain, (1000, 150), (1400, 64), (1400, 0))) == (8, [5, 9, 0])


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        (np.array([[0, 51, 255]], np.uint8), [0, 20, 100]),
        (np.array([[[0] * 3, [51] * 3, [255] * 3]], np.uint8), [0, 20, 100]),
        (np.array([[1, 255, 65535]], np.uint16), [100 / 65535, 100 / 257, 100]),
    ],
)
def test_an_images_white_is_its_height_at_8_or_16_bits(paint, tmp_path, levels, expected):
    Image.fromarray(levels.repeat(2, axis=0)).save(tmp_path / "relief.png")
    assert read_level(paint(relief(height=100))).terrain.heights.tolist() == [pytest.approx(expected)] * 2


@pytest.mark.parametrize(
    ("y_up", "origin", "heights"), [(False, (36, 8), [[0, 1], [2, 3]]), (True, (36, 168), [[2, 3], [0, 1]])]
)
def test_a_pixels_height_is_at_its_middle(paint, tmp_path, y_up, origin, heights):
    Image.fromarray(np.array([[0, 1], [2, 3]], np.uint8)).save(tmp_path / "relief.png")
    terrain = read_level(
        paint(properties(scale=2), relief(height=255, spacing=8)), offset=(8, 0), y_up=y_up
    ).terrain
    assert (terrain.origin, terrain.spacing, terrain.heights.tolist()) == (origin, 16, heights)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (relief(height=9), r"layer 'Hills': image .*relief\.png: there is no such file"),
        (relief(height=9).replace("relief.png", "map.tmx"), "it cannot be read"),
        (relief(height=9).replace("relief.png", ""), "it has no image"),
        (relief(height=9) + contours((0, 5, 5)), "either one image or outlines"),
        (contours((0, 5, -1)), "object 1: height must be 0 or more metres"),
        (contours((0, 5, 1), spacing=0), "spacing must be above 0"),
        (contours((0, 5000, 1), spacing=1), "make spacing larger"),
    ],
)
def test_bad_terrain_says_why(paint, content, cause):
    with pytest.raises(LevelError, match=cause):
        read_level(paint(content))


@pytest.mark.parametrize(
    ("mode", "size", "cause"), [("L", (9, 1), "at least 2 by 2"), ("F", (2, 2), "8 or 16 bits")]
)
def test_an_image_that_cannot_be_ground_says_why(paint, tmp_path, mode, size, cause):
    Image.new(mode, size).save(tmp_path / "relief.tif")
    with pytest.raises(LevelError, match=cause):
        read_level(paint(relief(height=9).replace(".png", ".tif")))


def test_terrain_without_a_height_is_ignored_with_a_warning(load, tmx):
    with pytest.warns(LevelWarning, match="'terrain' are ignored unless they have a height"):
        assert load(tmx(box(kind="terrain") + box(kind="water"))).terrain is None


def test_a_second_terrain_is_refused_and_makes_no_entity(load, paint):
    path = paint(contours((0, 20, 70)))
    load(path)
    before = set(esper.get_entities())
    with pytest.raises(LevelError, match="unload or delete that first"):
        load(path)
    assert set(esper.get_entities()) == before
