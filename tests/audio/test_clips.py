import io
import os
import pickle

import numpy as np
import pytest
import soundfile
from audio.hearing import amplitude, frequency, run, sine, steady, studio

from ecs_aircraft.audio import Clip


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("container", "encoding", "rate"),
    [
        ("WAV", "PCM_U8", 8000),
        ("WAV", "PCM_16", 22050),
        ("WAV", "PCM_24", 96000),
        ("WAV", "PCM_32", 11025),
        ("WAV", "FLOAT", 44100),
        ("WAV", "DOUBLE", 192000),
        ("FLAC", "PCM_24", 48000),
        ("OGG", "VORBIS", 32000),
        ("OGG", "OPUS", 48000),
        ("MP3", "MPEG_LAYER_III", 44100),
    ],
)
def test_any_file_plays_at_true_pitch_and_level(tmp_path, container, encoding, rate, channels):
    samples = np.column_stack([0.5 * sine(440, 0.5, rate), 0.25 * sine(660, 0.5, rate)])[:, :channels]
    soundfile.write(tmp_path / "sound", samples, rate, encoding, format=container)
    mixer = studio()
    mixer.play(tmp_path / "sound", group="Crash")
    heard = steady(mixer)
    assert frequency(heard[:, 0]) == pytest.approx(440, rel=0.002)
    assert frequency(heard[:, 1]) == pytest.approx(440 if channels == 1 else 660, rel=0.002)
    assert amplitude(heard) == pytest.approx([0.5, 0.5 if channels == 1 else 0.25], rel=0.03)


@pytest.mark.parametrize("name", ["mötor 発動機.wav", "engine.raw", "engine.mp3", ".wav", "a%20b #1.WAV"])
def test_the_name_of_a_file_does_not_matter(tmp_path, name):
    soundfile.write(tmp_path / "made.wav", sine(440, 0.1), 44100)
    assert Clip.load((tmp_path / "made.wav").rename(tmp_path / name)).duration == pytest.approx(0.1)


def test_an_open_file_is_read_and_left_open(tmp_path):
    soundfile.write(tmp_path / "engine.flac", sine(440, 0.1), 44100)
    with open(tmp_path / "engine.flac", "rb") as file:
        clip = Clip.load(file)
        assert not file.closed
    assert clip.name.endswith("engine.flac")
    assert np.array_equal(clip.samples, Clip.load(tmp_path / "engine.flac").samples)
    assert np.array_equal(
        clip.samples, Clip.load(io.BytesIO((tmp_path / "engine.flac").read_bytes())).samples
    )
    with pytest.raises(TypeError, match='opened with mode "rb"'):
        Clip.load(io.StringIO())


def test_a_pickled_clip_takes_its_samples_and_nothing_more():
    mixer, clip = studio(), Clip(sine(5000), 44100, "whine", loop_points=(441, 882))
    mixer.play(clip, group="Engine", loop=True)
    run(mixer, 0.1)
    assert len(pickle.dumps(clip)) < clip.samples.nbytes + 500
    loaded = pickle.loads(pickle.dumps(clip))
    assert (loaded.name, loaded.rate, loaded.loop_points) == ("whine", 44100, (441, 882))
    assert np.array_equal(loaded.samples, clip.samples)


def test_a_surround_file_is_mixed_to_mono(tmp_path):
    soundfile.write(tmp_path / "six.wav", np.full((100, 6), 0.5), 44100)
    assert Clip.load(tmp_path / "six.wav").samples == pytest.approx(np.full(100, 0.5))


def test_a_file_is_decoded_once_until_it_changes(tmp_path):
    path = tmp_path / "engine.wav"
    soundfile.write(path, sine(440, 0.1), 44100)
    assert Clip.load(path) is Clip.load(os.path.join(tmp_path, ".", "engine.wav"))
    soundfile.write(path, sine(440, 0.2), 44100)
    assert Clip.load(path).duration == pytest.approx(0.2)


@pytest.mark.parametrize("content", [b"", b"not a sound at all" * 20, b"RIFF\x24\0\0\0WAVEfmt "])
def test_a_corrupt_file_is_an_error_that_names_it(tmp_path, content):
    (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(ValueError, match=r"bad\.wav is empty, corrupt or not a sound file"):
        Clip.load(tmp_path / "bad.wav")


def test_a_missing_file_is_an_error_that_names_it(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.wav"):
        Clip.load(tmp_path / "gone.wav")


@pytest.mark.parametrize(("samples", "message"), [([], "is empty"), ([0, np.nan], "not finite, at frame 1")])
def test_a_file_with_no_usable_samples_is_an_error(tmp_path, samples, message):
    soundfile.write(tmp_path / "odd.wav", np.array(samples, float), 44100, "FLOAT")
    with pytest.raises(ValueError, match=rf"odd\.wav .*{message}"):
        Clip.load(tmp_path / "odd.wav")


def test_a_file_over_five_minutes_is_refused_from_its_header(tmp_path):
    path = tmp_path / "long.flac"
    soundfile.write(path, np.zeros(301 * 8000, np.int16), 8000)
    path.write_bytes(path.read_bytes()[:400])  # the header is all that is left to go by
    with pytest.raises(ValueError, match=r"long\.flac lasts 301\.0 s"):
        Clip.load(path)


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        ([], 44100, "is empty"),
        ([0, np.inf], 44100, "not finite"),
        (np.zeros((2, 100)), 44100, r"\[frames, 2\], got float64 \[2, 100\]"),
        ("engine.wav", 44100, "must be numbers"),
        ([0.0], 44.1, r"rate .* got 44\.1"),
    ],
)
def test_bad_samples_are_an_error(samples, rate, message):
    with pytest.raises(ValueError, match=message):
        Clip(samples, rate)


def test_integer_samples_are_scaled_to_their_full_range():
    assert Clip(np.array([-32768, 16384], np.int16), 8000).samples.tolist() == [-1, 0.5]
    assert Clip(np.array([0, 128, 192], np.uint8), 8000).samples.tolist() == [-1, 0, 0.5]


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("samples", [[0.5], [0.5, -0.5], [0.1, 0.2, 0.3], np.zeros(50)])
def test_a_tiny_or_silent_clip_plays(samples, loop):
    mixer = studio()
    voice = mixer.play(Clip(samples, 44100), group="Crash", pitch=3, loop=loop)
    assert np.abs(run(mixer, 0.1)).max() <= 0.6
    assert voice.playing == loop
