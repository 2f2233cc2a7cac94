"""Ropes in three dimensions, each from a carrier's underside to the top of its load."""

import numpy as np

from ..arrays import Floats, Ints, some
from ..components import Altitude, Obstacle, Tether
from ..core.system import System

FASTEST_REEL = 5.0
"""A rope that is too short, as after a sudden change of `length`, closes the gap at up to this speed, m/s."""
REEL_TIME = 0.1
"""And over this long, s. All in one tick would overshoot where a game's ticks differ in length."""
SHARED_PASSES = 30
"""Ropes that share a body are solved together, a little at a time."""


class TetherSystem(System):
    """Keeps each `Tether` from stretching, by an impulse on both ends. It cannot go unstable, at any masses."""

    tables_only = True

    def process(self, dt: float) -> None:
        sim, ropes = self.sim, self.sim.table(Tether)
        if not ropes:
            return
        if some(knotted := ropes["carrier"] == ropes.entities):
            raise ValueError(f"Entity {ropes.entities[knotted][0]}: Tether.carrier must be another entity")
        ends, rows = np.unique(np.concatenate((ropes.entities, ropes["carrier"])), return_inverse=True)
        load, carrier = rows.reshape(2, -1)
        bodies, altitude, scale = sim.bodies(ends), sim.table(Altitude, ends), sim.units_per_meter
        height = np.where(altitude.found, altitude["height"], sim.table(Obstacle, ends)["height"])
        position, before = (
            _in_3d(bodies.position / scale, height),
            _in_3d(bodies.velocity / scale, altitude["climb_rate"]),
        )
        offset = position[load] - position[carrier]
        offset[:, 2] += altitude["thickness"][load]
        mobility = bodies.inverse_masses() * bodies.moving
        mobility = np.column_stack((mobility, mobility, mobility * altitude.found))
        length = np.where(bodies.found[load] & bodies.found[carrier], ropes["length"], np.inf)

        velocity, impulse = _solve(offset, length, load, carrier, before, mobility, dt)
        # What the rope cannot lift stays on the ground, which then bears its weight.
        if some(stays := altitude["grounded"] & (velocity[:, 2] < 0)):
            mobility[stays, 2] = before[stays, 2] = 0
            velocity, impulse = _solve(offset, length, load, carrier, before, mobility, dt)
        pulled = np.bincount(rows, np.tile(impulse, 2), len(ends)) > 0
        bodies.set_motion((velocity[:, :2] * scale).view(complex).ravel(), where=pulled)
        altitude["climb_rate"] = np.where(pulled, velocity[:, 2], altitude["climb_rate"])
        ropes["tension"] = impulse / dt


def _in_3d(plan: np.ndarray, up: Floats) -> Floats:
    return np.column_stack((plan.real, plan.imag, up))


def _solve(
    offset: Floats, length: Floats, load: Ints, carrier: Ints, velocity: Floats, mobility: Floats, dt: float
) -> tuple[Floats, Floats]:
    """The velocities after which no rope is too long at the end of the tick, and each rope's impulse."""
    distance = np.linalg.norm(offset, axis=1)
    along = offset / np.maximum(distance, 1e-9)[:, None]
    ropes_on = np.bincount(np.concatenate((load, carrier)), minlength=len(velocity))[:, None]
    give = ((mobility * ropes_on)[load] * along**2 + (mobility * ropes_on)[carrier] * along**2).sum(axis=1)
    stretch = np.maximum(distance - length, 0)
    reach = np.maximum(distance, length) - np.minimum(stretch * min(dt / REEL_TIME, 1), FASTEST_REEL * dt)
    velocity, impulse = velocity.copy(), np.zeros(len(load))
    for _ in range(SHARED_PASSES if ropes_on.max() > 1 else 1):
        moved = (velocity[load] - velocity[carrier]) * dt
        outward = (moved * along).sum(axis=1)
        sideways_squared = (moved**2).sum(axis=1) - outward**2
        excess = distance + outward - np.sqrt(np.maximum(reach**2 - sideways_squared, 0))
        change = np.maximum(np.where(give > 0, excess / dt / np.maximum(give, 1e-30), 0), -impulse)
        impulse += change
        np.subtract.at(velocity, load, along * change[:, None] * mobility[load])
        np.add.at(velocity, carrier, along * change[:, None] * mobility[carrier])
    return velocity, impulse
