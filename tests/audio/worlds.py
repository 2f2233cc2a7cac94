"""Listening to an `air_world`."""

from audio.hearing import tone

import ecs_aircraft as air

SOUND_ONLY = air.EngineAudioSystem, air.CrashAudioSystem, air.WindAudioSystem
"""With only these running, engines and bodies stay as a test sets them."""
TONE = tone(1000, level=1)


def hear(world, group=None, seconds=0.25):
    """What the world renders once the last change has glided in."""
    world.run(seconds=0.1)
    before = len(world.audio.samples())
    world.run(seconds=seconds)
    return world.audio.samples(group)[before:]


def cranking(rpm=0):
    return air.Engine(air.EngineState.STARTING, rpm=rpm)


def running(rpm=2700, load=1):
    return air.Engine(air.EngineState.RUNNING, rpm=rpm, load=load)


def beacon(base_volume=0.1):
    """Components that sound `TONE` at pitch 1 while no EngineSystem runs."""
    return cranking(), air.StartSound(TONE, base_pitch=1, base_volume=base_volume)
