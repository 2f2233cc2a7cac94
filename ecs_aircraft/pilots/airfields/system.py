"""Makes each trip's decisions a few times a second, and flies them in every tick."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Flags, are, every, some
from ...components import Autopilot, Obstacle, Phase, Terrain
from ...components.trip import TripCommand
from ...core.tables import Table
from ...flight.guidance import LANDING_SINK, height_for_climb
from ..steering import Steering, SteeringSystem
from .flight import AT_REST, NOTHING, Flight
from .layout import Layout
from .phases import decide
from .traffic import Traffic

if TYPE_CHECKING:
    from ...simulation import Simulation

QUEUEING = Phase.TAXI_OUT, Phase.HOLD_SHORT, Phase.TAXI_IN
QUEUE_INTERVAL = 0.9
"""An aircraft that is at rest in one of those phases decides only this often, s."""


class AirfieldSystem(SteeringSystem):
    """Takes each `Autopilot` to its `destination`, and shares out the runways and taxiways between them."""

    tables_only = True
    run_every = 0.2

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._layout = Layout(sim)

    def process(self, dt: float) -> None:
        """Have every trip decide what to do next."""
        if not self.sim.table(Autopilot).cached(_any_trips):
            return
        self._layout.refresh()
        traffic = Traffic(self.sim, self._layout)
        for flight in traffic.flights:
            if not _can_wait(flight):
                command = decide(flight, *traffic.towers_of(flight))
                flight.pilot.trip_command = command._replace(time=self.sim.time)

    def steer(self, steering: Steering) -> None:
        """Put each trip's last command in the place of its autopilot's other orders."""
        if (found := self.sim.table(Autopilot, steering.entities).cached(_commands)) is None:
            return
        rows, command = found
        goal, now = steering.goal, steering.now
        # A landing goal sinks a little faster than its height alone would make it.
        by_rate = height_for_climb(now.height, command.climb_rate + LANDING_SINK * command.landing)
        target, target_velocity = command.target, goal.target_velocity
        if target_velocity is not None or some(command.target_velocity != 0):
            target_velocity = np.where(
                rows, command.target_velocity, 0 if target_velocity is None else target_velocity
            )
            target = target + command.target_velocity * (self.sim.time - command.time)
        asked = {
            "target": target,
            "speed": command.speed,
            "height": np.fmax(command.height, by_rate),
            "climb_rate": command.climb_rate,
            "heading": command.heading,
            "landing": command.landing,
            "taxiing": command.taxiing,
            "passing": ~command.stopping,
            "on_course": ~command.stopping,
            "navigated": np.zeros(len(rows), bool),
        }
        if not every(rows):
            asked = {name: np.where(rows, values, getattr(goal, name)) for name, values in asked.items()}
        steering.goal = replace(goal, target_velocity=target_velocity, **asked)
        has_roofs = bool(self.sim.table(Obstacle))
        if has_roofs or self.sim.table(Terrain) or some(steering.clearance >= 0):
            steering.clearance = np.where(rows, command.clearance, steering.clearance)
        if has_roofs and (floor := self.sim.physics.floor_velocity(steering.entities)) is not None:
            now.velocity = now.velocity - floor * (rows & command.taxiing) / self.sim.units_per_meter


def _can_wait(flight: Flight) -> bool:
    """Whether it stands in a queue, and has looked lately. At a busy airfield, that is most of them."""
    last = flight.pilot.trip_command
    if last is None or flight.pilot.phase not in QUEUEING:
        return False
    return last.speed == 0 and flight.pace < AT_REST and flight.sim.time - last.time < QUEUE_INTERVAL


def _any_trips(pilots: Table[Autopilot]) -> bool:
    return not every(are(pilots["destination"], None) & are(pilots["trip"], None))


def _commands(pilots: Table[Autopilot]) -> tuple[Flags, Any] | None:
    """Which rows have a command, and a `TripCommand` whose fields are arrays."""
    rows = ~are(pilots["trip_command"], None) & ~are(pilots["destination"], None)
    if not some(rows):
        return None
    commands = [each or NOTHING for each in pilots["trip_command"].tolist()]
    return rows, TripCommand._make(map(np.array, zip(*commands, strict=True)))
