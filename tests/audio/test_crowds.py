import tracemalloc

import numpy as np
import pytest
from audio.hearing import (
    RATE,
    amplitude,
    centroid,
    clicks,
    frequency,
    level_at,
    run,
    sine,
    steady,
    studio,
    tone,
)

from ecs_aircraft.audio import Clip, Ear, LayeredClip, clips

RAMP = Clip(np.linspace(0, 0.5, 2 * RATE), RATE)
"""Its value tells how far it has played: a quarter for each second."""


def crowd(mixer, count, clip, **options):
    loops = mixer.loops("Engine", **options)
    loops.assign(range(count), [clip] * count)
    return loops


def test_the_most_audible_are_mixed():
    mixer = studio()
    mixer.listener = Ear()
    distance = np.random.default_rng(1).permutation(2000) * 10.0 + 100
    position = np.column_stack([0 * distance, distance])
    crowd(mixer, 2000, tone(100)).set(volume=0.1, pitch=np.minimum(distance / 50, 20), position=position)
    heard = steady(mixer, 0.5)
    assert sorted(voice.position[1] for voice in mixer.audible) == list(range(100, 420, 10))
    assert level_at(heard, 820) == pytest.approx(0.05 * 30 / 410, rel=0.02)
    assert level_at(heard, 840) < 1e-5
    nearest = max(mixer.audible, key=lambda voice: voice.gain)
    assert (nearest.group, nearest.gain, nearest.pitch) == ("Engine", pytest.approx(0.03), 2)


def test_a_quiet_clip_counts_as_less_audible():
    mixer = studio(max_voices=1)
    mixer.play(tone(300, level=0.01), group="Engine", loop=True)
    mixer.play(tone(500, level=0.9), group="Engine", loop=True, volume=0.2)
    assert frequency(steady(mixer)) == pytest.approx(500, abs=1)


def test_one_that_is_not_mixed_keeps_its_place_and_fades_in():
    mixer = studio(max_voices=1)
    loud = mixer.play(tone(level=0.9), group="Wind", loop=True)
    mixer.play(RAMP, group="Engine", loop=True, pitch=1.5)
    run(mixer, 0.9)
    assert not mixer.output.samples("Engine").any()
    loud.stop()
    assert run(mixer, 0.1)[-1, 0] == pytest.approx(1.5 / 4, abs=0.002)
    assert not clicks(mixer.output.samples("Engine"))


def test_near_equals_do_not_take_turns():
    mixer = studio(max_voices=1)
    loops = crowd(mixer, 2, tone())
    for frame in range(20):
        loops.set(volume=[1, 0.95 + 0.1 * (frame % 2)], pitch=[1, 2])
        mixer.update(1 / 60)
        assert [voice.pitch for voice in mixer.audible] == [1]


def test_a_faint_nearby_crash_is_not_lost_to_distant_engines():
    mixer = studio()
    mixer.listener = Ear()
    crowd(mixer, 1000, tone(200), scatter=True).set(volume=0.1, position=(0, 300))
    run(mixer, 0.1)
    mixer.play(tone(3000), group="Crash", position=(0, 5), volume=0.002)
    assert level_at(steady(mixer), 3000) == pytest.approx(0.001, rel=0.02)
    assert len(mixer.audible) == 32


def test_a_loop_plays_on_when_others_come_and_go():
    mixer = studio()
    loops = mixer.loops("Engine")
    loops.assign([9, 5], [tone(), RAMP])
    loops.set(volume=1)
    run(mixer, 0.5)
    loops.assign([5, 2], [RAMP, RAMP])
    loops.set(volume=[1, 0.5])
    assert run(mixer, 0.5)[-1, 0] == pytest.approx(1 / 4 + 0.5 * 0.5 / 4, abs=0.002)
    assert not clicks(mixer.output.samples())
    assert [(sound.entity, sound.time) for sound in mixer.output.played] == [
        (9, 0),
        (5, 0),
        (2, pytest.approx(0.5)),
    ]


def test_scattered_loops_do_not_add_up_as_one():
    mixer = studio()
    crowd(mixer, 16, clips.WIND, scatter=True).set(volume=0.05)
    assert steady(mixer, 1).std() == pytest.approx(16**0.5 * 0.05 * clips.WIND.samples.std(), rel=0.15)


def test_less_brightness_takes_treble_and_keeps_the_level():
    def heard(brightness):
        mixer = studio()
        crowd(mixer, 1, clips.PISTON).set(volume=0.5, brightness=brightness)
        return steady(mixer, 1.6)

    dull, half, bright = heard(0), heard(0.5), heard(1)
    assert centroid(dull) < centroid(half) < 0.8 * centroid(bright)
    assert amplitude(dull) == pytest.approx(amplitude(bright), rel=0.05)
    assert amplitude(half) == pytest.approx(amplitude(bright), rel=0.1)


def test_a_change_of_brightness_does_not_click():
    mixer = studio()
    loops = crowd(mixer, 1, Clip(0.5 * sine(100) + 0.2 * sine(500), RATE))
    for brightness in [1, 0, 1, *np.linspace(1, 0, 20)]:
        loops.set(volume=1, brightness=brightness)
        mixer.update(1 / 60)
    assert level_at(steady(mixer), 500) < 0.1
    assert not clicks(mixer.output.samples())


def test_a_bad_figure_is_an_error_that_names_its_loop():
    loops = studio().loops("Engine")
    loops.assign([7, 8], [RAMP, RAMP])
    with pytest.raises(ValueError, match="pitch of loop 8 must be from 0 to 64, got nan"):
        loops.set(volume=1, pitch=[1, np.nan])
    with pytest.raises(ValueError, match="key is repeated"):
        loops.assign([7, 7], [RAMP, RAMP])


@pytest.mark.soak
def test_sounds_that_have_ended_leave_nothing_behind():
    mixer, clip = studio(), tone(seconds=0.02)
    loops = mixer.loops("Engine")

    def memory_after(frames):
        for frame in frames:
            mixer.play(clip, group="Crash")
            loops.assign(range(frame, frame + 5), [clip] * 5)
            loops.set(volume=0.1)
            mixer.update(0.01)
            mixer.output.clear()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = memory_after(range(300)), memory_after(range(300, 900))
    finally:
        tracemalloc.stop()
    assert late - early < 40_000


def test_a_first_layered_loop_that_is_not_heard_leaves_the_others_playing():
    mixer = studio()
    crowd(mixer, 2, tone()).set(volume=0.1)
    before = amplitude(steady(mixer))
    crowd(mixer, 1, LayeredClip(clips.PISTON_LAYERS)).set(volume=0, rpm=900)
    assert amplitude(steady(mixer)) == pytest.approx(before, rel=0.01)
