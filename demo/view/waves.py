"""Light on the water, and whitecaps. Both run before the wind."""

import math
from functools import lru_cache

import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import Array, blur, noise

from .scatter import scatter
from .terrain import Terrain

RIPPLE_METRES = 140
WHITECAP_SPACING, WHITECAP_SECONDS = 34.0, 3.2


class Waves:
    """They are drawn at half size, masked by the open water, and added to the screen."""

    def __init__(self, terrain: Terrain) -> None:
        self._origin, self._texel = terrain.origin, terrain.texel
        self._open = (1 - blur(terrain.land, 1) * 4).clip(0, 1)
        self._mask = _grey(self._open, (255, 255, 255))
        self._is_sea_beyond = bool(self._open[0, 0])
        ridges = noise((384, 384), 20, 1) + 0.5 * noise((384, 384), 9, 2)
        self._ripples = self._sized = _grey((1 - np.abs(ridges) * 2.2).clip(0, 1) ** 2, (24, 30, 27))
        self._drift = np.zeros(2)
        self._half = self._water = self._whole = pygame.Surface((0, 0))

    def update(self, dt: float, wind: Vec2d) -> None:
        self._drift += np.multiply(wind, dt * 0.45)

    def draw(
        self, screen: pygame.Surface, camera: Camera, time: float, wind: Vec2d, roughness: float
    ) -> None:
        if self._whole.get_size() != camera.size:
            self._whole, half = screen.copy(), [side // 2 for side in camera.size]
            self._half, self._water = pygame.Surface(half, 0, screen), pygame.Surface(half, 0, screen)
        if not self._find_water(camera):
            return
        # Two nets of ripples slide over each other, and the sea glints where they cross.
        for drift, blend in ((1.4, 0.6), 0), ((-0.8, 1.1), pygame.BLEND_RGB_MIN):
            self._cover(camera.low - self._drift - np.multiply(drift, time + 30), camera.scale / 2, blend)
        if roughness > 0.55:
            self._half.blit(self._half, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
        self._add_whitecaps(camera, time, wind, roughness)
        self._half.blit(self._water, (0, 0), special_flags=pygame.BLEND_RGB_MIN)
        pygame.transform.scale(self._half, camera.size, self._whole)
        screen.blit(self._whole, (0, 0), special_flags=pygame.BLEND_RGB_ADD)

    def _find_water(self, camera: Camera) -> bool:
        first = np.floor((camera.low - self._origin) / self._texel).astype(int)
        count = np.ceil((camera.high - self._origin) / self._texel).astype(int) - first
        piece = pygame.Surface(count.tolist(), 0, self._water)
        piece.fill((255, 255, 255) if self._is_sea_beyond else (0, 0, 0))
        piece.blit(self._mask, (-first).tolist())
        if not pygame.surfarray.pixels_red(piece).any():
            return False
        corner, size = camera.flat(self._origin + first * self._texel), count * self._texel * camera.scale
        self._water.blit(pygame.transform.scale(piece, (size / 2 + 1).tolist()), (corner / 2).tolist())
        return True

    def _cover(self, corner: Array, scale: float, blend: int) -> None:
        side = max(8, round(RIPPLE_METRES * scale))
        if self._sized.get_width() != side:
            self._sized = pygame.transform.scale(self._ripples, (side, side))
        left, top = (-(corner / RIPPLE_METRES % 1) * side).astype(int).tolist()
        for x in range(left, self._half.get_width(), side):
            for y in range(top, self._half.get_height(), side):
                self._half.blit(self._sized, (x, y), special_flags=blend)

    def _add_whitecaps(self, camera: Camera, time: float, wind: Vec2d, roughness: float) -> None:
        share = roughness * 1.1 - 0.12
        places, ages = scatter(camera, WHITECAP_SPACING, time / WHITECAP_SECONDS, share)
        if not len(places):
            return
        pixels = camera.flat(places + np.outer(ages * WHITECAP_SECONDS * 0.45, wind)) / 2
        size = max(3, round(camera.scale * (1.6 + 2.2 * roughness)))
        heading = round(wind.angle * 4)
        sprites = [_whitecap(size, heading, stage) for stage in range(8)]
        for stage, corner in zip((ages * 8).astype(int).tolist(), (pixels - size).tolist(), strict=True):
            self._half.blit(sprites[stage], corner, None, pygame.BLEND_RGB_ADD)


@lru_cache(maxsize=512)
def _whitecap(size: int, heading: int, stage: int) -> pygame.Surface:
    """A crest that bows downwind, with foam trailing behind it."""
    axis = np.linspace(-1, 1, 2 * size)
    local = (axis[:, None] + 1j * axis) * np.exp(-1j * heading / 4)
    behind = 0.25 - 0.3 * local.imag**2 + 0.07 * np.sin(local.imag * 9) - local.real
    foam = np.where(behind > 0, np.exp(-behind * (9 - stage * 0.85)), np.exp(behind * 14))
    ragged = 0.8 + 0.2 * np.sin(local.imag * 11)
    strength = math.sin((stage + 0.5) / 8 * math.pi)
    return _grey(foam * ragged * (1 - abs(local) ** 2).clip(0) * strength, (250, 190, 150))


def _grey(values: Array, color: tuple[int, int, int]) -> pygame.Surface:
    return pygame.surfarray.make_surface(
        (values[..., None] * np.array(color, np.float32)).astype(np.uint8)
    ).convert()
