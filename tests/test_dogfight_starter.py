"""The `dogfight` template, played with the keys. Its own tests cover the rules."""

import pytest

pytest.importorskip("pygame")

import esper
from ecs_aircraft_demo.starter import TEMPLATES
from playing import play

import ecs_aircraft as air
from ecs_aircraft import combat

FOLDER = TEMPLATES / "dogfight"


def choose(player, words):
    """Go down the open menu to an item, and press Enter."""
    menu = player.game.menus[-1]
    assert words in [item.label for item in menu.items]
    while menu.item.label != words:
        yield from player.press("down")
        yield
    yield from player.press("return")
    yield from player.press(seconds=0.2)


def test_the_game_is_under_300_lines():
    names = "game.py", "fleet.py", "missions.py"
    assert sum(len((FOLDER / name).read_bytes().splitlines()) for name in names) < 300


def test_no_key_or_button_does_two_things():
    def script(player):
        yield
        for each in player.game.players:
            names = [name for names in each.input.bindings.values() for name in names]
            assert len(names) == len(set(names))

    play(FOLDER / "game.py", script)


@pytest.mark.soak
def test_two_players_launch_save_bomb_the_ship_and_go_on_to_the_second_level():
    def script(player):
        sim, game, missions = player.sim, player.game, player.names["missions"]

        def wait_for(condition, seconds):
            end = sim.time + seconds
            while not condition():
                assert sim.time < end
                yield

        missions.LEVELS[0] |= {"fighters": 0, "flak": 0}  # so that luck in a fight does not decide it
        yield from choose(player, "Two players")
        first, second = (each.aircraft for each in game.players)
        yield from player.press("e", "l", seconds=5)
        yield from player.press("w", "up", seconds=6)
        assert min(sim.height_of(first), sim.height_of(second)) > 40

        yield from player.press("escape")
        yield from choose(player, "Save")
        yield from player.press("escape")
        yield from choose(player, "Back to the title")
        yield from choose(player, "One player")
        assert game.players[1].aircraft is None
        game.show_title()
        yield from choose(player, "Continue")
        assert [each.camera.target for each in game.players] == [first, second]

        mission = missions.current()
        ship = sim.body_of(mission.target)
        sim.repose(second, (ship.position.x - 450, ship.position.y + 35), 0, height=90, speed=70)
        yield from wait_for(lambda: combat.bomb_point(sim, second).x > ship.position.x - 15, 5)
        camera = game.players[1].camera
        assert camera.shows(camera.to_screen(combat.bomb_point(sim, second)))
        yield from player.press("right shift", seconds=1)
        yield from wait_for(lambda: mission.is_target_sunk, 8)

        sim.repose(first, sim.body_of(mission.carrier).position - (900, 0), 0, height=55, speed=35)
        yield from player.press("tab")
        assert esper.has_component(first, air.Autopilot)
        yield from wait_for(lambda: game.menus, 60)
        yield from choose(player, "Next mission")
        assert (missions.current().level, missions.current().players) == (1, 2)

        for plane in list(missions.current().flight):
            sim.crash(plane)
        yield from player.press(seconds=4)
        assert game.menus[-1].title == "All aircraft lost"

    play(FOLDER / "game.py", script, fps=10, draw_every=50)
