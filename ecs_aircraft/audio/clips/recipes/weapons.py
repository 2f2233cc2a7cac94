"""Guns and explosions."""

import numpy as np

from ....arrays import Floats
from .synth import Synth, band


def machine_gun() -> Floats:
    """One round: a crack, the muzzle's thump, the bolt closing, and a short echo."""
    s = Synth(0.256, seed=21)
    crack = s.noise(band(1200, 7000)) * s.burst(0, 0.0004, 0.007)
    bark = s.noise(band(250, 1400)) * s.burst(0, 0.001, 0.022)
    thump = np.sin(s.falling(260, 110, 0.012)) * s.burst(0, 0.001, 0.028)
    bolt = s.strikes([0.045], [1.0], s.ring([(1900, 0.008, 1.0), (3100, 0.005, 0.7)], 0.06))
    echo = s.noise(band(200, 900)) * s.burst(0.02, 0.02, 0.05)
    return s.fade_out(s.finish(0.8 * crack + bark + 1.6 * thump + 0.35 * bolt + 0.2 * echo, 2.6, 10_000))


def cannon() -> Floats:
    """A shell or a rocket leaving: a deeper report, which rolls away."""
    s = Synth(0.768, seed=22)
    crack = s.noise(band(800, 5000)) * s.burst(0, 0.0005, 0.012)
    report = s.noise(band(120, 800)) * s.burst(0, 0.002, 0.06)
    thump = np.sin(s.falling(190, 70, 0.025)) * s.burst(0, 0.002, 0.07)
    roll = s.noise(band(80, 450)) * s.burst(0.03, 0.05, 0.17) * (1 + 0.35 * s.drift(14))
    return s.fade_out(s.finish(0.7 * crack + report + 1.6 * thump + 0.35 * roll, 2.8, 9_000))


def explosion() -> Floats:
    """A sharp front, a boom that darkens as it dies, an uneven rumble, and debris coming down."""
    s = Synth(2.048, seed=23)
    front = s.noise(band(900, 6000)) * s.burst(0, 0.0006, 0.025)
    roar = s.noise(band(200, 1300)) * s.burst(0, 0.004, 0.14)
    boom = np.sin(s.falling(140, 48, 0.05)) * s.burst(0, 0.003, 0.16)
    rumble = s.noise(band(50, 260)) * s.burst(0.01, 0.04, 0.45) * (1 + 0.35 * s.drift(9))
    times = s.uniform(0.15, 1.4, 60)
    pieces = s.strikes(times, s.uniform(0.2, 1, 60) * np.exp(-times / 0.5), s.burst(0, 0.0003, 0.004))
    debris = s.noise(band(900, 4000)) * pieces
    return s.fade_out(s.finish(0.8 * front + roar + 1.7 * boom + 0.8 * rumble + 0.4 * debris, 3.0, 9_000))


def bullet_hit() -> Floats:
    """A round going through sheet metal."""
    s = Synth(0.192, seed=24)
    tear = s.noise(band(900, 6000)) * s.burst(0, 0.0003, 0.008)
    panel = s.ring([(430, 0.03, 0.8), (1130, 0.025, 1.0), (1870, 0.02, 0.8), (2950, 0.014, 0.6)], s.seconds)
    return s.fade_out(s.finish(tear + panel, 1.8, 10_000))
