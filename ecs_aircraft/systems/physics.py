"""Moves the bodies and their heights on by one tick."""

import esper

from ..components import DamageState, DamageStatus
from ..components.airframes import GEAR_LIMIT
from ..core.system import System
from ..flight.model import flight_models


class PhysicsSystem(System):
    """Moves every `Altitude` on, and steps the space if it is ours to step."""

    tables_only = True

    def process(self, dt: float) -> None:
        self.sim.physics.step(dt, self.lands_on_gear)

    def lands_on_gear(self, entity: int, sink_rate: float) -> bool:
        """Whether a touch-down is on the wheels rather than on the hull."""
        damage = esper.try_component(entity, DamageState)
        if damage and damage.status is DamageStatus.CRASHED:
            return False
        for model in flight_models():
            if aircraft := esper.try_component(entity, model.component):
                return model.lands_on_gear(aircraft, sink_rate)
        return sink_rate <= GEAR_LIMIT
