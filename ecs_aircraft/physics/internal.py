"""The joints and the one body that we put in a space, and keeping them out of its copies."""

import weakref
from typing import Any, TypeVar

import pymunk

from .pymunk_private import unlist

T = TypeVar("T", pymunk.Body, pymunk.Constraint)

_INTERNAL: weakref.WeakSet[pymunk.Body | pymunk.Constraint] = weakref.WeakSet()


def is_internal(body_or_joint: pymunk.Body | pymunk.Constraint) -> bool:
    """Whether this is one of the helper joints or bodies that we put in the space. Skip those in your loops."""
    return body_or_joint in _INTERNAL


def mark_internal(body_or_joint: T) -> T:
    _INTERNAL.add(body_or_joint)
    return body_or_joint


def inert_joint(a: pymunk.Body, b: pymunk.Body) -> pymunk.Constraint:
    """A joint that moves nothing. It is a motor because `debug_draw` does not draw those."""
    joint: pymunk.Constraint = pymunk.SimpleMotor(a, b, 0)
    joint.max_force = 0
    # Games remove all of `body.constraints` to cut a rope, and pymunk refuses a new `body_type` for what is there.
    unlist(joint)
    return mark_internal(joint)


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
    """Unless another simulation has since been installed on the same space."""
    if not any(map(is_internal, space.constraints)):
        vars(space).pop("__getstate__", None)


_LISTS = "bodies", "constraints"
