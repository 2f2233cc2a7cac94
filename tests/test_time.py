import random

import esper
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


class Recording(esper.Processor):
    def __init__(self, log, entry=None):
        self.log, self.entry = log, entry

    def process(self, dt):
        self.log.append(self.entry() if self.entry else dt)


def busy_run(frame_seconds):
    with AirWorld(seed=5) as world:
        esper.create_entity(air.Wind((3, 1), gust=4))
        world.wall(x=150)
        for k, preset in enumerate([air.presets.TRAINER, air.presets.TWIN, air.presets.HELICOPTER] * 2):
            plane = world.sim.spawn(preset, (10 * k, 30 * k), height=20 + k, speed=45, running=True)
            esper.component_for_entity(plane, air.DamageState).auto_respawn_delay = 0.4
            esper.add_component(plane, air.Autopilot(height=22, speed=50, target=(200, 0)))
        world.sim.on(air.Crashed, lambda crash: crash.entity == 2 and esper.delete_entity(2))
        ticks = []
        world.sim.add_system(Recording(ticks, lambda: [(*b.position, b.angle) for b in world.space.bodies]))
        while len(ticks) < 420:
            esper.process(frame_seconds())
        assert len(world.events(air.Crashed)) > 3
        return ticks[:420]


@pytest.mark.soak
def test_ticks_are_the_same_bit_for_bit_at_any_frame_rate():
    rng, steady = random.Random(1), busy_run(lambda: 1 / 60)
    assert busy_run(lambda: 1 / 144) == steady
    assert busy_run(lambda: rng.uniform(0, 0.2)) == steady


def test_a_long_frame_catches_up_a_quarter_of_a_second(air_world):
    esper.process(30)
    assert air_world.sim.time == pytest.approx(0.25)


def test_ticks_are_at_the_tick_rate():
    with AirWorld(tick_rate=25) as world:
        world.sim.add_system(Recording(lengths := []))
        world.run(seconds=1)
    assert lengths == [0.04] * 25


def test_a_pause_stops_ticks_and_owes_nothing(air_world):
    plane = air_world.aircraft(velocity=(60, 0))
    air_world.sim.paused = True
    air_world.run(seconds=1)
    air_world.sim.paused = False
    air_world.run()
    assert air_world.body(plane).position.x == pytest.approx(1)


def test_the_drawn_pose_moves_evenly_and_is_not_smeared_by_a_repose(air_world):
    plane = air_world.aircraft(air.Altitude(0, climb_rate=6), velocity=(60, 0))
    air_world.body(plane).angular_velocity = 0.6
    air_world.run()
    for frame in range(1, 20):
        air_world.run(fps=150)
        position, angle, height = air_world.sim.drawn_pose(plane)
        assert (position.x, angle, height) == pytest.approx((0.4 * frame, 0.004 * frame, 0.04 * frame))
    air_world.sim.repose(plane, (-50, 0), height=3)
    assert air_world.sim.drawn_pose(plane) == ((-50, 0), 0, 3)


@pytest.mark.parametrize("jump", [3, 200])
@pytest.mark.parametrize("place", [{}, {"after": air.PhysicsSystem}], ids=["before the step", "after"])
def test_a_teleport_in_a_system_is_not_drawn_half_way(air_world, place, jump):
    body = air_world.body(plane := air_world.aircraft(altitude := air.Altitude(0), velocity=(30, 0)))

    def teleport():
        if round(air_world.sim.time * 60) == 10:
            body.position, body.angle, altitude.height = body.position + pymunk.Vec2d(0, jump), 1, jump

    air_world.sim.add_system(Recording([], teleport), **place)
    drawn = set()
    for _ in range(40):
        air_world.run(fps=144)
        position, angle, height = air_world.sim.drawn_pose(plane)
        drawn.add((position.y, angle, height))
    assert drawn == {(0, 0, 0), (jump, 1, jump)}


def test_a_body_that_a_system_moves_in_every_tick_is_drawn_smoothly(air_world):
    body = air_world.body(plane := air_world.aircraft())
    air_world.sim.add_system(Recording([], lambda: setattr(body, "position", (60 * air_world.sim.time, 0))))
    air_world.run(frames=2)
    for frame in range(1, 20):
        air_world.run(fps=150)
        assert air_world.sim.drawn_pose(plane).position.x == pytest.approx(1 + 0.4 * frame)


def test_the_games_systems_run_where_they_are_put(air_world):
    plane, log = air_world.aircraft(velocity=(60, 0)), []
    for name, place in [("a", {"after": air.PhysicsSystem}), ("b", {"after": air.PhysicsSystem}), ("c", {})]:
        air_world.sim.add_system(
            Recording(log, lambda name=name: (name, air_world.body(plane).position.x)), **place
        )
    air_world.sim.add_system(Recording(log, lambda: "frame"), before=air.EngineAudioSystem)
    esper.process(2 / 60)
    assert log == [("c", 0), ("a", 1), ("b", 1), ("c", 1), ("a", 2), ("b", 2), "frame"]
    air_world.sim.remove_system(Recording)
    air_world.sim.remove_system(air.PhysicsSystem)
    air_world.run()
    assert (len(log), air_world.body(plane).position.x) == (7, 2)


def test_only_the_systems_asked_for_run():
    with AirWorld(systems=[air.CollisionRoutingSystem, air.PhysicsSystem]) as world:
        world.aircraft(engine := air.Engine(air.EngineState.STARTING), velocity=(50, 0))
        world.wall(x=10)
        world.run(seconds=1)
        assert ([type(event) for event in world.events(air.Event)], engine.rpm) == ([air.Collided], 0)
        assert {"PhysicsSystem", "Mixer"} <= world.sim.timings.keys()


def test_drawn_time_is_the_moment_that_drawn_pose_shows():
    with AirWorld() as world:
        body = pymunk.Body(1, 1)
        body.velocity = (10, 0)
        entity = esper.create_entity(air.RigidBody(body))
        for _ in range(10):
            esper.process(0.023)
            assert world.sim.drawn_pose(entity).position.x == pytest.approx(10 * world.sim.drawn_time)
        assert world.sim.drawn_time < world.sim.time
