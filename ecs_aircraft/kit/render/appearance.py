"""How one entity is drawn, and the game's own pictures."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

import esper
import numpy as np
import pygame

import ecs_aircraft as air

from ..paint import SHADOW, Array, quick_to_blit

# A larger picture than this would be slow to turn, and is far larger than the screen.
MAX_PIXELS = 4096
# A sprite is scaled in 24 steps for each doubling. Results are cached up to step 184, which is 200 pixels wide.
SIZE_STEPS, LARGEST_CACHED = 24, 184


class Rgb:
    """The rule for a colour field: it takes whatever `pygame.Color` does, and stores red, green and blue."""

    def accept(self, label: str, value: Any) -> tuple[int, ...] | None:
        try:
            return None if value is None else tuple(pygame.Color(value))[:3]
        except (TypeError, ValueError):
            raise ValueError(
                f"{label} must be (red, green, blue) from 0 to 255, or a name; got {value!r}"
            ) from None


@air.watched()
@dataclass(slots=True, eq=False)
class Appearance:
    """Changes how an aircraft, a body or a projectile is drawn. Without one, it is drawn in the default style."""

    color: Annotated[tuple[int, int, int] | None, Rgb()] = None
    """Red, green and blue, or a name such as "red": an aircraft's paint, or the whole of anything else."""
    sprite: str | None = None
    """The name of a picture in `Renderer.sprites` to draw in its place, with its front to the right."""
    length: Annotated[float | None, air.Range(0, above=True, optional=True)] = None
    """The sprite's width in metres. None is the length of the colliders, or 2 for a projectile."""
    opacity: Annotated[float, air.Range(0, 1)] = 1.0
    """0 to 1. 0 hides anything; only aircraft and sprites can be partly see-through."""


DEFAULT_APPEARANCE = Appearance()


def appearance_of(entity: int) -> Appearance:
    return esper.try_component(entity, Appearance) or DEFAULT_APPEARANCE


class Sprites(dict[str, pygame.Surface]):
    """A game's pictures, by name."""

    def __missing__(self, name: str) -> pygame.Surface:
        raise KeyError(
            f"There is no sprite {name!r}. Add it: renderer.sprites[{name!r}] = pygame.image.load(...)"
        )


def scale_and_rotate(picture: pygame.Surface, width: float, angle: float) -> pygame.Surface:
    """A picture scaled to `width` pixels and rotated clockwise. Both are rounded, so that results can be cached."""
    size_step = round(math.log2(min(max(width, 1), MAX_PIXELS)) * SIZE_STEPS)
    return scale_and_rotate_in_steps(picture, size_step, round(math.degrees(angle) / 2) % 180)


def size_and_angle_steps(widths: Array, angles: Array) -> tuple[list[Any], list[int]]:
    """Round many widths and angles at once, to pass in pairs to `scale_and_rotate_in_steps`."""
    sizes = np.rint(np.log2(np.minimum(np.maximum(widths, 1), MAX_PIXELS)) * SIZE_STEPS)
    return sizes.astype(int).tolist(), (np.rint(angles * (90 / np.pi)).astype(int) % 180).tolist()


def scale_and_rotate_in_steps(picture: pygame.Surface, size_step: int, angle_step: int) -> pygame.Surface:
    transform = _transformed if size_step < LARGEST_CACHED else _transformed.__wrapped__
    return transform(picture, size_step, angle_step)


def blit_centred(screen: pygame.Surface, picture: pygame.Surface, at: complex, opacity: float = 1.0) -> None:
    width, height = picture.get_size()
    if opacity < 1:
        picture = picture.copy()
        picture.set_alpha(round(255 * opacity))
    screen.blit(picture, (at.real - width / 2 + 0.5, at.imag - height / 2 + 0.5))  # `blit` truncates.


@lru_cache(maxsize=256)
def silhouette(picture: pygame.Surface) -> pygame.Surface:
    """A picture's shadow."""
    shadow = _with_alpha(picture).copy()
    shadow.fill((*SHADOW[:3], 100), special_flags=pygame.BLEND_RGBA_MULT)
    return shadow


@lru_cache(maxsize=1024)
def _transformed(picture: pygame.Surface, size_step: int, angle_step: int) -> pygame.Surface:
    picture, zoom = _with_alpha(picture), 2 ** (size_step / SIZE_STEPS) / picture.get_width()
    if zoom < 0.5:  # rotozoom skips pixels when it shrinks
        size = [max(1, round(side * zoom)) for side in picture.get_size()]
        picture, zoom = pygame.transform.smoothscale(picture, size), 1.0
    return quick_to_blit(pygame.transform.rotozoom(picture, -2 * angle_step, zoom))


def _with_alpha(picture: pygame.Surface) -> pygame.Surface:
    if picture.get_flags() & pygame.SRCALPHA and picture.get_bitsize() == 32:
        return picture
    copy = pygame.Surface(picture.get_size(), pygame.SRCALPHA, 32)
    copy.blit(picture, (0, 0))
    return copy
