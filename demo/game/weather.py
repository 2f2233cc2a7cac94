"""The light and the weather. The game sets these, and the view and the ambient sound follow them."""

import math
from dataclasses import dataclass

import ecs_aircraft as air


@dataclass(slots=True)
class Weather:
    """A world has one, beside its `Wind`."""

    darkness: float = 0.0
    """0 is day, 0.4 is sunset and 1 is night."""
    rain: float = 0.0
    """0 is dry and 1 is a downpour."""


@dataclass(slots=True)
class Searchlight:
    """Lights the ground under and ahead of this aircraft, once it is dark enough to show."""

    on: bool = True


def roughness(weather: Weather, wind: air.Wind) -> float:
    """Of the sea: 0 in a calm, and 1 in a wet gale."""
    return min(math.hypot(*wind.velocity) / 16 + weather.rain * 0.25, 1.0)
