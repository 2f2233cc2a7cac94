"""Seeded shots at any slope, against a reference that steps each one in a thousand parts with plain geometry."""

import math
import random
from dataclasses import dataclass

import esper
import numpy as np
import pymunk
import pytest
from host_game import Habits, HostGame
from pymunk import Vec2d

import ecs_aircraft as air

LANE, SECONDS, RADIUS, THICKNESS = 1000, 7 / 30, 0.05, 0.1
GRAZE = 0.03
"""A shot that passes within this of hitting or of missing may do either, m."""
WAYS = {
    "we step at 60 Hz": Habits(steps=()),
    "we step at 30 Hz": Habits(steps=(), step_length=1 / 30),
    "it steps at 60 Hz": Habits(steps_first=False),
    "it steps at 30 Hz in pixels": Habits(step_length=1 / 30, scale=16, y_down=True),
}


@dataclass
class Box:
    """In metres. It has no underside if `bottom` is minus infinity."""

    centre: complex
    size: tuple
    angle: float
    bottom: float
    top: float
    velocity: complex = 0j
    climb: float = 0.0
    entity: int | None = None

    def depth(self, times, path, heights):
        """How far the shot is inside it at each time; below 0 outside."""
        local = (path - self.centre - self.velocity * times) * np.exp(-1j * self.angle)
        x, y = abs(local.real) - self.size[0] / 2, abs(local.imag) - self.size[1] / 2
        plan = RADIUS - np.hypot(np.maximum(x, 0), np.maximum(y, 0)) - np.minimum(np.maximum(x, y), 0)
        heights = heights - self.climb * times
        return np.minimum(plan, np.minimum(self.top - heights, heights + THICKNESS - self.bottom))


def add_box(game, box, zone=False):
    moves = box.bottom > -math.inf
    body = pymunk.Body(50, math.inf) if moves else pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position, body.angle = (
        game.units((box.centre.real, box.centre.imag)),
        box.angle * (-1) ** game.habits.y_down,
    )
    body.velocity = game.units((box.velocity.real, box.velocity.imag))
    shape = pymunk.Poly.create_box(body, Vec2d(*box.size) * game.scale)
    if zone:
        box.entity = esper.create_entity(air.BoundaryZone([shape], ceiling=box.top))
    else:
        height = air.Altitude(box.bottom, box.climb, box.top - box.bottom) if moves else air.Obstacle(box.top)
        box.entity = esper.create_entity(air.RigidBody(body), height)
    return box


def shoot(game, rng, target, height, steepest_climb=80):
    """Returns the shot's entity, and its times, path and heights. It passes the target at about half time."""
    slope, speed = math.radians(rng.uniform(-80, steepest_climb)), rng.uniform(50, 300)
    velocity, climb = speed * math.cos(slope) * np.exp(1j * rng.uniform(0, math.tau)), speed * math.sin(slope)
    when, times = rng.uniform(0.09, 0.13), np.linspace(0, SECONDS, 14_000)
    path, heights = target + velocity * (times - when), height + climb * (times - when)
    body = pymunk.Body(0.02, math.inf)
    body.position, body.velocity = (
        game.units((path[0].real, path[0].imag)),
        game.units((velocity.real, velocity.imag)),
    )
    rigid = air.RigidBody(body, {pymunk.Circle(body, RADIUS * game.scale): "shot"})
    return (
        esper.create_entity(rigid, air.Altitude(heights[0], climb, THICKNESS)),
        (times, path, heights),
        when,
    )


def near(rng, size):
    return complex(rng.uniform(-size, size), rng.uniform(-size, size))


def drone(game, rng, centre):
    shot, flight, when = shoot(game, rng, centre + near(rng, 0.7), 100.5 + rng.uniform(-0.8, 0.8))
    velocity, climb = near(rng, 30), rng.uniform(-20, 20)
    box = Box(
        centre - velocity * when,
        (1, 1),
        rng.uniform(0, 6),
        100 - climb * when,
        101 - climb * when,
        velocity,
        climb,
    )
    return shot, flight, [add_box(game, box)]


def wall_top(game, rng, centre):
    shot, flight, _ = shoot(game, rng, centre, 100 + rng.uniform(-1, 1))
    return shot, flight, [add_box(game, Box(centre, (0.2, 6), rng.uniform(0, 6), -math.inf, 100))]


def roof_edge(game, rng, centre):
    shot, flight, _ = shoot(game, rng, centre + near(rng, 3), 100 + rng.uniform(-1, 1))
    return shot, flight, [add_box(game, Box(centre, (4, 4), rng.uniform(0, 6), -math.inf, 100))]


def cluster_on_the_ground(game, rng, centre):
    shot, flight, _ = shoot(game, rng, centre + near(rng, 1.5), rng.uniform(0, 2), steepest_climb=-10)
    boxes = [
        Box(centre - 1.2, (0.2, 3), 0, -math.inf, 1),
        Box(centre + 1.2, (0.5, 3), 0, -math.inf, 2),
        Box(centre, (1, 1), rng.uniform(0, 6), 1, 1.5),
    ]
    return shot, flight, [add_box(game, box) for box in boxes]


def first_times(depth, times):
    """When it first may have touched, and when it first surely has."""
    return [
        times[inside.argmax()] if inside.any() else math.inf for inside in (depth > -GRAZE, depth > GRAZE)
    ]


@pytest.fixture(params=WAYS.values(), ids=WAYS)
def game(request):
    with HostGame(request.param, audio=air.Silent()) as host:
        yield host


TRIALS = pytest.mark.parametrize("trials", [50, pytest.param(1000, marks=pytest.mark.soak)])


@TRIALS
@pytest.mark.parametrize("scene", [drone, wall_top, roof_edge, cluster_on_the_ground])
def test_a_shot_hits_the_first_thing_in_its_way_where_it_is_and_nothing_else(game, scene, trials):
    rng = random.Random(scene.__name__)
    lanes = [scene(game, rng, complex(k % 32, k // 32) * LANE) for k in range(trials)]
    game.play(SECONDS)
    first = {hit.entity: hit.impact for hit in reversed(game.events(air.Collided))}
    wrong, sure_hits = [], 0
    for shot, (times, path, heights), boxes in lanes:
        depths = {box.entity: box.depth(times, path, heights) for box in boxes} | {None: -heights}
        windows = {entity: first_times(depth, times) for entity, depth in depths.items()}
        surely_by, impact = min(late for _, late in windows.values()), first.get(shot)
        if min(early for early, _ in windows.values()) == 0:
            continue  # it began inside something
        sure_hits += surely_by < math.inf
        if impact is None:
            wrong += [(shot, "missed")] * bool(surely_by < math.inf)
        elif (earliest := windows[impact.other_entity][0]) == math.inf or earliest > surely_by:
            wrong += [(shot, "false hit", impact)] * bool(impact.other or surely_by < math.inf)
        else:
            touching = (depths[impact.other_entity] > -GRAZE) & (times <= surely_by)
            if (off := abs(path[touching] - complex(*game.meters(impact.point))).min()) > 0.15:
                wrong.append((shot, "wrong place", off, impact))
    assert (wrong, sure_hits > trials / 4) == ([], True)


@TRIALS
def test_a_zone_is_entered_only_by_what_passes_under_its_ceiling(game, trials):
    rng, lanes = random.Random(5), []
    for k in range(trials):
        centre = complex(k % 32, k // 32) * LANE
        shot, flight, _ = shoot(game, rng, centre, 100 + rng.uniform(-1, 1))
        zone = Box(centre, (rng.choice([0.2, 3]), 6), rng.uniform(0, 6), -math.inf, 100)
        lanes.append((shot, add_box(game, zone, zone=True).depth(*flight).max()))
    game.play(SECONDS)
    entries = [entry.entity for entry in game.events(air.BoundaryEntered)]
    assert [shot for shot, depth in lanes if abs(depth) > GRAZE and entries.count(shot) != (depth > 0)] == []
    assert trials / 4 < len(entries) < trials


def test_a_climbing_impact_counts_its_whole_speed(game):
    game.building(20, -9, 21, 9, height=50)
    game.plane(air.Altitude(10, climb_rate=9), at=(12, 0), velocity=(12, 0))
    game.play(0.5)
    [crash] = game.events(air.Crashed)
    assert (crash.speed, crash.impact.closing_speed) == pytest.approx((15, 12))


def test_a_diving_shot_that_grazes_a_body_goes_on_to_the_ground(game):
    add_box(game, Box(0j, (1, 1), 0.15, 1, 1.5))
    shot = pymunk.Body(0.02, math.inf)
    shot.position, shot.velocity = game.units((-3.172, -3.412)), game.units((47.55, 41.62))
    rigid = air.RigidBody(shot, {pymunk.Circle(shot, RADIUS * game.scale): ""})
    esper.create_entity(rigid, altitude := air.Altitude(17.584, -241, THICKNESS))
    game.play(SECONDS)
    assert altitude.height == 0 or game.events(air.Collided)
