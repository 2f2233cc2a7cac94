"""However long a clip is, its waves take little work in any frame, and bounded memory."""

import tracemalloc

import numpy as np
import pytest
from audio.hearing import RATE, clicks, level_at, run, sine, studio
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_aircraft.audio import Clip, Preloader, budget
from ecs_aircraft.audio.dsp import wave_cache
from ecs_aircraft.audio.dsp.wave import Wave

HISS = np.random.default_rng(1).uniform(-0.3, 0.3, 30 * RATE).astype(np.float32)


def keep_no_tables(patch):
    for name in "TABLE_MEMORY", "LEAST_TABLE_MEMORY", "CROWD_MEMORY":
        patch.setattr(wave_cache, name, 0)


@pytest.fixture
def work(monkeypatch):
    """The cost of each page, as it is made."""
    costs, oversample = [], Wave._oversample
    monkeypatch.setattr(
        Wave, "_oversample", lambda wave, page: costs.append(wave.page_cost) or oversample(wave, page)
    )
    return costs


@pytest.mark.parametrize("voices", [1, pytest.param(12, marks=pytest.mark.soak)])
def test_no_frame_does_more_than_its_budget_of_work_and_every_voice_comes_in(device, work, voices):
    device.open(buffer=2048)
    mixer, clip, most = device.mixer(), Clip(HISS, RATE), 0
    mixer.prepare(clip, loop=True)
    loops = mixer.loops("Engine", scatter=True)
    loops.assign(range(voices), [clip] * voices)
    for frame in range(80):
        loops.set(volume=0.2, pitch=min(0.5 + frame / 50, 1.1), brightness=0.5 if frame < 10 else 1)
        device.play(1 / 60, mixer)
        most = max(most, sum(work))
        work.clear()
    assert 0 < most <= budget.PER_UPDATE
    # Above pitch 1 the top third of the hiss is filtered away, as it would alias.
    assert device.last(0.1).std() == pytest.approx(0.2 * voices**0.5 * HISS.std() * 0.82, rel=0.06)


def test_a_loop_that_waits_for_its_waves_comes_in_and_changes_without_a_click(device):
    device.open(buffer=2048)
    mixer, clip = device.mixer(), Clip(0.02 * sine(100, 20) + 1e-5 * sine(21_000, 20), RATE)
    voices = [mixer.play(clip, group="Engine", loop=True, pitch=pitch) for pitch in (1, 2, 3, 4, 5)]
    device.play(0.4, mixer)
    voices[0].pitch = 1.4
    device.play(0.4, mixer)
    assert [level_at(device.last(0.25), hertz) for hertz in (140, 200, 500)] == pytest.approx(
        [0.02] * 3, rel=0.02
    )
    assert not clicks(device.heard())


def test_a_prepared_one_shot_has_nothing_to_make_when_it_begins(device, work):
    device.open(buffer=2048)
    mixer, clip = device.mixer(), Clip(HISS, RATE)
    mixer.prepare(clip)
    device.play(0.1, mixer)
    assert work
    work.clear()
    mixer.play(clip, group="Crash")
    mixer.update(1 / 60)
    assert not work


@pytest.mark.parametrize("rate", [RATE, 11_025])
def test_a_clip_takes_at_most_eight_times_its_size_however_it_is_played(rate):
    mixer = studio()
    tracemalloc.start()
    try:
        clip = Clip(HISS, rate)
        loops = mixer.loops("Engine", scatter=True)
        loops.assign(range(4), [clip] * 4)
        mixer.play(clip, group="Crash")
        for brightness in np.linspace(0, 1, 5):
            loops.set(volume=0.1, pitch=[0.5, 1.2, 1.9, 3], brightness=brightness)
            assert run(mixer, 1 / 30).any()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * clip.samples.nbytes


@settings(max_examples=15)
@given(
    frames=st.integers(200, 20_000),
    start=st.sampled_from([0, 0.3, 0.9]),
    pitch=st.floats(0.5, 6),
    loop=st.booleans(),
)
def test_a_wave_too_large_to_keep_sounds_the_same(frames, start, pitch, loop):
    def heard():
        mixer = studio()
        clip = Clip(HISS[:frames], RATE, loop_points=(int(start * frames), frames))
        mixer.play(clip, group="Engine", loop=loop, pitch=pitch)
        return run(mixer, 0.4, fps=10)

    kept = heard()
    with pytest.MonkeyPatch.context() as patch:
        keep_no_tables(patch)
        assert np.array_equal(heard(), kept)
    assert kept.any()


def test_a_wave_too_large_to_keep_holds_only_what_is_about_to_play(monkeypatch):
    keep_no_tables(monkeypatch)
    mixer, clip = studio(), Clip(HISS, RATE)
    mixer.play(clip, group="Engine")
    run(mixer, 3, fps=10)
    [wave] = clip.waves.get(loop=False)
    [unplayed] = Clip(HISS, RATE).waves.get(loop=False)
    assert wave.missing_pages(0, 2.5) == unplayed.missing_pages(0, 2.5) != []
    assert wave.missing_pages(2.95, 0.1) == []


def test_a_preloader_prepares_each_clip_of_a_column_once(device, work):
    device.open(buffer=2048)
    mixer, (a, b, c) = device.mixer(), (Clip(HISS[:RATE], RATE) for _ in range(3))
    preloader, made = Preloader(mixer), []
    for column in ([a, None, (a, b)], [(b,), a, a], [c, a]):
        preloader.update(np.fromiter(column, object))
        device.play(0.2, mixer)
        made.append(len(work))
        work.clear()
    assert made == [2 * made[2], 0, made[2]] != [0, 0, 0]
