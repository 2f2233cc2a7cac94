"""Makes docs/images/kit.png and kit-inspector.png.

python scripts/make_kit_pictures.py
"""

import os
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import esper
import numpy as np
import pygame
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def add_block(position, size, component, mass=0):
    body = pymunk.Body(mass, mass) if mass else pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position, body.angle = position, 0.3
    return esper.create_entity(air.RigidBody(body, {pymunk.Poly.create_box(body, size): ""}), component)


def build(sim):
    y, x = np.mgrid[-300:301:5, -400:401:5]
    hill = 50 * np.exp(-((x - 105) ** 2 + (y + 10) ** 2) / 60**2)
    esper.create_entity(air.Terrain((hill - 1).clip(0), origin=(-400, -300), spacing=5))
    lake = [
        pymunk.Circle(sim.space.static_body, radius, at)
        for radius, at in ((40, (-65, 60)), (90, (-150, 125)))
    ]
    esper.create_entity(air.BoundaryZone(lake, air.ZoneType.WATER))
    add_block((-85, -8), (24, 20), air.Obstacle(42))
    add_block((105, 70), (22, 16), air.Obstacle(9))
    esper.add_component(add_block((60, 58), (24, 24), air.Obstacle(12)), kit.Marker("white", "H"))
    for index, (preset, height) in enumerate({"TRAINER": 52, "TWIN": 37, "JET": 24}.items()):
        place = -120 + index * 42, -45 - index * 4
        sim.spawn(getattr(air.presets, preset), place, height=height, speed=55, running=True)
    player = sim.spawn(air.presets.TURBINE_HELICOPTER, (0, 0), -0.45, height=36, running=True)
    esper.add_component(player, air.Fuel(60))
    crate = add_block((-9, 12), (3, 3), air.Altitude(18, falls=True), mass=80)
    esper.add_component(crate, air.Tether(player, 20))
    return player


def play(game, frames):
    for _ in range(frames):
        game.update(1 / 60)
        game.draw()
        game.show()


def save(game, name):
    pygame.image.save(game.window.surface(), IMAGES / name)


def click(game, pixel):
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=pygame.BUTTON_LEFT))
    play(game, 1)


def main():
    sim = air.install(seed=1)
    game, player = kit.Game(sim), build(sim)
    game.fly(player)
    game.camera.closest_zoom = 5.6
    for _ in range(10):
        esper.create_entity(air.Projectile((0, 0), Vec2d.from_polar(200, -0.45), 37, owner=player))
        play(game, 4)
    save(game, "kit.png")

    game.inspector.visible = True
    game.say("")
    click(game, game.camera.to_screen((0, 0), 36))
    play(game, 20)  # until the timings have settled
    click(game, (1100, 137))  # the Engine
    save(game, "kit-inspector.png")


if __name__ == "__main__":
    main()
