"""Pilots look out in groups, one after another, so that a crowd's work is spread and a small fleet's is batched.

The turns go by the clock, so there is nothing to save.
"""

from ..arrays import Floats, Ints

LOOK_INTERVAL = 0.5
"""Each pilot looks out once in so many seconds."""
GROUPS = 3
TURN = LOOK_INTERVAL / GROUPS
ROUNDING = 1e-6


def group_of(entities: Ints) -> Ints:
    """Scrambled, since aircraft with several engines have ids that go up in equal steps."""
    return (entities * 2654435761 >> 16) % GROUPS


def group_due(time: float, dt: float) -> int | None:
    """The group whose turn begins in the next `dt` seconds, if any."""
    turn, last = int((time + dt) / TURN + ROUNDING), int(time / TURN + ROUNDING)
    return None if turn == last else turn % GROUPS


def seconds_to_turn(entities: Ints, time: float, dt: float) -> Floats:
    """How long each has to wait until its group is next due."""
    return LOOK_INTERVAL - (time + dt + ROUNDING - TURN * group_of(entities)) % LOOK_INTERVAL
