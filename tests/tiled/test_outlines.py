import math

import pytest
from pymunk import BB

from ecs_aircraft.tiled import read_level

SCALE = '<properties><property name="Scale" value="2.5"/></properties>'


def tileset(attributes="", content=""):
    return f'<tileset firstgid="1" tilewidth="16" tileheight="8" {attributes}>{content}</tileset>'


def test_a_rectangle_turns_clockwise_about_its_top_left_corner(read_one):
    item = read_one('<object x="50" y="60" width="150" height="12" rotation="90"/>')
    assert item.outline == ((50, 60), (50, 210), (38, 210), (38, 60))
    assert (item.closed, item.centre, item.radius) == (True, (44, 135), None)


def test_any_angle_turns_an_outline(read_one):
    item = read_one('<object x="1" y="2" rotation="30"><polyline points="0,0 10,0"/></object>')
    assert item.outline[1] == pytest.approx((1 + 5 * math.sqrt(3), 7))


@pytest.mark.parametrize("width", [6, 90, 4000])
def test_an_ellipse_is_followed_to_a_quarter_of_a_pixel(read_one, width):
    item = read_one(f'<object width="{width}" height="{width / 2}"><ellipse/></object>')
    assert item.centre == pytest.approx((width / 2, width / 4))
    assert item.radius is None
    # Stretched to a circle, which only makes the gaps wider.
    points = [(x - width / 2, 2 * y - width / 2) for x, y in item.outline]
    for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1], strict=True):
        assert math.hypot(ax, ay) == pytest.approx(width / 2)
        assert width / 2 - math.hypot(ax + bx, ay + by) / 2 <= 0.25


def test_a_capsule_has_round_ends(read_one):
    item = read_one('<object width="50" height="10"><capsule/></object>')
    from_spine = [point.get_distance((min(max(point.x, 5), 45), 5)) for point in item.outline]
    assert from_spine == pytest.approx([5] * len(item.outline))
    assert {(0, 5), (5, 0), (45, 10), (50, 5)} <= set(item.outline)


def test_a_polygons_centre_is_that_of_its_area(read_one):
    item = read_one('<object x="10"><polygon points="0,0 1,0 2,0 3,0 30,0 0,60"/></object>')
    assert item.centre == pytest.approx((20, 20))


def test_the_centre_of_a_crossed_polygon_stays_among_its_points(read_one):
    assert read_one('<object><polygon points="0,0 100,10 100,0 0,10.1"/></object>').centre == (50, 5.05)


def test_repeated_points_are_dropped(read_one):
    item = read_one('<object><polygon points="0,0 4,0 4,0 4,3 0,0"/></object>')
    assert item.outline == ((0, 0), (4, 0), (4, 3))


@pytest.mark.parametrize(
    ("xml", "outline"),
    [
        ('<object x="3" y="4"><point/></object>', ((3, 4),)),
        ('<object x="3" y="4"/>', ((3, 4),)),
        ('<object x="3" y="4" width="9"/>', ((3, 4), (12, 4))),
        ('<object x="3" y="4"><polyline points="0,0 5,0 5,5"/></object>', ((3, 4), (8, 4), (8, 9))),
    ],
)
def test_points_and_lines_are_open(read_one, xml, outline):
    item = read_one(xml)
    assert (item.outline, item.closed) == (outline, False)


@pytest.mark.parametrize(
    ("head", "size", "top_left", "bottom_right"),
    [
        (tileset(), 'width="32" height="20"', (100, 180), (132, 200)),
        (tileset(), "", (100, 192), (116, 200)),
        (tileset(content='<tile id="0"><image width="5" height="7"/></tile>'), "", (100, 193), (105, 200)),
        (tileset('objectalignment="center"'), "", (92, 196), (108, 204)),
        (tileset('objectalignment="topright"'), "", (84, 200), (100, 208)),
        (tileset(content='<tileoffset x="4" y="-2"/>'), 'width="32" height="16"', (108, 180), (140, 196)),
    ],
)
def test_a_tile_object_covers_its_picture(read_one, head, size, top_left, bottom_right):
    item = read_one(f'<object gid="1" x="100" y="200" {size}/>', head)
    assert (item.outline[0], item.outline[2]) == (top_left, bottom_right)


def test_scale_applies_to_every_length_in_the_space(tmx):
    circle = '<object x="2" y="4" width="8" height="8"><ellipse/></object>'
    level = read_level(tmx(head=f'{SCALE}<objectgroup offsetx="10">{circle}</objectgroup>'))
    [item] = level.objects
    assert (item.position, item.radius, item.outline[0]) == ((30, 10), 10, (50, 20))
    assert item.centre == pytest.approx((40, 20))
    assert level.bounds == BB(0, 0, 1600, 480)


def test_an_infinite_maps_bounds_go_round_its_objects(tmx):
    chunks = '<layer><data encoding="csv"><chunk x="-16" y="0" width="1" height="1">0</chunk></data></layer>'
    objects = '<object x="-900" y="-40"/><object x="2000" y="10" width="30" height="5"/>'
    assert read_level(tmx(objects, chunks, infinite=1)).bounds == BB(-900, -40, 2030, 15)
    assert read_level(tmx(infinite=1)).bounds == BB(0, 0, 0, 0)


def test_an_isometric_map_is_as_tiled_shows_it(tmx):
    objects = '<object width="320" height="192"/><object gid="1" x="32" y="32"/>'
    level = read_level(tmx(objects, tileset(), orientation="isometric"))
    ground, picture = level.objects
    assert level.bounds == BB(0, 0, 512, 256)
    assert ground.outline == ((192, 0), (512, 160), (320, 256), (0, 96))
    assert picture.outline == ((184, 24), (200, 24), (200, 32), (184, 32))


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ({"orientation": "staggered", "staggeraxis": "y"}, (672, 112)),
        ({"orientation": "hexagonal", "staggeraxis": "y", "hexsidelength": 16}, (672, 152)),
        ({"orientation": "hexagonal", "staggeraxis": "x", "hexsidelength": 16}, (424, 208)),
    ],
)
def test_bounds_allow_for_tiles_that_interlock(tmx, attributes, size):
    assert read_level(tmx(**attributes)).bounds == BB(0, 0, *size)


def test_an_oblique_map_shears_objects_and_its_bounds(tmx):
    path = tmx('<object x="64" y="32" width="64" height="64"/>', orientation="oblique", skewx=8, skewy=-4)
    level = read_level(path)
    assert level.objects[0].outline == ((72, 28), (136, 24), (152, 88), (88, 92))
    assert level.bounds == BB(0, -40, 688, 192)
