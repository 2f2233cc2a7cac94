"""Refuses figures in a preset file that can only be in the wrong unit, and names the likely one.

The limits are beyond any real or arcade aircraft. Python code is not held to them.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..components.airframes import STEEPEST_ANGLE


class Quantity(NamedTuple):
    """The most that a figure can sensibly be, and the units that people write it in by mistake."""

    most: float
    unit: str
    mistaken: Mapping[str, float]
    """The size of each of those, in `unit`."""


ANGLE = Quantity(STEEPEST_ANGLE, "radians", {"degrees": math.radians(1)})
TURN = Quantity(18, "rad/s", {"degrees a second": math.radians(1)})
CLIMB = Quantity(150, "m/s", {"feet a minute": 0.00508})
SPEED = Quantity(340, "m/s", {"km/h": 1 / 3.6, "knots": 0.5144})
SHARE = Quantity(1, "", {"per cent": 0.01})

QUANTITIES = {
    "FixedWing": {
        "turn_rate": TURN._replace(most=4),
        "climb_rate": CLIMB._replace(most=500),
        **dict.fromkeys(["max_bank", "max_slope", "tip_angle"], ANGLE),
        "rudder_slip": ANGLE._replace(most=0.7),
        **dict.fromkeys(["propeller_efficiency", "thrust_loss"], SHARE),
    },
    "Rotorcraft": {
        **dict.fromkeys(["turn_rate", "yaw_rate"], TURN),
        **dict.fromkeys(["climb_rate", "sink_rate"], CLIMB),
        **dict.fromkeys(["top_speed", "forward_speed", "side_speed"], SPEED),
        **dict.fromkeys(["max_bank", "tip_angle"], ANGLE),
        "hover_tilt": SHARE,
    },
}
"""By a file's `model`, then by key. A game's own model may use any units."""
LEAST_POWER = 1
"""Watts for each kg. An aircraft that is pedalled has about 3."""


def check_units(model: str, table: str, figures: Mapping[str, Any]) -> None:
    """Raise ValueError for the first figure of a `[design]` or `[airframe]` table that is past its limit."""
    for key, (most, unit, mistaken) in QUANTITIES.get(model, {}).items():
        value = figures.get(key)
        if isinstance(value, int | float) and most < value < math.inf:
            guesses = [f" If that is in {name}, write {value * size:.3g}." for name, size in mistaken.items()]
            limit = f"{most:g} {unit}".strip()
            raise ValueError(f"{table} {key} must be at most {limit}, got {value:g}.{''.join(guesses)}")


def check_power(model: str, airframe: Any) -> None:
    """Raise ValueError if an airframe's power looks like kW or horsepower. Far less than that is a glider's."""
    power = (airframe.power or 0) if model in QUANTITIES else 0
    if LEAST_POWER / 50 < power * airframe.engines / airframe.mass < LEAST_POWER:
        raise ValueError(
            f"[airframe] power is in watts, and {power:g} cannot move {airframe.mass:g} kg. "
            f"If that is in horsepower, write {power * 745.7:.0f}. If that is in kW, write {power * 1000:.0f}."
        )
