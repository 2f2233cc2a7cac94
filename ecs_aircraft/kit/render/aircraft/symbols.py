"""The symbols that stand for aircraft that are too far away to read."""

import math
from functools import lru_cache

import pygame

from ...paint import INK, WHITE, Color, as_complex, circle, mirrored, mix, quick_to_blit, turned
from .models import Model

SYMBOL_BELOW = 20.0
"""An aircraft that would be fewer pixels across than this, in a window of 1280×720, is drawn as a symbol."""
OVERSAMPLE, TURN_STEPS = 4, 72
_NOSE_AND_WING = (1, 0.75 + 0.17j, 0.3 + 0.17j, -0.15 + 1j, -0.4 + 1j, -0.25 + 0.17j)
AEROPLANE = mirrored((*_NOSE_AND_WING, -0.6 + 0.15j, -1 + 0.5j, -0.9))
_CABIN = as_complex(circle((0.35, 0), 0.58, 16, math.pi + 0.3, math.tau - 0.6)).tolist()
HELICOPTER = (*_CABIN, -0.75 + 0.13j, -0.75 + 0.42j, -1 + 0.42j, -1 - 0.42j, -0.75 - 0.42j, -0.75 - 0.13j)


def symbol(
    model: Model, paint: Color | None, brightness: float, heading: float, unit: float
) -> pygame.Surface:
    """In the aircraft's paint, with its nose `heading` radians clockwise from the right."""
    color = paint or model.paint
    color = color if brightness == 1 else mix(INK, color, brightness)
    step = round(heading / math.tau * TURN_STEPS) % TURN_STEPS
    return _symbol(model.has_rotor, color, step, round(SYMBOL_BELOW * unit))


@lru_cache(maxsize=1024)
def _symbol(has_rotor: bool, color: Color, step: int, across: int) -> pygame.Surface:
    side = across * 3 // 2 + 4
    sheet = pygame.Surface((side * OVERSAMPLE,) * 2, pygame.SRCALPHA, 32)
    middle, angle = sheet.get_rect().center, step * math.tau / TURN_STEPS
    points = turned(HELICOPTER if has_rotor else AEROPLANE, middle, angle, across * OVERSAMPLE / 2)
    # A light rim inside a dark one shows on any ground, by day or night.
    for rim, share in (((*INK, 170), 0.115), (WHITE, 0.06)):
        reach = across * OVERSAMPLE * share
        for x, y in circle((0, 0), reach, 12).tolist():
            pygame.draw.polygon(sheet, rim, [(px + x, py + y) for px, py in points])
    pygame.draw.polygon(sheet, color, points)
    return quick_to_blit(pygame.transform.smoothscale(sheet, (side, side)))
