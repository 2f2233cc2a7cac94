"""Turns what each Autopilot asks for into the place, height and speed to steer by in this tick."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import esper
import numpy as np

from ..arrays import Flags, Floats, Ints, Vectors, are, clamp, every, frozen, some
from ..components import Altitude, Autopilot, Controls, Obstacle, Surface, Terrain
from ..core.tables import Table
from ..events import WaypointReached
from ..flight.guidance import APPROACH_HEIGHT, Goal, Situation, height_for_climb
from ..flight.model import FlightModel
from .clearance import keep_clear
from .paths import Legs, is_near_landing, taxi_to_a_stop
from .routes import Routes
from .steering import Steering, SteeringSystem

if TYPE_CHECKING:
    from ..simulation import Simulation

NEAR_FLOOR = 30.0
"""Further than this above every hill and roof, what is under an aircraft is not looked up, m."""
MOST_CRAB = 0.9
"""The sine of the furthest that a nose is turned into the wind."""


class _Orders(NamedTuple):
    """What the autopilots of one flight model are set to."""

    goal: Goal
    """From their fields and their first waypoints."""
    routes: Routes
    leaders: Ints | None
    """The entity that each follows, or -1. None if none follows any."""
    any_clearance: bool
    any_climb_rate: bool


def _read_orders(pilots: Table[Autopilot], routes: Routes, meters_per_unit: float) -> _Orders:
    routes.update(pilots["route"])
    routed = (routes.count > 0) & are(pilots["destination"], None)
    height = np.where(routed, routes.height, pilots["height"])
    climb_rate = np.where(np.isnan(height), pilots["climb_rate"], np.nan)
    goal = Goal(
        height=height,
        speed=pilots["speed"],
        heading=pilots["heading"],
        target=np.where(routed, routes.first, pilots["target"] * meters_per_unit),
        landing=height == 0,
        passing=(routes.count > 1) & (height > 0),
        navigated=routed,
        climb_rate=climb_rate,
        throttle_only=pilots["throttle_only"],
    )
    return _Orders(
        goal, routes, pilots.cached(_leaders), some(pilots["clearance"] >= 0), some(~np.isnan(climb_rate))
    )


class Navigator:
    """Makes the `Situation` and the `Goal` of one flight model's aircraft, as `AutopilotSystem` does each tick."""

    def __init__(self, sim: Simulation) -> None:
        self._sim, self._meters_per_unit = sim, 1 / sim.units_per_meter
        self._order_readers: dict[FlightModel, Callable[[Table[Autopilot]], _Orders]] = {}
        """For `Table.cached`, which needs the same function each time."""

    def situation(self, aircraft: Table[Any]) -> Situation:
        """Where they are, and how they move."""
        altitude, bodies = self._sim.table(Altitude, aircraft.entities), self._sim.bodies(aircraft.entities)
        position, height = bodies.position, altitude["height"]
        return Situation(
            position=position * self._meters_per_unit,
            angle=bodies.angle,
            velocity=bodies.velocity * self._meters_per_unit,
            airspeed=aircraft["airspeed"],
            height=height,
            above_floor=self._above_floor(position, height, altitude["grounded"]),
            climb=altitude["climb_rate"],
            grounded=altitude["grounded"],
            afloat=self._sim.surfaces_under(aircraft.entities)["liquid"]
            if self._sim.table(Surface)
            else False,
        )

    def goal(self, model: FlightModel, aircraft: Table[Any], now: Situation, dt: float) -> Goal:
        """What they are to steer by. Call it once a tick: it moves routes on, and raises `WaypointReached`."""
        pilots = self._sim.table(Autopilot, aircraft.entities)
        if model not in self._order_readers:
            self._order_readers[model] = partial(
                _read_orders, routes=Routes(self._meters_per_unit), meters_per_unit=self._meters_per_unit
            )
        orders = pilots.cached(self._order_readers[model])
        goal, steerers = orders.goal, self._sim.get_systems(SteeringSystem)
        if orders.any_climb_rate:
            goal = replace(goal, height=np.fmax(goal.height, height_for_climb(now.height, goal.climb_rate)))
        navigating = orders.leaders is not None or some(goal.navigated) or some(goal.landing)
        if not (navigating or steerers or orders.any_clearance):
            return goal

        steering = Steering(self._sim, model, aircraft, goal, now, dt)
        if navigating:
            steering.goal = self._navigate(pilots, orders, steering)
        for system in steerers:
            system.steer(steering)
        if some(steering.clearance >= 0):
            steering.goal = keep_clear(self._sim, aircraft, steering)
        return steering.goal if model.allows_for_wind else self._aim_upwind(steering.goal, now)

    def _navigate(self, pilots: Table[Autopilot], orders: _Orders, steering: Steering) -> Goal:
        """The goal, with following, landing and routes worked in."""
        goal, now = steering.goal, steering.now
        routed = goal.navigated & pilots["enabled"] & self._sim.table(Controls, pilots.entities)["enabled"]
        following = np.zeros(len(pilots), bool)
        if orders.leaders is not None:
            goal, following = self._follow(pilots, orders.leaders, goal)
            routed &= ~following
        if some(goal.landing):
            if some(down := goal.landing & goal.aimed & now.grounded & ~following):
                goal = replace(goal, taxiing=down & (goal.speed < steering.performance.min_speed))
            goal = self._land(goal, now)
            if some(parking := goal.taxiing & ~routed):
                goal = taxi_to_a_stop(goal, now, parking)
        if some(routed):
            legs = Legs(pilots, orders.routes, goal, now, steering.performance)
            goal = legs.steer(routed)
            self._pass_waypoints(pilots.entities[legs.advance(routed, steering.dt)])
        return goal

    def _aim_upwind(self, goal: Goal, now: Situation) -> Goal:
        """Turns the target into the wind, for a model that only points its nose at it."""
        if not np.count_nonzero(goal.on_course):
            return goal
        wind, _ = self._sim.winds_at(now.position / self._meters_per_unit, now.height)
        offset = goal.target - now.position
        across = (wind * offset.conj()).imag / np.maximum(np.abs(offset), 1e-9)
        crab = np.arcsin(clamp(across / np.maximum(now.airspeed, 1), -MOST_CRAB, MOST_CRAB))
        upwind = now.position + offset * np.exp(-1j * crab)
        return replace(goal, target=np.where(goal.on_course & ~now.grounded, upwind, goal.target))

    def _above_floor(self, position: Vectors, height: Floats, grounded: Flags) -> Floats:
        terrain, obstacles = self._sim.table(Terrain), self._sim.table(Obstacle)
        if not (terrain or obstacles):
            return height
        highest = max(terrain.cached(_highest_ground), obstacles.cached(_highest_roof))
        above: Floats = height * ~grounded
        if some(low := ~grounded & (height < highest + NEAR_FLOOR)):
            above[low] -= self._sim.physics.floor_heights(position[low], below=height[low] + 0.5)
        return above

    def _follow(self, pilots: Table[Autopilot], leaders: Ints, goal: Goal) -> tuple[Goal, Flags]:
        bodies, altitude = self._sim.bodies(leaders), self._sim.table(Altitude, leaders)
        following, offset = bodies.found, pilots["offset"] * bodies.heading
        velocity = bodies.velocity + 1j * bodies.angular_velocity * offset
        matched = np.isnan(pilots["height"]) & altitude.found & ~altitude["grounded"]
        goal = replace(
            goal,
            height=np.where(following, np.where(matched, altitude["height"], pilots["height"]), goal.height),
            target=np.where(following, (bodies.position + offset) * self._meters_per_unit, goal.target),
            landing=np.where(following, pilots["height"] == 0, goal.landing),
            passing=goal.passing & ~following,
            climb_rate=np.where(following, np.nan, goal.climb_rate),
            navigated=goal.navigated | following,
            target_velocity=velocity * self._meters_per_unit * following,
        )
        return goal, following

    def _land(self, goal: Goal, now: Situation) -> Goal:
        """A height of 0 becomes that of the place to land on."""
        height = np.where(goal.landing, now.height - now.above_floor, goal.height)
        aimed = goal.landing & goal.aimed
        height[aimed] = self._sim.physics.floor_heights(goal.target[aimed] / self._meters_per_unit)
        # One that stands anywhere else takes off first.
        parked = (
            goal.landing & goal.navigated & now.grounded & ~(is_near_landing(goal.target, now) | goal.taxiing)
        )
        height = np.where(parked, np.maximum(height, now.height) + APPROACH_HEIGHT, height)
        return replace(goal, height=height, landing=goal.landing & ~parked)

    def _pass_waypoints(self, entities: Ints) -> None:
        for entity in entities.tolist():
            pilot = esper.component_for_entity(entity, Autopilot)
            point, *rest = pilot.route
            pilot.route = [*rest, point] if pilot.loop and rest else rest
            pilot.leg_end = None
            if rest:
                pilot.leg_end = rest[0][0] * self._meters_per_unit, rest[0][1] * self._meters_per_unit
            else:
                pilot.target, pilot.height = point[:2], point[2]
            self._sim.post(WaypointReached(entity, point, len(pilot.route)))


def _leaders(pilots: Table[Autopilot]) -> Ints | None:
    if every(are(pilots["follow"], None)):
        return None
    return frozen(np.array([leader or -1 for leader in pilots["follow"].tolist()], np.int64))


def _highest_ground(terrain: Table[Terrain]) -> float:
    return max((float(grid.max()) for grid in terrain["heights"]), default=0.0)


def _highest_roof(obstacles: Table[Obstacle]) -> float:
    return float(obstacles["height"].max(initial=0.0))
