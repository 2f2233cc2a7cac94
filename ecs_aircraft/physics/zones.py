"""Which bodies are in, near, or have just passed through which zones."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors, find, some
from .bodies import Bodies
from .broad_phase import Boxes, BroadPhase
from .ccd import StepPath
from .convex import POINT, Convexes, gap, touch
from .proximity import Proximity
from .roofs import LEVEL
from .zone_shapes import ZoneShapes

CLEARANCE = 1.0
"""A body has left a zone when it is this far clear, m."""


class Visits(NamedTuple):
    """Bodies, each with a zone that it has come near. A pair comes once for each such shape of the zone."""

    rows: Ints
    zones: Ints
    touched: Flags
    """On the way, or now."""
    close: Flags
    """Not clear of it now."""


NO_VISITS = Visits(NO_ROWS, NO_ROWS, np.zeros(0, bool), np.zeros(0, bool))


class _Pairs(NamedTuple):
    """Bodies, each with one shape of a zone."""

    rows: Ints
    theirs: Convexes
    velocity: Vectors
    """The shape's."""
    under: Flags
    """At or below the zone's ceiling."""
    away: Floats
    """The furthest that the two have been from how they lie now."""


class Zones:
    def __init__(self, bodies: Bodies, proximity: Proximity) -> None:
        self._bodies, self._proximity = bodies, proximity
        self._broad_phase = BroadPhase()
        self.shapes = ZoneShapes()

    def survey(self, step_paths: Iterable[StepPath], height: Floats, ceiling: Floats) -> Visits:
        bodies, proximity, shapes = self._bodies, self._proximity, self.shapes
        shapes.follow()
        movers, clearance = bodies.movers, CLEARANCE * bodies.units_per_meter
        paths = [self._path(step) for step in step_paths]
        here = proximity.pivots()
        # The furthest that any point of a body has been from where it is now.
        away = reduce(np.maximum, [self._strayed(step, here) for step in paths] or [np.zeros(len(here))])
        seconds = sum(step.seconds for step in paths)
        near, pieces = self._broad_phase.pairs(
            proximity.mover_keys,
            Boxes.round(here[movers], (proximity.reach + away + clearance)[movers]),
            shapes.boxes.swept(shapes.speed, seconds),
            lambda: (proximity.room(np.abs(bodies.velocity[movers])), 10 * seconds * shapes.speed),
        )
        if not len(near):
            return NO_VISITS
        rows = movers[near]
        above = height[rows] - ceiling[shapes.zone[pieces]]
        low = above < CLEARANCE
        if not some(low):
            return NO_VISITS
        rows, pieces, under = rows[low], pieces[low], above[low] <= LEVEL
        distinct, places = np.unique(pieces, return_inverse=True)
        theirs = Convexes.of([shapes.outlines[piece] for piece in distinct.tolist()])
        theirs = theirs.placed(shapes.position[distinct], shapes.angle[distinct]).take(places)

        # Most are well inside or well outside, which their centres show.
        (least, most), reach = theirs.distance_to(here[rows]), proximity.reach[rows]
        close = most < -reach
        touched = close & under
        away = away[rows] + shapes.speed[pieces] * seconds
        k = np.flatnonzero(~close & (least < reach + away + clearance))
        if len(k):
            pairs = _Pairs(rows[k], theirs.take(k), shapes.velocity[pieces[k]], under[k], away[k])
            touched[k], close[k] = self._test(pairs, paths)
        return Visits(rows, shapes.zone[pieces], touched, close)

    def _strayed(self, step: StepPath, here: Vectors) -> Floats:
        offset = step.start - here
        moved = np.maximum(np.abs(offset), np.abs(offset + step.travel))
        return moved + np.abs(step.angle - self._bodies.angle) * self._proximity.swing

    def _path(self, step: StepPath) -> StepPath:
        """A step by today's rows. A body added or reposed since has gone nowhere."""
        bodies = self._bodies
        if step.placements is bodies.placements:
            return step
        rows = find(step.entities, bodies.entities)
        same = np.append(step.placements, 0)[rows] == bodies.placements
        start = np.where(same, np.append(step.start, 0)[rows], self._proximity.pivots())
        angle = np.where(same, np.append(step.angle, 0)[rows], bodies.angle)
        return StepPath(
            bodies.entities,
            bodies.placements,
            start,
            np.append(step.travel, 0)[rows] * same,
            angle,
            step.seconds,
        )

    def _test(self, pairs: _Pairs, paths: list[StepPath]) -> tuple[Flags, Flags]:
        """Shape by shape: which of these pairs have touched, and which are close."""
        bodies, count = self._bodies, len(pairs.rows)
        hulls = [
            [outline for _, outline in bodies.entries[row].solids()] or [POINT] for row in pairs.rows.tolist()
        ]
        pair = np.arange(count).repeat([len(hull) for hull in hulls])
        ours, theirs = Convexes.of([outline for hull in hulls for outline in hull]), pairs.theirs.take(pair)
        rows, under = pairs.rows[pair], pairs.under[pair]

        distance = gap(ours.placed(bodies.position[rows], bodies.angle[rows]), theirs)
        touched, ago = under & (distance <= 0), 0.0
        for step in reversed(paths):
            ago += step.seconds
            k = np.flatnonzero(under & ~touched & (distance <= pairs.away[pair]))
            if len(k):  # the path is seen from the zone, as it is now
                row, velocity = rows[k], pairs.velocity[pair[k]]
                path = ours.take(k).placed(
                    step.start[row] + velocity * ago, step.angle[row], self._proximity.pivot[row]
                )
                touched[k] = touch(path, theirs.take(k), step.travel[row] - velocity * step.seconds).hit
        close = distance < CLEARANCE * bodies.units_per_meter
        return np.bincount(pair, touched, count) > 0, np.bincount(pair, close, count) > 0
