"""The built-in clips, each synthesised when it is first needed.

Starters and crashes are made for the default pitch of about 0.5. Engines, rotor and wind are true at pitch 1.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from ..clip import Clip, LazyClip
from . import recipes

_by_name: dict[str, Clip] = {}


def built_in(name: str) -> Clip:
    """The built-in clip with this `name`, such as "PISTON" or "CRASHES[2]". Pickles call this."""
    if name not in _by_name:
        raise ValueError(f"There is no built-in clip {name!r}; there are {', '.join(_by_name)}")
    return _by_name[name]


class _BuiltIn(LazyClip):
    def __init__(self, make: Callable[[], ArrayLike], rate: float, name: str) -> None:
        super().__init__(make, rate, name)
        _by_name[name] = self

    def __reduce__(self) -> tuple[Any, ...]:
        return built_in, (self.name,)


STARTER: Clip = _BuiltIn(recipes.starter, recipes.RATE, "STARTER")
"""An electric starter labouring through a piston engine's compression strokes."""
PISTON: Clip = _BuiltIn(recipes.piston, recipes.RATE, "PISTON")
"""A flat four and its propeller at 2,700 RPM."""
HELICOPTER_STARTER: Clip = _BuiltIn(recipes.helicopter_starter, recipes.RATE, "HELICOPTER_STARTER")
"""A whining starter, with the ticking of igniters."""
HELICOPTER: Clip = _BuiltIn(recipes.helicopter, recipes.RATE, "HELICOPTER")
"""A flat six, its gearbox and the tail rotor at full speed."""
ROTOR: Clip = _BuiltIn(recipes.rotor, recipes.RATE, "ROTOR")
"""Blade slap, `ROTOR_SLAPS` times a second."""
ROTOR_SLAPS = recipes.ROTOR_SLAPS
WIND: Clip = _BuiltIn(recipes.wind, recipes.RATE, "WIND")
"""Air rushing over an airframe."""
CRASHES: tuple[Clip, ...] = tuple(
    _BuiltIn(partial(recipes.crash, number), recipes.FAST_RATE, f"CRASHES[{number}]") for number in range(4)
)
"""Impacts, each a thud, a crunch and a ring-out."""
SPLASH: Clip = _BuiltIn(recipes.splash, recipes.RATE, "SPLASH")
"""Something heavy hitting water, true at pitch 1."""

__all__ = ["CRASHES", "HELICOPTER", "HELICOPTER_STARTER", "PISTON", "ROTOR", "SPLASH", "STARTER", "WIND"]
