"""Paints many polygons at once, with as little work for each as can be."""

from collections.abc import Callable, Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from ecs_aircraft.kit.paint import Array, Color

Indices = NDArray[np.intp]


class Mesh:
    """Polygons run clockwise on the screen when they face the camera. One of two corners is a hairline."""

    def __init__(
        self,
        polygons: Sequence[Sequence[Sequence[float]]],
        colors: Sequence[Color],
        smooth: Sequence[bool] | None = None,
    ) -> None:
        self._colors = colors
        self._sizes = np.array([len(polygon) for polygon in polygons], dtype=int)
        self._starts = self._sizes.cumsum() - self._sizes
        self._corners = np.array([corner for polygon in polygons for corner in polygon], dtype=float)
        self._smooth = np.ones(len(polygons), bool) if smooth is None else np.array(smooth, bool)

    def boxes(self) -> tuple[Array, Array]:
        """The least and the greatest corner of each polygon."""
        if not len(self._starts):
            return np.zeros((0, 2)), np.zeros((0, 2))
        return np.minimum.reduceat(self._corners, self._starts), np.maximum.reduceat(
            self._corners, self._starts
        )

    def draw(
        self,
        screen: pygame.Surface,
        chosen: Indices,
        project: Callable[[Array], Array],
        least: float,
        smooth: bool = True,
    ) -> None:
        """Paint the chosen polygons in the order given, but none of under `least` square pixels."""
        if not len(chosen):
            return
        sizes = self._sizes[chosen]
        ends = sizes.cumsum()
        starts, index = ends - sizes, np.arange(ends[-1])
        pixels = project(self._corners[index + (self._starts[chosen] - starts).repeat(sizes)])
        index += 1
        index[ends - 1] = starts
        (x, y), (next_x, next_y) = pixels.T, pixels[index].T
        shown = (np.add.reduceat(x * next_y - y * next_x, starts) > 2 * least) | (sizes == 2)
        # Smoothing costs more than filling, and a level, upright or short edge has few steps to smooth.
        across, down = np.abs(next_x - x), np.abs(next_y - y)
        stepped = (
            (np.minimum(across, down) > 0.5)
            & (across + down > 14)
            & (self._smooth[chosen] & smooth).repeat(sizes)
        )
        steps = np.add.reduceat(stepped, starts, dtype=int)[shown].tolist()
        kept, sizes = shown.repeat(sizes), sizes[shown]
        points = list(zip(x[kept].tolist(), y[kept].tolist(), strict=True))
        is_stepped, end = stepped[kept].tolist(), 0
        for face, size, count in zip(chosen[shown].tolist(), sizes.tolist(), steps, strict=True):
            start, end = end, end + size
            color, corners = self._colors[face], points[start:end]
            if size == 2:
                (pygame.draw.aaline if count else pygame.draw.line)(screen, color, corners[0], corners[1])
                continue
            pygame.draw.polygon(screen, color, corners)
            if count > 2:
                pygame.draw.aalines(screen, color, True, corners)
            elif count:
                for i in range(size):
                    if is_stepped[start + i - 1 if i else end - 1]:
                        pygame.draw.aaline(screen, color, corners[i - 1], corners[i])
