"""Puts chunks on the screen: one by one for an upright camera, and from one sheet for a camera that has turned."""

from itertools import product

import pygame
from PIL import Image
from pymunk import Vec2d

from ...paint import quick_to_blit
from .chunk_grid import CHUNK

# A turned picture is sampled in blocks of this many pixels, which fit in the processor's cache.
BLOCK = (256, 720)

ChunkRows = list[list[pygame.Surface]]
"""Rows from the top down, each from the left."""


class UprightView:
    """Draws chunks for a camera that has not turned. Scaling is three times as slow as copying, so it is cached."""

    def __init__(self) -> None:
        self._scaled: dict[pygame.Surface, pygame.Surface] = {}
        """Each chunk of the last frame, at the size that it was drawn at."""

    def draw(
        self, screen: pygame.Surface, chunks: ChunkRows, first: tuple[int, int], corner: Vec2d, side: float
    ) -> None:
        """`first` is the column and row of the top left chunk, `corner` its pixel, and `side` its width in pixels."""
        old, self._scaled = self._scaled, {}
        xs, ys = _edges(corner.x, side, len(chunks[0])), _edges(corner.y, side, len(chunks))
        for row, line in enumerate(chunks):
            for column, chunk in enumerate(line):
                # Each chunk rounds its size up at a different fraction, so a slow zoom rescales few in one frame.
                size = int(side + ((first[0] + column) * 0.755 + (first[1] + row) * 0.57) % 1)
                scaled = old.get(chunk)
                if scaled is None or scaled.get_width() != size + 1:
                    scaled = _scale(chunk, size)
                self._scaled[chunk] = scaled
                width, height = xs[column + 1] - xs[column], ys[row + 1] - ys[row]
                screen.blit(scaled, (xs[column], ys[row]), (0, 0, width, height))


def _scale(chunk: pygame.Surface, size: int) -> pygame.Surface:
    """A chunk at `size`, with its last column and row repeated: its place on the screen may be a pixel larger."""
    scaled = pygame.Surface((size + 1, size + 1), chunk.get_flags(), chunk)
    pygame.transform.scale(chunk, (size, size), scaled.subsurface(0, 0, size, size))
    scaled.subsurface(size - 1, 0, 2, size).scroll(1, 0)
    scaled.subsurface(0, size - 1, size + 1, 2).scroll(0, 1)
    return quick_to_blit(scaled) if chunk.get_flags() & pygame.SRCALPHA else scaled


def _edges(start: float, side: float, count: int) -> list[int]:
    """The pixel at which each of a line of chunks begins, and the one after the last."""
    # Rounded apart, so that the chunks scroll as one.
    return [round(start) + round(index * side) for index in range(count + 1)]


class SheetView:
    """Keeps the chunks side by side on one sheet, to be rotated onto the screen in one go."""

    def __init__(self, flags: int) -> None:
        self._flags = flags
        self._sheet = self._buffer = pygame.Surface((0, 0))
        self._placed: ChunkRows = []

    def draw(self, screen: pygame.Surface, chunks: ChunkRows, corner: complex, step: complex) -> None:
        """The screen's top left is at the texel `corner` of the chunks, and a pixel to the right is a `step` on.

        pygame would turn all of the sheet; Pillow samples only what shows.
        """
        self._assemble(chunks)
        if self._buffer.get_size() != screen.get_size():
            self._buffer = pygame.Surface(screen.get_size(), self._flags, 32)
        _sample(self._sheet, self._buffer, corner, step)
        screen.blit(self._buffer, (0, 0))

    def _assemble(self, chunks: ChunkRows) -> None:
        if chunks == self._placed:
            return
        self._placed, width, height = chunks, len(chunks[0]) * CHUNK, len(chunks) * CHUNK
        if self._flags or self._sheet.get_width() < width or self._sheet.get_height() < height:
            # Rows whose length is a round number compete for the cache when they are read downwards.
            self._sheet = pygame.Surface((width + CHUNK + 16, height + CHUNK), self._flags, 32)
        for row, line in enumerate(chunks):
            for column, chunk in enumerate(line):
                self._sheet.blit(chunk, (column * CHUNK, row * CHUNK))


def _sample(sheet: pygame.Surface, target: pygame.Surface, corner: complex, step: complex) -> None:
    source, picture = _as_image(sheet), _as_image(target)
    for y, x in product(range(0, picture.height, BLOCK[1]), range(0, picture.width, BLOCK[0])):
        start, size = (
            corner + complex(x, y) * step,
            (min(BLOCK[0], picture.width - x), min(BLOCK[1], picture.height - y)),
        )
        matrix = step.real, -step.imag, start.real, step.imag, step.real, start.imag
        picture.paste(source.transform(size, Image.Transform.AFFINE, matrix), (x, y))


def _as_image(surface: pygame.Surface) -> Image.Image:
    """The same pixels, not a copy. The surface is locked for as long as the image lives."""
    pixels = memoryview(surface.get_buffer())  # type: ignore[arg-type]
    image = Image.frombuffer("RGBA", surface.get_size(), pixels, "raw", "RGBA", 0, 1)  # type: ignore[arg-type]
    image.readonly = 0
    return image
