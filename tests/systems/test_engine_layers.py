import esper
import numpy as np
import pytest
from audio.hearing import amplitude, clicks, frequency, level_at, tone
from audio.worlds import SOUND_ONLY, hear, running

import ecs_aircraft as air
from ecs_aircraft.audio.blending import CROSS_FADED
from ecs_aircraft.audio.sources import CROWD
from ecs_aircraft.testing import AirWorld

LOW, HIGH = air.Layer(tone(200, level=1), 1000), air.Layer(tone(560, level=1), 2000)


@pytest.fixture
def world(air_world):
    air_world.only(*SOUND_ONLY)
    return air_world


def engine_with(world, layers, rpm, load=1, **fields):
    entity = world.aircraft(engine := running(rpm, load), air.RunningSound(layers=layers, **fields))
    return engine, entity


@pytest.mark.parametrize(
    ("rpm", "low", "high"),
    [(800, 1, 0), (1000, 1, 0), (1189, 0.924, 0.383), (1414, 0.707, 0.707), (2600, 0, 1)],
)
def test_layers_are_pitched_to_the_rpm_and_cross_faded_at_constant_power(world, rpm, low, high):
    engine_with(world, [HIGH, LOW], rpm)
    heard = hear(world, seconds=0.5)
    levels = [level_at(heard, hertz) for hertz in (200 * rpm / 1000, 560 * rpm / 2000)]
    assert levels == pytest.approx([0.1 * low, 0.1 * high], abs=0.001)
    assert amplitude(heard) == pytest.approx([0.1, 0.1], rel=0.01)


@pytest.mark.parametrize(("load", "coasting", "pulling"), [(0, 0.06, 0), (0.5, 0.0566, 0.0566), (1, 0, 0.1)])
def test_layers_are_cross_faded_by_load(world, load, coasting, pulling):
    engine_with(world, [air.Layer(LOW.clip, 2000, load=0), air.Layer(HIGH.clip, 2000, load=1)], 2000, load)
    heard = hear(world, seconds=0.5)
    assert [level_at(heard, 200), level_at(heard, 560)] == pytest.approx([coasting, pulling], abs=0.001)


def test_base_pitch_scales_every_layer(world):
    engine_with(world, [LOW, HIGH], 1000, base_pitch=1.5)
    assert frequency(hear(world)) == pytest.approx(300, rel=0.007)


def test_a_sweep_through_the_layers_and_a_change_of_them_never_click(world):
    engine, entity = engine_with(world, [LOW, HIGH], 800)
    for engine.rpm in [*np.linspace(800, 2100, 40), 900, 2100, 1400]:
        world.run(frames=1)
    esper.component_for_entity(entity, air.RunningSound).layers = [air.Layer(LOW.clip, 700)]
    assert frequency(hear(world)) == pytest.approx(400, rel=0.007)
    assert not clicks(world.audio.samples())


@pytest.mark.parametrize("others", [CROSS_FADED, CROWD])
def test_in_a_crowd_the_quieter_engines_play_their_strongest_layer_at_full_level(world, others):
    engine_with(world, [LOW, HIGH], 1414, base_volume=0.1, base_pitch=3)
    for _ in range(others):
        engine_with(world, [LOW, HIGH], 2600, base_volume=0.03)
    engine, _ = engine_with(world, [LOW, HIGH], 1300, base_volume=0.02)
    heard = hear(world, seconds=0.4)
    assert [level_at(heard, 848), level_at(heard, 1188)] == pytest.approx([0.0707] * 2, abs=0.001)
    assert [level_at(heard, 260), level_at(heard, 364)] == pytest.approx([0.02, 0], abs=0.0005)
    engine.rpm = 1600
    heard = hear(world, seconds=0.4)
    assert [level_at(heard, 320), level_at(heard, 448)] == pytest.approx([0, 0.02], abs=0.0005)


@pytest.mark.parametrize("rpm", [800, 2000])
def test_the_built_in_piston_engine_plays_its_layers(rpm):
    def heard(**fields):
        with AirWorld() as world:
            world.only(*SOUND_ONLY)
            world.aircraft(running(rpm, 0.3), air.RunningSound(**fields))
            return hear(world, seconds=0.1)

    usual = heard()
    assert np.abs(usual - heard(layers=air.clips.PISTON_LAYERS)).max() < 1e-4
    assert np.abs(usual - heard(layers=[air.Layer(air.clips.PISTON, 2700)])).max() > 0.01


def test_a_layer_must_be_a_layer():
    with pytest.raises(TypeError, match=r"RunningSound\.layers.*Layer"):
        air.RunningSound(layers=[air.clips.PISTON])
