"""The motion of many bodies, for a system that works on arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Flags, Floats, Ints, Vectors, every
from ...components import RigidBody
from ...core.tables import Table
from .bodies import Bodies


class BodyArrays:
    """The pymunk bodies of some entities, as read-only arrays in the space's units. `sim.bodies` makes one.

    A point or vector is a complex number, x + yj. An entity with no `RigidBody` reads as at rest at the origin.
    """

    def __init__(self, bodies: Bodies, table: Table[RigidBody], refresh: Callable[[], None]) -> None:
        self._bodies, self._lined_up, self._refresh = bodies, table.line_up, refresh
        self.entities: Ints = table.entities
        """The entity of each row."""
        self.found: Flags = table.found
        """Which of them have a `RigidBody`."""

    @property
    def moving(self) -> Flags:
        """Which bodies are in the space, and not static."""
        return self._lined_up(self._bodies.moving, False)

    @property
    def position(self) -> Vectors:
        """Each `body.position`."""
        return self._lined_up(self._bodies.position, 0)

    @property
    def velocity(self) -> Vectors:
        """Each `body.velocity`."""
        return self._lined_up(self._bodies.velocity, 0)

    @property
    def angle(self) -> Floats:
        """Each `body.angle`."""
        return self._lined_up(self._bodies.angle, 0)

    @property
    def heading(self) -> Vectors:
        """A unit vector along each nose. Multiply an offset on the body by it to turn that with the body."""
        return self._lined_up(self._bodies.heading, 1)

    @property
    def angular_velocity(self) -> Floats:
        """Each `body.angular_velocity`."""
        return self._lined_up(self._bodies.spin, 0)

    def inverse_masses(self) -> Floats:
        """One over each `body.mass`, or 0 for a body that forces do not move. It asks the bodies one by one."""
        entries = self._bodies.entries
        inverses = np.zeros(len(self.entities))
        for index, row in enumerate(self._lined_up(self._bodies.rows, -1).tolist()):
            if row >= 0 and (body := entries[row].body).body_type == body.DYNAMIC and body.mass:
                inverses[index] = 1 / body.mass
        return inverses

    def set_motion(
        self, velocity: Vectors, angular_velocity: ArrayLike | None = None, where: Flags | None = None
    ) -> None:
        """Set the velocity, and if given the angular velocity, of the `moving` bodies that `where` picks."""
        self._refresh()
        spin: Any = self.angular_velocity if angular_velocity is None else angular_velocity
        rows = self._lined_up(self._bodies.rows, -1)
        if getattr(spin, "shape", ()) != rows.shape or getattr(velocity, "shape", ()) != rows.shape:
            velocity, spin = np.broadcast_to(velocity, rows.shape), np.broadcast_to(spin, rows.shape)
        if not every(chosen := self.moving if where is None else self.moving & where):
            rows, velocity, spin = rows[chosen], velocity[chosen], spin[chosen]
        self._bodies.set_motion(rows, velocity, spin)
