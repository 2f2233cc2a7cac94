"""What an aircraft carries. Each adds to the mass of its airframe and of its body."""

from dataclasses import dataclass, field
from typing import Annotated

from ..core.requirements import requires
from ..core.watching import watched
from ..validation import NOT_NEGATIVE
from .flight import Aircraft


@watched()
@dataclass(slots=True, eq=False)
class Fuel:
    """One tank, which feeds every engine of this aircraft. They stop when it is empty."""

    amount: Annotated[float, NOT_NEGATIVE]
    """kg. A repose leaves it as it is."""
    exhausted: bool = field(default=False, kw_only=True, repr=False)
    """`FuelExhausted` has been raised, and the tank has not been filled since."""


@requires(Aircraft)
@watched()
@dataclass(slots=True, eq=False)
class Payload:
    """Cargo, passengers or weapons."""

    mass: Annotated[float, NOT_NEGATIVE]
    """kg, to change at any time."""
