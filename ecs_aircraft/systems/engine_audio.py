"""The loops of the Engine group: starters, running engines and rotors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, some
from ..audio import GOLDEN
from ..components import Engine, Rotorcraft, RotorSound, RunningSound, StartSound
from ..core.system import System
from ..core.tables import Table
from ..flight.engines import EngineStatus
from .loop_emitter import LoopEmitter

if TYPE_CHECKING:
    from ..simulation import Simulation

UNLOADED_VOLUME, UNLOADED_BRIGHTNESS = 0.6, 0.5
"""With no load, as shares of what they are at full load."""
ROAR = 3.0
"""The load that is heard for each share of idle RPM that a running engine lacks."""
DETUNE = 0.012
"""The spread of pitch among engines at the same RPM, so that they beat as real ones do and never cancel."""


class EngineAudioSystem(System):
    """Plays each `StartSound`, `RunningSound` and `RotorSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._starters = LoopEmitter(sim, StartSound, "Engine", scatter=False)
        self._engines = LoopEmitter(sim, RunningSound, "Engine")
        self._rotors = LoopEmitter(sim, RotorSound, "Engine")

    def process(self, dt: float) -> None:
        self._play_starters()
        self._play_engines()
        self._play_rotors()

    def stop(self) -> None:
        for emitter in (self._starters, self._engines, self._rotors):
            emitter.stop()

    def _play_starters(self) -> None:
        sounds = self.sim.table(StartSound)
        engines = self.sim.table(Engine, sounds.entities)
        status = engines.cached(EngineStatus)
        if not some(status.starting):
            self._starters.stop()
            return
        progress = engines["rpm"] / status.stall_rpm
        volume = sounds["base_volume"] * (status.starting & (progress < 1))
        self._starters.update(volume, sounds["base_pitch"] + progress * sounds["pitch_range"])

    def _play_engines(self) -> None:
        sounds = self.sim.table(RunningSound)
        engines = self.sim.table(Engine, sounds.entities)
        status = engines.cached(EngineStatus)
        if not some(status.turning):
            self._engines.stop()
            return
        rpm, load = engines["rpm"], engines["load"]
        volume = sounds["base_volume"] * status.turning
        if some(rpm < status.idle_rpm):
            # The starter has it until it catches, and below stall RPM the sound dies away with the engine.
            volume *= np.minimum(rpm / status.stall_rpm, 1) * ~(status.starting & (rpm < status.stall_rpm))
            # An engine that has just caught works hard to pull itself up to idle, which is its first roar.
            load = np.maximum(load, ROAR * (1 - rpm / status.idle_rpm) * status.running)
        volume *= _under(load, UNLOADED_VOLUME)
        pitch = sounds.cached(_detuned_pitch) * rpm / status.max_rpm
        self._engines.update(volume, pitch, _under(load, UNLOADED_BRIGHTNESS))

    def _play_rotors(self) -> None:
        sounds = self.sim.table(RotorSound)
        if not sounds:
            self._rotors.stop()
            return
        rotors = self.sim.table(Rotorcraft, sounds.entities)
        rpm, (blades, full_rpm) = rotors["rotor_rpm"], rotors.cached(_blades_and_full_rpm)
        volume = (
            sounds["base_volume"]
            * np.minimum(rpm / full_rpm, 1) ** 2
            * _under(rotors["load"], UNLOADED_VOLUME)
        )
        self._rotors.update(volume, rpm / 60 * blades / sounds["slaps_per_second"])


def _under(load: Floats, unloaded: float) -> Floats:
    """From `unloaded` with no load to 1 at full load."""
    return unloaded + (1 - unloaded) * np.minimum(load, 1.0)


def _detuned_pitch(sounds: Table[RunningSound]) -> Floats:
    pitch: Floats = sounds["base_pitch"] * (1 + DETUNE * (sounds.entities * GOLDEN % 1 - 0.5))
    return pitch


def _blades_and_full_rpm(rotors: Table[Rotorcraft]) -> Floats:
    return np.array(
        [(each.blades, each.rotor_rpm) if each else (0, 1) for each in rotors["airframe"]], float
    ).T
