import esper
import pytest

import ecs_aircraft as air
from ecs_aircraft import combat


@pytest.mark.parametrize(
    "make", [combat.Gun, combat.Health, combat.Warhead, combat.CombatPilot, lambda: combat.Bullet(5)]
)
def test_a_component_without_combat_installed_is_an_error_that_names_the_fix(air_world, make):
    plane = air_world.sim.spawn(air.presets.TRAINER, (0, 0))
    esper.add_component(plane, combat.Team("red"))
    air_world.run()
    esper.add_component(plane, component := make())
    with pytest.raises(
        ValueError, match=rf"Entity {plane} has a {type(component).__name__}, .*combat\.install"
    ):
        air_world.run()
    combat.install(air_world.sim)
    air_world.run()


def test_removing_the_gun_system_only_silences_the_guns(air_world, sim):
    sim.remove_system(combat.GunSystem)
    air_world.aircraft(combat.Gun(trigger=True))
    air_world.run(frames=5)
    assert air_world.events(combat.Fired) == []
