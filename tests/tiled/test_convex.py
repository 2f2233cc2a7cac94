import math
import random

import numpy as np
import pytest
from pymunk import Vec2d
from tiled.helpers import inside

from ecs_aircraft.tiled.convex import convex_pieces
from ecs_aircraft.tiled.triangles import CrossingError

OUTLINES = {
    "box": "0,0 4,0 4,2 0,2",
    "dart": "0,0 4,2 0,4 1,2",
    "ell": "0,0 5,0 5,1 1,1 1,5 0,5",
    "points in line": "0,0 1,0 2,0 3,0 3,1 3,2 2,2 2,1 1,1 1,2 0,2 0,1",
    "repeated points": "0,0 0,0 4,0 4,4 4,4 2,1 0,4 0,0",
    "spikes": "0,0 2,0 2,-3 2,0 4,0 4,4 2,4 2,2 2,4 0,4",
    "round an island": "0,0 6,0 6,6 0,6 0,0 2,2 2,4 4,4 4,2 2,2",
    "two lobes that meet": "0,0 2,2 4,0 4,4 2,2 0,4",
    "a corner on an edge": "0,0 6,0 6,4 3,0 0,4",
    "two ponds and a bent ditch": "0,0 2,0 2,1 5,1 5,4 6,4 6,6 4,6 4,4 5,4 5,1 2,1 2,2 0,2",
    "spiral": "0,0 7,0 7,7 2,7 2,4 3,4 3,6 6,6 6,1 1,1 1,7 0,7",
}


def parse(points):
    return [Vec2d(*map(float, point.split(","))) for point in points.split()]


def coast(count):
    chance = random.Random(count)
    angles = [math.tau * index / count for index in range(count)]
    return [Vec2d(900 + 300 * math.sin(9 * a) + chance.uniform(0, 40), 0).rotated(a) for a in angles]


def assert_covered_once_by_small_convex_pieces(outline):
    pieces = convex_pieces(outline)
    samples = np.random.default_rng(0).uniform(np.min(outline, 0), np.max(outline, 0), (2000, 2))
    assert np.array_equal(
        sum(inside(piece, samples).astype(int) for piece in pieces), inside(outline, samples)
    )
    for piece in pieces:
        assert 3 <= len(piece) <= 8
        turns = {(piece[i - 1] - piece[i - 2]).cross(piece[i] - piece[i - 1]) > 0 for i in range(len(piece))}
        assert len(turns) == 1
    return pieces


@pytest.mark.parametrize("name", OUTLINES)
def test_pieces_cover_an_outline_however_it_is_wound_begun_or_turned(name):
    points = parse(OUTLINES[name])
    for wound in points, points[::-1]:
        for start in range(len(points)):
            begun = wound[start:] + wound[:start]
            assert_covered_once_by_small_convex_pieces(begun)
            assert_covered_once_by_small_convex_pieces(
                [p.rotated(start + 1) / 3 + (9000, -700) for p in begun]
            )


@pytest.mark.parametrize("count", [5, 12, 40, 600])
def test_a_coast_needs_about_one_piece_for_each_inward_corner(count):
    points = coast(count)
    inward = sum((points[i - 1] - points[i - 2]).cross(points[i] - points[i - 1]) < 0 for i in range(count))
    assert len(assert_covered_once_by_small_convex_pieces(points)) <= 1.25 * inward + 1


@pytest.mark.parametrize(("name", "count"), [("box", 1), ("dart", 2), ("ell", 2), ("points in line", 3)])
def test_plain_buildings_take_the_fewest_pieces(name, count):
    assert len(convex_pieces(parse(OUTLINES[name]))) == count


def test_points_in_line_have_no_pieces():
    assert convex_pieces(parse("0,0 1,1 5,5 2,2")) == []


@pytest.mark.parametrize(
    ("points", "crossing"),
    [
        ("0,0 4,4 4,0 0,4", (2, 2)),
        ("0,0 2,2 4,4 4,0 2,2 0,4", (2, 2)),
        ("0,0 6,6 6,0 2,2 0,3", (2, 2)),
    ],
)
def test_a_crossing_is_refused_with_its_place(points, crossing):
    with pytest.raises(CrossingError) as caught:
        convex_pieces(parse(points))
    assert caught.value.point == crossing


def test_a_star_drawn_in_one_stroke_is_not_taken_for_convex():
    with pytest.raises(CrossingError):
        convex_pieces([Vec2d(10, 0).rotated(2 * math.tau * index / 5) for index in range(5)])
