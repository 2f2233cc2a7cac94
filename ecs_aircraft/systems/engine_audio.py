"""The loops of the Engine group: starters, running engines and rotors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, are, distinct, some
from ..audio import GOLDEN, Layer, LayeredClip, clips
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
"""A running engine below idle RPM sounds as if its load were this times `1 - rpm / idle_rpm`."""
DETUNE = 0.012
"""The spread of pitch among engines at the same RPM, so that they beat as real ones do and never cancel."""
_LAYERED: WeakValueDictionary[tuple[Layer, ...], LayeredClip] = WeakValueDictionary()


class EngineAudioSystem(System):
    """Plays each `StartSound`, `RunningSound` and `RotorSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._starters = LoopEmitter(sim, StartSound, "Engine", scatter=False)
        self._engines = LoopEmitter(sim, RunningSound, "Engine", clips=_running_clips)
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
        volume = sounds["base_volume"] * (status.starting & (progress < 1)) * np.sqrt(1 - _burning(engines))
        self._starters.update(volume, sounds["base_pitch"] + progress * sounds["pitch_range"])

    def _play_engines(self) -> None:
        sounds = self.sim.table(RunningSound)
        engines = self.sim.table(Engine, sounds.entities)
        status = engines.cached(EngineStatus)
        if not some(status.turning):
            self._engines.stop()
            return
        rpm, load = engines["rpm"], engines["load"]
        recordings, volume = sounds.cached(_Recordings), sounds["base_volume"] * status.turning
        if some(rpm < status.idle_rpm):
            # It takes over from the starter, and below stall RPM the sound dies away with the engine.
            cranking = status.starting & (rpm < status.stall_rpm)
            volume = volume * np.where(
                cranking, np.sqrt(_burning(engines)), np.minimum(rpm / status.stall_rpm, 1)
            )
            # An engine that has just caught works hard to pull itself up to idle, which is its first roar.
            load = np.maximum(load, ROAR * (1 - rpm / status.idle_rpm) * status.running)
        load = np.minimum(load, 1.0)
        # A game's own layers play at the RPM that they were recorded at. Other sounds are stretched to `max_rpm`.
        own_layers = recordings.own_rpm > 0
        pitch_per_rpm = recordings.pitch / np.where(own_layers, recordings.own_rpm, status.max_rpm)
        stretch = np.where(own_layers, 1.0, _layered(clips.PISTON_LAYERS).top.rpm / status.max_rpm)
        dulling = (1 - UNLOADED_BRIGHTNESS) * ~recordings.has_loads
        self._engines.update(
            volume * (UNLOADED_VOLUME + (1 - UNLOADED_VOLUME) * load),
            pitch=rpm * pitch_per_rpm,
            brightness=1.0 - dulling * (1.0 - load),
            rpm=rpm * stretch,
            load=load,
        )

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
            * (UNLOADED_VOLUME + (1 - UNLOADED_VOLUME) * np.minimum(rotors["load"], 1.0))
        )
        self._rotors.update(volume, rpm / 60 * blades / sounds["slaps_per_second"])


def _burning(engines: Table[Engine]) -> Floats:
    """The running sound's share of a cranking engine's sound power, 0 to 1.

    A turbine's grows from light-off to stall RPM. A piston engine catches all at once, so it has none.
    """
    light_off, stall = engines["light_off_rpm"], engines.cached(EngineStatus).stall_rpm
    share = (engines["rpm"] - light_off) / np.maximum(stall - light_off, 1e-9)
    burning: Floats = np.nan_to_num(share).clip(0, 1) ** 2
    return burning


class _Recordings:
    """What each `RunningSound` plays."""

    def __init__(self, sounds: Table[RunningSound]) -> None:
        own_clips, layers = sounds["clip"], sounds["layers"]
        self.clips: NDArray[Any] = own_clips.copy()
        """A clip, or a `LayeredClip`."""
        self.own_rpm = np.zeros(len(sounds))
        """Of the top layer, for a game's own layers. Other sounds are stretched to the engine's `max_rpm`."""
        self.has_loads = are(own_clips, clips.PISTON)
        """Whether the recordings already differ with load."""
        self.clips[self.has_loads] = _layered(clips.PISTON_LAYERS)
        for row in layers.nonzero()[0].tolist():
            self.clips[row] = layered = _layered(layers[row])
            self.own_rpm[row] = layered.top.rpm
            self.has_loads[row] = len({layer.load for layer in layered.layers} - {None}) > 1
        self.pitch: Floats = sounds["base_pitch"] * (1 + DETUNE * (sounds.entities * GOLDEN % 1 - 0.5))


def _running_clips(sounds: Table[RunningSound]) -> NDArray[Any]:
    return sounds.cached(_Recordings).clips


def _layered(layers: tuple[Layer, ...]) -> LayeredClip:
    """The same object for the same layers while any engine has them, so that its loop plays on."""
    return _LAYERED.get(layers) or _LAYERED.setdefault(layers, LayeredClip(layers))


def _blades_and_full_rpm(rotors: Table[Rotorcraft]) -> Floats:
    airframes, rows = distinct(rotors["airframe"])
    return np.array([(each.blades, each.rotor_rpm) if each else (0, 1) for each in airframes], float)[rows].T
