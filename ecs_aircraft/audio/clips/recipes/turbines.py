"""Gas turbines: the start, and two engines at full RPM."""

import numpy as np

from ....arrays import Floats
from .synth import Synth, band, harmonics, resonance, unit


def starter() -> Floats:
    """The whine of the spool, air drawn through it, and the snap of the igniters."""
    s = Synth(3.2, seed=20)
    drift = s.drift(1.2)
    whine = harmonics(s.cycle(1400) + 2.5 * drift, [1, 0.45, 0.25]) + 0.4 * np.sin(s.cycle(350) + 0.6 * drift)
    air = s.noise(band(500, 3000)) + 0.5 * s.noise(band(80, 300))
    sparks = s.beats(5, 0.1 * drift)
    snaps = s.strikes(sparks, s.uniform(0.8, 1, 16), s.burst(0, 0.0002, 0.004)) * s.noise(band(2000, 7000))
    return s.finish(0.7 * whine + 0.35 * air + 3.5 * snaps, 3.8, 10_000)


def light_off() -> Floats:
    """The thump of the fuel catching, and a rumble that swells and gives way to the engine."""
    s = Synth(2.4, seed=21)
    thump = np.sin(s.falling(85.5, 48, 0.08)) * s.burst(0, 0.015, 0.14)
    whoosh = s.noise(band(200, 1400)) * s.burst(0, 0.06, 0.3)
    flame = s.noise(band(50, 380)) * (1 + 0.3 * s.drift(14)) * s.burst(0.02, 0.35, 0.8)
    return s.fade_out(s.finish(2 * thump + 0.5 * whoosh + 1.1 * flame, 2, 7000))


def jet() -> Floats:
    """The exhaust's roar, the fan's whine, and the rasp of supersonic blade tips at multiples of the shaft."""
    s = Synth(4.8, seed=22)
    drift = s.drift(1.5)
    shaft = s.cycle(195) + 0.25 * drift
    roar = s.noise(band(90, 900)) * (1 + 0.12 * s.drift(6))
    rasp = unit(harmonics(shaft, s.uniform(0.2, 1, 14).tolist()))
    fan = harmonics(16 * shaft, [1, 0.35]) * (1 + 0.2 * s.drift(8)) + 0.5 * s.noise(resonance(3120, 60))
    return s.finish(roar + 0.16 * rasp + 0.3 * fan + 0.4 * s.noise(band(1200, 4500)), 1.9, 10_000)


def turboshaft() -> Floats:
    """The compressor's whistle, the gearbox, the exhaust, and the tail rotor's buzz."""
    s = Synth(4.8, seed=23)
    drift = s.drift(1.5)
    whistle = np.sin(s.cycle(5100) + 9 * drift) + 0.5 * np.sin(s.cycle(3400) + 6 * drift)
    gears = np.sin(s.cycle(1340) + 4 * drift) + 0.6 * np.sin(s.cycle(2170) + 6.5 * drift)
    buzz = harmonics(s.cycle(85) + 0.4 * drift, [k**-0.7 for k in range(1, 9)])
    exhaust = s.noise(band(180, 1700))
    return s.finish(0.8 * exhaust + 0.4 * whistle + 0.28 * gears + 0.45 * buzz, 1.8, 10_000)
