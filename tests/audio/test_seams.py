"""Loops from real recordings: cut anywhere, padded by an encoder, or with loop points."""

import io
import struct

import numpy as np
import pytest
import soundfile
from audio.hearing import RATE, artefacts_db, frequency, run, sine, studio

from ecs_aircraft.audio import Clip, clips
from ecs_aircraft.audio.mp3 import _frames

NOISE = np.random.default_rng(1).normal(0, 0.1, 4 * RATE)


def looped(clip, seconds, pitch=1):
    mixer = studio()
    mixer.play(clip, group="Engine", loop=True, pitch=pitch)
    return run(mixer, seconds, fps=10)


def quietest(samples, size=441):
    """The lowest peak of any stretch of this size."""
    return np.abs(samples[: len(samples) // size * size]).reshape(-1, size).max(axis=1).min()


def encoded(samples, rate=RATE, format="WAV", **options):
    soundfile.write(file := io.BytesIO(), samples, rate, format=format, **options)
    return file.getvalue()


def headerless_mp3(samples, rate=RATE):
    first, *rest = _frames(encoded(samples, rate, "MP3"))
    assert b"Xing" in first or b"Info" in first
    return b"".join(rest)


def with_loop(wav, start, last, loops=1):
    wav += (
        b"LIST\3\0\0\0odd\0" + b"smpl" + struct.pack("<16I", 60, *[0] * 7, loops, 0, 0, 0, start, last, 0, 0)
    )
    return io.BytesIO(wav[:4] + struct.pack("<I", len(wav) - 8) + wav[8:])


@pytest.mark.parametrize(("hertz", "frames"), [(100, 11_135), (100, 11_026), (37, 9000), (401, 2000)])
def test_a_tone_cut_in_mid_wave_loops_cleanly(hertz, frames):
    heard = looped(Clip(0.5 * sine(hertz)[:frames], RATE), 1, pitch=0.8)[4410:, 0]
    step = 2 * np.pi * 0.8 * hertz / RATE
    assert np.abs(heard[:-2] + heard[2:] - 2 * np.cos(step) * heard[1:-1]).max() < 5e-4
    assert quietest(heard, 1500) > 0.49


def test_a_click_in_one_channel_is_repaired_and_the_two_stay_together():
    heard = looped(Clip(0.5 * np.column_stack([sine(200, 0.25), sine(301, 0.25)]), RATE), 0.7)
    assert np.abs(np.diff(heard, 2, axis=0)).max() < 2e-3


@pytest.mark.parametrize("frames", [20_011, 23_456, 30_303])
def test_a_rumble_cut_anywhere_has_no_step_at_its_seam(frames):
    samples = np.convolve(clips.PISTON.samples[: frames + 40], np.hanning(41) / 20, "valid")
    bend = np.abs(np.diff(looped(Clip(samples, RATE), 1.5)[:, 0], 2))
    assert bend.max() < 1.2 * np.abs(np.diff(samples, 2)).max()


BEEP = np.r_[sine(441, 0.1), np.zeros(4410)]
SEAMLESS = {
    "tone": 0.5 * sine(440, 0.2),
    "noise": np.convolve(np.tile(NOISE[:8820], 2), np.hanning(21) / 10)[4410:13230],
    "beep then silence": 0.5 * BEEP,
    "silence on both sides": 0.5 * np.roll(BEEP, 1500),
    "square wave": np.convolve(np.sign(sine(50, 0.4) + 1e-9), np.hanning(9) / 8)[4414:13234],
}


@pytest.mark.parametrize("name", SEAMLESS)
def test_a_seamless_loop_is_left_exactly_as_it_is(name):
    samples = SEAMLESS[name]
    heard = looped(Clip(samples, RATE), 0.6)[8820:, 0]
    assert np.abs(heard - np.tile(samples, 2)).max() < 3e-4


def test_a_wav_plays_its_intro_and_then_repeats_between_its_loop_points():
    samples = 0.5 * np.r_[sine(300, 0.2), sine(441, 0.1), sine(2000, 0.1)]
    clip = Clip.load(with_loop(encoded(samples), 8820, 13229))
    assert clip.loop_points == (8820, 13230)
    heard = looped(clip, 1)
    assert frequency(heard[:8000]) == pytest.approx(300, abs=2)
    assert artefacts_db(heard[9000:], 441) < -60
    mixer = studio()
    mixer.play(clip, group="Crash")
    assert frequency(run(mixer, 0.4)[-4000:]) == pytest.approx(2000, abs=2)


def test_loop_points_in_mid_wave_are_repaired_too():
    heard = looped(Clip(0.5 * sine(100), RATE, loop_points=(5000, 12_345)), 1)[:, 0]
    assert np.abs(np.diff(heard, 2)).max() < 5e-4


@pytest.mark.parametrize(
    ("stated", "found"),
    [((100, 4410), (100, 4410)), ((9000, 9900), None), ((0, 0), None), ((5, 99, 0), None)],
)
def test_loop_points_that_a_file_gets_wrong_are_cut_to_fit_or_ignored(stated, found):
    assert Clip.load(with_loop(encoded(sine(440, 0.1)), *stated)).loop_points == found


def test_bad_loop_points_are_an_error():
    with pytest.raises(ValueError, match=r"loop_points of clip .* 100 frames, got \(50, 101\)"):
        Clip(np.zeros(100), RATE, loop_points=(50, 101))


@pytest.mark.parametrize("rate", [44100, 22050])
@pytest.mark.parametrize(
    "encode", [headerless_mp3, lambda *sound: encoded(*sound, "MP3")], ids=["bare", "tagged"]
)
def test_an_mp3_loops_with_no_gap(encode, rate):
    clip = Clip.load(io.BytesIO(encode(0.5 * sine(441, 0.7, rate), rate)))
    assert quietest(looped(clip, 1.6)[4410:, 0], 100) > 0.45


def test_an_mp3s_own_silence_is_kept():
    clip = Clip.load(io.BytesIO(headerless_mp3(np.r_[0.5 * sine(441, 0.4), np.zeros(13230)])))
    assert clip.loop_points is None


ID3 = b"ID3\3\0\0\0\0\1\0" + b"\xff\xfb\x90\0" * 32
"""A tag of 128 bytes that look like frames, as a cover picture's can."""


@pytest.mark.parametrize(("rate", "channels"), [(44100, 1), (48000, 2), (22050, 2), (8000, 1)])
@pytest.mark.parametrize(
    ("before", "after"), [(b"", b""), (ID3, b"TAG" + bytes(125))], ids=["bare", "tagged"]
)
def test_a_variable_rate_mp3_with_no_header_is_loaded_whole(rate, channels, before, after):
    samples = np.r_[3 * NOISE[: rate // 5], 0.3 * sine(300, 0.8, rate)][:, None].repeat(channels, axis=1)
    clip = Clip.load(io.BytesIO(before + headerless_mp3(samples, rate) + after))
    assert 1 <= clip.duration < 1 + 3500 / rate
    assert frequency(clip.samples[-rate // 2 :], rate) == pytest.approx(300, abs=2)
