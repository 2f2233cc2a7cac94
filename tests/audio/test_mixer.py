import numpy as np
import pytest
import soundfile
from audio.hearing import (
    RATE,
    amplitude,
    artefacts_db,
    clicks,
    frequency,
    level_at,
    run,
    sine,
    steady,
    studio,
    tone,
)

from ecs_aircraft.audio import Clip, Ear, Mixer, Recorder, Silent


def test_a_mono_clip_reaches_both_ears_at_its_volume():
    mixer = studio()
    mixer.play(tone(level=0.5), group="Engine", volume=0.1, loop=True)
    assert amplitude(steady(mixer)) == pytest.approx([0.05, 0.05], rel=0.002)


@pytest.mark.parametrize(
    ("clip_rate", "rate"), [(44100, 44100), (48000, 44100), (22050, 48000), (11025, 44100)]
)
def test_resampling_artefacts_are_60_db_down_at_every_pitch(clip_rate, rate):
    clip = tone(5000, 0.2, clip_rate)
    for pitch in [*np.geomspace(0.3, 4, 23), 0.75, 1, 2, 3]:
        mixer = studio(rate)
        mixer.play(clip, group="Engine", pitch=pitch, loop=True)
        heard = steady(mixer, 0.1)
        assert artefacts_db(heard, 5000 * pitch, rate) < -60, pitch
        assert amplitude(heard) == pytest.approx([0.5, 0.5], rel=0.01), pitch


@pytest.mark.parametrize("pitch", [1.6, 2, 3.3, 4])
def test_what_a_high_pitch_pushes_beyond_hearing_does_not_alias(pitch):
    mixer = studio()
    mixer.play(Clip(0.4 * (sine(1000) + sine(15000)), RATE), group="Engine", pitch=pitch, loop=True)
    assert artefacts_db(steady(mixer), 1000 * pitch) < -60


@pytest.mark.parametrize("fps", [4, 30, 144, 1000])
def test_a_loop_is_unbroken_at_any_frame_rate(fps):
    mixer = studio()
    mixer.play(tone(1000, 0.05), group="Engine", pitch=1.37, loop=True)
    run(mixer, 0.25, fps)
    assert artefacts_db(run(mixer, 0.5, fps), 1370) < -60


@pytest.mark.parametrize("loop", [False, True])
def test_a_long_clip_of_an_odd_length_is_clean_throughout(loop):
    frames = 200_003
    mixer = studio()
    mixer.play(Clip(0.5 * np.sin(np.pi * 40_000 * np.arange(frames) / frames), RATE), group="Wind", loop=loop)
    heard = run(mixer, 5 if loop else 4.5, fps=2)[4410:, 0]
    step = np.pi * 40_000 / frames
    assert np.abs(heard[:-2] + heard[2:] - 2 * np.cos(step) * heard[1:-1]).max() < 1e-3
    assert amplitude(heard) == pytest.approx(0.5, rel=0.002)


def test_pitch_zero_is_silent():
    mixer = studio()
    voice = mixer.play(tone(), group="Engine", loop=True)
    assert steady(mixer).any()
    voice.pitch = 0
    assert not steady(mixer).any()


CHANGES = {
    "stop": lambda mixer, voice: voice.stop(),
    "volume": lambda mixer, voice: setattr(voice, "volume", 0.1),
    "pitch": lambda mixer, voice: setattr(voice, "pitch", 0.4),
    "no pitch": lambda mixer, voice: setattr(voice, "pitch", 0),
    "position": lambda mixer, voice: setattr(voice, "position", (-300, 0)),
    "mute": lambda mixer, voice: setattr(mixer.groups["Engine"], "muted", True),
    "pause": lambda mixer, voice: setattr(mixer, "paused", True),
    "filter": lambda mixer, voice: setattr(mixer.listener, "cutoff", 200),
    "one-shot": lambda mixer, voice: mixer.play(Clip(np.full(900, 0.4), RATE), group="Crash"),
    "overload": lambda mixer, voice: setattr(voice, "volume", 5),
}


@pytest.mark.parametrize("fps", [60, 2000])
@pytest.mark.parametrize("change", CHANGES)
def test_no_change_clicks(change, fps):
    mixer = studio()
    mixer.listener = Ear()
    voice = mixer.play(Clip(0.5 * np.roll(sine(441), 25), RATE), group="Engine", loop=True)
    before = run(mixer, 0.1, fps)
    CHANGES[change](mixer, voice)
    after = run(mixer, 0.1, fps)
    assert not np.allclose(after[-2000:], before[-2000:], atol=0.01) or change == "one-shot"
    assert not clicks(np.concatenate([np.zeros((2, 2)), before, after]))


def test_a_sweep_across_band_limited_copies_does_not_click():
    mixer = studio()
    voice = mixer.play(Clip(0.5 * sine(100) + 3e-4 * sine(21000), RATE), group="Engine", loop=True)
    for pitch in np.geomspace(0.8, 5, 60):
        voice.pitch = pitch
        mixer.update(1 / 60)
    assert not clicks(mixer.output.samples())
    assert np.abs(mixer.output.samples()).max() == pytest.approx(0.5, rel=0.005)


@pytest.mark.parametrize("output", [Recorder, Silent])
def test_a_one_shot_lasts_its_length_over_its_pitch(output):
    mixer = Mixer(output())
    voice = mixer.play(tone(seconds=0.25), group="Crash", pitch=0.5)
    for _ in range(29):
        mixer.update(1 / 60)
    assert voice.playing
    mixer.update(2 / 60)
    assert not voice.playing


def test_a_one_shot_keeps_its_attack():
    mixer = studio()
    mixer.play(tone(1000), group="Crash")
    assert np.abs(run(mixer, 1 / 30, fps=30)[:220]).max() == pytest.approx(0.5, rel=0.01)


def test_an_ended_voice_has_no_hold_on_the_next():
    mixer = studio()
    old = mixer.play(tone(seconds=0.05), group="Crash")
    run(mixer, 0.2)
    mixer.play(tone(), group="Crash", loop=True)
    old.volume = 0
    old.stop()
    assert amplitude(steady(mixer)) == pytest.approx([0.5, 0.5], rel=0.01)


def test_groups_have_their_own_volume_under_the_mixers():
    mixer = studio()
    mixer.volume = 0.5
    mixer.add_group("Radio").volume = 0.2
    mixer.groups["Wind"].muted = True
    for group, hertz in [("Engine", 300), ("Wind", 500), ("Radio", 700)]:
        mixer.play(tone(hertz), group=group, loop=True)
    heard = steady(mixer)
    assert [level_at(heard, hertz) for hertz in (300, 500, 700)] == pytest.approx([0.25, 0, 0.05], abs=1e-3)
    assert frequency(mixer.output.samples("Radio")) == pytest.approx(700, abs=1)
    assert not mixer.output.samples("Wind").any()


def test_a_pause_holds_loops_in_place_and_lets_one_shots_play_out():
    mixer = studio()
    mixer.play(Clip(np.linspace(0, 0.5, 2 * RATE), RATE), group="Engine", loop=True)
    mixer.play(tone(seconds=0.9), group="Crash")
    run(mixer, 0.5)
    mixer.paused = True
    assert amplitude(steady(mixer)) == pytest.approx([0.5, 0.5], rel=0.01)
    assert not steady(mixer).any()
    mixer.paused = False
    assert run(mixer, 0.1)[-1, 0] == pytest.approx(0.6 / 4, abs=0.005)


def test_the_limiter_keeps_the_sum_of_groups_from_clipping_without_distortion():
    mixer = studio()
    voices = [mixer.play(tone(level=0.9), group=group, loop=True) for group in mixer.groups]
    heard = steady(mixer)
    assert 0.95 < np.abs(mixer.output.samples()).max() < 1
    assert artefacts_db(heard, 440) < -50
    for voice in voices[1:]:
        voice.stop()
    run(mixer, 1.5)
    assert amplitude(steady(mixer)) == pytest.approx([0.9, 0.9], rel=0.002)


def test_the_limiter_catches_any_burst():
    mixer, random = studio(), np.random.default_rng(1)
    for _ in range(100):
        mixer.play(Clip(random.uniform(-1, 1, 300), RATE), group="Crash", volume=random.uniform(0, 20))
        mixer.update(random.uniform(0, 0.1))
    assert 0.9 < np.abs(mixer.output.samples()).max() < 1


def test_the_limiter_does_nothing_at_ordinary_levels():
    def heard(volume):
        mixer = studio()
        for group, hertz in zip(mixer.groups, (300, 470, 710), strict=True):
            mixer.play(tone(hertz, level=0.32), group=group, volume=volume)
        return run(mixer, 0.3)

    assert np.array_equal(heard(1), 8 * heard(1 / 8))


def test_the_recorder_renders_exactly_the_time_given():
    mixer = studio()
    for dt in [0, 1 / 144, 1e-7, 0.3, 0, *[1 / 144] * 143]:
        mixer.update(dt)
    assert mixer.output.samples().shape == (round(1.3 * RATE), 2)
    assert mixer.output.samples().dtype == np.float32


def test_the_recorder_lists_saves_and_clears(tmp_path):
    mixer, clip = studio(), tone()
    mixer.update(0.5)
    mixer.play(clip, group="Crash", position=(1, 2), volume=0.3, pitch=2, entity=7)
    mixer.update(0.1)
    [sound] = mixer.output.played
    assert (sound.entity, sound.group, sound.clip, sound.position) == (7, "Crash", clip, (1, 2))
    assert (sound.volume, sound.pitch, sound.time) == (0.3, 2, 0.5)
    mixer.output.save(tmp_path / "mix.wav")
    saved, rate = soundfile.read(tmp_path / "mix.wav")
    assert rate == RATE
    assert np.allclose(saved, mixer.output.samples(), atol=1e-4)
    mixer.output.clear()
    assert (mixer.output.played, len(mixer.output.samples())) == ([], 0)


def test_a_closed_mixer_is_silent_and_frees_its_output():
    with studio() as mixer:
        voice = mixer.play(tone(), group="Engine", loop=True)
        with pytest.raises(ValueError, match="serves another mixer"):
            Mixer(mixer.output)
    mixer.close()
    assert not voice.playing
    assert not mixer.play(tone(), group="Engine").playing
    assert len(run(mixer, 0.1)) == 0
    assert Mixer(mixer.output).output is mixer.output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "Music"}, "no group 'Music'; use one of Engine, Crash, Wind"),
        ({"volume": -1}, r"Voice\.volume .* got -1"),
        ({"pitch": np.nan}, r"Voice\.pitch .* got nan"),
        ({"position": (np.inf, 0)}, r"Voice\.position must be two finite numbers"),
    ],
)
def test_a_bad_value_is_an_error_and_plays_nothing(options, message):
    mixer = studio()
    with pytest.raises(ValueError, match=message):
        mixer.play(tone(), **{"group": "Engine"} | options)
    assert not run(mixer, 0.1).any()


def test_a_bad_setting_is_named_at_the_next_update():
    mixer = studio()
    with pytest.raises(ValueError, match=r"dt .* got -1"):
        mixer.update(-1)
    mixer.groups["Wind"].volume = np.nan
    with pytest.raises(ValueError, match=r"group Wind .* got nan"):
        mixer.update(0.1)
