"""Blasts, and smoke from what has been shot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from ..events import Damaged, Destroyed, Exploded
from ..health import Health
from ..teams import is_alive, middle_of

MARGIN = 150.0
"""Metres beyond the view within which particles are made."""
SMOKING = 0.85
"""An engine smokes when its `condition` is below this."""
FLAK = kit.Material((38, 36, 40), 2.2, (2.5, 6.0), 0.7, drag=5, in_front=True)


class EffectSystem(air.System):
    """Makes particles in the view of each player who is near. It runs once a frame."""

    tables_only = True

    def __init__(self, sim: air.Simulation, players: Sequence[kit.Player]) -> None:
        super().__init__(sim)
        self._players = players
        self._unsubscribers = [
            sim.on(Exploded, self._on_exploded),
            sim.on(Damaged, self._on_damaged),
            sim.on(Destroyed, self._on_destroyed),
        ]

    def stop(self) -> None:
        for unsubscribe in self._unsubscribers:
            unsubscribe()

    def process(self, dt: float) -> None:
        if not self.sim.paused:
            self._smoke_engines(dt * self.sim.time_scale)
            self._burn_ruins(dt * self.sim.time_scale)

    def _smoke_engines(self, dt: float) -> None:
        sim, engines = self.sim, self.sim.table(air.Engine)
        owners = sim.aircraft_of(engines.entities)
        for row in ((engines["condition"] < SMOKING) & is_alive(sim, owners)).nonzero()[0].tolist():
            aircraft, mount = owners.item(row), esper.try_component(engines.entities.item(row), air.Mount)
            body, harm = sim.body_of(aircraft), 1 - engines["condition"].item(row)
            place = body.local_to_world(mount.offset if mount else (0, 0))
            # A fast aircraft needs more puffs to leave an unbroken trail.
            rate = (8 + min(abs(body.velocity) / sim.units_per_meter, 100) / 3) * (0.4 + 0.6 * harm)
            for particles in self._views_of(place):
                particles.emit(kit.particles.SOOT, place, sim.height_of(aircraft), rate * dt, spread=2)

    def _burn_ruins(self, dt: float) -> None:
        """Fire on destroyed ships and buildings. The kit burns wrecked aircraft already."""
        healths = self.sim.table(Health)
        ruins = healths["destroyed"] & ~self.sim.table(air.DamageState, healths.entities).found
        for entity in healths.entities[ruins].tolist():
            if (rigid := esper.try_component(entity, air.RigidBody)) and self._views_of(rigid.body.position):
                place, height = self._top_of(entity)
                for particles in self._views_of(place):
                    particles.emit(kit.particles.FIRE, place, height, 8 * dt, spread=12)
                    particles.emit(kit.particles.SMOKE, place, height, 4 * dt, (6, -8), 3)

    def _on_exploded(self, event: Exploded) -> None:
        if not (views := self._views_of(event.position)):
            return
        place, height, size = event.position, event.height, min(round(event.radius / 5) / 5 + 0.2, 3.0)
        in_the_air = height - self.sim.floor_at(place, height + 1) > event.radius / 2
        for particles in views:
            if event.water:
                particles.emit(_sized(kit.particles.PLUME, size), place, 0, 22, spread=28 * size)
                particles.emit(kit.particles.DROP, place, 0.5, 16, spread=20 * size)
                particles.emit(kit.particles.RIPPLE, place, 0)
            elif in_the_air:
                particles.emit(_sized(FLAK, size), place, height, 6, spread=22 * size)
                particles.emit(_sized(kit.particles.FLASH, size * 0.6, 0.4), place, height, 2, spread=8)
            else:
                _fireball(particles, place, height, size)

    def _on_damaged(self, event: Damaged) -> None:
        for player in self._players:
            if player.camera.target == event.entity:
                player.camera.punch((1, 0), speed=6 + event.amount / 2)

    def _on_destroyed(self, event: Destroyed) -> None:
        if esper.has_component(event.entity, air.RigidBody) and not self.sim.is_wreck(event.entity):
            place, height = self._top_of(event.entity)
            for particles in self._views_of(place):
                _fireball(particles, place, height, 1.0)

    def _top_of(self, entity: int) -> tuple[Vec2d, float]:
        place, middle = middle_of(self.sim, entity)
        roof = esper.try_component(entity, air.Obstacle)
        return place, roof.height if roof else middle

    def _views_of(self, place: Vec2d) -> list[kit.Particles]:
        margin = MARGIN * self.sim.units_per_meter
        return [each.renderer.particles for each in self._players if each.camera.sees_near(place, margin)]


def _fireball(particles: kit.Particles, place: Vec2d, height: float, size: float) -> None:
    particles.emit(_sized(kit.particles.SMOKE, size), place, height, 10, spread=18 * size)
    particles.emit(_sized(kit.particles.FIREBALL, size), place, height, 14, spread=48 * size)
    particles.emit(_sized(kit.particles.FLASH, size), place, height, 7, spread=28 * size)
    particles.emit(kit.particles.SPARK, place, height + 1, 12, spread=70 * size)


@lru_cache(maxsize=128)
def _sized(material: kit.Material, size: float, lasts: float = 1.0) -> kit.Material:
    first, last = material.radii
    return replace(material, radii=(first * size, last * size), seconds=material.seconds * lasts)
