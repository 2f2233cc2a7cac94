"""The sound of the surf, heard from the nearest shore, and of the rain."""

from functools import cache

import esper
import numpy as np
from numpy.typing import NDArray

import ecs_aircraft as air

from .chart import Chart
from .geometry import perimeter, round_outline
from .mix import LEVELS
from .weather import Weather, roughness

GROUP = "Wind"
RATE = 24000
# Metres: between the points at which the surf can be heard, and within which it is at full volume.
SHORE_STEP, SURF_REACH = 20.0, 45.0
WAVE_SECONDS = 5.0


class Ambience(air.System):
    tables_only = True

    def __init__(self, sim: air.Simulation, chart: Chart) -> None:
        super().__init__(sim)
        mixer = sim.mixer
        shores = [
            round_outline(land.outline, np.arange(0, perimeter(land.outline), SHORE_STEP))
            for land in chart.land
        ]
        self._shore = np.concatenate([np.zeros(0, complex), *shores])
        self._surf = mixer.play(_surf(), group=GROUP, volume=0, loop=True, reference_distance=SURF_REACH)
        self._rain = mixer.play(_rain(), group=GROUP, volume=0, loop=True)
        self._source = 0j

    def process(self, dt: float) -> None:
        [(_, (weather, wind, listener))] = esper.get_components(Weather, air.Wind, air.Listener)
        self._rain.volume = LEVELS["rain"] * weather.rain
        if len(self._shore):
            ear = complex(*listener.position)
            nearest = complex(self._shore[abs(self._shore - ear).argmin()]) - ear
            # The bearing glides, so that the sound does not hop from ear to ear as the nearest point changes.
            self._source += (nearest / (abs(nearest) or 1) - self._source) * min(dt * 3, 1)
            place = ear + self._source / (abs(self._source) or 1) * abs(nearest)
            self._surf.position, self._surf.velocity = (place.real, place.imag), listener.velocity
            self._surf.volume = LEVELS["surf"] * (0.8 + 0.4 * roughness(weather, wind))


def _noise(frames: int, low: float, high: float, seed: int) -> NDArray[np.float64]:
    """Noise between two frequencies, with an RMS of 1. It is made as a spectrum, so it loops with no seam."""
    hertz = np.fft.rfftfreq(frames, 1 / RATE) + 1
    gain = 1 / np.sqrt((1 + (low / hertz) ** 4) * (1 + (hertz / high) ** 4) * hertz)
    samples = np.fft.irfft(gain * np.exp(2j * np.pi * np.random.default_rng(seed).random(len(hertz))))
    return np.asarray(samples / samples.std())


def _clip(samples: NDArray[np.float64]) -> air.Clip:
    return air.Clip(np.tanh(samples / samples.std() * 0.25), RATE)


@cache
def _surf() -> air.Clip:
    """Two waves, one larger. Each rises, breaks with a roar, and runs back over the shingle with a hiss."""
    frames = round(WAVE_SECONDS * RATE)
    time = np.arange(frames) / RATE

    def swell(peak: float, rise: float, fall: float) -> NDArray[np.float64]:
        since = (time - peak) % WAVE_SECONDS
        return np.asarray(np.exp(-since / fall) + np.exp((since - WAVE_SECONDS) / rise))

    roar = _noise(frames, 250, 1500, 1) * (0.1 + swell(1.2, 0.35, 0.7))
    hiss = _noise(frames, 4500, 10000, 2) * (0.08 + swell(1.7, 0.4, 1.1))
    return _clip(np.concatenate([roar + 0.6 * hiss, 0.7 * roar + 0.5 * hiss]))


@cache
def _rain() -> air.Clip:
    """A steady hiss, and single drops that tick on the canopy."""
    frames, dice = 3 * RATE, np.random.default_rng(3)
    drops = np.zeros(frames)
    drops[dice.integers(frames, size=260)] = dice.random(260) ** 2
    ticks = np.fft.irfft(np.fft.rfft(drops) * np.fft.rfft(np.exp(-np.arange(frames) / (0.003 * RATE))))
    return _clip(_noise(frames, 2500, 10000, 4) * 0.5 + _noise(frames, 1500, 6000, 5) * ticks * 4)
