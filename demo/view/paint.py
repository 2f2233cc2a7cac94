"""Colours, the sun, and the few strokes that all the art is made of."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
import pygame.gfxdraw
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Colour = tuple[int, int, int]
Points = Sequence[Sequence[float]]

WHITE = (246, 248, 250)
INK = (14, 26, 40)
GREY = (160, 178, 194)
YELLOW = (255, 200, 61)
RED = (238, 76, 64)
GREEN = (104, 220, 138)
BLUE = (110, 200, 255)
SAND = (232, 214, 164)
GRASS = (116, 166, 86)
SHALLOWS = (84, 196, 196)
SEA = (22, 92, 142)

# Where the shadow of a point 1 m up falls.
SHADOW_OFFSET = np.array([0.56, 0.42])
SHADOW = (16, 30, 56, 78)
_TO_SUN = np.array([*-SHADOW_OFFSET, 1.0]) / np.hypot(np.hypot(*SHADOW_OFFSET), 1.0)


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def sunlit(colours: Array, normals: Array) -> list[Colour]:
    """The colours of faces that point along `normals`. Shade is a little blue, as under a clear sky."""
    light = (normals @ _TO_SUN)[:, None] / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    shaded = colours * ((0.70, 0.73, 0.80) + light * (0.37, 0.33, 0.24))
    return [(r, g, b) for r, g, b in shaded.clip(0, 255).astype(int).tolist()]


def fill(surface: pygame.Surface, colour: Colour, points: Points) -> None:
    """A polygon with smooth edges."""
    pygame.draw.polygon(surface, colour, points)
    pygame.draw.aalines(surface, colour, True, points)


def glaze(surface: pygame.Surface, colour: tuple[int, int, int, int], points: Points) -> None:
    """A see-through polygon."""
    pygame.gfxdraw.filled_polygon(surface, points, colour)


def stroke(
    surface: pygame.Surface, colour: Colour, a: Sequence[float], b: Sequence[float], width: float
) -> None:
    """A line with smooth edges."""
    start, end = pygame.Vector2(a[0], a[1]), pygame.Vector2(b[0], b[1])
    if width < 1.6 or start == end:
        pygame.draw.aaline(surface, colour, start, end)
        return
    side = (end - start).normalize().rotate(90) * (width - 1) / 2
    fill(surface, colour, [tuple(p) for p in (start + side, end + side, end - side, start - side)])


def circle(
    centre: Sequence[float], radius: float, corners: int = 24, start: float = 0.0, sweep: float | None = None
) -> Array:
    """Points round a circle, or along an arc of it."""
    angles = start + np.arange(corners) * (sweep / (corners - 1) if sweep else 2 * np.pi / corners)
    return np.asarray((np.exp(1j * angles) * radius + complex(*centre)).view(float).reshape(-1, 2))


@lru_cache(maxsize=1024)
def puff(colour: Colour, radius: int, opacity: int) -> pygame.Surface:
    """A disc with a soft rim."""
    sprite = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    sprite.fill(colour)
    axis = (np.arange(2 * radius, dtype=np.float32) + 0.5) / radius - 1
    pygame.surfarray.pixels_alpha(sprite)[:] = ((1 - axis**2 - axis[:, None] ** 2) * 1.7).clip(0, 1) * opacity
    return sprite


def noise(shape: tuple[int, int], cell: float, seed: int) -> Array:
    """Smooth noise from −1 to 1, with features about `cell` samples across. It tiles."""
    counts = [max(2, round(size / cell)) for size in shape]
    values: Array = np.random.default_rng(seed).uniform(-1, 1, counts).astype(np.float32)
    for size, count in zip(shape, counts, strict=True):
        share, index = np.modf(np.arange(size, dtype=np.float32) * count / size)
        share = (share * share * (3 - 2 * share))[:, None]
        rows = index.astype(int)
        values = (values[rows] * (1 - share) + values[(rows + 1) % count] * share).T
    return values
