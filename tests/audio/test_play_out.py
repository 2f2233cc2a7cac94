"""A one-shot that is due plays to its end, whatever becomes of the game loop."""

import numpy as np
import pytest
from audio.hearing import RATE, amplitude, clicks, level_at, run, studio, tone

from ecs_aircraft.audio import Ear


def sounding_seconds(samples, level=0.5):
    """For how long a tone is at this level."""
    peaks = np.abs(samples[: len(samples) // 147 * 147, 0]).reshape(-1, 147).max(axis=1)
    return np.count_nonzero(peaks > 0.9 * level) * 147 / RATE


@pytest.fixture
def mixer(device):
    device.open()
    mixer = device.mixer()
    device.play(0.1, mixer)
    return mixer


@pytest.mark.parametrize(("next_update", "frames"), [(False, 1), (False, 20), (True, 1), (True, 2)])
def test_a_one_shot_plays_whole_after_the_last_update_and_a_loop_fades(device, mixer, next_update, frames):
    mixer.play(tone(200, level=0.02), group="Crash", loop=True)
    device.play(0.1, mixer)
    mixer.play(tone(880, 0.75), group="Crash", pitch=0.5, next_update=next_update)
    stopped = device.play(frames / 60, mixer)
    device.sleep(1.8)
    assert sounding_seconds(device.heard()) == pytest.approx(1.5, abs=0.02)
    assert not clicks(device.heard())
    assert level_at(device.heard(stopped + 0.6, stopped + 1), 200) < 1e-4


@pytest.mark.soak
def test_a_one_shot_longer_than_all_that_is_queued_plays_whole(device):
    device.open(buffer=8192)
    mixer = device.mixer()
    mixer.play(tone(seconds=10), group="Crash")
    mixer.update(1 / 60)
    device.sleep(10.5)
    assert sounding_seconds(device.heard()) == pytest.approx(10, abs=0.02)
    assert not clicks(device.heard())


def test_what_is_played_out_keeps_its_distance_pan_and_filter(device, mixer):
    mixer.listener = Ear(cutoff=500)
    mixer.play(tone(500), group="Crash", position=(-300, 0), next_update=True)
    mixer.update(1 / 60)
    device.sleep(0.8)
    assert amplitude(device.last(0.2)) == pytest.approx(np.array([0.05, 0.0125]) / 2**0.5, rel=0.03)


@pytest.mark.parametrize("next_update", [False, True])
@pytest.mark.parametrize("stall", [0.15, 0.4, 1.2])
def test_a_game_that_comes_back_hears_no_part_twice(device, mixer, stall, next_update):
    mixer.play(tone(seconds=0.8), group="Crash", next_update=next_update)
    mixer.update(1 / 60)
    device.sleep(stall)
    device.play(max(1.2 - stall, 0.3), mixer, fps=30)
    assert sounding_seconds(device.heard()) == pytest.approx(0.78, abs=0.04)
    assert not clicks(device.heard())


@pytest.mark.parametrize("hitch", [0.4, 2])
def test_a_one_shot_at_the_end_of_a_very_long_last_frame_plays_whole(device, mixer, hitch):
    device.sleep(hitch)
    mixer.play(tone(seconds=0.5), group="Crash", next_update=True)
    mixer.update(hitch)
    device.sleep(1)
    assert sounding_seconds(device.heard()) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("silence", ["stop", "mute"])
def test_a_silenced_one_shot_is_not_played_out(device, mixer, silence):
    voice = mixer.play(tone(seconds=2), group="Crash")
    device.play(0.1, mixer)
    voice.stop() if silence == "stop" else setattr(mixer.groups["Crash"], "muted", True)
    silenced = device.play(1 / 60, mixer)
    device.sleep(0.8)
    assert not device.heard(silenced + 0.1).any()


def test_closing_stops_what_is_being_played_out(device, mixer):
    mixer.play(tone(seconds=3), group="Crash", next_update=True)
    mixer.update(1 / 60)
    device.sleep(0.4)
    assert sounding_seconds(device.heard()) > 0.2
    mixer.close()
    device.sleep(0.2)
    assert not device.last(0.2).any()
    assert not clicks(device.heard())


def test_a_recorder_takes_next_update_as_a_play_one_frame_later():
    early, late, clip = studio(), studio(), tone(seconds=0.1)
    voice = early.play(clip, group="Crash", entity=3, next_update=True)
    for mixer in early, late:
        assert not run(mixer, 1 / 60).any()
        assert mixer.output.played == mixer.audible == []
    assert voice.playing
    late.play(clip, group="Crash", entity=3)
    assert np.array_equal(run(early, 0.2), run(late, 0.2))
    assert early.output.played == late.output.played != []


def test_a_one_shot_stopped_before_its_update_is_never_played():
    mixer = studio()
    voice = mixer.play(tone(), group="Crash", next_update=True)
    mixer.update(1 / 60)
    voice.stop()
    assert not run(mixer, 0.1).any()
    assert mixer.output.played == []


def test_next_update_is_refused_for_a_loop():
    with pytest.raises(ValueError, match="next_update is for one-shots"):
        studio().play(tone(), group="Crash", loop=True, next_update=True)
