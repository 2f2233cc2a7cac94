"""Thins the air for every aircraft and engine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..arrays import Floats, Ints
from ..components import Altitude, Atmosphere, Engine
from ..core.system import System

if TYPE_CHECKING:
    from ..simulation import Simulation


class AtmosphereSystem(System):
    """Sets each `Aircraft.density_ratio` and `Engine.power_available` from the world's `Atmosphere`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._may_be_thin = True  # saves looking in every tick of a world that has no Atmosphere

    def on_restore(self, state: object) -> None:
        self._may_be_thin = True

    def process(self, dt: float) -> None:
        atmosphere = self.sim.table(Atmosphere).single()
        if atmosphere is None and not self._may_be_thin:
            return
        self._may_be_thin = atmosphere is not None
        for _, aircraft in self.sim.fleets():
            aircraft["density_ratio"] = self._density(atmosphere, aircraft.entities)
        engines = self.sim.table(Engine)
        density = self._density(atmosphere, self.sim.aircraft_of(engines.entities))
        engines["power_available"] = density ** engines["power_lapse"]

    def _density(self, atmosphere: Atmosphere | None, entities: Ints) -> Floats | float:
        return atmosphere.density_ratio(self.sim.table(Altitude, entities)["height"]) if atmosphere else 1.0
