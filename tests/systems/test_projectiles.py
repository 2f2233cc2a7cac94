"""Projectiles, rays and floors."""

import math
import random

import esper
import numpy as np
import pymunk
import pytest
from pymunk import Vec2d

import ecs_aircraft as air


def town(game, rng):
    hills = [[max(rng.uniform(-20, 12), 0) for _ in range(12)] for _ in range(12)]
    esper.create_entity(air.Terrain(hills, origin=(-55 * game.scale,) * 2, spacing=10 * game.scale))
    for k in range(25):
        x, y = k % 5 * 24 - 55, k // 5 * 24 - 55
        game.building(x, y, x + rng.uniform(0.2, 12), y + 9, height=rng.uniform(5, 25))
        game.plane(air.Altitude(rng.uniform(15, 30)), at=(x + 18, y + 16), angle=rng.uniform(0, 6))
    game.space.add(game.segment((0, 70), (20, 70)), sensor := game.segment((-90, 0), (90, 0)))
    sensor.sensor = True
    game.play(0.05)


def what_is_at(game, point, height):
    """By pymunk's point query and the components alone."""
    for found in game.space.point_query(point, 0, pymunk.ShapeFilter()):
        entity = game.sim.entity_of(found.shape)
        altitude, roof = esper.try_component(entity, air.Altitude), esper.try_component(entity, air.Obstacle)
        bottom, top = (
            (altitude.height, altitude.height + 3) if altitude else (0, roof.height if roof else math.inf)
        )
        if bottom < height < top and not found.shape.sensor:
            return found.shape
    return "ground" if height < esper.get_component(air.Terrain)[0][1].height_at(complex(*point)) else None


@pytest.mark.parametrize("game", ["we step", "sub-steps in pixels"], indirect=True)
def test_a_ray_and_a_projectile_stop_at_the_first_thing_on_their_line(game):
    rng, shots, kinds = random.Random(1), {}, set()
    town(game, rng)
    for k in range(60):
        start, low = game.units((rng.uniform(-70, 70), rng.uniform(-70, 70))), rng.uniform(26, 40)
        way, climb = (
            game.units((rng.uniform(-90, 90), rng.uniform(-90, 90))) * (k % 9 > 0),
            rng.uniform(-50, 2),
        )
        hit = game.sim.raycast((*start, low), (*(start + way), low + climb))
        share = hit.distance / math.hypot(way.length / game.scale, climb) if hit else 1
        assert not any(
            what_is_at(game, start + way * t, low + climb * t)
            for t in np.linspace(0, share - 1e-6, 25)[: 25 * (share > 0)]
        )
        if hit:
            assert what_is_at(game, start + way * (share + 1e-6), low + climb * (share + 1e-6)) == (
                hit.shape or "ground"
            )
            assert (*hit.point, hit.height) == pytest.approx(
                (*(start + way * share), low + climb * share), abs=1e-6
            )
            kinds.add(hit.collider or bool(hit.shape))
        shot = air.Projectile(start, way / game.scale / 0.1, low, climb / 0.1, lifetime=0.1)
        shots[esper.create_entity(shot)] = hit
    game.play(0.2)
    flown = {event.entity: event.hit for event in game.events(air.ProjectileHit)}
    assert ({shot: (hit.shape, hit.entity) for shot, hit in flown.items()}, kinds) == (
        {shot: (hit.shape, hit.entity) for shot, hit in shots.items() if hit},
        {"hull", True, False},
    )
    assert (
        max(
            hit.point.get_distance(shots[shot].point) + abs(hit.height - shots[shot].height)
            for shot, hit in flown.items()
        )
        < 1e-3
    )
    assert (esper.get_component(air.Projectile), game.events(air.Collided)) == ([], [])


def test_a_ray_ignores_what_it_is_told_to_and_leaves_a_surface_that_it_starts_on(air_world):
    sim, house = air_world.sim, air_world.aircraft(air.Obstacle(10), size=(9, 9))
    plane = air_world.aircraft(air.Altitude(20))
    assert (
        sim.raycast((0, 0, 21), (0, 0, 0)).distance,
        sim.raycast((0, 0, 21), (0, 0, 0), ignore=[plane]).entity,
    ) == (0, house)
    assert (sim.raycast((0, 0, 10), (1, 0, 50)).height, sim.raycast((50, 0, 0), (60, 0, 1))) == (20, None)
    with pytest.raises(
        ValueError, match=r"raycast end must be three finite numbers \(x, y, height\), got \(1, 2\)"
    ):
        sim.raycast((0, 0, 0), (1, 2))


def test_the_floor_is_the_highest_roof_that_is_not_above(game):
    game.building(-9, -9, 9, 9, height=10)
    game.building(-2, -2, 2, 2, height=30)
    game.plane(air.Altitude(50))
    places = [
        ((0, 0), math.inf),
        ((0, 0), 30),
        ((0, 0), 29),
        ((0, 0), 9),
        ((5, 5), math.inf),
        ((20, 0), math.inf),
    ]
    assert [game.sim.floor_at(game.units(place), below) for place, below in places] == [30, 30, 10, 0, 10, 0]
    points, below = (
        np.array([complex(*game.units(place)) for place, _ in places]),
        [below for _, below in places],
    )
    assert game.sim.physics.floor_heights(points, below).tolist() == [30, 30, 10, 0, 10, 0]
    assert game.sim.physics.floor_heights(points[-2:], radius=12 * game.scale).tolist() == [30, 10]


@pytest.mark.parametrize("trials", [60, pytest.param(1000, marks=pytest.mark.soak)])
def test_no_projectile_misses_a_moving_target_and_none_hits_one_that_it_passes(game, trials):
    rng, expected = random.Random(2), {}
    for k in range(trials):
        meeting, when, aside = Vec2d(k % 32, k // 32) * 2000, rng.uniform(0.05, 0.15), k % 2
        velocity, climb = Vec2d(rng.uniform(0, 300), 0).rotated(rng.uniform(0, 7)), rng.uniform(-50, 50)
        altitude = air.Altitude(500 - climb * when, climb, thickness=0.5)
        target = game.plane(altitude, at=meeting - velocity * when, velocity=velocity, size=(0.5, 0.5))
        game.body(target).angular_velocity = rng.uniform(-3, 3)
        slope, speed = rng.uniform(-1.5, 1.5), rng.uniform(400, 1500)
        way, up = Vec2d(speed * math.cos(slope), 0).rotated(rng.uniform(0, 7)), speed * math.sin(slope)
        start = meeting - way * when + (way - velocity).perpendicular_normal() * 0.4 * aside
        shot = esper.create_entity(
            air.Projectile(game.units(start), game.units(way) / game.scale, 500.25 - up * when, up)
        )
        if not aside:
            expected[shot] = target, pytest.approx(math.hypot((way - velocity).length, up - climb))
    game.play(0.2)
    assert {
        event.entity: (event.hit.entity, event.speed) for event in game.events(air.ProjectileHit)
    } == expected
    assert game.events(air.Collided) == []


def test_a_projectile_passes_through_its_owner_and_tells_its_target(air_world):
    shooter, target, heard = (
        air_world.aircraft(air.Altitude(9)),
        air_world.aircraft(air.Altitude(9), at=(50, 0)),
        [],
    )
    air_world.sim.on(
        air.ProjectileHit,
        lambda hit: heard.append(esper.component_for_entity(hit.entity, air.Projectile)),
        entity=target,
    )
    for owner in (shooter, esper.create_entity(air.Mount(shooter))):
        esper.create_entity(air.Projectile((-9, 0), (900, 0), 10, owner=owner))
    air_world.run(seconds=0.2, fps=10)
    assert [(shot.position.x, shot.height) for shot in heard] == [pytest.approx((46, 10))] * 2
    assert air_world.events(air.Crashed) == []


def test_a_shell_falls_on_a_parabola_and_a_tracer_burns_out(air_world):
    esper.create_entity(air.Projectile((0, 0), (50, 0), 0, climb_rate=4.903325, falls=True))
    tracer = esper.create_entity(air.Projectile((0, 0), (50, 0), 5, lifetime=0.5))
    air_world.run(frames=29)
    assert esper.entity_exists(tracer)
    air_world.run()
    assert not esper.entity_exists(tracer)
    air_world.run(seconds=0.6)
    [event] = air_world.events(air.ProjectileHit)
    assert (event.hit.point.x, event.hit.entity, event.hit.shape) == (pytest.approx(50), None, None)


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (lambda: air.Projectile((0, 0), (math.nan, 0), 1), "Projectile.velocity"),
        (lambda: air.Projectile((0, 0), (1, 0), -1), "Projectile.height"),
        (lambda: air.Projectile((0, 0), (1, 0), 1, lifetime=0), "Projectile.lifetime"),
        (lambda: air.Tether(1, -3), "Tether.length"),
        (lambda: air.Terrain(np.zeros((2, 2)), spacing=0), "Terrain.spacing"),
    ],
)
def test_a_bad_value_names_the_field(make, field):
    with pytest.raises(ValueError, match=field):
        make()


@pytest.mark.parametrize(
    ("halves", "x", "y"),
    [
        ([[(0, 0), (10, 0), (10, 20), (0, 20)], [(10, 0), (20, 0), (20, 20), (10, 20)]], 10, 5),
        ([[(0, 0), (30, 0), (30, 10)], [(0, 0), (30, 10), (0, 10)]], 9, 3),
    ],
)
def test_nothing_slips_down_the_seam_between_two_parts_of_a_roof(air_world, halves, x, y):
    sim, body = air_world.sim, pymunk.Body(body_type=pymunk.Body.STATIC)
    esper.create_entity(
        air.RigidBody(body, {pymunk.Poly(body, each): "" for each in halves}), air.Obstacle(10)
    )
    esper.create_entity(air.Projectile((x, y), (0, 0), height=30, climb_rate=-100))
    air_world.run(0.4)
    [shot] = air_world.events(air.ProjectileHit)
    heights = [
        shot.hit.height,
        sim.floor_at((x, y)),
        sim.physics.floor_heights(np.array([complex(x, y)])).item(),
        sim.raycast((x, y, 20), (x, y, 0)).height,
        sim.raycast((x - 3, y - 1, 20), (x + 3, y + 1, 0)).height,
    ]
    assert heights == pytest.approx([10] * 5)


def test_an_entity_from_a_table_can_be_named_in_a_component():
    entity = np.array([7])[0]
    named = [
        air.Projectile((0, 0), (1, 0), 1, owner=entity).owner,
        air.Tether(entity, 5).carrier,
        air.Autopilot(follow=entity).follow,
        air.Mount(entity).aircraft,
    ]
    assert [(type(each), each) for each in named] == [(int, 7)] * 4


@pytest.mark.parametrize("ticks_in_a_frame", [1, 4])
def test_a_projectile_meets_one_of_the_games_own_bodies_where_that_is_now(air_world, ticks_in_a_frame):
    door = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    door.position, door.velocity = (20, 0), (-60, 0)
    air_world.sim.space.add(door, pymunk.Poly.create_box(door, (2, 10)))
    esper.create_entity(air.Projectile((0, 0), (120, 0), height=10))
    air_world.run(frames=8 // ticks_in_a_frame, fps=60 / ticks_in_a_frame)
    [event] = air_world.events(air.ProjectileHit)
    assert event.hit.point.x == pytest.approx(19 * 120 / 180)
