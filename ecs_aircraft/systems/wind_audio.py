"""The sound of airflow."""

import esper
import numpy as np

from ..audio import Mixer
from ..chorus import Chorus
from ..components import Altitude, Wind, WindSound
from ..physics.bodies import Bodies
from ..tables import Tables

AT_REST = 0.5
"""Below this airspeed there is no sound, m/s."""
LOWEST_PITCH = 0.5


class WindAudioSystem(esper.Processor):
    def __init__(self, tables: Tables, bodies: Bodies, mixer: Mixer) -> None:
        self._tables, self._bodies = tables, bodies
        self._chorus = Chorus(WindSound, tables, bodies, mixer, "Wind")

    def process(self, dt: float) -> None:
        self._chorus.prepare()
        sounds, bodies = self._chorus.sounds(), self._bodies
        if not sounds:
            self._chorus.hush()
            return
        # Worked out from the motion, so that a body with no airframe has it too.
        on_body = bodies.join(sounds.entities)
        flow = on_body.pick(bodies.velocity, 0) * (1 / bodies.units_per_meter)
        if winds := self._tables[Wind]:
            flow -= complex(*winds.records[0].velocity)
        climb = self._tables[Altitude].join(sounds.entities).numbers("climb_rate")
        airspeed = np.sqrt(flow.real**2 + flow.imag**2 + climb**2)
        speed = airspeed / sounds.numbers("reference_speed")

        pressure = speed**2 * (on_body.found & (airspeed >= AT_REST))
        volume = sounds.numbers("base_volume") * 2.0 * pressure / (1.0 + pressure)
        self._chorus.sing(sounds.entities, volume, LOWEST_PITCH + (1 - LOWEST_PITCH) * speed)

    def stop(self) -> None:
        self._chorus.hush()
