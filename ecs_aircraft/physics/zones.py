"""Which bodies are in, near, or have just passed through which zones."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Flags, Floats, Ints, Vectors, find
from .bodies import Bodies
from .boxes import Boxes, Neighbours
from .convex import POINT, Convexes, gap, touch
from .heights import LEVEL
from .proximity import ROOM_METERS, ROOM_SECONDS, Proximity
from .sweeps import Leg
from .zone_shapes import ZoneShapes

CLEARANCE = 1.0
"""A body has left a zone when it is this far clear, m."""

_Path = tuple[Vectors, Vectors, Floats]
Visit = tuple[int, int]
"""A RigidBody's row and a BoundaryZone's."""


class Zones:
    def __init__(self, bodies: Bodies, proximity: Proximity) -> None:
        self._bodies, self._proximity = bodies, proximity
        self._neighbours = Neighbours()
        self.shapes = ZoneShapes()

    def survey(self, legs: Iterable[Leg], height: Floats, ceiling: Floats) -> tuple[set[Visit], set[Visit]]:
        """The visits that touched a zone on the way or touch it now, and those that are not now clear of it."""
        bodies, proximity, shapes = self._bodies, self._proximity, self.shapes
        shapes.follow()
        movers, clearance = bodies.movers, CLEARANCE * bodies.units_per_meter
        paths = [self._path(leg) for leg in legs]
        here = proximity.pivots()
        away = np.zeros(len(here))  # the furthest that any point of a body has been from where it is now
        for start, travel, angle in paths:
            moved = np.maximum(np.abs(start - here), np.abs(start + travel - here))
            away = np.maximum(away, moved + np.abs(angle - bodies.angle) * proximity.swing)
        boxes = Boxes.round(here[movers], (proximity.reach + away + clearance)[movers])
        room = np.abs(bodies.velocity[movers]) * ROOM_SECONDS + ROOM_METERS * bodies.units_per_meter
        near, pieces = self._neighbours.pairs(boxes, shapes.boxes, room, 0.0)
        rows = movers[near]
        above = height[rows] - ceiling[shapes.zone[pieces]]
        low = above < CLEARANCE
        if not np.count_nonzero(low):
            return set(), set()
        rows, pieces, under = rows[low], pieces[low], above[low] <= LEVEL
        theirs = Convexes.of([shapes.outlines[piece] for piece in pieces.tolist()])
        theirs = theirs.placed(shapes.position[pieces], shapes.angle[pieces])

        # Most are well inside or well outside, which their centres show.
        distance, reach = gap(Convexes.dots(here[rows]), theirs), proximity.reach[rows]
        close = distance < -reach
        touched = close & under
        k = np.flatnonzero(~close & (distance < reach + away[rows] + clearance))
        if len(k):
            touched[k], close[k] = self._test(rows[k], theirs.take(k), under[k], paths, away)
        zones = shapes.zone[pieces]
        return _visits(rows[touched], zones[touched]), _visits(rows[close], zones[close])

    def _path(self, leg: Leg) -> _Path:
        """A leg's start, travel and angle by today's rows. A body added or reposed since has gone nowhere."""
        bodies = self._bodies
        if leg.lives is bodies.lives:
            return leg.start, leg.travel, leg.angle
        rows = find(leg.entities, bodies.entities)
        same = np.append(leg.lives, 0)[rows] == bodies.lives
        start, travel, angle = (
            self._proximity.pivots().copy(),
            np.zeros(len(rows), complex),
            bodies.angle.copy(),
        )
        start[same], travel[same], angle[same] = (
            each[rows[same]] for each in (leg.start, leg.travel, leg.angle)
        )
        return start, travel, angle

    def _test(
        self, rows: Ints, theirs: Convexes, under: Flags, paths: list[_Path], away: Floats
    ) -> tuple[Flags, Flags]:
        """Shape by shape: which of these pairs have touched, and which are close."""
        bodies, count = self._bodies, len(rows)
        hulls = [[outline for _, outline in bodies.members[row].solids()] or [POINT] for row in rows.tolist()]
        pair = np.arange(count).repeat([len(hull) for hull in hulls])
        rows, under, theirs = rows[pair], under[pair], theirs.take(pair)
        ours, pivot = (
            Convexes.of([outline for hull in hulls for outline in hull]),
            self._proximity.pivot[rows],
        )

        distance = gap(ours.placed(bodies.position[rows], bodies.angle[rows]), theirs)
        touched = under & (distance <= 0)
        for start, travel, angle in paths:
            k = np.flatnonzero(under & ~touched & (distance <= away[rows]))
            if len(k):
                path = ours.take(k).placed(start[rows[k]], angle[rows[k]], pivot[k])
                touched[k] = touch(path, theirs.take(k), travel[rows[k]]).hit
        close = distance < CLEARANCE * bodies.units_per_meter
        return np.bincount(pair, touched, count) > 0, np.bincount(pair, close, count) > 0


def _visits(rows: Ints, zones: Ints) -> set[Visit]:
    return set(zip(rows.tolist(), zones.tolist(), strict=True))
