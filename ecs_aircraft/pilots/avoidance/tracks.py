"""Predicts where aircraft will be. The last axis of each result is that of `TIMES`."""

import numpy as np

from ...arrays import Floats, Vectors, as_vectors, clamp, turn_to
from .traffic import Orders, Traffic

TIMES = np.array([0.0, 0.7, 1.5, 2.7, 4.3, 6.3, 9.0, 12.0])
"""The seconds from now for which a place is predicted. A track is straight between them."""
SPANS, MIDDLES = np.diff(TIMES), (TIMES[1:] + TIMES[:-1]) / 2
TURN_MEMORY = 3.0
"""An aircraft whose course is not known is taken to ease out of its turn over this many seconds."""
SPEED_LAG, ACCELERATION = 3.0, 1.5
"""A change of speed takes about this many seconds, and is no faster than this, m/s²."""
CLIMB_LAG, HEIGHT_LAG = 1.0, 2.5
"""The seconds that a climb takes to build up, and that a height takes to settle."""


def predict_places(
    traffic: Traffic, orders: Orders, course: Floats, speed: Floats, to_stop: Floats
) -> Vectors:
    """The places that they pass if they are sent on this course at this speed. The arguments broadcast."""
    known = ~np.isnan(course)
    lag = np.where(known, orders.turn_lag, TURN_MEMORY)[..., None]
    begun = traffic.turning[..., None] * lag
    to_turn = np.where(known, turn_to(course, traffic.track), 0.0)[..., None]
    most = orders.turn_rate[..., None] * (MIDDLES - lag * -np.expm1(-MIDDLES / lag))
    turned = begun * -np.expm1(-MIDDLES / lag)
    angle = traffic.track[..., None] + turned + clamp(to_turn - turned, -most, most) * known[..., None]

    to_gain = np.where(np.isnan(speed), 0.0, speed - traffic.speed)[..., None]
    gained = clamp(to_gain * -np.expm1(-MIDDLES / SPEED_LAG), -ACCELERATION * MIDDLES, ACCELERATION * MIDDLES)
    steps = (traffic.speed[..., None] + gained) * SPANS
    farthest = np.maximum(to_stop, traffic.speed**2 / (4 * ACCELERATION))[..., None]
    steps = clamp(farthest - (steps.cumsum(axis=-1) - steps), 0.0, steps)
    travel = (steps * as_vectors(np.cos(angle), np.sin(angle))).cumsum(axis=-1)
    places: Vectors = traffic.position[..., None] + np.concatenate((0 * travel[..., :1], travel), axis=-1)
    return places


def predict_heights(traffic: Traffic, orders: Orders, height: Floats) -> Floats:
    """The heights of their middles if they are sent to this height. The arguments broadcast."""
    now, climb = traffic.height[..., None], traffic.climb[..., None]
    coasted = now + climb * CLIMB_LAG * -np.expm1(-TIMES / CLIMB_LAG)
    seconds = TIMES - CLIMB_LAG * -np.expm1(-TIMES / CLIMB_LAG)
    wanted = (height[..., None] - coasted) * -np.expm1(-seconds / HEIGHT_LAG)
    sent = coasted + clamp(
        wanted, -orders.sink_rate[..., None] * seconds, orders.climb_rate[..., None] * seconds
    )
    underside = np.maximum(np.where(np.isnan(sent), now + climb * TIMES, sent), 0.0)
    heights: Floats = underside + traffic.thickness[..., None] / 2
    return heights
