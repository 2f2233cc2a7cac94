"""The joints and the one body that we put in a space, and keeping them out of its copies."""

import weakref
from typing import Any

import pymunk

from .private import UnlistedMotor

_LISTS = "bodies", "constraints"
_BODIES: weakref.WeakSet[pymunk.Body] = weakref.WeakSet()


def is_internal(body_or_joint: pymunk.Body | pymunk.Constraint) -> bool:
    """Whether this is one of the helper joints or bodies that we put in the space. Skip those in your loops."""
    return isinstance(body_or_joint, UnlistedMotor) or body_or_joint in _BODIES


def internal_body() -> pymunk.Body:
    _BODIES.add(body := pymunk.Body(body_type=pymunk.Body.KINEMATIC))
    return body


def inert_joint(a: pymunk.Body, b: pymunk.Body) -> pymunk.Constraint:
    """A joint that moves nothing. It is a motor because `debug_draw` does not draw those."""
    # Games remove all of `body.constraints` to cut a rope, and pymunk refuses a new `body_type` for what is there.
    joint = UnlistedMotor(a, b, 0)
    joint.max_force = 0
    return joint


def hide_from_copies(space: pymunk.Space) -> None:
    """pickle and copy ask the instance for its state, so this one space can answer without what is ours."""
    reference = weakref.ref(space)

    def get_state() -> Any:
        space = reference()
        assert space is not None
        state = type(space).__getstate__(space)
        state["special"] = [
            (name, [each for each in value if not is_internal(each)] if name in _LISTS else value)
            for name, value in state["special"]
        ]
        return state

    vars(space)["__getstate__"] = get_state


def stop_hiding_from_copies(space: pymunk.Space) -> None:
    """Undo `hide_from_copies`, unless another simulation has since been installed on the same space."""
    if not any(map(is_internal, space.constraints)):
        vars(space).pop("__getstate__", None)
