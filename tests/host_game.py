"""A small game with its own space and loop. Its methods take SI and turn that into its own units."""

from dataclasses import dataclass

import esper
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


@dataclass(frozen=True)
class Habits:
    steps: tuple = (1,)
    """How many times it steps the space in each frame, in turn; none leaves that to us."""
    step_length: float = 1 / 60
    steps_first: bool = True
    scale: float = 1.0
    y_down: bool = False


HABITS = {
    "we step": Habits(steps=()),
    "steps before": Habits(),
    "steps after": Habits(steps_first=False),
    "sub-steps in pixels": Habits(steps=(5,), step_length=1 / 300, scale=16, y_down=True),
    "0, 1 or 5 steps": Habits(steps=(0, 1, 5), scale=8, steps_first=False),
}


class HostGame(AirWorld):
    def __init__(self, habits, space=None, **options):
        self.habits, self.scale, self._frame = habits, habits.scale, 0
        super().__init__(
            space=space or pymunk.Space(),
            step=not habits.steps,
            units_per_meter=habits.scale,
            tick_rate=round(1 / habits.step_length),
            **options,
        )

    def units(self, vector):
        return Vec2d(vector[0], -vector[1] if self.habits.y_down else vector[1]) * self.scale

    def meters(self, vector):
        return self.units(vector) / self.scale**2

    def plane(self, *components, at=(0, 0), velocity=(0, 0), size=(8, 2), **options):
        size = Vec2d(*size) * self.scale
        return self.aircraft(
            *components, at=self.units(at), velocity=self.units(velocity), size=size, **options
        )

    def spawn(self, preset, at=(0, 0), **options):
        return self.sim.spawn(preset, self.units(at), **options)

    def where(self, entity):
        return self.meters(self.body(entity).position)

    def segment(self, a, b, radius=0.1):
        return pymunk.Segment(self.space.static_body, self.units(a), self.units(b), radius * self.scale)

    def box(self, left, bottom, right, top, body=None):
        corners = (left, bottom), (right, bottom), (right, top), (left, top)
        return pymunk.Poly(body or self.space.static_body, [self.units(corner) for corner in corners])

    def building(self, left, bottom, right, top, height):
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        self.box(left, bottom, right, top, body)
        return esper.create_entity(air.RigidBody(body), air.Obstacle(height))

    def frame(self):
        """Returns the seconds that passed."""
        habits = self.habits
        if not habits.steps:
            esper.process(habits.step_length)
            return habits.step_length
        steps = habits.steps[self._frame % len(habits.steps)]
        self._frame += 1
        if not habits.steps_first:
            esper.process()
        for _ in range(steps):
            self.space.step(habits.step_length)
        if habits.steps_first:
            esper.process(screen=None)
        return steps * habits.step_length

    def play(self, seconds):
        if self._frame == 0 and self.habits.steps:
            esper.process()  # so that our bodies are in the space from the first step
        while seconds > 1e-9:
            seconds -= self.frame()
        if self.habits.steps:
            esper.process()
