"""The listener, and what distance, direction and motion do to a sound on its way there."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, sin

import numpy as np

from ..arrays import Floats, Indices, clamp
from ..validation import FINITE, Point
from . import sources as field

SPEED_OF_SOUND = 343.3
MAX_DOPPLER = 4.0
"""The shift is held within this factor either way, which a source reaches at 257 m/s."""
FAR_EAR = 0.25
"""The gain of the far ear for a source right out to one side."""
NEAR = 5.0
"""Metres within which a source drifts to the centre, so that one passing through does not jump sides."""

_POINT = Point()
_SIDES = np.array([[FAR_EAR - 1], [1 - FAR_EAR]])


@dataclass(slots=True)
class Ear:
    """Where the mix is heard from."""

    position: Sequence[float] = (0.0, 0.0)
    """In the game's units."""
    velocity: Sequence[float] = (0.0, 0.0)
    """In the game's units a second, for the Doppler shift."""
    height: float = 0.0
    """Metres."""
    climb_rate: float = 0.0
    """Metres a second."""
    cutoff: float | None = None
    """Hz of a low-pass on every group, 20 or more."""
    gain: float = 1.0
    """Scales every group."""
    angle: float = 0.0
    """The direction in which the right ear points, in radians from +x towards +y."""


class Spatializer:
    """Works out distance, pan and Doppler shift for every source, for one update."""

    def __init__(self, ear: Ear, data: Floats, scale: Floats) -> None:
        """`scale` is a column that turns x, y and height into metres."""
        place = np.array(
            (*_POINT.accept("Ear.position", ear.position), FINITE.accept("Ear.height", ear.height))
        )
        self._velocity = np.array(
            (*_POINT.accept("Ear.velocity", ear.velocity), FINITE.accept("Ear.climb_rate", ear.climb_rate))
        )
        angle = FINITE.accept("Ear.angle", ear.angle)
        self._right = np.array((cos(angle), sin(angle), 0.0))
        self._data, self._scale = data, scale
        self._offset = data[field.X : field.HEIGHT + 1] - place[:, None]
        self._offset *= scale
        self._offset *= data[field.PLACED]
        x, y, z = np.square(self._offset)
        self._distance = np.sqrt(x + y + z)

    def attenuation(self) -> Floats:
        """The gain that distance leaves to each source."""
        reference = self._data[field.REFERENCE]
        gain: Floats = reference / np.maximum(self._distance, reference)
        return gain

    def pan_and_doppler(self, slots: Indices, velocity: Floats) -> tuple[Floats, Floats]:
        """The left and right gains, `[2, n]`, and the factors on pitch, of some sources at these velocities."""
        offset, distance = self._offset.take(slots, axis=1), self._distance[slots]
        pan = np.minimum(1.0 + _SIDES * (self._right.dot(offset) / np.hypot(distance, NEAR)), 1.0)

        # Speeds come from stated velocities, never from changes of position, so a jump makes no chirp.
        outwards = offset * self._scale / np.maximum(distance, 0.1)
        met = np.maximum(SPEED_OF_SOUND + self._velocity.dot(outwards), 1.0)
        sent = np.maximum(SPEED_OF_SOUND + (outwards * velocity).sum(axis=0), 1.0)
        return pan, clamp(met / sent, 1 / MAX_DOPPLER, MAX_DOPPLER)
