"""Tells a stick's axes, which spring back to the centre, from toe brakes and levers, which do not."""

import math
import time

# How far from the centre a worn stick may rest.
NEAR_CENTRE = 0.3
# Seconds at the centre that show that an axis rests there. A toe brake passes through in less.
SETTLE_SECONDS = 0.5


class Centring:
    """One axis. SDL's first report of an axis is where it rests, unless the player was holding it over just then."""

    def __init__(self, first: float) -> None:
        self._rests_at_centre = abs(first) < NEAR_CENTRE
        self._resting_end = math.copysign(1, first)
        self._centred_since: float | None = None

    def steering(self, value: float) -> float:
        """A new reading, or 0 until the axis has been seen to rest at its centre."""
        now = time.monotonic()
        if self._centred_since is not None and now - self._centred_since >= SETTLE_SECONDS:
            self._rests_at_centre = True
        self._centred_since = (self._centred_since or now) if abs(value) < NEAR_CENTRE else None
        return value if self._rests_at_centre else 0.0

    def pedal(self, value: float) -> float:
        """A reading as 0 to 1 from the end where the axis was first seen, or 0 if it rests at its centre."""
        return 0.0 if self._rests_at_centre else (1 - value * self._resting_end) / 2
