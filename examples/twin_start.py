"""A twin starts one engine, then the other. Each is heard from its own side.

python examples/twin_start.py
"""

import math

import esper
import pygame

import ecs_aircraft as air

pygame.init()
sim = air.install()
sim.mixer.volume = 4
twin = sim.spawn(air.presets.TWIN, (0, 0), angle=math.pi / 2)
esper.create_entity(air.Listener(position=(0, 3)))
waiting = sim.engines(twin)


def start_next():
    if waiting:
        waiting.pop(0).state = air.EngineState.STARTING


def report(change):
    print(f"{sim.time:.1f} s: engine {change.entity} is {change.new.name}")
    if change.new is air.EngineState.RUNNING:
        start_next()


sim.on(air.EngineStateChanged, report)
start_next()

clock = pygame.time.Clock()
while sim.time < 6:
    esper.process(clock.tick(60) / 1000)
