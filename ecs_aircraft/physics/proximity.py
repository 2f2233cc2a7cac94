"""What is near each moving RigidBody.

A "thing" is a RigidBody, numbered by its row, or one shape of the scenery, numbered on from the last row.
"""

from itertools import filterfalse
from typing import NamedTuple

import numpy as np
import pymunk

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..core.memo import Memo
from .bodies import Bodies
from .body_entry import BodyEntry
from .broad_phase import Boxes, BroadPhase
from .convex import Convexes, Outline, gap
from .scenery import Scenery

Part = tuple[pymunk.Shape, Outline]

ROOM_SECONDS = 0.3
ROOM_METERS = 2.0
"""A search for neighbours lasts until a body has gone this far, and its speed times ROOM_SECONDS more."""


class Near(NamedTuple):
    rows: Ints
    things: Ints

    def where(self, wanted: Flags) -> "Near":
        return Near(self.rows[wanted], self.things[wanted])


class ShapePairs(NamedTuple):
    """Pairs of things, broken down into the pairs of their solid shapes."""

    near: Ints
    """Which pair of things each comes from."""
    shapes: list[tuple[pymunk.Shape, pymunk.Shape]]
    ours: Convexes
    theirs: Convexes


class Proximity:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self.scenery = Scenery(bodies)
        self.thing_rows: Ints = NO_ROWS
        """The RigidBody row that each thing belongs to, or -1."""
        self.reach: Floats = np.zeros(0)
        """No part of a row's body is further than this from its position, however it turns about its pivot."""
        self.swing: Floats = np.zeros(0)
        """How far turning one radian can move its surface."""
        self.thin: Floats = np.zeros(0)
        """Half the width of its thinnest shape."""
        self.pivot: Vectors = np.zeros(0, complex)
        """Its centre of gravity, which it turns about."""
        self.mover_keys: Ints = NO_ROWS
        """The entities of `bodies.movers`."""
        self._broad_phase = BroadPhase(among_themselves=True)
        self._listed: list[pymunk.Shape] = []
        self._follow_shapes = Memo(self._relist)
        self._movers: Ints = NO_ROWS
        self._searched: Ints = NO_ROWS
        self._measured: set[BodyEntry] = set()
        self._owners: dict[pymunk.Shape, BodyEntry] = {}

    def refresh(self) -> None:
        """Notice the shapes and bodies that have come or gone. `Bodies` must be up to date."""
        listed = list(self._bodies.space.shapes)
        self._follow_shapes(self._listed if listed == self._listed else listed, self._bodies.movers)
        self.scenery.follow()

    def _changed_shapes(self, listed: list[pymunk.Shape]) -> set[pymunk.Shape]:
        """Those removed, added, or removed and added again, which puts a shape at the end of the list."""
        present = set(listed)
        kept = list(filter(present.__contains__, self._listed))
        unmoved = len(kept)
        if kept != listed[:unmoved]:
            unmoved = next(k for k, shape in enumerate(kept) if shape is not listed[k])
        return {*filterfalse(present.__contains__, self._listed), *listed[unmoved:]}

    def _relist(self, listed: list[pymunk.Shape], _: Ints) -> None:
        bodies, owners = self._bodies, self._owners
        changed = self._changed_shapes(listed)
        movers = {bodies.entries[row] for row in bodies.movers.tolist()}
        stale = movers ^ self._measured
        for shape in changed:
            body = shape.body
            stale.update(filter(None, (owners.get(shape), bodies.by_id.get(body.id) if body else None)))
        for entry in stale:
            for shape in entry.shapes:
                owners.pop(shape, None)
        for entry in stale & movers:
            entry.measure()
            owners.update(dict.fromkeys(entry.shapes, entry))
        self._listed, self._movers, self._measured = listed, bodies.movers, movers
        self.mover_keys = bodies.entities[bodies.movers]

        sizes = [entry.size for entry in bodies.entries]
        table = np.frombuffer(b"".join(sizes)).reshape(-1, 5).T.copy()
        self.reach, self.swing, self.thin, self.pivot = table[0], table[1], table[2], table[3] + 1j * table[4]
        self.scenery.relist(list(filterfalse(owners.__contains__, listed)), changed)
        rows, pieces = np.arange(len(sizes)), np.arange(len(self.scenery.shapes))
        self.thing_rows = np.concatenate((rows, self.scenery.rows))
        self._searched = np.concatenate((bodies.movers, len(rows) + pieces))

    def near(self, seconds: float, extra: Floats | float = 0.0) -> Near:
        """The pairs that could meet within so many seconds either way, or `extra` further. Each comes once."""
        bodies, scenery, movers = self._bodies, self.scenery, self._movers
        if len(self._searched) < 2:
            return Near(NO_ROWS, NO_ROWS)
        speed = np.abs(bodies.velocity[movers])
        centre, radius = bodies.position[movers], (self.reach + extra)[movers] + speed * seconds
        ours, others = Boxes.round(centre, radius), scenery.boxes.swept(scenery.speed, seconds)
        i, j = self._broad_phase.pairs(
            self.mover_keys, ours, others, lambda: (self.room(speed), self.room(scenery.speed))
        )
        if len(i):  # a fifth of the movers whose boxes overlap are too far apart to touch
            other = np.where(j < len(movers), j, i)
            within = np.abs(centre[i] - centre[other]) <= radius[i] + radius[other]
            i, j = i[within], j[within]
        return Near(movers[i], self._searched[j])

    def room(self, speed: Floats) -> Floats:
        """How far a box at each speed may move before its neighbours are searched for again."""
        return speed * ROOM_SECONDS + ROOM_METERS * self._bodies.units_per_meter

    def pivots(self) -> Vectors:
        """Where each row's centre of gravity is now."""
        bodies = self._bodies
        if not np.count_nonzero(self.pivot):
            return bodies.position
        return bodies.position + self.pivot * bodies.heading

    def solids(self, thing: int) -> list[Part]:
        entries = self._bodies.entries
        if thing < len(entries):
            return entries[thing].solids()
        piece = thing - len(entries)
        shape, outline = self.scenery.shapes[piece], self.scenery.outlines[piece]
        return [] if shape.sensor else [(shape, outline)]

    def shape_pairs(self, near: Near) -> ShapePairs | None:
        sources, ours, theirs = [], [], []
        for k, (row, thing) in enumerate(zip(near.rows.tolist(), near.things.tolist(), strict=True)):
            if others := self.solids(thing):
                for part in self.solids(row):
                    sources += [k] * len(others)
                    ours += [part] * len(others)
                    theirs += others
        if not sources:
            return None
        return ShapePairs(
            np.array(sources),
            [(own[0], other[0]) for own, other in zip(ours, theirs, strict=True)],
            Convexes.of([outline for _, outline in ours]),
            Convexes.of([outline for _, outline in theirs]),
        )

    def overlaps(self, near: Near) -> dict[int, tuple[pymunk.Shape, pymunk.Shape]]:
        """For each pair that overlaps as seen from above, by its place in `near`: two shapes that do."""
        pairs = self.shape_pairs(near)
        if pairs is None:
            return {}
        position = np.concatenate((self._bodies.position, self.scenery.position))
        angle = np.concatenate((self._bodies.angle, self.scenery.angle))
        a, b = near.rows[pairs.near], near.things[pairs.near]
        gaps = gap(pairs.ours.placed(position[a], angle[a]), pairs.theirs.placed(position[b], angle[b]))
        overlapping = np.flatnonzero(gaps < 0).tolist()
        return {int(pairs.near[k]): pairs.shapes[k] for k in overlapping if may_collide(*pairs.shapes[k])}


def may_collide(a: pymunk.Shape, b: pymunk.Shape) -> bool:
    return not a.filter.rejects_collision(b.filter)
