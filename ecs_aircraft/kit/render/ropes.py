"""Draws ropes."""

import cmath

import esper
import numpy as np
import pygame

import ecs_aircraft as air

from ..camera import Camera
from ..paint import INK, as_pairs
from .appearance import Sprites, blit_centred, scale_and_rotate

ROPE = (238, 222, 178)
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
                piece = scale_and_rotate(sprites["rope"], abs(b - a) + 1, cmath.phase(b - a))
                blit_centred(screen, piece, (a + b) / 2)
        else:
            line, width = as_pairs(pixels).tolist(), max(1, round(scales[0] * 0.15))
            pygame.draw.lines(screen, INK, False, line, width + 2)
            pygame.draw.lines(screen, ROPE, False, line, width)
