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

HALVES = np.array([[[1.0], [0.5]], [[0.5], [1.0]]])
"""The left and right gains of each half of a split screen."""

_POINT = Point()
_SUM = np.ones(3)
"""A dot product with this adds x, y and height, in less time than `sum`."""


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
    """Works out distance, pan and Doppler shift. In each update, call `attenuation` first."""

    def __init__(self, units_per_meter: float) -> None:
        meters = 1 / units_per_meter
        self._scale = None if units_per_meter == 1 else np.array([[meters], [meters], [1.0]])
        """A column that turns x, y and height into metres, unless they are in metres already."""
        self._stated: tuple[float, ...] = ()

    def attenuation(self, ear: Ear, data: Floats) -> Floats:
        """The gain that distance leaves to each source."""
        self._follow(ear)
        offset = data[field.X : field.HEIGHT + 1] - self._place
        if self._scale is not None:
            offset *= self._scale
        offset *= data[field.PLACED]
        self._offset, self.distance = offset, np.sqrt(_SUM.dot(offset * offset))
        reference = data[field.REFERENCE]
        gain: Floats = reference / np.maximum(self.distance, reference)
        return gain

    def pan_and_doppler(self, data: Floats, slots: Indices | slice) -> tuple[Floats, Floats]:
        """The left and right gains, `[2, n]`, and the factors on pitch, of some sources."""
        offset, distance = self._offset[:, slots], self.distance[slots]
        pan = np.minimum(1.0 + self._sides.dot(offset) / np.hypot(distance, NEAR), 1.0)

        # Speeds come from stated velocities, never from changes of position, so a jump makes no chirp.
        outwards = offset / np.maximum(distance, 0.1)
        if self._scale is not None:
            outwards *= self._scale
        # The Doppler shift is the sound's speed relative to the ear, over its speed relative to the source.
        at_ear: Floats | float = SPEED_OF_SOUND
        if self._velocity is not None:
            at_ear = np.maximum(SPEED_OF_SOUND + self._velocity.dot(outwards), 1.0)
        receding = _SUM.dot(outwards * data[field.VX : field.CLIMB + 1, slots])
        return pan, clamp(at_ear / np.maximum(SPEED_OF_SOUND + receding, 1.0), 1 / MAX_DOPPLER, MAX_DOPPLER)

    def _follow(self, ear: Ear) -> None:
        """Check the ear's figures and make arrays of them, if they have changed."""
        position = _POINT.accept("Ear.position", ear.position)
        velocity = _POINT.accept("Ear.velocity", ear.velocity)
        stated = (*position, *velocity, ear.height, ear.climb_rate, ear.angle)
        if stated == self._stated:
            return
        self._place = np.array((*position, FINITE.accept("Ear.height", ear.height)))[:, None]
        motion = (*velocity, FINITE.accept("Ear.climb_rate", ear.climb_rate))
        self._velocity = np.array(motion) if any(motion) else None
        angle = FINITE.accept("Ear.angle", ear.angle)
        x, y = (1 - FAR_EAR) * cos(angle), (1 - FAR_EAR) * sin(angle)
        self._sides = np.array(((-x, -y, 0.0), (x, y, 0.0)))
        self._stated = stated


def pan_and_doppler_for_two(
    first: Spatializer, second: Spatializer, data: Floats, slots: Indices | slice
) -> tuple[Floats, Floats]:
    """As heard by the nearer of two ears. They are blended, so that a source that passes between them never jumps."""
    squares = [each.distance[slots] ** 2 + 1 for each in (first, second)]
    share = squares[1] / (squares[0] + squares[1])
    pan, doppler = first.pan_and_doppler(data, slots)
    second_pan, second_doppler = second.pan_and_doppler(data, slots)
    pan = share * pan * HALVES[0] + (1 - share) * second_pan * HALVES[1]
    return np.where(data[field.PLACED, slots], pan, 1.0), share * doppler + (1 - share) * second_doppler
