"""A steady mix is played from what was rendered ahead. That must save work, and never be heard."""

import numpy as np
import pytest
from audio.hearing import RATE, amplitude, artefacts_db, clicks, frequency, level_at, sine, tone

from ecs_aircraft.audio import Clip, Ear
from ecs_aircraft.audio.dsp.resample import Resampler
from ecs_aircraft.audio.mix import Mix

pytest.importorskip("pygame", reason="needs pygame or pygame-ce")

CHANGES = {
    "volume": lambda mixer, voice: setattr(voice, "volume", 0.9),
    "pitch": lambda mixer, voice: setattr(voice, "pitch", 1.02),
    "stop": lambda mixer, voice: voice.stop(),
    "pause": lambda mixer, voice: setattr(mixer, "paused", True),
    "pan": lambda mixer, voice: setattr(voice, "position", (9, 0)),
    "filter": lambda mixer, voice: setattr(mixer.listener, "cutoff", 300),
    "one-shot": lambda mixer, voice: mixer.play(tone(200, level=0.05), group="Crash"),
    "another loop": lambda mixer, voice: mixer.play(tone(200, level=0.05), group="Engine", loop=True),
}


def humming(device, hertz=440):
    device.open(buffer=512)
    mixer = device.mixer()
    mixer.listener = Ear()
    return mixer, mixer.play(tone(hertz, level=0.25), group="Engine", loop=True, position=(0, 0))


def heard_with_and_without(device, monkeypatch, scene):
    heard = []
    for looks_ahead in (True, False):
        if not looks_ahead:
            monkeypatch.setattr(Mix, "is_steady", lambda _: False)
        device.time = 0.0  # so that both round alike
        mixer, voice = humming(device)
        scene(mixer, voice)
        heard.append(device.heard())
        mixer.close()
    return heard


def test_a_steady_tone_is_clean_and_seldom_rendered(device, monkeypatch):
    mixer, voice = humming(device, 3000)
    voice.pitch = 1.37
    device.play(0.5, mixer)
    calls, mix = [], Resampler.mix
    monkeypatch.setattr(Resampler, "mix", lambda *args: calls.append(mix(*args)))
    device.play(1, mixer)
    assert artefacts_db(device.last(1), 3000 * 1.37) < -60
    assert 0 < len(calls) < 30  # of 60 frames, with the stall buffer's


@pytest.mark.parametrize("frames", [27, *(pytest.param(n, marks=pytest.mark.soak) for n in range(28, 47, 3))])
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_heard_as_soon_and_as_smoothly_as_with_no_look_ahead(device, monkeypatch, change, frames):
    def scene(mixer, voice):
        device.play(frames / 60, mixer)
        CHANGES[change](mixer, voice)
        device.play(0.12, mixer)

    ours, plain = heard_with_and_without(device, monkeypatch, scene)
    assert np.abs(ours - plain).max() < 0.002  # one frame's delay would give 0.02 or more
    assert not clicks(ours)


@pytest.mark.parametrize("fps", [60, *(pytest.param(n, marks=pytest.mark.soak) for n in (20, 144))])
def test_slow_drift_sudden_changes_and_hitches_never_click(device, fps):
    (mixer, voice), random = humming(device, 300), np.random.default_rng(1)

    def drift():
        voice.pitch *= 1 + random.uniform(0, 0.0005) + 0.01 * (random.random() < 0.04)
        voice.volume *= 1 - random.uniform(0, 0.004)

    for hitch in (0, 0.03, 0.07, 0.12):
        device.sleep(hitch)
        device.play(0.4, mixer, fps=fps, each_frame=drift)
    device.play(0.3, mixer, fps=fps)
    assert not clicks(device.heard())
    assert frequency(device.last(0.2)) == pytest.approx(300 * voice.pitch, rel=0.0015)
    assert amplitude(device.last(0.2)) == pytest.approx([0.25 * voice.volume] * 2, rel=0.015)


@pytest.mark.parametrize("stereo", [False, True])
def test_a_changing_crowd_keeps_its_level_and_its_one_shots_through_a_hitch(device, stereo):
    device.open(buffer=512)
    mixer, hertz = device.mixer(), 100 + 20 * np.arange(24)
    mixer.listener = Ear()
    samples = 0.02 * sine(100)
    clip = Clip(np.column_stack((samples, samples / 2)) if stereo else samples, RATE)
    voices = [mixer.play(clip, group="Engine", loop=True, position=(2 * k - 6, 35)) for k in range(24)]

    def waver():
        for voice, each in zip(voices, hertz, strict=True):
            voice.pitch = each / 100 * (1 + 0.002 * np.sin(device.time * 200))

    mixer.play(tone(60, seconds=3, level=0.01), group="Engine")
    hitch = device.play(0.9, mixer, each_frame=waver)
    for _ in range(3):  # so that a hitch also comes straight after a new stall buffer
        device.sleep(0.15)
        device.play(1 / 60, mixer, each_frame=waver)
    device.play(0.2, mixer, each_frame=waver)
    before, during = device.heard(hitch - 0.2, hitch), device.heard(hitch + 0.05, hitch + 0.15)
    assert during.std(axis=0) == pytest.approx(before.std(axis=0), rel=0.1)
    assert level_at(during, 60) == pytest.approx(level_at(before, 60), rel=0.1)
    assert level_at(during, hertz[-1]) < level_at(before, hertz[-1]) / 10  # the furthest has been left out
    assert not clicks(device.heard(0.3))


def crowd_of(device, pitch_at):
    """24 tones, and a function for each frame that multiplies their pitches by `pitch_at(seconds so far)`."""
    device.open(buffer=512)
    mixer, clip, began = device.mixer(), Clip(0.02 * sine(100), RATE), device.time
    voices = [mixer.play(clip, group="Engine", loop=True, volume=1 - k / 50) for k in range(24)]

    def retune():
        for k, voice in enumerate(voices):
            voice.pitch = (1 + k / 5) * pitch_at(device.time - began)

    return mixer, retune


def wavering(time):
    return 1 + 0.002 * np.sin(time * 200)


def drifting(time):
    return 1 + 0.01 * time  # too little to notice from one frame to the next


@pytest.mark.parametrize("pitch_at", [wavering, drifting])
def test_a_changing_crowds_stall_buffer_is_rendered_a_little_at_a_time(device, monkeypatch, pitch_at):
    mixer, retune = crowd_of(device, pitch_at)
    device.play(0.3, mixer, each_frame=retune)
    lengths, preview = [], Mix.preview

    def noted(mix, frames, *args, **options):
        lengths.append(frames / RATE)
        return preview(mix, frames, *args, **options)

    monkeypatch.setattr(Mix, "preview", noted)
    device.play(1.2, mixer, each_frame=retune)
    assert 0 < max(lengths) < 0.12
    assert not clicks(device.last(1.2))


def test_a_crowd_that_has_settled_is_seldom_rendered(device, monkeypatch):
    mixer, retune = crowd_of(device, lambda time: wavering(min(time, 0.4)))
    device.play(1, mixer, each_frame=retune)
    calls, render = [], Mix.render
    monkeypatch.setattr(Mix, "render", lambda *args: calls.append(None) or render(*args))
    device.play(1, mixer, each_frame=retune)
    assert 0 < len(calls) < 8
    assert not clicks(device.last(1.7))
    assert level_at(device.last(1), 560 * wavering(0.4)) == pytest.approx(0.02 * (1 - 23 / 50), rel=0.1)


@pytest.mark.parametrize(
    ("frames", "fps"),
    [
        (10, 60),
        *(pytest.param(n, fps, marks=pytest.mark.soak) for n in range(11, 17) for fps in (20, 60, 144)),
    ],
)
@pytest.mark.parametrize("frames_before", [1, 12])
def test_a_one_shot_plays_unbroken_through_the_slices_of_a_stall_buffer(device, frames, fps, frames_before):
    mixer, retune = crowd_of(device, wavering)
    device.play(0.3 + frames / fps, mixer, fps=fps, each_frame=retune)
    level = device.last(0.2).std()
    mixer.play(tone(1500, seconds=3, level=0.02), group="Engine")
    mixer.play(tone(2100, seconds=3, level=0.02), group="Crash")  # a group that was silent
    hitch = device.play(frames_before / fps, mixer, fps=fps, each_frame=retune)
    device.sleep(0.15)
    device.play(0.2, mixer, fps=fps, each_frame=retune)
    during = device.heard(hitch + 0.08, hitch + 0.22)
    assert [level_at(during, hertz) for hertz in (1500, 2100)] == pytest.approx([0.02, 0.02], rel=0.03)
    assert during.std() > 0.9 * level
