"""Continuous collision detection: stops fast bodies from tunnelling through things.

pymunk tests for contact only where a step ends. So before each step, a body that would meet something on
the way is set back by just enough to end the step touching it, and pymunk's own solver deals with the hit.
"""

from dataclasses import dataclass

import numpy as np
import pymunk

from ..arrays import Flags, Floats, Ints, Vectors, dot, some, spread
from .bodies import Bodies
from .body_entry import BodyEntry
from .contacts import Contacts
from .convex import gap, touch
from .ghost_contacts import deepest_slide
from .proximity import Near, Proximity, ShapePairs, may_collide

BITE = 0.02
"""How far into an obstacle a held body ends the step, m. A shallower graze is left to pymunk."""
MAX_SLICES = 32
"""A spinning body's step is swept in slices, each at one angle."""
LONGEST_QUEUE = 8
"""Bodies held one behind another in one step."""


@dataclass(slots=True)
class StepPath:
    """The path of every row in one step."""

    entities: Ints
    placements: Ints
    start: Vectors
    """Of the centre of gravity."""
    travel: Vectors
    angle: Floats
    seconds: float


@dataclass(slots=True)
class _Paths:
    """What every thing is about to do in this step."""

    start: Vectors
    travel: Vectors
    angle: Floats
    turn: Floats
    pivot: Vectors
    swing: Floats
    thin: Floats
    can_hold: Flags

    def thinner(self, a: Ints, b: Ints) -> Floats:
        return np.minimum(self.thin[a], self.thin[b])

    def swung(self, a: Ints, b: Ints) -> Floats:
        """The most that turning can move any point of one towards the other."""
        return np.abs(self.turn[a]) * self.swing[a] + np.abs(self.turn[b]) * self.swing[b]

    def motion(self, a: Ints, b: Ints) -> Floats:
        """The most that any point of one can move towards the other."""
        return np.abs(self.travel[a] - self.travel[b]) + self.swung(a, b)


@dataclass(slots=True)
class _Hold:
    placement: int
    shapes: tuple[pymunk.Shape, pymunk.Shape]
    lost: complex = 0j


class Sweeper:
    def __init__(self, bodies: Bodies, proximity: Proximity, contacts: Contacts) -> None:
        self._bodies, self._proximity, self._contacts = bodies, proximity, contacts
        self._holds: dict[BodyEntry, _Hold] = {}

    def owed(self) -> Vectors | None:
        """The travel that the last step took from bodies for nothing, as when the game rejected the contact."""
        if not self._holds:
            return None
        bodies, owed = self._bodies, np.zeros(len(self._bodies.entries), complex)
        for entry, hold in self._holds.items():
            if bodies.holds(entry, hold.placement) and hold.shapes not in self._contacts.solved:
                owed[entry.row] = hold.lost * bodies.moving[entry.row]
        return owed

    def sweep(self, near: Near, dt: float, moved_slots: int, owed: Vectors | None) -> StepPath:
        """Called within or before a step; the bodies in the first `moved_slots` slots have already moved."""
        bodies = self._bodies
        free_travel, free_turn = bodies.velocity * dt, bodies.spin * dt
        start, angle = self._proximity.pivots(), bodies.angle
        if moved_slots:
            moved = bodies.slots < moved_slots
            start, angle = start - free_travel * moved, angle - free_turn * moved
        travel = free_travel if owed is None else free_travel + owed
        path = StepPath(bodies.entities, bodies.placements, start, travel, angle, dt)
        turn, self._holds = free_turn, {}

        if len(near.rows):
            paths = self._paths(near, path, free_turn, dt, moved_slots)
            self._hold(near, paths)
            path.travel, turn = paths.travel[: len(start)], paths.turn[: len(start)]
            for entry, hold in self._holds.items():
                hold.lost = complex(travel[entry.row] - path.travel[entry.row])
        if self._holds or owed is not None:
            self._shift(path.travel - free_travel, turn - free_turn)
        path.angle = angle + turn
        return path

    def sweep_latecomers(self, near: Near, dt: float, late: Flags) -> StepPath:
        """After a step: sweep the rows that joined too late for it. Everything else has moved, and stays."""
        bodies = self._bodies
        free_travel, free_turn = bodies.velocity * dt, bodies.spin * dt
        start, angle = self._proximity.pivots() - free_travel * ~late, bodies.angle - free_turn * ~late
        path = StepPath(bodies.entities, bodies.placements * late, start, free_travel, angle, dt)
        involved = np.concatenate((late, np.zeros(len(self._proximity.scenery.shapes), bool)))
        near, holds = near.where(involved[near.rows] | involved[near.things]), self._holds
        paths, self._holds = self._paths(near, path, free_turn, dt, len(bodies.batch_state.angle)), {}
        paths.can_hold &= involved
        self._hold(near, paths)
        path.travel, turn, self._holds = paths.travel[: len(start)], paths.turn[: len(start)], holds
        self._shift(path.travel - free_travel, turn - free_turn)
        path.angle = angle + turn
        return path

    def _shift(self, shift: Vectors, twist: Floats) -> None:
        for row in np.flatnonzero((shift != 0) | (twist != 0)).tolist():
            body = self._bodies.entries[row].body
            if twist[row]:
                body.angle += twist.item(row)
            position = complex(*body.position) + shift.item(row)
            body.position = position.real, position.imag

    def _paths(self, near: Near, path: StepPath, turn: Floats, dt: float, moved_slots: int) -> _Paths:
        proximity, scenery = self._proximity, self._proximity.scenery
        moved, travel = scenery.slots < moved_slots, scenery.velocity * dt
        none = np.zeros(len(scenery.shapes))
        can_hold = np.zeros(len(proximity.thing_rows), bool)
        rows = np.concatenate((near.rows, near.things[near.things < len(turn)]))
        can_hold[rows] = self._bodies.dynamic(rows)
        return _Paths(
            start=np.concatenate((path.start, scenery.position - travel * moved)),
            travel=np.concatenate((path.travel, travel)),
            # Scenery turns whatever we do, so it is swept at the angle that it will end at.
            angle=np.concatenate((path.angle, scenery.angle + scenery.spin * dt * ~moved)),
            turn=np.concatenate((turn, none)),
            pivot=np.concatenate((proximity.pivot, none)),
            swing=np.concatenate((proximity.swing, none)),
            thin=np.concatenate((proximity.thin, none + np.inf)),
            can_hold=can_hold,
        )

    def _hold(self, near: Near, paths: _Paths) -> None:
        """Shorten the paths that meet something."""
        near = _ordered(near, ~paths.can_hold[near.rows])
        near = near.where(paths.can_hold[near.rows])
        kept = self._hold_pairs(near, paths, trailing=False)
        # A held body is now in the way of the one behind it, and that one of the next.
        near = near.where(paths.can_hold[near.things])
        share = kept
        for _ in range(LONGEST_QUEUE):
            queued = near.where(share[near.rows] != share[near.things])
            if not len(queued.rows):
                break
            share = self._hold_pairs(
                _ordered(queued, kept[queued.rows] < kept[queued.things]), paths, trailing=True
            )
            kept = kept * share

    def _hold_pairs(self, near: Near, paths: _Paths, trailing: bool) -> Floats:
        """Cut each path at its first contact, and return the share of its travel that each thing keeps.

        With `trailing`, only the first of a pair is held, and just short of the second: the second is about
        to be stopped, and the speed of their impact is known only after that.
        """
        travel_share, turn_share = np.ones((2, len(paths.travel)))
        fast = near.where(paths.motion(*near) > paths.thinner(*near) / 2)
        if (pairs := self._proximity.shape_pairs(fast)) is None:
            return travel_share
        a, b = fast.rows[pairs.near], fast.things[pairs.near]
        entries, held = self._bodies.entries, set()
        for k, share, turned in self._contacts_ahead(pairs, a, b, paths, trailing):
            row, thing = a.item(k), b.item(k)
            own, other = pairs.shapes[k]
            if row not in held and thing not in held and may_collide(own, other):
                both = (row, (own, other)), (thing, (other, own))
                for index, shapes in both if paths.can_hold[thing] and not trailing else both[:1]:
                    held.add(index)
                    travel_share[index], turn_share[index] = share, turned
                    self._holds[entries[index]] = _Hold(entries[index].placement, shapes)
        paths.travel *= travel_share
        paths.turn *= turn_share
        return travel_share

    def _contacts_ahead(
        self, pairs: ShapePairs, a: Ints, b: Ints, paths: _Paths, trailing: bool
    ) -> list[tuple[int, float, float]]:
        """(pair, share of the travel, share of the turn) for each contact, the earliest first."""
        thin = paths.thinner(a, b)
        bite = np.minimum(BITE * self._bodies.units_per_meter, thin / 2)
        ours = pairs.ours.placed(paths.start[a], paths.angle[a], paths.pivot[a])
        distance = gap(ours, pairs.theirs.placed(paths.start[b], paths.angle[b], paths.pivot[b]))
        in_reach = distance < paths.motion(a, b) + bite
        if not some(in_reach):
            return []
        depth = self._allowed_depth(pairs, a, distance) + (-bite if trailing else bite)
        slices = np.ceil(paths.swung(a, b) / thin).clip(1, MAX_SLICES).astype(np.int64)
        slices *= in_reach & np.isfinite(depth)
        pair, index = spread(slices)
        if not len(pair):
            return []
        a, b, width = a[pair], b[pair], 1 / slices[pair]
        begin, end = index * width, (index + 1) * width
        ours, theirs = (
            shapes.take(pair).placed(
                paths.start[k] + paths.travel[k] * begin, paths.angle[k] + paths.turn[k] * end, paths.pivot[k]
            )
            for shapes, k in ((pairs.ours, a), (pairs.theirs, b))
        )
        relative = (paths.travel[a] - paths.travel[b]) * width
        met = touch(ours, theirs, relative, depth[pair])

        # Turning alone may start a slice too deep. If the body is moving out, only the slice's end counts.
        leaving = (met.enter <= 0) & (dot(relative, met.normal) <= 0)
        share = begin + width * np.where(leaving, 1, met.enter.clip(0, 1))
        # What cannot be held goes on to the end of its path, and the share must allow for that.
        our_pace = dot(paths.travel[a], met.normal)
        their_pace = dot(paths.travel[b], met.normal) * (trailing | ~paths.can_hold[b])
        share += (1 - share) * their_pace / np.maximum(our_pace, 1e-12)
        hits = np.flatnonzero(met.hit & ~(leaving & (met.leave < 1)) & (share < 1))
        hits = hits[share[hits].argsort(kind="stable")]
        return list(zip(pair[hits].tolist(), share[hits].clip(0).tolist(), end[hits].tolist(), strict=True))

    def _allowed_depth(self, pairs: ShapePairs, a: Ints, distance: Floats) -> Floats:
        """How deep each pair is allowed already; infinite for a pair that the game lets pass through."""
        depth, entries = np.maximum(-distance, 0), self._bodies.entries
        sunk = np.zeros(len(entries))
        for k in np.flatnonzero(depth).tolist():
            if pairs.shapes[k] in self._contacts.solved or self._bodies.is_fresh(entries[a[k]]):
                sunk[a[k]] = max(sunk[a[k]], depth[k])
            elif depth[k] > BITE * self._bodies.units_per_meter / 4:
                depth[k] = np.inf
        # A body rests a little inside a wall, so it is that far inside the wall's next tile too.
        most = deepest_slide(self._bodies.space, self._bodies.units_per_meter)
        return np.maximum(depth, np.minimum(sunk, most)[a])


def _ordered(near: Near, swap: Flags) -> Near:
    return Near(np.where(swap, near.things, near.rows), np.where(swap, near.rows, near.things))
