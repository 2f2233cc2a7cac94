"""Impact sounds: noted in the tick of the impact, and played in the next frame."""

from dataclasses import dataclass
from operator import attrgetter
from random import Random

import esper

from ..audio import Mixer, Voice
from ..components import RIM_COLLIDER, Acoustics, Altitude, CrashSound, Impact, RigidBody
from ..listening import acoustics_of
from ..struck import Struck
from ..tables import Tables

SOFTEST = 0.5 - 1e-9
"""The slowest impact that sounds, m/s, less what rounding may take from it."""
VOLUME_PER_SPEED = 0.025


@dataclass(frozen=True, slots=True)
class _Noted:
    """All that the sound needs, since a handler may respawn or delete the aircraft before it is played."""

    entity: int
    impact: Impact
    height: float
    sound: CrashSound
    acoustics: Acoustics


class CrashAudioSystem(esper.Processor):
    def __init__(self, tables: Tables, struck: Struck, mixer: Mixer, rng: Random) -> None:
        self._tables, self._struck, self._mixer, self._rng = tables, struck, mixer, rng
        # Keyed by component, since esper may give a deleted entity's id to a new one.
        self._noted: dict[RigidBody, _Noted] = {}
        self._due: dict[RigidBody, _Noted] = {}
        self._playing: dict[RigidBody, Voice] = {}

    def note(self, dt: float) -> None:
        """Keep each aircraft's hardest impact of the frame. Runs in every tick."""
        for entity, rigid in self._struck.bodies():
            sound, impact = esper.try_component(entity, CrashSound), _hardest_heard(rigid.impacts)
            known = self._noted.get(rigid)
            if sound and impact and (known is None or impact.speed > known.impact.speed):
                altitude = esper.try_component(entity, Altitude)
                height = altitude.height if altitude else 0.0
                self._noted[rigid] = _Noted(entity, impact, height, sound, acoustics_of(entity))

    def process(self, dt: float) -> None:
        due, self._due, self._noted = self._due, self._noted, {}
        if due or self._playing:
            self._playing = {rigid: voice for rigid, voice in self._playing.items() if voice.playing}
        for rigid, noted in due.items():
            # At pitch 0 a sound is silent and would never end.
            if rigid not in self._playing and noted.sound.base_pitch > 0:
                self._playing[rigid] = self._play(noted)
        self._prepare_clips()

    def _play(self, noted: _Noted) -> Voice:
        sound, spread = noted.sound, noted.sound.pitch_randomness
        force = min(noted.impact.speed * VOLUME_PER_SPEED * sound.velocity_magnitude_effect, 1)
        return self._mixer.play(
            self._rng.choice(sound.clips),
            group="Crash",
            position=noted.impact.point,
            height=noted.height,
            volume=force * sound.base_volume * noted.acoustics.volume,
            pitch=self._rng.uniform(1 - spread, 1 + spread) * sound.base_pitch,
            reference_distance=noted.acoustics.reference_distance,
            entity=noted.entity,
        )

    def _prepare_clips(self) -> None:
        """So that the moment of a crash has no hitch."""
        for _, sound in self._tables.glance(CrashSound).newcomers(self):
            for clip in sound.clips:
                self._mixer.prepare(clip)


def _hardest_heard(impacts: list[Impact]) -> Impact | None:
    rolled_on = {impact.other for impact in impacts if impact.collider == RIM_COLLIDER}
    heard = (impact for impact in impacts if impact.speed >= SOFTEST and impact.other not in rolled_on)
    return max(heard, key=attrgetter("speed"), default=None)
