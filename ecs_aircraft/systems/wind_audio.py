"""The sound of airflow."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..components import Altitude, Wind, WindSound
from ..core.system import System
from .loop_emitter import LoopEmitter

if TYPE_CHECKING:
    from ..simulation import Simulation

AT_REST = 0.5
"""Below this airspeed there is no sound, m/s."""
LOWEST_PITCH = 0.5


class WindAudioSystem(System):
    """Plays each `WindSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._emitter = LoopEmitter(sim, WindSound, "Wind")

    def process(self, dt: float) -> None:
        sim, sounds = self.sim, self.sim.table(WindSound)
        if not sounds:
            self._emitter.stop()
            return
        # Worked out from the motion, so that a body with no airframe has it too.
        bodies = sim.bodies(sounds.entities)
        flow = bodies.velocity * (1 / sim.units_per_meter)
        if wind := sim.table(Wind).single():
            flow -= complex(*wind.velocity)
        airspeed = np.sqrt(
            flow.real**2 + flow.imag**2 + sim.table(Altitude, sounds.entities)["climb_rate"] ** 2
        )
        speed = airspeed / sounds["reference_speed"]

        pressure = speed**2 * (bodies.found & (airspeed >= AT_REST))
        volume = sounds["base_volume"] * 2.0 * pressure / (1.0 + pressure)
        self._emitter.update(volume, LOWEST_PITCH + (1 - LOWEST_PITCH) * speed)

    def stop(self) -> None:
        self._emitter.stop()
