"""Adds what each aircraft carries to its mass."""

from typing import Any

import numpy as np
import pymunk

from ..arrays import some
from ..components import Fuel, Payload, RigidBody
from ..core.system import System
from ..core.tables import Table

TOLERANCE = 1e-3
"""The share by which a load may change before it is weighed again, so that burning fuel costs little."""


def _any_loaded(aircraft: Table[Any]) -> bool:
    return some(aircraft["carried_mass"] != 0)


class WeightSystem(System):
    """Keeps `Aircraft.carried_mass` at its `Fuel` and `Payload`, and its body's mass at that and its airframe's."""

    tables_only = True

    def process(self, dt: float) -> None:
        loads = bool(self.sim.table(Fuel) or self.sim.table(Payload))
        for _, aircraft in self.sim.fleets():
            if loads or aircraft.cached(_any_loaded):
                self._weigh(aircraft)

    def _weigh(self, aircraft: Table[Any]) -> None:
        sim, entities = self.sim, aircraft.entities
        carried = sim.table(Fuel, entities)["amount"] + sim.table(Payload, entities)["mass"]
        changed = np.abs(carried - aircraft["carried_mass"]) > TOLERANCE * carried
        if not some(changed):
            return
        aircraft["carried_mass"] = np.where(changed, carried, aircraft["carried_mass"])
        bodies, airframes = sim.table(RigidBody, entities)["body"][changed], aircraft["airframe"][changed]
        for body, airframe, load in zip(bodies, airframes, carried[changed].tolist(), strict=True):
            if body is not None and body.body_type == pymunk.Body.DYNAMIC and 0 < body.mass < np.inf:
                mass = airframe.mass + load
                body.mass, body.moment = mass, body.moment * mass / body.mass
