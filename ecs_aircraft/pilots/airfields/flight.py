"""One aircraft as the phases see it: where it is now, and what they can tell it to do."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import esper

from ...components import Aircraft, Autopilot, Controls, EngineState, Fuel, Phase, Surface, Trip
from ...components.trip import TripCommand
from ...events import DestinationRefused
from ...flight.model import FlightModel
from ...flight.runway_performance import RunwayPerformance

if TYPE_CHECKING:
    from ...simulation import Simulation

PAVED = Surface()
FAR = 3000.0
"""A course is flown as a target this far away, m."""
RETRY = 2.0
"""Seconds between requests for a route or an approach."""
AT_REST = 0.3
"""m/s."""
NOTHING = TripCommand(
    complex(math.nan, math.nan), math.nan, math.nan, math.nan, math.nan, math.nan, 0j, False, False, False
)


class Unflyable(Exception):
    """Raised by a phase when the order cannot be flown as things are. Its text is the reason."""


@dataclass(slots=True, eq=False)
class Body:
    """Anything that can be in the way."""

    entity: int
    position: complex
    velocity: complex
    """On the ground, it is relative to the floor."""
    height: float
    climb: float
    grounded: bool
    radius: float

    @property
    def pace(self) -> float:
        return abs(self.velocity)


@dataclass(slots=True, eq=False)
class Flight(Body):
    """An aircraft that is on a trip."""

    sim: Simulation
    model: FlightModel
    aircraft: Aircraft
    pilot: Autopilot
    trip: Trip
    controls: Controls
    nose: complex
    above_floor: float
    standing_on: int
    power: float
    """What its running engines can give, counted in engines."""
    can: RunwayPerformance
    """On the surface that it stands on. An aircraft that lands vertically has none, and its phases do not ask."""

    @property
    def track(self) -> complex:
        """The direction in which it is going."""
        return self.velocity / self.pace if self.pace > 1 and not self.grounded else self.nose

    @property
    def gliding(self) -> bool:
        return self.power == 0

    @property
    def is_directed(self) -> bool:
        """Whether its trip is planned for a player."""
        return self.pilot.flight_director and bool(self.can)

    @property
    def has_controls(self) -> bool:
        """False while it only advises."""
        return self.pilot.enabled and self.controls.enabled and not self.pilot.throttle_only

    def can_on(self, surface: Surface | None) -> RunwayPerformance:
        can = self.model.runway_performance(self.aircraft, self.power, surface or PAVED)
        assert can
        return can

    def enter(self, phase: Phase) -> None:
        self.pilot.phase = phase
        self.trip.waiting_since, self.trip.next_try = None, 0.0

    def release(self) -> None:
        """Give up its runway, its route and its place in any queue."""
        trip = self.trip
        trip.runway = trip.path = trip.right_of_way = trip.landing_time = trip.clear_time = trip.level = None
        trip.has_runway, trip.progress = False, 0

    def start_again(self) -> None:
        """Give up what it holds, and ask for a new route from where it stands."""
        self.release()
        self.enter(Phase.STARTING)

    def may_ask(self) -> bool:
        """Whether it is time for another request, which takes too long to make at every decision."""
        if self.sim.time < self.trip.next_try:
            return False
        self.trip.next_try = self.sim.time + RETRY
        return True

    def wait_for_traffic(self) -> None:
        self.trip.problem = None
        if self.trip.waiting_since is None:
            self.trip.waiting_since = self.sim.time

    def refuse(self, reason: str) -> None:
        # A figure in the text may drift with the wind and the fuel, which does not make it a new reason.
        if (self.trip.problem or "").partition(":")[0] != reason.partition(":")[0]:
            self.sim.post(DestinationRefused(self.entity, self.trip.destination, reason))
        self.trip.problem, self.trip.waiting_since = reason, None

    def start_engines(self) -> bool:
        """Crank any that are off. Returns whether it has power, with none still cranking."""
        engines = [engine for engine in self.sim.engines(self.entity) if engine.enabled]
        for engine in engines:
            if engine.state in (EngineState.OFF, EngineState.STOPPING) and self.endurance():
                engine.state = EngineState.STARTING
        cranking = any(engine.state is EngineState.STARTING for engine in engines)
        if self.grounded and not (cranking or self.power):
            raise Unflyable("it has no engine that will run")
        return not cranking

    def endurance(self) -> float:
        """The seconds of fuel that it has at full power."""
        fuel = esper.try_component(self.entity, Fuel)
        flow = sum(engine.fuel_flow for engine in self.sim.engines(self.entity)) / 3600
        return fuel.amount / flow if fuel and flow else math.inf

    def stop_engines(self) -> None:
        for engine in self.sim.engines(self.entity):
            if engine.state in (EngineState.STARTING, EngineState.RUNNING):
                engine.state = EngineState.STOPPING

    def set_levers(self, flaps: float, gear: float) -> None:
        if (self.controls.flaps, self.controls.gear) != (flaps, gear) and self.has_controls:
            self.controls.flaps, self.controls.gear = flaps, gear

    def taxi(self, course: complex, speed: float) -> TripCommand:
        return NOTHING._replace(target=self.position + FAR * course, speed=speed, taxiing=True)

    def brake(self) -> TripCommand:
        return self.taxi(self.nose, 0.0)

    def fly(
        self,
        course: complex,
        speed: float,
        *,
        height: float = math.nan,
        climb_rate: float = math.nan,
        clearance: float = math.nan,
        distance: float = FAR,
        landing: bool = False,
    ) -> TripCommand:
        """Fly a course over the ground. With a `clearance`, it looks as far ahead as `distance`."""
        target = self.position + distance * course
        return TripCommand(target, speed, height, climb_rate, math.nan, clearance, 0j, False, False, landing)

    def clearance(self, usual: float) -> float:
        return usual if self.pilot.clearance is None else self.pilot.clearance
