"""Stops fast bodies from jumping through things.

pymunk tests for contact only where a step ends. So before each step, a body that would meet something on
the way is set back by just enough to end the step touching it, and pymunk's own solver deals with the hit.
"""

from dataclasses import dataclass

import numpy as np
import pymunk

from ..arrays import Flags, Floats, Ints, Vectors, dot, spread
from .bodies import Bodies
from .contacts import Contacts
from .convex import gap, touch
from .members import Member
from .proximity import Near, Proximity, ShapePairs, may_collide

BITE = 0.02
"""How far into an obstacle a held body ends the step, m. A shallower graze is left to pymunk."""
MAX_SLICES = 32
"""A spinning body's step is swept in slices, each at one angle."""
MAX_PASSES = 4
"""A held body may itself be in the way of the one behind it."""


@dataclass(slots=True)
class Leg:
    """The path of every row in one step."""

    entities: Ints
    lives: Ints
    start: Vectors
    """Of the centre of gravity."""
    travel: Vectors
    angle: Floats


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


@dataclass(slots=True)
class _Hold:
    life: int
    shapes: tuple[pymunk.Shape, pymunk.Shape]
    lost: complex = 0j


class Sweeper:
    def __init__(self, bodies: Bodies, proximity: Proximity, contacts: Contacts) -> None:
        self._bodies, self._proximity, self._contacts = bodies, proximity, contacts
        self._holds: dict[Member, _Hold] = {}

    def owed(self) -> Vectors | None:
        """The travel that the last step took from bodies for nothing, as when the game rejected the contact."""
        if not self._holds:
            return None
        bodies, owed = self._bodies, np.zeros(len(self._bodies.members), complex)
        for member, hold in self._holds.items():
            if bodies.holds(member, hold.life) and hold.shapes not in self._contacts.solved:
                owed[member.row] = hold.lost * bodies.moving[member.row]
        return owed

    def sweep(self, near: Near, dt: float, moved_slots: int, owed: Vectors | None) -> Leg:
        """Called within or before a step; the bodies in the first `moved_slots` slots have already moved."""
        bodies = self._bodies
        free_travel, free_turn = bodies.velocity * dt, bodies.spin * dt
        start, angle = self._proximity.pivots(), bodies.angle
        if moved_slots:
            moved = bodies.slots < moved_slots
            start, angle = start - free_travel * moved, angle - free_turn * moved
        travel = free_travel if owed is None else free_travel + owed
        leg = Leg(bodies.entities, bodies.lives, start, travel, angle)
        turn, self._holds = free_turn, {}

        if len(near.rows):
            paths = self._paths(leg, free_turn, dt, moved_slots)
            self._hold(near, paths)
            leg.travel, turn = paths.travel[: len(start)], paths.turn[: len(start)]
            for member, hold in self._holds.items():
                hold.lost = complex(travel[member.row] - leg.travel[member.row])
        if self._holds or owed is not None:
            shift, twist = leg.travel - free_travel, turn - free_turn
            for row in np.flatnonzero((shift != 0) | (twist != 0)).tolist():
                body = bodies.members[row].body
                if twist[row]:
                    body.angle += twist.item(row)
                position = complex(*body.position) + shift.item(row)
                body.position = position.real, position.imag
        leg.angle = angle + turn
        return leg

    def _paths(self, leg: Leg, turn: Floats, dt: float, moved_slots: int) -> _Paths:
        proximity, scenery = self._proximity, self._proximity.scenery
        moved, travel, none = (
            scenery.slots < moved_slots,
            scenery.velocity * dt,
            np.zeros(len(scenery.shapes)),
        )
        return _Paths(
            start=np.concatenate((leg.start, scenery.position - travel * moved)),
            travel=np.concatenate((leg.travel, travel)),
            # Scenery turns whatever we do, so it is swept at the angle that it will end at.
            angle=np.concatenate((leg.angle, scenery.angle + scenery.spin * dt * ~moved)),
            turn=np.concatenate((turn, none)),
            pivot=np.concatenate((proximity.pivot, none)),
            swing=np.concatenate((proximity.swing, none)),
            thin=np.concatenate((proximity.thin, none + np.inf)),
            can_hold=np.concatenate((self._bodies.dynamic, none > 0)),
        )

    def _hold(self, near: Near, paths: _Paths) -> None:
        """Shorten the paths that meet something."""
        swap = ~paths.can_hold[near.rows]
        a, b = np.where(swap, near.things, near.rows), np.where(swap, near.rows, near.things)
        near = looking = Near(a, b).where(paths.can_hold[a])
        for _ in range(MAX_PASSES):
            a, b = looking
            swing = np.abs(paths.turn) * paths.swing
            motion = np.abs(paths.travel[a] - paths.travel[b]) + swing[a] + swing[b]
            fast = looking.where(motion > np.minimum(paths.thin[a], paths.thin[b]) / 2)
            pairs = self._proximity.shape_pairs(fast)
            if pairs is None:
                return
            travel_share, turn_share = self._shares(
                pairs, fast.rows[pairs.near], fast.things[pairs.near], paths
            )
            paths.travel *= travel_share
            paths.turn *= turn_share
            looking = near.where(
                paths.can_hold[near.things] & (travel_share[near.rows] != travel_share[near.things])
            )

    def _shares(self, pairs: ShapePairs, a: Ints, b: Ints, paths: _Paths) -> tuple[Floats, Floats]:
        """How much of its travel and of its turn each thing may keep: as far as its first contact."""
        travel_share, turn_share = np.ones((2, len(paths.travel)))
        members, held = self._bodies.members, set()
        for k, share, turned in self._contacts_ahead(pairs, a, b, paths):
            row, thing = a.item(k), b.item(k)
            own, other = pairs.shapes[k]
            if row not in held and thing not in held and may_collide(own, other):
                for index, shapes in ((row, (own, other)), (thing, (other, own))):
                    if paths.can_hold[index]:
                        held.add(index)
                        travel_share[index], turn_share[index] = share, turned
                        self._holds[members[index]] = _Hold(members[index].life, shapes)
        return travel_share, turn_share

    def _contacts_ahead(
        self, pairs: ShapePairs, a: Ints, b: Ints, paths: _Paths
    ) -> list[tuple[int, float, float]]:
        """(pair, share of the travel, share of the turn) for each contact, the earliest first."""
        thin = np.minimum(paths.thin[a], paths.thin[b])
        depth = self._allowed_depth(pairs, a, b, paths) + np.minimum(
            BITE * self._bodies.units_per_meter, thin / 2
        )
        swing = np.abs(paths.turn) * paths.swing
        slices = np.ceil((swing[a] + swing[b]) / thin).clip(1, MAX_SLICES).astype(np.int64) * np.isfinite(
            depth
        )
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
        their_pace = dot(paths.travel[b], met.normal) * ~paths.can_hold[b]
        share += (1 - share) * their_pace / np.maximum(our_pace, 1e-12)
        hits = np.flatnonzero(met.hit & ~(leaving & (met.leave < 1)) & (share < 1))
        hits = hits[share[hits].argsort(kind="stable")]
        return list(zip(pair[hits].tolist(), share[hits].clip(0).tolist(), end[hits].tolist(), strict=True))

    def _allowed_depth(self, pairs: ShapePairs, a: Ints, b: Ints, paths: _Paths) -> Floats:
        """How deep each pair is allowed already; infinite for a pair that the game lets pass through."""
        ours = pairs.ours.placed(paths.start[a], paths.angle[a], paths.pivot[a])
        theirs = pairs.theirs.placed(paths.start[b], paths.angle[b], paths.pivot[b])
        depth = np.maximum(-gap(ours, theirs), 0)
        members, sunk = self._bodies.members, np.zeros(len(paths.travel))
        for k in np.flatnonzero(depth).tolist():
            if pairs.shapes[k] in self._contacts.solved or self._bodies.is_fresh(members[a[k]]):
                sunk[a[k]] = max(sunk[a[k]], depth[k])
            elif depth[k] > BITE * self._bodies.units_per_meter / 4:
                depth[k] = np.inf
        # A body rests a little inside a wall, so it is that far inside the wall's next tile too.
        return np.maximum(depth, np.minimum(sunk, 2 * self._bodies.space.collision_slop)[a])
