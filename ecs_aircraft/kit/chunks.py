"""A flat picture of the world that is painted in squares as they come into view, and kept."""

import math
from collections.abc import Callable
from functools import lru_cache

import pygame
from PIL import Image
from pymunk import Vec2d

from .camera import Camera

CHUNK = 256
MOST_CHUNKS = 192

Painter = Callable[[pygame.Surface, complex, float], None]
"""Paints a surface, given its corner in the world and the units to a pixel. Its rows run towards +y."""


class ChunkedPicture:
    def __init__(self, paint: Painter, transparent: bool = False) -> None:
        self._paint, self._flags = paint, pygame.SRCALPHA * transparent
        self._chunk = lru_cache(maxsize=MOST_CHUNKS)(self._new_chunk)
        self._level = 0
        self._key: object = None
        self._sheet = self._buffer = pygame.Surface((0, 0))

    def clear(self) -> None:
        self._chunk.cache_clear()
        self._key = None

    def draw(self, screen: pygame.Surface, camera: Camera, shift: tuple[float, float] = (0, 0)) -> None:
        """`shift` moves the picture across the world."""
        units_per_pixel = camera.sim.units_per_meter / camera.scale
        # The detail changes late, so that a zoom which hovers at a step does not keep repainting.
        if abs(math.log2(units_per_pixel) - self._level) > 0.7:
            self._level = round(math.log2(units_per_pixel))
        texel = 2.0**self._level
        left, bottom, right, top = (
            (edge - moved) / texel for edge, moved in zip(camera.view, (*shift, *shift), strict=True)
        )
        columns = range(math.floor(left / CHUNK), math.floor((right + 1) / CHUNK) + 1)
        rows = range(math.floor(bottom / CHUNK), math.floor((top + 1) / CHUNK) + 1)
        self._assemble(columns, rows, camera.y_up)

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

    def _assemble(self, columns: range, rows: range, y_up: bool) -> None:
        if self._key != (key := (columns, rows, self._level)):
            self._key, size = key, (len(columns) * CHUNK, len(rows) * CHUNK)
            if self._flags or self._sheet.get_size() != size:
                self._sheet = pygame.Surface(size, self._flags, 32)
            for y, row in enumerate(rows[::-1] if y_up else rows):
                for x, column in enumerate(columns):
                    self._sheet.blit(self._chunk(column, row, self._level, y_up), (x * CHUNK, y * CHUNK))

    def _new_chunk(self, column: int, row: int, level: int, y_up: bool) -> pygame.Surface:
        chunk = pygame.Surface((CHUNK, CHUNK), self._flags, 32)
        self._paint(chunk, complex(column, row) * CHUNK * 2.0**level, 2.0**level)
        return pygame.transform.flip(chunk, False, True) if y_up else chunk

    def _draw_upright(self, screen: pygame.Surface, corner: Vec2d, zoom: float) -> None:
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
