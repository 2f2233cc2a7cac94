"""The thump of a turbine lighting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..arrays import Ints, some
from ..audio import Preloader
from ..components import Acoustics, Altitude, Engine, LightOffSound, Mount
from ..core.system import System
from ..flight.engines import EngineStatus
from .loop_emitter import USUAL_ACOUSTICS

if TYPE_CHECKING:
    from ..simulation import Simulation


class LightOffAudioSystem(System):
    """Plays each `LightOffSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._preloader = Preloader(sim.mixer)

    def process(self, dt: float) -> None:
        sounds = self.sim.table(LightOffSound)
        if not sounds:
            return
        self._preloader.update(sounds["clip"])
        engines = self.sim.table(Engine, sounds.entities)
        lit = engines.cached(EngineStatus).starting & (engines["rpm"] >= engines["light_off_rpm"])
        if some(lighting := lit & ~sounds["played"]):
            self._play(sounds.entities[lighting])
        sounds["played"] = lit

    def _play(self, entities: Ints) -> None:
        sim, aircraft = self.sim, self.sim.aircraft_of(entities)
        bodies, acoustics = sim.bodies(aircraft), sim.table(Acoustics, aircraft)
        places = bodies.position + sim.table(Mount, entities)["offset"] * bodies.heading
        heights = sim.table(Altitude, aircraft)["height"]
        volumes = acoustics.get("volume", USUAL_ACOUSTICS.volume)
        distances = acoustics.get("reference_distance", USUAL_ACOUSTICS.reference_distance)
        for row, sound in enumerate(sim.table(LightOffSound, entities).components):
            sim.mixer.play(
                sound.clip,
                group="Engine",
                position=(places[row].real, places[row].imag) if bodies.found[row] else None,
                height=heights[row],
                volume=sound.base_volume * volumes[row],
                reference_distance=distances[row],
                entity=entities.item(row),
            )
