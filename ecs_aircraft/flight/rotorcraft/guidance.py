"""A helicopter's autopilot."""

import numpy as np

from ...arrays import Floats, clamp
from ..guidance import ARRIVAL_RADIUS, HEIGHT_GAIN, MAX_CLIMB, Goal, Situation, turn_to, wanted_climb
from .dynamics import SIDE_SPEED, Figures

LANDING_SLOPE = 0.2
BRAKING = 2.0
"""What a helicopter plans its stop with, m/s²."""


def guide(figures: Figures, goal: Goal, now: Situation) -> dict[str, Floats]:
    aimed, offset = goal.aimed, goal.target - now.position
    distance = np.abs(offset)
    climb = wanted_climb(goal, now, MAX_CLIMB)
    # To land on a target, it keeps above a slope down to it.
    slope = np.minimum(HEIGHT_GAIN * (LANDING_SLOPE * distance - now.height), 0)
    climb = np.where((goal.height == 0) & (distance > 2), np.maximum(climb, slope), climb)
    seen = offset * np.exp(-1j * now.angle) * (1 / np.maximum(distance, 1e-9))
    far = distance > ARRIVAL_RADIUS

    cruise = np.where(np.isnan(goal.speed), 0.7 * figures.full_speed, goal.speed)
    pace = np.minimum(cruise, np.minimum(np.sqrt(2 * BRAKING * distance), 0.22 * distance))
    forward = np.where(aimed, pace * np.where(far, np.maximum(seen.real, 0) ** 2, seen.real), goal.speed)
    turn = np.where(far, np.angle(seen), turn_to(goal.heading, now.angle))
    return {
        "collective": clamp(climb / np.where(climb > 0, figures.climb_rate, figures.sink_rate), -1, 1),
        "pitch": clamp(-forward / np.where(forward > 0, figures.full_speed, SIDE_SPEED), -1, 1),
        "roll": clamp(pace * seen.imag * ~far / SIDE_SPEED, -1, 1),
        "yaw": clamp(np.where(aimed & np.isnan(turn), 0, turn) * (1 + np.abs(now.velocity) / 20), -1, 1),
    }
