"""A hook on the library's `Tether`."""

import esper
import pymunk

import ecs_aircraft as air
from ecs_aircraft import kit

from ..game.aircraft import Aircraft

# Metres of rope: the most, and what is left out when the hook is stowed.
LONGEST, STOWED = 45.0, 1.0
# m/s.
LOWERING, RAISING = 5.5, 4.0
HOOK_MASS, HOOK_HEIGHT = 8.0, 0.5
# The share of the hook's swing that the winch operator takes out, per second.
DAMPING = 1.2
# The share of the wind that the hook drifts with.
WINDAGE = 0.15


class Winch:
    def __init__(self, plane: Aircraft) -> None:
        self._plane = plane
        self.body = pymunk.Body(HOOK_MASS, 1.0)
        self.body.position = plane.position
        # It has no shape, so it cannot knock the helicopter or a boat.
        self.altitude = air.Altitude(plane.height, thickness=HOOK_HEIGHT, falls=True)
        self.rope = air.Tether(plane.entity, STOWED)
        parts = air.RigidBody(self.body), self.altitude, self.rope, kit.Appearance(opacity=0)
        self.entity = esper.create_entity(*parts)

    @property
    def is_stowed(self) -> bool:
        return self.rope.length <= STOWED

    def reaches(self, position: pymunk.Vec2d, height: float, within: float) -> bool:
        return abs(self.body.position - position) < within and self.altitude.height < height + 2.5

    def lower_to(self, height: float, dt: float) -> None:
        wanted = min(max(self._plane.height - height - 1.0, STOWED), LONGEST)
        self.rope.length += min(max(wanted - self.rope.length, -RAISING * dt), LOWERING * dt)

    def reel_in(self, dt: float) -> None:
        self.rope.length = max(self.rope.length - RAISING * dt, STOWED)

    def hang(self, mass: float) -> None:
        """Put so many kg on the hook. The rope passes the pull to the helicopter."""
        self.body.mass = HOOK_MASS + mass

    def steady(self, wind: pymunk.Vec2d, dt: float) -> None:
        plane = self._plane
        if self.is_stowed:
            self.body.position, self.body.velocity = plane.position, plane.body.velocity
            self.altitude.height, self.altitude.climb_rate = plane.height, plane.altitude.climb_rate
        else:
            still = plane.body.velocity + wind * WINDAGE * HOOK_MASS / self.body.mass
            self.body.velocity += (still - self.body.velocity) * DAMPING * dt
