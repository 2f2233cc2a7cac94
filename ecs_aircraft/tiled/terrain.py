"""The height of the ground, from a map's contour lines or from a greyscale image."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from ..components import Terrain
from .classes import TERRAIN
from .errors import LevelError, label, within
from .fields import normalize, wrong
from .images import open_image
from .level import LevelLayer, LevelObject
from .outlines import box_round
from .properties import metres, positive

Array = NDArray[np.float64]

MAX_SAMPLES = 4097 * 4097
# Without a `spacing`, the smallest contour gets this many samples across, as far as the limits below allow.
SAMPLES_PER_CONTOUR = 16
MIN_SAMPLES_ACROSS, MAX_SAMPLES_ACROSS = 256, 1024


class Contour(NamedTuple):
    """A closed outline, as (x, y) rows with the first repeated at the end, and the height along it."""

    points: Array
    height: float

    def area(self) -> float:
        """The area inside it."""
        x, y = (self.points - self.points[0]).T
        return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def is_terrain(source: LevelObject | LevelLayer) -> bool:
    """Whether an object or a layer has the class, and is of a kind that can give heights."""
    usable = source.type == "image" if isinstance(source, LevelLayer) else source.closed
    return usable and normalize(source.kind) == TERRAIN


def terrain_of(objects: Sequence[LevelObject], layers: Sequence[LevelLayer], scale: float) -> Terrain | None:
    """The map's terrain, if it has any. `scale` is the space's units to a map pixel."""
    contours, spacings = [], []
    from_image = None
    for item in filter(is_terrain, objects):
        with within(label(item.id, item.name)):
            if (height := metres(item.properties, "height")) is not None:
                contours.append(Contour(np.array([*item.outline, item.outline[0]]), height))
                if spacing := positive(item.properties, "spacing"):
                    spacings.append(spacing * scale)
    for layer in filter(is_terrain, layers):
        with within(f"layer {layer.name!r}"):
            if (height := metres(layer.properties, "height")) is not None:
                if contours or from_image:
                    raise LevelError("a map's terrain is either one image or outlines, and this map has more")
                from_image = _from_image(layer, height, scale)
    return _from_contours(contours, min(spacings, default=None)) if contours else from_image


def _from_image(layer: LevelLayer, white: float, scale: float) -> Terrain:
    sprite = next(layer.sprites())
    if sprite.picture.path is None:
        raise LevelError("it has no image")
    with open_image(sprite.picture.path) as image:
        if min(image.size) < 2 or image.width * image.height > MAX_SAMPLES:
            raise wrong("its image", f"at least 2 by 2, with at most {MAX_SAMPLES:,} pixels", image.size)
        is_deep = image.mode.startswith(("I", "F"))
        levels, top = (np.asarray(image), 65535) if is_deep else (np.asarray(image.convert("L")), 255)
    if levels.dtype.kind == "f" or not 0 <= levels.min() <= levels.max() <= top:
        raise LevelError("its image must have 8 or 16 bits for each grey level")

    spacing = (positive(layer.properties, "spacing") or 1) * scale
    heights = levels * (white / top)
    # A pixel's height is that of its middle. The image grows from its top left corner.
    corner = sprite.transform @ Vec2d(0, 0)
    if sprite.flip_y:
        heights, corner = heights[::-1], corner - (0, len(heights) * spacing)
    return Terrain(heights, corner + Vec2d(spacing, spacing) / 2, spacing)


def _from_contours(contours: list[Contour], spacing: float | None) -> Terrain:
    contours = sorted(contours, key=Contour.area, reverse=True)
    box = box_round([Vec2d(*point) for contour in contours for point in contour.points.tolist()])
    if spacing is None:
        across = max(box.right - box.left, box.top - box.bottom) or 1
        wanted = math.sqrt(contours[-1].area()) / SAMPLES_PER_CONTOUR
        spacing = min(max(wanted, across / MAX_SAMPLES_ACROSS), across / MIN_SAMPLES_ACROSS)
    # Samples lie half a step off the box, so never on a straight outer edge, and go round it with a ring of 0.
    columns, rows = (box.right - box.left) / spacing + 2, (box.top - box.bottom) / spacing + 2
    if columns * rows > MAX_SAMPLES:
        raise LevelError(f"its terrain would have more than {MAX_SAMPLES:,} samples; make spacing larger")
    xs = box.left + (np.arange(math.ceil(columns)) - 0.5) * spacing
    ys = box.bottom + (np.arange(math.ceil(rows)) - 0.5) * spacing

    # Smaller contours are painted over larger ones, so each sample ends with the innermost round it.
    owners = np.full((len(ys), len(xs)), -1)
    inner: dict[int, list[Contour]] = {}
    for index, contour in enumerate(contours):
        window, inside = _inside(contour, xs, ys)
        for outer in np.unique(owners[window][inside]).tolist():
            inner.setdefault(outer, []).append(contour)
        owners[window][inside] = index

    heights = np.array([*(contour.height for contour in contours), 0.0])[owners]
    for index in inner.keys() - {-1}:
        row, column = np.nonzero(owners == index)
        heights[row, column] = _between([contours[index], *inner[index]], xs[column], ys[row])
    return Terrain(heights, Vec2d(float(xs[0]), float(ys[0])), spacing)


def _inside(contour: Contour, xs: Array, ys: Array) -> tuple[tuple[slice, slice], NDArray[np.bool_]]:
    """The part of the grid round a contour, and which of its samples are inside by the even-odd rule."""
    (left, bottom), (right, top) = contour.points.min(axis=0), contour.points.max(axis=0)
    window = slice(*np.searchsorted(ys, [bottom, top])), slice(*np.searchsorted(xs, [left, right]))
    xs, ys = xs[window[1]], ys[window[0]]
    crossings = np.zeros((len(ys), len(xs) + 1), bool)
    for (x0, y0), (x1, y1) in pairwise(contour.points):
        rows = np.flatnonzero((y0 > ys) != (y1 > ys))
        crossings[rows, np.searchsorted(xs, x0 + (ys[rows] - y0) * (x1 - x0) / (y1 - y0))] ^= True
    return window, np.logical_xor.accumulate(crossings[:, :-1], axis=1)


def _between(contours: list[Contour], xs: Array, ys: Array) -> Array:
    """Heights weighted by inverse distance, which between two contours is an even slope."""
    points = xs + 1j * ys
    weighted, weights = np.zeros(len(points)), np.zeros(len(points))
    for contour in contours:
        squared = np.full(len(points), np.inf)
        for start, end in pairwise(contour.points @ [1, 1j]):
            # In these coordinates the edge runs along the real axis from 0.
            local = (points - start) * np.exp(-1j * np.angle(end - start))
            beyond = local.real - np.clip(local.real, 0, abs(end - start))
            np.minimum(squared, beyond**2 + local.imag**2, out=squared)
        weight = 1 / np.sqrt(squared + 1e-18)
        weighted += contour.height * weight
        weights += weight
    return weighted / weights
