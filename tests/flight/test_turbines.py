import esper
import numpy as np
import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import JET, TURBINE_HELICOPTER
from ecs_aircraft.testing import AirWorld


@pytest.mark.parametrize(
    ("preset", "light_off", "starter_off", "idle", "seconds"),
    [(JET, 26, 45, 56, (21, 29)), (TURBINE_HELICOPTER, 13, 58, 63, (20, 60))],
    ids=["jet", "helicopter"],
)
def test_a_turbine_starts_as_the_real_one_does(preset, light_off, starter_off, idle, seconds):
    with AirWorld(
        tick_rate=10, audio=air.Silent(), systems=[air.EngineSystem, air.LightOffAudioSystem]
    ) as world:
        entity = world.sim.spawn(preset, (0, 0))
        engine, sound = esper.try_components(entity, air.Engine, air.LightOffSound)
        engine.state, engine.throttle = air.EngineState.STARTING, 0

        def percent_when(happened):
            while not happened() and world.sim.time < 60:
                esper.process(0.1)
            return 100 * engine.rpm / engine.max_rpm

        assert percent_when(lambda: sound.played) == pytest.approx(light_off, abs=0.5)
        assert percent_when(lambda: engine.state is air.EngineState.RUNNING) == pytest.approx(starter_off)
        assert percent_when(lambda: engine.rpm > 0.99 * engine.idle_rpm) == pytest.approx(idle, abs=1)
        assert seconds[0] < world.sim.time < seconds[1]


def test_a_jet_takes_seconds_to_spool_up(fly):
    jet = fly(JET)
    [engine] = jet.engines
    nearly = engine.idle_rpm + 0.95 * (engine.max_rpm - engine.idle_rpm)
    assert 2.3 < jet.hold(5, until=lambda: engine.rpm > nearly, throttle=1) < 4


def test_the_light_off_is_heard_once_in_each_start(air_world):
    engine = air.Engine(air.EngineState.STARTING, start_time=0.5, light_off_rpm=225)
    air_world.aircraft(engine, air.LightOffSound())
    air_world.run(seconds=0.2)
    assert not air_world.audio.samples().any()
    air_world.run(seconds=0.5)
    assert (len(air_world.audio.played), np.abs(air_world.audio.samples()).max() > 0.01) == (1, True)
    engine.state, engine.rpm = air.EngineState.STARTING, 0
    air_world.run(seconds=0.3)
    assert len(air_world.audio.played) == 2


def test_a_turbine_that_is_spawned_running_is_at_its_own_speed_and_does_not_light_off(air_world):
    [engine] = air_world.sim.engines(air_world.sim.spawn(TURBINE_HELICOPTER, (0, 0), running=True))
    air_world.run(frames=2)
    assert (engine.rpm, [each for each in air_world.audio.played if each.clip is air.clips.LIGHT_OFF]) == (
        51_000,
        [],
    )
