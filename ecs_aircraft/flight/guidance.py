"""The autopilot's laws. In what they are given and what they return, NaN means "not set"."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Vectors, clamp, some
from ..components.airframes import GRAVITY
from . import rotor, wing

HEIGHT_GAIN = 0.35
"""m/s of climb for each metre to go."""
MAX_CLIMB, MAX_SINK, LANDING_SINK = 8.0, 3.5, 0.6
MAX_ROLL = 0.9
CLEAR_OF_GROUND = 12.0
"""Below this height a wing keeps climbing out, and banks less, m."""
SLOWEST = 1.1
"""Of the stall speed: what a wing in the air holds when it is asked for less."""
UNTRIMMED_THROTTLE = 0.65
ARRIVAL_RADIUS = 12.0
"""A wing may miss its target by this much; inside it, a helicopter slides onto its own without turning, m."""
LANDING_SLOPE = 0.2
BRAKING = 2.0
"""What a helicopter plans its stop with, m/s²."""


class Goal:
    """`target` is in metres."""

    def __init__(self, height: Floats, speed: Floats, heading: Floats, target: Vectors) -> None:
        self.height, self.speed, self.heading, self.target = height, speed, heading, target
        self.aimed: Flags = ~np.isnan(target)
        self.heightless: Flags = np.isnan(height)
        self.landing_sink: Floats = LANDING_SINK * (height == 0)
        self.speed_sink: Floats = np.where(np.isnan(speed), 0, -MAX_SINK)
        """The most that a wing dives to regain its speed. A height alone is held right down to the stall."""


@dataclass(slots=True)
class Situation:
    position: Vectors
    angle: Floats
    velocity: Vectors
    """Over the ground, along the world's axes."""
    airspeed: Floats
    height: Floats
    climb: Floats
    grounded: Flags


@dataclass(slots=True)
class Trim:
    """What a wing's laws have learnt; they change it in place."""

    pitch: Floats
    throttle: Floats


def fly_wing(f: wing.Figures, goal: Goal, now: Situation, trim: Trim, dt: float) -> dict[str, Floats]:
    speed = np.maximum(goal.speed, SLOWEST * f.stall_speed * ~now.grounded)
    excess = now.airspeed - speed

    slowest = np.fmin(0.9 * speed, 1.5 * f.stall_speed)
    most = clamp(0.5 * (now.airspeed - slowest), goal.speed_sink, MAX_CLIMB)
    low = now.height < CLEAR_OF_GROUND
    if any_low := some(low):
        most = np.where(low, np.maximum(most, 2.0 * (now.airspeed > 1.1 * f.stall_speed)), most)
    climb = _wanted_climb(goal, now, most)

    learnt = 0.12 * (climb - now.climb)
    pitch = learnt + climb / (np.maximum(now.airspeed, f.stall_speed) * f.max_slope)
    if some(goal.heightless):  # speed alone is held by pitch
        learnt = np.where(goal.heightless, 0.025 * excess, learnt)
        pitch = np.where(goal.heightless, 0.13 * excess, pitch)
    learnt = clamp(trim.pitch + learnt * dt, -1.0, 1.0)
    trim.pitch[:] = np.where(now.grounded | np.isnan(learnt), 0.0, learnt)

    throttle = UNTRIMMED_THROTTLE + trim.throttle - 0.2 * excess + 0.1 * climb
    usable = clamp(throttle, 0.0, 1.0)
    learnt_throttle = trim.throttle - 0.04 * dt * excess
    trim.throttle[:] = np.where(usable == throttle, clamp(learnt_throttle, -1.0, 1.0), trim.throttle)

    roll = _turn_to_goal(f, goal, now) * now.airspeed / (2.2 * GRAVITY * f.max_bank)
    roll = clamp(roll, -MAX_ROLL, MAX_ROLL)
    if any_low:
        roll *= np.where(now.grounded, 1, clamp(now.height / CLEAR_OF_GROUND, 0.25, 1))
    return {"pitch": clamp(trim.pitch + pitch, -1.0, 1.0), "throttle": usable, "roll": roll}


def _wanted_climb(goal: Goal, now: Situation, most: Floats | float) -> Floats:
    return clamp(HEIGHT_GAIN * (goal.height - now.height) - goal.landing_sink, -MAX_SINK, most)


def _turn_to(heading: Floats, angle: Floats) -> Floats:
    turn = heading - angle
    return turn - math.tau * np.rint(turn / math.tau)


def _turn_to_goal(f: wing.Figures, goal: Goal, now: Situation) -> Floats:
    turn = _turn_to(goal.heading, now.angle)
    if not some(goal.aimed):
        return turn
    # Steering the track rather than the nose allows for the wind.
    speed = np.abs(now.velocity)
    track = np.where(speed > 1, now.velocity / np.maximum(speed, 1), np.exp(1j * now.angle))
    seen = (goal.target - now.position) * track.conj()
    # A target inside the tightest turn would be circled for ever, so it flies on until there is room.
    radius = speed**2 / (GRAVITY * np.tan(MAX_ROLL * f.max_bank))
    miss = radius - np.hypot(seen.real, np.abs(seen.imag) - radius)
    return np.where(goal.aimed, 2 * np.angle(seen) * ((miss < ARRIVAL_RADIUS) | now.grounded), turn)


def fly_rotor(f: rotor.Figures, goal: Goal, now: Situation) -> dict[str, Floats]:
    aimed, offset = goal.aimed, goal.target - now.position
    distance = np.abs(offset)
    climb = _wanted_climb(goal, now, MAX_CLIMB)
    # To land on a target, it keeps above a slope down to it.
    slope = np.minimum(HEIGHT_GAIN * (LANDING_SLOPE * distance - now.height), 0)
    climb = np.where((goal.height == 0) & (distance > 2), np.maximum(climb, slope), climb)
    seen = offset * np.exp(-1j * now.angle) * (1 / np.maximum(distance, 1e-9))
    far = distance > ARRIVAL_RADIUS

    cruise = np.where(np.isnan(goal.speed), 0.7 * f.full_speed, goal.speed)
    pace = np.minimum(cruise, np.minimum(np.sqrt(2 * BRAKING * distance), 0.22 * distance))
    forward = np.where(aimed, pace * np.where(far, np.maximum(seen.real, 0) ** 2, seen.real), goal.speed)
    turn = np.where(far, np.angle(seen), _turn_to(goal.heading, now.angle))
    return {
        "collective": clamp(climb / np.where(climb > 0, f.climb_rate, f.sink_rate), -1, 1),
        "pitch": clamp(-forward / np.where(forward > 0, f.full_speed, rotor.SIDE_SPEED), -1, 1),
        "roll": clamp(pace * seen.imag * ~far / rotor.SIDE_SPEED, -1, 1),
        "yaw": clamp(np.where(aimed & np.isnan(turn), 0, turn) * (1 + np.abs(now.velocity) / 20), -1, 1),
    }
