"""Nothing that the game does hangs or crashes its process."""

from importlib.util import find_spec

import pytest
import soundfile
from audio.child import run_script
from audio.hearing import sine

from ecs_aircraft.audio import Recorder, Silent, Speakers

needs_pygame = pytest.mark.skipif(not find_spec("pygame"), reason="needs pygame or pygame-ce")


@pytest.mark.soak
@needs_pygame
def test_no_call_of_pygame_mixer_waits_for_the_audio_lock_with_the_gil(tmp_path):
    soundfile.write(tmp_path / "music.wav", sine(440), 44100)
    run_script(f"""
import faulthandler, threading, time
from pygame import mixer
from pygame.mixer import music
from ecs_aircraft.audio import Mixer
from ecs_aircraft.audio.backend.sdl import audio_locked
first, second = Mixer(), Mixer()
bound_early = music.pause
mixer.init()
first.close()
sound, channel = mixer.Sound(buffer=bytes(400_000)), mixer.Channel(0)
music.load({str(tmp_path / "music.wav")!r})

def end_a_sound(locked):  # as SDL's audio thread does, it needs the GIL before it can unlock
    with audio_locked(mixer):
        locked.set()
        time.sleep(0.005)

faulthandler.dump_traceback_later(60, exit=True)
for call in [
    bound_early, music.pause, music.unpause, getattr(music, "get_metadata", dict), music.get_pos, music.get_busy,
    music.rewind, music.stop, lambda: music.set_volume(0.5), mixer.pause, mixer.unpause, mixer.stop, sound.stop,
    channel.pause, channel.unpause, lambda: channel.set_volume(0.5, 1), lambda: channel.queue(sound),
]:
    music.play()
    channel.play(sound)
    threading.Thread(target=end_a_sound, args=[locked := threading.Event()]).start()
    locked.wait()
    call()
""")


def test_the_music_functions_are_wrapped_until_the_last_speakers_close(device):
    from pygame.mixer import music

    originals = music.pause, music.unpause
    device.mixer(Silent())
    assert (music.pause, music.unpause) == originals
    first, second = device.mixer(), device.mixer(Recorder(also=Speakers()))
    first.close()
    assert (music.pause.__wrapped__, music.unpause.__wrapped__) == originals
    second.close()
    assert (music.pause, music.unpause) == originals


def test_closing_leaves_a_wrapper_of_the_games_own(device):
    from pygame.mixer import music

    original, mixer = music.pause, device.mixer()
    ours = music.pause
    music.pause = theirs = lambda: ours()
    try:
        mixer.close()
        assert music.pause is theirs
    finally:
        music.pause = original


@needs_pygame
def test_the_thread_plays_a_one_shot_out_and_the_game_may_quit_meanwhile():
    run_script("""
import threading, time
from ecs_aircraft.audio import Mixer
from audio.hearing import tone
mixer = Mixer()
import numpy as np, pygame
pygame.mixer.init(44100, -16, 2, 512)
mixer.play(tone(seconds=60, rate=4000), group="Crash", next_update=True)
mixer.update(1 / 60)
assert hasattr(pygame.mixer.music.pause, "__wrapped__")
channel = pygame.mixer.Channel(10)
queued = [np.asarray(sound) for sound in (channel.get_queue(), channel.get_sound()) if sound]
give_up = time.monotonic() + 30
while not any(samples.any() for samples in queued):
    assert time.monotonic() < give_up
    time.sleep(0.02)
pygame.quit()
time.sleep(0.05)
""")


@needs_pygame
@pytest.mark.soak
@pytest.mark.parametrize("ending", ["", "pygame.quit()"])
def test_a_simulation_that_is_never_closed_exits_cleanly(ending):
    run_script(f"""
import esper, pygame, ecs_aircraft as air
pygame.mixer.init()
sim = air.install()
sim.spawn(air.presets.HELICOPTER, (0, 0), height=50, speed=20, running=True)
for _ in range(10):
    esper.process(1 / 60)
{ending}
""")


@needs_pygame
@pytest.mark.soak
def test_nothing_that_the_game_does_to_its_mixer_crashes_or_hangs():
    run_script("""
import random, time, pygame
from audio.hearing import tone
from ecs_aircraft.audio import Mixer
random.seed(1)
m, clip = pygame.mixer, tone(seconds=2)
m.init()
acts = [
    m.stop, m.pause, m.unpause, lambda: m.fadeout(20), lambda: m.set_num_channels(random.randint(1, 14)),
    lambda: m.find_channel(True).play(m.Sound(buffer=bytes(4800))),
    lambda: mixers.pop(0).close() or mixers.append(Mixer()),
    lambda: m.quit() or m.init(random.choice([22050, 48000]), -16, random.choice([1, 2])),
    lambda: mixers[0].play(clip, group="Engine", loop=True),
    lambda: mixers[1].play(clip, group="Crash", next_update=random.random() < 0.5),
    lambda: time.sleep(random.uniform(0, 0.3)),
]
mixers = [Mixer(), Mixer()]
for _ in range(300):
    random.choice(acts)()
    for _ in range(random.randrange(4)):
        for mixer in mixers:
            mixer.update(0.005)
        time.sleep(0.005)
while mixers:
    mixers.pop().close()
m.unpause()
give_up = time.monotonic() + 30
while m.get_busy():
    assert time.monotonic() < give_up
    time.sleep(0.05)
""")


def test_the_audio_package_needs_only_numpy_and_warns_once_without_pygame():
    errors = run_script("""
import importlib.util, sys, warnings
warnings.simplefilter("always")
# An empty stand-in for the parent, whose own __init__ imports the whole framework.
sys.modules["ecs_aircraft"] = importlib.util.module_from_spec(importlib.util.find_spec("ecs_aircraft"))
sys.modules.update(esper=None, pymunk=None, pygame=None, soundfile=None)
from ecs_aircraft.audio import Mixer, Recorder, Speakers, clips
mixer = Mixer(Recorder(also=Speakers()))
voice = mixer.play(clips.SPLASH, group="Crash")
for _ in range(20):
    mixer.update(0.1)
assert not voice.playing and len(mixer.output.samples()) == 88200 and mixer.output.samples().any()
used = {name.split(".")[1] for name in sys.modules if name.startswith("ecs_aircraft.")}
assert used <= {"audio", "arrays", "validation"}
""")
    assert errors.count("RuntimeWarning: Running without sound") == 1
    assert "pip install pygame" in errors
