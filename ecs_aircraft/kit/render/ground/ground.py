"""Everything that lies flat: grass, shaded hills, water and a map's own art."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter

import numpy as np
import pygame

import ecs_aircraft as air

from ...camera import Camera
from ...paint import GRASS, SAND, SEA, SHALLOWS, Array, as_pairs, blur, ramp
from ..airfields.layer import Airfields, hidden_in_tiled
from .chunks import ChunkedPicture
from .hills import Hills
from .map_art import MapArt, art_layers
from .patch import Patch
from .perspective import terrain_key
from .textures import noise_at, repeat_texture
from .water_zones import WaterZones

# Colours are worked out for one pixel in this many each way, and smoothed in between.
COARSE = 4
SHORE_METRES = 7.0
# How many samples beyond a picture's edge may count towards its shores.
MARGIN = 12
LAND = {-1.0: (88, 144, 76), 0.0: GRASS, 1.0: (156, 184, 98)}
WATER = {0.3: (150, 220, 208), 0.55: SHALLOWS, 0.85: (36, 136, 170), 1.0: SEA, 1.2: (18, 80, 130)}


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
            (parallax, MapArt(list(group))) for parallax, group in groupby(layers, attrgetter("parallax"))
        ]
        # The lowest layers are painted with the ground if they move with it. Each other group has its own picture.
        self._art = groups.pop(0)[1] if groups and groups[0][0] == (1, 1) else None
        self._overlays = [
            (parallax, ChunkedPicture(art.paint_in_steps, transparent=True)) for parallax, art in groups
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
        patches = 0.55 * noise_at(across / 9, down / 9) + 0.25 * noise_at(across / 1.7, down / 1.7 + 77)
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
        repeat_texture(patch, self._sprites.get("ground"), "ground", scale, self._y_up)
        if wet is not None:
            yield
            heights = self._terrain.height_at(points) if self._terrain else None
            yield from self._paint_water(patch, ramp(wet + patches * 0.1, WATER), heights)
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

    def _paint_water(self, patch: Patch, colors: Array, heights: Array | None) -> Iterator[None]:
        surface, corner, texel, size = patch.surface, patch.corner, patch.texel, patch.surface.get_size()
        water, mask = pygame.Surface(size, pygame.SRCALPHA, 32), pygame.Surface(size, 0, 32)
        yield
        water.blit(_smooth(mask, colors), (0, 0))
        own, scale = self._sprites.get("water"), self._sim.units_per_meter
        repeat_texture(Patch(water, corner, texel), own, "water", scale, self._y_up)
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


def _is_low(heights: Array) -> Array:
    return np.asarray((1 - heights).clip(0, 1))


def _smooth(surface: pygame.Surface, colors: Array) -> pygame.Surface:
    small = pygame.Surface(colors.shape[:2], 0, surface)
    pygame.surfarray.blit_array(small, colors.clip(0, 255).astype(np.uint8))
    return pygame.transform.smoothscale(small, surface.get_size(), surface)
