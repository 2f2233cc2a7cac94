"""Who stands on which roof. A roof may move, rise and sink."""

from typing import NamedTuple

import numpy as np
import pymunk

from ..arrays import Floats, Vectors
from .bodies import Bodies
from .body_entry import BodyEntry
from .proximity import Near, Proximity

LEVEL = 1e-6
"""Heights that differ by less are the same, m."""
FASTEST_LIFT = 4.0
"""A roof that sinks faster leaves behind what stands on it, m/s."""


class Footing(NamedTuple):
    placement: int
    deck: BodyEntry
    shape: pymunk.Shape
    height: float


class Roofs:
    def __init__(self, bodies: Bodies, proximity: Proximity) -> None:
        self._bodies, self._proximity = bodies, proximity
        self.footings: dict[BodyEntry, Footing] = {}

    def _standing(self) -> list[tuple[int, int, float]]:
        """Each one's row, its roof's row, and the height that they were at."""
        bodies = self._bodies
        return [
            (entry.row, deck.row, height)
            for entry, (placement, deck, _, height) in self.footings.items()
            if bodies.holds(entry, placement) and bodies.holds(deck, deck.placement)
        ]

    def deck_velocity(self) -> Vectors | None:
        """For each row, the velocity of the roof that it stands on; None where no such roof moves."""
        bodies = self._bodies
        riders = [(row, deck) for row, deck, _ in self._standing() if bodies.moving[deck]]
        if not riders:
            return None
        rows, decks = np.array(riders).T
        velocity = np.zeros(len(bodies.entries), complex)
        offset = bodies.position[rows] - bodies.position[decks]
        velocity[rows] = bodies.velocity[decks] + 1j * bodies.spin[decks] * offset
        return velocity

    def carried(self, height: Floats, roof: Floats, dt: float) -> Floats:
        """The heights, once what stands on a roof has risen or sunk with it."""
        height = height.copy()
        for row, deck, was in self._standing():
            if height[row] == was != roof[deck] and was - FASTEST_LIFT * dt <= roof[deck] < np.inf:
                height[row] = roof[deck]
        return height

    def floors(self, near: Near, before: Floats, after: Floats, roof: Floats) -> Floats:
        """The height of what each row comes down on, if it comes down that far. `roof` is infinite for none."""
        bodies, thing_rows = self._bodies, self._proximity.thing_rows
        floor, self.footings = np.zeros(len(before)), {}
        near = near.where(thing_rows[near.things] >= 0)
        # A roof that moves is a RigidBody like the aircraft, so either may come first in the pair.
        swap = roof[near.rows] < np.inf
        near = Near(
            np.where(swap, thing_rows[near.things], near.rows), np.where(swap, near.rows, near.things)
        )
        top = roof[thing_rows[near.things]]
        near = near.where((before[near.rows] >= top - LEVEL) & (after[near.rows] <= top + LEVEL))
        for k, (_, shape) in self._proximity.overlaps(near).items():
            entry, deck = bodies.entries[near.rows[k]], bodies.entries[thing_rows[near.things[k]]]
            if roof[deck.row] >= floor[entry.row]:
                floor[entry.row] = roof[deck.row]
                self.footings[entry] = Footing(entry.placement, deck, shape, roof.item(deck.row))
        return floor
