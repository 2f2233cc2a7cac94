"""A thousand aircraft on autopilot chase the mouse, and you hear the nearest.

python examples/swarm.py [COUNT] [SECONDS]
"""

import math
import random
import sys

import esper
import pygame

import ecs_aircraft as air

COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
SECONDS = float(sys.argv[2]) if len(sys.argv) > 2 else math.inf
SIZE, METERS_PER_PIXEL = 800, 4

pygame.init()
screen, clock = pygame.display.set_mode((SIZE, SIZE)), pygame.time.Clock()
sim = air.install()
esper.create_entity(listener := air.Listener((0, 0), height=200))

pilots = []
for k in range(COUNT):
    position = [random.uniform(0, SIZE * METERS_PER_PIXEL) for _ in "xy"]
    height = 50 + 4 * k  # a level each, so that they pass over one another
    plane = sim.spawn(
        air.presets.TRAINER, position, random.uniform(0, math.tau), height=height, speed=50, running=True
    )
    pilots.append(air.Autopilot(height, speed=random.uniform(45, 60)))
    esper.add_component(plane, pilots[-1])

while sim.time < SECONDS and not pygame.event.get(pygame.QUIT):
    mouse = pygame.Vector2(pygame.mouse.get_pos()) * METERS_PER_PIXEL
    listener.position = mouse
    for pilot in random.choices(pilots, k=10):
        pilot.target = mouse + pygame.Vector2(random.gauss(0, 400), random.gauss(0, 400))
    esper.process(clock.tick(60) / 1000)

    screen.fill("midnightblue")
    for _, rigid in esper.get_component(air.RigidBody):
        nose = rigid.body.position / METERS_PER_PIXEL
        pygame.draw.line(screen, "white", nose, nose - rigid.body.rotation_vector * 5)
    pygame.display.set_caption(f"{COUNT} aircraft: {sum(sim.timings.values()) * 1000:.1f} ms a frame")
    pygame.display.flip()
