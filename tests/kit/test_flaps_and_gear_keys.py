from dataclasses import replace

import esper
import pygame
import pytest

import ecs_aircraft as air
from ecs_aircraft import kit
from ecs_aircraft.kit.input.two_players import for_two


def piloted(sim, *inputs, preset=air.presets.JET, height=500):
    sim.add_system(kit.PilotSystem(sim, *inputs), before=air.AutopilotSystem)
    planes = [sim.spawn(preset, (0, 900 * n), height=height, speed=90) for n in range(len(inputs))]
    for player, plane in enumerate(planes):
        esper.add_component(plane, kit.Pilot(player))
    return [esper.component_for_entity(plane, air.Controls) for plane in planes]


@pytest.fixture
def tap(sim, key):
    def tap(letters, *inputs):
        for hands in inputs:
            hands.update([key(letter, down=down) for letter in letters for down in (True, False)])
        sim.advance(0.05)

    return tap


def test_keys_move_the_flaps_by_thirds_and_switch_the_gear(sim, tap):
    [controls] = piloted(sim, hands := kit.Input())
    tap("vvg", hands)
    assert (controls.flaps, controls.gear) == (2 / 3, 0)
    tap("bg", hands)
    assert (controls.flaps, controls.gear) == (1 / 3, 1)


def test_the_gear_cannot_be_selected_up_on_the_ground(sim, tap):
    [controls] = piloted(sim, hands := kit.Input(), height=0)
    tap("g", hands)
    assert controls.gear == 1


@pytest.mark.parametrize("later", [False, True])
def test_a_game_that_binds_one_of_their_keys_gets_it(sim, tap, later):
    hands = kit.Input({} if later else {"grenade": ["G"]})
    hands.bindings["grenade"] = ["G"]
    [controls] = piloted(sim, hands)
    tap("g", hands)
    assert (hands.presses["grenade"], controls.gear) == (1, 1)
    assert hands.bindings["landing_gear"] == ["pad L3", "stick button 6"]


def test_one_key_never_works_two_players(sim, tap):
    inputs = kit.Input(), kit.Input({"more": ["V"]}, device=1)
    first, second = piloted(sim, *inputs)
    sim.advance(0.05)
    tap("vg", *inputs)
    assert (first.flaps, first.gear, second.gear) == (0, 0, 1)


def test_on_a_split_screen_either_player_s_own_keys_win():
    one, two = for_two({"fire": ["N"]}, {"fire": ["G"]})
    assert ("G" in one["landing_gear"], "N" in two["flaps_down"], two["landing_gear"][0]) == (
        False,
        False,
        "I",
    )


WHEELED_HELICOPTER = air.Preset(replace(air.presets.HELICOPTER.airframe, retractable_gear=True))


@pytest.mark.parametrize(
    ("preset", "part"),
    [(preset, "gear") for preset in (air.presets.JET, air.presets.TWIN, WHEELED_HELICOPTER)]
    + [(preset, "flaps") for preset in (air.presets.TRAINER, air.presets.GLIDER)],
)
def test_the_part_is_drawn_where_it_is(sim, preset, part):
    plane = sim.spawn(preset, (0, 0), height=30)
    [(_, aircraft)] = esper.get_component(air.FixedWing) or esper.get_component(air.Rotorcraft)
    camera, screen, pictures = kit.Camera(sim, plane), pygame.Surface((1280, 720), 0, 32), []
    camera.resize(screen.get_size())
    renderer = kit.Renderer(camera)
    for position in (0, 0, 1):
        setattr(aircraft, f"{part}_position", position)
        camera.update(0)
        renderer.update(0)
        renderer.draw(screen)
        pictures.append(pygame.image.tobytes(screen, "RGB"))
    assert pictures[0] == pictures[1] != pictures[2]


def test_a_helicopters_floats_are_drawn():
    airframes = [replace(air.presets.HELICOPTER.airframe, floats=floats) for floats in (False, True)]
    skids, floats = (kit.aircraft_model(air.Preset(airframe)) for airframe in airframes)
    assert floats.corners[:, 1].max() > skids.corners[:, 1].max()
