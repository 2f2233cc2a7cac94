"""Height beside the 2D space: who passes over whom, who stands on what, and who has just come down on it."""

from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import Vec2d

from ..arrays import NO_ROWS, Flags, Floats, Ints, find, some
from ..components import Altitude, Obstacle
from ..core.tables import Tables
from .bodies import Bodies
from .body_entry import BodyEntry
from .contacts import Contacts
from .proximity import Near, Proximity
from .roofs import LEVEL, Roofs
from .separation import Separation


class Meeting(NamedTuple):
    """A contact from above or below, which the 2D solver cannot see."""

    entry: BodyEntry
    point: Vec2d
    own: pymunk.Shape | None
    """None for a landing, which is on no one shape."""
    other: pymunk.Shape | None
    closing: float
    sliding: float
    """Both in m/s."""


class Heights:
    def __init__(self, tables: Tables, bodies: Bodies, proximity: Proximity, contacts: Contacts) -> None:
        self._tables, self._bodies, self._proximity = tables, bodies, proximity
        self._separation = Separation(bodies, contacts)
        self.roofs = Roofs(bodies, proximity)
        # One more item than there are rows, for what is no RigidBody: -1 picks it.
        self._bottom: Floats = np.array([-np.inf])
        self._top: Floats = np.array([np.inf])
        self._in_use = False

    def measure(self) -> None:
        """Read the heights from the components."""
        self._in_use = bool(self._tables.get(Altitude))
        if self._in_use:
            self._span(self._tables.get(Altitude, self._bodies.entities).get("height", -np.inf))

    def _roof(self) -> Floats:
        tables, entities = self._tables, self._bodies.entities
        roof = tables.get(Obstacle, entities).get("height", np.inf)
        return np.where(tables.get(Altitude, entities).found, np.inf, roof)

    def _span(self, bottom: Floats) -> None:
        altitudes = self._tables.get(Altitude, self._bodies.entities)
        top = bottom + altitudes["thickness"]
        if not altitudes.complete:
            top = np.where(altitudes.found, top, self._roof())
        self._bottom, self._top = np.concatenate((bottom, (-np.inf,))), np.concatenate((top, (np.inf,)))

    def advance(self, near: Near, dt: float) -> tuple[Near, list[Meeting]]:
        """Climb and sink for `dt`. Returns the pairs that can still collide, and who met whom."""
        self._in_use = bool(self._tables.get(Altitude))
        if not self._in_use:
            self.close()
            return near, []
        altitudes = self._tables.get(Altitude, self._bodies.entities)
        before, rate = altitudes.get("height", -np.inf), altitudes["climb_rate"]
        climb = rate * (self._bodies.slots >= 0) * dt  # a body that is out of the space stays where it is
        floor: Floats | float = 0.0
        if self.roofs.footings or (len(near.rows) and self._tables.get(Obstacle)):
            roof = self._roof()
            before = self.roofs.carried(before, roof, dt)
            floor = self.roofs.floors(near, before, before + climb, roof)
        after = before + climb
        grounded = altitudes.found & (rate <= 0) & (after <= floor + LEVEL)
        meetings, final_rate = [], rate
        if some(grounded):
            landed = (grounded & (before > floor + LEVEL)).nonzero()[0].tolist()
            meetings = [self._landing(row, -rate.item(row)) for row in landed]
            after, final_rate = np.where(grounded, floor, after), np.where(grounded, 0.0, rate)
        altitudes["height"] = after
        altitudes["climb_rate"] = final_rate
        altitudes["grounded"] = grounded
        self._span(after)
        if not len(near.rows):
            self.close()
            return near, meetings
        return self._separate(near, before, rate, meetings), meetings

    def _landing(self, row: int, sink: float) -> Meeting:
        entry = self._bodies.entries[row]
        position, velocity, roof = entry.body.position, entry.body.velocity, None
        if footing := self.roofs.footings.get(entry):
            velocity, roof = velocity - footing.deck.body.velocity_at_world_point(position), footing.shape
        return Meeting(entry, position, None, roof, sink, velocity.length / self._bodies.units_per_meter)

    def _apart(self, rows: Ints, others: Ints) -> Flags:
        bottom, top = self._bottom, self._top
        return (bottom[rows] >= top[others] - LEVEL) | (bottom[others] >= top[rows] - LEVEL)

    def _separate(self, near: Near, before: Floats, rate: Floats, meetings: list[Meeting]) -> Near:
        separation = self._separation
        rows, others = near.rows, self._proximity.thing_rows[near.things]
        apart, keys = self._apart(rows, others), separation.keys(rows, others)
        # Two that swapped places in one tick have met, though they are apart again.
        swapped = (before[rows] > before[others]) != (self._bottom[rows] > self._bottom[others])
        meeting = separation.apart(keys) & (~apart | swapped)
        level = np.flatnonzero(meeting | ((find(separation.merged, keys) >= 0) & ~apart))
        merged: dict[int, int] = {}
        for k, shapes in self._proximity.overlaps(Near(rows[level], near.things[level])).items():
            pair = level.item(k)
            if merged.setdefault(keys.item(pair), pair) == pair and meeting[pair]:
                meetings += self._meeting(rows.item(pair), others.item(pair), shapes, rate)
        spared = apart
        if merged:
            overlapping = np.isin(keys, list(merged))
            apart, spared = apart & ~overlapping, apart | overlapping
        separation.keep_only(parted := keys[apart])
        separation.part(parted, rows[apart], others[apart])
        separation.merged = np.array(sorted(merged), np.int64)
        for pair in merged.values():
            separation.void(rows.item(pair), others.item(pair))
        return near.where(~spared)

    def _meeting(
        self, row: int, other: int, shapes: tuple[pymunk.Shape, pymunk.Shape], rate: Floats
    ) -> list[Meeting]:
        bodies = self._bodies
        closing = abs(rate.item(row) - rate.item(other))
        sliding = abs(bodies.velocity.item(row) - bodies.velocity.item(other)) / bodies.units_per_meter
        point = shapes[1].point_query(bodies.entries[row].body.position).point
        return [
            Meeting(bodies.entries[row], point, shapes[0], shapes[1], closing, sliding),
            Meeting(bodies.entries[other], point, shapes[1], shapes[0], closing, sliding),
        ]

    def look_ahead(self, near: Near) -> Near:
        """Between ticks: part the pairs that are drawing near. Returns those that can collide."""
        if not self._in_use or not len(near.rows):
            return near
        separation, rows, others = self._separation, near.rows, self._proximity.thing_rows[near.things]
        keys = separation.keys(rows, others)
        merged = find(separation.merged, keys) >= 0
        apart = self._apart(rows, others) & ~merged
        separation.part(keys[apart], rows[apart], others[apart])
        return near.where(~(separation.apart(keys) | merged))

    def close(self) -> None:
        self._separation.keep_only(NO_ROWS)
