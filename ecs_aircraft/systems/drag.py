"""The air's drag on what has no airframe, and the dying away of a slung load's swing."""

import numpy as np

from ..arrays import Flags, Ints, Vectors
from ..components import AirDrag, Altitude, Atmosphere, Tether
from ..components.airframes import AIR_DENSITY
from ..core.system import System

CRATE_DENSITY = 250.0
"""kg/m³. A slung load with no `AirDrag` has that of a cube this dense: 0.19 m² for 20 kg."""


class DragSystem(System):
    """Draws each `AirDrag`, and each load on a `Tether`, towards the wind's velocity, and applies `Tether.damping`."""

    tables_only = True

    def process(self, dt: float) -> None:
        sim = self.sim
        if not len(sim.table(AirDrag)) + len(sim.table(Tether)):
            return
        loads = self._slung_loads()
        entities = np.union1d(sim.table(AirDrag).entities, loads)
        if not len(entities):
            return
        bodies, altitude, drag = (
            sim.bodies(entities),
            sim.table(Altitude, entities),
            sim.table(AirDrag, entities),
        )
        per_kg = bodies.inverse_masses()
        area_per_kg = np.where(drag.found, drag["area"] * per_kg, np.cbrt(per_kg / CRATE_DENSITY**2))
        atmosphere = sim.table(Atmosphere).single()
        density = AIR_DENSITY * (atmosphere.density_ratio(altitude["height"]) if atmosphere else 1.0)

        wind, updraft = sim.winds_at(bodies.position, altitude["height"])
        velocity = self._damped_velocity(entities, np.isin(entities, loads) & ~altitude["grounded"], dt)
        flow = wind - velocity / sim.units_per_meter
        rising_flow = (updraft - altitude["climb_rate"]) * ~altitude["grounded"]
        rate = density / 2 * area_per_kg * np.hypot(np.abs(flow), rising_flow)
        share = rate * dt / (1 + rate * dt)  # never past the wind's speed, however light it is

        bodies.set_motion(velocity + flow * share * sim.units_per_meter, where=per_kg > 0)
        altitude["climb_rate"] = altitude["climb_rate"] + rising_flow * share * bodies.moving

    def _damped_velocity(self, entities: Ints, hanging: Flags, dt: float) -> Vectors:
        """Each body's velocity, drawn towards its carrier's if it hangs on a taut rope."""
        rope, velocity = self.sim.table(Tether, entities), self.sim.bodies(entities).velocity
        share = -np.expm1(-rope["damping"] * dt) * (hanging & (rope["tension"] > 0))
        damped: Vectors = velocity + (self.sim.bodies(rope["carrier"]).velocity - velocity) * share
        return damped

    def _slung_loads(self) -> Ints:
        """What hangs on a rope by its own weight. An aircraft on tow has its airframe's drag."""
        entities = self.sim.table(Tether).entities
        return entities.compress(
            self.sim.table(Altitude, entities)["falls"] & ~self.sim.are_aircraft(entities)
        )
