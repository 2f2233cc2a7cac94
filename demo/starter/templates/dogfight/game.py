"""Carrier Strike: launch, fight your way to the ship, bomb it and land back aboard. Run it with `python game.py`."""

from functools import partial

import esper
import fleet
import missions

import ecs_aircraft as air
from ecs_aircraft import combat, kit

sim = air.install(tick_rate=30)
sim.add_system(missions.MissionSystem(sim))
game = kit.Game(
    sim,
    "Carrier Strike",
    players=2,
    bindings={"home": ["Tab", "pad Select"]},
    second_bindings={"home": ["P"]},
)
combat.show(game)
game.add_layer(fleet.draw_wakes, after="ground")
for player in game.players:  # Wide enough that the bomb sight shows in half a screen.
    player.camera.closest_zoom, player.camera.furthest_zoom = 5.5, 1.1
    player.camera.lead, player.camera.enlargement = 180, 2.5
SAVE = game.folder / "mission.air"


def start(level, players):
    game.clear()
    missions.build(sim, level, players)
    game.say("Hold [more] for power and [forward] to climb. [left][right] turn", 8)


def save():
    game.save(SAVE, [missions])


def load():
    return game.load(SAVE, [missions])  # False keeps the menu open


def orders(mission, plane):
    if esper.has_component(plane, air.Autopilot):
        return "Flying home. [home] takes over"
    if mission.is_target_sunk:
        return "Land from astern, or press [home]"
    if not fleet.bomb_rack(plane).ammo:
        return "Land for more bombs, or press [home]"
    return f"Bomb the ship. Kills: {mission.kills}"


missions.build(sim, 0, 1)  # something to see behind the title
game.pause_menu.items[1:1] = [kit.Item("Save", save), kit.Item("Load", load)]
game.show_title(
    kit.Item("One player", lambda: start(0, 1)),
    kit.Item("Two players", lambda: start(0, 2)),
    kit.Item("Continue", load),
)

for _ in game.frames():
    mission = missions.current()
    level, players = mission.level, mission.players
    for player in game.players[:players]:
        if player.aircraft in mission.flight and not game.menus:
            player.canvas.label(orders(mission, player.aircraft), (180, 36), 17)
            if player.input.pressed("home"):
                missions.fly_home(player.aircraft)
    if mission.won and level + 1 < len(missions.LEVELS):
        game.game_over("Welcome aboard", kit.Item("Next mission", partial(start, level + 1, players)))
    elif mission.won:
        game.game_over("The strait is ours", text=f"{mission.kills} kills in the last mission.")
    elif not mission.flight:
        game.game_over("All aircraft lost", kit.Item("Try again", partial(start, level, players)))
