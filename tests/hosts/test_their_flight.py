import esper
import pymunk
import pytest
from host_game import HABITS, HostGame

import ecs_aircraft as air


def sortie(game, preset):
    plane = game.spawn(preset, running=True)
    esper.add_component(plane, air.Autopilot(height=30, speed=45, heading=0))
    game.sim.remove_system(air.EngineAudioSystem)
    game.sim.remove_system(air.WindAudioSystem)
    game.play(28)
    return (*game.where(plane), esper.component_for_entity(plane, air.Altitude).height)


@pytest.mark.soak
@pytest.mark.parametrize("preset", [air.presets.TWIN, air.presets.HELICOPTER], ids=lambda preset: preset.name)
@pytest.mark.parametrize("habits", ["sub-steps in pixels", "0, 1 or 5 steps"])
def test_flight_is_the_same_in_their_steps_units_gravity_and_damping(preset, habits):
    with HostGame(HABITS["we step"]) as game:
        expected = sortie(game, preset)
    with HostGame(HABITS[habits]) as game:
        game.space.gravity, game.space.damping = game.units((1, -9.8)), 0.5
        assert sortie(game, preset) == pytest.approx(expected, rel=0.02, abs=0.3)
    assert expected[2] > 15


@pytest.mark.parametrize("oddity", ["no velocity survives", "its own velocity_func"])
def test_an_airframe_ignores_the_oddest_gravity_and_damping(game, oddity):
    game.space.gravity = game.units((0, -9.8))
    plane = game.spawn(air.presets.TRAINER, height=100, speed=55, running=True)
    if oddity == "no velocity survives":
        game.space.damping = 0
    else:
        game.body(plane).velocity_func = lambda body, _, *rest: pymunk.Body.update_velocity(
            body, (0, 0), *rest
        )
    game.play(2)
    assert tuple(game.meters(game.body(plane).velocity)) == pytest.approx((55, 0), abs=0.1)
