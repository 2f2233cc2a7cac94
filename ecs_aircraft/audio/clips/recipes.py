"""How each built-in clip is made. Frequencies and times are as heard at pitch 1."""

import numpy as np

from ...arrays import Floats
from .synth import Circle, band, unit

RATE = 24_000
FAST_RATE = 44_100
"""For crashes, which are played at about half speed and would otherwise lack treble."""
ROTOR_SLAPS = 12.5


def starter() -> Floats:
    """Ten compression strokes a second, which at pitch 0.5 to 0.9 is a crank gathering speed."""
    c = Circle(19_200, RATE, seed=1)
    stroke = c.cycle(10)
    # The motor slows as each piston comes up, and races as it goes over the top.
    labour = np.sin(stroke) + 0.3 * np.sin(2 * stroke + 0.6)
    turn = c.cycle(260) + 4.2 * labour
    motor = sum(
        np.sin(k * turn + k) * gain for k, gain in [(1, 1), (2, 0.7), (3, 0.55), (5, 0.35), (8, 0.25)]
    )
    load = 0.62 - 0.38 * np.cos(stroke)
    gears = c.noise(band(1800, 4200)) * (1 + 0.8 * np.sin(2 * turn))
    tops, cylinders = (np.arange(8) + 0.55) / 10, np.tile([1, 0.8, 0.95, 0.7], 2)
    thump = c.strikes(tops, cylinders, c.ring([(105, 0.022, 1), (190, 0.014, 0.7), (420, 0.008, 0.4)], 0.15))
    chuff = c.strikes(tops + 0.012, cylinders, c.burst(0, 0.004, 0.014)) * c.noise(band(400, 1600))
    return c.finish((0.7 * motor + 0.2 * gears) * load + 0.75 * unit(thump) + 0.9 * chuff, 1.8, 9000)


def piston() -> Floats:
    """Ninety firings a second, from four cylinders that are not quite alike."""
    c = Circle(38_400, RATE, seed=2)
    exhaust, rasp = _firings(c, 90, [1, 0.72, 0.92, 0.62], pipe=[(170, 0.005, 0.6), (390, 0.004, 0.9)])
    blade = c.cycle(90)
    propeller = sum(np.sin(k * blade + 0.4 * k * k) / k for k in range(1, 7))
    wash = c.noise(band(150, 900)) * (1 + 0.5 * np.sin(blade))
    return c.finish(exhaust + 0.45 * rasp + 0.35 * propeller + 0.2 * wash, 3.8, 9500)


def helicopter_starter() -> Floats:
    c = Circle(19_200, RATE, seed=3)
    stroke = c.cycle(15)
    turn = c.cycle(620) + 1.6 * np.sin(stroke)
    whine = np.sin(turn) + 0.5 * np.sin(2 * turn) + 0.35 * np.sin(c.cycle(2950) + 2 * np.sin(stroke))
    ticks = c.strikes(np.arange(4) / 5, 1.0, c.ring([(3400, 0.002, 1), (5200, 0.0015, 0.8)], 0.02))
    thump = c.strikes(np.arange(12) / 15, np.tile([1, 0.8, 0.9], 4), c.ring([(150, 0.016, 1)], 0.1))
    air = c.noise(band(900, 3500))
    return c.finish(
        whine * (0.7 + 0.2 * np.cos(stroke)) + 1.2 * ticks + 0.6 * unit(thump) + 0.25 * air, 1.6, 9000
    )


def helicopter() -> Floats:
    c = Circle(38_400, RATE, seed=4)
    cylinders = [1, 0.85, 0.95, 0.8, 0.9, 0.75]
    exhaust, rasp = _firings(c, 135, cylinders, pipe=[(200, 0.005, 1), (460, 0.003, 0.6)])
    tail = c.cycle(81)
    buzz = sum(np.sin(k * tail + k * k) / k**0.8 for k in range(1, 9))
    wander = 0.8 * c.noise(band(1, 4))
    gears = np.sin(c.cycle(1180) + wander) + 0.6 * np.sin(c.cycle(1935) - wander)
    return c.finish(
        0.8 * exhaust + 0.25 * rasp + 0.5 * buzz + 0.2 * gears + 0.2 * c.noise(band(500, 2500)), 1.8, 7000
    )


def rotor() -> Floats:
    """Each blade gives a crack, a thump and a swish."""
    c = Circle(30_720, RATE, seed=5)
    passes = np.arange(16) / ROTOR_SLAPS
    strengths = np.tile([1, 0.88], 8) * c.uniform(0.9, 1.1, 16)
    slap = c.ring([(62, 0.02, 1), (140, 0.011, 0.9), (330, 0.005, 0.8), (760, 0.002, 0.6)], 0.12)
    swish = c.strikes(passes, strengths, c.burst(0, 0.002, 0.017)) + 0.06
    return c.finish(
        unit(c.strikes(passes, strengths, slap)) + 1.6 * swish * c.noise(band(250, 1500)), 2.6, 7000
    )


def wind() -> Floats:
    """A roar that buffets, a hiss, and a faint whistle from the struts."""
    c = Circle(61_440, RATE, seed=6)
    gusts = c.noise(band(0.8, 3))
    roar = c.noise(lambda f: band(70, 420)(f) + 0.5 / (1 + ((f - 820) / 30) ** 2))
    hiss = c.noise(band(700, 2200))
    return c.finish(roar * (1 + 0.16 * gusts) + 0.5 * hiss * (1 - 0.12 * gusts), 2.2, 7000)


def crash(number: int) -> Floats:
    """A thud, panels crumpling, metal ringing out and debris. Each `number` is another wreck."""
    c = Circle(28_672, FAST_RATE, seed=10 + number)
    wrecks = (1.0, 0.05, 1.0), (0.8, 0.08, 0.6), (1.25, 0.035, 1.5), (0.9, 0.065, 0.9)
    size, crumple, ringing = wrecks[number]
    falling = 2 * np.pi * size * (125 * c.time + 3.2 * (1 - np.exp(-c.time / 0.02)))
    thud = np.sin(falling) * c.burst(0, 0.001, 0.055)
    thud += 0.4 * c.noise(band(130, 600)) * c.burst(0, 0.001, 0.07)

    times = np.concatenate([[0], -crumple * np.log(c.uniform(0, 1, 45)), c.uniform(0.15, 0.5, 9)]) % 0.5
    strengths = c.uniform(0.25, 1, len(times)) * np.exp(-times / 0.3)
    cracks = c.strikes(times, strengths, c.burst(0, 0.0002, 0.0028))
    crunch = c.noise(band(700, 5000)) * (cracks / cracks.max() + 0.2 * c.burst(0, 0.001, 1.5 * crumple))

    hertz = size * 430 * np.arange(1, 11) ** 1.15 * c.uniform(0.9, 1.1, 10)
    metal = c.ring([(f, 0.2 * (500 / f) ** 0.3, (500 / f) ** 0.5) for f in hertz], c.seconds)
    wreck = c.finish(1.1 * thud + 0.95 * crunch + 0.22 * ringing * metal, 3.6, 16_000)
    return _dying_out(c, wreck)


def splash() -> Floats:
    """A slap and a plunge, spray falling back, and bubbles whose pitch rises as they surface."""
    c = Circle(36_864, RATE, seed=7)
    plunge = c.noise(band(60, 280)) * c.burst(0, 0.012, 0.13)
    slap = c.noise(band(400, 3000)) * c.burst(0, 0.004, 0.07)
    patter = 1 + 0.45 * c.noise(band(15, 90))
    spray = c.noise(band(1500, 5000)) * patter * (c.burst(0.02, 0.1, 0.25) + 0.5 * c.burst(0.35, 0.15, 0.22))
    bubbles, time = np.zeros(c.frames), c.time[:1500]
    for start, hertz in zip(c.uniform(0.08, 1.2, 36), c.uniform(280, 1500, 36), strict=True):
        bubble = np.sin(2 * np.pi * hertz * time * (1 + 5 * time)) * np.exp(-time * (60 + hertz / 25))
        bubbles[round(start * RATE) :][: len(time)] += bubble * np.exp(-1.6 * start)
    return _dying_out(c, c.finish(plunge + 0.8 * slap + 0.5 * spray + 1.1 * bubbles, 2.4, 11_000))


def _firings(
    c: Circle, per_second: float, cylinders: list[float], pipe: list[tuple[float, float, float]]
) -> tuple[Floats, Floats]:
    """Exhaust pulses ringing a pipe, and the rasp of gas that comes with each."""
    count = round(per_second * c.seconds)
    times = (np.arange(count) + c.uniform(-0.02, 0.02, count)) / per_second
    strengths = np.resize(cylinders, count) * c.uniform(0.86, 1.14, count)
    pulses = c.strikes(
        times, strengths, c.ring([*pipe, (780, 0.003, 1.1), (1500, 0.002, 1.1), (2900, 0.001, 0.7)], 0.05)
    )
    rasp = c.strikes(times, strengths, c.burst(0, 0.0003, 0.0025)) * c.noise(band(1000, 4500))
    return unit(pulses), unit(rasp)


def _dying_out(c: Circle, signal: Floats) -> Floats:
    faded: Floats = signal * np.minimum((1 - c.time / c.seconds) / 0.3, 1)
    return faded
