"""A game's own component and system, with their tests.

pytest examples/custom_system.py
"""

from dataclasses import dataclass

import esper
import pytest

import ecs_aircraft as air


@dataclass
class Cargo:
    condition: float = 1.0
    fragility: float = 0.05
    """The condition lost for each m/s of an impact."""


class CargoSystem(esper.Processor):
    def process(self, dt):
        for _, (rigid, cargo) in esper.get_components(air.RigidBody, Cargo):
            hardest = max((impact.speed for impact in rigid.impacts), default=0)
            cargo.condition = max(0, cargo.condition - hardest * cargo.fragility)


@pytest.fixture
def cargo(air_world):
    # In the order of ticks it sees every impact once, at any frame rate.
    air_world.sim.add_system(CargoSystem(), after=air.CollisionRoutingSystem)
    return Cargo()


@pytest.mark.parametrize("fps", [10, 60, 240])
def test_a_bump_damages_the_cargo_once(air_world, cargo, fps):
    air_world.aircraft(cargo, velocity=(6, 0))
    air_world.wall(x=8)
    air_world.run(seconds=2, fps=fps)
    assert cargo.condition == pytest.approx(0.7)


def test_cargo_cannot_be_worse_than_ruined(air_world, cargo):
    air_world.only(CargoSystem)
    air_world.impact(air_world.aircraft(cargo), speed=90)
    air_world.run()
    assert cargo.condition == 0
