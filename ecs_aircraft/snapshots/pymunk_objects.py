"""Makes pymunk's bodies, shapes and joints from a document's values, once those are known to be safe."""

import math
from typing import Any, TypeVar

import pymunk

from ..components.body import POINT
from ..validation import FINITE, NOT_NEGATIVE, Instance, Range, rules_of
from .pymunk_state import (
    JOINT_ARGUMENTS,
    BodyState,
    JointState,
    PymunkObject,
    ShapeState,
    UpToInfinity,
    joint_settings,
    pymunk_class,
)

S = TypeVar("S", BodyState, ShapeState)

_JOINT_RULES: dict[str, Any] = {
    **dict.fromkeys(("anchor_a", "anchor_b", "groove_a", "groove_b"), POINT),
    **dict.fromkeys(("max_force", "max_bias"), UpToInfinity()),
    "error_bias": NOT_NEGATIVE,
    "collide_bodies": Instance(int),
}


class PymunkBuilder:
    """Collects the state that each is to be given in a restore."""

    def __init__(self) -> None:
        self.bodies: dict[pymunk.Body, BodyState] = {}
        self.shapes: dict[pymunk.Shape, ShapeState] = {}
        self.joints: dict[pymunk.Constraint, JointState] = {}

    def build(self, kind: type, values: dict[str, Any], existing: Any) -> PymunkObject:
        """Note the state for `existing` and return it. If that is None, make a new object."""
        if issubclass(kind, pymunk.Body):
            state = _checked(BodyState, values)
            if state.body_type == pymunk.Body.DYNAMIC:
                FINITE.accept("Body.mass", state.mass)
            body: pymunk.Body = existing or _new(
                kind, 0, 0, Instance(int).accept("body_type", state.body_type)
            )
            self.bodies[body] = state
            return body
        if issubclass(kind, pymunk.Shape):
            return self._shape(kind, _checked(ShapeState, values), existing)
        return self._joint(kind, values, existing)

    def _shape(self, kind: type, state: ShapeState, existing: Any) -> pymunk.Shape:
        points = tuple(POINT.accept("A shape's point", each) for each in state.points)
        neighbours = state.neighbours and tuple(
            POINT.accept("A neighbour", each) for each in state.neighbours
        )
        for number in (state.collision_type, *state.filter):
            Range(0, 2**64 - 1).accept("A shape's filter", Instance(int).accept("A shape's filter", number))
        if issubclass(kind, pymunk.Poly):
            if not points:
                raise ValueError("a polygon has no points")
            shape = existing or _new(kind, state.body, points, None, state.radius)
            # pymunk is given the points in their saved order, unchecked, so they must be a convex outline.
            hull = tuple(pymunk.Poly(None, points).get_vertices())
            points = points if any(points == hull[k:] + hull[:k] for k in range(len(hull))) else hull
        elif issubclass(kind, pymunk.Circle):
            shape = existing or _new(kind, state.body, state.radius, *points)
        else:
            shape = existing or _new(kind, state.body, *points, state.radius)
        self.shapes[shape] = state._replace(points=points, neighbours=neighbours)
        return shape  # type: ignore[no-any-return]

    def _joint(self, kind: type, values: dict[str, Any], existing: Any) -> pymunk.Constraint:
        a, b = (Instance(pymunk.Body).accept("A joint's end", values[end]) for end in "ab")
        settings = {name: _setting(kind, name, values[name]) for name in joint_settings(kind)}
        arguments = (settings[name] for name in JOINT_ARGUMENTS[pymunk_class(kind)])
        joint: pymunk.Constraint = existing or _new(kind, a, b, *arguments)
        self.joints[joint] = JointState(a, b, tuple(settings.values()))
        return joint


def _setting(kind: type, name: str, value: Any) -> Any:
    if name in ("min", "max") and value in (-math.inf, math.inf):
        return value
    return _JOINT_RULES.get(name, FINITE).accept(f"{kind.__name__}.{name}", value)


def _checked(state: type[S], values: dict[str, Any]) -> S:
    kind: type = state
    label, rules = kind.__name__.removesuffix("State"), rules_of(kind)
    return state(
        **{
            name: rules[name].accept(f"{label}.{name}", each) if name in rules else each
            for name, each in values.items()
        }
    )


def _new(kind: type, *arguments: Any) -> Any:
    """A game's subclass is set up by pymunk's `__init__`, not by its own."""
    item: Any = object.__new__(kind)
    base: Any = pymunk_class(kind)
    base.__init__(item, *arguments)
    return item
