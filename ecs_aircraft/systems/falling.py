"""Weight for what has no airframe: crates, bombs and debris."""

import numpy as np

from ..arrays import Floats, Ints
from ..components import Altitude, Surface
from ..components.airframes import GRAVITY
from ..core.system import System
from ..core.tables import Table
from ..flight.ground import DIGGING_LAG

GROUND_FRICTION = 0.6
SPIN_FRICTION = 6.0
"""rad/s²."""


def _falling(altitudes: Table[Altitude]) -> Ints:
    return altitudes.entities.compress(altitudes["falls"])


class FallingSystem(System):
    """Pulls down each `Altitude(falls=True)`, and slows it by friction while it stands on something."""

    tables_only = True

    def process(self, dt: float) -> None:
        sim, entities = self.sim, self.sim.table(Altitude).cached(_falling)
        if not len(entities):
            return
        altitude, bodies = sim.table(Altitude, entities), sim.bodies(entities)
        falls = bodies.moving & ~sim.are_aircraft(entities)  # whose flight models apply their weight
        altitude["climb_rate"] = altitude["climb_rate"] - GRAVITY * dt * falls

        floor = sim.physics.floor_velocity(entities)
        sliding = bodies.velocity if floor is None else bodies.velocity - floor
        friction, liquid_drag = self._friction(entities)
        slowing = friction * GRAVITY * sim.units_per_meter + liquid_drag * np.abs(sliding)
        lost = sliding * np.minimum(slowing * dt / np.maximum(np.abs(sliding), 1e-12), 1)
        spin = bodies.angular_velocity - np.clip(
            bodies.angular_velocity, -SPIN_FRICTION * dt, SPIN_FRICTION * dt
        )
        bodies.set_motion(bodies.velocity - lost, spin, where=falls & altitude["grounded"])

    def _friction(self, entities: Ints) -> tuple[Floats | float, Floats | float]:
        """What slows each where it stands: a share of its weight, and a share of its speed each second."""
        if not self.sim.table(Surface):
            return GROUND_FRICTION, 0.0
        surface = self.sim.surfaces_under(entities)
        liquid, on_land = surface["liquid"], GROUND_FRICTION * surface.get("grip", 1.0)
        return np.where(liquid, surface["rolling_friction"], on_land), liquid / DIGGING_LAG
