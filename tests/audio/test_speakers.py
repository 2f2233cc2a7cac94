"""Through the real pygame.mixer, beside a game that uses it too."""

from importlib.util import find_spec

import numpy as np
import pytest
import soundfile
from audio.disk import Playback, in_real_time
from audio.hearing import amplitude, clicks, frequency, level_at, sine

needs_pygame = pytest.mark.skipif(not find_spec("pygame"), reason="needs pygame or pygame-ce")
OPEN = "pygame.mixer.init(44100, -16, 2, 512)\n"


@needs_pygame
@in_real_time
def test_pitch_volume_pan_filter_and_doppler_arrive_as_recorded(tmp_path):
    heard = Playback(
        tmp_path,
        OPEN
        + f"""
mixer = Mixer(Recorder(also=Speakers()))
mixer.listener = Ear(cutoff=1000)
mixer.play(tone(500), group="Wind", loop=True, pitch=1.6, volume=0.8, position=(60, 0), velocity=(-68.66, 0))
play(0.7, mixer)
mark("end")
np.save({str(tmp_path / "recorded")!r}, mixer.output.samples())
""",
    )
    gain = 0.5 * 0.8 * 30 / 60 / 2**0.5
    for samples in heard.after("end", -0.25, 0), np.load(tmp_path / "recorded.npy")[-11025:]:
        assert frequency(samples) == pytest.approx(500 * 1.6 * 1.25, rel=0.005)
        assert amplitude(samples) == pytest.approx([gain / 4, gain], rel=0.03)


@needs_pygame
@pytest.mark.parametrize(
    "format", [(22050, 8, 1, 256), (48000, 32, 6, 1024), (32000, 16, 4, 512), (44100, -16, 2, 4096)], ids=str
)
@in_real_time
def test_a_mixer_opened_after_us_in_any_format_is_played_on(tmp_path, format):
    heard = Playback(
        tmp_path,
        f"""
mixer, voice = ours(output=Recorder(also=Speakers()))
play(0.05, mixer)
assert pygame.mixer.get_init() is None
pygame.mixer.init(*{format}, allowedchanges=0)
play(0.9, mixer)
mark("end")
np.save({str(tmp_path / "recorded")!r}, mixer.output.samples())
""",
    )
    samples = heard.after("end", -0.25, 0)
    assert (heard.rate, samples.shape[1]) == (format[0], format[2])
    assert frequency(samples, heard.rate) == pytest.approx(440, rel=0.005)
    assert amplitude(samples) == pytest.approx([0.25, 0.25, 0, 0, 0, 0][: format[2]], abs=0.01)
    recorded = np.load(tmp_path / "recorded.npy")[-11025:]
    assert (frequency(recorded), *amplitude(recorded)) == pytest.approx((440, 0.25, 0.25), rel=0.005)


@needs_pygame
@pytest.mark.parametrize("fps", [12, 2000])
@in_real_time
def test_look_ahead_adapts_to_the_frame_rate(tmp_path, fps):
    heard = Playback(
        tmp_path,
        OPEN
        + f"""
mixer = Mixer()
play(0.4, mixer, fps={fps})
mark("play")
mixer.play(tone(), group="Crash")
play(0.4, mixer, fps={fps})
""",
    )
    delay = np.flatnonzero(heard.after("play", 0, 1)[:, 0])[0] / heard.rate
    assert delay < 0.07 + 0.5 / fps
    assert amplitude(heard.after("play", 0.15, 0.35)) == pytest.approx([0.5, 0.5], rel=0.02)


DISTURBANCES = {
    "stop": "pygame.mixer.stop()",
    "fadeout": "pygame.mixer.fadeout(100); play(0.1, mixer)",
    "pause": "pygame.mixer.pause(); play(0.6, mixer); pygame.mixer.unpause()",
    "pause with no updates": "pygame.mixer.pause(); time.sleep(0.6); pygame.mixer.unpause()",
    "stolen channels": "[pygame.mixer.Channel(n).play(theirs(), loops=-1) for n in (8, 9)]",
    "all stolen": "[pygame.mixer.find_channel(True).play(theirs(level=0), -1) for _ in range(12)]",
    "fewer channels": "pygame.mixer.set_num_channels(4)",
    "reopened": "pygame.mixer.quit(); pygame.mixer.init(44100, -16, 2, 512)",
    "reopened in another format": "pygame.mixer.quit(); pygame.mixer.init(22050, 32, 1, 256)",
    "long stall": "time.sleep(0.7)",
}


@needs_pygame
@pytest.mark.parametrize("disturbance", DISTURBANCES)
@in_real_time
def test_we_are_back_in_step_within_200_ms(tmp_path, disturbance):
    heard = Playback(
        tmp_path,
        OPEN
        + f"""
mixer, voice = ours()
play(0.4, mixer)
{DISTURBANCES[disturbance]}
play(0.2, mixer)
mark("change")
voice.pitch = 2
play(0.3, mixer)
""",
    )
    assert level_at(heard.after("change", -0.02, 0.02), 440, heard.rate) == pytest.approx(0.25, rel=0.1)
    assert level_at(heard.after("change", 0.14, 0.2), 880, heard.rate) == pytest.approx(0.25, rel=0.1)


@needs_pygame
@in_real_time
def test_the_games_pause_holds_until_it_unpauses(tmp_path):
    heard = Playback(
        tmp_path,
        OPEN
        + """
mixer, voice = ours()
play(0.3, mixer)
pygame.mixer.pause()
mark("paused")
play(0.3, mixer)
time.sleep(0.3)
play(0.2, mixer)
mark("end")
""",
    )
    assert heard.after("paused", -0.1, 0).any()
    assert not heard.samples[heard.marks["paused"] + 4096 : heard.marks["end"]].any()


@needs_pygame
@in_real_time
def test_a_hitch_is_bridged_and_a_stop_fades_within_a_second(tmp_path):
    heard = Playback(
        tmp_path,
        OPEN
        + """
mixer, voice = ours()
play(0.8, mixer)
mark("hitch")
time.sleep(0.1)
play(0.2, mixer)
mark("stop")
time.sleep(1.2)
""",
    )
    assert amplitude(heard.after("hitch", 0, 0.25)) == pytest.approx([0.25, 0.25], rel=0.02)
    assert not clicks(heard.after("hitch", 0, 1.3))
    assert heard.after("stop", 0.7, 1).size
    assert not heard.after("stop", 0.7, 9).any()


@needs_pygame
@in_real_time
def test_the_games_sounds_music_and_channels_stay_its_own(tmp_path):
    soundfile.write(tmp_path / "music.wav", 0.2 * sine(1500), 44100)
    heard = Playback(
        tmp_path,
        OPEN
        + f"""
pygame.mixer.music.load({str(tmp_path / "music.wav")!r})
pygame.mixer.music.play(loops=-1)
pygame.mixer.set_reserved(2)
sound = theirs()
channel = sound.play(loops=-1)
(first, _), (second, _) = ours(440), ours(700)
play(0.5, first, second)
mark("both")
assert [pygame.mixer.Channel(n).get_busy() for n in range(8)] == [n == 2 for n in range(8)]
assert pygame.mixer.get_num_channels() == 8 + 2 * (len(first.groups) + 1)
first.close()
play(0.3, second)
mark("one")
second.close()
time.sleep(0.3)
mark("none")
assert pygame.mixer.get_num_channels() == 8
assert channel.get_sound() is sound and channel.get_volume() == 1
sound.play()
assert pygame.mixer.Channel(3).get_busy() and not pygame.mixer.Channel(0).get_busy()
""",
    )
    for mark, levels in {"both": [0.25] * 3, "one": [0, 0.25, 0.25], "none": [0, 0, 0.25]}.items():
        samples = heard.after(mark, -0.15, 0)
        assert [level_at(samples, hertz) for hertz in (440, 700, 3000)] == pytest.approx(levels, abs=0.01)
        assert level_at(samples, 1500) == pytest.approx(0.2, abs=0.01)


@needs_pygame
@in_real_time
def test_a_new_group_is_heard_and_closing_does_not_click(tmp_path):
    heard = Playback(
        tmp_path,
        OPEN
        + """
mixer = Mixer()
play(0.3, mixer)
mixer.add_group("Radio")
mixer.play(tone(), group="Radio", loop=True)
play(0.5, mixer)
mark("close")
mixer.close()
time.sleep(0.2)
""",
    )
    assert level_at(heard.after("close", -0.1, 0), 440) == pytest.approx(0.5, rel=0.02)
    assert not clicks(heard.after("close", -0.1, 1))
    assert not heard.after("close", 0.12, 1).any()


@needs_pygame
@pytest.mark.parametrize(
    "ending",
    [
        "",
        "pygame.quit()",
        "pygame.quit(); mixer.update(0.1); mixer.close(); mixer.close()",
        "import gc; del mixer, voice; gc.collect(); assert pygame.mixer.get_num_channels() == 8",
        "pygame.mixer.set_num_channels(32); mixer.close(); assert pygame.mixer.get_num_channels() == 32",
        "kept = pygame.mixer.Channel(9); kept.play(theirs(), -1); mixer.close(); assert kept.get_busy()",
    ],
)
def test_the_interpreter_exits_cleanly(tmp_path, ending):
    heard = Playback(tmp_path, OPEN + "mixer, voice = ours()\nplay(0.15, mixer)\n" + ending)
    assert "Warning" not in heard.errors
    assert "Exception ignored" not in heard.errors


@needs_pygame
def test_a_simulation_that_is_never_closed_exits_cleanly(tmp_path):
    script = """
import esper, ecs_aircraft as air
sim = air.install()
sim.spawn(air.presets.HELICOPTER, (0, 0), height=50, speed=20, running=True)
for _ in range(10):
    esper.process(1 / 60)
"""
    assert "Exception ignored" not in Playback(tmp_path, OPEN + script).errors


@needs_pygame
def test_nothing_that_the_game_does_to_its_mixer_crashes_or_hangs(tmp_path):
    heard = Playback(
        tmp_path,
        OPEN
        + """
import random
random.seed(1)
m = pygame.mixer
acts = [
    m.stop, m.pause, m.unpause, lambda: m.fadeout(20), lambda: m.set_num_channels(random.randint(1, 14)),
    lambda: m.find_channel(True).play(m.Sound(buffer=bytes(4800))),
    lambda: mixers.pop(0).close() or mixers.append(ours()[0]),
    lambda: m.quit() or m.init(random.choice([22050, 48000]), -16, random.choice([1, 2])),
]
mixers = [ours()[0], ours()[0]]
for _ in range(80):
    random.choice(acts)()
    play(random.uniform(0, 0.02), *mixers, fps=200)
m.unpause()
while mixers:
    mixers.pop().close()
time.sleep(0.1)
assert not m.get_busy()
""",
    )
    assert "Exception ignored" not in heard.errors


@pytest.mark.parametrize(
    ("setup", "advice"),
    [
        ("sys.modules['pygame'] = None", "pip install pygame"),
        pytest.param("import pygame; pygame.init()", "Call pygame.mixer.init()", marks=needs_pygame),
    ],
)
def test_with_no_pygame_or_no_device_there_is_one_warning_and_time_passes(tmp_path, setup, advice):
    script = f"""
import sys, warnings
warnings.simplefilter("always")
{setup}
from ecs_aircraft.audio import Mixer, Recorder, Speakers, clips
mixer = Mixer(Recorder(also=Speakers()))
voice = mixer.play(clips.SPLASH, group="Crash")
for _ in range(20):
    mixer.update(0.1)
assert not voice.playing and len(mixer.output.samples()) == 88200 and mixer.output.samples().any()
"""
    errors = Playback(tmp_path, script, prelude="", SDL_AUDIODRIVER="none").errors
    assert errors.count("RuntimeWarning: Running without sound") == 1
    assert advice in errors
