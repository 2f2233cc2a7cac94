"""The islands' picture for the minimap."""

import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft.kit.paint import WHITE, circle, stroke

from ..game.chart import Chart
from ..game.geometry import size_of
from .terrain import Terrain

WIDTH = 432


def overview(chart: Chart, terrain: Terrain) -> pygame.Surface:
    origin, extent = Vec2d(chart.bounds.left, chart.bounds.bottom), size_of(chart.bounds)
    scale = WIDTH / max(extent)
    crop = np.concatenate([origin - terrain.origin, extent]) / terrain.texel
    picture = pygame.transform.smoothscale(
        terrain.picture.subsurface(crop.astype(int).tolist()), extent * scale
    )
    for building in chart.buildings:
        picture.fill((226, 214, 200), (((building.centre - origin) * scale).int_tuple, (2, 2)))
    for runway in chart.runways:
        stroke(picture, (50, 56, 66), (runway.start - origin) * scale, (runway.end - origin) * scale, 6)
    for pad in chart.pads:
        pygame.draw.lines(picture, WHITE, True, circle((pad.centre - origin) * scale, 4, 8).tolist(), 2)
    return picture
