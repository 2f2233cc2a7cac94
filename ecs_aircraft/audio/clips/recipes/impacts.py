"""Crashes and the splash."""

import numpy as np

from ....arrays import Floats
from .. import CRASHES
from .synth import Synth, band


def crash(number: int) -> Floats:
    """A thud, panels crumpling, two bounces, metal ringing out and debris. Each `number` is another wreck."""
    s = Synth(1.28, seed=10 + number, rate=round(CRASHES[number].rate))
    wrecks = (1.0, 0.07, 1.0), (0.8, 0.1, 0.8), (1.25, 0.05, 1.3), (0.9, 0.085, 0.9)
    size, crumple, ringing = wrecks[number]
    falling = size * s.falling(285, 125, 0.02)
    bounces = np.array([0, 0.24, 0.47]) * s.uniform(0.85, 1.15, 3)
    blows = sum(force * s.burst(at, 0.001, 0.07) for at, force in zip(bounces, (1, 0.4, 0.2), strict=True))
    thud = np.sin(falling) * s.burst(0, 0.001, 0.055) + 0.4 * s.noise(band(130, 600)) * blows

    crumpling = np.repeat(bounces, [45, 16, 8]) - crumple * np.log(s.uniform(0, 1, 69))
    times = np.concatenate([[0], crumpling, s.uniform(0.15, 1, 30)]) % 1.05
    strengths = s.uniform(0.25, 1, len(times)) * np.exp(-times / 0.5)
    cracks = s.strikes(times, strengths, s.burst(0, 0.0002, 0.0028))
    crunch = s.noise(band(700, 5000)) * (cracks / cracks.max() + 0.2 * s.burst(0, 0.001, 1.5 * crumple))

    hertz = size * 430 * np.arange(1, 11) ** 1.15 * s.uniform(0.9, 1.1, 10)
    metal = s.ring([(f, 0.7 * (500 / f) ** 0.3, (500 / f) ** 0.5) for f in hertz], s.seconds)
    return s.fade_out(s.finish(1.1 * thud + 0.95 * crunch + 0.2 * ringing * metal, 3.6, 16_000))


def splash() -> Floats:
    """A slap and a plunge, spray falling back, and bubbles whose pitch rises as they surface."""
    s = Synth(1.536, seed=7)
    plunge = s.noise(band(60, 280)) * s.burst(0, 0.012, 0.13)
    slap = s.noise(band(400, 3000)) * s.burst(0, 0.004, 0.07)
    patter = 1 + 0.45 * s.noise(band(15, 90))
    spray = s.noise(band(1500, 5000)) * patter * (s.burst(0.02, 0.1, 0.25) + 0.5 * s.burst(0.35, 0.15, 0.22))
    bubbles, time = np.zeros(s.frames), s.time[:1500]
    for start, hertz in zip(s.uniform(0.08, 1.2, 36), s.uniform(280, 1500, 36), strict=True):
        bubble = np.sin(2 * np.pi * hertz * time * (1 + 5 * time)) * np.exp(-time * (60 + hertz / 25))
        bubbles[round(start * s.rate) :][: len(time)] += bubble * np.exp(-1.6 * start)
    return s.fade_out(s.finish(plunge + 0.8 * slap + 0.5 * spray + 1.1 * bubbles, 2.4, 11_000))
