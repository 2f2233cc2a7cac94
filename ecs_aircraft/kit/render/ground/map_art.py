"""Paints a Tiled map's own tile layers, image layers and tile objects."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import pygame
from pymunk import BB

import ecs_aircraft as air
from ecs_aircraft.tiled import LevelLayer, Picture, Sprite

from .animation import frame_at
from .patch import Patch

SPRITES_PER_STEP = 32

Rgba = tuple[int, int, int, int]


def art_layers(level: air.Level) -> list[LevelLayer]:
    """The visible layers that have pictures. A heightmap is data, and is shown as hills."""
    return [
        layer
        for layer in level.layers
        if layer.visible
        and not (layer.type == "image" and layer.kind == "terrain")
        and any(sprite.picture.path for sprite in layer.sprites())
    ]


def entities_with_art(level: air.Level) -> set[int]:
    """The entities that the map's own pictures already show."""
    objects = {item.entity for item in level.objects if item.entity is not None}
    drawn = {item.entity for item in level.objects if item.entity is not None and item.sprite}
    has_tiles = any(layer.type == "tiles" for layer in art_layers(level))
    return drawn | (set(level.entities) - objects if has_tiles else set())


class MapArt:
    """Some layers of a map, whose images are loaded at once so that a bad one is found before play."""

    def __init__(self, layers: Sequence[LevelLayer]) -> None:
        self._layers = layers
        self._image = lru_cache(maxsize=None)(_load)
        for layer in layers:
            for path in layer.images():
                self._image(path)
        self._keyed = lru_cache(maxsize=None)(self._new_keyed)
        self._sized = lru_cache(maxsize=2048)(self._new_sized)

    def paint_in_steps(self, patch: Patch) -> Iterator[None]:
        surface, corner, texel = patch.surface, patch.corner, patch.texel
        far = corner + complex(*surface.get_size()) * texel
        for layer in self._layers:
            for index, sprite in enumerate(layer.sprites(BB(corner.real, corner.imag, far.real, far.imag))):
                if index % SPRITES_PER_STEP == 0:
                    yield
                if sprite.picture.frames:
                    patch.animations.add(sprite.picture)
                    sprite = replace(sprite, picture=frame_at(sprite.picture, patch.time))
                if sprite.picture.path and min(sprite.picture.rect[2:]) > 0:
                    tint = (*layer.tint[:3], round(layer.tint[3] * layer.opacity * sprite.opacity))
                    self._paint_sprite(
                        surface, sprite, (complex(*sprite.centre) - corner) / texel, texel, tint
                    )

    def _paint_sprite(
        self, surface: pygame.Surface, sprite: Sprite, at: complex, texel: float, tint: Rgba
    ) -> None:
        picture, (width, height) = sprite.picture, sprite.size / texel
        if max(width, height) > 512 and min(width, height) > 0:
            picture, at, width, height = _part_in_view(sprite, at, width, height, surface.get_size())
            if min(picture.rect[2:]) <= 0:
                return
        # Rounded up, so that neighbouring tiles leave no gap.
        size = max(1, math.ceil(width - 1e-6)), max(1, math.ceil(height - 1e-6))
        make = self._sized if max(size) <= 128 else self._new_sized
        image = make(picture, size, sprite.flip_x, sprite.flip_y, round(math.degrees(sprite.angle), 2), tint)
        left, top = at.real - image.get_width() / 2, at.imag - image.get_height() / 2
        surface.blit(image, (math.floor(left + 0.5), math.floor(top + 0.5)))

    def _new_sized(
        self, picture: Picture, size: tuple[int, int], flip_x: bool, flip_y: bool, degrees: float, tint: Rgba
    ) -> pygame.Surface:
        image = pygame.Surface(picture.rect[2:], pygame.SRCALPHA, 32)
        image.blit(self._keyed(picture.path, picture.color_key), (0, 0), picture.rect)
        # Enlarged pixel art stays sharp.
        image = (pygame.transform.smoothscale if size[0] < picture.rect[2] else pygame.transform.scale)(
            image, size
        )
        if tint != (255, 255, 255, 255):
            image.fill(tint, special_flags=pygame.BLEND_RGBA_MULT)
        return pygame.transform.rotate(pygame.transform.flip(image, flip_x, flip_y), -degrees)

    def _new_keyed(self, path: Path, color_key: Rgba | None) -> pygame.Surface:
        if not color_key:
            return self._image(path)
        image = self._image(path).copy()
        image.set_colorkey(color_key)
        return image


def _load(path: Path) -> pygame.Surface:
    try:
        return pygame.image.load(path)
    except (OSError, pygame.error) as error:
        raise air.LevelError(f"image {path}: it cannot be drawn: {error}") from error


def _part_in_view(
    sprite: Sprite, at: complex, width: float, height: float, view: tuple[int, int]
) -> tuple[Picture, complex, float, float]:
    """A large image cut down to what a surface shows of it, with that part's middle and size."""
    left, top, columns, rows = sprite.picture.rect
    across = width / columns * (-1 if sprite.flip_x else 1)
    down = height / rows * (-1 if sprite.flip_y else 1)
    turn = complex(math.cos(sprite.angle), math.sin(sprite.angle))
    corners = [(complex(x, y) - at) / turn for x in (0, view[0]) for y in (0, view[1])]
    xs, ys = [c.real / across + columns / 2 for c in corners], [c.imag / down + rows / 2 for c in corners]
    x0, x1 = max(math.floor(min(xs)), 0), min(math.ceil(max(xs)), columns)
    y0, y1 = max(math.floor(min(ys)), 0), min(math.ceil(max(ys)), rows)
    middle = at + complex((x0 + x1 - columns) / 2 * across, (y0 + y1 - rows) / 2 * down) * turn
    part = Picture(sprite.picture.path, (left + x0, top + y0, x1 - x0, y1 - y0), sprite.picture.color_key)
    return part, middle, (x1 - x0) * abs(across), (y1 - y0) * abs(down)
