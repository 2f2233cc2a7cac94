"""The built-in clips, each synthesised when it is first needed.

Starters and crashes are made for the default pitch of about 0.5. Engines, rotor and wind are true at pitch 1.
"""

from functools import partial

from . import recipes
from .clip import Clip, LazyClip

STARTER: Clip = LazyClip(recipes.starter, recipes.RATE, "STARTER")
"""An electric starter labouring through a piston engine's compression strokes."""
PISTON: Clip = LazyClip(recipes.piston, recipes.RATE, "PISTON")
"""A flat four and its propeller at 2,700 RPM."""
HELICOPTER_STARTER: Clip = LazyClip(recipes.helicopter_starter, recipes.RATE, "HELICOPTER_STARTER")
"""A whining starter, with the ticking of igniters."""
HELICOPTER: Clip = LazyClip(recipes.helicopter, recipes.RATE, "HELICOPTER")
"""A flat six, its gearbox and the tail rotor at full speed."""
ROTOR: Clip = LazyClip(recipes.rotor, recipes.RATE, "ROTOR")
"""Blade slap, `ROTOR_SLAPS` times a second."""
ROTOR_SLAPS = recipes.ROTOR_SLAPS
WIND: Clip = LazyClip(recipes.wind, recipes.RATE, "WIND")
"""Air rushing over an airframe."""
CRASHES: tuple[Clip, ...] = tuple(
    LazyClip(partial(recipes.crash, number), recipes.FAST_RATE, f"CRASHES[{number}]") for number in range(4)
)
"""Impacts, each a thud, a crunch and a ring-out."""
SPLASH: Clip = LazyClip(recipes.splash, recipes.RATE, "SPLASH")
"""Something heavy hitting water, true at pitch 1."""

__all__ = ["CRASHES", "HELICOPTER", "HELICOPTER_STARTER", "PISTON", "ROTOR", "SPLASH", "STARTER", "WIND"]
