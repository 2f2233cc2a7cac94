"""Keeps the space's bodies in step with the RigidBody components, and holds their motion as arrays."""

import math

import numpy as np
import pymunk
from pymunk import Vec2d

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..components import Pose, RigidBody
from ..tables import Join, Tables
from . import batch
from .members import Member, check_body, check_finite
from .placing import assembly_at, set_down


def is_locked(space: pymunk.Space) -> bool:
    """Inside a pymunk callback, where reindexing aborts the process. pymunk has no public way to ask."""
    return space._locked


class Bodies:
    """The arrays have a row for each row of the RigidBody table, and are in the space's units."""

    def __init__(self, space: pymunk.Space, tables: Tables, units_per_meter: float) -> None:
        self.space = space
        self.units_per_meter = units_per_meter
        self.members: list[Member] = []
        self.by_id: dict[int, Member] = {}
        self.entities: Ints = NO_ROWS
        self.lives: Ints = NO_ROWS
        """Each member's `life`. A system that sees one change starts afresh with that aircraft."""
        self.slots: Ints = NO_ROWS
        """Each row's place in `snapshot`, or -1 while the game keeps the body out of the space."""
        self.moving: Flags = np.zeros(0, bool)
        """In the space, and not static."""
        self.movers: Ints = NO_ROWS
        """The rows that are moving: a new array whenever the members or the space's bodies change."""
        self.position: Vectors = np.zeros(0, complex)
        self.velocity: Vectors = np.zeros(0, complex)
        self.angle: Floats = np.zeros(0)
        self.spin: Floats = np.zeros(0)
        self.snapshot = batch.read(space)
        self._tables = tables
        self._epoch = -1
        self._held: list[pymunk.Body] = []
        self._ids: Ints = NO_ROWS
        self._absent: list[Member] = []
        self._arrivals: list[Member] = []
        self._departures: list[Member] = []
        self._last_life = self._settled_life = 0
        self._stale = True
        self._heading: Vectors | None = None
        self._births: Ints | None = None

    def join(self, entities: Ints) -> Join[RigidBody]:
        """Bring the arrays up to date, and line them up with `entities`: `join.pick(bodies.velocity, 0)`."""
        self.refresh()
        return self._tables[RigidBody].join(entities)

    @property
    def heading(self) -> Vectors:
        """A unit vector along each nose."""
        if self._heading is None:
            self._heading = np.exp(1j * self.angle)
        return self._heading

    @property
    def births(self) -> Ints:
        if self._births is None:
            self._births = np.array([member.birth for member in self.members], np.int64)
        return self._births

    def refresh(self) -> None:
        """Catch up with whatever the game may have done."""
        if self._epoch != self._tables.epoch.count:
            self.match()
            self.read()
            self._epoch = self._tables.epoch.count

    def match(self) -> None:
        """Take up new bodies and let go of old ones."""
        table = self._tables[RigidBody]
        held = table.values("body")
        if held is not self._held:
            self._list_members(table.ids, table.records, held)
            self._held, self.entities = held, table.entities
        self.add_waiting()

    def add_waiting(self) -> None:
        # pymunk adds what it is given inside a callback in no fixed order, so that waits.
        if (self._arrivals or self._departures) and not is_locked(self.space):
            while self._departures:
                self._departures.pop().leave(self.space)
            arrivals, self._arrivals = self._arrivals, []
            for member in arrivals:
                if self.by_id.get(member.body_id) is member:
                    member.enter(self.space)

    def _list_members(self, entities: list[int], records: list[RigidBody], held: list[pymunk.Body]) -> None:
        gone = {member.body: member for member in self.members}
        members, arrivals = [], []
        for entity, rigid, body in zip(entities, records, held, strict=True):
            member = gone.get(body)
            if member is not None and member.rigid is rigid and member.entity == entity:
                del gone[body]
            else:
                check_body(entity, body, self.space)
                life = self._new_life()
                member = Member(entity, rigid, body, body.id, life, life, body.body_type == body.STATIC)
                arrivals.append(member)
            members.append(member)
        by_id = {member.body_id: member for member in members}
        if len(by_id) < len(members):
            twin = next(member for member in members if by_id[member.body_id] is not member)
            raise ValueError(
                f"Entities {twin.entity} and {by_id[twin.body_id].entity} have the same RigidBody.body; "
                "give each a pymunk.Body of its own"
            )
        for row, member in enumerate(members):
            member.row = row
        self.members, self.by_id, self._stale, self._births = members, by_id, True, None
        self._ids = np.array(list(by_id), np.int64)
        self.lives = np.array([member.life for member in members], np.int64)
        self._arrivals += [member for member in arrivals if member.body.space is None or member.body in gone]
        self._departures += gone.values()

    def read(self) -> None:
        """Read the motion afresh. This asks nothing of esper, so it is safe whichever world is current."""
        order, self.snapshot = self.snapshot.order, batch.read(self.space)
        if self._stale or order != self.snapshot.order:
            self._lay_out()
        now, slots = self.snapshot, self.slots
        self.position, self.velocity = now.position[slots], now.velocity[slots]
        self.angle, self.spin, self._heading = now.angle[slots], now.spin[slots], None
        for member in self._absent:
            self.position[member.row] = complex(*member.body.position)
            self.angle[member.row] = member.body.angle
            self.velocity[member.row] = self.spin[member.row] = 0

    def _lay_out(self) -> None:
        slots = self.snapshot.slots(np.append(self._ids, self.space.static_body.id))
        self.slots, self._stale = slots[:-1], False
        self._absent = [self.members[row] for row in np.flatnonzero(self.slots < 0).tolist()]
        # Static bodies have the slots round the space's own, so only a body on the wrong side has changed type.
        static = np.array([member.static for member in self.members], bool)
        for row in np.flatnonzero(static != (slots[:-1] > slots[-1])).tolist():
            member = self.members[row]
            static[row] = member.static = member.body.body_type == pymunk.Body.STATIC
        self.moving = (self.slots >= 0) & ~static
        self.movers = np.flatnonzero(self.moving)

    def dynamic(self, rows: Ints) -> Flags:
        """Asked afresh, since nothing shows when a game switches a body to or from kinematic."""
        return np.array(
            [self.members[row].body.body_type == pymunk.Body.DYNAMIC for row in rows.tolist()], bool
        )

    def holds(self, member: Member, life: int) -> bool:
        """Whether this member is still one, and has not been reposed since it had that life."""
        return member.life == life and self.by_id.get(member.body_id) is member

    def is_fresh(self, member: Member) -> bool:
        """Just added or reposed: it has not been through a step there yet."""
        return member.life > self._settled_life

    def settle(self) -> None:
        """A step has been taken."""
        if not self._arrivals:
            self._settled_life = self._last_life

    def _new_life(self) -> int:
        self._last_life += 1
        return self._last_life

    def unsound(self) -> Ints:
        """The rows whose motion holds a NaN or an infinity."""
        if self.snapshot.finite:
            return NO_ROWS
        return np.flatnonzero(~np.isfinite(self.position + self.velocity + (self.angle + self.spin)))

    def check(self) -> None:
        for row in self.unsound().tolist():
            check_finite(self.members[row].entity, self.members[row].body)

    def set_motion(self, rows: Ints, velocity: Vectors, spin: Floats) -> None:
        """Set the velocity and spin of these rows, which must be moving ones."""
        if self.space.sleep_time_threshold < math.inf:
            # A batch write would keep every body in the space awake, the game's too.
            for k in np.flatnonzero((velocity != self.velocity[rows]) | (spin != self.spin[rows])).tolist():
                body = self.members[rows[k]].body
                body.velocity, body.angular_velocity = (velocity[k].real, velocity[k].imag), spin[k]
        else:
            slots = self.slots[rows]
            self.snapshot.velocity[slots], self.snapshot.spin[slots] = velocity, spin
            batch.write_motion(self.space, self.snapshot)
        self.velocity[rows], self.spin[rows] = velocity, spin

    def place(self, body: pymunk.Body, pose: Pose, speed: float) -> None:
        """Put a body exactly at a pose, moving along its nose at `speed` m/s. The space must be unlocked."""
        velocity = Vec2d(speed * self.units_per_meter, 0).rotated(pose.angle)
        for part, position, angle in assembly_at(body, pose, self.space):
            set_down(part, position, angle, velocity)
            if member := self.by_id.get(part.id):
                if part is body:
                    member.enter(self.space)
                member.life = self._new_life()
                self.lives = self.lives.copy()
                self.lives[member.row] = member.life
            if part.space is self.space:
                self.space.reindex_shapes_for_body(part)
        self._tables.touch()

    def put_back(self) -> None:
        """After the game has cleared the space, add again the bodies that we had added."""
        owned = [member for member in self.members if member.owned]
        if all(member.body.space is None for member in owned):
            self._arrivals += owned

    def waiting(self) -> list[Member]:
        """Those that cannot be added until the step is over."""
        return self._arrivals[:]

    def close(self) -> None:
        for member in self._departures + self.members:
            member.leave(self.space)
        self.members, self.by_id, self._arrivals, self._departures = [], {}, [], []
