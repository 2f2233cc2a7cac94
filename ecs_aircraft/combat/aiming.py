"""Where to shoot, so that a round meets a moving target."""

from typing import NamedTuple

import numpy as np

from ecs_aircraft.extending import GRAVITY, Flags, Floats

NEWTON_STEPS = 12
CLOSE_ENOUGH = 0.01
"""Metres by which a falling round may miss."""


class Lead(NamedTuple):
    """Where to point each of many guns. All three are NaN where the round cannot get there."""

    angle: Floats
    """In the plane, radians, as `body.angle` is."""
    elevation: Floats
    """Above the horizontal, radians."""
    seconds: Floats
    """Until the round arrives."""


def solve_lead(offset: Floats, velocity: Floats, speed: Floats | float, falls: Flags | bool = False) -> Lead:
    """`aim` for many guns at once, for a system. It takes the quickest path, so never a high lob.

    `offset` and `velocity` are the target's less the gun's, as rows of `(x, y, up)` in metres. `speed` is the
    muzzle's, m/s.
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        # The round is there when |offset + velocity t| = speed t, which is a quadratic in t.
        distance_squared, receding = _dot(offset, offset), _dot(offset, velocity)
        root = np.sqrt(receding**2 + (speed**2 - _dot(velocity, velocity)) * distance_squared)
        seconds = distance_squared / (root - receding)
        if np.any(falls):
            # Seen from a falling round, the target accelerates upwards.
            rise = np.multiply.outer(np.broadcast_to(falls, len(offset)), (0.0, 0.0, GRAVITY))
            seconds = _refine(np.where(seconds > 0, seconds, 0.0), offset, velocity, rise, speed)
            velocity = velocity + rise * seconds[:, None] / 2
        seconds = np.where((seconds > 0) & (seconds < np.inf), seconds, np.nan)
        x, y, up = (offset + velocity * seconds[:, None]).T
    return Lead(np.arctan2(y, x), np.arctan2(up, np.hypot(x, y)), seconds)


def _refine(seconds: Floats, offset: Floats, velocity: Floats, rise: Floats, speed: Floats | float) -> Floats:
    """Newton's method on how far short of the target the round is."""
    for _ in range(NEWTON_STEPS):
        time = seconds[:, None]
        way = offset + velocity * time + rise * time**2 / 2
        distance = np.sqrt(_dot(way, way))
        short = distance - speed * seconds
        if not (np.abs(short) > CLOSE_ENOUGH).any():
            break
        seconds = seconds - short / (_dot(way, velocity + rise * time) / distance - speed)
    return np.where(np.abs(short) <= CLOSE_ENOUGH, seconds, np.nan)


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("ij,ij->i", a, b)
    return product
