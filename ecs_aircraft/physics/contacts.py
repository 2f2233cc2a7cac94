"""Turns pymunk's contacts into impacts. It runs inside every step, on either side of the solver."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from operator import attrgetter

import pymunk
from pymunk import Vec2d

from ..components import RIM_COLLIDER, Impact
from . import batch
from .bodies import Bodies
from .body_entry import BodyEntry
from .ghost_contacts import BEND, Surfaces

RESTING_SPEED = 0.5
"""A contact that goes on is an impact only when it closes faster than this, m/s."""
FLICKER_STEPS = 2.5
SNAG_SPEED = 0.1
"""A seam that would take less speed than this from a sliding body is left to the solver, m/s."""
MAX_PENDING = 256
"""Impacts kept for one body while the game steps the space and does not call `esper.process`."""

ShapePair = tuple[Hashable, pymunk.Shape | None]


@dataclass(slots=True)
class _Contact:
    shapes: tuple[pymunk.Shape, pymunk.Shape]
    new: bool
    point: complex
    normal: complex
    velocity: complex
    """Ours relative to theirs, m/s."""
    impulse: float = 0.0

    def closing(self, normal: complex = 0j) -> float:
        return -(self.velocity / (normal or self.normal)).real


_Hits = dict[tuple[pymunk.Shape, pymunk.Shape], _Contact]


class Contacts:
    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._surfaces = Surfaces(bodies.space, bodies.units_per_meter)
        self._pending: dict[tuple[BodyEntry, int], dict[ShapePair, Impact]] = {}
        self._hits: dict[BodyEntry, _Hits] = {}
        self._proposed: list[tuple[BodyEntry, int, pymunk.Shape, Impact]] = []
        self.solved: set[tuple[pymunk.Shape, pymunk.Shape]] = set()
        """The (ours, theirs) pairs that reached the solver in the last step."""
        self.any_touching = False
        self.voided: set[tuple[pymunk.Body, pymunk.Body]] = set()
        """Pairs, in both orders, whose contacts are to do nothing and be no impact."""
        self._fall = 0j

    def before_solver(self, dt: float) -> None:
        self.solved, self._hits = set(), {}
        self._surfaces.age(dt)
        entries, touching = self._bodies.by_id, batch.touching(self._bodies.space)
        self.any_touching = bool(touching)
        if touching:
            gravity = complex(*self._bodies.space.gravity) / self._bodies.units_per_meter
            self._fall = gravity * FLICKER_STEPS * dt
        # In order of entity, since body ids are addresses and one body's seams can change another's contacts.
        for entry in sorted(filter(None, map(entries.get, touching)), key=attrgetter("entity")):
            found: list[_Contact] = []
            entry.body.each_arbiter(self._read, found)
            found.sort(key=_Contact.closing)  # what a body slides on must be known before its seams
            snags: dict[ShapePair, float] = {}
            hits = {contact.shapes: contact for contact in found if self._is_impact(contact, entry, snags)}
            if hits:
                self._hits[entry] = hits
            if snags:
                entry.body.each_arbiter(_release, snags)
        self._bodies.settle()
        if self._proposed:
            self._confirm()

    def propose(self, entry: BodyEntry, own: pymunk.Shape, impact: Impact) -> None:
        """An impact from above. It counts unless the game rejects the two bodies' contacts in the next step."""
        self._proposed.append((entry, entry.placement, own, impact))

    def _confirm(self) -> None:
        allowed = {(own.body, other.body) for own, other in self.solved}
        for entry, placement, own, impact in self._proposed:
            rejected = (
                impact.other and (own.body, impact.other.body) not in allowed and _overlap(own, impact.other)
            )
            if entry.placement == placement and not rejected:
                self.add(entry, own, impact)
        self._proposed = []

    def _read(self, arbiter: pymunk.Arbiter, found: list[_Contact]) -> None:
        shapes = arbiter.shapes
        self.solved.add(shapes)
        ours, theirs = shapes[0].body, shapes[1].body
        if ours is None or theirs is None or ours.is_sleeping or theirs.is_sleeping:
            return
        if (ours, theirs) in self.voided:
            _release(arbiter, {shapes: 0.0})
            return
        touch = arbiter.contact_point_set
        normal, point, velocity, closing = -complex(*touch.normal), 0j, 0j, -math.inf
        for each in touch.points:
            here = self._relative(ours, theirs, each.point_a, each.point_b)
            lead = (approach := -(here * normal.conjugate()).real) - closing
            if abs(lead) < 1e-6:  # two faces meet squarely
                point = (point + complex(*each.point_b)) / 2
            elif lead > 0:
                point, velocity, closing = complex(*each.point_b), here, approach
        if normal:
            found.append(_Contact(shapes, arbiter.is_first_contact, point, normal, velocity))

    def _is_impact(self, contact: _Contact, entry: BodyEntry, snags: dict[ShapePair, float]) -> bool:
        own, other = contact.shapes
        surfaces = self._surfaces
        # A body that was put down touching something has not run into it, and nor has one whose contact flickers.
        new = contact.new and not self._bodies.is_fresh(entry) and not surfaces.touched(own, other)
        closing = contact.closing()
        suspect = contact.new or closing > SNAG_SPEED or surfaces.disagree(own, contact.normal)
        seam = surfaces.seam(own, other, contact.point, contact.normal) if suspect else None
        surfaces.note(own, other, seam.new if seam else contact.normal)
        if seam:
            if isinstance(own, pymunk.Circle) and other.body:
                contact.velocity = self._wheel_velocity(own, entry.body, other.body, seam.new)
            loose = other.body is None or other.body.body_type == pymunk.Body.DYNAMIC
            hidden = (contact.normal / seam.new).real < math.cos(BEND)
            if not loose and (hidden or closing > contact.closing(seam.new) + SNAG_SPEED):
                # With no normal a contact does nothing; but a closing one would keep its bounce for the next step.
                snags[contact.shapes] = -1.0 if closing > SNAG_SPEED else 0.0
            new, contact.normal = False, seam.old
        # Under a game's strong gravity, a resting contact that flickers comes back faster than RESTING_SPEED.
        return new or contact.closing() > max(RESTING_SPEED, -(self._fall / contact.normal).real)

    def _wheel_velocity(
        self, wheel: pymunk.Circle, ours: pymunk.Body, theirs: pymunk.Body, normal: complex
    ) -> complex:
        """At its lowest point. Where it meets a tile's corner, its spin would read as closing speed."""
        lowest = ours.local_to_world(wheel.offset) - Vec2d(normal.real, normal.imag) * wheel.radius
        return self._relative(ours, theirs, lowest, lowest)

    def _relative(
        self, ours: pymunk.Body, theirs: pymunk.Body, our_point: Vec2d, their_point: Vec2d
    ) -> complex:
        velocity = complex(*ours.velocity_at_world_point(our_point))
        velocity -= complex(*theirs.velocity_at_world_point(their_point))
        return velocity / self._bodies.units_per_meter

    def after_solver(self) -> None:
        for entry, hits in self._hits.items():
            entry.body.each_arbiter(_read_impulse, hits)
            for contact in hits.values():
                own, other = contact.shapes
                name, closing = entry.rigid.collider_names.get(own, ""), max(contact.closing(), 0.0)
                speed = closing if name == RIM_COLLIDER else abs(contact.velocity)
                impulse = contact.impulse / self._bodies.units_per_meter
                point, normal = (Vec2d(each.real, each.imag) for each in (contact.point, contact.normal))
                other_entity = self._bodies.entity_of(other)
                self.add(
                    entry, own, Impact(speed, closing, impulse, point, normal, name, other, other_entity)
                )
        self._hits = {}

    def add(self, entry: BodyEntry, own: Hashable, impact: Impact) -> None:
        """Keep the hardest impact of each pair of shapes until the tick takes them."""
        pending = self._pending.setdefault((entry, entry.placement), {})
        known = pending.get((own, impact.other))
        if known is None or impact.speed > known.speed:
            pending[own, impact.other] = impact
        if len(pending) > MAX_PENDING:
            del pending[min(pending, key=lambda pair: pending[pair].speed)]

    def take(self) -> list[tuple[BodyEntry, list[Impact]]]:
        """The impacts since the last call, in order of entity, less those of bodies since reposed or gone."""
        pending, self._pending = self._pending, {}
        taken = [(key[0], list(each.values())) for key, each in pending.items() if self._bodies.holds(*key)]
        return sorted(taken, key=lambda each: each[0].entity)


def _read_impulse(arbiter: pymunk.Arbiter, hits: _Hits) -> None:
    if contact := hits.get(arbiter.shapes):
        contact.impulse = arbiter.total_impulse.length


def _release(arbiter: pymunk.Arbiter, snags: dict[ShapePair, float]) -> None:
    """Keep the solver from acting on these contacts, by voiding the normal or turning it round."""
    if arbiter.shapes in snags:
        touch = arbiter.contact_point_set
        touch.normal *= snags[arbiter.shapes]
        arbiter.contact_point_set = touch


def _overlap(a: pymunk.Shape, b: pymunk.Shape) -> bool:
    try:
        return a.shapes_collide(b).normal != (0, 0)
    except AssertionError:  # which is how pymunk says that they are apart
        return False
