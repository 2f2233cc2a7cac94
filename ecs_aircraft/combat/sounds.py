"""The sound of guns, hits and blasts."""

import math
from operator import attrgetter
from typing import NamedTuple

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.audio import Voice

from .events import Destroyed, Exploded, Fired
from .health import Health
from .weapons import Bullet, Gun

GROUP = "Weapons"
MOST_VOICES = 8
"""A battle leaves the rest of the mixer's voices to the engines."""
NEW_IN_A_FRAME = 3
FAINTEST = 0.005
"""A sound that would reach the listener with less volume than this is not played."""
USUAL_BLAST = 20.0
"""The radius at which an explosion has its own pitch, m. A larger one is deeper."""


class _Sound(NamedTuple):
    clip: air.Clip
    position: Vec2d
    height: float
    volume: float
    reference_distance: float
    """Metres within which it is at full volume."""
    pitch: float = 1.0
    velocity: Vec2d = Vec2d(0, 0)


class _Playing(NamedTuple):
    voice: Voice
    loudness: float
    began: float


class CombatAudioSystem(air.System):
    """Plays the loudest of each frame's shots, hits and blasts, in the mixer's group "Weapons"."""

    tables_only = True

    def __init__(self, sim: air.Simulation) -> None:
        super().__init__(sim)
        sim.mixer.add_group(GROUP)
        for clip in air.clips.MACHINE_GUN, air.clips.CANNON, air.clips.BULLET_HIT, air.clips.EXPLOSION:
            sim.mixer.prepare(clip)
        self._noted: dict[object, _Sound] = {}
        """By what made them, so that a gun sounds once in a frame however fast it fires."""
        self._playing: list[_Playing] = []
        self._unsubscribe = [
            sim.on(Fired, self._on_fired),
            sim.on(air.ProjectileHit, self._on_hit),
            sim.on(Exploded, self._on_exploded),
            sim.on(Destroyed, self._on_destroyed),
        ]

    def process(self, dt: float) -> None:
        """Play what this frame's ticks have noted."""
        if not self._noted:
            return
        heard = sorted(self._noted.values(), key=self._loudness, reverse=True)
        self._noted.clear()
        self._playing = [each for each in self._playing if each.voice.playing]
        for sound in heard[:NEW_IN_A_FRAME]:
            loudness = self._loudness(sound)
            if loudness > FAINTEST and self._make_room(loudness):
                self._playing.append(_Playing(self._play(sound), loudness, self.sim.time))

    def stop(self) -> None:
        """Stop handling events."""
        for unsubscribe in self._unsubscribe:
            unsubscribe()

    def _loudness(self, sound: _Sound) -> float:
        """Its volume at the nearer listener."""
        mixer, scale = self.sim.mixer, self.sim.units_per_meter
        ears = [ear for ear in (mixer.listener, mixer.second_listener) if ear]
        distances = [
            math.hypot(math.dist(sound.position, ear.position) / scale, sound.height - ear.height)
            for ear in ears
        ]
        return (
            sound.volume
            * sound.reference_distance
            / max(min(distances, default=0.0), sound.reference_distance)
        )

    def _make_room(self, loudness: float) -> bool:
        """If every voice is in use, stop the quietest, unless the new sound is quieter still."""
        if len(self._playing) < MOST_VOICES:
            return True
        quietest = min(self._playing, key=attrgetter("loudness", "began"))
        if quietest.loudness > loudness:
            return False
        quietest.voice.stop()
        self._playing.remove(quietest)
        return True

    def _play(self, sound: _Sound) -> Voice:
        return self.sim.mixer.play(
            sound.clip,
            group=GROUP,
            position=sound.position,
            height=sound.height,
            velocity=sound.velocity,
            volume=sound.volume,
            pitch=sound.pitch * self.sim.random("combat.sounds").uniform(0.95, 1.05),
            reference_distance=sound.reference_distance,
        )

    def _on_fired(self, event: Fired) -> None:
        gun = esper.try_component(event.entity, Gun)
        shot = esper.try_component(event.projectile, air.Projectile)
        if gun and shot and (gun.clip or gun.speed):
            usual, distance = (air.clips.CANNON, 80.0) if gun.warhead else (air.clips.MACHINE_GUN, 40.0)
            shooter = esper.try_component(shot.owner or 0, air.RigidBody)
            self._noted[event.entity] = _Sound(
                gun.clip or usual,
                Vec2d(*shot.position),
                shot.height,
                0.25 * gun.volume,
                distance,
                velocity=shooter.body.velocity if shooter else Vec2d(0, 0),
            )

    def _on_hit(self, event: air.ProjectileHit) -> None:
        hit = event.hit
        if (
            hit.entity
            and esper.has_component(event.entity, Bullet)
            and esper.try_component(hit.entity, Health)
        ):
            self._noted["hit", hit.entity] = _Sound(air.clips.BULLET_HIT, hit.point, hit.height, 0.2, 40.0)

    def _on_exploded(self, event: Exploded) -> None:
        size = min(max(event.radius / USUAL_BLAST, 0.3), 4.0)
        place, distance, pitch = (event.position, event.height), 70 * size, size**-0.35
        self._noted["blast", event.entity] = _Sound(air.clips.EXPLOSION, *place, 0.4, distance, pitch)
        if event.water:
            self._noted["splash", event.entity] = _Sound(air.clips.SPLASH, *place, 0.25, distance, pitch)

    def _on_destroyed(self, event: Destroyed) -> None:
        rigid = esper.try_component(event.entity, air.RigidBody)
        if rigid and (event.by or not self.sim.is_wreck(event.entity)):  # an accident has its CrashSound
            height = self.sim.height_of(event.entity)
            self._noted["blast", event.entity] = _Sound(
                air.clips.EXPLOSION, rigid.body.position, height, 0.35, 90.0
            )
