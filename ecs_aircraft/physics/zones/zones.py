"""Which bodies are in, near, or have just passed through which zones."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import NO_ROWS, Flags, Floats, Ints, Vectors, find, some, spread
from ...core.memo import Memo
from ..bodies.bodies import Bodies
from ..broad_phase.incremental import BroadPhase
from ..broad_phase.proximity import Proximity
from ..broad_phase.sweep_and_prune import Boxes
from ..ccd.paths import StepPath, slice_counts
from ..height.spans import HEIGHT_TOLERANCE, times_above_zero
from ..narrow_phase.convex import ConvexBatch, gap, shape_cast
from ..narrow_phase.outline import POINT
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
    theirs: ConvexBatch
    pieces: Ints
    """The shape's row in `ZoneShapes`."""
    under: Flags
    """At or below the zone's ceiling."""
    away: Floats
    """The most that the gap between the two can have changed in this tick."""
    ceiling: Floats


class Zones:
    def __init__(self, bodies: Bodies, proximity: Proximity) -> None:
        self._bodies, self._proximity = bodies, proximity
        self._broad_phase = BroadPhase()
        self.shapes = ZoneShapes()
        self._pieces, self._placed = NO_ROWS, Memo(self._place)

    def find_visits(self, paths: list[StepPath], height: Floats, ceiling: Floats) -> Visits:
        """The visits along this tick's `paths`, given each body's `height` and each zone's `ceiling`."""
        bodies, proximity, shapes = self._bodies, self._proximity, self.shapes
        shapes.follow()
        movers, clearance = bodies.movers, CLEARANCE * bodies.units_per_meter
        here = proximity.pivots()
        # The furthest that any point of a body has been from where it is now.
        away = reduce(np.maximum, [self._max_offset(step, here) for step in paths] or [np.zeros(len(here))])
        seconds = sum(step.seconds for step in paths)
        near, pieces = self._broad_phase.pairs(
            proximity.mover_keys,
            Boxes.round(bodies.of_movers(here), bodies.of_movers(proximity.reach + away + clearance)),
            shapes.boxes.swept(shapes.speed, seconds),
            lambda: (proximity.margin(np.abs(bodies.velocity[movers])), 10 * seconds * shapes.speed),
        )
        if not len(near):
            return NO_VISITS
        rows = movers[near]
        ceiling = ceiling[shapes.zone[pieces]]
        above = height[rows] - ceiling
        low = above < CLEARANCE
        for step in paths:  # it may have been under the ceiling on the way
            if some(was_under := step.height[rows] <= ceiling + HEIGHT_TOLERANCE):
                low |= was_under & (step.height[rows] > -np.inf)
        if not some(low):
            return NO_VISITS
        rows, pieces, ceiling, above = rows[low], pieces[low], ceiling[low], above[low]
        under = above <= HEIGHT_TOLERANCE
        if pieces.tobytes() != self._pieces.tobytes():
            self._pieces = pieces
        theirs = self._placed(self._pieces, shapes.boxes)

        # Most are well inside or well outside, which their centres show.
        (least, most), reach = theirs.distance_to(here[rows]), proximity.reach[rows]
        close = (most < -reach * ~proximity.solid_centre[rows]) & under
        touched = close.copy()
        away = away[rows] + shapes.speed[pieces] * seconds
        k = np.flatnonzero(~close & (least < reach + away + clearance))
        if len(k) and some(close):  # inside one of a zone's shapes, its others do not matter
            visits = rows << 32 | shapes.zone[pieces]
            k = k[find(np.sort(visits[close]), visits[k]) < 0]
        if len(k):
            pairs = _Pairs(rows[k], theirs.take(k), pieces[k], under[k], away[k], ceiling[k])
            touched[k], close[k] = self._test(pairs, paths)
        return Visits(rows, shapes.zone[pieces], touched, close & (above < CLEARANCE))

    def _place(self, pieces: Ints, _: Boxes) -> ConvexBatch:
        """These shapes of the zones, where they are now. Their boxes are new whenever one moves or changes."""
        shapes, (distinct, places) = self.shapes, np.unique(pieces, return_inverse=True)
        outlines = ConvexBatch.of([shapes.outlines[piece] for piece in distinct.tolist()])
        return outlines.placed(shapes.position[distinct], shapes.angle[distinct]).take(places)

    def _max_offset(self, step: StepPath, here: Vectors) -> Floats:
        offset = step.start - here
        moved = np.maximum(np.abs(offset), np.abs(offset + step.travel))
        if some(step.turn != 0):
            moved += np.abs(step.turn) * self._proximity.turn_radius
        if step.angle.tobytes() == self._bodies.angle.tobytes():
            return moved
        return moved + np.abs(step.angle - self._bodies.angle) * self._proximity.turn_radius

    def _test(self, pairs: _Pairs, paths: list[StepPath]) -> tuple[Flags, Flags]:
        """Shape by shape: which of these pairs have touched, and which are close."""
        bodies, count = self._bodies, len(pairs.rows)
        hulls = [
            [outline for _, outline in bodies.entries[row].solids()] or [POINT] for row in pairs.rows.tolist()
        ]
        pair = np.arange(count).repeat([len(hull) for hull in hulls])
        ours = ConvexBatch.of([outline for hull in hulls for outline in hull])
        theirs = pairs.theirs.take(pair)
        rows, under = pairs.rows[pair], pairs.under[pair]

        distance = gap(ours.placed(bodies.position[rows], bodies.angle[rows]), theirs)
        touched, ago = under & (distance <= 0), 0.0
        for step in reversed(paths):
            ago += step.seconds
            since, until = _times_under(step, rows, pairs.ceiling[pair], under)
            k = np.flatnonzero((since <= until) & ~touched & (distance <= pairs.away[pair]))
            if len(k):
                shapes = pairs.pieces[pair[k]], ours.take(k), theirs.take(k)
                touched[k] = self._swept(step, ago, rows[k], *shapes, since[k], until[k])
        close = distance < CLEARANCE * bodies.units_per_meter
        return np.bincount(pair, touched, count) > 0, np.bincount(pair, close, count) > 0

    def _swept(
        self,
        step: StepPath,
        ago: float,
        rows: Ints,
        pieces: Ints,
        ours: ConvexBatch,
        theirs: ConvexBatch,
        since: Floats,
        until: Floats,
    ) -> Flags:
        """Whether each pair touched between two times of a step that began `ago` seconds back."""
        proximity, shapes = self._proximity, self.shapes
        turn_distance = np.abs(step.turn[rows]) * proximity.turn_radius[rows]
        turn_distance += np.abs(shapes.spin[pieces]) * shapes.turn_radius[pieces] * step.seconds
        count = slice_counts(turn_distance, proximity.half_width[rows])
        k, index = spread(count)
        row, piece, times = rows[k], pieces[k], np.array((index, index + 1)) / count[k]
        # The path is seen from the zone, as it is now.
        before_now, origin = ago - times * step.seconds, shapes.position[piece]
        zone_turn = shapes.spin[piece] * before_now
        offset = step.start[row] + step.travel[row] * times - origin + shapes.velocity[piece] * before_now
        start, end = origin + offset * np.exp(1j * zone_turn)
        angle = step.angle[row] - step.turn[row] * (1 - times[1]) + zone_turn[1]
        met = shape_cast(ours.take(k).placed(start, angle, proximity.pivot[row]), theirs.take(k), end - start)
        enter, leave = (index + np.array((np.maximum(met.enter, 0), np.minimum(met.leave, 1)))) / count[k]
        return np.bincount(k, np.maximum(enter, since[k]) <= np.minimum(leave, until[k]), len(rows)) > 0


def _times_under(step: StepPath, rows: Ints, ceiling: Floats, under_now: Flags) -> tuple[Floats, Floats]:
    """From when until when in a step each row is at or below a ceiling."""
    height, limit = step.height[rows], ceiling + HEIGHT_TOLERANCE
    since, until = times_above_zero(limit - height, -step.climb[rows])
    landed_above = np.minimum(height, step.end_height[rows]) > limit
    return np.where(np.where(height == -np.inf, ~under_now, landed_above), np.inf, since), until
