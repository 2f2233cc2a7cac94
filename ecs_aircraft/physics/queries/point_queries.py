"""Many points against the world at once: sweeps for projectiles, and the floors under a crowd."""

import math
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pymunk

from ...arrays import Floats, Ints, Vectors, some, spread
from ...components import RayHit
from ..bodies.bodies import Bodies
from ..broad_phase.colliders import CandidatePairs, Colliders
from ..broad_phase.proximity import Proximity
from ..broad_phase.sweep_and_prune import Boxes
from ..ccd.paths import StepPath, nearest_approach
from ..height.heights import Heights
from ..height.spans import HEIGHT_TOLERANCE, level_times
from ..narrow_phase.convex import EDGE_TOLERANCE, ConvexBatch, shape_cast
from ..narrow_phase.outline import POINT
from .level_shots import ALLOWANCE, allowances, lift_off_ground
from .rays import hit_on

CENTRE_AND_RIM = np.array([[0], [1], [-1], [1j], [-1j]])
"""Where the ground in a circle is sampled."""


class PointHit(NamedTuple):
    """What one of the points given to `Physics.sweep_points` has hit."""

    row: int
    """Which point."""
    time: float
    """As a share of its path."""
    speed: float
    """Relative to what it hit, m/s."""
    hit: RayHit


class _Crossing(NamedTuple):
    row: int
    time: float
    shape: pymunk.Shape | None = None
    their_travel: complex = 0j
    their_climb: float = 0.0


class _Parts(NamedTuple):
    """Pairs of a point and a collider, broken down by the collider's solid shapes."""

    pair: Ints
    shapes: list[pymunk.Shape]
    outlines: ConvexBatch


def _parts(candidates: CandidatePairs, colliders: Colliders) -> _Parts | None:
    found = [
        (k, *part)
        for k, collider in enumerate(candidates.colliders.tolist())
        for part in colliders.solids(collider)
    ]
    if not found:
        return None
    pair, shapes, outlines = map(list, zip(*found, strict=True))
    return _Parts(np.array(pair), shapes, ConvexBatch.of(outlines))


class PointQueries:
    def __init__(self, bodies: Bodies, proximity: Proximity, heights: Heights) -> None:
        self._bodies, self._proximity, self._heights = bodies, proximity, heights

    def sweep(
        self,
        start: Vectors,
        travel: Vectors,
        height: Floats,
        climb: Floats,
        ignore: Ints,
        steps: list[StepPath],
        dt: float,
    ) -> list[PointHit]:
        """The first hit of each point, which moved while the bodies took these steps."""
        scale = self._bodies.units_per_meter
        lift = lift_off_ground(
            self._heights.ground, start, height, allowances(np.abs(travel) / scale, climb)[1]
        )
        ground = self._heights.ground.hits(start, travel, height + lift, climb)
        found = [_Crossing(*each) for each in zip(ground.rows.tolist(), ground.time.tolist(), strict=True)]
        found += self._against_shapes(start, travel, height, climb, ignore, steps, dt)
        first = {each.row: each for each in sorted(found, key=attrgetter("time"), reverse=True)}
        hits = []
        for row, time, shape, their_travel, their_climb in map(first.__getitem__, sorted(first)):
            way, up = travel.item(row), climb.item(row)
            distance = math.hypot(abs(way) / scale, up) * time
            hit = hit_on(
                self._bodies,
                shape,
                start.item(row) + way * time,
                max(height.item(row) + up * time + (0.0 if shape else lift.item(row)), 0.0),
                distance,
            )
            hits.append(
                PointHit(row, time, math.hypot(abs(way - their_travel) / scale, up - their_climb) / dt, hit)
            )
        return hits

    def _against_shapes(
        self,
        start: Vectors,
        travel: Vectors,
        height: Floats,
        climb: Floats,
        ignore: Ints,
        steps: list[StepPath],
        dt: float,
    ) -> list[_Crossing]:
        bodies, proximity, count = self._bodies, self._proximity, len(self._bodies.entries)
        bottom, top = self._heights.now()
        rose = np.zeros(count)
        if steps:
            np.subtract(
                bottom, steps[0].height, out=rose, where=np.isfinite(bottom) & np.isfinite(steps[0].height)
            )
        bottom, top, rose = (
            np.concatenate((each, (last,)))
            for each, last in ((bottom - rose, -np.inf), (top - rose, np.inf), (rose, 0.0))
        )
        # What is above or below every point, as a town is under a dogfight, is not searched.
        heights, slack = np.concatenate((height, height + climb)), np.abs(rose)
        in_range = (bottom - slack - ALLOWANCE <= heights.max(initial=-np.inf)) & (
            top + slack >= heights.min(initial=np.inf)
        )
        moved = sum((step.travel for step in steps), np.zeros(count, complex))
        half = travel / 2
        candidates, colliders = proximity.search(
            Boxes(start + half, np.abs(half.real) + 1j * np.abs(half.imag)), dt, np.abs(moved), in_range
        )
        if not len(candidates.rows):
            return []
        points, rows = candidates.rows, colliders.rows[candidates.colliders]
        under_body, over_floor = allowances(np.abs(travel[points]) / bodies.units_per_meter, climb[points])
        bottom, top, rose = bottom[rows] - under_body, top[rows], rose[rows]
        since, until = level_times((height[points],) * 2 + (climb[points],) * 2, (bottom, top, rose, rose))
        wanted = (since <= until) & ((np.append(bodies.entities, -1)[rows]) != ignore[points])
        if not some(wanted):
            return []
        near_roof = (bottom == -np.inf) & (over_floor > 0) & (height[points] >= top + rose - over_floor)
        candidates, since, until, rose = candidates.where(wanted), since[wanted], until[wanted], rose[wanted]
        near_roof = near_roof[wanted]

        their_travel = colliders.per_collider(moved, lambda each: each.velocity * dt)[candidates.colliders]
        their_start = (
            colliders.per_collider(proximity.pivots(), lambda each: each.position)[candidates.colliders]
            - their_travel
        )
        offset, relative = their_start - start[candidates.rows], travel[candidates.rows] - their_travel
        nearest = nearest_approach(offset, relative)
        wanted = (
            np.abs(offset - relative * nearest)
            <= colliders.per_collider(proximity.reach, math.inf)[candidates.colliders]
        ).nonzero()[0]
        if (parts := _parts(candidates.where(wanted), colliders)) is None:
            return []
        k = wanted[parts.pair]
        point, collider = candidates.where(k)
        # A shape is turned as it is when the point passes.
        turned = sum((step.turn for step in steps), np.zeros(count))
        turn = colliders.per_collider(turned, lambda each: each.spin * dt)[collider]
        angle = colliders.per_collider(bodies.angle, lambda each: each.angle)[collider] - turn * (
            1 - nearest[k]
        )
        theirs = parts.outlines.placed(
            their_start[k], angle, colliders.per_collider(proximity.pivot, 0.0)[collider]
        )
        met = shape_cast(
            ConvexBatch.of([POINT] * len(k)).placed(start[point], np.zeros(len(k))),
            theirs,
            relative[k],
            margin=EDGE_TOLERANCE,
        )
        time = np.maximum(met.enter, since[k])
        hit = time <= np.minimum(met.leave, until[k])
        if some(skims := near_roof[k] & (met.enter < -EDGE_TOLERANCE) & (met.leave >= -EDGE_TOLERANCE)):
            # It starts on this roof, so it clears all of the roof's shapes.
            pairs = point * (count + 1) + colliders.rows[collider]
            hit &= ~np.isin(pairs, pairs[skims])
        return [
            _Crossing(point.item(i), time.item(i), parts.shapes[i], their_travel.item(k[i]), rose.item(k[i]))
            for i in hit.nonzero()[0].tolist()
        ]

    def floors(self, points: Vectors, below: Floats, radius: Floats) -> Floats:
        """The highest ground or roof within about `radius` of each point."""
        bodies, ground = self._bodies, self._heights.ground
        if ground.terrain and some(radius > 0):
            floor: Floats = ground.height_at(points + radius * CENTRE_AND_RIM).max(axis=0)
        else:
            floor = ground.height_at(points)
        bottom, top = self._heights.now()
        if not some(is_roof := (bottom == -np.inf) & (top < np.inf)):
            return floor
        boxes = Boxes.round(points, radius)
        candidates, colliders = self._proximity.search(
            boxes, 0.0, np.zeros(len(top)), np.append(is_roof, False)
        )
        roof = np.append(np.where(is_roof, top, -np.inf), -np.inf)[colliders.rows[candidates.colliders]]
        wanted = (roof > floor[candidates.rows]) & (roof <= below[candidates.rows] + HEIGHT_TOLERANCE)
        if not some(wanted):
            return floor
        candidates, roof = candidates.where(wanted), roof[wanted]
        distinct, places = np.unique(candidates.colliders, return_inverse=True)
        if (parts := _parts(CandidatePairs(distinct, distinct), colliders)) is None:
            return floor
        position = colliders.per_collider(bodies.position, lambda each: each.position)[distinct[parts.pair]]
        outlines = parts.outlines.placed(
            position, colliders.per_collider(bodies.angle, lambda each: each.angle)[distinct[parts.pair]]
        )
        pair, place = spread(np.bincount(parts.pair, minlength=len(distinct))[places])
        part, point = parts.pair.searchsorted(places[pair]) + place, candidates.rows[pair]
        over = outlines.take(part).distance_to(points[point])[0] <= radius[point] + EDGE_TOLERANCE
        np.maximum.at(floor, point[over], roof[pair[over]])
        return floor
