"""Sliders, the mouse, restarting and rebinding."""

import pygame
import pytest
from ecs_aircraft_demo import controls
from ecs_aircraft_demo.saves import Save

import ecs_aircraft as air
from ecs_aircraft.kit.menus.menu import RIGHT, SLIDER


def test_a_slider_drags_and_is_saved_when_it_is_let_go(bare_player, save_path):
    player, volumes = bare_player, bare_player.app.save.settings.volumes
    player.click("Settings")
    y = player.app.menus[-1].middle_of(1)
    player.send(pygame.MOUSEBUTTONDOWN, pos=(RIGHT - SLIDER / 2, y), button=pygame.BUTTON_LEFT)
    assert volumes["Engine"] == 0.5
    player.send(pygame.MOUSEMOTION, pos=(RIGHT - SLIDER * 0.8, y + 200), buttons=(1, 0, 0))
    assert (player.app.world.sim.mixer.groups["Engine"].volume, save_path.exists()) == (0.2, False)
    player.send(pygame.MOUSEBUTTONUP, pos=(0, 0), button=pygame.BUTTON_LEFT)
    player.send(pygame.MOUSEMOTION, pos=(RIGHT, y), buttons=(0, 0, 0))
    player.click("Crash volume")  # Its name, and not its slider.
    assert Save(save_path).settings.volumes == volumes == dict.fromkeys(volumes, 0.8) | {"Engine": 0.2}


def test_a_held_key_repeats_on_a_slider_and_not_on_a_switch(bare_player):
    player, settings = bare_player, bare_player.app.save.settings
    player.choose("Settings")
    player.hold("left")
    assert settings.volumes["Master"] == 0.7
    player.wait(1.2)
    player.release("left")
    assert settings.volumes["Master"] == 0
    player.choose("Screen shake")
    player.hold("left")
    for _ in range(8):
        player.app.update(0.1)
        assert settings.shake


@pytest.mark.soak
def test_the_mouse_alone_gets_back_from_every_menu(player):
    for path in ["The shift"], ["Missions"], ["Free flight"], ["Fly your own map"], ["Settings", "Keys"]:
        player.click(*path)
        assert len(player.app.menus) == 1 + len(path)
        for _ in path:
            for _ in player.app.menus[-1].items[1:]:  # A long list scrolls.
                player.send(pygame.MOUSEBUTTONDOWN, pos=(100, 300), button=pygame.BUTTON_WHEELDOWN)
            player.click("Back")
        assert len(player.app.menus) == 1


def test_restart_must_be_held(bare_player):
    player, app = bare_player, bare_player.app
    app.fly(app.free_flights[0])
    player.wait(1)
    player.press("r", "r")
    player.wait(1.2)
    assert app.flight.seconds > 2
    player.hold("r")
    player.wait(1.3)
    assert app.flight.seconds < 0.4
    player.wait(1.5)
    assert app.flight.seconds > 1.5  # Once for each press.


def test_in_the_air_a_brush_of_the_engine_key_does_nothing_and_a_hold_stops_it(bare_player):
    player, app = bare_player, bare_player.app
    app.fly(app.free_flights[0])
    (engine,) = app.flight.aircraft.engines
    player.press("e")
    player.wait(1.2)
    assert engine.state.name == "RUNNING"
    player.hold("e")
    player.wait(1.3)
    assert engine.state.name == "STOPPING"


def test_a_rebound_key_works_and_is_saved_and_the_old_one_does_not(bare_player, save_path):
    player, app = bare_player, bare_player.app
    player.click("Settings", "Keys", "Engine")
    player.press("k")
    assert Save(save_path).settings.keys == controls.default_keys() | {"engine": "K"}
    app.fly(app.free_flights[0])
    player.press("e")
    assert app.flight.aircraft.any_engine(air.EngineState.RUNNING)
    player.press("k")
    assert app.flight.aircraft.any_engine(air.EngineState.RUNNING)  # In the air, it takes a hold.
    player.hold("k")
    player.wait(1.2)
    assert app.flight.aircraft.any_engine(air.EngineState.STOPPING)
    assert dict(app.input.labels)["engine"] == "K"
    assert "pad X" in app.input.bindings["engine"]


@pytest.mark.soak
def test_a_key_in_use_is_swapped_and_the_menus_keep_theirs(bare_player, save_path):
    player, keys = bare_player, bare_player.app.save.settings.keys
    player.click("Settings", "Keys", "Restart (hold)")
    player.press("f11", "f3", "escape")
    assert (keys, player.app.menus[-1].title) == (controls.default_keys(), "Keys")
    assert not player.app.window.full_screen
    player.press("return", "down")
    assert (keys["restart"], keys["back"]) == ("Down", "R")
    player.choose("Reset to defaults")
    assert Save(save_path).settings.keys == controls.default_keys()


def test_a_rebound_button_is_saved_beside_the_keys(bare_player, save_path):
    bare_player.click("Settings", "Gamepad", "Engine")
    bare_player.push("B")
    assert Save(save_path).settings.pad == {"engine": "pad B", "brake": "pad X"}
    bare_player.click("Reset to defaults")
    assert Save(save_path).settings.pad == {}
