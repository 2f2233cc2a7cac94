"""What makes a body fly. An aircraft needs one airframe component, a RigidBody and an Altitude."""

from dataclasses import dataclass
from typing import Annotated

from .airframes import RotorAirframe, WingAirframe
from .guards import guarded
from .rules import FINITE, NOT_NEGATIVE, Instance, Point, Range


@guarded()
@dataclass(slots=True, eq=False)
class FixedWing:
    """An aeroplane, with its nose along the body's +x."""

    airframe: Annotated[WingAirframe, Instance(WingAirframe)]
    airspeed: Annotated[float, NOT_NEGATIVE] = 0.0
    """m/s."""
    bank: Annotated[float, Range(-1.5, 1.5)] = 0.0
    """Radians; positive turns towards increasing angle."""
    stalled: bool = False


@guarded()
@dataclass(slots=True, eq=False)
class Rotorcraft:
    """A helicopter, with its nose along the body's +x."""

    airframe: Annotated[RotorAirframe, Instance(RotorAirframe)]
    airspeed: Annotated[float, NOT_NEGATIVE] = 0.0
    """m/s."""
    bank: Annotated[float, FINITE] = 0.0
    """Radians; positive leans towards increasing angle."""
    rotor_rpm: Annotated[float, NOT_NEGATIVE] = 0.0
    load: Annotated[float, NOT_NEGATIVE] = 0.0
    """The share of the engines' power that the rotor draws, 0 to 1."""


@guarded()
@dataclass(slots=True, eq=False)
class Autopilot:
    """Holds what is set by writing to Controls, and leaves the other controls to the game."""

    height: Annotated[float | None, Range(0, optional=True)] = None
    """m. 0 lands."""
    speed: Annotated[float | None, Range(0, optional=True)] = None
    """m/s: a wing's through the air, held by pitch if no height is set; a helicopter's over the ground."""
    heading: Annotated[float | None, Range(optional=True)] = None
    """The body's angle, radians."""
    target: Annotated[tuple[float, float] | None, Point(optional=True)] = None
    """A place to fly to, which outranks `heading`. A wing passes over it and comes back; a helicopter stops."""
    enabled: bool = True


@guarded()
@dataclass(slots=True, eq=False)
class Wind:
    """The air's motion, the same everywhere. A world has at most one."""

    velocity: Annotated[tuple[float, float], Point()]
    """m/s, the way that it blows."""
    gust: Annotated[float, NOT_NEGATIVE] = 0.0
    """The typical size of its random changes, m/s."""
