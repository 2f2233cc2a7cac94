"""The light and the weather. The game sets these, and the view and the ambient sound follow them."""

from dataclasses import dataclass


@dataclass(slots=True)
class Weather:
    """A world has one, beside its `Wind`. The sea grows rough with the wind."""

    darkness: float = 0.0
    """0 is day, 0.4 is sunset and 1 is night."""
    rain: float = 0.0
    """0 is dry and 1 is a downpour."""


@dataclass(slots=True)
class Searchlight:
    """Lights the ground under and ahead of this aircraft, once it is dark enough to show."""

    on: bool = True
