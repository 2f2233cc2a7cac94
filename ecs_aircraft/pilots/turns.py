"""Pilots look out in groups, one after another, so that a crowd's work is spread over the ticks.

The turns go by the clock, so there is nothing to save.
"""

import numpy as np

from ..arrays import Floats, Ints

LOOK_INTERVAL = 0.5
"""Each pilot looks out once in so many seconds."""
GROUPS = 3
TURN = LOOK_INTERVAL / GROUPS
ROUNDING = 1e-6


def groups_due(time: float, dt: float) -> list[int]:
    """The groups whose turns begin in the next `dt` seconds."""
    last, latest = int(time / TURN + ROUNDING), int((time + dt) / TURN + ROUNDING)
    return [turn % GROUPS for turn in range(last + 1, latest + 1)]


def seconds_to_turn(groups: Ints, time: float, dt: float) -> Floats:
    """How long each of these groups has to wait until it is next due."""
    return LOOK_INTERVAL - (time + dt + ROUNDING - TURN * groups) % LOOK_INTERVAL


def mixed_groups(entities: Ints) -> Ints:
    """A group for each, with neighbours in different ones. Aircraft's ids often go up in equal steps."""
    return (entities * 2654435761 >> 16) % GROUPS


def full_groups(count: int, size: int = 100) -> Ints:
    """A group for each of so many rows, filling one before the next. Work on arrays costs least in few batches."""
    return np.arange(count) // size % GROUPS
