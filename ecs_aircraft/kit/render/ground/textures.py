"""The noise and the grain that keep grass and water from looking flat."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame

from ...paint import Array, noise
from .patch import Patch

TEXTURE_METRES = 32.0


def repeat_texture(
    patch: Patch, own: pygame.Surface | None, name: str, units_per_meter: float, y_up: bool
) -> None:
    """Repeat the game's `own` picture over a patch, or else roughen it as "ground" or "water", so that motion shows."""
    side = TEXTURE_METRES * (1 if own else 4) * units_per_meter / patch.texel
    if not own and side < 100:
        return
    tile = _resized(own or _grain(name), min(max(math.ceil(side), 4), 4096), y_up)
    left, top = (round(-(start / patch.texel % side)) for start in patch.low.tolist())
    for x in range(left, patch.surface.get_width(), tile.get_width()):
        for y in range(top, patch.surface.get_height(), tile.get_height()):
            patch.surface.blit(tile, (x, y), special_flags=0 if own else pygame.BLEND_RGB_ADD)


@cache
def _patches() -> Array:
    """512 samples each way, and then the first two again."""
    values = noise((512, 512), 12, 5) * 0.7 + noise((512, 512), 5, 6) * 0.4
    return np.pad(values, (0, 2), "wrap").ravel()


def noise_at(xs: Array, ys: Array) -> Array:
    """Smooth noise that repeats, at a grid of points."""
    (across, x), (down, y) = np.modf(xs % 512), np.modf(ys % 512)
    corners = x.astype(int)[:, None] * 514 + y.astype(int)
    a, b, c, d = (_patches().take(corners + offset) for offset in (0, 1, 514, 515))
    left, right = a + (b - a) * down, c + (d - c) * down
    return np.asarray(left + (right - left) * across[:, None])


@cache
def _grain(name: str) -> pygame.Surface:
    if name == "water":
        ridges = noise((384, 384), 20, 1) + 0.5 * noise((384, 384), 9, 2)
        crests = (1 - np.abs(ridges) * 2.2).clip(0, 1) ** 2
        values, color = crests * noise((384, 384), 14, 9).clip(0), (30, 38, 34)
    else:
        values, color = noise((384, 384), 2, 3) * 0.3 + noise((384, 384), 6, 4) * 0.2 + 0.5, (16, 17, 10)
    return pygame.surfarray.make_surface((values[..., None] * color).astype(np.uint8))


@lru_cache(maxsize=6)
def _resized(picture: pygame.Surface, side: int, flip: bool) -> pygame.Surface:
    tile = pygame.Surface(picture.get_size(), 0, 32)
    tile.blit(picture, (0, 0))
    return pygame.transform.flip(pygame.transform.smoothscale(tile, (side, side)), False, flip)
