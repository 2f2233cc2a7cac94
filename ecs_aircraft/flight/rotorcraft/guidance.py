"""A helicopter's autopilot."""

import numpy as np

from ...arrays import Floats, clamp, some
from ..guidance import ARRIVAL_RADIUS, Goal, Situation, approach_climb, turn_to, wanted_climb
from .figures import Figures

LANDING_SLOPE = 0.2
BRAKING = 2.0
"""What a helicopter plans its stop with, m/s²."""
STAND_OFF = 50.0
"""It comes no nearer to a place to land while it is still below it, m."""
UNDER_WAY = 3.0
"""It turns its nose along with a target that moves faster than this, m/s."""


def guide(figures: Figures, goal: Goal, now: Situation) -> dict[str, Floats]:
    climb, turn = (
        wanted_climb(goal, now, -figures.sink_rate, figures.climb_rate),
        turn_to(goal.heading, now.angle),
    )
    if some(goal.aimed):
        climb, forward, sideways, turn = _fly_to_target(figures, goal, now, climb, turn)
    else:
        forward = goal.speed if goal.speed_limit is None else np.minimum(goal.speed, goal.speed_limit)
        sideways = np.full(len(climb), np.nan)
    return {
        "collective": clamp(climb / np.where(climb > 0, figures.climb_rate, figures.sink_rate), -1.0, 1.0),
        "pitch": clamp(
            -forward / np.where(forward > 0, figures.forward_speed, figures.side_speed), -1.0, 1.0
        ),
        "roll": clamp(sideways / figures.side_speed, -1.0, 1.0),
        "yaw": clamp(turn * (1 + np.abs(now.velocity) / 20), -1.0, 1.0),
    }


def _fly_to_target(
    figures: Figures, goal: Goal, now: Situation, climb: Floats, turn: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """The climb, the speeds forward and sideways, and the turn. With no target, `climb` and `turn` stay."""
    aimed, offset = goal.aimed, goal.target - now.position
    distance = np.abs(offset)
    drift = np.zeros_like(offset) if goal.target_velocity is None else goal.target_velocity

    closing = np.where(goal.passing, np.inf, _stopping_speed(figures, distance))
    if some(approaching := goal.landing & (distance > 2) & ~now.grounded):
        climb = np.where(
            approaching, np.maximum(climb, approach_climb(goal, now, distance, LANDING_SLOPE)), climb
        )
        below = approaching & (now.height < goal.height)
        closing = np.where(below, _stopping_speed(figures, np.maximum(distance - STAND_OFF, 0)), closing)

    speed = np.where(goal.has_speed | ~aimed, goal.speed, 0.7 * figures.forward_speed + np.abs(drift))
    if goal.speed_limit is not None:
        speed = np.minimum(speed, goal.speed_limit)
    wanted = drift + np.minimum(closing, speed + np.abs(drift)) * offset * (1 / np.maximum(distance, 1e-9))
    pace = np.abs(wanted)
    seen = wanted * np.exp(-1j * now.angle) * (1 / np.maximum(pace, 1e-9))
    pace = np.minimum(pace, speed)

    # It flies nose first to a target that is far or under way, and slides onto any other.
    nose_first = (distance > ARRIVAL_RADIUS) | (np.abs(drift) > UNDER_WAY)
    forward = np.where(aimed, pace * np.where(nose_first, np.maximum(seen.real, 0) ** 2, seen.real), speed)
    turn = np.where(nose_first, np.angle(seen), turn)
    return climb, forward, pace * seen.imag * ~nose_first, np.where(aimed & np.isnan(turn), 0, turn)


def _stopping_speed(figures: Figures, distance: Floats) -> Floats:
    """The speed from which it comes smoothly to rest in this distance."""
    braking = np.minimum(BRAKING, 0.5 * figures.max_acceleration)
    gain = np.minimum(0.275 * figures.speed_response, 0.5)
    speed: Floats = np.minimum(np.sqrt(2 * braking * distance), gain * distance)
    return speed
