import math

import esper
import pytest

import ecs_aircraft as air

OFF, STARTING, RUNNING, STOPPING = air.EngineState


def changes(world):
    return [(event.old, event.new) for event in world.events(air.EngineStateChanged)]


def test_cranking_reaches_stall_rpm_in_start_time_and_catches(air_world):
    engine = air.Engine(STARTING)
    air_world.aircraft(engine)
    air_world.run(seconds=1.1)
    assert engine.rpm == pytest.approx(225)
    assert engine.angular_velocity == pytest.approx(engine.stall_angular_velocity / 2) == 225 * math.tau / 60
    air_world.run(frames=65)
    assert engine.state is STARTING
    air_world.run()
    assert (engine.state, engine.rpm) == (RUNNING, 450)
    assert changes(air_world) == [(OFF, STARTING), (STARTING, RUNNING)]


def test_rpm_follows_the_throttle_with_lag(air_world):
    engine = air.Engine(RUNNING, throttle=1, rpm=750)
    esper.create_entity(engine)
    air_world.run(seconds=0.3)
    assert 1000 < engine.rpm < 2000
    for throttle, rpm in [(1, 2700), (0.5, 1725), (0, 750)]:
        engine.throttle = throttle
        air_world.run(seconds=9)
        assert (engine.rpm, engine.load) == (rpm, throttle)


def test_stopping_winds_down_to_off(air_world):
    engine = air.Engine(RUNNING, throttle=1, rpm=2700)
    esper.create_entity(engine)
    air_world.run()
    engine.state = STOPPING
    air_world.run(seconds=1)
    assert 500 < engine.rpm < 2000
    air_world.run(seconds=4)
    assert (engine.rpm, changes(air_world)) == (0, [(RUNNING, STOPPING), (STOPPING, OFF)])


@pytest.mark.soak
@pytest.mark.parametrize("first", air.EngineState)
@pytest.mark.parametrize(("then", "settled"), [(OFF, 0), (STARTING, 750), (RUNNING, 750), (STOPPING, 0)])
def test_any_state_may_follow_any_other(air_world, first, then, settled):
    engine = air.Engine(first, rpm=600)
    esper.create_entity(engine)
    air_world.run(frames=5)
    engine.state = then
    air_world.run(seconds=5, fps=10)
    assert engine.rpm == pytest.approx(settled, abs=5)


def test_an_engine_with_no_throttle_follows_its_aircrafts_controls_or_idles(air_world):
    own, mounted, independent, bare = (air.Engine(RUNNING, throttle) for throttle in (None, None, 0, None))
    controls = air.Controls(throttle=1)
    plane = air_world.aircraft(own, controls)
    for engine in (mounted, independent):
        esper.create_entity(air.Mount(plane), engine)
    air_world.aircraft(bare, at=(0, 50))
    air_world.run(seconds=9)
    assert [engine.rpm for engine in (own, mounted, independent, bare)] == [2700, 2700, 750, 750]
    assert air_world.sim.engines(plane) == [own, mounted, independent]
    controls.enabled = False
    air_world.run(seconds=9)
    assert own.rpm == 750


def test_a_disabled_engine_keeps_its_state(air_world):
    engine = air.Engine(STARTING, enabled=False, rpm=449)
    esper.create_entity(engine)
    air_world.run(seconds=1)
    assert (engine.state, engine.rpm) == (STARTING, 449)


@pytest.mark.parametrize("frames", [0, 1])
def test_deleting_an_aircraft_deletes_its_engines(air_world, frames):
    twin = air_world.sim.spawn(air.presets.TWIN, (0, 0))
    air_world.run(frames=frames)
    assert len(esper.get_component(air.Engine)) == 2
    esper.delete_entity(twin)
    air_world.run(frames=2)
    assert list(esper.get_entities()) == []


def test_a_mount_on_nothing_is_named(air_world):
    esper.create_entity(air.Mount(77), air.Engine())
    with pytest.raises(ValueError, match=r"Mount\.aircraft must be an entity, got 77"):
        air_world.run()


def test_subscribing_to_an_aircraft_gets_the_changes_of_its_mounted_engines(air_world):
    twin, heard = air_world.sim.spawn(air.presets.TWIN, (0, 0)), []
    air_world.sim.on(air.EngineStateChanged, heard.append, entity=twin)
    air_world.sim.engines(twin)[1].state = STARTING
    air_world.run()
    assert heard == [air.EngineStateChanged(twin + 2, OFF, STARTING)]
