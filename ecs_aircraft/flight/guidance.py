"""What the autopilot gives a flight model to steer by, and the laws that the models share. NaN means "not set"."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Vectors, clamp

HEIGHT_GAIN = 0.35
"""m/s of climb for each metre to go."""
MAX_CLIMB, MAX_SINK, LANDING_SINK = 8.0, 3.5, 0.6
ARRIVAL_RADIUS = 12.0
"""A wing may miss its target by this much; inside it, a helicopter slides onto its own without turning, m."""


class Goal:
    """What each aircraft's `Autopilot` asks for, as arrays in SI units, with NaN where it is not set.

    `height`, `speed` and `heading` are as on `Autopilot`. `target` is a complex number, in metres.
    """

    def __init__(self, height: Floats, speed: Floats, heading: Floats, target: Vectors) -> None:
        self.height, self.speed, self.heading, self.target = height, speed, heading, target
        self.aimed: Flags = ~np.isnan(target)
        """It has a target."""
        self.heightless: Flags = np.isnan(height)
        self.landing_sink: Floats = LANDING_SINK * (height == 0)
        self.speed_sink: Floats = np.where(np.isnan(speed), 0, -MAX_SINK)
        """The most that a wing dives to regain its speed. A height alone is held right down to the stall."""


@dataclass(slots=True)
class Situation:
    """Where each aircraft is and how it moves, as arrays in SI units. Points and vectors are complex numbers."""

    position: Vectors
    angle: Floats
    velocity: Vectors
    """Over the ground, along the world's axes."""
    airspeed: Floats
    height: Floats
    climb: Floats
    grounded: Flags


def wanted_climb(goal: Goal, now: Situation, most: Floats | float) -> Floats:
    return clamp(HEIGHT_GAIN * (goal.height - now.height) - goal.landing_sink, -MAX_SINK, most)


def turn_to(heading: Floats, angle: Floats) -> Floats:
    """The shorter turn from `angle` to `heading`."""
    turn = heading - angle
    return turn - math.tau * np.rint(turn / math.tau)
