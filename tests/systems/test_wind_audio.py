import esper
import numpy as np
import pytest
from audio.hearing import amplitude, centroid, frequency
from audio.worlds import SOUND_ONLY, TONE, hear

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


def test_wind_is_silent_at_rest(air_world):
    air_world.sim.spawn(air.presets.TRAINER, (0, 0))
    assert not hear(air_world).any()
    assert air_world.audio.played == []


def test_wind_is_louder_and_higher_with_airspeed(air_world):
    body, heard = air_world.body(air_world.aircraft(air.WindSound())), []
    for speed in (10, 30, 60, 120):
        body.velocity = (0, speed)
        heard.append(hear(air_world, "Wind", 1))
    assert np.all(np.diff([amplitude(samples)[0] for samples in heard]) > 0)
    assert np.all(np.diff([centroid(samples) for samples in heard]) > 0)
    assert [sound.group for sound in air_world.audio.played] == ["Wind"]


@pytest.mark.parametrize("units", [1, 20])
@pytest.mark.parametrize(
    ("velocity", "climb_rate", "wind"), [(50, 0, 0), (30, -40, 0), (20, 0, -30), (0, 0, 50), (80, 0, 30)]
)
def test_airspeed_counts_the_climb_and_the_wind(velocity, climb_rate, wind, units):
    with AirWorld(units_per_meter=units) as world:
        world.only(*SOUND_ONLY)
        esper.create_entity(air.Wind((wind, 0)))
        sound = air.WindSound(TONE, base_volume=0.2, reference_speed=50)
        world.aircraft(sound, air.Altitude(100, climb_rate), velocity=(velocity * units, 0))
        heard = hear(world)
    assert (frequency(heard), *amplitude(heard)) == pytest.approx((1000, 0.2, 0.2), rel=0.005)


def test_no_speed_makes_it_more_than_twice_as_loud(air_world):
    air_world.aircraft(air.WindSound(TONE, base_volume=0.1), velocity=(900, 0))
    assert 0.19 < amplitude(hear(air_world))[0] < 0.2


def test_it_stops_when_its_system_is_removed(air_world):
    air_world.aircraft(air.WindSound(), velocity=(50, 0))
    assert hear(air_world).any()
    air_world.sim.remove_system(air.WindAudioSystem)
    assert not hear(air_world).any()


def test_it_stops_with_the_aircraft(air_world):
    plane = air_world.aircraft(air.WindSound(), velocity=(50, 0))
    assert hear(air_world).any()
    air_world.sim.respawn(plane)
    assert not hear(air_world).any()
