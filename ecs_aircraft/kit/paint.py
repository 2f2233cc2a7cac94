"""The kit's colours, its sunlight, and smooth-edged polygons and lines. Colours are (red, green, blue), 0 to 255."""

import cmath
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
import pygame.gfxdraw
from numpy.typing import NDArray
from pymunk import Vec2d

Array = NDArray[np.floating[Any]]
"""A numpy array of floats."""
Vectors = NDArray[np.complex128]
"""A numpy array of points x + yj."""
Color = tuple[int, int, int]
"""Red, green and blue, each 0 to 255."""
Points = Sequence[Sequence[float]]
"""A list of (x, y)."""

SIZE = (1280, 720)
"""The size of window that everything is laid out for."""

WHITE = (246, 248, 250)
"""Text and needles."""
INK = (14, 26, 40)
"""Outlines, and the letters on key caps."""
GREY = (160, 178, 194)
"""Captions."""
YELLOW = (255, 200, 61)
"""Markers and highlights."""
RED = (238, 76, 64)
"""Danger."""
GREEN = (104, 220, 138)
"""The safe range of a dial or gauge."""
BLUE = (110, 200, 255)
"""Climb and rotor speed."""
SAND = (232, 214, 164)
"""Shores."""
GRASS = (116, 166, 86)
"""Level ground."""
SHALLOWS = (84, 196, 196)
"""Water near a shore."""
SEA = (22, 92, 142)
"""Deep water."""

SHADOW_OFFSET = np.array([0.56, 0.42])
"""Where the shadow of a point 1 m up falls: metres right and down the screen."""
SHADOW = (16, 30, 56, 78)
"""The colour of a shadow, with its alpha."""
MAX_COORDINATE = 30000
"""The furthest that a corner may be from the screen for `glaze`, whose coordinates are 16 bit."""
_TO_SUN = np.array([*-SHADOW_OFFSET, 1.0]) / np.hypot(np.hypot(*SHADOW_OFFSET), 1.0)


def clamp(value: float, low: float = -1.0, high: float = 1.0) -> float:
    """A value kept between two limits."""
    return max(low, min(high, value))


def as_complex(points: Array | Points) -> Vectors:
    """Points `[..., 2]` as x + yj."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def as_pairs(points: Vectors) -> Array:
    """Points x + yj as `[..., 2]`."""
    return np.ascontiguousarray(np.asarray(points)[..., None]).view(float)


def as_vec2d(point: complex) -> Vec2d:
    """One point x + yj as a `Vec2d`."""
    return Vec2d(point.real, point.imag)


def mix(a: Color, b: Color, share: float) -> Color:
    """The colour a share of the way from `a` to `b`."""
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


def sunlit(colors: Array, normals: Array) -> list[Color]:
    """The colours of faces that point along `normals`. Shade is a little blue, as under a clear sky."""
    light = (normals @ _TO_SUN)[:, None] / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    shaded = colors * ((0.70, 0.73, 0.80) + light * (0.37, 0.33, 0.24))
    return [(r, g, b) for r, g, b in shaded.clip(0, 255).astype(int).tolist()]


def thin_lines(surface: pygame.Surface, color: Color, closed: bool, points: Points) -> None:
    """Lines a pixel wide. They are smooth on a 32 bit surface; on others `aalines` can crash the process."""
    # On half of a split screen, `aalines` blends with the wrong pixels, as it takes the width for the pitch.
    is_safe = surface.get_bytesize() == 4 and surface.get_pitch() == 4 * surface.get_width()
    draw = pygame.draw.aalines if is_safe else pygame.draw.lines
    draw(surface, color, closed, points)


def fill(surface: pygame.Surface, color: Color, points: Points) -> None:
    """A polygon with smooth edges."""
    pygame.draw.polygon(surface, color, points)
    thin_lines(surface, color, True, points)


def quick_to_blit(picture: pygame.Surface) -> pygame.Surface:
    """Run-length encode a finished picture, so that SDL skips its clear parts and copies its solid ones."""
    picture.set_alpha(255, pygame.RLEACCEL)
    return picture


def glaze(surface: pygame.Surface, color: tuple[int, int, int, int], points: Points) -> None:
    """A see-through polygon."""
    pygame.gfxdraw.filled_polygon(surface, points, color)


def stroke(
    surface: pygame.Surface, color: Color, a: Sequence[float], b: Sequence[float], width: float
) -> None:
    """A line with smooth edges."""
    start, end = pygame.Vector2(a[0], a[1]), pygame.Vector2(b[0], b[1])
    if width < 1.6 or start == end:
        thin_lines(surface, color, False, (a[:2], b[:2]))
        return
    side = (end - start).normalize().rotate(90) * (width - 1) / 2
    fill(surface, color, [tuple(p) for p in (start + side, end + side, end - side, start - side)])


def mirrored(half: Sequence[complex]) -> tuple[complex, ...]:
    """A shape that is symmetrical about x, from the points x + yj along one side of it."""
    return (*half, *(complex(point).conjugate() for point in half[::-1]))


def turned(shape: Sequence[complex], at: Sequence[float], angle: float, size: float = 1.0) -> Points:
    """A shape of points x + yj, turned clockwise, enlarged and put at a place."""
    turn, (x, y) = cmath.rect(size, angle), at
    return [(x + (point * turn).real, y + (point * turn).imag) for point in shape]


def circle(
    centre: Sequence[float], radius: float, corners: int = 24, start: float = 0.0, sweep: float | None = None
) -> Array:
    """Points round a circle, or along an arc of it."""
    step = 2 * np.pi / corners if sweep is None else sweep / (corners - 1)
    return as_pairs(_unit_arc(corners, step) * cmath.rect(radius, start) + complex(*centre))


@lru_cache(maxsize=256)
def _unit_arc(corners: int, step: float) -> Vectors:
    return np.asarray(np.exp(1j * step * np.arange(corners)))


@lru_cache(maxsize=1024)
def puff(color: Color, radius: int, opacity: int) -> pygame.Surface:
    """A disc with a soft rim."""
    sprite = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA, 32)
    sprite.fill(color)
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


def ramp(values: Array, stops: Mapping[float, Color]) -> Array:
    """The colour of each value, blended between stops in rising order."""
    table = _ramp_table(tuple(stops.items()))
    index = ((values - min(stops)) * (255 / (max(stops) - min(stops)))).clip(0, 255).astype(np.uint8)
    return np.asarray(table.take(index, axis=0))


@lru_cache(maxsize=16)
def _ramp_table(stops: tuple[tuple[float, Color], ...]) -> NDArray[np.uint8]:
    places, colors = zip(*stops, strict=True)
    steps = np.linspace(places[0], places[-1], 256)
    bands = [np.interp(steps, places, band) for band in zip(*colors, strict=True)]
    return np.column_stack(bands).astype(np.uint8)


def blur(values: Array, radius: float) -> Array:
    """A grid with each value averaged over about `radius` samples each way."""
    reach = max(1, round(radius))
    for _ in range(4 if reach > 1 else 2):
        sums = values.take(np.arange(-reach - 1, len(values) + reach), axis=0, mode="clip").cumsum(axis=0)
        values = ((sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)).T
    return values
