"""Shock propagation: stops a heavy body from pushing a light one through a wall.

pymunk's solver needs many more iterations than it has to stop an aircraft that is pressing a crate against a wall, so
the crate sinks in a little further in each step. Once it has sunk too far, we work outwards from the wall, and make
each body in the chain as immovable as the wall for the one behind it.
"""

from collections import deque
from operator import itemgetter
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from ..bodies.bodies import Bodies
from .ghost_contacts import MAX_SINK_DEPTH

PRESSING_COSINE = 0.3
"""A contact presses a body against its support if the cosine between their normals is above this."""
RAM_SPEED = 0.5
"""A kinematic body that advances faster is a ram, and not a wall, m/s."""
PASSES = 4
"""Solver iterations over the two points of one contact."""


class _Contact(NamedTuple):
    """Between a body and the one that it leans on."""

    inner: pymunk.Body
    outer: pymunk.Body
    normal: Vec2d
    """Towards the outer body."""
    points: list[Vec2d]
    depth: float

    def closing(self, point: Vec2d) -> float:
        return self.normal.dot(
            self.inner.velocity_at_world_point(point) - self.outer.velocity_at_world_point(point)
        )

    def reversed(self) -> "_Contact":
        return _Contact(self.outer, self.inner, -self.normal, self.points, self.depth)


def propagate_shock(bodies: Bodies, squeezed: list[pymunk.Body], dt: float) -> None:
    """Call after the solver, with the bodies that have something immovable on one side and a contact on the other."""
    jams = []
    for body in squeezed:
        contacts = _contacts_of(body) if _may_move(bodies, body) else []
        for wall in (each.reversed() for each in contacts if each.outer.body_type != pymunk.Body.DYNAMIC):
            if pressing := [each for each in contacts if each.normal.dot(wall.normal) > PRESSING_COSINE]:
                jams.append(
                    (wall.inner.velocity_at_world_point(wall.points[0]).dot(wall.normal), wall, pressing)
                )
    # Fastest first: for a body caught between a ram and a wall, the wall must be solved last.
    shifts: dict[pymunk.Body, Vec2d] = {}
    for advance, wall, pressing in sorted(jams, key=itemgetter(0), reverse=True):
        if any(_is_too_deep(bodies, each, dt) for each in (wall, *pressing)):
            needed = _propagate(bodies, wall)
            # A shift is not swept, so a ram's could push the body into a wall.
            if advance < RAM_SPEED * bodies.units_per_meter:
                for body, shift in needed.items():
                    shifts[body] = max(shifts.get(body, shift), shift, key=abs)
    for body, shift in shifts.items():
        if shift != (0, 0):
            body.position += shift


def _is_too_deep(bodies: Bodies, contact: _Contact, dt: float) -> bool:
    return contact.depth + max(*map(contact.closing, contact.points), 0) * dt > _max_depth(bodies, contact)


def _propagate(bodies: Bodies, wall: _Contact) -> dict[pymunk.Body, Vec2d]:
    """Stop the chain that leans on a wall, and return how far each of its bodies has sunk too far."""
    queue, shifts = deque([wall]), {wall.inner: Vec2d.zero()}
    while queue:
        contact = queue.popleft()
        body, normal = contact.outer, contact.normal
        if not _may_move(bodies, body) or body is wall.inner:
            continue
        if body not in shifts:
            shifts[body] = Vec2d.zero()
            # This drops the solver's own correction of overlaps, which is not swept and may be into a wall.
            pymunk.Body.update_position(body, 0)
            queue.extend(each for each in _contacts_of(body) if each.normal.dot(normal) > PRESSING_COSINE)
        _stop_closing(contact)
        depth = contact.depth + normal.dot(shifts[contact.inner] - shifts[body])
        shifts[body] += normal * max(depth - _max_depth(bodies, contact), 0)
    return shifts


def _stop_closing(contact: _Contact) -> None:
    """With impulses on the outer body alone."""
    body, normal = contact.outer, contact.normal
    centre = body.local_to_world(body.center_of_gravity)
    for point in contact.points * PASSES:
        inverse_mass = 1 / body.mass + (point - centre).cross(normal) ** 2 / body.moment
        if (closing := contact.closing(point)) > 0 and inverse_mass:
            body.apply_impulse_at_world_point(normal * closing / inverse_mass, point)


def _max_depth(bodies: Bodies, contact: _Contact) -> float:
    """The overlap that a contact may have: more than it has at rest, and well short of half way through."""
    entries = filter(None, (bodies.by_id.get(body.id) for body in (contact.inner, contact.outer)))
    half_width = min(
        outline.half_width for entry in entries if not entry.static for outline in entry.outlines
    )
    return bodies.space.collision_slop + min(MAX_SINK_DEPTH * bodies.units_per_meter, half_width / 4)


def _may_move(bodies: Bodies, body: pymunk.Body) -> bool:
    entry = bodies.by_id.get(body.id)
    return bool(entry and entry.outlines and entry.rigid.continuous) and body.body_type == pymunk.Body.DYNAMIC


def _contacts_of(body: pymunk.Body) -> list[_Contact]:
    """Those that the solver has acted on, with this body as the inner one."""
    found = []

    def read(arbiter: pymunk.Arbiter) -> None:
        touch = arbiter.contact_point_set
        if touch.points and touch.normal != (0, 0):
            depth = -min(point.distance for point in touch.points)
            points = [point.point_a for point in touch.points]
            found.append(_Contact(body, arbiter.bodies[1], touch.normal, points, depth))

    body.each_arbiter(read)
    return found
