"""Records a pymunk space, and rebuilds it so that every run from the record is the same."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import pymunk

from ..physics.pymunk_glue.internal import is_internal
from ..physics.pymunk_glue.private import set_last_step, set_next_shape_number, shape_number
from .pymunk_state import BodyState, JointState, PymunkObject, ShapeState, attributes_of, clear_impulses
from .state_cache import StateCache

SETTINGS = (
    "gravity",
    "damping",
    "iterations",
    "idle_speed_threshold",
    "sleep_time_threshold",
    "collision_slop",
    "collision_bias",
    "collision_persistence",
)


@dataclass(slots=True)
class Members:
    """Some bodies, shapes and joints, in the order in which they go into a space."""

    bodies: list[pymunk.Body]
    shapes: list[pymunk.Shape]
    joints: list[pymunk.Constraint]

    def add_to(self, space: pymunk.Space) -> None:
        space.add(*self.bodies, *self.shapes, *self.joints)

    def remove_from(self, space: pymunk.Space) -> None:
        # One at a time, since the game's `separate` handlers run, and may remove others.
        for items, present in (
            (self.joints, space.constraints),
            (self.shapes, space.shapes),
            (self.bodies, space.bodies),
        ):
            for item in items:
                if item in present:
                    space.remove(item)


@dataclass(slots=True)
class SpaceState:
    """A space at one moment. It refers to pymunk's own objects, and has the state of each."""

    static_body: pymunk.Body
    settings: dict[str, Any]
    solver_mode: pymunk.SolverMode | None
    """None in a file of format 1, which leaves the game's as it is."""
    last_step: float
    members: Members
    asleep: list[pymunk.Body]
    """Those that sleep alone. Any that touch or are jointed wake in a restore, as their contacts are lost."""
    bodies: dict[pymunk.Body, BodyState]
    shapes: dict[pymunk.Shape, ShapeState]
    joints: dict[pymunk.Constraint, JointState]
    """These three include the objects that components hold but that are not in the space."""
    with_attributes: list[PymunkObject]
    """Those on which the game has set attributes or callbacks."""

    def static_and_moving(self) -> tuple[Members, Members]:
        """The members that are static, and the others."""
        static_bodies: set[object] = {
            body for body, state in self.bodies.items() if state.body_type == pymunk.Body.STATIC
        }
        static, moving = Members([], [], []), Members([], [], self.members.joints)
        for body in self.members.bodies:
            (static if body in static_bodies else moving).bodies.append(body)
        for shape in self.members.shapes:
            (static if self.shapes[shape].body in static_bodies else moving).shapes.append(shape)
        return static, moving


class RestoreResult(NamedTuple):
    """What a restore found and did."""

    with_attributes: list[PymunkObject]
    """Those that had attributes of the game's."""
    shapes_changed: bool
    """Whether any shape has changed, or any static one has been added or removed."""
    first_shape_number: int
    """The shapes from this number up have been put in the space again."""


class SpaceRecorder:
    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._bodies, self._shapes = StateCache(BodyState.of), StateCache(ShapeState.of)
        self._built_static: object = None
        """The static part as it was last rebuilt here. The order of contacts depends on how it was put together."""

    def record(self, referenced: list[PymunkObject], leaving: set[pymunk.Body]) -> SpaceState:
        """`referenced` are those that components refer to. `leaving` are about to be taken out of the space."""
        space = self._space
        members = Members(
            [body for body in space.bodies if body not in leaving and not is_internal(body)],
            [shape for shape in space.shapes if shape.body not in leaving] if leaving else list(space.shapes),
            [joint for joint in space.constraints if not is_internal(joint)],
        )
        bodies, shapes, joints = self._with_referenced(members, referenced)
        body_states, marked_bodies = self._bodies.read(bodies)
        shape_states, marked_shapes = self._shapes.read(shapes)
        sleeps = space.sleep_time_threshold < math.inf
        return SpaceState(
            space.static_body,
            {name: getattr(space, name) for name in SETTINGS},
            space.solver_mode,
            space.current_time_step,
            members,
            list(filter(_sleeps_alone, members.bodies)) if sleeps else [],
            body_states,
            shape_states,
            {joint: JointState.of(joint) for joint in joints},
            [*marked_bodies, *marked_shapes, *filter(attributes_of, joints)],
        )

    def _with_referenced(
        self, members: Members, referenced: list[PymunkObject]
    ) -> tuple[list[Any], list[Any], list[Any]]:
        bodies = dict.fromkeys([self._space.static_body, *members.bodies])
        shapes, joints = dict.fromkeys(members.shapes), dict.fromkeys(members.joints)
        others: list[pymunk.Body | None] = []
        for item in referenced:
            if item in bodies or item in shapes:
                continue
            if isinstance(item, pymunk.Constraint):
                joints[item] = None
            elif isinstance(item, pymunk.Shape):
                shapes[item] = None
                others.append(item.body)
            else:
                others.append(item)
        for body in [*others, *(end for joint in joints for end in (joint.a, joint.b))]:
            if body is not None and body not in bodies:
                bodies[body] = None
                shapes.update(dict.fromkeys(body.shapes))
        return list(bodies), list(shapes), list(joints)

    def restore(self, saved: SpaceState) -> RestoreResult:
        """Take out all that moves and add it again in a fixed order, so that pymunk forgets its cached contacts."""
        space = self._space
        now = self.record([*saved.bodies, *saved.shapes, *saved.joints], leaving=set())
        (old_static, old_moving), (static, moving) = now.static_and_moving(), saved.static_and_moving()
        wanted = _static_signature(static, saved)
        rebuild = not wanted == self._built_static == _static_signature(old_static, now)
        if static.shapes and shape_number(static.shapes[-1]) != len(static.shapes) - 1:
            rebuild = True  # the game has taken some out and put them back
        self._built_static = None
        old_moving.remove_from(space)
        if rebuild:
            old_static.remove_from(space)
        clear_impulses(list(saved.joints))

        changed = [shape for shape, state in saved.shapes.items() if now.shapes[shape] != state]
        for shape in changed:
            saved.shapes[shape].write(shape)
        for body, state in saved.bodies.items():
            if rebuild or state.body_type != pymunk.Body.STATIC or now.bodies[body] != state:
                state.write(body)
        for joint, settings in saved.joints.items():
            settings.write(joint)
        for name, value in saved.settings.items():
            setattr(space, name, value)
        if saved.solver_mode not in (None, space.solver_mode):
            space.solver_mode = saved.solver_mode
        set_last_step(space, saved.last_step)

        first_shape_number = 0 if rebuild else len(static.shapes)
        set_next_shape_number(space, first_shape_number)
        if rebuild:
            static.add_to(space)
        moving.add_to(space)
        _restore_mass_and_sleep(saved, moving)
        self._built_static = wanted
        return RestoreResult(now.with_attributes, rebuild or bool(changed), first_shape_number)


def _static_signature(static: Members, state: SpaceState) -> object:
    bodies = [state.static_body, *static.bodies]
    return (
        static,
        list(map(state.bodies.__getitem__, bodies)),
        list(map(state.shapes.__getitem__, static.shapes)),
    )


def _restore_mass_and_sleep(saved: SpaceState, moving: Members) -> None:
    # Adding a shape that has mass makes pymunk work out its body's mass again.
    for weighed in {saved.shapes[shape].body for shape in moving.shapes if saved.shapes[shape].mass}:
        if weighed is not None:
            saved.bodies[weighed].write(weighed)
    for body in saved.asleep:
        body.sleep()
    # Detach the shapes that a body was given after the snapshot, or they would enter the space along with it.
    for body, state in saved.bodies.items():
        if state.body_type != pymunk.Body.STATIC and body.space is None:
            for shape in [shape for shape in body.shapes if shape not in saved.shapes]:
                shape.body = None


def _sleeps_alone(body: pymunk.Body) -> bool:
    if not body.is_sleeping or len(body.constraints):
        return False
    contacts: list[object] = []
    body.each_arbiter(contacts.append)
    return not contacts
