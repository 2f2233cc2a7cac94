"""A helicopter's autopilot."""

import numpy as np

from ...arrays import Floats, clamp, distinct, some, turn_to, unit_vectors
from ...components import Rotorcraft
from ...components.airframes import GRAVITY
from ...core.tables import Table
from ..guidance import ARRIVAL_RADIUS, Commands, Goal, Situation, approach_climb, wanted_climb
from .coefficients import RotorCoefficients

LANDING_SLOPE = 0.2
BRAKING = 2.0
"""What a helicopter plans its stop with, m/s²."""
STAND_OFF = 50.0
"""It comes no nearer to a place to land while it is still below it, m."""
UNDER_WAY = 3.0
"""It turns its nose along with a target that moves faster than this, m/s."""


def guide(coeffs: RotorCoefficients, goal: Goal, now: Situation) -> Commands:
    """The controls that take each helicopter to its goal."""
    climb = wanted_climb(goal, now, -coeffs.sink_rate, coeffs.climb_rate)
    turn, speed = turn_to(goal.heading, now.angle), _cruise_speed(coeffs, goal)
    if some(goal.aimed):
        climb, forward, sideways, turn = _fly_to_target(coeffs, goal, now, climb, turn, speed)
    else:
        forward, sideways = speed, np.full(len(climb), np.nan)
    return {
        "collective": clamp(climb / np.where(climb > 0, coeffs.climb_rate, coeffs.sink_rate), -1.0, 1.0),
        "pitch": clamp(-forward / np.where(forward > 0, coeffs.forward_speed, coeffs.side_speed), -1.0, 1.0),
        "roll": clamp(sideways / coeffs.side_speed, -1.0, 1.0),
        "yaw": clamp(turn * _yaw_per_turn(np.abs(now.velocity)), -1.0, 1.0),
    }


def turn_response(aircraft: Table[Rotorcraft], coeffs: RotorCoefficients) -> tuple[Floats, Floats]:
    """The `turn_time` and `turn_lag` of its `Performance`."""
    pace = np.maximum(aircraft["airspeed"], 1.0)
    fastest_turn = np.minimum(coeffs.yaw_rate, 0.9 * GRAVITY * coeffs.max_tilt / pace)
    return 1 / (_yaw_per_turn(pace) * fastest_turn), aircraft.cached(_turn_lags)


def _turn_lags(aircraft: Table[Rotorcraft]) -> Floats:
    airframes, rows = distinct(aircraft["airframe"])
    return np.array([each.control_lag + max(each.yaw_lag, each.tilt_lag) for each in airframes])[rows]


def _yaw_per_turn(pace: Floats) -> Floats:
    return 1 + pace / 20


def _cruise_speed(coeffs: RotorCoefficients, goal: Goal) -> Floats:
    """The speed that is set, or else a brisk one if it has a target, within the limit that its clearance sets."""
    brisk = 0.7 * coeffs.forward_speed + (0 if goal.target_velocity is None else np.abs(goal.target_velocity))
    speed = np.where(goal.has_speed | ~goal.aimed, goal.speed, brisk)
    return speed if goal.speed_limit is None else np.minimum(speed, goal.speed_limit)


def _fly_to_target(
    coeffs: RotorCoefficients, goal: Goal, now: Situation, climb: Floats, turn: Floats, speed: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """The climb, the speeds forward and sideways, and the turn. With no target, `climb` and `turn` stay."""
    aimed, offset = goal.aimed, goal.target - now.position
    distance = np.abs(offset)
    drift = np.zeros_like(offset) if goal.target_velocity is None else goal.target_velocity

    closing = np.where(goal.passing, np.inf, _stopping_speed(coeffs, distance))
    if some(approaching := goal.landing & (distance > 2) & ~now.grounded):
        climb = np.where(
            approaching, np.maximum(climb, approach_climb(goal, now, distance, LANDING_SLOPE)), climb
        )
        below = approaching & (now.height < goal.height)
        closing = np.where(below, _stopping_speed(coeffs, np.maximum(distance - STAND_OFF, 0)), closing)

    wanted = drift + np.minimum(closing, speed + np.abs(drift)) * unit_vectors(offset)
    seen = unit_vectors(wanted) * np.exp(-1j * now.angle)
    pace = np.minimum(np.abs(wanted), speed)

    # It flies nose first to a target that is far or under way, and slides onto any other.
    nose_first = (distance > ARRIVAL_RADIUS) | (np.abs(drift) > UNDER_WAY)
    forward = np.where(aimed, pace * np.where(nose_first, np.maximum(seen.real, 0) ** 2, seen.real), speed)
    turn = np.where(nose_first, np.angle(seen), turn)
    return climb, forward, pace * seen.imag * ~nose_first, np.where(aimed & np.isnan(turn), 0, turn)


def _stopping_speed(coeffs: RotorCoefficients, distance: Floats) -> Floats:
    """The speed from which it comes smoothly to rest in this distance."""
    braking = np.minimum(BRAKING, 0.5 * coeffs.max_acceleration)
    gain = np.minimum(0.275 * coeffs.speed_response, 0.5)
    speed: Floats = np.minimum(np.sqrt(2 * braking * distance), gain * distance)
    return speed
