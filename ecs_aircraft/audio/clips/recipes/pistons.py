"""Piston engines and their starters. Each drifts a little in speed, so that it does not repeat within its loop."""

import numpy as np

from ....arrays import Floats
from .synth import Synth, band, harmonics, unit


def starter() -> Floats:
    """Ten compression strokes a second, which at pitch 0.5 to 0.9 is a crank gathering speed."""
    s = Synth(3.2, seed=1)
    drift = 0.06 * s.drift(1.5)
    stroke = s.cycle(10) + drift
    # The motor slows as each piston comes up, and races as it goes over the top.
    labour = np.sin(stroke) + 0.3 * np.sin(2 * stroke + 0.6)
    turn = s.cycle(260) + 26 * drift + 4.2 * labour
    motor = harmonics(turn, [1, 0.7, 0.55, 0, 0.35, 0, 0, 0.25])
    load = 0.62 - 0.38 * np.cos(stroke)
    gears = s.noise(band(1800, 4200)) * (1 + 0.8 * np.sin(2 * turn))
    tops = s.beats(10, drift) + 0.055
    cylinders = np.resize([1, 0.8, 0.95, 0.7], len(tops)) * s.uniform(0.85, 1.15, len(tops))
    thump = s.strikes(tops, cylinders, s.ring([(105, 0.022, 1), (190, 0.014, 0.7), (420, 0.008, 0.4)], 0.15))
    chuff = s.strikes(tops + 0.012, cylinders, s.burst(0, 0.004, 0.014)) * s.noise(band(400, 1600))
    return s.finish((0.7 * motor + 0.2 * gears) * load + 0.75 * unit(thump) + 0.9 * chuff, 2.1, 9000)


def piston(rpm: int, load: int) -> Floats:
    """A flat four and its propeller. With no load the firings are softer and less even, and the valves show."""
    s = Synth(4.8, seed=rpm + load)
    firings, speed = rpm / 30, rpm / 2700
    drift = 0.65 * s.drift(2)
    pipe = [(170.0, 0.005, 0.6 if load else 1.3), (390.0, 0.004, 0.9 if load else 1.1)]
    exhaust, rasp = _exhaust(s, firings, drift, [1, 0.72, 0.92, 0.62], pipe, load)
    blade = s.cycle(firings) + drift
    propeller = harmonics(blade, [1 / k for k in range(1, 7)])
    wash = s.noise(band(150, 900)) * (1 + 0.5 * np.sin(blade))
    taps = s.beats(2 * firings, 2 * drift) + 0.3 / firings
    valves = s.strikes(taps, s.uniform(0.3, 1, len(taps)), s.burst(0, 0.0002, 0.0012)) * s.noise(
        band(1800, 4000)
    )
    mixed = exhaust + (0.45 if load else 0.15) * rasp + 0.35 * speed * propeller + 0.3 * wash
    sound = s.finish(mixed + (0.1 if load else 0.22) * unit(valves), 4 / speed**0.35, 9500)
    return sound if load else 0.27 * unit(sound)  # its softer peaks would otherwise make it the louder


def helicopter_starter() -> Floats:
    """A whine that labours a little, with ticks and the thump of the cylinders."""
    s = Synth(3.2, seed=3)
    drift = 0.05 * s.drift(1.5)
    stroke = s.cycle(15) + drift
    turn = s.cycle(620) + 41 * drift + 1.6 * np.sin(stroke)
    whine = harmonics(turn, [1, 0.5]) + 0.35 * np.sin(s.cycle(2950) + 197 * drift + 2 * np.sin(stroke))
    ticks = s.strikes(s.beats(5, drift / 3), 1.0, s.ring([(3400, 0.002, 1), (5200, 0.0015, 0.8)], 0.02))
    thump = s.strikes(s.beats(15, drift), np.tile([1, 0.8, 0.9], 16), s.ring([(150, 0.016, 1)], 0.1))
    air = s.noise(band(900, 3500))
    return s.finish(
        whine * (0.7 + 0.2 * np.cos(stroke)) + 1.2 * ticks + 0.6 * unit(thump) + 0.25 * air, 1.6, 9000
    )


def helicopter() -> Floats:
    """A flat six at 2,700 RPM, with the tail rotor's buzz and the gearbox."""
    s = Synth(4.8, seed=4)
    drift = 0.9 * s.drift(1.5)
    cylinders = [1, 0.85, 0.95, 0.8, 0.9, 0.75]
    exhaust, rasp = _exhaust(s, 135, drift, cylinders, [(200, 0.005, 1), (460, 0.003, 0.6)], load=1)
    buzz = harmonics(s.cycle(81) + 0.6 * drift, [k**-0.8 for k in range(1, 9)])
    gears = np.sin(s.cycle(1180) + 8.7 * drift) + 0.6 * np.sin(s.cycle(1935) + 14.3 * drift)
    mixed = 0.8 * exhaust + 0.25 * rasp + 0.5 * buzz + 0.2 * gears + 0.25 * s.noise(band(500, 2500))
    return s.finish(mixed, 2.2, 7000)


def _exhaust(
    s: Synth,
    per_second: float,
    drift: Floats,
    cylinders: list[float],
    pipe: list[tuple[float, float, float]],
    load: int,
) -> tuple[Floats, Floats]:
    """Exhaust pulses ringing a pipe, and the rasp of gas that comes with each."""
    times, uneven, bark = s.beats(per_second, drift), 0.14 if load else 0.3, 1.1 if load else 0.5
    times += s.uniform(-0.02, 0.02, len(times)) / per_second
    strengths = np.resize(cylinders, len(times)) * s.uniform(1 - uneven, 1 + uneven, len(times))
    modes = [*pipe, (780, 0.003, bark), (1500, 0.002, bark), (2900, 0.001, 0.6 * bark)]
    pulses = s.strikes(times, strengths, s.ring(modes, 0.05))
    rasp = s.strikes(times, strengths, s.burst(0, 0.0003, 0.0025)) * s.noise(band(1000, 4500))
    return unit(pulses), unit(rasp)
