"""The motors of the flaps and the landing gear."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..components import ActuatorSound
from ..components.axes import AXES
from ..core.system import System
from ..flight.actuators import travel_position
from .loop_emitter import LoopEmitter

if TYPE_CHECKING:
    from ..simulation import Simulation

LABOURING = 0.1
"""The share of its pitch that a motor loses with its part all the way out in the airflow."""


class ActuatorAudioSystem(System):
    """Plays each `ActuatorSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._emitter = LoopEmitter(sim, ActuatorSound, "Wind")

    def process(self, dt: float) -> None:
        sim, sounds, pitch = self.sim, self.sim.table(ActuatorSound), None
        for model, aircraft in sim.fleets() if sounds else ():
            # The gear is last, so that it is the one heard while both move.
            for axis, field in (AXES["flaps"], "flaps_pitch"), (AXES["gear"], "gear_pitch"):
                if not (axis.smoothed and axis.name in model.axes):
                    continue
                if (soon := travel_position(sim, aircraft, axis, 1.0)) is not None:
                    position = aircraft[axis.smoothed]
                    speed = sounds.sum_by(aircraft.entities, (soon != position) * (1 - LABOURING * position))
                    pitch = np.where(speed > 0, sounds[field] * speed, 0.0 if pitch is None else pitch)
        if pitch is None:
            self._emitter.stop()
        else:
            self._emitter.update(sounds["base_volume"] * (pitch > 0), pitch)

    def stop(self) -> None:
        self._emitter.stop()
