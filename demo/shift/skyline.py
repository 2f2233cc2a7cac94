"""How high one must fly, and which way round is best."""

import cmath

import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from ..game.chart import Chart, roof
from ..game.geometry import box_round
from ..game.woods import TREE_HEIGHT

# Metres: the size of a cell, and how far round an obstacle counts as part of it.
CELL, MARGIN = 8.0, 16.0
# A metre of climb takes as long as this many metres of level flight.
CLIMB_COST = 9.0
# Ways round are tried at these angles to the straight line, and rejoin it from a point this far off.
DETOURS, DETOUR_LENGTH = np.radians([0, -15, 15, -30, 30, -50, 50, -75, 75]), 260.0
Points = NDArray[np.complex128]


class Skyline:
    """The top of everything, on a grid."""

    def __init__(self, chart: Chart) -> None:
        left, top, right, bottom = chart.bounds
        self._origin = complex(left, top)
        xs, ys = np.arange(left, right + CELL, CELL), np.arange(top, bottom + CELL, CELL)
        points, terrain = xs[None, :] + 1j * ys[:, None], chart.level.terrain
        self._tops = terrain.height_at(points.ravel()).reshape(points.shape) if terrain else 0 * points.real
        for item in chart.buildings:
            x0, y0, x1, y1 = box_round(item.outline)
            rows = slice(*np.searchsorted(ys, (y0 - MARGIN, y1 + MARGIN)))
            columns = slice(*np.searchsorted(xs, (x0 - MARGIN, x1 + MARGIN)))
            self._tops[rows, columns] = np.maximum(self._tops[rows, columns], roof(item))
        self._tops = np.maximum(self._tops, TREE_HEIGHT)

    def along(self, start: Vec2d, end: Vec2d) -> NDArray[np.float64]:
        """The heights on a line, a `CELL` apart."""
        count = int(abs(end - start) / CELL) + 2
        return self._at(np.linspace(complex(*start), complex(*end), count))

    def way(self, start: Vec2d, height: float, heading: float, end: Vec2d) -> tuple[Vec2d, float]:
        """The point to fly at, and the highest thing between here and the end by way of it."""
        here, there = complex(*start), complex(*end)
        distance = abs(there - here)
        vias = here + cmath.rect(min(distance / 2, DETOUR_LENGTH), cmath.phase(there - here)) * np.exp(1j * DETOURS)
        out = np.linspace(here, vias, int(DETOUR_LENGTH / CELL), axis=1)
        points = np.concatenate([out, np.linspace(vias, there, int(distance / CELL) + 2, axis=1)], axis=1)
        tops = self._at(points).max(axis=1)
        # Turning costs a little too, so that the advice does not flit between two ways that are as good.
        turning = np.abs(np.angle((vias - here) * cmath.rect(1, -heading))) * min(distance / 20, 20)
        cost = np.abs(vias - here) + np.abs(there - vias) + CLIMB_COST * np.maximum(tops + 10 - height, 0)
        best = int((cost + turning + 25 * (DETOURS != 0)).argmin())
        return Vec2d(vias[best].real, vias[best].imag) if best else end, float(tops[best])

    def _at(self, points: Points) -> NDArray[np.float64]:
        cells, (rows, columns) = (points - self._origin) / CELL, self._tops.shape
        row, column = cells.imag.round().clip(0, rows - 1), cells.real.round().clip(0, columns - 1)
        tops: NDArray[np.float64] = self._tops[row.astype(int), column.astype(int)]
        return tops
