"""Gets us called inside every step of a space, without taking any of its collision handlers."""

from collections.abc import Callable, Sequence
from typing import Any

import pymunk


def inert_joint(a: pymunk.Body, b: pymunk.Body) -> pymunk.Constraint:
    """A joint that moves nothing. It is a motor because `debug_draw` does not draw those."""
    joint = pymunk.SimpleMotor(a, b, 0)
    joint.max_force = 0
    return joint


class _Hook:
    def __init__(self, call: Callable[[Any], None]) -> None:
        self._call = call

    def __call__(self, _: object, argument: object) -> None:
        self._call(argument)

    def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
        """A copy or pickle of the space gets None, and so knows nothing of us."""
        return type(None), ()


class Tap:
    """pymunk calls a joint's hooks on either side of the solver, and a body's while it moves the bodies."""

    def __init__(
        self,
        space: pymunk.Space,
        while_moving: Callable[[float], None] | None,
        before_solver: Callable[[], None],
        after_solver: Callable[[], None],
    ) -> None:
        self._space = space
        self._errors: list[BaseException] = []
        self._joint = inert_joint(space.static_body, pymunk.Body(1, 1))
        self._joint.pre_solve = _Hook(lambda _: self.guarded(before_solver))
        self._joint.post_solve = _Hook(lambda _: self.guarded(after_solver))
        self.body = pymunk.Body(body_type=pymunk.Body.KINEMATIC) if while_moving else None
        if self.body and while_moving:
            self.body.position_func = _Hook(lambda dt: self.guarded(while_moving, dt))
        self.attach()

    def attach(self) -> bool:
        """Add whatever is not in the space, and say whether anything was missing."""
        space, missing = self._space, False
        if self._joint not in space.constraints:
            self._add_first(self._joint, list(space.constraints))
            missing = True
        if self.body and self.body.space is None:
            self._add_first(self.body, list(space.bodies))
            missing = True
        return missing

    def _add_first(
        self, ours: pymunk.Body | pymunk.Constraint, theirs: Sequence[pymunk.Body | pymunk.Constraint]
    ) -> None:
        """When a body or joint leaves or sleeps, pymunk moves the last one into its place, and that order sways
        the solver. Ours changes nothing if it comes first, which is safe to arrange only before any step."""
        space = self._space
        if space.current_time_step or any(body.is_sleeping for body in space.bodies):
            theirs = []
        space.remove(*theirs)
        space.add(ours, *theirs)

    def detach(self) -> None:
        self._joint.pre_solve = self._joint.post_solve = None
        if self._joint in self._space.constraints:
            self._space.remove(self._joint)
        if self.body:
            self.body.position_func = pymunk.Body.update_position
            if self.body.space is self._space:
                self._space.remove(self.body)

    def guarded(self, call: Callable[..., None], *args: object) -> None:
        """Keep an exception for `raise_error`, since inside a step pymunk would print it and carry on."""
        try:
            call(*args)
        except BaseException as error:
            self._errors[:] = self._errors or [error]

    def raise_error(self) -> None:
        """Raise what went wrong in a hook since the last call."""
        if self._errors:
            raise self._errors.pop()
