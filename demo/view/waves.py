"""The face of the sea: ripples, which are painted once, and crests that run before the wind."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pymunk import Vec2d

from ecs_aircraft.kit import Camera, Patch
from ecs_aircraft.kit.paint import Array, Color, noise

from .scatter import scatter

RIPPLE_METRES = 96
CREST_SPACING, CREST_SECONDS = 30.0, 3.2
# A crest moves at this share of the wind's speed, and has this many pictures in its life.
CREST_SPEED, STAGES = 0.5, 8
SWELL, WHITECAP = (44, 56, 50), (250, 190, 150)


def paint_ripples(sea: pygame.Surface, patch: Patch) -> None:
    if patch.texel > 4:
        return
    tile = _ripples(round(RIPPLE_METRES / patch.texel))
    left, top = (-(patch.low % RIPPLE_METRES) / patch.texel).round().astype(int).tolist()
    for x in range(left, sea.get_width(), tile.get_width()):
        for y in range(top, sea.get_height(), tile.get_height()):
            sea.blit(tile, (x, y), special_flags=pygame.BLEND_RGB_ADD)


def draw_crests(
    screen: pygame.Surface,
    camera: Camera,
    is_open: Callable[[Array], NDArray[np.bool_]],
    time: float,
    wind: Vec2d,
    roughness: float,
) -> None:
    """They rise and fade all over the open water. The rougher the sea, the larger they are and the more break white."""
    places, ages = scatter(camera, CREST_SPACING, time / CREST_SECONDS, 0.5)
    is_white = places[:, 0] % 1 < roughness * 1.1 - 0.15
    places = places + np.outer((ages - 0.5) * CREST_SECONDS * CREST_SPEED, wind)
    shown = is_open(places)
    size, heading = 2 * max(3, round(camera.scale * (2 + 1.8 * roughness))), round(wind.angle * 4)
    corners = camera.flat(places[shown]) - size
    for white, age, corner in zip(
        is_white[shown].tolist(), ages[shown].tolist(), corners.tolist(), strict=True
    ):
        sprite = _crest(size, heading, int(age * STAGES), WHITECAP if white else SWELL)
        screen.blit(sprite, corner, None, pygame.BLEND_RGB_ADD)


@lru_cache(maxsize=8)
def _ripples(side: int) -> pygame.Surface:
    if side != 384:
        return pygame.transform.smoothscale(_ripples(384), (side, side))
    ridges = noise((384, 384), 28, 1) + 0.5 * noise((384, 384), 12, 2)
    patches = (noise((384, 384), 36, 3) + 0.45).clip(0, 1)
    return _tinted((1 - np.abs(ridges) * 2.6).clip(0, 1) ** 2 * patches, (20, 26, 24))


@lru_cache(maxsize=128)
def _crest(size: int, heading: int, stage: int, color: Color) -> pygame.Surface:
    """It bows downwind, with foam trailing behind it. One of each is worked out, and the other sizes are scaled."""
    if size != 32:
        return pygame.transform.smoothscale(_crest(32, heading, stage, color), (2 * size, 2 * size))
    axis = np.linspace(-1, 1, 2 * size, dtype=np.float32)
    local = (axis[:, None] + 1j * axis) * complex(math.cos(heading / 4), -math.sin(heading / 4))
    behind = 0.25 - 0.3 * local.imag**2 + 0.06 * np.sin(local.imag * 8) - local.real
    foam = np.exp(np.minimum(-behind * (10 - stage * 0.9), behind * 22))
    return _tinted(foam * (1 - abs(local) ** 2).clip(0) * math.sin((stage + 0.5) / STAGES * math.pi), color)


def _tinted(values: Array, color: Color) -> pygame.Surface:
    colors = values[..., None] * np.array(color, np.float32)
    return pygame.surfarray.make_surface(colors.astype(np.uint8)).convert(32)
