"""Every aircraft, of every flight model, as one set of arrays in SI units."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ...arrays import Flags, Floats, Ints, Vectors
from ...components import Altitude, Autopilot, Controls, Tether
from ...core.tables import Table
from ..formation import leaders_of
from ..hulls import hull_radii
from ..steering import Steering

if TYPE_CHECKING:
    from ...simulation import Simulation

FINAL_HEIGHT = 30.0
"""Below this, an aircraft that is landing and cannot stop holds its course, m."""
C = TypeVar("C", bound="Columns")


@dataclass(slots=True)
class Columns:
    """A record whose fields are all arrays with the same rows."""

    def select(self: C, rows: Any) -> C:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(slots=True)
class Plan(Columns):
    """Where each aircraft is being sent. With NaN, it goes on as it is going."""

    course: Floats
    speed: Floats
    height: Floats


@dataclass(slots=True)
class Orders(Columns):
    """Where each aircraft would be sent if the sky were empty, and what it can do."""

    entities: Ints
    course: Floats
    speed: Floats
    height: Floats
    to_stop: Floats
    """The distance after which it comes to rest, or infinity."""
    landing: Flags
    gives_way: Flags
    may_turn: Flags
    least_height: Floats
    """What its clearance allows."""
    turn_rate: Floats
    turn_lag: Floats
    min_speed: Floats
    max_speed: Floats
    climb_rate: Floats
    sink_rate: Floats


_NO_ORDERS = {
    "entities": 0,
    "course": np.nan,
    "speed": np.nan,
    "height": np.nan,
    "to_stop": np.inf,
    "landing": False,
    "gives_way": False,
    "may_turn": False,
    "least_height": 0.0,
    "turn_lag": 1.0,
}


@dataclass(slots=True)
class Traffic(Columns):
    """Where each aircraft is, how it moves, and how much room it wants."""

    entities: Ints
    position: Vectors
    track: Floats
    speed: Floats
    turning: Floats
    height: Floats
    climb: Floats
    grounded: Flags
    radius: Floats
    thickness: Floats
    separation: Floats
    leader: Ints
    """The entity that it follows, or 0."""
    slot: Vectors
    ignored: Ints
    carrier: Ints
    """The entity at the other end of its rope, or 0."""


def wants_to_give_way(sim: Simulation, steering: Steering) -> Flags:
    """Which of these aircraft are navigating in the air, and are free to dodge."""
    pilots, goal = sim.table(Autopilot, steering.entities), steering.goal
    flying = pilots["enabled"] & sim.table(Controls, steering.entities)["enabled"] & ~steering.now.grounded
    free = ~pilots["right_of_way"] & ~pilots["throttle_only"] & (pilots["separation"] != 0)
    gives_way: Flags = flying & free & goal.aimed
    return gives_way


def read_orders(sim: Simulation, steering: Steering) -> Orders:
    """The orders of one flight model's aircraft."""
    pilots, goal, now, can = (
        sim.table(Autopilot, steering.entities),
        steering.goal,
        steering.now,
        steering.performance,
    )
    obeyed = pilots["enabled"] & sim.table(Controls, steering.entities)["enabled"] & ~pilots["throttle_only"]
    obeyed &= ~now.grounded
    can_stop, following = can.min_speed == 0, pilots.cached(leaders_of) > 0
    on_final = goal.landing & (np.asarray(can.min_speed) > 0) & (now.above_floor < FINAL_HEIGHT)
    towed = sim.table(Tether, steering.entities).found
    committed = on_final | towed
    keeps_clear = steering.clearance >= 0
    detour = np.where(keeps_clear, pilots["detour"], np.nan)
    least_height = pilots["safe_height"] * keeps_clear
    # A follower's course changes with its leader's, so the way that it is turning now says more.
    course = np.where(np.isnan(detour), np.where(following, np.nan, steering.course), detour)
    stops = can_stop & goal.aimed & ~goal.passing & ~following & obeyed
    to_go = np.abs(goal.target - now.position)
    # One that is landing somewhere ahead comes down a slope, and not all at once.
    height = np.where(
        goal.landing & (to_go > 2), np.maximum(goal.height, now.height + 8 * now.climb), goal.height
    )
    # A climb is paid for with speed, and near the stall there is none to spare.
    spare = np.clip((now.airspeed / np.maximum(can.min_speed, 1e-9) - 1) / 0.15, 0, 1)
    climb_rate = np.maximum(can.climb_rate, 0) * np.where(can_stop, 1, spare)
    gliding = ~can_stop & (can.climb_rate <= 0)  # it cannot choose its height
    cruise = np.where(stops & ~goal.has_speed & np.isfinite(can.max_speed), 0.7 * can.max_speed, goal.speed)
    return Orders(
        entities=steering.entities,
        course=np.where(obeyed, course, np.nan),
        speed=np.where(obeyed & can_stop & ~following, cruise, np.nan),
        height=np.where(obeyed & ~gliding, np.maximum(height, least_height), np.nan),
        to_stop=np.where(stops, to_go, np.inf),
        landing=goal.landing & obeyed,
        gives_way=wants_to_give_way(sim, steering) & ~committed,
        may_turn=np.isnan(detour),
        least_height=least_height,
        turn_rate=np.asarray(can.turn_rate),
        turn_lag=np.asarray(can.turn_lag),
        min_speed=np.asarray(can.min_speed),
        max_speed=np.asarray(can.max_speed),
        climb_rate=climb_rate,
        sink_rate=np.asarray(can.sink_rate),
    )


def read_traffic(sim: Simulation, given: list[Orders]) -> tuple[Traffic, Orders]:
    """Every aircraft, and its orders. One whose model has no autopilots has none."""
    entities = sim.all_aircraft()
    bodies, altitude, pilots = (
        sim.bodies(entities),
        sim.table(Altitude, entities),
        sim.table(Autopilot, entities),
    )
    scale = 1 / sim.units_per_meter
    velocity = bodies.velocity * scale
    speed = np.abs(velocity)
    traffic = Traffic(
        entities=entities,
        position=np.where(bodies.found, bodies.position * scale, np.nan),
        track=np.where(speed > 0.5, np.angle(velocity), bodies.angle),
        speed=speed,
        turning=bodies.angular_velocity,
        height=altitude["height"],
        climb=altitude["climb_rate"],
        grounded=altitude["grounded"],
        radius=np.concatenate([hull_radii(sim, aircraft) for _, aircraft in sim.fleets()]),
        thickness=altitude["thickness"],
        separation=pilots["separation"],
        leader=pilots.cached(leaders_of),
        slot=pilots["offset"] * scale,
        ignored=pilots.cached(_ignored),
        carrier=sim.table(Tether, entities)["carrier"],
    )
    rows = pilots.rows_of(np.concatenate([each.entities for each in given]))
    orders = {}
    for field in fields(Orders):
        # The extra row takes the orders of any aircraft that has gone since they were given.
        column = np.full(len(entities) + 1, _NO_ORDERS.get(field.name, 0.0))
        column[rows] = np.concatenate([getattr(each, field.name) for each in given])
        orders[field.name] = column[:-1]
    return traffic, Orders(**orders)


def _ignored(pilots: Table[Autopilot]) -> Ints:
    return np.array([each or 0 for each in pilots["ignore"].tolist()], np.int64)
