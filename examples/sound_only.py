"""Pitch, Doppler and a low-pass in a plain pygame program, with no esper world and no physics.

An engine revs up and flies past from left to right, and a door closes on it.

    python examples/sound_only.py
"""

import pygame

from ecs_aircraft.audio import Ear, Mixer, clips

SPEED = 70.0
"""Metres a second."""

pygame.init()
clock = pygame.time.Clock()

with Mixer(groups=["Traffic"]) as mixer:
    mixer.listener = ear = Ear(position=(0, 0))
    # A path to a WAV, FLAC, OGG, Opus or MP3 file would do as well as this built-in clip.
    engine = mixer.play(clips.PISTON, group="Traffic", loop=True, volume=0.5, velocity=(SPEED, 0), height=15)

    seconds = 0.0
    while seconds < 3.5:
        dt = clock.tick(60) / 1000
        seconds += dt
        engine.pitch = min(0.3 + seconds, 1.0)
        engine.position = (SPEED * (seconds - 1.75), 20)
        ear.cutoff = 300 if seconds > 2.75 else None
        mixer.update(dt)

        if seconds % 0.5 < dt:
            [heard] = mixer.audible
            print(f"{seconds:.1f} s: heard at pitch {heard.pitch:.2f} and gain {heard.gain:.2f}")

pygame.quit()
