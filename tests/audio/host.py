"""A game with its own pygame.mixer, which SDL's disk driver writes to a file. Tests import it in a child."""

import json
import os
import time

import numpy as np
import pygame
from audio.hearing import sine, tone

from ecs_aircraft.audio import Ear, Mixer, Recorder, Speakers

__all__ = [
    "Ear",
    "Mixer",
    "Recorder",
    "Speakers",
    "mark",
    "np",
    "ours",
    "play",
    "pygame",
    "theirs",
    "time",
    "tone",
]


def play(seconds, *mixers, fps=60):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        for mixer in mixers:
            mixer.update(1 / fps)
        time.sleep(1 / fps)


def ours(hertz=440, output=None):
    mixer = Mixer(output)
    return mixer, mixer.play(tone(hertz, level=0.25), group="Engine", loop=True)


def theirs(hertz=3000, level=0.25):
    """A Sound for a 44.1 kHz, 16 bit stereo mixer."""
    return pygame.mixer.Sound(buffer=(sine(hertz) * level * 32767).astype(np.int16).repeat(2))


def mark(name):
    """Tell the test how much the device has written so far."""
    print(json.dumps([name, os.path.getsize(os.environ["SDL_DISKAUDIOFILE"]), pygame.mixer.get_init()]))
