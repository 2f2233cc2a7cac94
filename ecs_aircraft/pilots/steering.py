"""Lets a system change where aircraft are being sent, after navigation and before guidance."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Flags, Floats, Ints, some
from ..components import Autopilot
from ..core.system import System
from ..core.tables import Table
from ..flight.engines import EngineOutput
from ..flight.guidance import Goal, Performance, Situation, height_for_climb
from ..flight.model import FlightModel

if TYPE_CHECKING:
    from ..simulation import Simulation

NEAR, FAR = 50.0, 10_000.0
"""A course becomes a target at least this near, and this far away if there was no target, m."""


class SteeringSystem(System):
    """A system that changes where autopilots are sending their aircraft. Add it with `sim.add_system`.

    Several steer in the order of systems, and each sees what the earlier ones sent.
    """

    def steer(self, steering: Steering) -> None:
        """Call `steering.send`. It is called whenever `AutopilotSystem` runs, once for each model with an `Autopilot`.

        It runs inside `AutopilotSystem`, so change components here only through tables. Do the rest in `process`.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a steer(self, steering) method")

    def process(self, dt: float) -> None:
        """Optional: other work for this tick, in the system's own place in the order."""


class Steering:
    """Where the aircraft of one flight model are being sent in this tick. Arrays are in SI units, a row for each.

    What you `send` lasts for this tick, and leaves the `Autopilot`'s orders as they are. Its `clearance` and the
    flight model's stall protection come afterwards. An aircraft without an enabled `Autopilot` ignores it.
    """

    def __init__(
        self, sim: Simulation, model: FlightModel, aircraft: Table[Any], goal: Goal, now: Situation, dt: float
    ) -> None:
        self._sim, self._model, self._aircraft = sim, model, aircraft
        self.entities: Ints = aircraft.entities
        """The entity of each row."""
        self.now: Situation = now
        """Where each is, and how it moves."""
        self.goal: Goal = goal
        """All that the flight model is to be given. For what `send` cannot say, assign a changed copy."""
        self.clearance: Floats = sim.table(Autopilot, aircraft.entities)["clearance"]
        """The metres that each is to keep above the ground ahead, or NaN. Assign a new array to change it."""
        self.dt: float = dt
        """The seconds until they are next steered: a tick, unless `AutopilotSystem` has a `run_every`."""

    @cached_property
    def performance(self) -> Performance:
        """What each can do now: its turn rate, speed range and climb. Every field is an array."""
        stated = self._model.performance(self._aircraft, EngineOutput(self._sim, self._aircraft))
        turn_rate = np.minimum(stated.turn_rate, stated.turn_acceleration / np.maximum(self.now.airspeed, 1))
        rows = np.zeros(len(self.entities))
        return Performance(*(rows + each for each in stated._replace(turn_rate=turn_rate)))

    @property
    def course(self) -> Floats:
        """The direction over the ground in which each is being sent, radians, or NaN."""
        return np.where(self.goal.aimed, np.angle(self.goal.target - self.now.position), self.goal.heading)

    @property
    def speed(self) -> Floats:
        """The speed that each is to hold, m/s, or NaN."""
        return self.goal.speed

    @property
    def height(self) -> Floats:
        """The height that each is to hold, m, or NaN."""
        return self.goal.height

    def row(self, entity: int) -> int | None:
        """The row of an entity in these arrays, or None if it is not one of these aircraft."""
        rows = np.flatnonzero(self.entities == entity)
        return int(rows[0]) if len(rows) else None

    def send(
        self,
        who: int | Flags | None = None,
        *,
        course: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        height: ArrayLike | None = None,
        climb_rate: ArrayLike | None = None,
    ) -> None:
        """Change where some aircraft are going: one entity, the rows that are flagged, or by default all.

        Each value is a number, or an array with a row for every aircraft, in which NaN changes nothing. `course` is
        over the ground, in radians. The others are as on `Autopilot`, so a `height` of 0 lands on what is below.
        `climb_rate` outranks `height`. An aeroplane on the ground taxis, with brakes, at a `speed` too low to fly.
        An entity that is not among these aircraft is ignored.
        """
        chosen = self._chosen(who)
        if course is not None:
            self._set_course(*self._given("course", course, chosen))
        if speed is not None:
            self._set_speed(*self._given("speed", speed, chosen, least=0))
        if height is not None:
            self._set_height(*self._given("height", height, chosen, least=0))
        if climb_rate is not None:
            self._set_climb_rate(*self._given("climb_rate", climb_rate, chosen))

    def _chosen(self, who: int | Flags | None) -> Flags:
        if who is None:
            return np.ones(len(self.entities), bool)
        flags = self.entities == who if np.ndim(who) == 0 else np.asarray(who)
        if flags.dtype != bool or flags.shape != self.entities.shape:
            raise ValueError(
                f"Steering.send takes an entity, or a flag for each of its {len(self.entities)} rows; got {who!r}"
            )
        return flags

    def _given(
        self, name: str, value: ArrayLike, chosen: Flags, least: float = -np.inf
    ) -> tuple[Flags, Floats]:
        """The rows that it changes, and the values, which are NaN in the others."""
        values = np.asarray(value, float)
        if values.shape not in ((), chosen.shape):
            raise ValueError(
                f"Steering.send's {name} must be one number or {len(chosen)}, got the shape {values.shape}"
            )
        values = np.where(chosen, values, np.nan)
        if some(bad := np.isinf(values) | (values < least)):
            rule = "finite and 0 or more" if least == 0 else "finite"
            raise ValueError(f"Steering.send's {name} must be {rule}, got {values[bad][0]}")
        return ~np.isnan(values), values

    def _set_course(self, rows: Flags, course: Floats) -> None:
        if not some(rows):
            return
        goal, now = self.goal, self.now
        # A glide slope and the look ahead for clearance go by the target's distance, so that is kept.
        distance = np.where(goal.aimed, np.abs(goal.target - now.position), FAR)
        speed, target_velocity = goal.speed, goal.target_velocity
        if target_velocity is not None:  # a follower's speed came from its leader
            speed = np.where(rows & (target_velocity != 0), np.fmin(speed, now.airspeed), speed)
            target_velocity = target_velocity * ~rows
        ahead = np.maximum(distance, NEAR) * np.exp(1j * np.where(rows, course, 0))
        self.goal = replace(
            goal,
            target=np.where(rows, now.position + ahead, goal.target),
            speed=speed,
            target_velocity=target_velocity,
            passing=goal.passing | rows,
            on_course=goal.on_course | rows,
        )

    def _set_speed(self, rows: Flags, speed: Floats) -> None:
        if not some(rows):
            return
        taxiing = rows & self.now.grounded
        if some(taxiing):
            taxiing &= speed < self.performance.min_speed
        self.goal = replace(
            self.goal,
            speed=np.where(rows, speed, self.goal.speed),
            taxiing=(self.goal.taxiing & ~rows) | taxiing,
        )

    def _set_height(self, rows: Flags, height: Floats) -> None:
        goal, now, landing = self.goal, self.now, height == 0
        self.goal = replace(
            goal,
            height=np.where(landing, now.height - now.above_floor, np.where(rows, height, goal.height)),
            climb_rate=np.where(rows, np.nan, goal.climb_rate),
            landing=(goal.landing & ~rows) | landing,
            navigated=goal.navigated & ~landing,
        )

    def _set_climb_rate(self, rows: Flags, climb_rate: Floats) -> None:
        goal = self.goal
        self.goal = replace(
            goal,
            height=np.where(rows, height_for_climb(self.now.height, climb_rate), goal.height),
            climb_rate=np.where(rows, climb_rate, goal.climb_rate),
            landing=goal.landing & ~rows,
        )
