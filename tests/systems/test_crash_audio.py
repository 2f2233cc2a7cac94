import esper
import numpy as np
import pymunk
import pytest
from audio.hearing import amplitude, clicks, frequency, level_at, ring_time, tone
from audio.worlds import TONE, hear

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld

BLIP = tone(seconds=0.004)


def played_after(world, plane, *speeds):
    for speed in speeds:
        world.impact(plane, speed)
        world.run(frames=3)
    return world.audio.played


def test_a_crash_into_a_wall_sounds_once_from_the_contact_point(air_world):
    plane = air_world.aircraft(velocity=(20, 0))
    air_world.wall(x=10)
    air_world.run(seconds=1)
    [sound] = air_world.audio.played
    assert (sound.entity, sound.group, sound.volume) == (plane, "Crash", pytest.approx(0.05))
    assert sound.position[0] == pytest.approx(9.9, abs=0.01)
    assert sound.clip in air.clips.CRASHES
    assert np.abs(air_world.audio.samples("Crash")).max() == pytest.approx(0.05, rel=0.15)


@pytest.mark.parametrize("without", [[], [air.DamageState]])
@pytest.mark.parametrize(("speed", "count"), [(0.49, 0), (0.5, 1), (14, 1)])
def test_any_impact_of_half_a_metre_a_second_sounds(air_world, without, speed, count):
    assert len(played_after(air_world, air_world.aircraft(without=without), speed)) == count


def test_an_aircraft_with_no_crash_sound_is_silent(air_world):
    assert played_after(air_world, air_world.aircraft(without=[air.CrashSound]), 30) == []


@pytest.mark.parametrize(
    ("speed", "fields", "volume"),
    [
        (20, {}, 0.05),
        (40, {}, 0.1),
        (80, {}, 0.1),
        (4, {"velocity_magnitude_effect": 5, "base_volume": 0.8}, 0.4),
        (40, {"velocity_magnitude_effect": 0}, 0),
    ],
)
def test_volume_grows_with_speed_up_to_the_base_volume(air_world, speed, fields, volume):
    air_world.impact(air_world.aircraft(air.CrashSound([TONE], **fields)), speed)
    assert amplitude(hear(air_world, "Crash")) == pytest.approx([volume] * 2, rel=0.01)


def test_the_random_pitch_is_really_heard(air_world):
    air_world.impact(air_world.aircraft(air.CrashSound([TONE])), 20)
    assert frequency(hear(air_world)) == pytest.approx(1000 * air_world.audio.played[0].pitch, rel=0.002)


def test_pitch_and_clip_are_random_over_their_whole_range(air_world):
    clips = [BLIP, tone(600, seconds=0.004), tone(800, seconds=0.004)]
    played = played_after(air_world, air_world.aircraft(air.CrashSound(clips)), *[5] * 100)
    pitches = [sound.pitch for sound in played]
    assert len(played) == 100
    assert 0.3 <= min(pitches) < 0.33 < 0.67 < max(pitches) <= 0.7
    assert {sound.clip for sound in played} == set(clips)


def test_the_same_seed_gives_the_same_samples():
    def heard(seed):
        with AirWorld(seed=seed) as world:
            world.impact(world.aircraft(), 20)
            return hear(world)

    assert np.array_equal(heard(1), heard(1))
    assert not np.array_equal(heard(1), heard(2))


def test_pitch_zero_is_silent_and_holds_up_no_later_sound(air_world):
    sound = air.CrashSound(base_pitch=0, pitch_randomness=0)
    plane = air_world.aircraft(sound)
    assert played_after(air_world, plane, 5) == []
    sound.base_pitch = 2
    assert [sound.pitch for sound in played_after(air_world, plane, 5)] == [2]


def test_a_wheel_silences_its_own_collision_and_no_other(air_world):
    plane = air_world.aircraft()
    runway, post = (pymunk.Circle(air_world.space.static_body, 1) for _ in range(2))
    air_world.impact(plane, 3, collider=air.RIM_COLLIDER, other=runway)
    air_world.impact(plane, 12, other=runway)
    air_world.impact(plane, 4, other=post)
    air_world.run(frames=3)
    assert [sound.volume for sound in air_world.audio.played] == [pytest.approx(0.01)]


def test_an_impact_is_played_in_the_next_frame(air_world):
    air_world.impact(air_world.aircraft(), 20)
    air_world.run(frames=1)
    assert not air_world.audio.samples().any()
    air_world.run(frames=1)
    assert air_world.audio.samples().any()


def test_an_impact_is_dropped_while_this_aircrafts_sound_still_plays(air_world):
    plane, other = (air_world.aircraft(air.CrashSound(tone(seconds=0.1)), at=(0, y)) for y in (0, 50))
    played_after(air_world, plane, 4, 8)
    played_after(air_world, other, 6)
    air_world.run(seconds=0.5)
    played = played_after(air_world, plane, 12)
    assert [sound.volume for sound in played] == pytest.approx([0.01, 0.015, 0.03])


@pytest.mark.parametrize(
    ("first", "second", "volume"), [(1, 40, 0.1), (10, 21, 0.0525), (10, 20, 0.025), (40, 90, 0.1)]
)
def test_only_an_impact_over_twice_as_loud_takes_the_playing_ones_place(air_world, first, second, volume):
    sound = air.CrashSound([tone(200, level=1)], base_pitch=1, pitch_randomness=0)
    plane = air_world.aircraft(sound, without=[air.DamageState])
    played_after(air_world, plane, first)
    sound.clips = [tone(400, level=1)]
    air_world.impact(plane, second)
    heard, taken_over = hear(air_world), volume > first / 400
    assert [level_at(heard, 200), level_at(heard, 400)] == pytest.approx(
        [0, volume] if taken_over else [volume, 0], abs=2e-4
    )


def test_the_sound_that_is_replaced_fades_out_before_the_other_begins(air_world):
    sound = air.CrashSound([tone(200, level=1)], base_pitch=1, pitch_randomness=0)
    plane = air_world.aircraft(sound)
    played_after(air_world, plane, 10)
    sound.clips = [tone(level=0)]
    air_world.impact(plane, 40)
    air_world.run(frames=1)
    assert len(air_world.audio.played) == 1
    air_world.run(frames=1)
    assert len(air_world.audio.played) == 2
    assert np.abs(air_world.audio.samples()[-735:]).max() < 1e-6
    assert not clicks(air_world.audio.samples())


@pytest.mark.parametrize("clip", air.clips.CRASHES)
def test_a_hard_crash_rings_for_a_second_even_at_its_highest_pitch(air_world, clip):
    air_world.impact(air_world.aircraft(air.CrashSound([clip], base_pitch=0.7, pitch_randomness=0)), 40)
    air_world.run(seconds=1.5, fps=20)
    assert ring_time(air_world.audio.samples()[:, 0]) >= 1


@pytest.mark.parametrize("speeds", [(12, 4, 8), (4, 12, 8), (4, 8, 12)])
def test_the_hardest_of_a_frame_is_played_whichever_tick_it_fell_in(air_world, speeds):
    plane, waiting = air_world.aircraft(), list(speeds)

    class Knock(esper.Processor):
        def process(self, dt):
            if waiting:
                air_world.impact(plane, waiting.pop(0))

    air_world.sim.add_system(Knock())
    air_world.run(frames=2, fps=15)
    assert [sound.volume for sound in air_world.audio.played] == [pytest.approx(0.03)]


@pytest.mark.parametrize("handler", ["respawn", "delete", "pause"])
def test_the_crash_handler_neither_cancels_nor_moves_the_sound(air_world, handler):
    sim, plane = air_world.sim, air_world.aircraft(air.CrashSound([TONE]), air.Altitude(80))
    esper.create_entity(air.Listener((60, 0), height=20))
    act = {"respawn": lambda e: sim.repose(e, (900, 0)), "delete": esper.delete_entity}
    sim.on(air.Crashed, lambda crash: act.get(handler, lambda _: setattr(sim, "paused", True))(crash.entity))
    air_world.impact(plane, 40, point=(60, 0))
    assert amplitude(hear(air_world)) == pytest.approx([0.05, 0.05], rel=0.01)


def test_a_reused_id_does_not_wait_for_the_old_aircrafts_sound(air_world):
    played_after(air_world, air_world.aircraft(), 20)
    esper.clear_database()
    assert len(played_after(air_world, air_world.aircraft(), 20)) == 2


def test_clips_are_made_ready_before_any_crash(air_world):
    made = []
    clip = air.clips.LazyClip(lambda: made.append("samples") or [0.5] * 100, 44100, "late")
    air_world.aircraft(air.CrashSound([clip]))
    air_world.run(frames=2)
    assert made == ["samples"]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("base_pitch", 3.5, r"must be from 0 to 2, got 3\.5"),
        ("base_volume", 2, "must be from 0 to 1, got 2"),
        ("pitch_randomness", 0.6, r"must be from 0 to 0\.5, got 0\.6"),
        ("velocity_magnitude_effect", 6, "must be from 0 to 5, got 6"),
        ("clips", [], r"must hold one clip or more, got \[\]"),
    ],
)
def test_a_bad_value_names_the_field(field, value, message):
    with pytest.raises(ValueError, match=rf"CrashSound\.{field} {message}"):
        air.CrashSound(**{field: value})


def test_any_clip_can_be_played_at_a_place_in_any_group(air_world):
    esper.create_entity(air.Listener())
    air_world.sim.mixer.add_group("Water")
    air_world.sim.play(TONE, (0, 60), group="Water", volume=0.4, pitch=2)
    heard = hear(air_world, "Water")
    assert (frequency(heard), *amplitude(heard)) == pytest.approx((2000, 0.2, 0.2), rel=0.01)
