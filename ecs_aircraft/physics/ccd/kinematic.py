"""Kinematic bodies: missiles, blades and doors, which go where the game sends them whatever is in the way.

A dynamic body in the way is carried along by `sweep`, and pymunk's solver does the rest. But pymunk solves
no contact between a kinematic body and a wall or another kinematic body, so those impacts are found here.
"""

import math
from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import Vec2d

from ...arrays import Flags, Floats, Ints, Vectors, dot, some
from ...components import RIM_COLLIDER, Impact
from ...core.memo import Memo
from ..bodies.bodies import Bodies
from ..broad_phase.colliders import CandidatePairs, Colliders, Shapes
from ..broad_phase.proximity import Proximity
from ..broad_phase.sweep_and_prune import Boxes
from ..contacts.contacts import Contacts, is_dynamic
from ..height.spans import HeightSpans
from ..narrow_phase.convex import contact_points, gap
from ..narrow_phase.outline import POINT, Outline
from ..pymunk_glue.private import body_type_reader
from .paths import Paths
from .sweep import TARGET_DEPTH


class _Hits(NamedTuple):
    """The first contact of each pair of shapes that meet in a step."""

    shapes: list[Shapes]
    a: Ints
    b: Ints
    """The two colliders."""
    time: Floats
    point: Vectors
    normal: Vectors
    from_above: Flags
    """They met by coming level in height, and not from the side."""
    began_apart: Flags
    left_to_pymunk: Flags
    """They overlap where the step begins or ends, so pymunk finds them if either is dynamic."""


class KinematicSweep:
    """Finds the kinematic colliders of each step, and reports their impacts."""

    def __init__(self, bodies: Bodies, proximity: Proximity, contacts: Contacts) -> None:
        self._bodies, self._proximity, self._contacts = bodies, proximity, contacts
        self._type_reader = Memo(lambda entries: body_type_reader([entry.body for entry in entries]))

    def find(self, candidates: CandidatePairs, colliders: Colliders) -> Flags | None:
        """Which colliders are kinematic, or None if none is. A game may change a type unseen, so each is read."""
        if not len(candidates.rows):
            return None
        count = len(self._bodies.entries)
        is_candidate = np.zeros(len(colliders.rows), bool)
        is_candidate[candidates.rows] = is_candidate[candidates.colliders] = True
        rows, of_rows = is_candidate[:count].nonzero()[0], np.zeros(count, bool)
        types = self._type_reader(self._bodies.entries)(rows.tolist())
        of_rows[rows] = np.frombuffer(types, np.uint8) == pymunk.Body.KINEMATIC
        kinematic = colliders.per_collider(of_rows, lambda each: each.body_speed > 0)
        for piece in kinematic[count:].nonzero()[0].tolist():
            kinematic[count + piece] = not any(
                is_dynamic(shape) for shape, _ in colliders.parts(count + piece)
            )
        return kinematic if some(kinematic[candidates.rows] | kinematic[candidates.colliders]) else None

    def carry_distances(
        self, candidates: CandidatePairs, colliders: Colliders, kinematic: Flags, dt: float
    ) -> Floats | None:
        """How far each row may be carried in this step, or None if none may be carried far for its size."""
        bodies, proximity, count = self._bodies, self._proximity, len(self._bodies.entries)
        speed = np.abs(bodies.velocity) + np.abs(bodies.spin) * proximity.turn_radius
        distance = colliders.per_collider(speed, lambda each: each.body_speed) * dt
        candidates = candidates.swapped(kinematic[candidates.rows])
        candidates = candidates.where(
            kinematic[candidates.colliders] & ~kinematic[candidates.rows] & (candidates.rows < count)
        )
        candidates = candidates.where(
            distance[candidates.colliders] > proximity.half_width[candidates.rows] / 2
        )
        if not len(candidates.rows):
            return None
        if bodies.space.sleep_time_threshold < math.inf:  # one that is woken inside a step misses that step
            for row in candidates.rows.tolist():
                if (body := bodies.entries[row].body).is_sleeping:
                    body.activate()
        furthest = np.zeros(count)
        np.maximum.at(furthest, candidates.rows, distance[candidates.colliders])
        return furthest

    def report(
        self,
        candidates: CandidatePairs,
        kinematic: Flags,
        paths: Paths,
        spans: HeightSpans | None,
        carried: dict[int, int],
        dt: float,
    ) -> None:
        """Make an impact of each new contact of a kinematic body that pymunk will not solve.

        `carried` has the collider that carries each row. Those end the step in contact.
        """
        rows_of = paths.colliders.rows
        candidates = candidates.where(kinematic[candidates.rows] | kinematic[candidates.colliders])
        if spans is None:
            since, until = np.zeros(len(candidates.rows)), np.ones(len(candidates.rows))
        else:
            since, until = spans.level_times(candidates.rows, rows_of[candidates.colliders])
        chosen = ((since <= until) & ((paths.motion(*candidates) > 0) | (since > 0))).nonzero()[0]
        if not len(chosen) or not len(chosen := chosen[paths.may_touch(candidates.where(chosen))]):
            return
        if not len(chosen := chosen[self._may_reach(candidates.where(chosen), paths)]):
            return
        swept = [
            carried.get(a) != b and carried.get(b) != a and self._is_swept(a, b, rows_of, kinematic)
            for a, b in np.transpose(candidates.where(chosen)).tolist()
        ]
        chosen = chosen[np.array(swept)]
        if hits := self._first_hits(candidates.where(chosen), paths, since[chosen], until[chosen]):
            self._add_impacts(hits, paths, spans, dt)

    def _first_hits(
        self, candidates: CandidatePairs, paths: Paths, since: Floats, until: Floats
    ) -> _Hits | None:
        """Sweep the shapes of these pairs, each from `since` to `until`, while the two are level in height."""
        if (pairs := paths.colliders.shape_pairs(candidates)) is None:
            return None
        (a, b), since, until = candidates.where(pairs.source), since[pairs.source], until[pairs.source]
        depth = np.minimum(TARGET_DEPTH * self._bodies.units_per_meter, paths.least_half_width(a, b) / 2)
        distance = gap(paths.placed(pairs.ours, a, 0.0), paths.placed(pairs.theirs, b, 0.0))
        # A pair that overlaps already has had its impact, or was put there.
        new = ((distance > -depth) | (since > 0)) & (distance < paths.motion(a, b))
        if (slices := paths.sweep(pairs, a, b, depth, new)) is None:
            return None
        pair, begin, end, met = slices
        time = np.maximum(begin + (end - begin) * met.enter.clip(0, 1), since[pair])
        last = np.minimum(begin + (end - begin) * met.leave.clip(0, 1), until[pair])
        hits = np.flatnonzero(met.hit & (time <= last))
        if not len(hits := hits[np.unique(pair[hits], return_index=True)[1]]):
            return None
        pair, time, end, normal = pair[hits], time[hits], end[hits], met.normal[hits]
        a, b, ours, theirs = a[pair], b[pair], pairs.ours.take(pair), pairs.theirs.take(pair)
        at_end = gap(paths.placed(ours, a, 1.0), paths.placed(theirs, b, 1.0))
        ours, theirs = paths.placed(ours, a, time, end), paths.placed(theirs, b, time, end)
        return _Hits(
            shapes=[pairs.shapes[each] for each in pair.tolist()],
            a=a,
            b=b,
            time=time,
            point=contact_points(ours, theirs, normal, depth[pair]),
            normal=normal,
            from_above=(since[pair] > 0) & (time == since[pair]),
            began_apart=distance[pair] >= 0,
            left_to_pymunk=((at_end < 0) & (until[pair] == 1)) | (distance[pair] < 0),
        )

    def _add_impacts(self, hits: _Hits, paths: Paths, spans: HeightSpans | None, dt: float) -> None:
        a, b, point, from_above, rows_of = hits.a, hits.b, hits.point, hits.from_above, paths.colliders.rows
        velocity = (_motion_at(paths, a, point, hits.time) - _motion_at(paths, b, point, hits.time)) / dt
        velocity /= self._bodies.units_per_meter
        climb = spans.climb[a] / dt - spans.climb[rows_of[b]] / dt if spans else np.zeros(len(a))
        closing = np.where(from_above, np.abs(climb), dot(velocity, hits.normal).clip(0))
        speed, normal = np.hypot(np.abs(velocity), climb), hits.normal * ~from_above
        for k, shapes in enumerate(hits.shapes):
            if any(map(is_dynamic, shapes)) and (
                hits.left_to_pymunk[k] or from_above[k] or _are_jointed(shapes)
            ):
                if hits.began_apart[k]:  # so that pymunk's contact is an impact, even in a body's first step
                    self._contacts.overshoots.setdefault(shapes, 0j)
                    self._contacts.overshoots.setdefault(shapes[::-1], 0j)
                continue
            if from_above[k] and spans and some(spans.is_roof(rows_of[[a[k], b[k]]])):
                continue  # that is a landing
            self._add(shapes, speed.item(k), closing.item(k), point.item(k), -normal.item(k))
            self._add(shapes[::-1], speed.item(k), closing.item(k), point.item(k), normal.item(k))

    def _may_reach(self, candidates: CandidatePairs, paths: Paths) -> Flags:
        """False for a passive shape outside a body's box. A ship's bounding circle takes in much of a coast."""
        entries, in_reach = self._bodies.entries, np.ones(len(candidates.rows), bool)
        if not some(is_piece := candidates.colliders >= len(entries)):
            return in_reach
        a, b = candidates.where(is_piece)
        rows, place = np.unique(a, return_inverse=True)
        ours = Boxes.of([_bounding_box(entries[row].outlines) for row in rows.tolist()]).take(place)
        theirs = paths.colliders.piece_boxes().take(b - len(entries))
        offset = (
            (theirs.centre - paths.start[a]) * np.exp(-1j * paths.angle[a]) + paths.pivot[a] - ours.centre
        )
        outside = np.maximum(np.abs(offset.real) - ours.half.real, np.abs(offset.imag) - ours.half.imag)
        in_reach[is_piece] = outside <= np.abs(theirs.half) + paths.motion(a, b) + np.abs(paths.travel[b])
        return in_reach

    def _is_swept(self, a: int, b: int, rows_of: Ints, kinematic: Flags) -> bool:
        """Whether one of a pair is kinematic, and has not opted out with `continuous=False`."""
        entries = self._bodies.entries
        return any(
            kinematic[each] and (rows_of[each] < 0 or entries[rows_of[each]].rigid.continuous)
            for each in (a, b)
        )

    def _add(self, shapes: Shapes, speed: float, closing: float, point: complex, normal: complex) -> None:
        own, other = shapes
        if entry := self._bodies.entry_of(own):
            name = entry.rigid.collider_names.get(own, "")
            where, facing = Vec2d(point.real, point.imag), Vec2d(normal.real, normal.imag)
            speed = closing if name == RIM_COLLIDER else speed
            impact = Impact(speed, closing, 0.0, where, facing, name, other, self._bodies.entity_of(other))
            self._contacts.impacts.add(entry, own, impact)


def _bounding_box(outlines: tuple[Outline, ...]) -> tuple[complex, complex]:
    """Its centre and half size."""
    corners = [each.box[0] + side * each.box[1] for each in outlines or (POINT,) for side in (-1, 1)]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    return (low + high) / 2, (high - low) / 2


def _motion_at(paths: Paths, colliders: Ints, point: Vectors, time: Floats) -> Vectors:
    """The velocity of each collider at a point, in the space's units per step."""
    centre = paths.start[colliders] + paths.travel[colliders] * time
    return paths.travel[colliders] + 1j * paths.turn[colliders] * (point - centre)


def _are_jointed(shapes: Shapes) -> bool:
    """Whether one of the game's joints turns their collisions off."""
    a, b = (shape.body for shape in shapes)
    return a is not None and any(
        b in (joint.a, joint.b) and not joint.collide_bodies for joint in a.constraints
    )
