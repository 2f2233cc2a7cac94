"""The first tests fly many seeded trials at once, in lanes, for each way of stepping."""

import math
import random
from collections import Counter

import esper
import pymunk
import pytest
from pymunk import Vec2d

import ecs_aircraft as air

LANE = 2000
many_trials = pytest.mark.parametrize("count", [60, pytest.param(1000, marks=pytest.mark.soak)])


def drone(body, scale):
    return [pymunk.Circle(body, 0.5 * scale)]


def square_drone(body, scale):
    return [pymunk.Poly.create_box(body, (scale, scale))]


def aeroplane(body, scale):
    parts = pymunk.BB(-4, -0.5, 4, 0.5), pymunk.BB(0, -4, 1.4, 4), pymunk.BB(-4, -1.5, -3.2, 1.5)
    return [pymunk.Poly.create_box_bb(body, pymunk.BB(*(side * scale for side in part))) for part in parts]


def launch(game, rng, build, target, course, seconds):
    """An aircraft that reaches `target` after `seconds`, at any attitude."""
    velocity = Vec2d(rng.uniform(50, 300), 0).rotated(course)
    body = pymunk.Body()
    for shape in build(body, game.scale):
        shape.density, shape.elasticity, shape.friction = (
            50 / game.scale**2,
            rng.uniform(0, 0.8),
            rng.random(),
        )
    body.angle, body.angular_velocity = rng.uniform(0, math.tau), rng.choice([0, rng.uniform(-3, 3)])
    body.position, body.velocity = game.units(target - velocity * seconds), game.units(velocity)
    return esper.create_entity(air.RigidBody(body), air.DamageState()), velocity


def trials(seed, count):
    rng = random.Random(seed)
    for lane in range(count):
        build = rng.choice([drone, square_drone, aeroplane, aeroplane])
        yield (
            rng,
            build,
            Vec2d(lane % 32, lane // 32) * LANE,
            rng.uniform(0, math.tau),
            rng.uniform(0.3, 0.35),
        )


def thin_wall(game, rng, centre, normal):
    along = normal.perpendicular() * 300
    if rng.random() < 0.5:
        return game.segment(centre - along, centre + along, radius=0.1)
    corners = [centre + along * i + normal * 0.1 * j for i in (-1, 1) for j in (-1, 1)]
    return pymunk.Poly(game.space.static_body, [game.units(corner) for corner in corners])


def crash_speeds(game):
    return {crash.entity: crash.speed for crash in game.events(air.Crashed)}


@many_trials
def test_nothing_passes_through_a_thin_wall(game, count):
    flights = []
    for rng, build, centre, course, seconds in trials(1, count):
        normal = Vec2d(1, 0).rotated(course + rng.uniform(-1.1, 1.1))
        game.space.add(thin_wall(game, rng, centre, normal))
        flights.append((*launch(game, rng, build, centre, course, seconds), centre, normal))
    game.play(0.7)
    speeds = crash_speeds(game)
    assert [
        plane for plane, _, centre, normal in flights if (game.where(plane) - centre).dot(normal) > 0
    ] == []
    # A spinning wing tip takes up to 14 m/s from the speed.
    assert [plane for plane, velocity, *_ in flights if speeds.get(plane, 0) < velocity.length - 14] == []


@many_trials
def test_no_pole_is_missed(game, count):
    planes = set()
    for rng, build, centre, course, seconds in trials(2, count):
        aside = Vec2d(0, rng.uniform(-0.45, 0.45)).rotated(course)
        game.space.add(pymunk.Circle(game.space.static_body, 0.1 * game.scale, game.units(centre + aside)))
        planes.add(launch(game, rng, build, centre, course, seconds)[0])
    game.play(0.45)
    assert planes - crash_speeds(game).keys() == set()


@many_trials
def test_no_thin_zone_is_missed(game, count):
    expected = Counter()
    for rng, build, centre, course, seconds in trials(3, count):
        normal = Vec2d(1, 0).rotated(course + rng.uniform(-1.1, 1.1))
        zone = esper.create_entity(air.BoundaryZone([thin_wall(game, rng, centre, normal)]))
        expected[launch(game, rng, build, centre, course, seconds)[0], zone] = 1
    game.play(0.7)
    for kind in (air.BoundaryEntered, air.BoundaryExited):
        assert Counter((event.entity, event.zone) for event in game.events(kind)) == expected


@many_trials
def test_no_aircraft_passes_through_another(game, count):
    planes = set()
    for rng, build, centre, course, seconds in trials(4, count):
        crossing = course + rng.choice([math.pi, rng.uniform(0.8, math.tau - 0.8)])
        planes.add(launch(game, rng, build, centre, course, seconds)[0])
        planes.add(launch(game, rng, rng.choice([drone, aeroplane]), centre, crossing, seconds)[0])
    game.play(0.4)
    assert planes - crash_speeds(game).keys() == set()


def test_an_aircraft_stopped_by_a_wall_is_hit_by_the_one_behind(game):
    game.space.add(game.segment((20, -50), (20, 50)))
    leader, follower = (game.plane(at=(x, 0), velocity=(300, 0), size=(1, 1)) for x in (1, -0.5))
    game.play(0.2)
    assert game.where(follower).x < game.where(leader).x < 20
    assert crash_speeds(game).keys() == {leader, follower}


def test_a_launch_from_rest_just_before_the_step_is_swept(game):
    game.space.add(game.segment((2, -50), (2, 50)))
    plane = game.plane(size=(1, 1))
    game.play(0.5)
    game.body(plane).velocity = game.units((300, 0))
    game.play(0.2)
    assert crash_speeds(game) == {plane: pytest.approx(300)}


@pytest.mark.parametrize("build", [drone, square_drone])
def test_a_step_that_would_end_exactly_half_way_through_is_swept(game, build):
    """Round numbers give this, and pymunk has no normal for shapes whose centres meet."""
    planes, step = [], game.habits.step_length
    for lane, travel in enumerate([0.25, 0.5, 0.625, 0.75, 1.0] * 3):
        y, speed = lane * 16, travel / step
        pole = pymunk.Circle(game.space.static_body, 0.125 * game.scale, game.units((4, y)))
        game.space.add(
            [game.segment((4, y - 4), (4, y + 4)), game.box(3.875, y - 4, 4.125, y + 4), pole][lane // 5]
        )
        body = pymunk.Body(10, math.inf)
        _shapes = build(body, game.scale)  # a body does not keep its shapes alive
        body.position, body.velocity = game.units((4 - 4 * travel, y)), game.units((speed, 0))
        planes.append(esper.create_entity(air.RigidBody(body)))
    game.play(10 * step)
    assert [plane for plane in planes if game.where(plane).x > 4] == []


def test_a_wall_that_the_game_has_just_built_or_moved_is_swept(game):
    gate = pymunk.Body(body_type=pymunk.Body.STATIC)
    game.space.add(gate, game.box(0, -5, 0.2, 5, gate))
    gate.position = game.units((0, 500))
    planes = [game.plane(at=(0, y), velocity=(300, 0), size=(1, 1)) for y in (0, 100)]
    game.play(0.2)
    ahead = game.where(planes[0]).x + 7.4
    gate.position = game.units((ahead, 0))
    game.space.reindex_shapes_for_body(gate)
    game.space.add(game.segment((ahead, 90), (ahead, 110)))
    game.play(0.2)
    assert crash_speeds(game) == dict.fromkeys(planes, pytest.approx(300))


@pytest.mark.parametrize("wall_speed", [-20, 20])
def test_a_moving_wall_is_swept_and_keeps_its_own_pace(game, wall_speed):
    wall = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    wall.velocity = game.units((wall_speed, 0))
    game.space.add(wall, game.box(30, -500, 30.2, 500, wall))
    planes = [game.plane(at=(k * 0.25, k * 10), velocity=(300, 0), size=(1, 1)) for k in range(20)]
    game.play(0.3)
    assert crash_speeds(game) == dict.fromkeys(planes, pytest.approx(300 - wall_speed))
    assert game.meters(wall.position).x == pytest.approx(wall_speed * game.sim.time)


def test_a_near_miss_is_not_slowed(game):
    game.space.add(pymunk.Circle(game.space.static_body, 0.1 * game.scale, game.units((31, 1.15))))
    plane = game.plane(velocity=(300, 0))
    game.play(0.3)
    assert game.events(air.Collided) == []
    assert game.where(plane).x == pytest.approx(300 * game.sim.time)


def test_a_body_that_becomes_dynamic_is_swept(game):
    game.space.add(game.segment((2, -50), (2, 50)))
    body = game.body(plane := game.plane(size=(1, 1)))
    body.body_type = pymunk.Body.KINEMATIC
    game.play(0.1)
    body.body_type = pymunk.Body.DYNAMIC
    body.mass, body.moment, body.velocity = 5, 500, game.units((300, 0))
    game.play(0.2)
    assert crash_speeds(game) == {plane: pytest.approx(300)}


def test_a_fast_thin_zone_finds_what_it_passes_over(game):
    beam = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    beam.velocity = game.units((200, 0))
    game.space.add(beam)
    esper.create_entity(air.BoundaryZone([game.box(0, -10, 0.2, 500, beam)]))
    drones = [game.plane(at=(20 + k / 6, k * 10), size=(1, 1)) for k in range(20)]
    game.play(0.3)
    assert sorted(entry.entity for entry in game.events(air.BoundaryEntered)) == drones
