"""Decks: putting a body down on one, and those that the game moves by setting their position or angle.

pymunk gives such a deck no velocity. What stands on it is moved with it, and keeps a velocity that is relative to it.
The deck's `drift`, which is its speed of late, is added when a body leaves it and taken off when one lands.
"""

import cmath
import math

import esper
import numpy as np
import pymunk
from pymunk import Vec2d

from ...arrays import Floats, Ints, Vectors, some, turn_to
from ...components import Altitude, Obstacle, Pose, RigidBody
from ...core.tables import Tables
from ..bodies.bodies import Bodies
from ..bodies.teleport import assembly_at
from ..ground.height_field import HeightField
from ..narrow_phase.convex import EDGE_TOLERANCE
from ..narrow_phase.outline import outline_of
from ..queries.rays import floor_at
from .heights import Heights
from .roofs import may_collide
from .spans import HEIGHT_TOLERANCE

DRIFT_LAG = 0.2
"""A game moves a deck once a frame, not once a step, so its speed is smoothed over about this long, s."""
LONGEST_MOVE, LONGEST_TURN = 10.0, 0.25
"""A deck that goes further at once, in metres or radians, has been teleported, which gives it no speed."""
UNMOVED = 1e-6
"""A smaller difference in a position or an angle is rounding."""


def put_down(bodies: Bodies, tables: Tables, entity: int) -> None:
    """If a body that has just been placed is on a roof, or partly sunk into one, it stands there and moves with it."""
    altitude, roofs = esper.component_for_entity(entity, Altitude), tables.get(Obstacle)
    sunk = roofs["height"] - altitude.height
    if not some(
        in_reach := (sunk >= -HEIGHT_TOLERANCE) & (sunk < altitude.thickness) & (roofs["height"] > 0)
    ):
        return
    body = esper.component_for_entity(entity, RigidBody).body
    centre = body.local_to_world(body.center_of_gravity)
    # pymunk can find only what is in the space, and finds a moving body where the last step left it.
    found = {hit.shape.body for hit in bodies.space.point_query(centre, EDGE_TOLERANCE, pymunk.ShapeFilter())}
    rows = in_reach.nonzero()[0]
    rows = rows[np.argsort(-sunk[rows], kind="stable")]
    for deck_entity, deck in zip(
        roofs.entities[rows].tolist(), tables.get(RigidBody, roofs.entities)["body"][rows], strict=True
    ):
        if deck is None or (deck.body_type == deck.STATIC and deck not in found):
            continue
        if _supports(deck, body, centre) and not esper.has_component(deck_entity, Altitude):
            roof = esper.component_for_entity(deck_entity, Obstacle)
            altitude.height = altitude.floor_height = roof.height
            altitude.grounded, altitude.standing_on, altitude.floor_rate = True, deck_entity, roof.rise_rate
            for part, _, _ in assembly_at(body, Pose(body.position, body.angle), bodies.space):
                if deck.body_type != deck.STATIC:
                    part.velocity += deck.velocity_at_world_point(part.local_to_world(part.center_of_gravity))
            return


def _supports(deck: pymunk.Body, body: pymunk.Body, centre: Vec2d) -> bool:
    local = complex(*deck.world_to_local(centre))
    return any(
        may_collide(own, shape)
        for shape in deck.shapes
        if outline_of(shape).surrounds(local)
        for own in body.shapes
    )


def floor_under(bodies: Bodies, ground: HeightField, body: pymunk.Body, pose: Pose, below: float) -> float:
    """The highest floor, of those not above `below`, under the middle and the corners of a body at a pose."""
    boxes = [outline_of(shape).box for shape in body.shapes if not shape.sensor]
    corners = [
        centre + complex(x * half.real, y * half.imag)
        for centre, half in boxes
        for x in (-1, 1)
        for y in (-1, 1)
    ]
    points = (pose.position + Vec2d(each.real, each.imag).rotated(pose.angle) for each in (0j, *corners))
    return max(floor_at(bodies, ground, point, below) for point in points)


def drift_at(entity: int, point: complex) -> complex:
    """The velocity of a point of a deck that comes from the game's setting its position or angle."""
    roof = esper.try_component(entity, Obstacle) if esper.entity_exists(entity) else None
    if roof is None or roof.expected_position is None:
        return 0j
    return complex(*roof.drift) + 1j * roof.drift_spin * (point - complex(*roof.expected_position))


class MovedDecks:
    """Notices a deck that is not where the last step left it."""

    def __init__(self, tables: Tables, bodies: Bodies, heights: Heights) -> None:
        self._tables, self._bodies, self._heights = tables, bodies, heights

    @property
    def any(self) -> bool:
        """Whether the world has a roof that could be moved."""
        return bool(self._tables.get(Obstacle))

    def carry_riders(self, start: Vectors, angle: Floats, dt: float) -> None:
        """`start` and `angle` are each row's centre of gravity and angle as this step begins."""
        roofs, scale = self._tables.get(Obstacle, self._bodies.entities), self._bodies.units_per_meter
        known = roofs.found & np.isfinite(roofs["expected_position"])
        move = np.where(known, start - roofs["expected_position"], 0)
        turn = np.where(known, turn_to(angle, roofs["expected_angle"]), 0)  # a game may wrap its angles
        moved = (np.abs(move) > UNMOVED) | (np.abs(turn) > UNMOVED)
        if not some(moved | (roofs["drift"] != 0) | (roofs["drift_spin"] != 0)):
            return
        smooth = moved & (np.abs(move) < LONGEST_MOVE * scale) & (np.abs(turn) < LONGEST_TURN)
        kept = math.exp(-dt / DRIFT_LAG)
        for name, change in ("drift", move), ("drift_spin", turn):
            speed = roofs[name] * kept + change * smooth * ((1 - kept) / dt)
            roofs[name] = speed * (np.abs(speed) > 1e-4)

        altitudes = self._heights.altitudes
        rows, decks = self._riders()
        rows, decks = rows[moved[decks]], decks[moved[decks]]
        was = altitudes["expected_position"][rows]
        shifts = start[decks] + (was - start[decks] + move[decks]) * np.exp(1j * turn[decks]) - was
        # One that the game has moved too, as when it shifts the whole world, is not moved twice.
        own_move = start[rows] - was
        left_behind = np.abs(own_move) <= np.abs(own_move - shifts) + UNMOVED
        for row, shift, twist in zip(
            *(each[left_behind].tolist() for each in (rows, shifts, turn[decks])), strict=True
        ):
            entry = self._bodies.entries[row]
            if entry.rigid.continuous and entry.body.body_type == pymunk.Body.DYNAMIC:
                _carry(entry.body, shift, twist)
        self._bodies.read()

    def _riders(self) -> tuple[Ints, Ints]:
        """The rows that stand on something, and what is at the bottom of the pile that each is in."""
        altitudes = self._heights.altitudes
        under = np.where(self._heights.standing(), altitudes.rows_of(altitudes["standing_on"]), -1)
        rows = (under >= 0).nonzero()[0]
        decks = under[rows]
        for _ in rows:
            if not some(piled := under[decks] >= 0):
                break
            decks = np.where(piled, under[decks], decks)
        return rows, decks

    def expect(self, end: Vectors, angle: Floats) -> None:
        """Note where the step will leave each deck, and each body that stands on something."""
        bodies, entities = self._bodies, self._bodies.entities
        roofs, altitudes = self._tables.get(Obstacle, entities), self._tables.get(Altitude, entities)
        # A static body with a velocity, such as a conveyor belt, stays where it is.
        if some(fixed := ~bodies.moving & ((bodies.velocity != 0) | (bodies.spin != 0))):
            end, angle = np.where(fixed, bodies.position, end), np.where(fixed, bodies.angle, angle)
        # The solver also pushes a dynamic body about, but by so little that its riders may as well follow.
        roofs["expected_position"], roofs["expected_angle"] = end, angle
        altitudes["expected_position"] = np.where(altitudes["standing_on"] != 0, end, np.nan)


def _carry(body: pymunk.Body, shift: complex, twist: float) -> None:
    body.angle += twist
    body.position += (shift.real, shift.imag)
    if twist:
        velocity = complex(*body.velocity) * cmath.rect(1, twist)
        body.velocity = velocity.real, velocity.imag
