"""The sounds of the landing gear: touch-down, rolling and braking."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING

import esper
import numpy as np

from ..arrays import Floats, Ints, clamp, some
from ..audio import Preloader, Voice
from ..components import RIM_COLLIDER, Acoustics, Altitude, DamageState, Impact, Surface, TyreSound
from ..core.system import System
from ..flight.model import flight_models
from .loop_emitter import USUAL_ACOUSTICS, LoopEmitter

if TYPE_CHECKING:
    from ..simulation import Simulation

AT_REST = 0.2
"""Below this speed over the floor there is no rolling, m/s."""
LOWEST_PITCH, HIGHEST_PITCH = 0.5, 2.0
HARD_BRAKING = 0.6
"""The share of full brake from which the tyres squeal."""
SQUEAL_SPEEDS = 2.0, 10.0
"""The squeal is silent at the first of these speeds, and at its loudest from the second, m/s."""
SQUEAL_GRIP = 0.6
"""They are silent on a `Surface` with this `grip` or less."""
HARD_TOUCHDOWN = 3.0
"""The sink rate of the loudest chirp, m/s."""
SOFTEST_CHIRP = 0.25
"""The share of the chirp that is left with no sink rate, and again with no speed."""
PAVING = Surface()


class TyreAudioSystem(System):
    """Plays each `TyreSound`."""

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._rolling = LoopEmitter(sim, TyreSound, "Wind")
        self._braking = LoopEmitter(sim, TyreSound, "Wind", clips=itemgetter("brake_clip"))
        self._washing = LoopEmitter(sim, TyreSound, "Wind", clips=itemgetter("water_clip"))
        self._may_be_wet = False  # so that a world with no Surface never loads the sounds of water
        self._chirps: dict[tuple[int, int], Voice] = {}
        """By entity and `sim.generation`, since a restore reuses entities' ids."""
        self._preloader, self._splash_preloader = Preloader(sim.mixer), Preloader(sim.mixer)

    def on_impacts(self) -> None:
        """Chirp for each touch-down on the gear."""
        if not (impacted := self.sim.physics.impacted()):
            return
        touchdowns = [
            (entity, sound, impact)
            for entity, rigid in impacted.items()
            for impact in rigid.impacts
            if impact.collider == RIM_COLLIDER and impact.normal == (0, 0)  # from above
            if (sound := esper.try_component(entity, TyreSound))
        ]
        if touchdowns:
            self._chirps = {key: voice for key, voice in self._chirps.items() if voice.playing}
            speeds = self._speed_over_floor(np.array([entity for entity, _, _ in touchdowns]))
            for touchdown, speed in zip(touchdowns, speeds.tolist(), strict=True):
                self._chirp(*touchdown, speed)

    def process(self, dt: float) -> None:
        sim, sounds = self.sim, self.sim.table(TyreSound)
        grounded = sim.table(Altitude, sounds.entities)["grounded"]
        self._preloader.update(sounds["touchdown_clip"])
        if sim.table(Surface):
            self._may_be_wet = True
            self._splash_preloader.update(sounds["splash_clip"])
        if not some(grounded):
            self.stop()
            return
        speed = self._speed_over_floor(sounds.entities)
        moving = grounded & (speed >= AT_REST)
        if not some(moving):
            self.stop()
            return
        # Neither a wreck nor an aircraft with its gear up is on its wheels.
        aircraft = [sim.table(model.component, sounds.entities) for model in flight_models()]
        for each in aircraft:
            moving = moving & (each.get("gear_position", 1.0) == 1)
        speed *= moving & ~sim.table(DamageState, sounds.entities).cached(DamageState.crashed_rows)
        share = speed / sounds["reference_speed"]
        pitch = np.minimum(LOWEST_PITCH + (1 - LOWEST_PITCH) * share, HIGHEST_PITCH)
        volume, surface = sounds["base_volume"] * np.minimum(share, 1.0), sim.surfaces_under(sounds.entities)
        self._rolling.update(volume * ~surface["liquid"], pitch)
        if self._may_be_wet:  # spray gets louder with speed, but hardly higher
            self._washing.update(volume * surface["liquid"], 0.75 + 0.25 * np.minimum(share, 1.0))

        brake = sum(each["smoothed_brake"] for each in aircraft)
        squeal = _ramp(np.asarray(brake), HARD_BRAKING, 1.0) * _ramp(speed, *SQUEAL_SPEEDS)
        squeal *= _ramp(surface.get("grip", 1.0), SQUEAL_GRIP, 1.0) * ~surface["liquid"]
        self._braking.update(sounds["brake_volume"] * squeal, 0.85 + 0.15 * np.minimum(share, 1.0))

    def stop(self) -> None:
        self._rolling.stop()
        self._braking.stop()
        if self._may_be_wet:
            self._washing.stop()

    def _speed_over_floor(self, entities: Ints) -> Floats:
        velocity = self.sim.bodies(entities).velocity
        if (floor := self.sim.physics.floor_velocity(entities)) is not None:
            velocity = velocity - floor
        return np.abs(velocity) / self.sim.units_per_meter

    def _chirp(self, entity: int, sound: TyreSound, impact: Impact, speed: float) -> None:
        """The tyres are squashed by the sink rate and spun up by the speed, so it grows with both."""
        surface = self.sim.surface_under(entity) or PAVING
        if (clip := sound.splash_clip if surface.liquid else sound.touchdown_clip) is None:
            return
        sink, spin = min(impact.closing_speed / HARD_TOUCHDOWN, 1.0), min(speed / sound.reference_speed, 1.0)
        acoustics = esper.try_component(entity, Acoustics) or USUAL_ACOUSTICS
        volume = (
            sound.touchdown_volume * acoustics.volume * (1.0 if surface.liquid else min(surface.grip, 1.0))
        )
        for share in (sink, spin):
            volume *= SOFTEST_CHIRP + (1 - SOFTEST_CHIRP) * share

        # Rough ground gives many touch-downs in a row, which must not pile up.
        if voice := self._chirps.get(key := (entity, self.sim.generation)):
            if volume <= voice.volume:
                return
            voice.stop()
        self._chirps[key] = self.sim.mixer.play(
            clip,
            group="Wind",
            position=impact.point,
            height=self.sim.height_of(entity),
            volume=volume,
            pitch=0.8 + 0.2 * spin,
            reference_distance=acoustics.reference_distance,
            entity=entity,
        )


def _ramp(values: Floats, start: float, end: float) -> Floats:
    """From 0 at `start` to 1 at `end`."""
    return clamp((values - start) / (end - start), 0.0, 1.0)
