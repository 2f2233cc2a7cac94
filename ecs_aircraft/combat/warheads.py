"""Sets off warheads, and works out what each blast reaches."""

import math
from typing import NamedTuple

import esper
import numpy as np
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.extending import Floats, Ints

from .damaging import take_hit
from .events import Destroyed, Exploded
from .health import Health
from .teams import Combatants, Whereabouts, in_3d, middle_of
from .weapons import Warhead

CLEAR_OF_SURFACE = 0.3
"""Metres. A blast's rays start this far off the surface that was hit, which would otherwise block them all."""


class _Exposure(NamedTuple):
    """The part of a body that is nearest to a blast."""

    distance: float
    collider: str
    point: Vec2d
    height: float


class WarheadSystem(air.System):
    """Bursts each `Warhead` when its time has come, deals its damage and raises `Exploded`."""

    tables_only = True  # the damage is dealt in a handler

    def __init__(self, sim: air.Simulation) -> None:
        super().__init__(sim)
        self._unsubscribe = [
            sim.on(air.ProjectileHit, self._on_hit),
            sim.on(air.ProjectileExpired, self._on_ended),
            sim.on(air.Collided, self._on_collided),
            sim.on(Destroyed, self._on_ended),
            sim.on(Exploded, self._on_exploded),
        ]

    def process(self, dt: float) -> None:
        """Burn the fuses, and burst what has just passed an enemy."""
        if not (warheads := self.sim.table(Warhead)):
            return
        warheads["fuse"] = np.maximum(warheads["fuse"] - dt, 0.0)
        timed_out = warheads.entities[warheads["fuse"] == 0].tolist()
        if len(rows := (warheads["proximity"] > 0).nonzero()[0]):
            for entity, (x, y, height) in self._passing_enemies(warheads, rows, dt):
                self._burst(entity, Vec2d(x, y) * self.sim.units_per_meter, max(height, 0.0))
        for entity in timed_out:
            self._burst_in_place(entity)

    def stop(self) -> None:
        """Stop handling events."""
        for unsubscribe in self._unsubscribe:
            unsubscribe()

    def _passing_enemies(
        self, warheads: air.Table[Warhead], rows: Ints, dt: float
    ) -> list[tuple[int, list[float]]]:
        """The warheads that made their closest approach to an enemy in this tick, each with where to burst."""
        everyone = Combatants(self.sim)
        position, velocity = (each[rows] for each in self._motion(warheads.entities))
        names = warheads["team"][rows].tolist()
        teams = np.array([everyone.team_called(name) for name in names])
        if unnamed := [index for index, name in enumerate(names) if name is None]:
            owners = [_owner_of(entity) for entity in warheads.entities[rows[unnamed]].tolist()]
            teams[unnamed] = everyone.teams_of(self.sim.aircraft_of(owners))

        fastest = np.linalg.norm(everyone.velocity, axis=1).max(initial=0.0)
        reach = warheads["proximity"][rows] + (np.linalg.norm(velocity, axis=1) + fastest) * dt
        shell, enemy = everyone.enemies_near(position, reach, teams)

        offset = everyone.position[enemy] - position[shell]
        closing = velocity[shell] - everyone.velocity[enemy]
        until_nearest = (offset * closing).sum(axis=1) / np.maximum((closing**2).sum(axis=1), 1e-9)
        when = np.clip(until_nearest, -dt, 0.0)[:, None]
        miss = np.linalg.norm(offset - closing * when, axis=1)
        bursts = (until_nearest <= 0) & (miss <= warheads["proximity"][rows[shell]])
        # The enemy has flown on since, so put the burst at the same offset from where it is now.
        places = everyone.position[enemy] - (offset - closing * when)
        return list(
            zip(warheads.entities[rows[shell[bursts]]].tolist(), places[bursts].tolist(), strict=True)
        )

    def _motion(self, entities: Ints) -> tuple[Floats, Floats]:
        """The position and velocity of each warhead, whether it is on a `Projectile` or a body."""
        shots = self.sim.table(air.Projectile, entities)
        position = in_3d(shots["position"] / self.sim.units_per_meter, shots["height"])
        velocity = in_3d(shots["velocity"], shots["climb_rate"])
        if not shots.complete:
            bodies, is_shot = Whereabouts(self.sim, entities), shots.found[:, None]
            return np.where(is_shot, position, bodies.position), np.where(is_shot, velocity, bodies.velocity)
        return position, velocity

    def _on_hit(self, event: air.ProjectileHit) -> None:
        if esper.has_component(event.entity, Warhead):
            shot, hit = esper.component_for_entity(event.entity, air.Projectile), event.hit
            back = -Vec2d(*shot.velocity).normalized() * CLEAR_OF_SURFACE * self.sim.units_per_meter
            self._burst(event.entity, hit.point + back, hit.height, event.water)

    def _on_collided(self, event: air.Collided) -> None:
        warhead, impact = esper.try_component(event.entity, Warhead), event.impact
        if warhead is None or impact.collider == air.RIM_COLLIDER:
            return
        if impact.other_entity is None or impact.other_entity != warhead.owner:
            self._burst_in_place(event.entity)

    def _on_ended(self, event: air.Event) -> None:
        if esper.has_component(event.entity, Warhead):
            self._burst_in_place(event.entity)

    def _burst_in_place(self, entity: int) -> None:
        if shot := esper.try_component(entity, air.Projectile):
            self._burst(entity, Vec2d(*shot.position), shot.height)
        elif esper.has_component(entity, air.RigidBody):
            self._burst(entity, *middle_of(self.sim, entity))
        else:
            raise ValueError(f"Entity {entity} has a Warhead but no Projectile or RigidBody; add one to it")

    def _burst(self, entity: int, position: Vec2d, height: float, water: bool = False) -> None:
        warhead, shot = esper.try_component(entity, Warhead), esper.try_component(entity, air.Projectile)
        if warhead is None or warhead.spent:
            return
        warhead.spent = True
        if shot and shot.owner and not warhead.owner:
            warhead.owner = self.sim.aircraft_of([shot.owner]).item()
        if esper.entity_exists(entity):
            esper.delete_entity(entity)
        self.sim.post(Exploded(entity, position, height, warhead.radius, water))

    def _on_exploded(self, event: Exploded) -> None:
        if warhead := esper.try_component(event.entity, Warhead):
            _blast(self.sim, event.position, event.height, warhead)


def _owner_of(entity: int) -> int:
    """The entity whose `Team` a warhead is on: its owner, or else the warhead's own entity."""
    shot = esper.try_component(entity, air.Projectile)
    return esper.component_for_entity(entity, Warhead).owner or (shot.owner if shot else None) or entity


def _blast(sim: air.Simulation, centre: Vec2d, height: float, warhead: Warhead) -> None:
    for entity, nearest in sorted(_exposures(sim, centre, height, warhead.radius).items()):
        if entity != warhead.owner and not _is_sheltered(sim, centre, height, entity, nearest):
            amount = warhead.damage * (1 - nearest.distance / warhead.radius)
            take_hit(sim, entity, amount, warhead.owner, nearest.collider, nearest.point)


def _exposures(sim: air.Simulation, centre: Vec2d, height: float, radius: float) -> dict[int, _Exposure]:
    """For each entity with `Health` in reach of a blast, its nearest part."""
    found: dict[int, _Exposure] = {}
    for near in sim.space.point_query(centre, radius * sim.units_per_meter, pymunk.ShapeFilter()):
        entity = None if near.shape.sensor else sim.entity_of(near.shape)
        if entity is None or not esper.has_component(entity, Health):
            continue
        point = near.point if near.distance > 0 else centre
        bottom, top = _span(sim, entity, point)
        level = min(max(height, bottom), top)
        distance = math.hypot(max(near.distance, 0.0) / sim.units_per_meter, height - level)
        collider = esper.component_for_entity(entity, air.RigidBody).collider_names.get(near.shape, "")
        exposure = _Exposure(distance, collider, point, level)
        if distance < radius:
            found[entity] = min(found.get(entity, exposure), exposure)
    return found


def _span(sim: air.Simulation, entity: int, point: Vec2d) -> tuple[float, float]:
    """The heights of a body's underside and top. One that has neither `Altitude` nor a roof is endlessly tall."""
    if altitude := esper.try_component(entity, air.Altitude):
        return altitude.height, altitude.height + altitude.thickness
    roof = esper.try_component(entity, air.Obstacle)
    return sim.floor_at(point, below=-1.0), roof.height if roof else math.inf


def _is_sheltered(sim: air.Simulation, centre: Vec2d, height: float, entity: int, nearest: _Exposure) -> bool:
    """Whether the ground, a wall or a roof is in the way. Aircraft, and other things with `Altitude`, are no cover."""
    start, end = (*centre, height + CLEAR_OF_SURFACE), (*nearest.point, nearest.height + CLEAR_OF_SURFACE)
    ignore = [entity]
    while hit := sim.raycast(start, end, ignore):
        if hit.entity is None or (hit.distance > 0 and not esper.has_component(hit.entity, air.Altitude)):
            return True
        ignore.append(hit.entity)
    return False
