"""Heights above the ground, for the camera's perspective.

Hills are drawn as a flat, shaded map. So perspective uses the height above the terrain, not above the sea.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import ecs_aircraft as air

from ...paint import Array, Vectors

# Cliffs are smoothed to this slope. Otherwise an aircraft would jump on the screen as it crossed one.
STEEPEST = 0.7


def terrain_key(terrain: air.Terrain | None) -> object:
    """A cache key that changes with the terrain."""
    # The grid is compared by its id, which comes first. Holding it keeps that id from being used again.
    return terrain and (id(terrain.heights), terrain.origin, terrain.spacing, terrain.heights)


class PerspectiveGround:
    """Turns heights above the sea into the heights above the ground that the camera draws."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim = sim
        self._key: object = None
        self._surface: air.Terrain | None = None

    def update(self) -> None:
        terrain = self._sim.table(air.Terrain).single()
        if (key := terrain_key(terrain)) != self._key:
            self._key = key
            self._surface = terrain and _without_cliffs(terrain, self._sim.units_per_meter)

    def height_above(self, position: Sequence[float], height: float) -> float:
        if self._surface is None or not height:
            return height
        return max(height - float(self._surface.height_at(complex(*position))), 0.0)

    def heights_above(self, points: Vectors, heights: ArrayLike) -> Array:
        ground = np.zeros(points.shape) if self._surface is None else self._surface.height_at(points)
        return np.maximum(np.subtract(heights, ground), 0.0)


def with_ramps(heights: Array, rise: float) -> Array:
    """A grid of heights, raised at the foot of each cliff until no step to a neighbour is more than `rise`."""
    for _ in range(4):
        ramp = np.arange(len(heights))[:, None] * rise
        heights = np.rot90(np.maximum.accumulate(heights + ramp) - ramp)
    return heights


def _without_cliffs(terrain: air.Terrain, units_per_meter: float) -> air.Terrain:
    """The lowest surface that is nowhere under the terrain, and nowhere steeper than `STEEPEST`."""
    rise = STEEPEST * terrain.spacing / units_per_meter
    margin = min(int(terrain.heights.max() / rise) + 1, 256)
    heights = with_ramps(np.pad(terrain.heights, margin), rise)
    x, y = terrain.origin
    reach = margin * terrain.spacing
    return air.Terrain(heights.clip(0), (x - reach, y - reach), terrain.spacing)
