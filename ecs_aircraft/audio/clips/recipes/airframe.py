"""The rotor, the wind, the stall horn, the flap and gear motor, tyres and skids."""

import numpy as np

from ....arrays import Floats
from .. import ROTOR_SLAPS
from .synth import Synth, band, harmonics, resonance, unit


def rotor() -> Floats:
    """Each blade gives a crack, a thump and a swish, over the steady rush of the downwash."""
    s = Synth(4.8, seed=5)
    passes = s.beats(ROTOR_SLAPS, 0.06 * s.drift(2))
    strengths = np.resize([1, 0.88], len(passes)) * s.uniform(0.8, 1.2, len(passes))
    slap = s.ring([(62, 0.02, 0.5), (140, 0.011, 0.8), (330, 0.006, 1), (760, 0.003, 0.8)], 0.12)
    swish = s.strikes(passes, strengths, s.burst(0, 0.002, 0.02)) * s.noise(band(250, 1500))
    downwash = s.noise(band(150, 900))
    return s.finish(0.75 * unit(s.strikes(passes, strengths, slap)) + 1.7 * swish + 0.5 * downwash, 3, 7000)


def wind() -> Floats:
    """A roar that buffets, a hiss, and a faint whistle from the struts."""
    s = Synth(4.8, seed=6)
    gusts = s.noise(band(0.8, 3))
    roar = s.noise(lambda f: band(70, 420)(f) + 0.5 * resonance(820, 30)(f))
    hiss = s.noise(band(700, 2200))
    return s.finish(roar * (1 + 0.16 * gusts) + 0.5 * hiss * (1 - 0.12 * gusts), 2.2, 7000)


def stall_horn() -> Floats:
    """A reed that the airflow sucks on, so it wavers and is a little breathy."""
    s = Synth(3.2, seed=30)
    reed = harmonics(s.cycle(1650) + 2.5 * s.drift(4), [1, 0.5, 0.35, 0.12]) * (1 + 0.07 * s.drift(9))
    return s.finish(reed + 0.06 * s.noise(band(1200, 4000)), 0.6, 9000)


def actuator() -> Floats:
    """A motor's hum and the whine of its gears, which waver with the load, over the rasp of a screw jack."""
    s = Synth(3.2, seed=35)
    load = s.drift(3)
    hum = harmonics(s.cycle(190) + 1.6 * load, [1, 0.7, 0.5, 0.3, 0.2])
    whine = harmonics(s.cycle(1330) + 11.2 * load, [1, 0.3])
    screw = s.noise(band(500, 2600)) * (1 + 0.5 * np.sin(s.cycle(12) + 0.1 * load))
    return s.finish(0.7 * hum + 0.6 * whine + 0.3 * screw, 1.4, 8000)


def tyre_chirp() -> Floats:
    """A still tyre meeting the runway: a bump, and a squeak that falls as the wheel spins up."""
    s = Synth(0.4, seed=31)
    falling = s.falling(1380, 880, 0.09) + 1.1 * s.drift(70)
    squeak = harmonics(falling, [1, 0.5, 0.25]) * s.burst(0, 0.012, 0.075)
    scuff = s.noise(band(700, 3500)) * s.burst(0, 0.004, 0.06)
    bump = s.ring([(70, 0.045, 1), (150, 0.025, 0.5)], s.seconds)
    return s.fade_out(s.finish(squeak + 0.3 * scuff + 0.55 * bump, 1.6, 9000))


def tyre_roll() -> Floats:
    """A rumble that throbs as the wheel turns, the tread's hiss, and bumps in the surface."""
    s = Synth(3.2, seed=32)
    turn = s.cycle(20) + 0.5 * s.drift(1.5)
    rumble = s.noise(band(60, 320)) * (1 + 0.25 * np.sin(turn))
    bumps = s.strikes(
        s.uniform(0, s.seconds, 14), s.uniform(0.3, 1, 14), s.ring([(85, 0.03, 1), (210, 0.012, 0.6)], 0.2)
    )
    return s.finish(rumble + 0.35 * s.noise(band(600, 1500)) + 0.35 * unit(bumps), 2.2, 6000)


def tyre_squeal() -> Floats:
    """Rubber sticking and slipping: two rough tones that wander, over a scrubbing noise."""
    s = Synth(3.2, seed=33)
    first = harmonics(s.cycle(930) + 5 * s.drift(5) + 0.6 * s.drift(90), [1, 0.5, 0.25, 0.1])
    second = harmonics(s.cycle(1120) + 6 * s.drift(4) + 0.6 * s.drift(90), [1, 0.35])
    tones = first * (1 + 0.25 * s.drift(12)) + 0.45 * second * (1 + 0.4 * s.drift(7))
    return s.finish(tones + 0.22 * s.noise(band(500, 3000)), 1.3, 8000)


def water_wash() -> Floats:
    """Spray that hisses and surges, over a churning wake and the slap of ripples on a hollow float."""
    s = Synth(3.2, seed=35)
    spray = s.noise(band(1100, 4500)) * (1 + 0.25 * s.drift(3)) * (1 + 0.3 * s.noise(band(15, 90)))
    wake = s.noise(band(120, 650)) * (1 + 0.3 * s.drift(7))
    hull = s.ring([(115, 0.04, 1), (260, 0.02, 0.6), (540, 0.01, 0.3)], 0.25)
    slaps = s.strikes(s.beats(5, 0.9 * s.drift(2)), s.uniform(0.3, 1, 16), hull)
    return s.finish(spray + 0.8 * wake + 0.45 * unit(slaps), 2.8, 9000)


def skid_scrape() -> Floats:
    """Grit under a metal tube, which rings with it."""
    s = Synth(3.2, seed=34)
    grit = s.strikes(s.uniform(0, s.seconds, 900), s.uniform(0.1, 1, 900) ** 3, s.burst(0, 0.0002, 0.002))
    grinding = s.noise(band(700, 4500)) * (0.5 + unit(grit))
    tube = s.filtered(
        grinding, lambda f: np.sum([resonance(hertz, 14)(f) for hertz in (410, 1090, 1870, 2950)], axis=0)
    )
    judder = 1 + 0.22 * s.drift(18)
    return s.finish((unit(grinding) + 0.7 * tube + 0.6 * s.noise(band(80, 400))) * judder, 4.2, 9500)
