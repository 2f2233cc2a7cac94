from pathlib import Path

import esper
import numpy as np
import pymunk

import ecs_aircraft as air
from ecs_aircraft import kit

sim = air.install()  # adds flight, physics and sound to the current esper world
game = kit.Game(sim, "My game")  # a window, a camera, keys and instruments


def add_building(x, y, height):
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position = x, y
    walls = pymunk.Poly.create_box(body, (24, 24))
    return esper.create_entity(air.RigidBody(body, {walls: "walls"}), air.Obstacle(height))


add_building(60, -35, height=10)
add_building(80, 30, height=25)
add_building(-55, -30, height=16)

FOLDER = Path(__file__).parent
player = kit.spawn_from_file(sim, FOLDER / "gunship.toml", (0, 0), running=True)
esper.add_component(player, kit.Appearance(color=(70, 130, 230)))
game.camera.closest_zoom, game.camera.furthest_zoom = 4.0, 2.4  # pixels to a metre
esper.component_for_entity(player, air.DamageState).auto_respawn_delay = 3
game.fly(player)

# Hills
HILLS = [(330, -170, 55), (-300, 260, 45), (-380, -280, 70), (420, 330, 60), (40, -430, 40)]  # x, y, height
ys, xs = np.mgrid[-700:701:10, -900:901:10]
heights = sum(top * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 110**2) for x, y, top in HILLS)
esper.create_entity(air.Terrain(heights, origin=(-900, -700), spacing=10))

game.run()  # W climbs, S sinks and the arrows fly
