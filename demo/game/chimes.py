"""The game's own sounds, in a mixer group of their own."""

import numpy as np

import ecs_aircraft as air

GROUP = "Alerts"
RATE = 22050


def _tune(notes: list[float], beat: float, ring: float) -> air.Clip:
    """Bell-like notes, given in semitones above concert A."""
    time = np.arange(round((beat * len(notes) + ring * 6) * RATE)) / RATE
    samples = np.zeros_like(time)
    for index, note in enumerate(notes):
        since = (time - index * beat).clip(0)
        phase = 2 * np.pi * 440 * 2 ** (note / 12) * since
        samples += (
            (np.sin(phase) + 0.25 * np.sin(2 * phase)) * (since * 200).clip(0, 1) * np.exp(-since / ring)
        )
    return air.Clip(0.9 * samples / np.abs(samples).max(), RATE)


TICK = _tune([10], 0.0, 0.02)
PROGRESS = _tune([7, 14], 0.09, 0.12)
WARNING = _tune([8, 8], 0.16, 0.04)
FANFARE = _tune([3, 7, 10, 15], 0.13, 0.22)


def chime(sim: air.Simulation, clip: air.Clip) -> None:
    sim.mixer.play(clip, group=GROUP, volume=0.06)
