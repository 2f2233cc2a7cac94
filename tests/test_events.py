import gc

import esper
import pytest

import ecs_aircraft as air


def test_events_come_in_the_order_raised_to_handlers_in_the_order_subscribed(air_world):
    plane, log = air_world.aircraft(), []
    air_world.sim.on(air.Crashed, lambda _: log.append("crashed 1"))
    air_world.sim.on(air.Crashed, lambda _: log.append("crashed 2"), entity=plane)
    air_world.sim.on(air.Crashed, lambda _: log.append("crashed 3"))
    air_world.sim.on(air.Collided, lambda _: log.append("collided"))
    gc.collect()
    air_world.impact(plane, 20)
    air_world.run()
    assert log == ["collided", "crashed 1", "crashed 2", "crashed 3"]


def test_a_subscription_can_be_for_one_entity(air_world):
    planes, heard = [air_world.aircraft(at=(0, y)) for y in (0, 50)], []
    air_world.sim.on(air.Respawned, heard.append, entity=planes[1])
    for plane in planes:
        air_world.sim.respawn(plane)
    air_world.run()
    assert heard == [air.Respawned(planes[1])]


def test_a_handler_may_subscribe_unsubscribe_repose_and_create(air_world):
    sim, log = air_world.sim, []

    def once(crash):
        stop()
        stop()
        stop_other()
        sim.on(air.Respawned, log.append)
        sim.respawn(crash.entity)
        air_world.aircraft(at=(0, 50))

    stop, stop_other = sim.on(air.Crashed, once), sim.on(air.Crashed, log.append)
    plane = air_world.aircraft()
    for _ in range(2):
        air_world.impact(plane, 20)
        air_world.run()
    assert (log, len(air_world.events(air.Crashed)), len(air_world.space.bodies)) == (
        [air.Respawned(plane)],
        2,
        2,
    )


def test_a_handlers_exception_reaches_the_caller_and_loses_nothing(air_world):
    planes, later = [air_world.aircraft(at=(0, y), velocity=(6, 0)) for y in (0, 50)], []
    air_world.sim.on(air.Crashed, lambda _: 1 / 0, entity=planes[0])
    air_world.sim.on(air.Crashed, lambda crash: later.append(crash.entity))
    for plane in planes:
        air_world.impact(plane, 20)
    with pytest.raises(ZeroDivisionError):
        air_world.run()
    air_world.run(frames=9)
    assert (later, air_world.body(planes[0]).position.x) == (planes, pytest.approx(1))
    assert len(air_world.audio.played) == 2


@pytest.mark.parametrize("immediate", [False, True])
def test_an_entity_deleted_in_a_handler_is_gone_by_the_next_tick(air_world, immediate):
    plane, seen = air_world.aircraft(), []

    class Census(esper.Processor):
        def process(self, dt):
            seen.append((len(esper.get_component(air.RigidBody)), len(air_world.space.bodies)))

    air_world.sim.add_system(Census())
    air_world.sim.on(air.Collided, lambda hit: esper.delete_entity(hit.entity, immediate))
    air_world.impact(plane, 20)
    esper.process(2 / 60)
    assert (seen, air_world.events(air.Crashed)) == ([(1, 1), (0, 0)], [])


def test_what_the_game_deleted_earlier_in_the_frame_is_still_there_for_its_later_processors(air_world):
    class Shoot(esper.Processor):
        def process(self, dt):
            esper.delete_entity(bullet)

    class Draw(esper.Processor):
        def process(self, dt):
            drawn.append(esper.component_for_entity(bullet, str))

    bullet, drawn = esper.create_entity("bullet"), []
    esper.add_processor(Shoot(), 1)
    esper.add_processor(Draw(), -1)
    air_world.impact(air_world.aircraft(), 20)
    esper.process(3 / 60)
    assert drawn == ["bullet"]
