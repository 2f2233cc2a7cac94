"""Paints a terrain as a shaded map: upland colours, rock, sunlight, cast shadows and contour lines."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
import pygame
from numpy.typing import NDArray

import ecs_aircraft as air

from ...paint import SHADOW_OFFSET, Array, Color, blur, ramp
from .patch import Patch
from .perspective import with_ramps

CONTOUR_METRES = 10.0
UPLAND = {0.0: (116, 166, 86), 35: (150, 180, 92), 80: (178, 176, 104), 140: (164, 146, 108)}
UPLAND |= {220: (164, 156, 148), 262: (186, 184, 182), 280: (236, 240, 244)}
ROCK = {0.0: (104, 100, 100), 12: (122, 126, 120), 280: (144, 144, 148)}
# What the light multiplies the ground by, and what it then adds. 1 is the light on level ground.
SHADE = {0.3: (72, 86, 122), 1.0: (255, 255, 255), 1.5: (255, 255, 255)}
SHINE = {0.3: (0, 0, 0), 1.0: (0, 0, 0), 1.5: (76, 70, 48)}
# Rock begins to show on the first of these slopes, and is bare on the second. They are metres of rise to a metre.
THIN_SLOPE, BARE_SLOPE = 0.85, 1.35
# From straight above, a sheer cliff would have no face. It is painted at this slope, so a higher one is wider.
CLIFF_SLOPE = 4.5
# How far round a point the ground is compared with it, to shade hollows and light edges.
RELIEF_METRES = 14.0
ROCK_STEPS = 16
# The rock's texture: metres to a pixel, and pixels across a facet and across the tile.
FACET_TEXEL, FACET, FACET_TILE = 0.4, 16, 320


class Hills:
    """Paints a `Terrain` over a picture of the ground, with rock, shadows and a contour line every 10 m."""

    def __init__(self, terrain: air.Terrain, units_per_meter: float = 1.0, y_up: bool = False) -> None:
        self._origin, self._spacing, self._scale = complex(*terrain.origin), terrain.spacing, units_per_meter
        self._y_up = y_up
        heights, step = terrain.heights.astype(np.float32), terrain.spacing / units_per_meter
        shadow = _cast_shadows(heights[::-1], step)[::-1] if y_up else _cast_shadows(heights, step)
        heights = with_ramps(heights, CLIFF_SLOPE * step).round(4).astype(np.float32)
        along_y, along_x = np.gradient(heights, step)
        slope = np.sqrt(along_x**2 + along_y**2)
        across, down = SHADOW_OFFSET.tolist()
        facing = np.tanh(2.4 * (along_x * across + along_y * down * (-1 if y_up else 1)))
        light = 1 + np.minimum(facing * 0.42, facing * 0.3)
        light += (np.minimum(light * 0.8, 0.66) - light) * shadow
        # A cliff darkens towards its foot, and the ground behind its edge catches the light.
        relief = (heights - blur(heights, RELIEF_METRES / step)) / RELIEF_METRES
        light += np.tanh(relief * np.abs(relief)) * 0.26
        # Each is 0 on level ground, as in the rim that is added. The root keeps a cliff's edge sharp.
        grids = heights, light - 1, np.sqrt(slope)
        self._grids = np.pad(np.array(grids, np.float32), ((0, 0), (1, 1), (1, 1)))

    def paint(self, patch: Patch, cover: bool = True) -> None:
        """Paint over a patch. With `cover` false, it keeps its colours and gets only light and contour lines."""
        for _ in self.paint_in_steps(patch, cover):
            pass

    def paint_in_steps(self, patch: Patch, cover: bool = True) -> Iterator[None]:
        """`paint` as a generator, for a `ChunkedPicture` to share out among frames."""
        (width, rows), step = patch.surface.get_size(), patch.texel / self._spacing
        start = (patch.corner - self._origin) / self._spacing + 1 + 1j
        xs, ys = start.real + (np.arange(width) + 0.5) * step, start.imag + (np.arange(rows) + 0.5) * step
        first = min(max(int(ys[0]), 0), self._grids.shape[1] - 2)
        strips = _interpolated(self._grids[:, first : max(int(ys[-1]), 0) + 2], xs, axis=2)
        if not strips.any():
            return
        yield
        height, light, slope = _interpolated(strips, ys - first, axis=1)
        light, slope, metres = light + 1, slope * slope, patch.texel / self._scale
        yield
        if cover:
            index = (height * 2).clip(0, 599).astype(np.uint16) * ROCK_STEPS
            if slope.max() > THIN_SLOPE:
                facets = _facets(patch.corner / self._scale, metres, height.shape, self._y_up)
                yield
                rock = _rock(height, slope, facets)
                light += facets * rock * 0.13
                index += (rock * (ROCK_STEPS - 1)).astype(np.uint16)
                yield
            _blit(patch.surface, _cover_colors(), index, 0)
            yield
        if metres < 3:
            light -= _contours(height, slope * metres)
            yield
        shades = ((light - 0.3) * (255 / 1.2)).clip(0, 255).astype(np.uint8).astype(np.intp)
        _blit(patch.surface, _light_colors(tuple(SHADE.items())), shades, pygame.BLEND_RGB_MULT)
        _blit(patch.surface, _light_colors(tuple(SHINE.items())), shades, pygame.BLEND_RGB_ADD)


def _interpolated(grids: Array, places: Array, axis: int) -> Array:
    """Grids `[layer, row, column]` at fractional places along one axis. Beyond its ends they stay as they are there."""
    last = grids.shape[axis] - 1
    places = places.clip(0, last)
    index = np.minimum(places.astype(int), last - 1)
    share = (places - index).astype(np.float32)
    before, change = grids.take(index, axis), grids.take(index + 1, axis)
    change -= before
    change *= share[:, None] if axis == 1 else share
    change += before
    return np.asarray(change)


def _rock(height: Array, slope: Array, facets: Array) -> Array:
    """How much shows, 0 to 1. The facets only roughen it: alone they would be blotches on an even slope."""
    bareness = (slope - THIN_SLOPE) * (1 / (BARE_SLOPE - THIN_SLOPE))
    return np.asarray((bareness * (1 + facets * 0.15)).clip(0, 1) * (height * 2 - 0.4).clip(0, 1))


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
    cells, rng = FACET_TILE // FACET, np.random.default_rng(1)
    across, down, values = rng.random((3, cells, cells), np.float32)[:, :, None, :, None]
    inside = np.arange(FACET, dtype=np.float32) / FACET
    nearest, tile = np.full((2, cells, FACET, cells, FACET), 9, np.float32)
    for y, x in product((-1, 0, 1), repeat=2):
        dx, dy, value = (np.roll(each, (-y, -x), (0, 2)) for each in (across, down, values))
        distance = (dx + x - inside) ** 2 + (dy + y - inside[:, None, None]) ** 2
        tile, nearest = np.where(distance < nearest, value, tile), np.minimum(distance, nearest)
    return np.asarray(tile.reshape(FACET_TILE, FACET_TILE) * 2 - 1)


@cache
def _cover_colors() -> NDArray[np.uint32]:
    """By half metres of height, then by `ROCK_STEPS`."""
    heights, rock = np.arange(600) / 2, np.linspace(0, 1, ROCK_STEPS)[:, None]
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
    layer = pygame.image.frombuffer(colors.take(index, mode="clip").data, surface.get_size(), "BGRA")
    surface.blit(layer, (0, 0), special_flags=blend)
