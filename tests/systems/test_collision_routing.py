import gc
import weakref

import esper
import pymunk
import pytest

import ecs_aircraft as air


def impacts(world):
    return [hit.impact for hit in world.events(air.Collided)]


def test_an_impact_describes_the_contact_before_the_solver_acts(air_world):
    air_world.aircraft(velocity=(12, 5))
    wall = air_world.wall(x=10)
    air_world.run(seconds=1)
    [impact] = impacts(air_world)
    assert (impact.speed, impact.closing_speed) == pytest.approx((13, 12))
    assert impact.impulse == pytest.approx(1100 * 12, rel=0.01)
    assert tuple(impact.point) == pytest.approx((9.9, 2.5), abs=0.1)
    assert tuple(impact.normal) == pytest.approx((-1, 0))
    assert (impact.collider, impact.other) == ("hull", wall)


def test_impacts_last_for_their_own_tick(air_world):
    plane = air_world.aircraft(velocity=(10, 0))
    rigid = esper.component_for_entity(plane, air.RigidBody)
    air_world.wall(x=5)
    counts = []
    for _ in range(20):
        air_world.run()
        counts.append(len(rigid.impacts))
    assert sorted(counts) == [0] * 19 + [1]


def test_an_impact_for_each_pair_of_shapes_and_an_event_for_each_body(air_world):
    plane = air_world.aircraft(velocity=(10, 3))
    rigid = esper.component_for_entity(plane, air.RigidBody)
    rigid.collider_names[pymunk.Circle(rigid.body, 1, (3, 3))] = air.RIM_COLLIDER
    air_world.wall(x=5)
    seen = []
    air_world.sim.on(air.Collided, lambda _: seen.append(sorted(each.collider for each in rigid.impacts)))
    air_world.run(frames=6)
    assert seen == [[air.RIM_COLLIDER, "hull"]]
    assert [impact.collider for impact in impacts(air_world)] == ["hull"]


def test_head_on_speeds_add_and_both_aircraft_get_an_impact(air_world):
    planes = [air_world.aircraft(at=(10 * side, 0), velocity=(-10 * side, 0)) for side in (-1, 1)]
    air_world.run(seconds=1)
    found = [(hit.entity, hit.impact.speed, hit.impact.normal.x) for hit in air_world.events(air.Collided)]
    assert found == [pytest.approx((planes[0], 20, -1)), pytest.approx((planes[1], 20, 1))]


def test_speed_is_taken_at_the_contact_point(air_world):
    plane = air_world.aircraft(size=(8, 0.01))
    air_world.body(plane).angular_velocity = 2
    air_world.wall(y=3)
    air_world.run(seconds=0.5)
    assert impacts(air_world)[0].speed == pytest.approx(2 * 4, rel=0.01)


def test_a_wheel_counts_only_its_closing_speed(air_world):
    plane = air_world.aircraft(velocity=(40, 2))
    rigid = esper.component_for_entity(plane, air.RigidBody)
    rigid.collider_names[pymunk.Circle(rigid.body, 0.4, (0, 1.5))] = air.RIM_COLLIDER
    air_world.wall(y=3)
    air_world.run(seconds=1)
    [impact] = impacts(air_world)
    assert impact.speed == impact.closing_speed == pytest.approx(2)


def test_a_new_contact_is_an_impact_however_slow(air_world):
    air_world.aircraft(velocity=(0.2, 0))
    air_world.wall(x=4.2)
    air_world.run(seconds=2)
    assert [impact.speed for impact in impacts(air_world)] == [pytest.approx(0.2)]


@pytest.mark.parametrize(("shove", "count"), [(0.4, 0), (0.6, 1)])
def test_a_continuing_contact_is_an_impact_above_half_a_metre_a_second(air_world, shove, count):
    air_world.space.gravity = (0, -9.8)
    plane = air_world.aircraft(at=(0, 1.09))
    air_world.wall(y=0)
    air_world.run(seconds=1)
    air_world.body(plane).velocity = (0, -shove)
    air_world.run(seconds=1)
    assert len(impacts(air_world)) == count


@pytest.mark.parametrize("how", ["sensor", "filter", "begin", "pre_solve"])
@pytest.mark.parametrize("speed", [10, 250])
def test_what_the_game_lets_through_makes_no_impact_and_no_delay(air_world, how, speed):
    plane = air_world.aircraft(velocity=(speed, 0))
    wall = air_world.wall(x=6, thickness=2)
    if how == "sensor":
        wall.sensor = True
    elif how == "filter":
        wall.filter = pymunk.ShapeFilter(mask=0)
    else:
        air_world.space.on_collision(
            **{how: lambda arbiter, *_: setattr(arbiter, "process_collision", False)}
        )
    air_world.run(seconds=2)
    assert impacts(air_world) == []
    assert air_world.body(plane).position.x == pytest.approx(2 * speed)


@pytest.mark.parametrize(
    "remove", [esper.delete_entity, lambda plane: esper.remove_component(plane, air.RigidBody)]
)
def test_a_body_that_we_added_leaves_with_its_entity_or_component(air_world, remove):
    plane = air_world.aircraft()
    body = weakref.ref(air_world.body(plane))
    air_world.run()
    assert (list(air_world.space.bodies), list(air_world.space.shapes)) == ([body()], list(body().shapes))
    remove(plane)
    air_world.run(frames=2)
    gc.collect()
    assert (len(air_world.space.bodies), len(air_world.space.shapes), body()) == (0, 0, None)


def test_a_body_that_the_game_added_stays(air_world):
    plane = air_world.aircraft()
    body = air_world.body(plane)
    air_world.space.add(body, *body.shapes)
    air_world.run()
    esper.delete_entity(plane)
    air_world.run()
    assert body.space is air_world.space


def test_a_body_can_be_swapped_for_another(air_world):
    plane = air_world.aircraft()
    air_world.run()
    body = pymunk.Body(1, 1)
    shape = pymunk.Circle(body, 1)
    esper.component_for_entity(plane, air.RigidBody).body = body
    air_world.run()
    assert list(air_world.space.shapes) == [shape]


def test_a_shape_added_in_flight_is_swept_too(air_world):
    plane = air_world.aircraft(velocity=(300, 0))
    air_world.space.add(pymunk.Circle(air_world.space.static_body, 0.1, (102.5, 20)))
    air_world.run(frames=3)
    air_world.space.add(pymunk.Circle(air_world.body(plane), 0.3, (0, 20)))
    air_world.run(seconds=0.5)
    assert impacts(air_world)[0].speed == pytest.approx(300)


def test_the_next_tick_replaces_impacts_that_the_game_has_added(air_world):
    rigid = esper.component_for_entity(air_world.aircraft(), air.RigidBody)
    air_world.run()
    rigid.impacts.append(air.Impact(20, 20, 0, pymunk.Vec2d(0, 0), pymunk.Vec2d(1, 0), "", None))
    air_world.run()
    assert rigid.impacts == []
