"""Through the real pygame.mixer, beside a game that uses it too."""

import gc
import time

import numpy as np
import pytest
import soundfile
from audio.hearing import amplitude, clicks, frequency, level_at, sine, tone

from ecs_aircraft.audio import Ear, Mixer, Recorder, Speakers

pygame = pytest.importorskip("pygame", reason="needs pygame or pygame-ce")


def soak(value):
    return pytest.param(value, marks=pytest.mark.soak)


def ours(device, hertz=440, output=None):
    mixer = device.mixer(output)
    return mixer, mixer.play(tone(hertz, level=0.25), group="Engine", loop=True)


def theirs(hertz=3000, level=0.25):
    """A Sound for a 44.1 kHz, 16 bit stereo mixer."""
    return pygame.mixer.Sound(buffer=(sine(hertz) * level * 32767).astype(np.int16).repeat(2))


def slide(volume):
    for number in range(pygame.mixer.get_num_channels()):
        pygame.mixer.Channel(number).set_volume(volume)


def test_pitch_volume_pan_filter_and_doppler_arrive_as_recorded(device):
    device.open()
    mixer = device.mixer(Recorder(also=Speakers()))
    mixer.listener = Ear(cutoff=1000)
    place = {"position": (60, 0), "velocity": (-68.66, 0)}
    mixer.play(tone(500), group="Wind", loop=True, pitch=1.6, volume=0.8, **place)
    device.play(0.4, mixer)
    gain = 0.5 * 0.8 * 30 / 60 / 2**0.5
    for samples in device.last(0.25), mixer.output.samples()[-11025:]:
        assert frequency(samples) == pytest.approx(500 * 1.6 * 1.25, rel=0.005)
        assert amplitude(samples) == pytest.approx([gain / 4, gain], rel=0.03)


@pytest.mark.parametrize(
    "format",
    [(22050, 8, 1, 256), (48000, 32, 6, 1024), soak((32000, 16, 4, 512)), soak((44100, -16, 2, 4096))],
    ids=str,
)
def test_a_mixer_opened_after_us_in_any_format_is_played_on(device, format):
    pygame.mixer.quit()
    with pytest.warns(RuntimeWarning, match=r"Call pygame\.mixer\.init"):
        device.play(0.05, mixer := ours(device, output=Recorder(also=Speakers()))[0])
    assert pygame.mixer.get_init() is None
    device.open(*format)
    device.play(0.5, mixer)
    samples = device.last(0.25)
    assert (device.rate, samples.shape[1]) == (format[0], format[2])
    assert frequency(samples, device.rate) == pytest.approx(440, rel=0.005)
    assert amplitude(samples) == pytest.approx([0.25, 0.25, 0, 0, 0, 0][: format[2]], abs=0.01)
    recorded = mixer.output.samples()[-11025:]
    assert (frequency(recorded), *amplitude(recorded)) == pytest.approx((440, 0.25, 0.25), rel=0.005)


@pytest.mark.parametrize("groups", [soak(["Engine"]), ["Crash", "Wind", "Engine"]], ids=len)
@pytest.mark.parametrize("buffer", [soak(4096), 8192])
def test_a_large_device_buffer_does_not_click(device, buffer, groups):
    device.open(buffer=buffer)
    device.unevenness = 0.06 * (buffer == 8192)
    mixer = device.mixer(groups=groups)
    voice = mixer.play(tone(level=0.25), group="Engine", loop=True)
    device.play(0.3, mixer, fps=30)
    device.play(
        2, mixer, fps=30, each_frame=lambda: setattr(voice, "pitch", 1 + 0.2 * np.sin(3 * device.time))
    )
    assert np.abs(device.last(1.8)[:79200, 0]).reshape(-1, 200).max(axis=1).min() > 0.24
    mixer.close()
    device.sleep(0.3)
    assert not clicks(device.heard())


@pytest.mark.parametrize("fps", [12, 240, soak(2000)])
def test_look_ahead_adapts_to_the_frame_rate(device, fps):
    device.open(buffer=512)
    mixer = device.mixer()
    played = device.play(0.3, mixer, fps=fps)
    mixer.play(tone(), group="Crash")
    device.play(0.35, mixer, fps=fps)
    assert np.flatnonzero(device.heard(played)[:, 0])[0] / device.rate < 0.05 + 0.5 / fps
    assert amplitude(device.last(0.2)) == pytest.approx([0.5, 0.5], rel=0.02)


DISTURBANCES = {
    "stop": lambda d, m: pygame.mixer.stop(),
    "fadeout": lambda d, m: pygame.mixer.fadeout(100),
    "pause": lambda d, m: (pygame.mixer.pause(), d.play(0.3, m), pygame.mixer.unpause()),
    "pause with no updates": lambda d, m: (pygame.mixer.pause(), d.sleep(0.4), pygame.mixer.unpause()),
    "stolen channels": lambda d, m: [pygame.mixer.Channel(n).play(theirs(), loops=-1) for n in (8, 9)],
    "all stolen": lambda d, m: [pygame.mixer.Channel(n).play(theirs(level=0), -1) for n in range(12)],
    "fewer channels": lambda d, m: pygame.mixer.set_num_channels(4),
    "reopened": lambda d, m: (pygame.mixer.quit(), d.open()),
    "reopened in another format": lambda d, m: d.open(22050, 32, 1, 256),
    "long stall": lambda d, m: d.sleep(0.7),
}


@pytest.mark.parametrize("disturbance", DISTURBANCES)
def test_we_are_back_in_step_within_200_ms(device, disturbance):
    device.open()
    mixer, voice = ours(device)
    device.play(0.15, mixer)
    DISTURBANCES[disturbance](device, mixer)
    changed = device.play(0.2, mixer)
    voice.pitch = 2
    device.play(0.15, mixer)
    assert level_at(device.heard(changed - 0.02, changed + 0.02), 440, device.rate) == pytest.approx(
        0.25, rel=0.1
    )
    assert level_at(device.last(0.05), 880, device.rate) == pytest.approx(0.25, rel=0.1)


@pytest.mark.parametrize("each_frame", [lambda: None, lambda: slide(0.8)], ids=["alone", "with a slider"])
def test_the_games_pause_holds_until_it_unpauses(device, each_frame):
    device.open()
    mixer, _ = ours(device)
    paused = device.play(0.2, mixer, each_frame=each_frame)
    assert device.last(0.1).any()
    pygame.mixer.pause()
    device.play(0.5, mixer, each_frame=each_frame)
    device.sleep(0.3)
    device.play(0.2, mixer, each_frame=each_frame)
    assert not device.heard(paused + 0.03).any()


@pytest.mark.parametrize("volume", [1, soak(0.8), 77 / 128])
def test_a_slider_set_in_every_frame_is_obeyed(device, volume):
    device.open()
    mixer, _ = ours(device)
    device.play(1.3, mixer, fps=30, each_frame=lambda: slide(volume))
    peaks = np.abs(device.last(1.1)[:48400, 0]).reshape(-1, 200).max(axis=1)
    assert peaks == pytest.approx(0.25 * volume, rel=0.02)


def test_a_slider_holds_across_hand_overs_restarts_and_new_groups_down_to_0_and_back(device):
    device.open()
    mixer, _ = ours(device)
    device.play(0.1, mixer)
    slide(0.5)
    device.play(1.1, mixer, fps=30)
    assert level_at(device.last(0.2), 440) == pytest.approx(0.125, rel=0.02)
    slide(0)
    silenced = device.time
    pygame.mixer.stop()
    mixer.add_group("Radio")
    mixer.play(tone(700), group="Radio", loop=True)
    device.play(0.2, mixer)
    device.sleep(0.3)
    device.play(0.2, mixer)
    device.sleep(1.5)  # an options menu, long enough for our channels to fall idle
    assert not device.heard(silenced + 0.03).any()
    slide(0.75)
    device.play(0.3, mixer)
    assert [level_at(device.last(0.1), hertz) for hertz in (440, 700)] == pytest.approx(
        [0.1875, 0.375], rel=0.02
    )


@pytest.mark.parametrize("groups", [soak(["Engine"]), ["Engine", "Crash"]], ids=len)
def test_a_fade_that_a_hand_over_cuts_short_is_not_taken_for_a_slider(device, groups):
    device.open()
    mixer = device.mixer(groups=groups)
    mixer.play(tone(), group="Engine", loop=True)
    mixer.update(1 / 60)
    time.sleep(0.15)  # SDL times its fades by the real clock
    device.play(0.1, mixer)
    pygame.mixer.fadeout(200)
    time.sleep(0.05)
    device.sleep(0.3)
    time.sleep(0.16)
    device.sleep(0.05)
    device.play(0.4, mixer)
    assert level_at(device.last(0.1), 440) == pytest.approx(0.5, rel=0.02)


def test_a_hitch_is_bridged_and_loops_fade_when_the_updates_stop(device):
    device.open()
    mixer, _ = ours(device)
    hitch = device.play(0.4, mixer)
    device.sleep(0.14)
    stop = device.play(0.2, mixer)
    device.sleep(0.8)
    assert amplitude(device.heard(hitch, hitch + 0.25)) == pytest.approx([0.25, 0.25], rel=0.02)
    assert not clicks(device.heard())
    assert not device.heard(stop + 0.6).any()


def test_the_games_sounds_music_and_channels_stay_its_own(device, tmp_path):
    def levels():
        return [level_at(device.last(0.1), hertz) for hertz in (440, 700, 3000, 1500)]

    soundfile.write(tmp_path / "music.wav", 0.2 * sine(1500), 44100)
    device.open()
    pygame.mixer.music.load(tmp_path / "music.wav")
    pygame.mixer.music.play(loops=-1)
    pygame.mixer.set_reserved(2)
    sound = theirs()
    channel = sound.play(loops=-1)
    (first, _), (second, _) = ours(device, 440), ours(device, 700)
    device.play(0.2, first, second)
    assert levels() == pytest.approx([0.25, 0.25, 0.25, 0.2], abs=0.01)
    assert [pygame.mixer.Channel(n).get_busy() for n in range(8)] == [n == 2 for n in range(8)]
    assert pygame.mixer.get_num_channels() == 8 + 2 * (len(first.groups) + 1)
    first.close()
    device.play(0.15, second)
    assert levels() == pytest.approx([0, 0.25, 0.25, 0.2], abs=0.01)
    second.close()
    device.sleep(0.15)
    assert levels() == pytest.approx([0, 0, 0.25, 0.2], abs=0.01)
    assert pygame.mixer.get_num_channels() == 8
    assert (channel.get_sound(), channel.get_volume()) == (sound, 1)
    sound.play()
    assert [pygame.mixer.Channel(n).get_busy() for n in (0, 3)] == [False, True]
    pygame.mixer.set_reserved(0)


def test_a_new_group_is_heard_and_closing_does_not_click(device):
    device.open()
    mixer = device.mixer()
    device.play(0.1, mixer)
    mixer.add_group("Radio")
    mixer.play(tone(), group="Radio", loop=True)
    closed = device.play(0.3, mixer)
    assert level_at(device.last(0.1), 440) == pytest.approx(0.5, rel=0.02)
    mixer.close()
    device.sleep(0.1)
    assert not clicks(device.heard())
    assert not device.heard(closed + 0.08).any()


@pytest.mark.parametrize("hitch", [0.46, *(soak(n / 100) for n in range(26, 60) if n != 46)])
def test_a_new_group_does_not_click_when_the_sound_starts_again_after_a_long_hitch(device, hitch):
    device.open(rate=22050, buffer=512)
    mixer = device.mixer()
    device.play(1.15, mixer, fps=20)
    mixer.add_group("Radio")
    mixer.play(tone(60), group="Radio", loop=True)
    device.play(1, mixer, fps=20)
    device.sleep(hitch - 0.05)
    device.play(0.4, mixer, fps=144)
    assert np.abs(np.diff(device.last(1.1), 2, axis=0)).max() < 0.003
    assert device.last(0.1).max() == pytest.approx(0.5, rel=0.02)


def test_a_mixer_that_is_dropped_gives_its_channels_back(device):
    device.open()
    mixer = Mixer()
    device.play(0.05, mixer)
    assert pygame.mixer.get_num_channels() == 12
    del mixer
    gc.collect()
    assert pygame.mixer.get_num_channels() == 8


def test_closing_leaves_the_channels_that_the_game_has_since_made_its_own(device):
    device.open()
    device.play(0.05, mixer := device.mixer())
    pygame.mixer.Channel(9).play(theirs(), -1)
    mixer.close()
    assert pygame.mixer.Channel(9).get_busy()
    device.play(0.05, mixer := device.mixer())
    pygame.mixer.set_num_channels(32)
    mixer.close()
    assert pygame.mixer.get_num_channels() == 32


def test_a_mixer_outlives_pygames(device):
    device.open()
    mixer, _ = ours(device, output=Recorder(also=Speakers()))
    device.play(0.05, mixer)
    pygame.mixer.quit()
    mixer.output.clear()
    mixer.update(0.1)
    assert len(mixer.output.samples()) == 4410
