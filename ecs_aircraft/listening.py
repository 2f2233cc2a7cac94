"""Puts the mixer's ear where the Listener is."""

from .audio import Mixer
from .tables import Tables


def listen(tables: Tables, mixer: Mixer, units_per_meter: float) -> None:
    """Runs each frame, just before the mixer renders."""
