import esper
import numpy as np
import pytest
from audio.hearing import amplitude, clicks, frequency, level_at, spectrum, tone
from audio.worlds import SOUND_ONLY, TONE, beacon, cranking, hear

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld

C = 343.3


@pytest.fixture(params=[1, 16], ids=["metres", "pixels"])
def units(request):
    return request.param


@pytest.fixture
def world(units):
    with AirWorld(units_per_meter=units) as world:
        world.only(*SOUND_ONLY)
        yield world


def test_with_no_listener_place_and_motion_make_no_difference(world):
    world.aircraft(*beacon(), at=(5000, 0), velocity=(100, 0))
    heard = hear(world)
    assert (frequency(heard), *amplitude(heard)) == pytest.approx((1000, 0.1, 0.1), rel=0.005)


def test_distance_is_in_three_dimensions(world, units):
    esper.create_entity(air.Listener((0, 10 * units), height=4))
    world.aircraft(*beacon(), air.Altitude(100), at=(0, 82 * units))
    assert amplitude(hear(world)) == pytest.approx([0.1 * 30 / 120] * 2, rel=0.005)


def test_a_source_towards_plus_x_is_on_the_right(world, units):
    esper.create_entity(air.Listener())
    world.aircraft(*beacon(), at=(60 * units, 0))
    assert amplitude(hear(world)) == pytest.approx([0.05 / 4, 0.05], rel=0.02)


def test_doppler_follows_the_aircraft_and_the_listener(world, units):
    esper.create_entity(air.Listener(velocity=(20, 0)))
    world.aircraft(*beacon(), at=(200 * units, 0), velocity=(-60 * units, 0))
    assert frequency(hear(world)) == pytest.approx(1000 * (C + 20) / (C - 60), rel=0.002)


def test_doppler_follows_a_dive(world):
    esper.create_entity(air.Listener())
    world.aircraft(*beacon(), air.Altitude(200, climb_rate=-50))
    assert frequency(hear(world)) == pytest.approx(1000 * C / (C - 50), rel=0.002)


def test_a_repose_causes_no_chirp(world, units):
    listener = air.Listener()
    esper.create_entity(listener)
    plane = world.aircraft(*beacon(), at=(300 * units, 0))
    world.run(seconds=0.25)
    world.sim.repose(plane, (-10 * units, 0))
    listener.position = (0, 40 * units)
    world.run(seconds=0.25)
    hertz, level = spectrum(world.audio.samples())
    assert level[np.abs(hertz - 1000) > 150].max() < 0.003 * level.max()


def test_acoustics_scale_all_of_one_aircrafts_sounds(world, units):
    esper.create_entity(air.Listener((0, 100 * units)))
    crash = air.CrashSound(tone(300, level=1), base_pitch=1, pitch_randomness=0)
    wind = air.WindSound(tone(600, level=1), base_volume=0.1)
    acoustics = air.Acoustics(volume=3, reference_distance=50)
    plane = world.aircraft(crash, wind, acoustics, velocity=(60 * units, 0))
    esper.create_entity(air.Mount(plane), *beacon())
    world.impact(plane, 40)
    heard = hear(world)
    assert [level_at(heard, hertz) for hertz in (300, 600, 1000)] == pytest.approx([0.15] * 3, rel=0.01)


@pytest.mark.parametrize("group", ["Engine", "Crash", "Wind"])
@pytest.mark.parametrize(
    ("acoustics", "cutoff", "gain_db"),
    [(None, 1000, -5), ({"interior_cutoff": 400, "interior_gain_db": -12}, 400, -12)],
)
def test_inside_every_group_gets_the_aircrafts_filter_and_gain(air_world, group, acoustics, cutoff, gain_db):
    plane = air_world.aircraft(*([air.Acoustics(**acoustics)] if acoustics else []))
    esper.create_entity(air.Listener(inside=plane))
    for multiple in (0.25, 1, 2, 4):
        air_world.sim.play(tone(cutoff * multiple, level=1), group=group)
    heard = hear(air_world, group)
    low, corner, above, far = (20 * np.log10(level_at(heard, cutoff * k) / 0.1) for k in (0.25, 1, 2, 4))
    assert (low, corner) == pytest.approx((gain_db, gain_db - 3), abs=0.1)
    assert corner - above > 12 < above - far


def test_a_listener_inside_rides_with_the_aircraft(world):
    plane = world.aircraft(*beacon(), air.Altitude(500, 20), at=(9000, 0), velocity=(100, 0))
    esper.create_entity(air.Listener(inside=plane))
    heard, level = hear(world), 0.1 * 10 ** (-5 / 20) / 2**0.5
    assert (frequency(heard), *amplitude(heard)) == pytest.approx((1000, level, level), rel=0.005)


def test_getting_in_and_out_does_not_click_and_a_deleted_aircraft_puts_us_out(air_world):
    plane, listener = air_world.aircraft(), air.Listener()
    esper.create_entity(listener)
    air_world.sim.play(TONE, pitch=0.5, loop=True)
    for listener.inside in (None, plane, None, plane):
        air_world.run(frames=4)
    esper.delete_entity(plane)
    assert amplitude(hear(air_world)) == pytest.approx([0.1, 0.1], rel=0.005)
    assert not clicks(air_world.audio.samples())


def test_two_listeners_are_an_error(air_world):
    first, second = (esper.create_entity(air.Listener()) for _ in range(2))
    with pytest.raises(ValueError, match=rf"one Listener at most, but entities \[{first}, {second}\]"):
        air_world.run(frames=1)


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize(("turns", "ears"), [(0, [1, 1]), (0.25, [0.25, 1]), (-0.25, [1, 0.25])])
def test_the_right_ear_points_along_the_listeners_angle(world, units, inside, turns, ears):
    cockpit = world.aircraft(air.Acoustics(interior_cutoff=30_000, interior_gain_db=0), angle=1)
    esper.create_entity(air.Listener(angle=turns * 2 * np.pi, inside=cockpit if inside else None))
    world.aircraft(*beacon(), at=(0, 120 * units))
    assert amplitude(hear(world, seconds=0.05)) == pytest.approx(0.025 * np.array(ears), rel=0.01)


def test_a_camera_that_snaps_round_does_not_click(world, units):
    esper.create_entity(listener := air.Listener())
    world.aircraft(cranking(), air.StartSound(tone(400)), at=(20 * units, 0))
    for listener.angle in (0, np.pi, 1, -2):
        world.run(frames=3)
    assert not clicks(world.audio.samples())
