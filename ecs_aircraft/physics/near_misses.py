"""Shows quickly that a few pairs which come close cannot touch in this step.

The exact sweep costs about as much for one pair as for fifty, and most often finds nothing.
"""

import cmath

from .convex import Outline
from .paths import Paths
from .things import Near

MOST_PAIRS = 6
"""More than this, of things or of shapes on one thing, are quicker to sweep."""


def all_miss(near: Near, paths: Paths, margin: float) -> bool:
    """True only if each pair of shapes stays more than `margin` apart, as the boxes round them show."""
    if len(near.rows) > MOST_PAIRS:
        return False
    pairs = zip(near.rows.tolist(), near.things.tolist(), paths.motion(*near).tolist(), strict=True)
    return all(_are_apart(a, b, paths, motion + margin) for a, b, motion in pairs)


def _are_apart(a: int, b: int, paths: Paths, distance: float) -> bool:
    ours, theirs = paths.things.outlines(a), paths.things.outlines(b)
    if max(len(ours), len(theirs)) > MOST_PAIRS:
        return False
    # Each is seen from the other's own frame, in which that one's boxes lie along the axes.
    to_ours = cmath.rect(1, -paths.angle.item(a))
    turn = cmath.rect(1, paths.angle.item(b)) * to_ours
    origin = (paths.start.item(b) - paths.start.item(a)) * to_ours + paths.pivot.item(a)
    origin -= paths.pivot.item(b) * turn
    return all(_box_gap(own, other, origin, turn) > distance for own in ours for other in theirs)


def _box_gap(own: Outline, other: Outline, origin: complex, turn: complex) -> float:
    """The widest gap along a side of either box. `origin` and `turn` place the other's body in our body's frame."""
    (centre, half), (their_centre, their_half) = own.box, other.box
    cos, sin = abs(turn.real), abs(turn.imag)
    offset = origin + their_centre * turn - centre
    seen = offset / turn
    return max(
        abs(offset.real) - half.real - cos * their_half.real - sin * their_half.imag,
        abs(offset.imag) - half.imag - sin * their_half.real - cos * their_half.imag,
        abs(seen.real) - their_half.real - cos * half.real - sin * half.imag,
        abs(seen.imag) - their_half.imag - sin * half.real - cos * half.imag,
    )
