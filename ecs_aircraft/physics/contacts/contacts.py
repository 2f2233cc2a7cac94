"""Turns pymunk's contacts into impacts. It runs inside every step, on either side of the solver."""

import math
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pymunk
from pymunk import Vec2d

from ...arrays import Flags, Floats, Ints
from ...components import RIM_COLLIDER, Impact
from ..bodies.bodies import Bodies
from ..bodies.body_entry import BodyEntry
from ..broad_phase.colliders import Shapes
from ..narrow_phase.outline import nearest_on
from ..pymunk_glue.private import read_contact
from . import jams
from .ghost_contacts import MAX_SEAM_ANGLE, SeamDetector
from .impact_queue import ImpactQueue
from .resting import AT_REST, RestingContacts, is_same_way

RESTING_SPEED = 0.5
"""A contact that goes on is an impact only when it closes faster than this, m/s."""
FLICKER_STEPS = 2.5
"""Nor is it one if it closes no faster than the space's gravity makes a body fall in this many steps."""
SNAG_SPEED = 0.1
"""A seam that would take less speed than this from a sliding body is left to the solver, m/s."""
GRAZING_SHARE = 0.2
"""A body slides along a face if it closes on it at less than this share of its speed."""


@dataclass(slots=True)
class _Contact:
    arbiter: pymunk.Arbiter
    """It is only good until the step ends."""
    shapes: Shapes
    new: bool
    point: complex
    normal: complex
    velocity: complex
    """Ours relative to theirs, m/s."""
    first_touch: bool = False
    """It is `new` to pymunk, and is not a recent contact that has parted and come back."""

    def closing(self, normal: complex = 0j) -> float:
        return -(self.velocity / (normal or self.normal)).real


_Hits = dict[Shapes, _Contact]


class Contacts:
    """Reads contacts in `before_solver`, while the speeds are those of the hit, and reports in `after_solver`."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self.seams = SeamDetector(bodies.space, bodies.units_per_meter)
        self._resting = RestingContacts(bodies.space, bodies.units_per_meter)
        self.impacts = ImpactQueue(bodies)
        self._hits: dict[BodyEntry, _Hits] = {}
        self._squeezed: list[pymunk.Body] = []
        """Those with something immovable on one side in this step, and a contact on the other."""
        self._fall = 0j
        self.solved: set[Shapes] = set()
        """The (ours, theirs) pairs that reached the solver in the last step, of the bodies that were examined."""
        # These four are for whoever plans the step to fill in.
        self.examine: set[BodyEntry] = set()
        """Bodies to look at in the next step, even if their contacts are at rest."""
        self.voided: set[tuple[pymunk.Body, pymunk.Body]] = set()
        """Pairs, in both orders, whose contacts are to do nothing and be no impact."""
        self.overshoots: dict[Shapes, complex] = {}
        """How far the first shape ends the step along the second, from where they met."""
        self.climb_rates: Floats | None = None
        """Of each row, in the step."""

    @property
    def any_touching(self) -> bool:
        return self._resting.any_touching

    def were_touching(self, rows: Ints) -> Flags:
        """Which of these rows had any contact in the last step."""
        ids = [self._bodies.entries[row].body_id for row in rows.tolist()]
        return np.isin(ids, self._resting.touching_ids)

    def begin_step(self) -> None:
        self.voided.clear()
        self.overshoots.clear()
        self.climb_rates = None

    def void(self, a: pymunk.Body, b: pymunk.Body) -> None:
        """Make the contacts between two bodies do nothing in the next step. Both must be in a RigidBody."""
        self.voided.update(((a, b), (b, a)))
        self.examine.update(self._bodies.by_id[body.id] for body in (a, b))

    def was_solved(self, own: pymunk.Shape, other: pymunk.Shape) -> bool:
        """Whether these two reached the solver in the last step."""
        if (own, other) in self.solved:
            return True
        return (
            own.body is not None
            and other.body is not None
            and self._resting.were_resting(own.body, other.body)
        )

    def before_solver(self, dt: float) -> None:
        self.solved, self._hits, self._squeezed = set(), {}, []
        self.seams.age(dt)
        busy = self._resting.screen(dt)
        if busy or self.examine:
            gravity = complex(*self._bodies.space.gravity) / self._bodies.units_per_meter
            self._fall, just_placed = gravity * FLICKER_STEPS * dt, self._bodies.just_placed()
            entries, self.examine = self.examine.union(filter(None, map(self._bodies.by_id.get, busy))), set()
            # In order of entity, since body ids are addresses and one body's seams can change another's contacts.
            for entry in sorted(entries, key=attrgetter("entity")):
                if self._bodies.is_current(entry, entry.teleport_id):
                    self._examine(entry, just_placed.item(entry.row))
        self._bodies.mark_stepped()

    def _examine(self, entry: BodyEntry, just_placed: bool) -> None:
        found: list[_Contact] = []
        entry.body.each_arbiter(self._read, found)
        found.sort(key=_Contact.closing)  # what a body slides on must be known before its seams
        if len(found) > 1 and _is_squeezed(entry, found):
            self._squeezed.append(entry.body)
        supports: list[complex] | None = None
        for contact in found:
            # A body that was put down touching something has not run into it, nor has one whose contact flickers.
            put_down = just_placed and contact.shapes not in self.overshoots
            contact.first_touch = contact.new and not put_down and not self.seams.touched(*contact.shapes)
            if contact.first_touch and contact.closing() < RESTING_SPEED:
                supports = self._resting.supports(entry.body) if supports is None else supports
                contact.first_touch = not is_same_way(contact.normal, supports)
        snags: dict[Shapes, float] = {}
        if hits := {contact.shapes: contact for contact in found if self._is_impact(contact, entry, snags)}:
            self._hits[entry] = hits
        if snags and entry.rigid.continuous:
            entry.body.each_arbiter(_release, snags)
            self.examine.add(entry)  # a snag has to be released in every step, however slowly the body creeps

    def _read(self, arbiter: pymunk.Arbiter, found: list[_Contact]) -> None:
        shapes = arbiter.shapes
        self.solved.add(shapes)
        ours, theirs = shapes[0].body, shapes[1].body
        if ours is None or theirs is None or ours.is_sleeping or theirs.is_sleeping:
            return
        if (ours, theirs) in self.voided:
            _release(arbiter, {shapes: 0.0})
            return
        towards_them, points = read_contact(arbiter, ours, theirs)
        normal, point, velocity, closing = -towards_them, 0j, 0j, -math.inf
        for place, relative in points:
            here = relative / self._bodies.units_per_meter
            lead = (approach := -(here * normal.conjugate()).real) - closing
            if abs(lead) < 1e-6:  # two faces meet squarely
                point = (point + place) / 2
            elif lead > 0:
                point, velocity, closing = place, here, approach
        if normal:
            found.append(_Contact(arbiter, shapes, arbiter.is_first_contact, point, normal, velocity))

    def _is_impact(self, contact: _Contact, entry: BodyEntry, snags: dict[Shapes, float]) -> bool:
        own, other = contact.shapes
        seams = self.seams
        new, closing = contact.first_touch, contact.closing()
        # A heap at rest has no seams to slide over.
        moving = abs(contact.velocity) > AT_REST or not is_dynamic(other)
        suspect = moving and (contact.new or closing > SNAG_SPEED or seams.disagree(own, contact.normal))
        seam = seams.seam(own, other, contact.point, contact.normal) if suspect else None
        seams.note(own, other, seam.new if seam else contact.normal)
        if seam:
            if isinstance(own, pymunk.Circle) and other.body:
                contact.velocity = self._wheel_velocity(own, entry.body, other.body, seam.new)
            # A body that runs into two tiles at once is not sliding, and pymunk's answer stands.
            sliding = contact.closing(seam.old) <= max(RESTING_SPEED, GRAZING_SHARE * abs(contact.velocity))
            hidden = (contact.normal / seam.new).real < math.cos(MAX_SEAM_ANGLE)
            if (
                sliding
                and not is_dynamic(other)
                and (hidden or closing > contact.closing(seam.new) + SNAG_SPEED)
            ):
                # A zero normal turns a contact off. A closing one would still bounce in the next step, so flip it.
                snags[contact.shapes] = -1.0 if closing > SNAG_SPEED else 0.0
            new, contact.normal = False, seam.old
        # Under a game's strong gravity, a resting contact that flickers comes back faster than RESTING_SPEED.
        return new or contact.closing() > max(RESTING_SPEED, -(self._fall / contact.normal).real)

    def _wheel_velocity(
        self, wheel: pymunk.Circle, ours: pymunk.Body, theirs: pymunk.Body, normal: complex
    ) -> complex:
        """A wheel's relative velocity at its lowest point. At a tile's corner, its spin would read as closing speed."""
        lowest = ours.local_to_world(wheel.offset) - Vec2d(normal.real, normal.imag) * wheel.radius
        relative = ours.velocity_at_world_point(lowest) - theirs.velocity_at_world_point(lowest)
        return complex(*relative) / self._bodies.units_per_meter

    def after_solver(self) -> None:
        for entry, hits in self._hits.items():
            names = entry.rigid.collider_names
            for contact in hits.values():
                own, other = contact.shapes
                name, closing = names.get(own, ""), max(contact.closing(), 0.0)
                theirs = self._bodies.entry_of(other)
                speed = math.hypot(abs(contact.velocity), self._climb(entry, theirs))
                speed = closing if name == RIM_COLLIDER else speed
                impulse = contact.arbiter.total_impulse.length / self._bodies.units_per_meter
                point, normal = self._where_they_met(contact), Vec2d(contact.normal.real, contact.normal.imag)
                other_entity = theirs.entity if theirs else None
                self.impacts.add(
                    entry, own, Impact(speed, closing, impulse, point, normal, name, other, other_entity)
                )
        if self._squeezed:
            jams.propagate_shock(self._bodies, self._squeezed, self._bodies.space.current_time_step)
        self._hits, self._squeezed = {}, []

    def _climb(self, entry: BodyEntry, theirs: BodyEntry | None) -> float:
        """How fast a body climbs past what it has hit."""
        rates = self.climb_rates
        if rates is None or len(rates) != len(self._bodies.entries):
            return 0.0
        return rates.item(entry.row) - (rates.item(theirs.row) if theirs else 0.0)

    def _where_they_met(self, contact: _Contact) -> Vec2d:
        own, other = contact.shapes
        if overshoot := self.overshoots.get((own, other)):
            point = contact.point - overshoot
            return nearest_on(other, Vec2d(point.real, point.imag))[0]
        return Vec2d(contact.point.real, contact.point.imag)

    def forget(self) -> None:
        """Every body has been taken out of the space and put back, which ends all contacts."""
        self._resting = RestingContacts(self._bodies.space, self._bodies.units_per_meter)
        self.solved, self.examine = set(), set()
        self.impacts.clear()


def _is_squeezed(entry: BodyEntry, contacts: list[_Contact]) -> bool:
    if entry.body.body_type != pymunk.Body.DYNAMIC:
        return False
    walls = [each.normal for each in contacts if not is_dynamic(each.shapes[1])]
    return any((each.normal / wall).real < -jams.PRESSING_COSINE for wall in walls for each in contacts)


def _release(arbiter: pymunk.Arbiter, snags: dict[Shapes, float]) -> None:
    """Keep the solver from acting on these contacts, by voiding the normal or turning it round."""
    if arbiter.shapes in snags:
        touch = arbiter.contact_point_set
        touch.normal *= snags[arbiter.shapes]
        arbiter.contact_point_set = touch


def is_dynamic(shape: pymunk.Shape) -> bool:
    return shape.body is None or shape.body.body_type == pymunk.Body.DYNAMIC
