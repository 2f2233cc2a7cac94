"""The soft part of the picture: sea by depth, grass over low hills, grain, and light on the waves."""

import numpy as np
import pygame

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import GRASS, SEA, SHALLOWS, Array, blur, noise, ramp

from ..game.chart import Chart
from ..game.geometry import size_of
from .coast import Coast

# Metres of picture beyond the edge of play, and to a texel on a map of ordinary size.
MARGIN = 900.0
TEXEL = 6.0
MOST_TEXELS = 1200
# The picture is soft, so it is smoothed to this fraction of the screen and then merely enlarged.
# Waves are added on the way, at half size.
COARSE = 4
# Every colour of water has more blue than this, and no colour of grass has.
LEAST_BLUE = 115


class Terrain:
    def __init__(self, chart: Chart, coast: Coast) -> None:
        self._coast = coast
        box = chart.bounds
        extent = np.array(size_of(box)) + 2 * MARGIN
        self.origin = np.array([box.left, box.bottom]) - MARGIN
        self.texel = max(TEXEL, float(extent.max()) / MOST_TEXELS)
        land = self._land_mask(chart, extent)
        self._beyond = SEA if chart.land else GRASS
        self.picture = pygame.surfarray.make_surface(_colors(land, self.texel)).convert()
        self.inland = blur(land, 14 / self.texel) > 0.97
        ridges = noise((384, 384), 20, 1) + 0.5 * noise((384, 384), 9, 2)
        self._ripples = _Pattern((1 - np.abs(ridges) * 2.2).clip(0, 1) ** 2, (24, 30, 27), 140)
        specks = noise((256, 256), 2, 3) * 0.3 + noise((256, 256), 7, 4) * 0.2 + 0.5
        self._grain = _Pattern(specks, (11, 12, 7), 60)
        self._half = self._waves = pygame.Surface((0, 0))

    def draw(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        first = np.floor((camera.low - self.origin) / self.texel).astype(int) - 2
        count = np.ceil((camera.high - self.origin) / self.texel).astype(int) + 3 - first
        piece = pygame.Surface(count.tolist(), 0, self.picture)
        piece.fill(self._beyond)
        piece.blit(self.picture, (-first).tolist())
        # smoothscale runs from the middle of the first texel to the middle of the last.
        corner = camera.flat(self.origin + (first + 0.5) * self.texel) / COARSE
        size = (count - 1) * self.texel * camera.scale / COARSE
        coarse = pygame.Surface([-(-side // COARSE) for side in camera.size], 0, screen)
        coarse.blit(pygame.transform.smoothscale(piece, size.round().tolist()), corner.round().tolist())

        if self._half.get_size() != (half := (coarse.get_width() * 2, coarse.get_height() * 2)):
            self._half, self._waves = pygame.Surface(half, 0, screen), pygame.Surface(half, 0, screen)
        pygame.transform.scale(coarse, half, self._half)
        wet = pygame.surfarray.pixels_blue(piece) > LEAST_BLUE
        columns, rows = np.flatnonzero(wet.any(axis=1)), np.flatnonzero(wet.any(axis=0))
        if len(rows):
            texels = np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])
            low, high = camera.flat(self.origin + (first + texels) * self.texel) / 2
            self._add_waves(camera, time, pygame.Rect(*low, *(high - low)))
        pygame.transform.scale(self._half, camera.size, screen)

    def draw_grain(self, screen: pygame.Surface, camera: Camera) -> None:
        """Roughen all that has been drawn. From high up the grain would be too fine to see."""
        if camera.scale > 3 * camera.unit:
            self._grain.cover(screen, camera.low, camera.scale, pygame.BLEND_RGB_ADD)

    def _add_waves(self, camera: Camera, time: float, area: pygame.Rect) -> None:
        """Two nets of ripples slide over each other, and the sea glints where they cross."""
        self._waves.set_clip(area)
        area = self._waves.get_clip()
        for drift, blend in (((2.2, 0.9), 0), ((-1.1, 1.7), pygame.BLEND_RGB_MIN)):
            self._ripples.cover(
                self._waves, camera.low - np.multiply(drift, time + 20), camera.scale / 2, blend
            )
        self._coast.black_out_land(self._waves, camera, 2)
        self._half.blit(self._waves, area, area, pygame.BLEND_RGB_ADD)

    def _land_mask(self, chart: Chart, extent: Array) -> Array:
        mask = pygame.Surface((extent / self.texel).astype(int).tolist(), depth=8)
        mask.fill(0 if chart.land else 1)
        for value, items in ((1, chart.land), (0, chart.areas("water"))):
            for item in items:
                pygame.draw.polygon(mask, value, ((item.outline - self.origin) / self.texel).tolist())
        return pygame.surfarray.array2d(mask).astype(np.float32)


def _colors(land: Array, texel: float) -> Array:
    shape = (land.shape[0], land.shape[1])
    broad, fine = noise(shape, 170 / texel, 5), noise(shape, 45 / texel, 6)
    near, far = blur(land, 26 / texel), blur(land, 120 / texel)
    shoal = (near * 0.9 + far * 1.15) * (1 + 0.22 * broad + 0.13 * fine) + 0.035 * broad
    water = ramp(shoal, {-0.1: (18, 80, 130), 0: SEA, 0.25: (30, 132, 168), 0.6: (52, 174, 188), 1: SHALLOWS})
    hills = noise(shape, 130 / texel, 7) + 0.25 * fine
    slope = (hills - np.roll(hills, (1, 1), (0, 1))) * (14 / texel)
    lush = 0.45 * broad + 0.2 * fine + slope + (1 - near) * 1.3
    grass = ramp(lush, {-1: (82, 140, 76), 0: GRASS, 1: (160, 186, 100)})
    # The water runs a texel in under the beach, which hides the blurred join.
    dry = blur(land, 1) > 0.8
    return np.where(dry[..., None], grass, water)


class _Pattern:
    """A square tile that repeats over the ground."""

    def __init__(self, values: Array, color: tuple[int, int, int], metres: float) -> None:
        self._tile = pygame.surfarray.make_surface((values[..., None] * color).astype(np.uint8)).convert()
        self._sized, self._metres = self._tile, metres

    def cover(self, surface: pygame.Surface, corner: Array, scale: float, blend: int) -> None:
        side = max(8, round(self._metres * scale))
        if self._sized.get_width() != side:
            self._sized = pygame.transform.scale(self._tile, (side, side))
        left, top = (-(corner / self._metres % 1) * side).astype(int).tolist()
        for x in range(left, surface.get_width(), side):
            for y in range(top, surface.get_height(), side):
                surface.blit(self._sized, (x, y), special_flags=blend)
