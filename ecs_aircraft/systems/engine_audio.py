"""The loops of the Engine group: starters, running engines and rotors."""

import esper
import numpy as np

from ..arrays import Floats, Ints, Vectors, some
from ..audio import Mixer
from ..audio.loops import GOLDEN
from ..chorus import Chorus
from ..components import (
    Engine,
    Mount,
    RotorAirframe,
    Rotorcraft,
    RotorSound,
    RunningSound,
    StartSound,
)
from ..engines import EngineSettings
from ..mounts import Mounts
from ..physics.bodies import Bodies
from ..tables import Join, Tables

UNLOADED_VOLUME, UNLOADED_BRIGHTNESS = 0.6, 0.5
"""With no load, as shares of what they are at full load."""
ROAR = 3.0
"""The load that is heard for each share of idle RPM that a running engine lacks."""
DETUNE = 0.012
"""The spread of pitch among engines at the same RPM, so that they beat as real ones do and never cancel."""


class EngineAudioSystem(esper.Processor):
    def __init__(self, tables: Tables, bodies: Bodies, mounts: Mounts, mixer: Mixer) -> None:
        self._tables, self._mounts = tables, mounts
        self._starters = Chorus(StartSound, tables, bodies, mixer, "Engine", scatter=False)
        self._engines = Chorus(RunningSound, tables, bodies, mixer, "Engine")
        self._rotors = Chorus(RotorSound, tables, bodies, mixer, "Engine")
        self._choruses = self._starters, self._engines, self._rotors

    def process(self, dt: float) -> None:
        for chorus in self._choruses:
            chorus.prepare()
        engines = self._tables[Engine].settings(EngineSettings)
        self._crank(engines)
        self._run(engines)
        self._slap()

    def stop(self) -> None:
        for chorus in self._choruses:
            chorus.hush()

    def _crank(self, every_engine: EngineSettings) -> None:
        if not some(every_engine.starting):
            self._starters.hush()
            return
        sounds = self._starters.sounds()
        engines = self._tables[Engine].join(sounds.entities)
        settings = engines.settings(EngineSettings)
        caught = engines.numbers("rpm") / settings.stall
        volume = sounds.numbers("base_volume") * (settings.starting & (caught < 1))
        pitch = sounds.numbers("base_pitch") + caught * sounds.numbers("pitch_range")
        self._starters.sing(self._aircraft(engines), volume, pitch, offset=self._offsets(engines))

    def _run(self, every_engine: EngineSettings) -> None:
        if not some(every_engine.turning):
            self._engines.hush()
            return
        sounds = self._engines.sounds()
        engines = self._tables[Engine].join(sounds.entities)
        settings = engines.settings(EngineSettings)
        rpm, load = engines.numbers("rpm"), engines.numbers("load")
        volume = sounds.numbers("base_volume") * settings.turning
        if some(rpm < settings.idle):
            # The starter has it until it catches, and below stall RPM the sound dies away with the engine.
            volume *= np.minimum(rpm / settings.stall, 1) * ~(settings.starting & (rpm < settings.stall))
            # An engine that has just caught works hard to pull itself up to idle, which is its first roar.
            load = np.maximum(load, ROAR * (1 - rpm / settings.idle) * settings.running)
        volume *= _under(load, UNLOADED_VOLUME)
        pitch = sounds.settings(_detuned_pitch) * rpm / settings.most
        brightness = _under(load, UNLOADED_BRIGHTNESS)
        self._engines.sing(self._aircraft(engines), volume, pitch, brightness, self._offsets(engines))

    def _slap(self) -> None:
        sounds = self._rotors.sounds()
        if not sounds:
            self._rotors.hush()
            return
        rotors = self._tables[Rotorcraft].join(sounds.entities)
        rpm, blades = rotors.numbers("rotor_rpm"), rotors.pick(rotors.table.derived("airframe", _blades), 0)
        speed = np.minimum(rpm / rotors.pick(rotors.table.derived("airframe", _full_rpm), 1), 1)
        volume = sounds.numbers("base_volume") * speed**2 * _under(rotors.numbers("load"), UNLOADED_VOLUME)
        self._rotors.sing(sounds.entities, volume, rpm / 60 * blades / sounds.numbers("slaps_per_second"))

    def _aircraft(self, engines: Join[Engine]) -> Ints:
        return engines.pick(self._mounts.engine_owners(), 0)

    def _offsets(self, engines: Join[Engine]) -> Vectors | None:
        return engines.pick(self._mounts.engine_offsets(), 0) if self._tables[Mount] else None


def _under(load: Floats, unloaded: float) -> Floats:
    """From `unloaded` with no load to 1 at full load."""
    return unloaded + (1 - unloaded) * np.minimum(load, 1.0)


def _detuned_pitch(sounds: Join[RunningSound]) -> Floats:
    return sounds.numbers("base_pitch") * (1 + DETUNE * (sounds.entities * GOLDEN % 1 - 0.5))


def _blades(airframes: list[RotorAirframe]) -> Floats:
    return np.array([airframe.blades for airframe in airframes], float)


def _full_rpm(airframes: list[RotorAirframe]) -> Floats:
    return np.array([airframe.rotor_rpm for airframe in airframes], float)
