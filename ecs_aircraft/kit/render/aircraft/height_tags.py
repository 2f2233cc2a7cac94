"""Tags each other aircraft that is flying as above, level with or below the camera's target."""

from functools import lru_cache

import esper
import numpy as np
import pygame

import ecs_aircraft as air

from ...camera import Camera
from ...paint import BLUE, INK, RED, WHITE, Color, as_pairs, circle, turned
from .layer import AircraftLayer

# Two aircraft are level when there are fewer metres of air than this between the top of one and the other.
LEVEL_GAP = 4.0
# In a crowd, only so many of the nearest are tagged, and any that is level.
NEAREST = 16
# Pixels, in a window of 1280×720.
TAG_SIZE = 15
OVERSAMPLE = 4
BELOW, LEVEL, ABOVE = range(3)
_BAR = (-0.75 - 0.17j, 0.75 - 0.17j, 0.75 + 0.17j, -0.75 + 0.17j)
_UP = (-0.72j, 0.7 + 0.45j, -0.7 + 0.45j)


def draw_height_tags(screen: pygame.Surface, camera: Camera, aircraft: AircraftLayer) -> None:
    own = esper.try_component(camera.target or 0, air.Altitude)
    if not own or not aircraft.on_screen:
        return
    arrays, pixels, radii, seen = aircraft.on_screen
    is_flying = (arrays.height > arrays.floor + 0.01) & ~arrays.crashed
    rows = (seen & is_flying & (arrays.entities != camera.target)).nonzero()[0]
    if not len(rows):
        return
    over = arrays.height[rows] - camera.pose.height
    thickness = camera.sim.table(air.Altitude, arrays.entities[rows])["thickness"]
    kinds = LEVEL + (over > own.thickness + LEVEL_GAP) - (-over > thickness + LEVEL_GAP)
    distances = np.abs(arrays.position[rows] - complex(*camera.pose.position))
    wanted = (kinds == LEVEL) | (distances.argsort().argsort() < NEAREST)
    rows, kinds = rows[wanted], kinds[wanted]
    size = round(TAG_SIZE * camera.unit)
    corners = pixels[rows] + (radii[rows] * 0.62 + size * 0.45) * (1 - 1j) - size * (0.5 + 0.5j)
    tags = [_tag(kind, size) for kind in (BELOW, LEVEL, ABOVE)]
    screen.blits(
        [(tags[kind], at) for kind, at in zip(kinds.tolist(), as_pairs(corners).tolist(), strict=True)], False
    )


@lru_cache(maxsize=12)
def _tag(kind: int, size: int) -> pygame.Surface:
    """The shapes differ as well as the colours, for players who cannot tell those apart."""
    sheet = pygame.Surface((size * OVERSAMPLE,) * 2, pygame.SRCALPHA, 32)
    middle, radius = sheet.get_rect().center, size * OVERSAMPLE / 2
    pygame.draw.polygon(sheet, RED if kind == LEVEL else (*INK, 215), circle(middle, radius - 1).tolist())
    shapes: list[tuple[Color, list[complex]]] = {
        ABOVE: [(BLUE, list(_UP))],
        BELOW: [(WHITE, [-point for point in _UP])],
        LEVEL: [(WHITE, [point + shift for point in _BAR]) for shift in (-0.36j, 0.36j)],
    }[kind]
    for color, shape in shapes:
        pygame.draw.polygon(sheet, color, turned(shape, middle, 0, radius * 0.78))
    return pygame.transform.smoothscale(sheet, (size, size))
