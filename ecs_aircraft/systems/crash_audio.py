"""Impact sounds: noted in the tick of the impact, and played in the next frame."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import esper

from ..audio import Preloader, Voice
from ..components import RIM_COLLIDER, Acoustics, CrashSound, Impact
from ..core.system import System
from .loop_emitter import USUAL_ACOUSTICS

if TYPE_CHECKING:
    from ..simulation import Simulation

SOFTEST = 0.5 - 1e-9
"""The slowest impact that sounds, m/s, less what rounding may take from it."""
VOLUME_PER_SPEED = 0.025
TAKES_OVER = 2.0
"""An impact more than this many times as loud as the sound that is playing takes its place."""


class _Noted(NamedTuple):
    """All that the sound needs, since a handler may respawn or delete the aircraft before it is played."""

    entity: int
    impact: Impact
    height: float
    sound: CrashSound
    acoustics: Acoustics

    @property
    def volume(self) -> float:
        force = min(self.impact.speed * VOLUME_PER_SPEED * self.sound.velocity_magnitude_effect, 1)
        return force * self.sound.base_volume * self.acoustics.volume


class CrashAudioSystem(System):
    """Plays each `CrashSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._random = sim.random("crash sounds")
        # These three are keyed by entity and `sim.generation`, since a restore reuses entities' ids.
        self._noted: dict[tuple[int, int], _Noted] = {}
        self._blocked: dict[tuple[int, int], _Noted] = {}
        """To be played in the next frame, if the sound in their way has ended by then."""
        self._playing: dict[tuple[int, int], Voice] = {}
        self._preloader = Preloader(sim.mixer)  # so that the moment of a crash has no hitch

    def on_impacts(self) -> None:
        """Keep each aircraft's hardest impact of the frame."""
        generation = self.sim.generation
        for entity, rigid in self.sim.physics.impacted().items():
            sound, impact = esper.try_component(entity, CrashSound), _hardest_heard(rigid.impacts)
            known = self._noted.get(key := (entity, generation))
            if sound and impact and (known is None or impact.speed > known.impact.speed):
                acoustics = esper.try_component(entity, Acoustics) or USUAL_ACOUSTICS
                self._noted[key] = _Noted(entity, impact, self.sim.height_of(entity), sound, acoustics)

    def process(self, dt: float) -> None:
        blocked, noted, self._blocked, self._noted = self._blocked, self._noted, {}, {}
        if noted or self._playing:
            self._playing = {key: voice for key, voice in self._playing.items() if voice.playing}
        for key, each in blocked.items():
            if key not in self._playing:
                self._playing[key] = self._play(each, next_update=False)
        # Handed to the mixer now, for the next frame, since a game that ends on the crash has no next frame.
        for key, each in noted.items():
            if each.sound.base_pitch == 0:  # it would be silent, and never end
                continue
            if voice := self._playing.get(key):
                if each.volume <= TAKES_OVER * voice.volume:
                    self._blocked[key] = each
                    continue
                voice.stop()  # it fades out in this frame, so the two never overlap
            self._playing[key] = self._play(each, next_update=True)
        self._preloader.update(self.sim.table(CrashSound)["clips"])

    def _play(self, noted: _Noted, next_update: bool) -> Voice:
        sound, spread = noted.sound, noted.sound.pitch_randomness
        return self.sim.mixer.play(
            self._random.choice(sound.clips),
            group="Crash",
            position=noted.impact.point,
            height=noted.height,
            volume=noted.volume,
            pitch=self._random.uniform(1 - spread, 1 + spread) * sound.base_pitch,
            reference_distance=noted.acoustics.reference_distance,
            entity=noted.entity,
            next_update=next_update,
        )


def _hardest_heard(impacts: list[Impact]) -> Impact | None:
    rolled_on = {impact.other for impact in impacts if impact.collider == RIM_COLLIDER}
    heard = [impact for impact in impacts if impact.speed >= SOFTEST and impact.other not in rolled_on]
    return max(heard, key=attrgetter("speed"), default=None)
