"""An aeroplane's autopilot."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, clamp, some
from ...components.airframes import GRAVITY
from ..guidance import ARRIVAL_RADIUS, MAX_CLIMB, Goal, Situation, turn_to, wanted_climb
from .dynamics import Figures

MAX_ROLL = 0.9
CLEAR_OF_GROUND = 12.0
"""Below this height a wing keeps climbing out, and banks less, m."""
SLOWEST = 1.1
"""Of the stall speed: what a wing in the air holds when it is asked for less."""
UNTRIMMED_THROTTLE = 0.65


@dataclass(slots=True)
class Trim:
    """What a wing's laws have learnt; `guide` changes these."""

    pitch: Floats
    throttle: Floats


def guide(figures: Figures, goal: Goal, now: Situation, trim: Trim, dt: float) -> dict[str, Floats]:
    speed = np.maximum(goal.speed, SLOWEST * figures.stall_speed * ~now.grounded)
    excess = now.airspeed - speed

    slowest = np.fmin(0.9 * speed, 1.5 * figures.stall_speed)
    most = clamp(0.5 * (now.airspeed - slowest), goal.speed_sink, MAX_CLIMB)
    low = now.height < CLEAR_OF_GROUND
    if any_low := some(low):
        most = np.where(low, np.maximum(most, 2.0 * (now.airspeed > 1.1 * figures.stall_speed)), most)
    climb = wanted_climb(goal, now, most)

    learnt = 0.12 * (climb - now.climb)
    pitch = learnt + climb / (np.maximum(now.airspeed, figures.stall_speed) * figures.max_slope)
    if some(goal.heightless):  # speed alone is held by pitch
        learnt = np.where(goal.heightless, 0.025 * excess, learnt)
        pitch = np.where(goal.heightless, 0.13 * excess, pitch)
    learnt = clamp(trim.pitch + learnt * dt, -1.0, 1.0)
    trim.pitch = np.where(now.grounded | np.isnan(learnt), 0.0, learnt)

    throttle = UNTRIMMED_THROTTLE + trim.throttle - 0.2 * excess + 0.1 * climb
    usable = clamp(throttle, 0.0, 1.0)
    learnt_throttle = trim.throttle - 0.04 * dt * excess
    trim.throttle = np.where(usable == throttle, clamp(learnt_throttle, -1.0, 1.0), trim.throttle)

    roll = _turn_to_goal(figures, goal, now) * now.airspeed / (2.2 * GRAVITY * figures.max_bank)
    roll = clamp(roll, -MAX_ROLL, MAX_ROLL)
    if any_low:
        roll *= np.where(now.grounded, 1, clamp(now.height / CLEAR_OF_GROUND, 0.25, 1))
    return {"pitch": clamp(trim.pitch + pitch, -1.0, 1.0), "throttle": usable, "roll": roll}


def _turn_to_goal(figures: Figures, goal: Goal, now: Situation) -> Floats:
    turn = turn_to(goal.heading, now.angle)
    if not some(goal.aimed):
        return turn
    # Steering the track rather than the nose allows for the wind.
    speed = np.abs(now.velocity)
    track = np.where(speed > 1, now.velocity / np.maximum(speed, 1), np.exp(1j * now.angle))
    seen = (goal.target - now.position) * track.conj()
    # A target inside the tightest turn would be circled for ever, so it flies on until there is room.
    radius = speed**2 / (GRAVITY * np.tan(MAX_ROLL * figures.max_bank))
    miss = radius - np.hypot(seen.real, np.abs(seen.imag) - radius)
    return np.where(goal.aimed, 2 * np.angle(seen) * ((miss < ARRIVAL_RADIUS) | now.grounded), turn)
