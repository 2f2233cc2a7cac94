"""Finds the heights in a colour image."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .heightmap import HIGHEST_GROUND, Heightmap, NotInMetresError

TINT = 0.03
"""How far apart the channels of a grey pixel may be, as a share of white. Lossy formats leave some colour."""
STRAY_PIXELS = 0.01
"""The share of a grey image that may have more colour than that."""
DEEPEST_SEA = -11_000

# Both count in base 256, with red first: the metres at black, and the metres to a count.
TERRAIN_RGB = -10_000, 0.1
TERRARIUM = -32_768, 1 / 256


def from_colors(pixels: NDArray[Any]) -> Heightmap:
    """From rows of (red, green, blue, alpha), with 8 or 16 bits to a colour."""
    white = np.iinfo(pixels.dtype).max
    red, green, blue = channels = [pixels[..., index] for index in range(3)]
    shown = pixels[..., 3] > 0
    spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    if not spread[shown].any():
        return Heightmap(green, white)
    if len(used := [channel for channel in channels if channel.any()]) == 1 and used[0].min() < used[0].max():
        return Heightmap(used[0], white)
    if (spread[shown] > TINT * white).mean() <= STRAY_PIXELS:
        return Heightmap(np.rint(0.299 * red + 0.587 * green + 0.114 * blue).astype(pixels.dtype), white)
    if white == 255:
        counts = np.where(shown & pixels[..., :3].any(axis=2), red * 65536.0 + green * 256.0 + blue, np.nan)
        for lowest, step in TERRAIN_RGB, TERRARIUM:
            metres = lowest + step * counts
            is_earthly = np.nanmin(metres) >= DEEPEST_SEA and -500 < np.nanmax(metres) <= HIGHEST_GROUND
            # Many pictures of one colour would pass for a Terrarium plateau. Accept only height 0, the open sea.
            is_plain = (lowest, step) == TERRARIUM and np.nanmin(metres) == np.nanmax(metres) != 0
            if is_earthly and not is_plain and _carries_into_red(counts):
                return Heightmap(metres)
    raise NotInMetresError(
        "it is a colour picture that holds no heights. "
        "Use a greyscale heightmap, a terrain-RGB or Terrarium tile, a GeoTIFF of elevations or an .hgt"
    )


def _carries_into_red(counts: Floats) -> bool:
    """Whether green wraps round where red changes, as digits of one number do. In a picture it does not."""
    red = counts // 65536
    jumps = np.concatenate(
        [np.diff(counts, axis=axis)[abs(np.diff(red, axis=axis)) > 0] for axis in (0, 1)],
    )
    return bool(np.median(abs(jumps)) < 0.75 * 65536) if jumps.size else True
