"""Everything that lies flat: grass, shaded hills, water and a map's own art."""

import math
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import groupby

import numpy as np
import pygame

import ecs_aircraft as air

from ...camera import Camera
from ...paint import GRASS, SAND, SEA, SHALLOWS, Array, as_pairs, blur, noise, ramp
from ..airfields.layer import Airfields, hidden_in_tiled
from ..outlines import Area, zone_key
from .chunks import ChunkedPicture, Patch
from .hills import Hills
from .map_art import MapArt, art_layers
from .perspective import terrain_key

# Colours are worked out for one pixel in this many each way, and smoothed in between.
COARSE = 4
SHORE_METRES = 7.0
# How many samples beyond a picture's edge may count towards its shores.
MARGIN = 12
TEXTURE_METRES = 32.0
LAND = {-1.0: (88, 144, 76), 0.0: GRASS, 1.0: (156, 184, 98)}
WATER = {0.3: (150, 220, 208), 0.55: SHALLOWS, 0.85: (36, 136, 170), 1.0: SEA, 1.2: (18, 80, 130)}


class WaterZones:
    """The world's water zones, and its terrain, which covers them."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim, self.area = sim, Area([])
        self._key: object = []

    def update(self) -> bool:
        """Returns whether the water has changed."""
        zones = [z for z in self._sim.table(air.BoundaryZone).components if z.zone_type is air.ZoneType.WATER]
        key, old = [zone_key(zone.shapes) for zone in zones], self._key
        if key != old:
            self._key, self.area = key, Area([shape for zone in zones for shape in zone.shapes])
        return key != old


class Ground:
    """Draws grass, water zones, the `Terrain` as `Hills`, airfields, and a `level`'s own tile and image layers.

    Pictures named "ground" and "water" in `sprites` repeat every 32 m in place of the grass and the water.
    Animated tiles keep the simulation's time. Each parallax factor in a map costs another full-screen pass.

    It is painted ahead of the camera, a little in each frame. Only the frame after a camera jump, or after a change
    to the terrain, the water or an airfield, paints much of it.
    """

    def __init__(
        self,
        sim: air.Simulation,
        level: air.Level | None = None,
        sprites: Mapping[str, pygame.Surface] | None = None,
        *,
        y_up: bool = False,
    ) -> None:
        self._sim, self._level, self._y_up = sim, level, y_up
        self._sprites = {} if sprites is None else sprites
        self._waters = WaterZones(sim)
        self.airfields = Airfields(sim, hidden_in_tiled(level), y_up=y_up)
        """Draws runways, taxiways and stands. Its `skip` lists the entities to leave out."""
        self._key: object = None
        self._terrain: air.Terrain | None = None
        self._hills: Hills | None = None
        self._picture = ChunkedPicture(self._paint_in_steps)
        layers = art_layers(level) if level else []
        groups = [
            (moves, MapArt(list(group))) for moves, group in groupby(layers, lambda layer: layer.parallax)
        ]
        self._art = groups.pop(0)[1] if groups and groups[0][0] == (1, 1) else None
        self._overlays = [
            (moves, ChunkedPicture(art.paint_in_steps, transparent=True)) for moves, art in groups
        ]
        self.version = 0
        """Goes up whenever `refresh` finds that the ground has changed."""

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        """Cover the whole screen with the ground that the camera sees."""
        self.refresh()
        self._picture.draw(screen, camera)
        for (x, y), picture in self._overlays:
            assert self._level
            away = camera.view.center() - self._level.parallax_origin
            picture.draw(screen, camera, (away.x * (1 - x), away.y * (1 - y)))

    def refresh(self) -> None:
        """Notice changes to the water, the terrain, the airfields and the pictures. `draw` does this."""
        terrain = self._sim.table(air.Terrain).single()
        key = terrain_key(terrain), self._sprites.get("ground"), self._sprites.get("water")
        if has_changed := self._waters.update() or key != self._key:
            self._key, self._terrain = key, terrain
            self._hills = Hills(terrain, self._sim.units_per_meter, self._y_up) if terrain else None
        if self.airfields.update(has_changed) or has_changed:
            self._picture.clear()
            self.version += 1

    def paint(self, patch: Patch) -> None:
        """Paint one patch at once, without the cache, as the minimap does."""
        for _ in self._paint_in_steps(patch):
            pass

    def _paint_in_steps(self, patch: Patch) -> Iterator[None]:
        """Each step takes about as long as the others."""
        surface, corner, texel = patch.surface, patch.corner, patch.texel
        size, scale = surface.get_size(), self._sim.units_per_meter
        xs, ys = (np.arange(side // COARSE + 1) * (side / (side // COARSE) * texel) for side in size)
        points = np.asarray(corner + xs[:, None] + 1j * ys)
        across, down = (corner.real + xs) / scale, (corner.imag + ys) / scale
        patches = 0.55 * _noise_at(across / 9, down / 9) + 0.25 * _noise_at(across / 1.7, down / 1.7 + 77)
        land = ramp(patches * 0.8, LAND).astype(np.float32)
        yield
        if (wet := self._water_around(corner, texel, points.shape)) is not None:
            yield
            reach = min(SHORE_METRES * scale / (texel * COARSE), MARGIN / 2)
            wet = blur(wet, reach)[MARGIN:-MARGIN, MARGIN:-MARGIN]
            land += np.subtract(SAND, land) * (wet * 5 - 0.5).clip(0, 1)[..., None]
            yield
        _smooth(surface, land)
        if self._level and self._level.background:
            surface.fill(self._level.background)
        self._texture(surface, "ground", corner, texel)
        if wet is not None:
            yield
            heights = self._terrain.height_at(points) if self._terrain else None
            yield from self._paint_water(surface, corner, texel, ramp(wet + patches * 0.1, WATER), heights)
        if self._art:
            yield from self._art.paint_in_steps(patch)
        if self._hills:
            yield
            yield from self._hills.paint_in_steps(patch, cover=not (self._art or self._sprites.get("ground")))
        self.airfields.paint(patch)

    def _water_around(self, corner: complex, texel: float, shape: tuple[int, ...]) -> Array | None:
        """The share of water at each sample and for a `MARGIN` round them, or None if there is none."""
        step = texel * COARSE
        start = corner - complex(MARGIN, MARGIN) * step
        mask = pygame.Surface((shape[0] + 2 * MARGIN, shape[1] + 2 * MARGIN), depth=8)
        if not self._fill_water(mask, 1, start, step):
            return None
        wet = pygame.surfarray.array2d(mask).astype(np.float32)
        if self._terrain:
            xs, ys = (np.arange(side) * step for side in wet.shape)
            wet *= _is_low(self._terrain.height_at(start + xs[:, None] + 1j * ys))
        return wet

    def _paint_water(
        self, surface: pygame.Surface, corner: complex, texel: float, colors: Array, heights: Array | None
    ) -> Iterator[None]:
        size = surface.get_size()
        water, mask = pygame.Surface(size, pygame.SRCALPHA, 32), pygame.Surface(size, 0, 32)
        yield
        water.blit(_smooth(mask, colors), (0, 0))
        self._texture(water, "water", corner, texel)
        yield
        mask.fill(0)
        self._fill_water(mask, (255, 255, 255), corner, texel)
        if heights is not None:
            low = _smooth(mask.copy(), _is_low(heights)[..., None] * np.full(3, 255))
            mask.blit(low, (0, 0), special_flags=pygame.BLEND_RGB_MIN)
        yield
        pygame.surfarray.pixels_alpha(water)[:] = pygame.surfarray.pixels_red(mask)
        surface.blit(water, (0, 0))

    def _fill_water(
        self, mask: pygame.Surface, color: int | tuple[int, ...], corner: complex, texel: float
    ) -> bool:
        far = corner + complex(*mask.get_size()) * texel
        polygons = self._waters.area.touching((corner.real, corner.imag, far.real, far.imag))
        for polygon in polygons:
            pygame.draw.polygon(mask, color, as_pairs((polygon - corner) / texel).round().tolist())
        return bool(polygons)

    def _texture(self, surface: pygame.Surface, name: str, corner: complex, texel: float) -> None:
        """Repeat the game's picture over a surface, or else roughen it, so that motion shows."""
        own = self._sprites.get(name)
        side = TEXTURE_METRES * (1 if own else 4) * self._sim.units_per_meter / texel
        if not own and side < 100:
            return
        tile = _resized(own or _grain(name), min(max(math.ceil(side), 4), 4096), self._y_up)
        left, top = (round(-(start / texel % side)) for start in (corner.real, corner.imag))
        for x in range(left, surface.get_width(), tile.get_width()):
            for y in range(top, surface.get_height(), tile.get_height()):
                surface.blit(tile, (x, y), special_flags=0 if own else pygame.BLEND_RGB_ADD)


def _is_low(heights: Array) -> Array:
    return np.asarray((1 - heights).clip(0, 1))


def _smooth(surface: pygame.Surface, colors: Array) -> pygame.Surface:
    small = pygame.Surface(colors.shape[:2], 0, surface)
    pygame.surfarray.blit_array(small, colors.clip(0, 255).astype(np.uint8))
    return pygame.transform.smoothscale(small, surface.get_size(), surface)


@cache
def _patches() -> Array:
    """512 samples each way, and then the first two again."""
    values = noise((512, 512), 12, 5) * 0.7 + noise((512, 512), 5, 6) * 0.4
    return np.pad(values, (0, 2), "wrap").ravel()


def _noise_at(xs: Array, ys: Array) -> Array:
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
        values, color = (
            (1 - np.abs(ridges) * 2.2).clip(0, 1) ** 2 * noise((384, 384), 14, 9).clip(0),
            (30, 38, 34),
        )
    else:
        values, color = noise((384, 384), 2, 3) * 0.3 + noise((384, 384), 6, 4) * 0.2 + 0.5, (16, 17, 10)
    return pygame.surfarray.make_surface((values[..., None] * color).astype(np.uint8))


@lru_cache(maxsize=6)
def _resized(picture: pygame.Surface, side: int, flip: bool) -> pygame.Surface:
    tile = pygame.Surface(picture.get_size(), 0, 32)
    tile.blit(picture, (0, 0))
    return pygame.transform.flip(pygame.transform.smoothscale(tile, (side, side)), False, flip)
