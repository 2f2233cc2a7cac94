"""Finds the contour line at a height, and hatching for the ground above it."""

import math

import numpy as np

import ecs_aircraft as air

from ...camera import Camera
from ...paint import Array, Vectors
from ..ground.perspective import terrain_key

# The ground is sampled on a grid, from this many pixels apart to twice as many.
SAMPLE_PIXELS = 8
# The grid's edges are rounded to this many samples, so that it seldom changes.
BLOCK = 16
# Every so many diagonals of the grid are hatched.
HATCH_EVERY = 3
# A cell's corners in order round it, as x + yj.
_CORNERS = np.array([0, 1, 1 + 1j, 1j])


class HighGround:
    def __init__(self) -> None:
        self._key: object = None
        self._heights, self._highest = np.zeros((0, 0)), 0.0

    def lines(self, camera: Camera, terrain: air.Terrain, height: float) -> tuple[Vectors, Vectors] | None:
        """The ends `[n, 2]` of the contour's pieces and of the hatching, or None if no ground in view is so high."""
        step = 2.0 ** math.ceil(math.log2(SAMPLE_PIXELS * camera.sim.units_per_meter / camera.zoom))
        left, bottom, right, top = (math.floor(edge / step / BLOCK) * BLOCK for edge in camera.view)
        if (key := (terrain_key(terrain), step, left, bottom, right, top)) != self._key:
            xs, ys = np.arange(left - 1, right + BLOCK + 2), np.arange(bottom - 1, top + BLOCK + 2)
            self._key, self._heights = key, terrain.height_at((xs + 1j * ys[:, None]) * step)
            # A rim of low ground, just out of view, closes every line.
            self._heights[[0, -1]] = self._heights[:, [0, -1]] = 0
            self._highest = self._heights.max()
        if self._highest <= height:
            return None
        over, corner = self._heights - height, complex(left - 1, bottom - 1)
        return (_contour(over) + corner) * step, (_hatching(over, left + bottom) + corner) * step


def _contour(over: Array) -> Vectors:
    """Marching squares: in each cell, join the places where its sides cross 0."""
    high = (over > 0).view(np.uint8)
    rows, columns = ((high[:-1, :-1] + high[:-1, 1:] + high[1:, 1:] + high[1:, :-1]) & 3).nonzero()
    here = over[np.add.outer(rows, (0, 0, 1, 1)), np.add.outer(columns, (0, 1, 1, 0))]
    there = here[:, [1, 2, 3, 0]]
    cell, side = ((here > 0) != (there > 0)).nonzero()
    share = here[cell, side] / (here[cell, side] - there[cell, side])
    ends = (columns + 1j * rows)[cell] + _CORNERS[side] + (_CORNERS[(side + 1) % 4] - _CORNERS[side]) * share
    return np.asarray(ends.reshape(-1, 2))


def _hatching(over: Array, first_diagonal: int) -> Vectors:
    """Along a diagonal, the crossings of 0 go in and out by turns."""
    here, there = over[:-1, 1:], over[1:, :-1]
    rows, columns = ((here > 0) != (there > 0)).nonzero()
    wanted = ((rows + columns + first_diagonal) % HATCH_EVERY == 0).nonzero()[0]
    wanted = wanted[(rows + columns)[wanted].argsort(kind="stable")]
    rows, columns = rows[wanted], columns[wanted]
    share = here[rows, columns] / (here[rows, columns] - there[rows, columns])
    return np.asarray((columns + 1 - share + 1j * (rows + share)).reshape(-1, 2))
