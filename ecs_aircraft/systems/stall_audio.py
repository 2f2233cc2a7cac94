"""The stall horn."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, clamp, distinct, some
from ..components import Altitude, DamageState, FixedWing, StallSound
from ..core.memo import Memo
from ..core.system import System
from ..core.tables import Table
from .loop_emitter import LoopEmitter

if TYPE_CHECKING:
    from ..simulation import Simulation

ONSET = 0.02
"""The horn swells over this share of the speed at which it begins, so that it does not stutter there."""


class StallAudioSystem(System):
    """Plays each `StallSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._emitter = LoopEmitter(sim, StallSound, "Wind")
        self._warning_speeds = Memo(_warning_speeds)

    def process(self, dt: float) -> None:
        sim, sounds = self.sim, self.sim.table(StallSound)
        wings = sim.table(FixedWing, sounds.entities)
        airspeed, stalled = wings["airspeed"], wings["stalled"]
        level, steepest = self._warning_speeds(
            wings.cached(_Airframes), sounds["margin"], wings["carried_mass"], wings["density_ratio"]
        )
        near = (airspeed < steepest) | stalled
        if some(near):
            near &= wings.found & ~sim.table(Altitude, sounds.entities)["grounded"]
            near &= ~sim.table(DamageState, sounds.entities).cached(DamageState.crashed_rows)
        if not some(near):
            self._emitter.stop()
            return
        # In a turn the wing carries more, and so stalls sooner.
        warning_speed = level / np.sqrt(np.cos(wings["bank"]))
        swell = np.maximum(clamp((1 - airspeed / warning_speed) / ONSET, 0.0, 1.0), stalled)
        self._emitter.update(sounds["base_volume"] * swell * near)

    def stop(self) -> None:
        self._emitter.stop()


class _Airframes:
    """The figures of each aeroplane's airframe that bear on its stall."""

    def __init__(self, wings: Table[FixedWing]) -> None:
        airframes, rows = distinct(wings["airframe"])
        figures = [(each.stall_speed, each.mass, each.max_bank) if each else (1, 1, 0) for each in airframes]
        stall_speed, mass, max_bank = np.reshape(figures, (-1, 3)).T
        self.stall_speed, self.mass = stall_speed[rows], mass[rows]
        self.steepest_turn: Floats = (np.cos(max_bank) ** -0.5)[rows]
        """The factor on the stall speed at `max_bank`."""


def _warning_speeds(
    airframes: _Airframes, margin: Floats, carried_mass: Floats, density_ratio: Floats
) -> tuple[Floats, Floats]:
    """The airspeeds at which the horn begins: in level flight, and in the steepest turn."""
    loading = (1 + carried_mass / airframes.mass) / np.maximum(density_ratio, 1e-9)
    level = airframes.stall_speed * np.sqrt(loading) * (1 + margin)
    return level, level * airframes.steepest_turn
