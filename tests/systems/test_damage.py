import math
from dataclasses import dataclass

import esper
import pymunk
import pytest
from pymunk import Vec2d

import ecs_aircraft as air


@dataclass
class Gun:
    enabled: bool = True


def crash(world, plane, speed=20):
    world.impact(plane, speed)
    world.run()


@pytest.mark.parametrize(("speed", "crashes"), [(15, 360), (14.9, 0)])
def test_the_threshold_decides_on_every_heading(air_world, speed, crashes):
    for degrees in range(360):
        start, way = Vec2d(100 * degrees, 0), Vec2d(1, 0).rotated_degrees(degrees)
        air_world.aircraft(at=start, velocity=way * speed, angle=way.angle)
        air_world.space.add(pymunk.Circle(air_world.space.static_body, 1, start + way * 6))
    air_world.run(seconds=0.2)
    assert (len(air_world.events(air.Collided)), len(air_world.events(air.Crashed))) == (360, crashes)


def test_the_system_works_alone(air_world):
    air_world.only(air.DamageSystem)
    damage = air.DamageState(impact_threshold=5)
    plane = air_world.aircraft(damage, velocity=(9, 0))
    crash(air_world, plane, 5)
    assert damage.status is air.DamageStatus.CRASHED
    assert air_world.body(plane).position == (0, 0)


def test_with_no_damage_state_there_is_no_crash_and_no_repose(air_world):
    plane = air_world.aircraft(without=[air.DamageState])
    crash(air_world, plane, 200)
    assert (len(air_world.events(air.Collided)), air_world.events(air.Crashed)) == (1, [])
    with pytest.raises(ValueError, match=f"Entity {plane} has no DamageState"):
        air_world.sim.respawn(plane)


def test_one_crash_a_life_with_the_hardest_impact(air_world):
    plane = air_world.aircraft()
    air_world.impact(plane, 30, collider="nose")
    crash(air_world, plane, 20)
    crash(air_world, plane, 50)
    air_world.sim.respawn(plane)
    crash(air_world, plane, 16)
    assert [event.speed for event in air_world.events(air.Crashed)] == [30, 16]
    assert [event.impact.speed for event in air_world.events(air.Collided)] == [30, 50, 16]


def test_a_crash_disables_and_a_repose_enables_only_what_it_disabled(air_world):
    controls, gun, mounted, broken = air.Controls(), Gun(), air.Engine(), air.Engine(enabled=False)
    damage = air.DamageState(disable_while_crashed=(air.Engine, Gun))
    plane = air_world.aircraft(damage, controls, gun)
    for engine in (mounted, broken):
        esper.create_entity(air.Mount(plane), engine)
    crash(air_world, plane)
    assert [part.enabled for part in (controls, gun, mounted, broken)] == [True, False, False, False]
    air_world.sim.respawn(plane)
    assert [part.enabled for part in (controls, gun, mounted, broken)] == [True, True, True, False]


def test_a_type_with_nothing_to_disable_is_named(air_world):
    plane = air_world.aircraft(air.DamageState(disable_while_crashed=[air.CrashSound]))
    with pytest.raises(TypeError, match="CrashSound, which needs a field `enabled`"):
        crash(air_world, plane)


def test_the_spawn_pose_is_taken_before_the_body_moves(air_world):
    damage = air.DamageState()
    air_world.aircraft(damage, air.Altitude(7, climb_rate=3), at=(3, 4), angle=0.5, velocity=(50, 0))
    air_world.run(frames=5)
    assert damage.spawn_pose == ((3, 4), 0.5, 7)


def test_a_respawn_goes_to_the_games_own_pose_at_its_speed(air_world):
    plane = air_world.aircraft(air.DamageState(spawn_pose=air.Pose((9, 9), math.pi / 2), respawn_speed=30))
    air_world.run()
    air_world.sim.respawn(plane)
    assert air_world.body(plane).position == (9, 9)
    assert tuple(air_world.body(plane).velocity) == pytest.approx((0, 30))


def test_a_repose_is_exact_and_leaves_nothing_moving(air_world):
    plane = air_world.aircraft(at=(1, 0), angle=0.3)
    body = air_world.body(plane)
    body.center_of_gravity = (1, 0.5)
    air_world.wall(x=4, thickness=2)  # so deep that the solver is still pushing it out
    air_world.run(frames=2)
    body.velocity, body.angular_velocity, body.force, body.torque = (5, 5), 2, (1e4, 0), 1e4
    air_world.impact(plane, 99)
    air_world.sim.repose(plane, (-100, 50), 1.0)
    assert air_world.space.point_query_nearest((-100, 50), 0, pymunk.ShapeFilter()).shape.body is body
    air_world.run(seconds=1)
    assert (*body.position, body.angle) == pytest.approx((-100, 50, 1), abs=1e-12)
    assert (air_world.events(air.Crashed), air_world.events(air.Respawned)) == ([], [air.Respawned(plane)])


def test_a_repose_clears_the_impacts_of_its_tick(air_world):
    rigid = esper.component_for_entity(plane := air_world.aircraft(), air.RigidBody)
    crash(air_world, plane)
    assert len(rigid.impacts) == 1
    air_world.sim.respawn(plane)
    assert rigid.impacts == []


def test_an_automatic_respawn_comes_after_its_delay(air_world):
    plane = air_world.aircraft(air.DamageState(auto_respawn_delay=2))
    times = []
    for kind in (air.Crashed, air.Respawned):
        air_world.sim.on(kind, lambda _: times.append(air_world.sim.time))
    crash(air_world, plane)
    air_world.run(seconds=5)
    crashed, respawned = times
    assert respawned - crashed == pytest.approx(2)


def test_with_no_delay_the_wreck_stays(air_world):
    crash(air_world, air_world.aircraft())
    air_world.run(seconds=5)
    assert (len(air_world.events(air.Crashed)), air_world.events(air.Respawned)) == (1, [])


def test_a_repose_cancels_the_timer(air_world):
    plane = air_world.aircraft(air.DamageState(auto_respawn_delay=1))
    crash(air_world, plane)
    air_world.sim.repose(plane, (50, 0))
    air_world.run(seconds=2)
    assert (len(air_world.events(air.Respawned)), air_world.body(plane).position) == (1, (50, 0))


def test_the_components_callbacks_get_the_same_events_at_the_same_moments(air_world):
    own, subscribed = [], []

    def note(log):
        return lambda event: log.append((event, air_world.sim.time))

    plane = air_world.aircraft(
        air.DamageState(auto_respawn_delay=1, on_crashed=[note(own)], on_respawned=[note(own)])
    )
    for kind in (air.Crashed, air.Respawned):
        air_world.sim.on(kind, note(subscribed))
    crash(air_world, plane)
    air_world.run(seconds=2)
    assert len(own) == 2
    assert own == subscribed


def test_a_part_added_to_a_wreck_is_disabled_until_the_repose(air_world):
    crash(air_world, plane := air_world.aircraft())
    esper.add_component(plane, engine := air.Engine(air.EngineState.RUNNING))
    air_world.run(frames=5)
    assert (engine.enabled, engine.rpm) == (False, 0)
    air_world.sim.respawn(plane)
    assert engine.enabled


def test_the_game_may_set_the_status_itself(air_world):
    damage, engine = air.DamageState(auto_respawn_delay=1), air.Engine()
    air_world.aircraft(damage, engine)
    for status in (air.DamageStatus.CRASHED, air.DamageStatus.NORMAL, air.DamageStatus.CRASHED):
        damage.status = status
        air_world.run()
        assert engine.enabled == (status is air.DamageStatus.NORMAL)
    air_world.run(seconds=1)
    assert (engine.enabled, [type(event) for event in air_world.events(air.Event)]) == (True, [air.Respawned])


def test_a_new_damage_state_ends_the_crash(air_world):
    crash(air_world, plane := air_world.aircraft(engine := air.Engine()))
    esper.add_component(plane, air.DamageState())
    air_world.run()
    assert engine.enabled


def test_a_wreck_can_be_respawned_by_a_later_simulation(air_world):
    crash(air_world, plane := air_world.aircraft(engine := air.Engine()))
    air_world.sim.close()
    with air.install(audio=air.Silent()) as sim:
        sim.respawn(plane)
    assert engine.enabled


def test_a_repose_brings_what_is_jointed_to_the_aircraft(air_world):
    body, wheel = air_world.body(plane := air_world.aircraft()), pymunk.Body(30, 5)
    wheel.position = (3, -2)
    air_world.run()
    air_world.space.add(wheel, pymunk.PivotJoint(body, wheel, wheel.position))
    air_world.sim.repose(plane, (3000, 0), math.pi / 2, speed=10)
    air_world.run(seconds=1)
    assert (*body.position, *wheel.position) == pytest.approx((3000, 10, 3002, 13))


def test_a_crash_survives_an_exception_in_the_games_own_system(air_world):
    class Faulty(esper.Processor):
        def process(self, dt):
            raise KeyError

    air_world.sim.add_system(Faulty(), after=air.CollisionRoutingSystem)
    with pytest.raises(KeyError):
        crash(air_world, air_world.aircraft())
    air_world.sim.remove_system(Faulty)
    air_world.run()
    assert len(air_world.events(air.Crashed)) == 1


def test_a_callback_that_cannot_be_called_is_named(air_world):
    plane = air_world.aircraft(damage := air.DamageState())
    damage.on_crashed.append(None)
    with pytest.raises(TypeError, match=r"callback for Crashed\(entity=1.* got None"):
        crash(air_world, plane)


def test_a_body_that_comes_after_its_damage_state_still_gives_the_spawn_pose(air_world):
    plane = esper.create_entity(air.DamageState())
    with pytest.raises(ValueError, match="no RigidBody"):
        air_world.run()
    body = pymunk.Body(1, 1)
    body.position, body.velocity = (3, 4), (10, 0)
    esper.add_component(plane, air.RigidBody(body))
    air_world.run(seconds=1)
    air_world.sim.respawn(plane)
    assert body.position == (3, 4)
