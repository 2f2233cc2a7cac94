"""A rectangle of the ground that is being painted."""

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image

from ecs_aircraft.tiled import Picture

from ...paint import Array, Points
from .chunk_grid import CHUNK


class Patch:
    """A rectangle of the ground to paint, as a `ChunkedPicture` hands it to your `paint` function.

    It has a `Camera`'s `flat` and `sees`, so the same code can draw on either.
    """

    def __init__(self, surface: pygame.Surface, corner: complex, texel: float, time: float = 0.0) -> None:
        self.surface = surface
        """What to paint on. Its rows run towards +y in the world, even with `y_up`."""
        self.corner = corner
        """Where the surface's first pixel is in the world, as x + yj."""
        self.texel = texel
        """The size of one pixel, in the space's units."""
        self.time = time
        """The simulation's time to paint it at, s."""
        self.animations: set[Picture] = set()
        """Add each animated picture that you paint. The patch is then painted for their other frames too."""
        self.low = np.array([corner.real, corner.imag])
        """The least x and y that it covers."""
        self.high = self.low + np.multiply(surface.get_size(), texel)
        """The greatest x and y that it covers."""

    def flat(self, points: Array | Points) -> Array:
        """Convert an array of world points `[..., 2]` to pixels of `surface`."""
        return np.asarray((points - self.low) / self.texel)

    def sees(self, low: Array, high: Array, margin: float = 0.0) -> NDArray[np.bool_]:
        """Which boxes, given by their corners `[n, 2]`, touch it."""
        inside = (high >= self.low - margin) & (low <= self.high + margin)
        return np.asarray(inside[..., 0] & inside[..., 1])

    def sample(self, grid: Image.Image, origin: complex, spacing: float) -> Image.Image | None:
        """Cut this patch's part from a picture of the world, and resize it smoothly to fit `surface`.

        The picture's first pixel is at `origin`, and its pixels are `spacing` apart. Returns None if the part is all 0.
        """
        box = (np.array([self.low, self.high]) - (origin.real, origin.imag)) / spacing + 0.5
        first, last = np.floor(box[0]) - 1, np.ceil(box[1]) + 1
        if (last - first).max() > 2 * max(*grid.size, CHUNK):  # The grid is a speck, so pad it no further.
            (left, top), (right, bottom) = box.tolist()
            return grid.transform(self.surface.get_size(), Image.Transform.EXTENT, (left, top, right, bottom))
        part = grid.crop((*first.tolist(), *last.tolist()))
        if not part.getbbox():
            return None
        left, top, right, bottom = (box - first).ravel().tolist()
        return part.resize(self.surface.get_size(), Image.Resampling.BILINEAR, (left, top, right, bottom))
