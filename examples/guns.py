"""A gun that fires Projectiles, which take hit points from the collider that they hit (see hit_points.py).

pytest examples/guns.py
"""

from dataclasses import dataclass

import esper
from hit_points import HitPoints, HitPointSystem, PartLost

import ecs_aircraft as air


@dataclass
class Gun:
    firing: bool = False
    rounds_per_second: float = 10.0
    muzzle_speed: float = 800.0
    cooldown: float = 0.0
    enabled: bool = True
    """Lets `DamageState.disable_while_crashed` switch it off."""


@dataclass
class Round:
    damage: float = 20.0


class GunSystem(air.System):
    def __init__(self, sim):
        super().__init__(sim)
        sim.on(air.ProjectileHit, self.on_hit)

    def process(self, dt):
        for entity, (gun, rigid, altitude) in esper.get_components(Gun, air.RigidBody, air.Altitude):
            gun.cooldown -= dt
            if gun.firing and gun.enabled and gun.cooldown <= 0:
                gun.cooldown, body = 1 / gun.rounds_per_second, rigid.body
                velocity = body.velocity / self.sim.units_per_meter + body.rotation_vector * gun.muzzle_speed
                shot = air.Projectile(
                    body.position, velocity, altitude.height + 1, altitude.climb_rate, owner=entity
                )
                esper.create_entity(shot, Round())

    def on_hit(self, event):
        damage, target = esper.component_for_entity(event.entity, Round).damage, event.hit.entity
        if esper.try_component(target, HitPoints):
            self.sim.get_system(HitPointSystem).hurt(target, event.hit.collider, damage)


def test_a_burst_shoots_down_the_aircraft_ahead_and_not_the_one_below_it(air_world):
    sim = air_world.sim
    sim.replace_system(air.DamageSystem, HitPointSystem(sim))
    sim.add_system(GunSystem(sim))
    hunter, ahead, below = (
        sim.spawn(air.presets.TRAINER, (x, 0), height=height, speed=50, running=True)
        for x, height in ((0, 100), (200, 100), (150, 90))
    )
    esper.add_component(hunter, Gun(firing=True))
    for target in (ahead, below):
        esper.add_component(target, HitPoints({"fuselage": 100}))
    air_world.run(seconds=1)
    assert air_world.events(PartLost) == [PartLost(ahead, "fuselage")]
    assert [crash.entity for crash in air_world.events(air.Crashed)] == [ahead]
