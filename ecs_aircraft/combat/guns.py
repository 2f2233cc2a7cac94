"""Swings turrets, and fires guns."""

import math
from dataclasses import replace

import esper
import numpy as np

import ecs_aircraft as air
from ecs_aircraft.extending import Flags, Floats, Ints, turn_to

from .aiming import Lead
from .damaging import take_hit
from .events import Fired
from .sights import Sights
from .teams import Team, is_alive
from .weapons import Bullet, Gun, Warhead, has_ammo

LOOK_INTERVAL = 0.5
"""Seconds between a turret's choices of target."""
ON_TARGET = 0.02
"""A turret fires when it is this near to its aim, radians."""
LONGEST_FLIGHT = 120.0
"""Seconds after which even a bomb is gone."""


class GunSystem(air.System):
    """Aims and fires each `Gun`, raises `Fired`, and deals the damage of each `Bullet` that hits."""

    def __init__(self, sim: air.Simulation) -> None:
        super().__init__(sim)
        self._unsubscribe = sim.on(air.ProjectileHit, self._on_hit)
        self._check_bodies = air.Memo(_check_bodies)

    def process(self, dt: float) -> None:
        """Run the guns for one tick."""
        sim, guns = self.sim, self.sim.table(Gun)
        if not guns:
            return
        shooters = sim.aircraft_of(guns.entities)
        self._check_bodies(guns, sim.table(air.RigidBody, shooters).found)
        working = guns["enabled"] & guns.cached(has_ammo) & is_alive(sim, shooters)
        turrets = working & (guns["traverse"] > 0)
        wants_to_fire = working & guns["trigger"]
        reload = guns["reload"] - dt
        if turrets.any() or (wants_to_fire & (reload < 0)).any():
            sights = Sights(sim, guns)
            lead = Lead(*np.full((3, len(guns)), np.nan))
            if turrets.any():
                on_target = self._track(guns, sights, lead, turrets.nonzero()[0], dt)
                wants_to_fire = wants_to_fire | (on_target & guns["automatic"])
            firing = wants_to_fire & (reload < 0)
            if len(fixed := (firing & ~turrets).nonzero()[0]):
                _fill(lead, fixed, sights.lead(fixed, sights.choose(fixed)))
            for row in firing.nonzero()[0].tolist():
                reload[row] = self._fire(guns.entities.item(row), sights, lead, row, reload.item(row))
        guns["reload"] = np.maximum(reload, 0.0)

    def stop(self) -> None:
        """Stop handling events."""
        self._unsubscribe()

    def _track(self, guns: air.Table[Gun], sights: Sights, lead: Lead, rows: Ints, dt: float) -> Flags:
        """Swing these turrets towards their targets, fill in their `lead`, and say which guns are on target."""
        tracking, next_look = guns["tracking"].copy(), np.maximum(guns["next_look"] - dt, 0.0)
        if len(looking := rows[next_look[rows] == 0]):
            tracking[looking] = sights.choose(looking)
            # Staggered by entity, so that many turrets do not all choose in the same tick.
            next_look[looking] = LOOK_INTERVAL * (0.75 + guns.entities[looking] % 16 / 32)
            guns["tracking"] = tracking
        guns["next_look"] = next_look
        _fill(lead, rows, sights.lead(rows, tracking[rows]))

        has_aim, swing = np.isfinite(lead.angle), guns["swing"]
        wanted = np.where(has_aim, turn_to(lead.angle, sights.angle), swing * guns["automatic"])
        # Only an all-round turret may take the short way, through its back.
        turn = np.where(guns["traverse"] >= np.pi, turn_to(wanted, swing), wanted - swing)
        step = np.clip(turn, -guns["turn_rate"] * dt, guns["turn_rate"] * dt)
        guns["swing"] = turn_to(swing + step, np.zeros(1))
        on_target: Flags = has_aim & (np.abs(turn - step) < ON_TARGET)
        return on_target

    def _fire(self, entity: int, sights: Sights, lead: Lead, row: int, reload: float) -> float:
        """Fire the rounds that are due in this tick, and return the seconds until the next."""
        gun = esper.component_for_entity(entity, Gun)
        while reload < 0 and gun.ammo != 0:
            shooter = sights.shooters.item(row)
            shot = self._projectile(gun, sights, lead, row)
            self.sim.post(Fired(entity, esper.create_entity(shot, _payload(gun, shooter))), also=shooter)
            reload += 1 / gun.rate
            if gun.ammo:
                gun.ammo -= 1
        return reload

    def _projectile(self, gun: Gun, sights: Sights, lead: Lead, row: int) -> air.Projectile:
        elevation, lifetime = sights.slope.item(row), gun.range / gun.speed if gun.speed else math.inf
        if not math.isnan(seconds := lead.seconds.item(row)):
            elevation = lead.elevation.item(row)
            if gun.warhead and gun.traverse:
                lifetime = seconds
        scatter = self.sim.random("combat.guns").gauss
        angle = sights.angle.item(row) + gun.swing * bool(gun.traverse) + scatter(0, gun.spread)
        elevation += scatter(0, gun.spread)

        (x, y, height), (east, north, climb) = sights.position[row].tolist(), sights.velocity[row].tolist()
        level_speed, scale = gun.speed * math.cos(elevation), self.sim.units_per_meter
        return air.Projectile(
            position=(x * scale, y * scale),
            velocity=(east + level_speed * math.cos(angle), north + level_speed * math.sin(angle)),
            height=height,
            climb_rate=climb + gun.speed * math.sin(elevation),
            owner=sights.shooters.item(row),  # not the gun, which may be deleted while the round flies
            lifetime=min(lifetime, LONGEST_FLIGHT),
            falls=gun.falls,
        )

    def _on_hit(self, event: air.ProjectileHit) -> None:
        hit, bullet = event.hit, esper.try_component(event.entity, Bullet)
        if bullet and hit.entity:
            owner = esper.component_for_entity(event.entity, air.Projectile).owner
            take_hit(self.sim, hit.entity, bullet.damage, owner, hit.collider, hit.point)


def _payload(gun: Gun, shooter: int) -> Bullet | Warhead:
    if gun.warhead is None:
        return Bullet(gun.damage)
    team = esper.try_component(shooter, Team)
    return replace(gun.warhead, owner=shooter, team=team.name if team else None)


def _fill(whole: Lead, rows: Ints, part: Lead) -> None:
    values: Floats
    for column, values in zip(whole, part, strict=True):
        column[rows] = values


def _check_bodies(guns: air.Table[Gun], has_body: Flags) -> None:
    if not has_body.all():
        raise ValueError(
            f"Entity {guns.entities[has_body.argmin()]} has a Gun but no RigidBody; add one, or a Mount on a body"
        )
