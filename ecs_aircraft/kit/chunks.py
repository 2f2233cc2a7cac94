"""A flat picture of the world that is painted in squares as they come into view, and kept."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pymunk import Vec2d

from .camera import Camera
from .paint import Array, Points

CHUNK = 192
MOST_CHUNKS = 400
# How far the zoom may stray from a level of detail, in doublings: until the next level is begun, and until it is used
# even if it is not ready. The gap above a half keeps a zoom that hovers at a step from repainting.
BEGIN_LEVEL, FORCE_LEVEL = 0.62, 1.1

Key = tuple[int, int, int]
"""A chunk's column, row and level of detail."""


class Patch:
    """A surface that shows the ground from `corner`, x + yj, at `texel` units to a pixel. Its rows run towards +y.

    It has a `Camera`'s `flat` and `sees`, so the same code can draw on either.
    """

    def __init__(self, surface: pygame.Surface, corner: complex, texel: float) -> None:
        self.surface, self.corner, self.texel = surface, corner, texel
        self.low = np.array([corner.real, corner.imag])
        self.high = self.low + np.multiply(surface.get_size(), texel)

    def flat(self, points: Array | Points) -> Array:
        """The pixels of points `[..., 2]`."""
        return np.asarray((points - self.low) / self.texel)

    def sees(self, low: Array, high: Array, margin: float = 0.0) -> NDArray[np.bool_]:
        """Which boxes, given by their corners `[n, 2]`, touch it."""
        inside = (high >= self.low - margin) & (low <= self.high + margin)
        return np.asarray(inside[..., 0] & inside[..., 1])

    def sample(self, grid: Image.Image, origin: complex, spacing: float) -> Image.Image | None:
        """Its part of a grid whose first point is at `origin`, smoothly resized to fit. None if that is all 0."""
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


class ChunkedPicture:
    """A picture of the whole ground. `paint(patch)` is called for each square of it, at each level of detail."""

    def __init__(self, paint: Callable[[Patch], None], transparent: bool = False) -> None:
        self._paint, self._flags = paint, pygame.SRCALPHA * transparent
        self._chunks: dict[Key, pygame.Surface] = {}
        self._level, self._prepares = 0, False
        self._key: tuple[range, range, int] | None = None
        self._sheet = self._buffer = pygame.Surface((0, 0))

    def clear(self) -> None:
        """Have it all painted again."""
        self._chunks.clear()
        self._key = None

    def prepare(self, camera: Camera, around: bool = True) -> bool:
        """Paint one square that will soon be needed, so that `draw` need not paint many in one frame.

        That is one of the next level of detail, or with `around` also one just out of view. Returns whether
        there was one.
        """
        wanted, self._prepares = _detail(camera), True
        level = round(wanted) if abs(wanted - self._level) > BEGIN_LEVEL else self._level
        margins = (0, CHUNK / 4, CHUNK * 0.7) if around else (0,)
        if not self._missing(camera, level, margins[-1]):
            return False
        for margin in margins:
            if missing := self._missing(camera, level, margin):
                self._chunk(missing[0], camera.y_up)
                break
        return True

    def _missing(self, camera: Camera, level: int, margin: float) -> list[Key]:
        keys = product(*_squares(camera, (0, 0), level, margin), [level])
        return [key for key in keys if key not in self._chunks]

    def draw(self, screen: pygame.Surface, camera: Camera, shift: tuple[float, float] = (0, 0)) -> None:
        """`shift` moves the picture across the world."""
        units_per_pixel = camera.sim.units_per_meter / camera.scale
        wanted = _detail(camera)
        off = abs(wanted - self._level)
        can_wait = self._prepares and off < FORCE_LEVEL
        if off > BEGIN_LEVEL and not (can_wait and self._missing(camera, round(wanted), 0)):
            self._level = round(wanted)
        texel = 2.0**self._level
        columns, rows = _squares(camera, shift, self._level, 0)
        columns, rows = self._assemble(columns, rows, camera.y_up)

        def on_sheet(pixel: tuple[int, int]) -> Vec2d:
            x, y = (camera.to_world(pixel) - shift) / texel
            return Vec2d(
                x - columns.start * CHUNK, rows.stop * CHUNK - y if camera.y_up else y - rows.start * CHUNK
            )

        corner = on_sheet((0, 0))
        if camera.angle:
            self._draw_turned(screen, corner, on_sheet((1, 0)) - corner)
        else:
            self._draw_upright(screen, corner, texel / units_per_pixel)

    def _assemble(self, columns: range, rows: range, y_up: bool) -> tuple[range, range]:
        """Have these chunks side by side on one sheet. Returns those that it has, which may be more."""
        if self._key and self._key[2] == self._level:
            old_columns, old_rows, _ = self._key
            if all(
                new[0] in old and new[-1] in old for new, old in ((columns, old_columns), (rows, old_rows))
            ):
                return old_columns, old_rows
        self._key, size = (columns, rows, self._level), (len(columns) * CHUNK, len(rows) * CHUNK)
        if self._flags or self._sheet.get_width() < size[0] or self._sheet.get_height() < size[1]:
            self._sheet = pygame.Surface([side + CHUNK for side in size], self._flags, 32)
        for y, row in enumerate(rows[::-1] if y_up else rows):
            for x, column in enumerate(columns):
                self._sheet.blit(self._chunk((column, row, self._level), y_up), (x * CHUNK, y * CHUNK))
        return columns, rows

    def _chunk(self, key: Key, y_up: bool) -> pygame.Surface:
        """The chunks are kept in the order of their last use, and the oldest are dropped."""
        if (chunk := self._chunks.pop(key, None)) is None:
            column, row, level = key
            chunk = pygame.Surface((CHUNK, CHUNK), self._flags, 32)
            self._paint(Patch(chunk, complex(column, row) * CHUNK * 2.0**level, 2.0**level))
            chunk = pygame.transform.flip(chunk, False, True) if y_up else chunk
        self._chunks[key] = chunk
        if len(self._chunks) > MOST_CHUNKS * max(1, self._sheet.get_width() / 2560) ** 2:
            del self._chunks[next(iter(self._chunks))]
        return chunk

    def _draw_upright(self, screen: pygame.Surface, corner: Vec2d, zoom: float) -> None:
        area = pygame.Rect([round(each) for each in (*corner, *(Vec2d(*screen.get_size()) / zoom))])
        is_alike = (
            not self._flags and screen.get_masks() == self._sheet.get_masks() and screen.get_bitsize() == 32
        )
        if is_alike and zoom < 2 and screen.get_clip() == screen.get_rect():
            # Straight onto the screen, which saves a copy and is right to within a pixel or so.
            part = self._sheet.subsurface(area.clamp(self._sheet.get_rect()))
            pygame.transform.scale(part, screen.get_size(), screen)
            return
        first = Vec2d(math.floor(corner.x), math.floor(corner.y))
        count = [math.ceil(side / zoom) + 1 for side in screen.get_size()]
        part = self._sheet.subsurface(pygame.Rect(first, count).clip(self._sheet.get_rect()))
        size = round(part.get_width() * zoom), round(part.get_height() * zoom)
        if self._buffer.get_width() < size[0] or self._buffer.get_height() < size[1]:
            self._buffer = pygame.Surface((size[0] + 16, size[1] + 16), self._flags, 32)
        scaled = pygame.transform.scale(part, size, self._buffer.subsurface((0, 0), size))
        screen.blit(scaled, ((first - corner) * zoom).int_tuple)

    def _draw_turned(self, screen: pygame.Surface, corner: Vec2d, step: Vec2d) -> None:
        """pygame would turn the whole sheet. Pillow samples only what is on the screen."""
        if self._buffer.get_size() != screen.get_size():
            self._buffer = pygame.Surface(screen.get_size(), self._flags, 32)
        pixels = memoryview(self._sheet.get_buffer())  # type: ignore[arg-type]
        sheet = Image.frombuffer("RGBA", self._sheet.get_size(), pixels, "raw", "RGBA", 0, 1)  # type: ignore[arg-type]
        matrix = step.x, -step.y, corner.x, step.y, step.x, corner.y
        self._buffer.get_buffer().write(
            sheet.transform(screen.get_size(), Image.Transform.AFFINE, matrix).tobytes()
        )
        screen.blit(self._buffer, (0, 0))


def _detail(camera: Camera) -> float:
    """The level of detail that would fit the screen exactly: a texel is 2 to this power, in the space's units."""
    return math.log2(camera.sim.units_per_meter / camera.scale)


def _squares(camera: Camera, shift: tuple[float, float], level: int, margin: float) -> tuple[range, range]:
    """The columns and rows that are within `margin` texels of the view."""
    left, bottom, right, top = (
        (edge - moved) / 2.0**level for edge, moved in zip(camera.view, (*shift, *shift), strict=True)
    )
    columns, rows = (
        range(math.floor((low - margin) / CHUNK), math.floor((high + 1 + margin) / CHUNK) + 1)
        for low, high in ((left, right), (bottom, top))
    )
    return columns, rows
