"""Hit points for each collider, in place of the built-in damage rule, with an event of the game's own.

pytest examples/hit_points.py
"""

from dataclasses import dataclass

import esper
import pymunk
import pytest

import ecs_aircraft as air


@air.requires(air.DamageState)
@dataclass
class HitPoints:
    left: dict[str, float]
    """By the name of a collider."""
    vital: tuple[str, ...] = ("fuselage",)
    """Losing one of these is a crash."""


@dataclass(frozen=True)
class PartLost(air.Event):
    part: str


class HitPointSystem(air.DamageSystem):
    """It inherits the respawn timers, and leaves an aircraft without HitPoints to the usual rule."""

    def take_impacts(self, entity, damage, impacts):
        if not esper.has_component(entity, HitPoints):
            super().take_impacts(entity, damage, impacts)
            return
        for impact in impacts:
            self.hurt(entity, impact.collider, impact.speed**2 / 10, impact)

    def hurt(self, entity, part, amount, impact=None):
        points = esper.component_for_entity(entity, HitPoints)
        if points.left.get(part, 0) <= 0:
            return
        points.left[part] -= amount
        if points.left[part] <= 0:
            self.sim.post(PartLost(entity, part))
            if part in points.vital:
                self.sim.crash(entity, impact)


@pytest.fixture
def plane(air_world):
    air_world.sim.replace_system(air.DamageSystem, HitPointSystem(air_world.sim))
    plane = air_world.sim.spawn(air.presets.TRAINER, (0, 0), speed=20)
    esper.add_component(plane, HitPoints({"wing": 30, "tail": 30, "fuselage": 100}))
    return plane


def test_a_post_takes_a_wing_off_and_that_is_no_crash(air_world, plane):
    air_world.space.add(pymunk.Circle(air_world.space.static_body, 0.2, (5, 5)))
    air_world.run(seconds=0.3)
    assert (air_world.events(PartLost), air_world.events(air.Crashed)) == ([PartLost(plane, "wing")], [])


def test_the_third_blow_to_the_fuselage_is_a_crash(air_world, plane):
    crashes = []
    for _ in range(3):
        air_world.impact(plane, 20, collider="fuselage")
        air_world.run()
        crashes.append(len(air_world.events(air.Crashed)))
    assert crashes == [0, 0, 1]
