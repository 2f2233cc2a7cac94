"""How far an `Autopilot` has got on the way to its `destination`."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..arrays import Vectors


class Phase(Enum):
    """A part of a trip, in the usual order. A helicopter goes from `STARTING` to `CLIMB`, `CRUISE` and `FINAL`."""

    STARTING = auto()
    """At rest on the ground: starting its engines, or waiting for a clearance or for a way to taxi."""
    TAXI_OUT = auto()
    """Taxiing to a runway."""
    HOLD_SHORT = auto()
    """Waiting beside the runway for its turn, and for `cleared_to_take_off`."""
    LINE_UP = auto()
    """Taxiing along the runway to where its take-off begins."""
    TAKE_OFF = auto()
    """On its take-off run."""
    CLIMB = auto()
    """Climbing straight ahead, until it is high enough to turn."""
    CRUISE = auto()
    """Flying to its destination's airfield."""
    HOLDING = auto()
    """Circling there, until it has its turn, a free stand and `cleared_to_land`."""
    APPROACH = auto()
    """Flying round to line up with the runway."""
    FINAL = auto()
    """On the glide slope, and then flaring."""
    GO_AROUND = auto()
    """Climbing away from an approach that it has given up."""
    ROLLOUT = auto()
    """Braking after touching down."""
    TAXI_IN = auto()
    """Taxiing to its stand."""
    PARKED = auto()
    """At rest at its destination."""
    MAKE_WAY = auto()
    """Pulling off a taxiway on which it and another are in each other's way. It then starts again."""


class TripCommand(NamedTuple):
    """What a trip's last decision was, which is flown until the next. In SI units, with NaN for what is not set."""

    target: complex
    """The place to steer at."""
    speed: float
    height: float
    climb_rate: float
    heading: float
    clearance: float
    """To keep above the ground ahead."""
    target_velocity: complex
    taxiing: bool
    stopping: bool
    """One that can hover is to stop over its target."""
    landing: bool
    """It is coming down to land."""
    time: float = 0.0
    """The `sim.time` of the decision. A target that moves has gone on since."""


class Advice(NamedTuple):
    """What a player should fly now, as an `Autopilot`'s `flight_director` gives it."""

    course: float
    """The direction to go in over the ground, radians."""
    speed: float
    """The airspeed, m/s."""
    climb_rate: float
    """m/s. On an approach it leads onto the glide slope, and then flares."""


@dataclass(slots=True, eq=False)
class Trip:
    """An `Autopilot`'s progress to its `destination`, with its place in the queues. Read it, but do not change it.

    An airfield keeps no list of its own, so whatever an aircraft holds is free as soon as its trip ends.
    """

    destination: int
    """The entity that it is going to."""
    runway: int | None = None
    """The entity of the `Runway` that it has been given to take off from or land on, or None."""
    reverse: bool = False
    """Whether it uses that runway from `end` to `start`."""
    has_runway: bool = False
    """Whether the runway is now its own."""
    problem: str | None = None
    """Why the order cannot be flown at present, as `DestinationRefused` gave it, or None."""
    landing_time: float | None = None
    """The `sim.time` at which it expects to touch down, once it has begun an approach."""
    advice: Advice | None = None
    """With a `flight_director`, what to fly now."""

    clear_time: float | None = field(default=None, repr=False)
    """When it expects to be off its runway again, s."""
    path: Vectors | None = field(default=None, repr=False)
    """The evenly spaced points that it follows, as x + yj in metres, on the deck's axes if it is on or for a deck."""
    progress: int = field(default=0, repr=False)
    """The index of the nearest of them."""
    runway_edge: int = field(default=0, repr=False)
    """The index of the point that is just clear of the runway."""
    right_of_way: float | None = field(default=None, repr=False)
    """When it was given its taxi route, s. It gives way to those who had theirs earlier."""
    waiting_since: float | None = field(default=None, repr=False)
    """Since when other traffic has kept it waiting, s."""
    next_try: float = field(default=0.0, repr=False)
    """When it next asks for a route or an approach, s."""
    level: int | None = field(default=None, repr=False)
    """Its place in the holding stack, from 0 at the bottom."""
    height: float = field(default=0.0, repr=False)
    """The height that this phase climbs to or keeps, m."""
    slope: float = field(default=0.0, repr=False)
    """Of its approach: metres down for each metre along."""
    last_position: complex | None = field(default=None, repr=False)
    """Where it was at its last decision, m. It shows whether the game has moved it."""
