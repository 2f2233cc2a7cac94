"""Finds the roofs that reach a height."""

import cmath
import math
from collections.abc import Collection, Iterator

import esper
import numpy as np
import pymunk

import ecs_aircraft as air

from ...camera import Camera
from ...paint import MAX_COORDINATE, as_pairs
from ..appearance import appearance_of
from ..solids.blocks import UNLIMITED_HEIGHT
from ..solids.pieces import Pieces, roofs_above_ground

# The space is searched once in this many frames, and this many pixels beyond the view.
SEARCH_FRAMES, MARGIN = 20, 100


class HighRoofs:
    """A body with an `Obstacle` has a roof. One with no height of its own is in the way at every height."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim, self._pieces = sim, Pieces()
        self._box, self._frames_left = pymunk.BB(), 0
        self._near: list[tuple[pymunk.Shape, air.Obstacle | None]] = []

    def find(
        self, camera: Camera, terrain: air.Terrain | None, height: float, skip: Collection[int]
    ) -> Iterator[tuple[list[list[float]], list[bool]]]:
        """For each convex piece: the pixels of its corners, and which of its edges are on the outside."""
        self._frames_left -= 1
        if self._frames_left < 0 or not self._box.contains(camera.view):
            self._search(camera, skip)
        high = [
            (self._pieces[shape], shape.body, roof.height if roof else math.nan)
            for shape, roof in self._near
            if (not roof or roof.height > height) and shape.space and shape.body and not shape.sensor
        ]
        if not high:
            return
        pieces, bodies, heights = zip(*high, strict=True)
        poses = {body: self._pose(body) for body in set(bodies)}
        places, turns = np.array([poses[body] for body in bodies]).T
        middles = np.array([piece.middle for piece in pieces]) * turns + places
        unlimited = UNLIMITED_HEIGHT + (terrain.height_at(middles) if terrain else 0)
        above = roofs_above_ground(camera, terrain, middles, np.where(np.isnan(heights), unlimited, heights))
        counts = [len(piece.outline) for piece in pieces]
        points = np.concatenate([piece.outline for piece in pieces]) * turns.repeat(counts)
        pixels, _ = camera.project_above(points + places.repeat(counts), above.repeat(counts))
        corners = as_pairs(pixels).clip(-MAX_COORDINATE, MAX_COORDINATE)
        starts = np.cumsum([0, *counts[:-1]])
        least, most = np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)
        for index in np.flatnonzero(((most >= 0) & (least <= camera.size)).all(axis=1)).tolist():
            yield corners[starts[index] : starts[index] + counts[index]].tolist(), pieces[index].rim

    def _pose(self, body: pymunk.Body) -> tuple[complex, complex]:
        """Where a body is drawn, and its turn."""
        lag = self._sim.time - self._sim.drawn_time
        angle = body.angle - body.angular_velocity * lag
        return complex(*body.position) - complex(*body.velocity) * lag, cmath.rect(1, angle)

    def _search(self, camera: Camera, skip: Collection[int]) -> None:
        (left, bottom, right, top), reach = camera.view, MARGIN * self._sim.units_per_meter / camera.zoom
        self._box = pymunk.BB(left - reach, bottom - reach, right + reach, top + reach)
        self._near, self._frames_left = [], SEARCH_FRAMES
        flying = set(self._sim.table(air.RigidBody, self._sim.table(air.Altitude).entities)["body"].tolist())
        for shape in self._sim.space.bb_query(self._box, pymunk.ShapeFilter()):
            if shape.body in flying or (entity := self._sim.entity_of(shape) or 0) in skip:
                continue
            if appearance_of(entity).opacity:
                self._near.append((shape, esper.try_component(entity, air.Obstacle)))
