"""Bullets, shells and other points that fly."""

from dataclasses import dataclass, field
from typing import Annotated

from ..core.watching import watched
from ..validation import FINITE, NOT_NEGATIVE, POSITIVE
from .body import POINT, EntityId


@watched()
@dataclass(slots=True, eq=False)
class Projectile:
    """A point with no pymunk body. It raises `ProjectileHit`, makes no impact, and is then deleted."""

    position: Annotated[tuple[float, float], POINT]
    """In the space's units."""
    velocity: Annotated[tuple[float, float], POINT]
    """m/s."""
    height: Annotated[float, NOT_NEGATIVE]
    """Above sea level, m."""
    climb_rate: Annotated[float, FINITE] = 0.0
    """m/s."""
    owner: Annotated[int | None, EntityId(optional=True)] = None
    """The entity that fired it, which it never hits.

    For a gun with a `Mount`, its aircraft is never hit. If you delete the gun as it fires, give the aircraft
    instead.
    """
    lifetime: Annotated[float, POSITIVE] = 2.0
    """The age at which it is deleted, if it has hit nothing, s."""
    falls: bool = False
    """Gravity bends its path."""
    age: Annotated[float, NOT_NEGATIVE] = field(default=0.0, kw_only=True)
    """Seconds in flight."""
