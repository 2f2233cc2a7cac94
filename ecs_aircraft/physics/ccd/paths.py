"""The paths that colliders take through a step, in plan."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints, Vectors, clamp, dot, find, spread
from ..broad_phase.colliders import CandidatePairs, Colliders, ShapePairs
from ..narrow_phase.convex import ConvexBatch, ShapeCast, shape_cast

MAX_SLICES = 64
"""A spinning body's step is swept in slices, each at one angle."""


class Slices(NamedTuple):
    """Parts of a step, in order for each pair of shapes."""

    pair: Ints
    begin: Floats
    end: Floats
    met: ShapeCast
    """Its times are shares of the slice."""


@dataclass(slots=True)
class Paths:
    """What every collider is about to do in this step. A time is a share of the step, from 0 to 1."""

    colliders: Colliders
    start: Vectors
    """Of the centre of gravity."""
    travel: Vectors
    angle: Floats
    turn: Floats
    pivot: Vectors
    turn_radius: Floats
    half_width: Floats
    reach: Floats

    def least_half_width(self, a: Ints, b: Ints) -> Floats:
        return np.minimum(self.half_width[a], self.half_width[b])

    def turn_distance(self, a: Ints, b: Ints) -> Floats:
        """The most that turning can move any point of one towards the other."""
        return np.abs(self.turn[a]) * self.turn_radius[a] + np.abs(self.turn[b]) * self.turn_radius[b]

    def motion(self, a: Ints, b: Ints) -> Floats:
        """The most that any point of one can move towards the other."""
        return np.abs(self.travel[a] - self.travel[b]) + self.turn_distance(a, b)

    def is_fast(self, candidates: CandidatePairs) -> Flags:
        """Whether a pair moves far enough in this step for pymunk to miss a contact."""
        return self.motion(*candidates) > self.least_half_width(*candidates) / 2

    def may_touch(self, candidates: CandidatePairs) -> Flags:
        """Whether the circles round a pair meet on the way."""
        a, b = candidates
        offset, travel = self.start[b] - self.start[a], self.travel[a] - self.travel[b]
        return np.abs(offset - travel * nearest_approach(offset, travel)) <= self.reach[a] + self.reach[b]

    def placed(
        self, shapes: ConvexBatch, colliders: Ints, time: Floats | float, turned: Floats | None = None
    ) -> ConvexBatch:
        """Each shape where its collider is at that time. With `turned`, it has the angle of that time."""
        position = self.start[colliders] + self.travel[colliders] * time
        angle = self.angle[colliders] + self.turn[colliders] * (time if turned is None else turned)
        return shapes.placed(position, angle, self.pivot[colliders])

    def sweep(self, pairs: ShapePairs, a: Ints, b: Ints, depth: Floats, wanted: Flags) -> Slices | None:
        """When each `wanted` pair of shapes, of the colliders `a` and `b`, overlaps by `depth`."""
        count = slice_counts(self.turn_distance(a, b), self.least_half_width(a, b))
        pair, index = spread(count * wanted)
        if not len(pair):
            return None
        a, b, width = a[pair], b[pair], 1 / count[pair]
        begin, end = index * width, (index + 1) / count[pair]
        ours = self.placed(pairs.ours.take(pair), a, begin, end)
        theirs = self.placed(pairs.theirs.take(pair), b, begin, end)
        return Slices(
            pair, begin, end, shape_cast(ours, theirs, (self.travel[a] - self.travel[b]) * width, depth[pair])
        )


def slice_counts(turn_distance: Floats, half_width: Floats) -> Ints:
    """Enough for no point to turn further than `half_width` in one slice."""
    return np.ceil(turn_distance / half_width).clip(1, MAX_SLICES).astype(np.int64)


def nearest_approach(offset: Vectors, travel: Vectors) -> Floats:
    """The time at which a point moving by `travel` is nearest to the point at `offset` from its start."""
    return clamp(dot(offset, travel) / np.maximum(dot(travel, travel), 1e-18), 0.0, 1.0)


@dataclass(slots=True)
class StepPath:
    """The path that every row took in one step, kept for the zones and projectiles of that tick."""

    entities: Ints
    teleport_ids: Ints
    seconds: float
    start: Vectors
    """Of the centre of gravity."""
    travel: Vectors
    angle: Floats
    """At the end."""
    turn: Floats
    height: Floats
    """At the start. Minus infinity for a body with no Altitude."""
    climb: Floats
    """As if it had not landed."""
    end_height: Floats

    def for_rows(self, now: "StepPath") -> "StepPath":
        """This path, in the row order of `now`. A body added or reposed since gets `now`'s values: standing still."""
        if self.teleport_ids is now.teleport_ids:
            return self
        rows = find(self.entities, now.entities)
        same = np.append(self.teleport_ids, 0)[rows] == now.teleport_ids
        names = "start", "travel", "angle", "turn", "height", "climb", "end_height"
        arrays = (
            np.where(same, np.append(getattr(self, name), 0)[rows], getattr(now, name)) for name in names
        )
        return StepPath(now.entities, now.teleport_ids, self.seconds, *arrays)
