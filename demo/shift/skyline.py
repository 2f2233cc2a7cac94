"""How high one must fly, and which way round is best."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from ..game.chart import Chart, roof
from ..game.geometry import box_round
from ..game.woods import TREE_HEIGHT

# Metres: the size of a cell, and how far round an obstacle counts as part of it.
CELL, MARGIN = 8.0, 16.0
# Boats move, so the whole sea counts as this high, m.
SHIPS = 8.0
# A metre of climb takes as long as this many metres of level flight.
CLIMB_COST = 9.0
# Where ways round are tried: shares of the straight line, along it and to its side.
DETOURS = (
    np.array([[0.15], [0.35], [0.6], [0.85]])
    + 1j * np.array([-0.5, -0.3, -0.15, -0.06, 0.06, 0.15, 0.3, 0.5])
).ravel()
# Metres: how near a detour's point counts as passed, and how much a new detour must save.
PASSED, LOYALTY = 50.0, 120.0
Points = NDArray[np.complexfloating[Any, Any]]


class Skyline:
    """The top of everything, on a grid."""

    def __init__(self, chart: Chart) -> None:
        left, top, right, bottom = chart.bounds
        self._origin = complex(left, top)
        xs, ys = np.arange(left, right + CELL, CELL), np.arange(top, bottom + CELL, CELL)
        points, terrain = xs[None, :] + 1j * ys[:, None], chart.level.terrain
        self._tops = terrain.height_at(points.ravel()).reshape(points.shape) if terrain else 0 * points.real
        # A cliff counts a cell wider than it is, for the rotor's sake.
        ground = np.max([np.roll(self._tops, step, axis) for step in (-1, 0, 1) for axis in (0, 1)], axis=0)
        self._tops = ground.copy()
        for item in (*chart.buildings, *chart.areas("forest")):
            x0, y0, x1, y1 = box_round(item.outline)
            rows = slice(*np.searchsorted(ys, (y0 - MARGIN, y1 + MARGIN)))
            columns = slice(*np.searchsorted(xs, (x0 - MARGIN, x1 + MARGIN)))
            peak = ground[rows, columns] + TREE_HEIGHT if item.kind == "forest" else roof(item)
            self._tops[rows, columns] = np.maximum(self._tops[rows, columns], peak)
        self._tops = np.maximum(self._tops, SHIPS)

    def along(self, start: Vec2d, end: Vec2d) -> NDArray[np.float64]:
        """The heights on a line, a `CELL` apart."""
        count = int(abs(end - start) / CELL) + 2
        return self._at(np.linspace(complex(*start), complex(*end), count))

    def detour(self, start: Vec2d, height: float, end: Vec2d, current: Vec2d | None) -> Vec2d | None:
        """A point to fly by that saves a climb, if there is one. `current` is the one that is being flown to."""
        here, there = complex(*start), complex(*end)
        kept = complex(*current) if current and abs(current - start) > PASSED else (here + there) / 2
        vias = np.concatenate([[(here + there) / 2, kept], here + (there - here) * DETOURS])
        count = int(abs(there - here) / CELL) + 2
        legs = np.linspace(here, vias, count, axis=1), np.linspace(vias, there, count, axis=1)
        climb = np.maximum(self._at(np.concatenate(legs, axis=1)).max(axis=1) + 10 - height, 0)
        cost = np.abs(vias - here) + np.abs(there - vias) + CLIMB_COST * climb
        # A new way must be clearly better, or the advice would flit between two that are as good.
        cost[2:] += np.where(np.abs(vias[2:] - here) > 2 * PASSED, LOYALTY, np.inf)
        via = complex(vias[int(cost.argmin())])
        return None if via == vias[0] else Vec2d(via.real, via.imag)

    def _at(self, points: Points) -> NDArray[np.float64]:
        cells, (rows, columns) = (points - self._origin) / CELL, self._tops.shape
        row, column = cells.imag.round().clip(0, rows - 1), cells.real.round().clip(0, columns - 1)
        tops: NDArray[np.float64] = self._tops[row.astype(int), column.astype(int)]
        return tops
