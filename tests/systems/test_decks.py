"""Roofs that move, steps, and bodies on top of one another."""

import math

import esper
import pymunk
import pytest

import ecs_aircraft as air

part = esper.component_for_entity


def deck(game, height, y=0):
    body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    body.position = game.units((0, y))
    game.box(-60, -20, 60, 20, body)
    return esper.create_entity(air.RigidBody(body), air.Obstacle(height))


@pytest.mark.soak
def test_helicopters_land_on_heaving_decks_and_stay_there(game):
    decks = [part(deck(game, 8, 100 * k), air.Obstacle) for k in range(8)]
    fleet = [game.spawn(air.presets.HELICOPTER, (0, 100 * k), height=10, running=True) for k in range(8)]
    for each in fleet:
        part(each, air.Controls).collective = -0.5
    while game.sim.time < 3:
        for k, roof in enumerate(decks):
            roof.height = 8 + 1.5 * math.sin(math.tau * (game.sim.time / 7 + k / 8))
        game.frame()
    game.play(0.05)
    assert [part(each, air.Altitude).height for each in fleet] == [roof.height for roof in decks]
    assert sorted((hit.entity, hit.impact.collider) for hit in game.events(air.Collided)) == [
        (each, air.RIM_COLLIDER) for each in fleet
    ]


@pytest.mark.soak
@pytest.mark.parametrize(("rise", "sink", "closing"), [(2, 0, 2), (3, 3, 6), (-1, 3, 2)])
@pytest.mark.parametrize("game", ["we step", "steps before", "sub-steps in pixels"], indirect=True)
def test_a_roofs_own_speed_counts_in_the_impact(game, rise, sink, closing):
    roof = part(deck(game, 10), air.Obstacle)
    game.plane(air.Altitude(11, -sink))
    for _ in range(45):
        roof.height += rise * game.frame()
    [impact] = [hit.impact for hit in game.events(air.Collided)]
    assert (impact.closing_speed, impact.collider == air.RIM_COLLIDER) == (
        pytest.approx(closing),
        closing < 4,
    )


@pytest.mark.soak
@pytest.mark.parametrize("rider", ["trainer", "helicopter", "crate", "weightless"])
@pytest.mark.parametrize("game", ["we step", "0, 1 or 5 steps"], indirect=True)
def test_a_turning_deck_carries_what_stands_on_it_heading_too(game, rider):
    ship = game.body(deck(game, 18))
    ship.angular_velocity, ship.velocity = 0.1, game.units((0.5, 0))
    if rider in ("crate", "weightless"):
        entity = game.plane(air.Altitude(18, falls=rider == "crate"), at=(10, 0))
    else:
        entity = game.spawn(getattr(air.presets, rider.upper()), (10, 0), height=18)
        part(entity, air.Controls).brake = 1
    game.play(3)
    assert game.body(entity).angle == pytest.approx(ship.angle, abs=0.03)
    assert tuple(game.meters(ship.world_to_local(game.body(entity).position))) == pytest.approx(
        (10, 0), abs=0.5
    )


@pytest.mark.soak
@pytest.mark.parametrize(("step", "crashes"), [(0.001, 0), (0.15, 0), (-0.15, 0), (0.17, 1)])
def test_a_low_step_is_rolled_over(game, step, crashes):
    game.building(-20, -30, 10, 30, height=10)
    game.building(10, -30, 90, 30, height=10 + step)
    plane = game.spawn(air.presets.TRAINER, height=10, speed=20)
    game.play(1)
    assert (len(game.events(air.Crashed)), bool(game.events(air.Collided))) == (crashes, crashes)
    assert part(plane, air.Altitude).height == 10 + step * (not crashes)


@pytest.mark.soak
def test_a_helicopter_settles_on_a_parked_aircraft_and_lifts_off_again(game):
    parked, above = (
        game.spawn(air.presets.TRAINER),
        game.spawn(air.presets.HELICOPTER, height=3.5, running=True),
    )
    part(above, air.Controls).collective = -1
    game.play(1.5)
    assert [part(each, air.Altitude).height for each in (parked, above)] == [0, 3]
    assert sorted((hit.entity, hit.impact.other_entity) for hit in game.events(air.Collided)) == [
        (parked, above),
        (above, parked),
    ]
    part(above, air.Controls).collective = 1
    game.play(1.5)
    assert (part(above, air.Altitude).height > 3.5, game.where(above).length < 0.01) == (True, True)


def test_crates_fall_stack_and_slide_to_a_stop(game):
    heights = [air.Altitude(height, thickness=1, falls=True) for height in (0.5, 2, 4)]
    for altitude in heights:
        game.plane(altitude, size=(1, 1))
    slider = game.plane(air.Altitude(0, falls=True), at=(0, 50), velocity=(6, 0))
    game.play(1.5)
    assert [(altitude.height, altitude.grounded) for altitude in heights] == [(0, True), (1, True), (2, True)]
    assert (game.where(slider).x, game.body(slider).velocity.x) == (pytest.approx(3.06, abs=0.35), 0)


def test_two_that_meet_in_the_air_share_their_momentum(game):
    lower, upper = air.Altitude(100), air.Altitude(104, climb_rate=-6)
    game.plane(lower)
    game.body(game.plane(upper)).mass = 2200
    game.play(1)
    assert (lower.climb_rate, upper.climb_rate, upper.height - lower.height) == pytest.approx((-4, -4, 3))
    assert [hit.impact.impulse for hit in game.events(air.Collided)] == pytest.approx([4400] * 2)


def test_a_body_that_the_game_raises_and_lowers_by_hand_leaves_the_ground_and_stops_on_a_roof(game):
    game.building(30, -20, 70, 20, height=0.5)
    body = game.body(plane := game.plane(altitude := air.Altitude()))
    for _ in range(20):
        altitude.height += 0.05
        game.frame()
    assert altitude.height == pytest.approx(1)
    body.position = game.units((50, 0))
    for _ in range(20):
        altitude.height -= 0.05
        game.play(0.01)
    assert (altitude.height, game.where(plane)) == (0.5, (50, 0))


@pytest.mark.parametrize("body_type", [pymunk.Body.DYNAMIC, pymunk.Body.KINEMATIC])
@pytest.mark.parametrize("how", ["we add it", "the game adds it", "it is moved there", "it is deleted there"])
def test_a_pair_that_is_far_apart_in_height_never_reaches_the_games_handlers(game, how, body_type):
    calls = []
    game.space.on_collision(begin=lambda *_: calls.append("begin"))
    game.building(-25, -25, 25, 25, height=10)
    game.play(0.05)
    body = game.body(
        bomb := game.plane(air.Altitude(500), at=(900 * (how == "it is moved there"), 0), velocity=(50, 0))
    )
    body.body_type, body.velocity = body_type, game.units((50, 0))
    if how == "the game adds it":
        game.space.add(body, *body.shapes)
    game.play(0.05)
    if how == "it is deleted there":
        esper.delete_entity(bomb, immediate=True)
    body.position = 0, 0
    game.play(0.1)
    assert (calls, {shape.filter for shape in (*body.shapes, *game.space.shapes)}) == (
        [],
        {pymunk.ShapeFilter()},
    )


def crate(x, height, mass=100):
    body = pymunk.Body(mass, mass)
    body.position = x, 0
    shape = pymunk.Poly.create_box(body, (2, 2))
    return esper.create_entity(air.RigidBody(shape.body), air.Altitude(height, thickness=2, falls=True))


@pytest.mark.soak
@pytest.mark.parametrize("gap", [0, 0.01, 0.1, 1])
@pytest.mark.parametrize("base", ["ground", "crate"])
def test_a_falling_pile_lands_as_a_pile(air_world, base, gap):
    floor = 2 * bool(base == "crate" and crate(0, 0))
    places = [0.3, 0, 0.3, 0]
    pile = [
        crate(x, 4 + k * (2 + gap), mass)
        for k, (x, mass) in enumerate(zip(places, [10, 1000, 100, 100], strict=True))
    ]
    air_world.run(1.5)
    assert [part(each, air.Altitude).height for each in pile] == pytest.approx(
        [floor + 2 * k for k in range(4)]
    )
    assert [air_world.body(each).position.x for each in pile] == pytest.approx(places)


def test_a_body_that_lands_across_two_does_not_bounce(air_world):
    under = [crate(x, 0) for x in (-1.1, 1.1)]
    top = crate(0, 4)
    air_world.run(0.8)
    assert (part(top, air.Altitude).height, part(top, air.Altitude).grounded) == (2, True)
    hits = [hit for hit in air_world.events(air.Collided) if hit.entity in under]
    assert [hit.impact.speed for hit in hits] == pytest.approx([math.sqrt(2 * 9.81 * 2)] * 2, rel=0.03)


@pytest.mark.parametrize("x", [0, 0.3])
def test_a_handler_may_reject_a_meeting_from_above_of_shapes_that_coincide(air_world, x):
    air_world.space.on_collision(
        None, None, begin=lambda arbiter, *_: setattr(arbiter, "process_collision", False)
    )
    crate(0, 0)
    top = crate(x, 3)
    air_world.run(1)
    assert part(top, air.Altitude).height == 0
