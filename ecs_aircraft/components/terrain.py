"""Ground that is not flat."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Vectors, clamp, every, frozen
from ..core.watching import watched
from ..validation import POSITIVE
from .body import POINT

FEW_POINTS = 10
"""For up to this many points, plain Python is quicker than numpy."""


class _HeightGrid:
    def accept(self, label: str, value: Any) -> Floats:
        try:
            grid = np.array(value, float, order="C")
        except (TypeError, ValueError):
            raise TypeError(f"{label} must be rows of numbers, all of one length") from None
        if grid.ndim != 2 or min(grid.shape) < 2:
            raise ValueError(f"{label} must have at least 2 rows and 2 columns, got the shape {grid.shape}")
        if not (np.isfinite(grid).all() and grid.min() >= 0):
            row, column = np.argwhere(~(np.isfinite(grid) & (grid >= 0)))[0]
            raise ValueError(
                f"{label} must be 0 or more, got {grid[row, column]} in row {row}, column {column}"
            )
        return frozen(grid)


def _complex(points: ArrayLike) -> Vectors:
    given = np.asarray(points)
    if given.dtype.kind != "c" and given.shape[-1:] == (2,):  # each pair would be read as two points
        raise TypeError("Terrain takes points as complex numbers, not (x, y) pairs: pass complex(x, y)")
    return np.asarray(given, complex)


@watched()
@dataclass(slots=True, eq=False)
class Terrain:
    """Hills: a grid of ground heights, bilinear between its points and 0 outside it. A world has at most one."""

    heights: Annotated[Any, _HeightGrid()]
    """`heights[row, column]` is the ground at `origin + (column, row) × spacing`, m. It is kept as a read-only
    numpy array; assign a changed copy to reshape the ground."""
    origin: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """In the space's units."""
    spacing: Annotated[float, POSITIVE] = 1.0
    """Between the grid's points, in the space's units."""

    def height_at(self, points: ArrayLike) -> Floats:
        """The ground's height at each of some points, given as complex numbers x + yj in the space's units."""
        points = _complex(points)
        if points.size <= FEW_POINTS:
            return np.array(self._heights_one_by_one(points.ravel().tolist())).reshape(points.shape)
        (low, along_x, along_y, twist), x, y = self._cells(points)
        heights: Floats = low + along_x * x + (along_y + twist * x) * y
        return heights

    def slope_at(self, points: ArrayLike) -> Vectors:
        """The metres that the ground rises for each unit along x (the real part) and along y (the imaginary)."""
        (_, along_x, along_y, twist), x, y = self._cells(points)
        return np.asarray((along_x + twist * y + 1j * (along_y + twist * x)) / self.spacing, complex)

    def _heights_one_by_one(self, points: list[complex]) -> list[float]:
        """The same sums as `_cells` and `height_at`, to the last bit."""
        grid, origin, scale, heights = self.heights, complex(*self.origin), 1 / self.spacing, []
        rows, columns = grid.shape
        for point in points:
            place = (point - origin) * scale
            if not (0 <= place.real <= columns - 1 and 0 <= place.imag <= rows - 1):
                heights.append(0.0)
                continue
            column, row = min(int(place.real), columns - 2), min(int(place.imag), rows - 2)
            (a, b), (c, d) = grid[row : row + 2, column : column + 2].tolist()
            x, y = place.real - column, place.imag - row
            heights.append(a + (b - a) * x + (c - a + (d - c - b + a) * x) * y)
        return heights

    def _cells(self, points: ArrayLike) -> tuple[tuple[Floats, Floats, Floats, Floats], Floats, Floats]:
        """The four bilinear coefficients of each point's cell, and the point's x and y in that cell, 0 to 1."""
        grid, place = self.heights, (_complex(points) - complex(*self.origin)) * (1 / self.spacing)
        rows, columns = grid.shape
        x, y = clamp(place.real, 0, columns - 1), clamp(place.imag, 0, rows - 1)
        inside = (x == place.real) & (y == place.imag)
        column, row = np.fmin(x, columns - 2).astype(np.intp), np.fmin(y, rows - 2).astype(np.intp)
        corner = row * columns + column
        corners = grid.take(np.add.outer((0, 1, columns, columns + 1), corner))
        a, b, c, d = corners if every(inside) else corners * inside
        return (a, b - a, c - a, d - c - b + a), x - column, y - row
