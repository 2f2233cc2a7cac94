"""Reads and writes one pymunk body, shape or joint.

The rules on these fields guard files: pymunk aborts the process on a negative or NaN mass, for one.
"""

import math
from collections.abc import Callable, Collection
from functools import cache
from typing import Annotated, Any, NamedTuple

import pymunk
from pymunk import Vec2d

from ..components.body import POINT
from ..physics.pymunk_glue.memory import exact_centre
from ..physics.pymunk_glue.private import neighbours_of, set_body_type
from ..validation import FINITE, NOT_NEGATIVE, Instance, Range
from .attributes import declared_attributes

PYMUNK_TYPES = pymunk.Body, pymunk.Shape, pymunk.Constraint
PymunkObject = pymunk.Body | pymunk.Shape | pymunk.Constraint

JOINT_ARGUMENTS: dict[type, tuple[str, ...]] = {
    pymunk.PinJoint: ("anchor_a", "anchor_b"),
    pymunk.SlideJoint: ("anchor_a", "anchor_b", "min", "max"),
    pymunk.PivotJoint: ("anchor_a", "anchor_b"),
    pymunk.GrooveJoint: ("groove_a", "groove_b", "anchor_b"),
    pymunk.DampedSpring: ("anchor_a", "anchor_b", "rest_length", "stiffness", "damping"),
    pymunk.DampedRotarySpring: ("rest_angle", "stiffness", "damping"),
    pymunk.RotaryLimitJoint: ("min", "max"),
    pymunk.RatchetJoint: ("phase", "ratchet"),
    pymunk.GearJoint: ("phase", "ratio"),
    pymunk.SimpleMotor: ("rate",),
}
_JOINT_EXTRAS: dict[type, tuple[str, ...]] = {pymunk.PinJoint: ("distance",), pymunk.RatchetJoint: ("angle",)}
_CALLBACKS: dict[type, dict[str, Callable[..., Any] | None]] = {
    pymunk.Body: {"velocity_func": pymunk.Body.update_velocity, "position_func": pymunk.Body.update_position},
    pymunk.Constraint: {"pre_solve": None, "post_solve": None},
    pymunk.DampedSpring: {"force_func": pymunk.DampedSpring.spring_force},
    pymunk.DampedRotarySpring: {"torque_func": pymunk.DampedRotarySpring.spring_torque},
}
"""With the value that each has until a game sets it."""


class UpToInfinity:
    """The rule for a limit that may be off."""

    def accept(self, label: str, value: Any) -> Any:
        return value if value == math.inf else NOT_NEGATIVE.accept(label, value)


class BodyState(NamedTuple):
    body_type: Annotated[int, Range(0, 2)]
    mass: Annotated[float, UpToInfinity()]
    moment: Annotated[float, UpToInfinity()]
    center_of_gravity: Annotated[Vec2d, POINT]
    centre: Annotated[Vec2d, POINT]
    """Where the centre of gravity is in the space."""
    angle: Annotated[float, FINITE]
    velocity: Annotated[Vec2d, POINT]
    angular_velocity: Annotated[float, FINITE]
    force: Annotated[Vec2d, POINT]
    torque: Annotated[float, FINITE]

    @classmethod
    def of(cls, body: pymunk.Body) -> "BodyState":
        return cls(
            body.body_type,
            body.mass,
            body.moment,
            body.center_of_gravity,
            exact_centre(body),
            body.angle,
            body.velocity,
            body.angular_velocity,
            body.force,
            body.torque,
        )

    def write(self, body: pymunk.Body) -> None:
        if body.body_type != self.body_type:
            set_body_type(body, self.body_type)
        if self.body_type == pymunk.Body.DYNAMIC:
            body.mass, body.moment = self.mass, self.moment
        body.velocity, body.angular_velocity = self.velocity, self.angular_velocity
        pymunk.Body.update_position(body, 0)  # clears the solver's hidden push-out velocity
        body.center_of_gravity, body.position = (0, 0), self.centre  # in this order, nothing is rounded
        body.center_of_gravity, body.angle = self.center_of_gravity, self.angle
        body.force, body.torque = self.force, self.torque


class ShapeState(NamedTuple):
    body: Annotated[pymunk.Body | None, Instance(pymunk.Body, optional=True)]
    points: tuple[Vec2d, ...]
    """A circle's offset, a segment's ends or a polygon's vertices."""
    radius: Annotated[float, FINITE]
    neighbours: tuple[Vec2d, Vec2d] | None
    mass: Annotated[float, NOT_NEGATIVE]
    sensor: Annotated[bool, Instance(bool)]
    collision_type: Annotated[int, Instance(int)]
    filter: Annotated[pymunk.ShapeFilter, Instance(pymunk.ShapeFilter)]
    elasticity: Annotated[float, NOT_NEGATIVE]
    friction: Annotated[float, UpToInfinity()]
    surface_velocity: Annotated[Vec2d, POINT]

    @classmethod
    def of(cls, shape: Any) -> "ShapeState":
        return cls(
            shape.body,
            _points_of(shape),
            shape.radius,
            _neighbours_of(shape),
            shape.mass,
            shape.sensor,
            shape.collision_type,
            shape.filter,
            shape.elasticity,
            shape.friction,
            shape.surface_velocity,
        )

    def write(self, shape: Any) -> None:
        """The shape must be in no space."""
        if shape.body is not self.body:
            shape.body = self.body
        if self.body is not None:  # pymunk crashes on these without one
            self._write_geometry(shape)
        shape.sensor, shape.collision_type, shape.filter = self.sensor, self.collision_type, self.filter
        shape.elasticity, shape.friction = self.elasticity, self.friction
        shape.surface_velocity = self.surface_velocity

    def _write_geometry(self, shape: Any) -> None:
        if _points_of(shape) != self.points:
            if isinstance(shape, pymunk.Circle):
                shape.unsafe_set_offset(*self.points)
            elif isinstance(shape, pymunk.Segment):
                shape.unsafe_set_endpoints(*self.points)
            else:
                shape.unsafe_set_vertices(self.points)
        if shape.radius != self.radius:
            shape.unsafe_set_radius(self.radius)
        if isinstance(shape, pymunk.Segment) and _neighbours_of(shape) != self.neighbours:
            shape.set_neighbors(*(self.neighbours or self.points))
        if shape.mass != self.mass:
            shape.mass = self.mass


def _points_of(shape: Any) -> tuple[Vec2d, ...]:
    if isinstance(shape, pymunk.Poly):
        return tuple(shape.get_vertices())
    return (shape.offset,) if isinstance(shape, pymunk.Circle) else (shape.a, shape.b)


def _neighbours_of(shape: Any) -> tuple[Vec2d, Vec2d] | None:
    """None for a segment with no neighbours. pymunk cannot unset them, so `write` sets them to its own ends."""
    found = neighbours_of(shape) if isinstance(shape, pymunk.Segment) else None
    return None if found is None or found == (shape.a, shape.b) else found


def pymunk_class(kind: type) -> type:
    """pymunk's own class, for a game's subclass too."""
    return next(each for each in kind.__mro__ if each.__module__.startswith("pymunk."))


@cache
def pymunk_attributes(kind: type) -> frozenset[str]:
    """The names that pymunk uses on such an object. Any other is the game's, with an underscore or not."""
    base = pymunk_class(kind)
    return frozenset({*dir(base), *declared_attributes(base)})


def joint_settings(kind: type) -> tuple[str, ...]:
    base = pymunk_class(kind)
    return (
        *JOINT_ARGUMENTS[base],
        *_JOINT_EXTRAS.get(base, ()),
        "max_force",
        "max_bias",
        "error_bias",
        "collide_bodies",
    )


class JointState(NamedTuple):
    a: Annotated[pymunk.Body, Instance(pymunk.Body)]
    b: Annotated[pymunk.Body, Instance(pymunk.Body)]
    settings: tuple[Any, ...]
    """In the order of `joint_settings`."""

    @classmethod
    def of(cls, joint: pymunk.Constraint) -> "JointState":
        return cls(joint.a, joint.b, tuple(getattr(joint, name) for name in joint_settings(type(joint))))

    def write(self, joint: pymunk.Constraint) -> None:
        for name, value in zip(joint_settings(type(joint)), self.settings, strict=True):
            setattr(joint, name, value)


def clear_impulses(joints: list[pymunk.Constraint]) -> None:
    """pymunk starts each step from a joint's last impulse, and has no way to set that. A step with no force zeroes it.

    The joints must be in no space. Their settings and their bodies' states have to be written afterwards.
    """
    solvable = [joint for joint in joints if pymunk.Body.DYNAMIC in (joint.a.body_type, joint.b.body_type)]
    if not solvable:
        return
    scratch, callbacks = pymunk.Space(), [(joint.pre_solve, joint.post_solve) for joint in solvable]
    for joint in solvable:
        joint.max_force, joint.pre_solve, joint.post_solve = 0, None, None
        for body in (joint.a, joint.b):
            if body.body_type == pymunk.Body.DYNAMIC:
                body.mass = body.moment = 1  # one that gets its mass from its shapes has none just now
    scratch.add(*solvable)
    scratch.step(1)
    scratch.remove(*solvable)
    for joint, (before, after) in zip(solvable, callbacks, strict=True):
        joint.pre_solve, joint.post_solve = before, after


def _usual_callbacks(item: PymunkObject) -> dict[str, Any]:
    return {
        name: usual
        for kind, each in _CALLBACKS.items()
        if isinstance(item, kind)
        for name, usual in each.items()
    }


def attributes_of(item: PymunkObject, ignored: Collection[str] = ()) -> dict[str, Any]:
    """The attributes and callbacks that the game has set on it."""
    kind: type = type(item)
    own = pymunk_attributes(kind)
    found = {name: value for name, value in vars(item).items() if name not in own}
    if not isinstance(item, pymunk.Shape):
        usual = _usual_callbacks(item)
        found |= {name: getattr(item, name) for name in usual if getattr(item, name) is not usual[name]}
    return {name: value for name, value in found.items() if name not in ignored} if ignored else found


def set_attributes(item: PymunkObject, attributes: dict[str, Any], ignored: Collection[str]) -> None:
    usual = _usual_callbacks(item)
    for name in attributes_of(item, ignored).keys() - attributes.keys():
        if name in usual:
            setattr(item, name, usual[name])
        else:
            del vars(item)[name]
    for name, value in attributes.items():
        if name in usual:
            setattr(item, name, value)
        else:
            vars(item)[name] = value
