"""Gets us called inside every step of a space, without taking any of its collision handlers."""

from collections.abc import Callable, Sequence

import pymunk

from .internal import hide_from_copies, inert_joint, internal_body, stop_hiding_from_copies


class StepHooks:
    """pymunk calls a joint's hooks on either side of the solver, and a body's while it moves the bodies."""

    def __init__(
        self,
        space: pymunk.Space,
        while_moving: Callable[[float], None] | None,
        before_solver: Callable[[], None],
        after_solver: Callable[[], None],
    ) -> None:
        """`while_moving` is needed only when the game steps the space."""
        self._space, self._while_moving = space, while_moving
        self._before_solver, self._after_solver = before_solver, after_solver
        self._errors: list[BaseException] = []
        self._joint = inert_joint(space.static_body, pymunk.Body(1, 1))
        self._joint.pre_solve = lambda *_: self.guarded(before_solver)
        self._joint.post_solve = lambda *_: self.guarded(after_solver)
        self.body = internal_body() if while_moving else None
        if self.body:
            self.body.position_func = self._position_hook
        hide_from_copies(space)
        self.attach()

    def _position_hook(self, body: pymunk.Body, dt: float) -> None:
        if self._joint not in self._space.constraints:
            body.velocity_func = self._stand_in_for_joint
        if self._while_moving:
            self.guarded(self._while_moving, dt)

    def _stand_in_for_joint(self, body: pymunk.Body, *_: object) -> None:
        """The game has removed every joint and stepped. A `velocity_func` also runs just before the solver."""
        body.velocity_func = pymunk.Body.update_velocity
        self.guarded(self._before_solver)
        self._space.add_post_step_callback(lambda *_: self.guarded(self._after_solver), self)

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
        """Add our body or joint ahead of the game's, so that it cannot change the solver's results.

        When one leaves or sleeps, pymunk moves the last into its place, and the solver depends on the order.
        Taking the game's out and adding them again is safe only before the first step.
        """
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
        stop_hiding_from_copies(self._space)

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
