import copy
import pickle
import random

import esper
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


def crate_game(with_us):
    """A side-on game in pixels: crates that tumble and sleep, and a chain whose links are cut one by one."""
    space, rng, log = pymunk.Space(), random.Random(3), []
    space.gravity, space.damping, space.sleep_time_threshold = (0, 900), 0.9, 0.3
    floor = pymunk.Segment(space.static_body, (-900, 500), (900, 500), 5)
    floor.friction = 1
    space.add(floor)
    bodies, links = [], []
    for k in range(24):
        body = pymunk.Body(1, 200)
        body.position = (rng.uniform(0, 60), 450 - 40 * k) if k < 12 else (30 * k, 0)
        shape = pymunk.Poly.create_box(body, (25, 25))
        shape.friction = shape.collision_type = 1
        space.add(body, shape)
        if k >= 12:
            links.append(pymunk.PivotJoint(bodies[-1] if k > 12 else space.static_body, body, body.position))
        bodies.append(body)
    space.add(*links)
    plane = pymunk.Body(1100, 1e6)
    plane.position = (-500, 300)
    space.add(plane, pymunk.Poly.create_box(plane, (160, 80)))
    space.on_collision(1, 1, post_solve=lambda arbiter, *_: log.append(arbiter.total_impulse))

    def play(process):
        for frame in range(420):
            if frame in (40, 70):
                space.remove(links.pop(frame // 10))
            for _ in range((1, 0, 5)[frame % 3]):
                space.step(1 / 120)
            process()
            log.append([(*body.position, body.angle, *body.velocity, body.is_sleeping) for body in bodies])
        assert any(body.is_sleeping for body in bodies)
        return log

    if not with_us:
        return play(lambda: None)
    with AirWorld(space=space, units_per_meter=10) as world:
        esper.create_entity(air.RigidBody(plane), air.DamageState(), air.CrashSound())
        world.zone(at=(0, 400), radius=300)
        play(esper.process)
        assert len(world.events(air.Crashed)) == 1
        return log


def test_bodies_that_are_not_ours_move_bit_for_bit_as_without_us():
    assert crate_game(with_us=True) == crate_game(with_us=False)


def test_everything_is_in_si_whatever_the_games_units(game):
    game.space.add(game.segment((20, -90), (20, 90)))
    plane = game.plane(velocity=(24, 7))
    esper.create_entity(air.BoundaryZone([game.box(-10, -90, 2, 90)]))
    left_at = []
    game.sim.on(air.BoundaryExited, lambda _: left_at.append(game.where(plane).x))
    game.play(1)
    [crash] = game.events(air.Crashed)
    assert (crash.speed, crash.impact.closing_speed) == pytest.approx((25, 24))
    assert crash.impact.impulse == pytest.approx(1100 * 24, rel=0.01)
    assert game.meters(crash.impact.point).x == pytest.approx(19.9)
    assert 7 <= left_at[0] <= 7 + 24 * 5 / 60
    game.sim.repose(plane, (0, 0), speed=10)
    assert game.meters(game.body(plane).velocity) == (10, 0)


def test_a_tick_lasts_as_long_as_the_game_has_stepped():
    with AirWorld(space=pymunk.Space()) as world:
        plane = world.aircraft(engine := air.Engine(air.EngineState.STARTING))
        esper.process(object(), 16, anything=None)
        assert (world.body(plane).space, world.sim.time, engine.rpm) == (world.space, 0, 0)
        for length in (0.1, 0.05, 0.07):
            world.space.step(length)
        esper.process()
        assert (world.sim.time, engine.rpm) == pytest.approx((0.22, 45))


def test_an_aircraft_that_the_game_adds_and_steps_before_we_run_is_not_missed():
    with AirWorld(space=pymunk.Space()) as world:
        world.wall(x=2)
        damage = air.DamageState()
        body = world.body(world.aircraft(damage, velocity=(300, 0), size=(1, 1)))
        world.space.add(body, *body.shapes)
        world.space.step(1 / 60)
        esper.process()
        assert ([crash.speed for crash in world.events(air.Crashed)], damage.spawn_pose.position) == (
            [300],
            (0, 0),
        )


@pytest.mark.parametrize("set_first", [True, False])
@pytest.mark.parametrize("types", [(), (0, 7)])
def test_their_handlers_all_still_run(set_first, types):
    space, phases = pymunk.Space(), set()

    def listen():
        names = "begin", "pre_solve", "post_solve", "separate"
        space.on_collision(*types, **{name: lambda *_, name=name: phases.add(name) for name in names})

    if set_first:
        listen()
    with AirWorld(space=space, step=True) as world:
        plane = world.aircraft(air.DamageState(auto_respawn_delay=0.2), velocity=(100, 0))
        world.wall(x=20).collision_type = 7
        world.run()
        if not set_first:
            listen()
        world.run(seconds=1)
        assert (len(phases), len(world.events(air.Crashed))) == (4, 1)
        [hull] = world.body(plane).shapes
        assert (hull.collision_type, hull.filter, hull.sensor) == (0, pymunk.ShapeFilter(), False)


def test_a_one_way_platform_is_passed_one_way_and_hit_the_other(game):
    def one_way(arbiter, *_):
        arbiter.process_collision = game.body(plane).velocity.x < 0

    game.space.on_collision(begin=one_way)
    game.space.add(game.segment((20, -9), (20, 9)), game.segment((103, -9), (103, 9)))
    plane = game.plane(velocity=(200, 0), size=(1, 1))
    game.play(0.3)
    assert (game.where(plane).x, game.events(air.Collided)) == (pytest.approx(200 * game.sim.time), [])
    game.body(plane).velocity *= -1
    game.play(0.5)
    assert (len(game.events(air.Crashed)), game.where(plane).x > 20) == (1, True)


def test_a_bullet_that_the_game_removes_in_its_callback_still_hits(game):
    bullet = pymunk.Body(2, 1)
    bullet.position, bullet.velocity = game.units((6, 0)), game.units((-30, 0))
    game.space.add(bullet, shape := pymunk.Circle(bullet, 0.3 * game.scale))
    game.space.on_collision(begin=lambda *_: game.space.remove(shape, bullet))
    game.plane()
    game.play(0.3)
    [crash] = game.events(air.Crashed)
    assert (crash.speed, crash.impact.impulse) == pytest.approx((30, 60), rel=0.01)


def test_our_body_stays_out_once_the_game_removes_it_until_a_repose(game):
    plane = game.plane(velocity=(30, 0))
    body = game.body(plane)
    game.space.add(game.segment((10, -9), (10, 9)))
    game.space.on_collision(begin=lambda *_: game.space.remove(*body.shapes, body))
    game.play(1)
    assert (body.space, len(game.events(air.Crashed))) == (None, 1)
    game.sim.respawn(plane)
    assert body.space is game.space


@pytest.mark.parametrize("phase", ["begin", "pre_solve", "post_solve"])
def test_a_repose_from_inside_their_callback_is_exact(game, phase):
    plane = game.plane(velocity=(30, 0))
    game.space.add(game.segment((10, -9), (10, 9)))
    game.space.on_collision(**{phase: lambda *_: game.sim.repose(plane, game.units((-50, 3)), 0.5)})
    game.play(1)
    assert (game.where(plane), game.body(plane).angle) == ((-50, 3), 0.5)
    assert game.events(air.Event) == [air.Respawned(plane)]


def test_a_repose_from_the_callback_of_a_removal_does_not_abort(game):
    plane = game.plane()
    game.space.add(wall := game.segment((4, -9), (4, 9)))
    game.play(0.1)
    game.space.on_collision(separate=lambda *_: game.sim.repose(plane, game.units((-50, 0))))
    game.space.remove(wall)
    game.play(0.1)
    assert game.where(plane) == (-50, 0)


@pytest.mark.parametrize("joints_too", [True, False])
def test_we_carry_on_after_the_game_clears_the_space(game, joints_too):
    space = game.space
    game.building(-9, -9, 90, 9, height=5)
    plane = game.plane(air.Altitude(10), velocity=(30, 0))
    game.play(0.2)
    space.remove(*(space.constraints if joints_too else ()), *space.shapes, *space.bodies)
    if not game.habits.steps and not joints_too:
        game.sim.repose(plane, game.units((6, 0)), height=10, speed=30)
    space.add(wall := game.segment((40, -9), (40, 9)))
    game.play(2)
    assert [crash.impact.other for crash in game.events(air.Crashed)] == [wall]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda space: pickle.loads(pickle.dumps(space))])
def test_a_copy_of_the_space_knows_nothing_of_us(game, duplicate):
    game.space.add(game.segment((20, -9), (20, 9)))
    game.plane(velocity=(20, 0))
    game.play(0.2)
    time, future = game.sim.time, duplicate(game.space)
    for _ in range(120):
        future.step(1 / 60)
    assert max(body.position.x for body in future.bodies) == pytest.approx(16 * game.scale, rel=0.02)
    esper.process(0)
    assert (game.events(air.Event), game.sim.time) == ([], time)


def test_a_sleeping_aircraft_sleeps_on_until_it_is_hit(game):
    game.space.sleep_time_threshold, game.space.gravity = 0.3, game.units((0, -9.8))
    game.space.add(game.segment((-99, -1.1), (99, -1.1)))
    plane = game.plane()
    game.play(1)
    assert game.body(plane).is_sleeping
    game.plane(at=(-15, 0.5), velocity=(200, 0))
    game.play(0.2)
    assert plane in [crash.entity for crash in game.events(air.Crashed)]


def test_a_parked_airframe_falls_asleep_and_wakes_to_its_throttle(game):
    game.space.sleep_time_threshold, game.space.idle_speed_threshold = 0.3, 0.1
    plane = game.spawn(air.presets.TRAINER, running=True)
    game.play(1)
    assert game.body(plane).is_sleeping
    esper.component_for_entity(plane, air.Controls).throttle = 1
    game.play(3)
    assert game.where(plane).x > 3
