"""One step of a world with heights.

1. Find where each body would land, or meet another from above. A hard hit cuts its path there.
2. Sweep the paths in plan, at the times when each pair is level.
3. Settle the heights along what is left of the paths, and keep apart the pairs that are not level.
"""

import math

import numpy as np
import pymunk
from pymunk import Vec2d

from ...arrays import Flags, Floats, Ints, dot, some
from ...core.tables import Tables
from ..bodies.bodies import Bodies
from ..bodies.body_entry import BodyEntry
from ..broad_phase.colliders import CandidatePairs
from ..broad_phase.proximity import Proximity
from ..ccd.clamps import CcdClamps
from ..ccd.paths import Paths
from ..contacts.contacts import Contacts
from ..ground.height_field import GroundHits
from ..ground.probes import GroundProbes
from ..ground.settling import GroundSettling
from ..ground.steep_ground import MAX_WHEEL_SLOPE
from .height_filter import LOOK_AHEAD, HeightFilter
from .heights import Heights
from .roofs import ON_NO_ROOFS, find_on_roofs
from .settling import Settling, Touchdown
from .spans import HEIGHT_TOLERANCE, STEP_HEIGHT, HeightSpans
from .stacking import FASTEST_LIFT, StackedContact, find_stacked
from .vertical_collisions import VerticalCollisions

OVERRUN = 1e-6
"""A path that is cut at a landing runs on by this share, so that rounding does not lose the landing."""
SHORT_OF_SLOPE = 1e-3
"""One that runs into a slope stops this far short, or it would be inside a cliff. In the space's units."""

_NONE: Flags = np.zeros(0, bool)


class VerticalStep:
    def __init__(
        self,
        tables: Tables,
        bodies: Bodies,
        contacts: Contacts,
        heights: Heights,
        clamps: CcdClamps,
        height_filter: HeightFilter,
    ) -> None:
        self._bodies, self._contacts, self._heights, self._clamps = bodies, contacts, heights, clamps
        self._height_filter, self.collisions = (
            height_filter,
            VerticalCollisions(tables, bodies, contacts),
        )
        self.touchdowns: dict[tuple[BodyEntry, int, object], Touchdown] = {}
        """The hardest landing of each body on each floor, until the tick takes them."""
        self._blocked: list[tuple[pymunk.Body, complex, complex]] = []
        """Each with the ground's normal, and the offset of the point that has run into it."""
        self._pushes: list[tuple[pymunk.Body, complex]] = []

    def run(self, candidates: CandidatePairs, paths: Paths, spans: HeightSpans, dt: float) -> Floats:
        """Shortens `paths` and `spans` where they meet something, and returns the height at which each row ends."""
        # 1. What each body may meet: the ground, a roof, or another body.
        near_steep = self._heights.near_steep_ground(paths, spans)
        probes = self._heights.ground_probes(paths, near_steep, self._clamps.can_clamp)
        if depenetrations := probes.depenetrations(paths, spans.bottom) if probes else {}:
            assert probes
            probes = probes.where(~np.isin(probes.rows, list(depenetrations)))
            paths.travel = paths.travel.copy()
            paths.travel[list(depenetrations)] += [move for _, move in depenetrations.values()]
        hits, blocked = self._heights.ground_hits(paths, spans, near_steep, probes), _NONE
        is_close = self._close_in_height(candidates, paths, spans, dt) if len(candidates.rows) else _NONE
        stacked: list[StackedContact] = []
        touching: list[tuple[int, int]] = []
        full_climb = spans.climb
        close = candidates.where(is_close)
        on_roofs = ON_NO_ROOFS
        if len(close.rows) and some(spans.standing):
            on_roofs, settled = find_on_roofs(self._bodies, self._heights.altitudes, close, paths, spans, dt)
            close = close.where(~settled)

        # 2. The sweep.
        if len(close.rows) or len(hits.rows):
            self._contacts.climb_rates = spans.rate[:-1] * (~spans.standing & np.isfinite(spans.bottom))[:-1]
            full_climb = spans.climb.copy()
            stacked = self._find_stacked(close, paths, spans, dt)
            stop, blocked = self._stops(close, paths, spans, hits, stacked, probes)
            gets_there = hits.time - 2 * SHORT_OF_SLOPE / np.maximum(np.abs(hits.travel), 1e-9)
            pauses = stop < 1
            pauses[hits.rows[blocked]] = False
            sweep = self._clamps.sweep(close, paths, spans, stop, pauses)
            reached = sweep.kept[hits.rows] >= gets_there
            hits, blocked, touching = hits.where(reached), blocked[reached], sweep.touching
            # A cliff stops a body in plan only. Or one that the wind holds against it would never fall.
            spans.climb[hits.rows[blocked]] = full_climb[hits.rows[blocked]]
            if some(sweep.kept < 1):
                stacked = self._find_stacked(close, paths, spans, dt)

        # 3. Where each body ends in height.
        settling = Settling(self._heights, self._bodies, paths, spans, self._clamps.can_clamp)
        on_ground = GroundSettling(settling, self._heights, self._bodies, paths, spans)
        on_ground.run(hits, blocked, probes)
        for row, (point, move) in depenetrations.items():
            on_ground.out_of_ground(row, point, move)
        if len(on_roofs.rows):
            settling.on_roofs(on_roofs)
        for hit in settling.on_others(stacked):
            rows = hit.contact.upper, hit.contact.lower
            unused_climb = [
                spans.bottom.item(row) + full_climb.item(row) - settling.height.item(row) for row in rows
            ]
            self.collisions.propose(hit, self._height_filter, unused_climb)
            touching.append(rows)
        settling.write(self._clamps.late_rows)
        self._queue_results(settling, hits.where(blocked) if len(blocked) else hits)
        if self._clamps.late_rows is None:
            self._update_height_filter(candidates, is_close, paths, spans, settling.height, touching)
        return settling.height

    def _close_in_height(
        self, candidates: CandidatePairs, paths: Paths, spans: HeightSpans, dt: float
    ) -> Flags:
        others, reach = (
            paths.colliders.rows[candidates.colliders],
            np.abs(spans.climb) + np.abs(spans.roof_rise),
        )
        margin = LOOK_AHEAD * (reach[candidates.rows] + reach[others]) + (STEP_HEIGHT + FASTEST_LIFT * dt)
        return np.asarray(spans.clearance(candidates.rows, others) <= margin)

    def _find_stacked(
        self, close: CandidatePairs, paths: Paths, spans: HeightSpans, dt: float
    ) -> list[StackedContact]:
        keys = self._height_filter.keys(close.rows, paths.colliders.rows[close.colliders])
        may_stack = ~self.collisions.were_rejected(keys)
        return find_stacked(
            close.where(may_stack),
            paths,
            spans,
            self._height_filter.were_apart(keys[may_stack]),
            self._bodies.just_placed(),
            dt,
        )

    def _stops(
        self,
        close: CandidatePairs,
        paths: Paths,
        spans: HeightSpans,
        hits: GroundHits,
        stacked: list[StackedContact],
        probes: GroundProbes | None,
    ) -> tuple[Floats, Flags]:
        """When each collider has to stop, as its path changes there; and which ground hits are against a slope."""
        stop, blocked = np.ones(len(paths.start)), _NONE
        for contact in stacked:
            hard = abs(spans.climb[contact.upper] - spans.climb[contact.lower]) > STEP_HEIGHT
            two_bodies = spans.bottom[contact.lower] > -math.inf
            if not (contact.resting or contact.following) and contact.fast and (hard or two_bodies):
                movers = [contact.upper, contact.lower] if two_bodies else [contact.upper]
                time, fall, rise = contact.time, -spans.climb[contact.upper], spans.roof_rise[contact.lower]
                if fall > 0 > rise:  # a sinking roof goes on to the end of the step
                    time = (spans.bottom[contact.upper] - spans.top[contact.lower] - rise) / fall
                stop[movers] = np.minimum(stop[movers], time + OVERRUN)
        if len(rows := hits.rows):
            travel = hits.travel
            blocked = (
                (hits.upward < math.cos(MAX_WHEEL_SLOPE))
                & (dot(travel, hits.outward) < 0)
                & self._clamps.can_clamp(rows)
            )
            short = np.maximum(hits.time - SHORT_OF_SLOPE / np.maximum(np.abs(travel), 1e-9), 0)
            # A gentle landing needs no pause: the rest of its path is as good as swept.
            hard = np.isin(rows, np.concatenate(close)) & (spans.climb[rows] < -STEP_HEIGHT)
            pauses = (hard | self._slope_ahead(paths, spans, hits, probes)) & ~spans.standing[rows]
            stop[rows] = np.minimum(
                stop[rows], np.where(blocked, short, np.where(pauses, hits.time + OVERRUN, 1))
            )
        if len(stopping := (stop < 1).nonzero()[0]):
            stop[stopping[~self._clamps.can_clamp(stopping)]] = 1
        return stop, blocked

    def _slope_ahead(
        self, paths: Paths, spans: HeightSpans, hits: GroundHits, probes: GroundProbes | None
    ) -> Flags:
        """Whether the rest of each path, after its landing, ends higher than wheels could climb."""
        travel = paths.travel[hits.rows]
        floor = np.zeros(len(paths.start))
        floor[hits.rows] = self._heights.ground.height_at(paths.start[hits.rows] + travel)
        if probes and len(hits.rows):
            support = probes.support(paths)
            floor[support.rows] = np.maximum(floor[support.rows], support.height)
        landing = spans.bottom[hits.rows] + spans.climb[hits.rows] * hits.time
        uphill = math.tan(MAX_WHEEL_SLOPE) * np.abs(travel) * (1 - hits.time) / self._bodies.units_per_meter
        return floor[hits.rows] > landing + uphill + STEP_HEIGHT

    def _queue_results(self, settling: Settling, blocked: GroundHits) -> None:
        """Keep the landings for the tick, and the changes of velocity for `after_collisions`."""
        for touchdown in settling.touchdowns.values():
            key = touchdown.entry, touchdown.teleport_id, touchdown.roof
            self.touchdowns[key] = max(
                self.touchdowns.get(key, touchdown), touchdown, key=lambda each: each.closing
            )
        entries = self._bodies.entries
        for row, outward, offset in zip(
            blocked.rows.tolist(), blocked.outward.tolist(), blocked.offset.tolist(), strict=True
        ):
            self._blocked.append((entries[row].body, outward / abs(outward), offset))
        self._pushes += [(entries[row].body, push) for row, push in settling.pushes.items() if push]

    def _update_height_filter(
        self,
        candidates: CandidatePairs,
        is_close: Flags,
        paths: Paths,
        spans: HeightSpans,
        end_height: Floats,
        touching: list[tuple[int, int]],
    ) -> None:
        if not len(candidates.rows):
            self._height_filter.clear()
            return
        rows_of = paths.colliders.rows
        others = rows_of[candidates.colliders]
        keys, apart, soon = (
            self._height_filter.keys(candidates.rows, others),
            ~is_close,
            np.zeros(len(others), bool),
        )
        if some(is_close):
            a, b = candidates.rows[is_close], others[is_close]
            both = np.array((a, b))
            bottom = np.where(both >= 0, end_height[both], -np.inf)
            thickness = self._heights.altitudes["thickness"][both]
            top = np.where(bottom > -np.inf, bottom + thickness, spans.top[both] + spans.roof_rise[both])
            clearance = np.maximum(*(bottom - top[::-1]))
            apart[is_close] = (clearance >= -HEIGHT_TOLERANCE) | spans.either_rolls_onto(a, b)
            soon[is_close] = (
                clearance + LOOK_AHEAD * np.abs(spans.climb[a] - spans.rise(b)) >= -HEIGHT_TOLERANCE
            )
            if touching:
                apart &= ~np.isin(keys, self._height_filter.keys(*rows_of[np.array(touching).T]))
        for row, other in self._height_filter.update(keys, candidates.rows, others, apart, soon):
            level = candidates.where(~apart & ((candidates.rows == row) | (candidates.colliders == row)))
            body = self._bodies.entries[row].body
            if paths.colliders.shape_pairs(level.where(paths.may_touch(level))) is None:
                self._height_filter.disable_collisions(body)
            else:
                self._contacts.void(body, self._bodies.entries[other].body)

    def filter_ahead(self, proximity: Proximity) -> None:
        """Between the game's steps: give new bodies their joints in time for the next."""
        if not self._heights.in_use:
            return
        candidates, colliders = proximity.candidates(
            LOOK_AHEAD * (self._bodies.space.current_time_step or 1 / 30)
        )
        if len(candidates.rows):
            spans = self._heights.spans(proximity.pivots(), np.zeros(len(self._bodies.entries)), 0.0)
            others: Ints = colliders.rows[candidates.colliders]
            keys = self._height_filter.keys(candidates.rows, others)
            apart = self._height_filter.were_apart(keys) | (
                spans.clearance(candidates.rows, others) >= -HEIGHT_TOLERANCE
            )
            self._height_filter.update(
                keys, candidates.rows, others, apart, self._height_filter.has_joint(keys)
            )

    def after_collisions(self, ask_game: bool) -> None:
        """Inside the step, once the bodies have moved and the game's handlers have had their say."""
        for entry, climb in self.collisions.settle(ask_game):
            self._clamps.defer_climb(entry, climb)
        while self._blocked:  # what has run into a steep slope loses its speed towards it
            body, outward, offset = self._blocked.pop()
            normal = Vec2d(outward.real, outward.imag)
            body.velocity -= normal * min(body.velocity.dot(normal), 0)
            if (1j * body.angular_velocity * offset / outward).real < 0:
                body.angular_velocity = 0
        while self._pushes:
            body, push = self._pushes.pop()
            body.velocity += (push.real, push.imag)
