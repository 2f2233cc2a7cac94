"""Height, whoever steps the space."""

import math

import esper
import pymunk
import pytest

import ecs_aircraft as air


def hits(game, entity):
    return [hit.impact for hit in game.events(air.Collided) if hit.entity == entity]


@pytest.mark.parametrize(("height", "crashes"), [(0, 1), (19.9, 1), (20, 0), (100, 0)])
@pytest.mark.parametrize("speed", [20, 300])
def test_an_obstacle_is_hit_only_below_its_roof(game, height, crashes, speed):
    game.building(15, -10, 25, 10, height=20)
    plane = game.plane(air.Altitude(height), velocity=(speed, 0))
    game.play(40 / speed)
    assert len(game.events(air.Crashed)) == crashes
    assert (game.where(plane).x == pytest.approx(speed * game.sim.time)) != crashes


def test_a_body_with_no_height_reaches_the_sky(game):
    game.space.add(game.segment((20, -9), (20, 9)))
    game.building(20, 40, 30, 60, height=1)
    planes = [game.plane(air.Altitude(5000), velocity=(30, 0)), game.plane(at=(0, 50), velocity=(30, 0))]
    game.play(1)
    assert [crash.entity for crash in game.events(air.Crashed)] == planes


@pytest.mark.parametrize(("apart", "crashes"), [(2.9, 2), (3.1, 0)])
def test_aircraft_meet_only_where_they_overlap_in_height(game, apart, crashes):
    game.plane(air.Altitude(50), velocity=(200, 0))
    game.plane(air.Altitude(50 + apart), at=(100, 0), velocity=(-200, 0))
    game.play(0.5)
    assert len(game.events(air.Crashed)) == crashes


def test_passing_over_takes_no_filter_and_calls_no_handler(game):
    calls = []
    game.space.on_collision(begin=lambda *_: calls.append("begin"))
    game.building(-10, -10, 25, 10, height=20)
    plane = game.plane(air.Altitude(30), velocity=(40, 0))
    game.body(plane).moment = math.inf
    game.play(3)
    assert (calls, {shape.filter for shape in game.space.shapes}) == ([], {pymunk.ShapeFilter()})
    assert (len(game.body(plane).constraints) <= 1, len(game.space.constraints)) == (True, 1)
    assert game.where(plane) == (pytest.approx(40 * game.sim.time), 0)


def test_it_lands_on_a_roof_and_rolls_off_the_edge(game):
    roof = esper.component_for_entity(game.building(-10, -10, 20, 10, height=20), air.RigidBody).body
    altitude = air.Altitude(21, climb_rate=-2)
    plane = game.plane(altitude, velocity=(10, 0))
    game.play(1)
    assert (altitude.height, altitude.grounded) == (20, True)
    [landing] = hits(game, plane)
    assert (landing.speed, landing.collider, landing.other.body) == (2, air.RIM_COLLIDER, roof)
    game.play(2)
    altitude.climb_rate = -3
    game.play(1)
    assert (altitude.height < 18, altitude.grounded, len(hits(game, plane))) == (True, False, 1)
    assert game.where(plane) == (pytest.approx(10 * game.sim.time), 0)


@pytest.mark.parametrize(("sink", "collider", "speed"), [(3.9, air.RIM_COLLIDER, 3.9), (5, "", 13)])
def test_a_touch_down_is_on_the_wheels_up_to_what_they_take(game, sink, collider, speed):
    plane = game.plane(air.Altitude(2, climb_rate=-sink), velocity=(12, 0))
    game.play(1)
    [impact] = hits(game, plane)
    assert (impact.collider, impact.other, len(game.audio.played)) == (collider, None, collider == "")
    assert (impact.speed, impact.closing_speed, impact.impulse) == pytest.approx((speed, sink, 1100 * sink))


@pytest.mark.parametrize("sink", [20, 500])
def test_dropping_onto_another_aircraft_crashes_both_and_hurls_neither(game, sink):
    planes = [game.plane(air.Altitude(100)), game.plane(air.Altitude(110, climb_rate=-sink), at=(1, 0.5))]
    game.play(0.8)
    assert [(crash.entity, crash.speed) for crash in game.events(air.Crashed)] == [
        (plane, sink) for plane in planes
    ]
    assert [game.where(plane) for plane in planes] == [(0, 0), (1, 0.5)]


def test_a_repose_onto_a_roof_is_not_thrown_off(game):
    game.building(90, -10, 110, 10, height=20)
    plane = game.plane(air.Altitude())
    game.play(0.2)
    game.sim.repose(plane, game.units((101, 2)), height=20)
    game.play(1)
    assert (game.where(plane), hits(game, plane)) == ((101, 2), [])


@pytest.mark.parametrize("seconds", [2, pytest.param(15, marks=pytest.mark.soak)])
def test_a_helicopter_rides_on_a_moving_deck(game, seconds):
    ship = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    ship.velocity = game.units((3, 0))
    game.box(-30, -10, 30, 10, ship)
    esper.create_entity(air.RigidBody(ship), air.Obstacle(8))
    helicopter = game.spawn(air.presets.HELICOPTER, height=8)
    for _ in range(seconds * 10):
        game.plane(at=(0, 900))  # whatever else comes and goes
        game.play(0.1)
        esper.delete_entity(max(esper.get_entities()))
    assert esper.component_for_entity(helicopter, air.Altitude).height == 8
    assert game.where(helicopter).x == pytest.approx(3 * game.sim.time, abs=2)


@pytest.mark.parametrize("rate", [0.06, 2, -0.6])
def test_a_lift_carries_what_stands_on_it(game, rate):
    lift = esper.component_for_entity(game.building(-20, -20, 20, 20, height=20), air.Obstacle)
    altitude = esper.component_for_entity(game.spawn(air.presets.HELICOPTER, height=20), air.Altitude)
    game.play(0.1)
    for _ in range(30):
        lift.height += rate * game.frame()
    game.play(0.1)
    assert (altitude.height, game.events(air.Collided)) == (lift.height, [])


@pytest.mark.parametrize("change", ["the building is added", "the aircraft is moved", "it becomes dynamic"])
def test_what_suddenly_comes_to_be_far_above_a_roof_is_left_alone(game, change):
    body = game.body(plane := game.plane(air.Altitude(500), at=(3, 1)))
    if change != "the building is added":
        game.building(-50, -50, 50, 50, height=20)
    if change == "the aircraft is moved":
        body.position = game.units((900, 0))
    elif change == "it becomes dynamic":
        body.body_type = pymunk.Body.KINEMATIC
    game.play(0.2)
    if change == "the building is added":
        house = game.body(game.building(-50, -50, 50, 50, height=20))
        game.space.add(house, *house.shapes)
    body.body_type = pymunk.Body.DYNAMIC
    body.mass, body.moment, body.position = 1100, 1e6, game.units((3, 1))
    game.play(0.2)
    assert (game.where(plane), game.events(air.Collided)) == ((3, 1), [])


def test_the_game_may_reject_a_contact_from_above(game):
    game.space.on_collision(begin=lambda arbiter, *_: setattr(arbiter, "process_collision", False))
    game.plane(air.Altitude(100))
    game.plane(altitude := air.Altitude(110, climb_rate=-20), at=(1, 0.5))
    game.play(1)
    assert (altitude.height < 95, game.events(air.Collided)) == (True, [])


def test_a_body_that_is_out_of_the_space_keeps_its_height(game):
    body = game.body(game.plane(altitude := air.Altitude(10)))
    game.play(0.1)
    game.space.remove(*body.shapes, body)
    altitude.climb_rate = -30
    game.play(1)
    assert (altitude.height, game.events(air.Collided)) == (10, [])


@pytest.mark.parametrize("hook", ["velocity_func", "position_func", "pre_solve", "post_solve", "post-step"])
@pytest.mark.parametrize("set_later", [False, True])
def test_a_height_that_a_callback_sets_in_our_step_is_kept(air_world, hook, set_later):
    space, altitude, done = air_world.sim.space, air.Altitude(100, climb_rate=6), []
    air_world.aircraft(altitude, at=(500, 0))
    crate = pymunk.Body(1, 1)
    space.add(crate, pymunk.Circle(crate, 1), joint := pymunk.SimpleMotor(crate, space.static_body, 0))
    if set_later:
        air_world.run()

    def lift(*_):
        if not done:
            done.append(True)
            altitude.height = 200

    if hook == "post-step":
        space.add_post_step_callback(lift, "lift")
    else:
        setattr(crate if hook.endswith("func") else joint, hook, lift)
    air_world.run(fps=20)
    assert altitude.height == pytest.approx(200.2)
