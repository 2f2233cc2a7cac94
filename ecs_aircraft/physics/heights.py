"""Height beside the 2D space: who passes over whom, who stands on what, and who has just come down on it."""

from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import Vec2d

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..components import Altitude, Obstacle
from ..tables import Tables
from .bodies import Bodies
from .members import Member
from .proximity import Near, Proximity
from .separation import Separation

LEVEL = 1e-6
"""Heights that differ by less are the same, m."""


class Meeting(NamedTuple):
    """A contact from above or below, which the 2D solver cannot see."""

    member: Member
    point: Vec2d
    own: pymunk.Shape | None
    """None for a landing, which is on no one shape."""
    other: pymunk.Shape | None
    closing: float
    sliding: float
    """Both in m/s."""


class Heights:
    """`bottom` and `top` have one more item than there are rows, for what is no RigidBody: -1 picks it."""

    def __init__(self, tables: Tables, bodies: Bodies, proximity: Proximity) -> None:
        self._tables, self._bodies, self._proximity = tables, bodies, proximity
        self._separation = Separation(bodies)
        self._bottom: Floats = np.array([-np.inf])
        self._top: Floats = np.array([np.inf])
        self._airborne: Flags = np.zeros(0, bool)
        self._decks: Ints = NO_ROWS
        self._decks_of: Ints = NO_ROWS
        self._in_use = False

    def measure(self) -> None:
        """Read the heights from the components."""
        tables, entities = self._tables, self._bodies.entities
        self._in_use = bool(len(tables[Altitude]))
        if self._in_use:
            altitudes = tables[Altitude].join(entities)
            self._airborne = altitudes.found
            self._span(altitudes.numbers("height", -np.inf))

    def _span(self, bottom: Floats) -> None:
        tables, entities = self._tables, self._bodies.entities
        top = bottom + tables[Altitude].join(entities).numbers("thickness")
        top = np.where(self._airborne, top, tables[Obstacle].join(entities).numbers("height", np.inf))
        self._bottom, self._top = np.concatenate((bottom, (-np.inf,))), np.concatenate((top, (np.inf,)))

    def deck_velocity(self) -> Vectors | None:
        """For each row, the velocity of the moving roof that it stands on; None where nothing stands on one."""
        bodies = self._bodies
        if self._decks_of is not bodies.entities:
            return None
        decks = self._decks
        offset = bodies.position - bodies.position[decks]
        return np.where(decks >= 0, bodies.velocity[decks] + 1j * bodies.spin[decks] * offset, 0)

    def advance(self, near: Near, dt: float) -> tuple[Near, list[Meeting]]:
        """Climb and sink for `dt`. Returns the pairs that can still collide, and who met whom."""
        self._in_use = bool(self._tables[Altitude])
        if not self._in_use:
            self.close()
            return near, []
        altitudes = self._tables[Altitude].join(self._bodies.entities)
        self._airborne = altitudes.found
        before, rate = altitudes.numbers("height", -np.inf), altitudes.numbers("climb_rate")
        after = before + rate * dt
        floor, roofs = self._floors(near, before, after)
        grounded = altitudes.found & (rate <= 0) & (after <= floor + LEVEL)
        landed = np.flatnonzero(grounded & (before > floor + LEVEL)).tolist()
        meetings = [self._landing(row, -rate.item(row), roofs.get(row)) for row in landed]
        after = np.where(grounded, floor, after)
        altitudes.write("height", after)
        altitudes.write("climb_rate", np.where(grounded, 0.0, rate))
        altitudes.write("grounded", grounded)
        self._span(after)
        if not len(near.rows):
            self._separation.keep_only(NO_ROWS)
            return near, meetings
        return self._separate(near, before, rate, meetings), meetings

    def _floors(self, near: Near, before: Floats, after: Floats) -> tuple[Floats, dict[int, pymunk.Shape]]:
        """The height of what is under each row, and the roof's shape where it is not the ground."""
        floor = np.zeros(len(before))
        roofs: dict[int, pymunk.Shape] = {}
        self._decks_of = NO_ROWS
        if not len(near.rows) or not self._tables[Obstacle]:
            return floor, roofs
        bodies, others = self._bodies, self._proximity.thing_rows[near.things]
        near = near.where(others >= 0)
        others = others[others >= 0]
        # A roof that moves is a RigidBody like the aircraft, so either may come first in the pair.
        swap = self._airborne[others] & ~self._airborne[near.rows]
        near = Near(np.where(swap, others, near.rows), np.where(swap, near.rows, near.things))
        under = self._proximity.thing_rows[near.things]
        obstacles = self._tables[Obstacle].join(bodies.entities)
        roof = np.where(self._airborne, np.inf, obstacles.numbers("height", np.inf))[under]
        reached = (before[near.rows] >= roof - LEVEL) & (after[near.rows] <= roof + LEVEL)
        near, roof, under = near.where(reached), roof[reached], under[reached]
        decks = np.full(len(before), -1)
        for k, (_, shape) in self._proximity.overlaps(near).items():
            row = near.rows.item(k)
            if roof[k] >= floor[row]:
                floor[row], roofs[row], decks[row] = roof[k], shape, under[k]
                if bodies.moving[under[k]]:
                    self._decks, self._decks_of = decks, bodies.entities
        return floor, roofs

    def _landing(self, row: int, sink: float, roof: pymunk.Shape | None) -> Meeting:
        member = self._bodies.members[row]
        position, velocity = member.body.position, member.body.velocity
        if roof and roof.body:
            velocity -= roof.body.velocity_at_world_point(position)
        return Meeting(member, position, None, roof, sink, velocity.length / self._bodies.units_per_meter)

    def _apart(self, rows: Ints, others: Ints) -> Flags:
        bottom, top = self._bottom, self._top
        return (bottom[rows] >= top[others] - LEVEL) | (bottom[others] >= top[rows] - LEVEL)

    def _separate(self, near: Near, before: Floats, rate: Floats, meetings: list[Meeting]) -> Near:
        bodies, separation = self._bodies, self._separation
        rows, others = near.rows, self._proximity.thing_rows[near.things]
        apart, keys = self._apart(rows, others), separation.keys(rows, others)
        # Two that swapped places in one tick have met, though they are apart again.
        swapped = (before[rows] > before[others]) != (self._bottom[rows] > self._bottom[others])
        level = np.flatnonzero(separation.joined(keys) & (~apart | swapped))
        # They stay apart for the solver until they part in plan too: it would hurl a deep overlap sideways.
        merged = set()
        for k, (own, other) in self._proximity.overlaps(Near(rows[level], near.things[level])).items():
            pair = level[k]
            row, other_row, key = rows.item(pair), others.item(pair), keys.item(pair)
            if key not in separation.merged and key not in merged:
                closing = abs(rate.item(row) - rate.item(other_row))
                sliding = (
                    abs(bodies.velocity.item(row) - bodies.velocity.item(other_row)) / bodies.units_per_meter
                )
                ours, theirs = bodies.members[row], bodies.members[other_row]
                point = other.point_query(ours.body.position).point
                meetings.append(Meeting(ours, point, own, other, closing, sliding))
                meetings.append(Meeting(theirs, point, other, own, closing, sliding))
            merged.add(key)
        separation.merged = merged
        if merged:
            apart |= np.isin(keys, list(merged))
        separation.keep_only(keys[apart])
        separation.join(keys[apart], rows[apart], others[apart])
        return near.where(~apart)

    def look_ahead(self, near: Near) -> Near:
        """Part the pairs that are drawing near. Inside one of the game's steps, that holds from the next on."""
        if not self._in_use or not len(near.rows):
            return near
        rows, others = near.rows, self._proximity.thing_rows[near.things]
        apart, keys = self._apart(rows, others), self._separation.keys(rows, others)
        self._separation.join(keys[apart], rows[apart], others[apart])
        return near.where(~self._separation.joined(keys))

    def close(self) -> None:
        self._separation.keep_only(NO_ROWS)
