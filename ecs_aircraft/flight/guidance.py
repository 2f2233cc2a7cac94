"""What the autopilot gives a flight model to steer by, and the laws that the models share. NaN means "not set"."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Vectors, clamp, some
from ..components.axes import AxisName

HEIGHT_GAIN = 0.35
"""m/s of climb for each metre to go."""
LEVELLING = 4.5
"""The hardest that a fast climb or descent is planned to end, m/s²."""
LANDING_SINK = 0.6
ARRIVAL_RADIUS = 12.0
"""A wing may miss its target by this much; inside it, a helicopter slides onto its own without turning, m."""
APPROACH_HEIGHT = 10.0
"""The least at which a place to land is flown to, m."""

Commands = dict[AxisName, Floats]
"""What a flight model's `guide` returns: an array for each axis that it moves, with NaN to leave one alone."""


@dataclass
class Goal:
    """What each aircraft's `Autopilot` asks for now, as arrays in SI units, with NaN where it is not set.

    A route, an entity to follow and the clearance have been worked into `height`, `speed`, `heading` and `target`,
    so a simple model needs nothing else.
    """

    height: Floats
    """The height to hold above sea level, m."""
    speed: Floats
    """The speed to hold, m/s."""
    heading: Floats
    """The body's angle to hold, radians."""
    target: Vectors
    """The place to fly to, as a complex number, m."""
    landing: Flags
    """It is to land, and `height` is that of the ground or roof at its target, or else under it."""
    passing: Flags
    """It need not stop at its target."""
    navigated: Flags
    """Its target is a point of a route or an entity to follow."""
    target_velocity: Vectors | None = None
    """The velocity of the entity that it follows, m/s, or 0. None if no aircraft follows one."""
    speed_limit: Floats | None = None
    """The most speed at which it still climbs in time, m/s. None if no aircraft keeps a clearance."""
    climb_rate: Floats | float = math.nan
    """The climb rate that was asked for, m/s. `height` is then just far enough away to ask for the same."""
    on_course: Flags | bool = False
    """Its `target` only shows the direction to take over the ground, as along a route."""
    taxiing: Flags | bool = False
    """It is to stay on the ground, and may brake to hold `speed`."""
    throttle_only: Flags | bool = False
    """Only its throttle will be moved."""

    def __post_init__(self) -> None:
        self.aimed: Flags = ~np.isnan(self.target)
        """It has a target."""
        self.heightless: Flags = np.isnan(self.height)
        """It has no `height` to hold."""
        self.has_speed: Flags = ~np.isnan(self.speed)
        """It has a `speed` to hold."""
        self.landing_sink: Floats = np.where(self.landing, LANDING_SINK, 0.0)
        """The sink rate to touch down with, m/s, or 0 if it is not landing."""


@dataclass(slots=True)
class Situation:
    """Where each aircraft is and how it moves, as arrays in SI units. Points and vectors are complex numbers."""

    position: Vectors
    """Its place, m."""
    angle: Floats
    """The body's angle, radians."""
    velocity: Vectors
    """Over the ground, along the world's axes, m/s."""
    airspeed: Floats
    """Its speed through the air, m/s."""
    height: Floats
    """Above sea level, m."""
    above_floor: Floats
    """The height above the ground or roof that is under it. Well above every hill and roof, it is `height`."""
    climb: Floats
    """Its climb rate, m/s."""
    grounded: Flags
    """Whether it is on the ground or a roof."""
    afloat: Flags | bool = False
    """Whether it stands on a liquid `Surface`."""


class Performance(NamedTuple):
    """What each aircraft can do now, as arrays in SI units."""

    climb_rate: Floats
    """The best climb that it can keep up, m/s."""
    climb_speed: Floats
    """The speed that it needs for that climb, m/s, or 0 if it can stop."""
    turn_acceleration: Floats
    """Its sideways acceleration in the autopilot's tightest turn, m/s²."""
    turn_rate: Floats | float = math.inf
    """Its fastest turn, radians a second. A model need only give a limit that `turn_acceleration` does not set."""
    min_speed: Floats | float = 0.0
    """The least speed that it holds in the air, m/s, or 0 if it can stop."""
    max_speed: Floats | float = math.inf
    """About its top speed in level flight, m/s."""
    sink_rate: Floats | float = 2.0
    """The fastest descent that its autopilot makes for a height, m/s."""
    turn_time: Floats | float = 4.5
    """How briskly its `guide` steers: it turns at the angle to its target over this many seconds."""
    turn_lag: Floats | float = 1.5
    """The seconds that a turn takes to build up once the controls have moved."""
    taxi_radius: Floats | float = 6.0
    """The radius of its tightest turn on the ground, m."""
    corner_speed: Floats | float = 0.0
    """The speed at which it turns fastest, m/s."""


def wanted_climb(goal: Goal, now: Situation, least: Floats, most: Floats) -> Floats:
    """The climb rate that levels off smoothly at the goal's height, kept from `least` to `most`, m/s."""
    to_go = goal.height - now.height
    climb = HEIGHT_GAIN * to_go - goal.landing_sink
    if some(np.abs(climb) > 2 * LEVELLING / HEIGHT_GAIN):
        fastest = np.sqrt(2 * LEVELLING * np.abs(to_go)) + goal.landing_sink
        climb = clamp(climb, -fastest, fastest)
    return clamp(climb, least, most)


def height_for_climb(height: Floats, climb_rate: Floats | float) -> Floats:
    """The height to ask for, from this one, so that `wanted_climb` gives this climb rate."""
    rate = np.abs(climb_rate)
    wanted: Floats = height + np.sign(climb_rate) * np.maximum(rate / HEIGHT_GAIN, rate**2 / (2 * LEVELLING))
    return wanted


def approach_climb(goal: Goal, now: Situation, distance: Floats, slope: float) -> Floats:
    """The climb that keeps a landing aircraft on a slope down to its target, and off the ground on the way."""
    floor = np.maximum(goal.height, now.height - now.above_floor)
    lowest = floor + np.minimum(slope * distance, APPROACH_HEIGHT)
    height: Floats = np.maximum(np.minimum(now.height, goal.height + slope * distance), lowest)
    return HEIGHT_GAIN * (height - now.height)


def track_of(now: Situation, pace: Floats) -> Vectors:
    """The direction of travel as a unit vector, or of the nose when it is hardly moving."""
    track = now.velocity * (1 / np.maximum(pace, 1))
    return np.where(still, np.exp(1j * now.angle), track) if some(still := pace <= 1) else track
