"""A game in pixels, with y down and gravity, that steps its own space. We add a crash and its sound.

python examples/pixel_game.py
"""

import esper
import pygame
import pymunk
import pymunk.pygame_util

import ecs_aircraft as air

pygame.init()
screen, clock = pygame.display.set_mode((800, 400)), pygame.time.Clock()
pen = pymunk.pygame_util.DrawOptions(screen)

space = pymunk.Space()
space.gravity = (0, 157)
body = pymunk.Body(600, 250_000)
body.position, body.velocity = (60, 320), (400, 0)
wheels = [pymunk.Circle(body, 6, (x, 14)) for x in (-22, 22)]
space.add(body, pymunk.Poly.create_box(body, (70, 16)), *wheels)
space.add(pymunk.Segment(space.static_body, (0, 360), (800, 360), 3))
space.add(pymunk.Segment(space.static_body, (740, 360), (740, 250), 2))

sim = air.install(space, units_per_meter=16)
rigid = air.RigidBody(body, dict.fromkeys(wheels, air.RIM_COLLIDER))  # so that landing is no crash
esper.create_entity(rigid, air.DamageState(), air.CrashSound(base_volume=0.5))
sim.on(air.Crashed, lambda crash: print(f"Crashed at {crash.speed:.0f} m/s"))

while sim.time < 3 and not pygame.event.get(pygame.QUIT):
    for _ in range(3):
        space.step(1 / 180)
    esper.process()
    screen.fill("skyblue")
    space.debug_draw(pen)
    pygame.display.flip()
    clock.tick(60)
