"""The longest frame that a clip causes, and the memory that it takes.

    python benchmarks/audio_clips.py

Each row runs in a new process, on pygame.mixer's dummy driver at 60 frames a second. It calls `prepare` and
starts playing in the same frame, then sweeps pitch and brightness. Times are the game thread's CPU time. "Clip
work" is the part spent on analysing clips and making their waves.

Targets: at most 4 ms of clip work in a frame for your own clips, no frame over 8 ms for the built-in ones, and
at most 8 times a clip's decoded size. It exits with an error if one is missed.
"""

import argparse
import gc
import os
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pygame

from ecs_aircraft.audio import Clip, Mixer, Recorder, blend_layers, clips
from ecs_aircraft.audio.dsp.wave import Wave
from ecs_aircraft.audio.dsp.wave_cache import WaveCache

RATE, FPS, FRAMES = 44100, 60, 240
OWN_CLIPS = {
    "30 s of noise, mono": (30, 1, 1),
    "30 s of noise, stereo": (30, 2, 1),
    "4 minutes of noise, stereo": (240, 2, 1),
    "30 s of noise, mono, 8 voices": (30, 1, 8),
}
"""Seconds, channels and voices. Noise needs the most oversampling."""
BUILT_IN = "Built-in: a piston flight, then every other clip"


def own_clip(mixer, clip, voices):
    """Yield after stating each frame."""
    mixer.prepare(clip, loop=True)
    loops = mixer.loops("Engine", scatter=True)
    loops.assign(range(voices), [clip] * voices)
    for progress in np.linspace(0, 1, FRAMES):
        loops.set(volume=0.1, pitch=0.3 + 1.3 * progress, brightness=0.5 + progress / 2)
        yield


def built_in_clips(mixer):
    layers = clips.PISTON_LAYERS
    fitted = [*(layer.clip for layer in layers), clips.WIND, clips.TYRE_ROLL, clips.STARTER]
    for clip in fitted:
        mixer.prepare(clip, loop=True)
    for clip in clips.CRASHES:
        mixer.prepare(clip)
    loops = mixer.loops("Engine", scatter=True)
    loops.assign(range(len(fitted)), fitted)
    named = [getattr(clips, name) for name in clips.__all__]
    later, voice = (
        [*(clip for clip in named if isinstance(clip, Clip) and clip not in fitted), *clips.CRASHES],
        None,
    )
    for frame, progress in enumerate(np.linspace(0, 1, FRAMES)):
        gain, pitch = blend_layers(layers, 700 + 2000 * progress, progress)
        loops.set(volume=0.1 * np.r_[gain[:, 0], 1, 1, 1], pitch=np.r_[pitch[:, 0], 1, 1, 0.7])
        if frame >= 60 and frame % 10 == 0 and later:
            if voice:
                voice.stop()
            voice = mixer.play(later.pop(), group="Crash", volume=0.1)
        yield


def time_calls(owner, name, spent):
    original = getattr(owner, name)

    def timed(*args, **options):
        start = time.thread_time()
        result = original(*args, **options)
        spent.append(time.thread_time() - start)
        return result

    setattr(owner, name, timed)


def longest_frame(scene):
    """Milliseconds of the longest frame, and the most clip work in any."""
    work, frames, works = [], [], []
    for owner, name in (Wave, "_oversample"), (WaveCache, "get"), (WaveCache, "__init__"):
        time_calls(owner, name, work)
    with Mixer() as mixer:
        mixer.update(1 / FPS)
        gc.collect()  # the imports leave a full collection due, which takes 15 ms of whichever frame it falls in
        steps = scene(mixer)
        for _ in range(FRAMES):
            work.clear()
            start = time.thread_time()
            next(steps)
            mixer.update(1 / FPS)
            frames.append(time.thread_time() - start)
            works.append(sum(work))
            time.sleep(max(1 / FPS - frames[-1], 0))
    return 1000 * max(frames), 1000 * max(works)


def memory_ratio(samples, voices):
    """The peak memory of making and playing a clip, over its decoded size."""
    with Mixer(Recorder()) as mixer:
        tracemalloc.start()
        clip = Clip(samples, RATE)
        for _ in own_clip(mixer, clip, voices):
            mixer.update(1 / FPS)
            mixer.output.clear()
        return tracemalloc.get_traced_memory()[1] / clip.samples.nbytes


def run_row(row):
    """Print a row, and return whether it meets its targets."""
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    pygame.mixer.init(RATE, -16, 2, 512)
    if row == BUILT_IN:
        frame, work = longest_frame(built_in_clips)
        print(f"| {row} | {frame:.1f} ms | {work:.1f} ms | |")
        return frame <= 8
    seconds, channels, voices = OWN_CLIPS[row]
    samples = np.random.default_rng(1).random((seconds * RATE, channels), np.float32) - 0.5
    clip = Clip(samples, RATE)
    frame, work = longest_frame(lambda mixer: own_clip(mixer, clip, voices))
    ratio = memory_ratio(samples, voices)
    print(f"| {row} | {frame:.1f} ms | {work:.1f} ms | {ratio:.1f} × |")
    return work <= 4 and ratio <= 8


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--row", choices=[*OWN_CLIPS, BUILT_IN], help="run only this one")
    if row := parser.parse_args().row:
        sys.exit(not run_row(row))
    print(
        "| Clip | Longest frame | Most clip work in a frame | Memory over decoded size |\n|---|---|---|---|",
        flush=True,
    )
    quiet = os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    rows = [*OWN_CLIPS, BUILT_IN]
    if missed := [
        row for row in rows if subprocess.call([sys.executable, __file__, "--row", row], env=quiet)
    ]:
        sys.exit(f"Missed a target: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
