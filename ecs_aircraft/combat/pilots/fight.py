"""What the pilots can see when they decide, as arrays."""

from typing import NamedTuple

import numpy as np

import ecs_aircraft as air
from ecs_aircraft.extending import Flags, Floats, Ints, Steering, Vectors, turn_to

from ..health import Health
from ..teams import Combatants, in_plane
from .pilot import CombatPilot, Skills, Tactic

LOW = 40.0
"""Below this height over the ground, a pilot that is climbing or landing does not start a fight, m."""
FREE_PHASES = None, air.Phase.CRUISE, air.Phase.HOLDING, air.Phase.APPROACH
"""The parts of a trip to a `destination` that a fight may interrupt."""


class Contact(NamedTuple):
    """One other combatant for each pilot, as that pilot sees it. Where it is not `found`, the rest means nothing."""

    found: Flags
    row: Ints
    """In `Fight.everyone`."""
    offset: Vectors
    """From the pilot, over the ground, m."""
    distance: Floats
    off_nose: Floats
    """The turn that would point the pilot's nose at it, radians."""
    height: Floats
    velocity: Vectors
    climb: Floats
    spin: Floats
    """How fast it is turning, rad/s."""
    flying: Flags


class Limits(NamedTuple):
    """What each pilot's aircraft can do now. The fields are as on `Performance`."""

    min_speed: Floats
    corner_speed: Floats
    max_speed: Floats
    sink_rate: Floats
    turn_rate: Floats
    turn_time: Floats
    turn_lag: Floats


class Fight:
    """The pilots of one flight model at one decision. Arrays have a row for each, in SI units; points are x + yj."""

    def __init__(self, sim: air.Simulation, steering: Steering, rows: Flags, interval: float) -> None:
        self.sim, self.interval = sim, interval
        self.entities = steering.entities[rows]
        self.pilots = sim.table(CombatPilot, self.entities)
        self.skills = self.pilots.cached(Skills)
        self.random = np.random.default_rng(sim.random("combat.pilots").getrandbits(64))

        self.everyone = everyone = Combatants(sim)
        self.places = in_plane(everyone.position)
        """Where everyone is, in the plane."""
        altitudes = sim.table(air.Altitude, everyone.entities)
        self.flying: Flags = altitudes.found & ~altitudes["grounded"]
        """Which of everyone are in the air."""
        self._spins = sim.bodies(everyone.entities).angular_velocity
        self.own_row = everyone.rows_of(self.entities)
        self.team = everyone.team[self.own_row]

        now = steering.now
        self.position, self.velocity, self.nose = now.position[rows], now.velocity[rows], now.angle[rows]
        self.height, self.climb = everyone.position[self.own_row, 2], now.climb[rows]
        self.airspeed, self.spin = now.airspeed[rows], self._spins[self.own_row]
        self.can = Limits(*(getattr(steering.performance, name)[rows] for name in Limits.__annotations__))
        damage = sim.table(air.ControlDamage, self.entities)
        self.roll_authority: Floats = np.maximum(damage.get("roll_authority", 1.0), 0.5)
        self.roll_bias: Floats = damage["roll_bias"]
        healths = sim.table(Health, self.entities)
        self.health: Floats = healths.get("points", 1.0) / healths.get("max_points", 1.0)
        """The share of its points that each has left."""
        self.hovers: Flags = self.can.min_speed == 0
        self.free = everyone.alive[self.own_row] & self._is_at_the_controls() & ~self._is_busy(steering, rows)
        """Which may fight now."""

    def contact(self, entities: Ints) -> Contact:
        """How each pilot sees one of these entities. It is `found` if it is a living enemy, and the pilot is free."""
        everyone, row = self.everyone, self.everyone.rows_of(entities)
        offset = self.places[row] - self.position
        return Contact(
            found=self.free & (row >= 0) & everyone.alive[row] & (everyone.team[row] != self.team),
            row=row,
            offset=offset,
            distance=np.maximum(np.abs(offset), 1.0),
            off_nose=turn_to(np.angle(offset), self.nose),
            height=everyone.position[row, 2],
            velocity=in_plane(everyone.velocity[row]),
            climb=everyone.velocity[row, 2],
            spin=self._spins[row],
            flying=self.flying[row],
        )

    def doing(self, tactic: Tactic) -> Flags:
        """Which chose this tactic at the last decision."""
        doing: Flags = self.pilots["tactic"] == tactic
        return doing

    def _is_at_the_controls(self) -> Flags:
        autopilots = self.sim.table(air.Autopilot, self.entities)
        controls = self.sim.table(air.Controls, self.entities)
        enabled: Flags = autopilots["enabled"] & ~autopilots["throttle_only"] & controls["enabled"]
        return enabled

    def _is_busy(self, steering: Steering, rows: Flags) -> Flags:
        """On the ground, taking off, or about to land."""
        now, goal = steering.now, steering.goal
        low = (now.above_floor < LOW) & (goal.landing | (goal.height > now.height + 2))
        on_a_trip = self.sim.table(air.Autopilot, self.entities).cached(_is_near_a_runway)
        busy: Flags = now.grounded[rows] | ((low[rows] | on_a_trip) & self.doing(Tactic.ORDERS))
        return busy


def _is_near_a_runway(autopilots: air.Table[air.Autopilot]) -> Flags:
    return np.array([phase not in FREE_PHASES for phase in autopilots["phase"]], bool)
