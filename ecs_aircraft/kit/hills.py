"""Paints a terrain as a shaded map: upland colours, rock, sunlight, cast shadows and contour lines."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image

import ecs_aircraft as air

from .chunks import Patch
from .paint import SHADOW_OFFSET, Array, Color, ramp

CONTOUR_METRES = 10.0
UPLAND = {0.0: (116, 166, 86), 35: (150, 180, 92), 80: (178, 176, 104), 140: (164, 146, 108)}
UPLAND |= {220: (164, 156, 148), 262: (186, 184, 182), 280: (236, 240, 244)}
ROCK = {0.0: (104, 100, 100), 12: (122, 126, 120), 280: (144, 144, 148)}
# What the light multiplies the ground by, and what it then adds. 1 is the light on level ground.
SHADE = {0.3: (72, 86, 122), 1.0: (255, 255, 255), 1.5: (255, 255, 255)}
SHINE = {0.3: (0, 0, 0), 1.0: (0, 0, 0), 1.5: (76, 70, 48)}
# Rock shows on slopes steeper than this, in metres of rise to a metre.
BARE_SLOPE = 0.95
STEEPEST = 8.0
# The rock's texture: metres to a pixel, and pixels across a facet and across the tile.
FACET_TEXEL, FACET, FACET_TILE = 0.4, 16, 320


class Hills:
    """Paints a `Terrain` over a picture of the ground."""

    def __init__(self, terrain: air.Terrain, units_per_meter: float = 1.0, y_up: bool = False) -> None:
        self._origin, self._spacing, self._scale = complex(*terrain.origin), terrain.spacing, units_per_meter
        self._y_up = y_up
        heights, step = terrain.heights.astype(np.float32), terrain.spacing / units_per_meter
        along_y, along_x = np.gradient(heights, step)
        slope = np.sqrt(along_x**2 + along_y**2)
        shadow = _cast_shadows(heights[::-1], step)[::-1] if y_up else _cast_shadows(heights, step)
        across, down = SHADOW_OFFSET.tolist()
        facing = np.tanh(2.4 * (along_x * across + along_y * down * (-1 if y_up else 1)))
        light = 1 + np.minimum(facing * 0.42, facing * 0.3)
        light += (np.minimum(light * 0.8, 0.66) - light) * shadow
        self._heights = Image.fromarray(heights)
        # Slope, shade and sun are all 0 on level ground, as a picture is beyond its edge.
        bands = np.sqrt(slope / STEEPEST), 1 - light, light - 1
        self._relief = Image.merge(
            "RGB", [Image.fromarray((band * 255).clip(0, 255).astype(np.uint8)) for band in bands]
        )

    def paint(self, patch: Patch, cover: bool = True) -> None:
        """With `cover` false, the picture keeps its own colours and gets only light and contour lines."""
        for _ in self.paint_in_steps(patch, cover):
            pass

    def paint_in_steps(self, patch: Patch, cover: bool = True) -> Iterator[None]:
        """`paint` as a generator, for a `ChunkedPicture` to share out among frames."""
        heights = patch.sample(self._heights, self._origin, self._spacing)
        if heights:
            yield
        relief = patch.sample(self._relief, self._origin, self._spacing)
        if heights is None and relief is None:
            return
        yield
        shape = patch.surface.get_size()[::-1]
        height = np.asarray(heights) if heights else np.zeros(shape, np.float32)
        bands = [np.asarray(band, np.float32) for band in relief.split()] if relief else [height * 0] * 3
        slope, light = bands[0] ** 2 * (STEEPEST / 255**2), 1 + (bands[2] - bands[1]) / 255
        metres = patch.texel / self._scale
        if cover:
            yield
            facets = _facets(patch.corner / self._scale, metres, shape, self._y_up)
            raised = (height * 2 - 0.4).clip(0, 1)
            rock = ((slope + facets * 0.1 - BARE_SLOPE) * 12).clip(0, 1) * raised
            light += facets * (rock * 0.13 + raised * 0.012)
            yield
            index = (height * 2).clip(0, 599).astype(np.uint16) * 8 + (rock * 7).astype(np.uint16)
            _blit(patch.surface, _cover_colors(), index, 0)
        if metres < 3:
            yield
            light -= _contours(height, slope * metres)
        yield
        index = ((light - 0.3) * (255 / 1.2)).clip(0, 255).astype(np.uint8)
        _blit(patch.surface, _light_colors(tuple(SHADE.items())), index, pygame.BLEND_RGB_MULT)
        _blit(patch.surface, _light_colors(tuple(SHINE.items())), index, pygame.BLEND_RGB_ADD)


def _contours(height: Array, rise_per_pixel: Array) -> Array:
    """How dark the lines are. Shading alone does not show how high a hill is."""
    # A little under each round height, so that a plateau at that height is not all line.
    steps = (height + 0.5) * (1 / CONTOUR_METRES)
    nearest = np.rint(steps)
    pixels_off = np.abs(steps - nearest) * CONTOUR_METRES / (rise_per_pixel + 1e-4)
    return np.asarray((1.15 - pixels_off).clip(0, 1) * np.minimum(nearest, 1) * 0.2)


def _cast_shadows(heights: Array, step: float) -> Array:
    """1 where higher ground hides the sun. The shadow's top is carried from row to row, sinking as it goes."""
    across, down = SHADOW_OFFSET
    columns, tops = np.arange(heights.shape[1]), np.full_like(heights, -step)
    for row in range(1, len(heights)):
        above = np.maximum(tops[row - 1], heights[row - 1])
        tops[row] = np.interp(columns - across / down, columns, above, left=0) - step / down
    return np.asarray(((tops - heights) / step + 0.2).clip(0, 1))


def _facets(corner: complex, metres: float, shape: tuple[int, ...], y_up: bool) -> Array:
    rows, columns = (
        np.floor((start + (np.arange(count) + 0.5) * metres) / FACET_TEXEL).astype(int) % FACET_TILE
        for start, count in zip((corner.imag, corner.real), shape, strict=True)
    )
    return np.asarray(_facet_tile().take(~rows if y_up else rows, axis=0).take(columns, axis=1))


@cache
def _facet_tile() -> Array:
    """Flat, angular patches from −1 to 1: each pixel takes the value of the nearest of some scattered points."""
    cells, dice = FACET_TILE // FACET, np.random.default_rng(1)
    across, down, values = dice.random((3, cells, cells), np.float32)[:, :, None, :, None]
    inside = np.arange(FACET, dtype=np.float32) / FACET
    nearest, tile = np.full((2, cells, FACET, cells, FACET), 9, np.float32)
    for y, x in product((-1, 0, 1), repeat=2):
        dx, dy, value = (np.roll(each, (-y, -x), (0, 2)) for each in (across, down, values))
        distance = (dx + x - inside) ** 2 + (dy + y - inside[:, None, None]) ** 2
        tile, nearest = np.where(distance < nearest, value, tile), np.minimum(distance, nearest)
    return np.asarray(tile.reshape(FACET_TILE, FACET_TILE) * 2 - 1)


@cache
def _cover_colors() -> NDArray[np.uint32]:
    """By half metres of height, then by eighths of rock."""
    heights, rock = np.arange(600) / 2, np.linspace(0, 1, 8)[:, None]
    opacity = (heights / 5).clip(0, 1) * 0.62 + (heights / 300) * 0.34
    soil = np.column_stack([ramp(heights, UPLAND), opacity * 255])[:, None]
    stone = np.column_stack([ramp(heights, ROCK), np.full(600, 255)])[:, None]
    return _packed((soil * (1 - rock) + stone * rock).reshape(-1, 4))


@cache
def _light_colors(stops: tuple[tuple[float, Color], ...]) -> NDArray[np.uint32]:
    return _packed(np.column_stack([ramp(np.linspace(0.3, 1.5, 256), dict(stops)), np.full(256, 255)]))


def _packed(rgba: Array) -> NDArray[np.uint32]:
    return np.ascontiguousarray(rgba[:, [2, 1, 0, 3]], np.uint8).view(np.uint32)[:, 0]


def _blit(
    surface: pygame.Surface, colors: NDArray[np.uint32], index: NDArray[np.integer], blend: int
) -> None:
    layer = pygame.image.frombuffer(colors.take(index).data, surface.get_size(), "BGRA")
    surface.blit(layer, (0, 0), special_flags=blend)
