"""Draws ropes and projectiles."""

import cmath

import esper
import numpy as np
import pygame

import ecs_aircraft as air

from .appearance import PLAIN, Appearance, Sprites, blit_centred, placed
from .camera import Camera
from .paint import INK, as_pairs

ROPE, TRACER = (238, 222, 178), (255, 232, 140)
# A tracer is as long as the way that it flies in this time.
TRACER_SECONDS = 0.02
# Pixels.
SHORTEST_TRACER = 9.0
_ALONG = np.linspace(0, 1, 12)


def draw_ropes(screen: pygame.Surface, camera: Camera, sprites: Sprites) -> None:
    sim = camera.sim
    for load, (tether, altitude) in esper.get_components(air.Tether, air.Altitude):
        if not esper.try_component(tether.carrier, air.RigidBody):
            continue
        top, end = sim.drawn_pose(tether.carrier), sim.drawn_pose(load)
        crane = esper.try_component(tether.carrier, air.Obstacle)
        high, low = crane.height if crane else top.height, end.height + altitude.thickness
        start, way = complex(*top.position), complex(*(end.position - top.position))
        slack = max(tether.length - abs(complex(abs(way) / sim.units_per_meter, high - low)), 0)
        # Seen from above a sag would not show, so a slack rope also bows to one side.
        sag = np.sin(_ALONG * np.pi) * min(slack, tether.length / 4)
        points = start + way * _ALONG + sag * cmath.rect(0.5 * sim.units_per_meter, cmath.phase(way) + 1.57)
        pixels, scales = camera.project(points, high + (low - high) * _ALONG - sag)
        if "rope" in sprites:
            for a, b in zip(pixels[:-1].tolist(), pixels[1:].tolist(), strict=True):
                blit_centred(screen, placed(sprites["rope"], abs(b - a) + 1, cmath.phase(b - a)), (a + b) / 2)
        else:
            line, width = as_pairs(pixels).tolist(), max(1, round(scales[0] * 0.15))
            pygame.draw.lines(screen, INK, False, line, width + 2)
            pygame.draw.lines(screen, ROPE, False, line, width)


def draw_projectiles(screen: pygame.Surface, camera: Camera, sprites: Sprites) -> None:
    sim = camera.sim
    if not (shots := sim.table(air.Projectile)):
        return
    # Neither end is drawn further back than the muzzle.
    back = np.minimum((sim.time - sim.drawn_time) + np.array([[0], [TRACER_SECONDS]]), shots["age"])
    points = shots["position"] - shots["velocity"] * back * sim.units_per_meter
    pixels, scales = camera.project(points, shots["height"] - shots["climb_rate"] * back)
    # A slow one, such as a bomb, would be too short to see.
    trail, shortest = pixels[1] - pixels[0], SHORTEST_TRACER * camera.unit
    pixels[1] = pixels[0] + np.maximum(np.abs(trail), shortest) * np.exp(1j * np.angle(trail))
    x, y = pixels[0].real, pixels[0].imag
    seen = np.flatnonzero((x > -60) & (x < camera.size[0] + 60) & (y > -60) & (y < camera.size[1] + 60))
    looks, usual = dict(esper.get_component(Appearance)), "projectile" if "projectile" in sprites else None
    width, rows = (
        max(2, round(2.8 * camera.unit)),
        zip(seen.tolist(), shots.entities[seen].tolist(), strict=True),
    )
    for (row, entity), (head, tail) in zip(rows, as_pairs(pixels.T[seen]).tolist(), strict=True):
        if not usual and entity not in looks:
            pygame.draw.line(screen, TRACER, tail, head, width)
        elif name := (look := looks.get(entity, PLAIN)).sprite or usual:
            size = (look.length or 2.0) * scales[0, row] * camera.enlargement
            picture = placed(sprites[name], size, camera.screen_angle(cmath.phase(shots["velocity"][row])))
            blit_centred(screen, picture, complex(*head), look.opacity)
        elif look.opacity:
            pygame.draw.line(screen, look.color or TRACER, tail, head, width)
