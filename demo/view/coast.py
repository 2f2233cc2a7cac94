"""Beaches, and the surf that runs up them."""

import math
from dataclasses import dataclass

import numpy as np
import pygame

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import SAND, WHITE, Array, mix

from ..game.chart import Chart
from ..game.geometry import Outline, area, clockwise

# Metres between the points of a drawn shore, and points to a piece that is drawn or skipped as one.
STEP = 7.0
PIECE = 8
MOST_POINTS = 2000
WET_SAND = (206, 194, 150)
TURF = (104, 146, 78)
FOAM = (226, 246, 244)


@dataclass
class _Shore:
    points: Array
    seaward: Array
    beach: Array
    """The width of the sand at each point."""
    is_island: bool


class Coast:
    def __init__(self, chart: Chart) -> None:
        self._all_land = not chart.land
        self._shores = [_shore(item.outline, True) for item in chart.land]
        self._shores += [_shore(item.outline, False) for item in chart.areas("water")]
        self._low = np.array([shore.points.min(axis=0) for shore in self._shores]).reshape(-1, 2)
        self._high = np.array([shore.points.max(axis=0) for shore in self._shores]).reshape(-1, 2)
        pieces = [
            np.column_stack([shore.points, shore.seaward, shore.beach]).take(
                range(start, start + PIECE + 1), axis=0, mode="wrap"
            )
            for shore in self._shores
            for start in range(0, len(shore.points), PIECE)
        ]
        self._pieces = np.array(pieces).reshape(-1, PIECE + 1, 5)
        self._corners = self._pieces[..., :2].min(axis=1), self._pieces[..., :2].max(axis=1)

    def draw(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        stride = 1 if camera.scale > 4 * camera.unit else 2
        pieces = self._pieces[camera.sees(*self._corners, margin=20), ::stride]
        if not len(pieces):
            return
        x, y, beach = pieces[..., 0], pieces[..., 1], pieces[..., 4]
        wobble = np.sin(x / 17 + y / 23 + time * 0.7) + np.sin(x / 41 - y / 13 - time * 0.5)
        wash, phase = math.sin(time * math.tau / 5) * 0.6 + wobble * 0.45, time / 5 % 1
        metres_out = np.array(
            [2 + (1 - phase) * (14 + wobble * 2.5), 2 + wash, wash / 2 - 0.4, -beach / 4, -beach]
        )
        lines = camera.flat(pieces[..., :2] + pieces[..., 2:4] * metres_out[..., None]).swapaxes(0, 1)
        swell_color = mix((56, 174, 190), FOAM, math.sin(phase * math.pi / 2) ** 2 * 0.8)
        for swell, surf, waterline, tide_mark, turf in lines.tolist():
            pygame.draw.aalines(screen, swell_color, False, swell)
            pygame.draw.polygon(screen, FOAM, surf + waterline[::-1])
            pygame.draw.polygon(screen, WET_SAND, waterline + tide_mark[::-1])
            pygame.draw.polygon(screen, SAND, tide_mark + turf[::-1])
            pygame.draw.aalines(screen, WHITE, False, surf)
            pygame.draw.aalines(screen, TURF, False, turf)

    def black_out_land(self, surface: pygame.Surface, camera: Camera, shrink: int) -> None:
        """Leave only the water's part of a picture that is `shrink` times smaller than the screen."""
        shores = [self._shores[i] for i in np.flatnonzero(camera.sees(self._low, self._high))]
        lakes = [_clipped(shore, camera) for shore in shores if not shore.is_island]
        # One polygon, with a seam out to each lake and back, leaves the lakes as holes in the land.
        holes = [point for lake in lakes if lake for point in (*lake, lake[0], [-9.0, -9.0])]
        width, height = camera.size
        whole = [[-9.0, -9.0], [width + 9, -9], [width + 9, height + 9], [-9, height + 9]]
        islands = [whole] if self._all_land else [_clipped(s, camera) for s in shores if s.is_island]
        outline = [point for land in islands if land for point in (*land, land[0], [-9.0, -9.0])] + holes
        if len(outline) > 2:
            pygame.draw.polygon(surface, (0, 0, 0), (np.array(outline) / shrink).tolist())


def _clipped(shore: _Shore, camera: Camera) -> list[list[float]]:
    """A coarse outline on the screen, less the runs of points that lie off the same side of it."""
    pixels = camera.flat((shore.points - shore.seaward * 4)[::4])
    side = (pixels > camera.size).astype(int) - (pixels < 0)
    code = side[:, 0] * 3 + side[:, 1]
    kept = (code == 0) | (code != np.roll(code, 1)) | (code != np.roll(code, -1))
    return list(pixels[kept].clip(-200, np.add(camera.size, 200)).tolist())


def _shore(outline: Outline, is_island: bool) -> _Shore:
    corners = clockwise(outline)
    ring = np.array([*corners, corners[0]])
    along = np.concatenate([[0], np.hypot(*np.diff(ring, axis=0).T).cumsum()])
    count = PIECE * math.ceil(min(max(along[-1], 1) / STEP, MOST_POINTS) / PIECE)
    stations = np.linspace(0, along[-1], count, endpoint=False)
    points = _smooth(np.column_stack([np.interp(stations, along, axis) for axis in ring.T]), 2)
    tangent = _smooth(np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0), 6)
    outward = tangent[:, ::-1] * (1, -1) / np.maximum(np.hypot(*tangent.T), 1e-9)[:, None]
    x, y = points.T
    beach = 17 + 4 * np.sin(x / 67 + y / 45) + 2 * np.sin(x / 23 - y / 29)
    if is_island:
        return _Shore(points, outward, np.minimum(beach, abs(area(outline)) / max(along[-1], 1)), True)
    return _Shore(points, -outward, beach, False)


def _smooth(ring: Array, passes: int) -> Array:
    for _ in range(passes):
        ring = (np.roll(ring, 1, axis=0) + 2 * ring + np.roll(ring, -1, axis=0)) / 4
    return ring
