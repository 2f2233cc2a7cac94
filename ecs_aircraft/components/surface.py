"""What the ground is made of."""

from dataclasses import dataclass
from typing import Annotated

from ..core.requirements import requires
from ..core.watching import watched
from ..validation import NOT_NEGATIVE
from .boundary import BoundaryZone


@requires(BoundaryZone)
@watched()
@dataclass(slots=True, eq=False)
class Surface:
    """What rolling, braking and floating are like in this entity's `BoundaryZone`. The defaults are a paved runway.

    A body is on it while it stands with its centre in the zone, no higher than the zone's `ceiling`. For a liquid, a
    `ceiling` of None is sea level, so an island is dry. A roof over the zone is not on it, unless the roof is this
    same entity. Where surfaces overlap, the newest entity's counts.
    """

    rolling_friction: Annotated[float, NOT_NEGATIVE] = 0.0
    """Added to the drag of wheels, as a share of the weight on them, 0 or more. In a liquid it is the drag of
    whatever has no floats, as a share of all its weight."""
    grip: Annotated[float, NOT_NEGATIVE] = 1.0
    """Multiplies the friction of brakes, steering, skids and sliding loads, 0 or more. In a liquid it is how well
    floats resist sliding sideways."""
    liquid: bool = False
    """Whether it takes `Airframe.floats` to move on it. Wheels and skids dig in, and cannot take off again."""

    @classmethod
    def water(cls) -> "Surface":
        """Floats plane on it, with no brakes. Anything else is stopped within a few lengths."""
        return cls(rolling_friction=0.3, grip=0.5, liquid=True)

    @classmethod
    def grass(cls) -> "Surface":
        """Short, dry grass: a longer take-off, and weaker brakes."""
        return cls(rolling_friction=0.02, grip=0.6)

    @classmethod
    def ice(cls) -> "Surface":
        """Brakes, steering and skids have a tenth of their grip."""
        return cls(grip=0.1)
