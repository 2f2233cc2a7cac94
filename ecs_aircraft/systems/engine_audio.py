"""The loops of the Engine group: starters, running engines and rotors."""

import esper
import numpy as np

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors, clamp
from ..audio import Mixer
from ..audio.loops import GOLDEN
from ..chorus import Chorus
from ..components import (
    Engine,
    EngineState,
    Mount,
    RotorAirframe,
    Rotorcraft,
    RotorSound,
    RunningSound,
    StartSound,
)
from ..components.engine import state_codes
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
        self._detuned, self._detune = NO_ROWS, np.zeros(0)
        self._starters = Chorus(StartSound, tables, bodies, mixer, "Engine", scatter=False)
        self._engines = Chorus(RunningSound, tables, bodies, mixer, "Engine")
        self._rotors = Chorus(RotorSound, tables, bodies, mixer, "Engine")

    def process(self, dt: float) -> None:
        engines = self._tables[Engine]
        state, enabled = engines.derived("state", state_codes), engines.flags("enabled")
        caught = engines.numbers("rpm") / engines.numbers("stall_rpm")
        cranking = enabled & (state == EngineState.STARTING.value) & (caught < 1)
        firing = enabled & (state != EngineState.OFF.value) & ~cranking
        self._crank(cranking * 1.0, caught)
        # Below stall RPM the sound dies away with the engine.
        self._run(firing * np.minimum(caught, 1), state == EngineState.RUNNING.value)
        self._slap()

    def stop(self) -> None:
        for chorus in (self._starters, self._engines, self._rotors):
            chorus.hush()

    def _crank(self, level: Floats, caught: Floats) -> None:
        self._starters.prepare()
        if not np.count_nonzero(level):
            self._starters.hush()
            return
        sounds = self._starters.sounds()
        engines = self._tables[Engine].join(sounds.entities)
        volume = sounds.numbers("base_volume") * engines.pick(level, 0)
        pitch = sounds.numbers("base_pitch") + engines.pick(caught, 0) * sounds.numbers("pitch_range")
        self._starters.sing(self._aircraft(engines), volume, pitch, offset=self._offsets(engines))

    def _run(self, level: Floats, running: Flags) -> None:
        self._engines.prepare()
        if not np.count_nonzero(level):
            self._engines.hush()
            return
        sounds = self._engines.sounds()
        engines = self._tables[Engine].join(sounds.entities)
        rpm = engines.numbers("rpm")
        # An engine that has just caught works hard to pull itself up to idle, which is its first roar.
        pulling = ROAR * (1 - rpm / engines.numbers("idle_rpm", 1)) * engines.pick(running, False)
        load = np.maximum(engines.numbers("load"), pulling)
        volume = sounds.numbers("base_volume") * engines.pick(level, 0) * _under(load, UNLOADED_VOLUME)
        pitch = sounds.numbers("base_pitch") * rpm / engines.numbers("max_rpm", 1)
        if sounds.entities is not self._detuned:
            self._detuned, self._detune = sounds.entities, 1 + DETUNE * (sounds.entities * GOLDEN % 1 - 0.5)
        pitch *= self._detune
        brightness = _under(load, UNLOADED_BRIGHTNESS)
        self._engines.sing(self._aircraft(engines), volume, pitch, brightness, self._offsets(engines))

    def _slap(self) -> None:
        self._rotors.prepare()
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
    return unloaded + (1 - unloaded) * clamp(load, 0, 1)


def _blades(airframes: list[RotorAirframe]) -> Floats:
    return np.array([airframe.blades for airframe in airframes], float)


def _full_rpm(airframes: list[RotorAirframe]) -> Floats:
    return np.array([airframe.rotor_rpm for airframe in airframes], float)
