"""Looks ahead along each aircraft's path, so that it climbs in time for hills and roofs, or else turns away."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Flags, Floats, Vectors, clamp, some, turn_to
from ..components import Autopilot
from ..core.tables import Table
from ..flight.guidance import Goal
from .steering import FAR, Steering
from .turns import full_groups, seconds_to_turn

if TYPE_CHECKING:
    from ..simulation import Simulation

HORIZON = 120.0
"""How far ahead it scans, in seconds of flight."""
WARNING = 30.0
"""Only ground within so many seconds of flight makes it slow down or turn away."""
REACTION = 4.0
"""A climb is planned to end so many seconds before it is needed."""
PLANNED_CLIMB, URGENT_CLIMB = 0.5, 0.8
"""Shares of its best climb: what it plans a climb with, and the most that it counts on."""
STAND_OFF = 30.0
"""It stops this far short of what it has yet to climb over, m."""
FINAL_APPROACH, FINAL_SECONDS, FINAL_SLOPE = 100.0, 10.0, 0.04
"""The final approach to a landing, m. For one that cannot stop it begins that many seconds earlier, and its clearance
narrows to nothing there at this slope."""
OVERHEAD = 3.0
"""One that can stop keeps clear of anything higher than its pad until it is this near, m, and then comes down."""
MIN_SCAN_SPEED = 20.0
"""A slower aircraft looks as far as if it flew this fast, m/s."""
TURNS = np.radians([0, *(side * turn for turn in (20, 45, 70, 100, 140, 180) for side in (1, -1))])
"""The turns that it tries when its path is blocked, radians."""

# The path is covered by overlapping circles, which grow with distance: from 12 m to 1.5 km, 31 km out.
RADII = 12.0 * 1.08 ** np.arange(64)
CENTRES = 1.5 * (RADII.cumsum() - RADII[0])
NEAR_EDGES = np.maximum(CENTRES - RADII, 0)


@dataclass(slots=True)
class _Paths:
    """Each row is a turn at the aircraft's tightest, and then a straight line. Every field is a column."""

    start: Vectors
    track: Floats
    turn: Floats
    radius: Floats
    length: Floats
    warning: Floats
    """Only what is nearer than this can block it."""
    height: Floats
    speed: Floats
    climb_rate: Floats
    clearance: Floats
    least_clearance: Floats
    """A path that cannot keep even this is blocked."""

    def select(self, rows: Any) -> _Paths:
        return _Paths(*(getattr(self, field.name)[rows] for field in fields(self)))

    def floors(self, sim: Simulation) -> Floats:
        """The highest ground or roof in each circle, or -inf beyond the path's end."""
        turned = np.minimum(CENTRES / self.radius, np.abs(self.turn))
        side, direction = np.sign(self.turn), np.exp(1j * np.sign(self.turn) * turned)
        ahead = 1j * side * self.radius * (1 - direction) + (CENTRES - turned * self.radius) * direction
        points = (self.start + ahead * np.exp(1j * self.track)) * sim.units_per_meter
        floors, on_path = np.full(points.shape, -np.inf), self.length >= NEAR_EDGES
        radii = np.broadcast_to(RADII * sim.units_per_meter, points.shape)
        floors[on_path] = sim.physics.floor_heights(points[on_path], radius=radii[on_path])
        return floors

    def safe_height(self, floors: Floats) -> Floats:
        """From which a gentle climb keeps the clearance all the way."""
        seconds = np.maximum(NEAR_EDGES / self.speed - REACTION, 0)
        height: Floats = (floors + self.clearance - PLANNED_CLIMB * self.climb_rate * seconds).max(axis=1)
        return height

    def safe_speeds(self, floors: Floats) -> Floats:
        """For each circle that is near enough to matter, the speed at which an urgent climb just gets over it."""
        to_climb = floors + self.least_clearance - self.height
        seconds = np.maximum(to_climb, 0) / (URGENT_CLIMB * self.climb_rate) + REACTION
        speeds = np.maximum(NEAR_EDGES - STAND_OFF, 0) / seconds
        return np.where((to_climb > 0) & (self.warning > NEAR_EDGES), speeds, np.inf)


def keep_clear(sim: Simulation, aircraft: Table[Any], steering: Steering) -> Goal:
    """The goal, raised, slowed or turned aside for each aircraft that has a clearance."""
    pilots = sim.table(Autopilot, aircraft.entities)
    goal, now = steering.goal, steering.now
    staying_down = now.grounded & (goal.landing | goal.heightless | goal.taxiing)
    active = (steering.clearance >= 0) & (goal.aimed | ~goal.landing) & ~staying_down
    wait = pilots["next_look"] - steering.dt
    if some(due := active & (wait <= 0)):
        _scan_ahead(sim, aircraft, steering, due)
        wait = np.where(due, seconds_to_turn(full_groups(len(pilots)), sim.time, steering.dt), wait)
    pilots["next_look"] = wait * active

    safe = pilots["safe_height"]
    raised = active & (safe > np.where(goal.heightless, now.height - 1, goal.height))
    turning = active & ~np.isnan(pilots["detour"])
    target, landing = goal.target, goal.landing
    if some(turning):
        target = np.where(turning, now.position + FAR * np.exp(1j * np.nan_to_num(pilots["detour"])), target)
    if some(held_up := raised & landing & (np.abs(goal.target - now.position) < FINAL_APPROACH)):
        # One that can stop flies on over what is there.
        landing = landing & ~(held_up & (steering.performance.climb_speed == 0))
    limit = np.where(active, np.fmin(pilots["safe_speed"], np.inf), np.inf)
    return replace(
        goal,
        landing=landing,
        height=np.where(raised, safe, goal.height),
        climb_rate=np.where(raised, np.nan, goal.climb_rate),
        target=target,
        target_velocity=None if goal.target_velocity is None else goal.target_velocity * ~turning,
        speed_limit=limit if goal.speed_limit is None else np.minimum(limit, goal.speed_limit),
    )


def _scan_ahead(sim: Simulation, aircraft: Table[Any], steering: Steering, due: Flags) -> None:
    """Set the `safe_height`, `safe_speed` and `detour` of the aircraft that are due."""
    pilots = sim.table(Autopilot, aircraft.entities)
    goal, now, performance = steering.goal, steering.now, steering.performance
    ground_speed, offset = np.abs(now.velocity), goal.target - now.position
    track = np.where(ground_speed > 1, np.angle(now.velocity), now.angle)
    speed = np.fmax(np.maximum(ground_speed, MIN_SCAN_SPEED), goal.speed)
    radius = np.maximum(ground_speed**2 / performance.turn_acceleration, 1)
    # It need look no further than its final approach, or than its target and the room to turn there.
    cannot_stop = performance.climb_speed > 0
    final = np.where(cannot_stop, FINAL_APPROACH + FINAL_SECONDS * speed, OVERHEAD)
    length = np.abs(offset) + np.where(goal.landing, -final, 2 * radius * (cannot_stop | goal.passing))
    clearance = np.where(goal.landing & cannot_stop, FINAL_SLOPE * length, np.inf)
    clearance = np.minimum(steering.clearance, clearance)
    way = _Paths(
        start=now.position,
        track=track,
        turn=np.nan_to_num(turn_to(np.where(goal.aimed, np.angle(offset), goal.heading), track)),
        radius=radius,
        length=np.fmin(HORIZON * speed, length),
        warning=np.maximum(WARNING * speed, 5 * radius),
        height=now.height,
        speed=speed,
        climb_rate=np.maximum(performance.climb_rate, 0.01),
        clearance=clearance,
        least_clearance=0.5 * np.minimum(clearance, now.above_floor),
    ).select((due, None))
    floors = way.floors(sim)
    if some(hovering_in := goal.landing & ~cannot_stop):
        # At the end, only what stands above its pad is in its way.
        at_the_end = hovering_in[due, None] & (np.abs(offset[due, None]) - FINAL_APPROACH < NEAR_EDGES)
        floors[at_the_end & (floors < goal.height[due, None] + 1)] = -np.inf
    height, limit = way.safe_height(floors), way.safe_speeds(floors).min(axis=1)
    detour = np.full(len(floors), np.nan)

    slowest = performance.climb_speed[due]
    if some(blocked := (limit < slowest) & ~now.grounded[due]):
        detour[blocked], height_aside = _turn_away(
            sim, way.select(blocked), slowest[blocked], aircraft["bank"][due][blocked]
        )
        height[blocked] = np.maximum(height[blocked], height_aside)
    limit = np.maximum(limit, slowest)
    found = {
        "safe_height": np.maximum(height, 0),
        "safe_speed": np.where(np.isinf(limit), np.nan, limit),
        "detour": detour,
    }
    for field, values in found.items():
        column = pilots[field].copy()
        column[due] = values
        pilots[field] = column


def _turn_away(sim: Simulation, way: _Paths, slowest: Floats, bank: Floats) -> tuple[Floats, Floats]:
    """The open direction that is nearest to each blocked way, or else the one with most room, and its safe height."""
    count = len(slowest)
    tries = way.select(np.arange(count).repeat(len(TURNS)))
    tries.turn, tries.length = np.tile(TURNS, count)[:, None], tries.warning
    floors = tries.floors(sim)
    blocked = tries.safe_speeds(floors) < slowest.repeat(len(TURNS))[:, None]
    room = np.where(blocked, NEAR_EDGES / tries.warning, 1).min(axis=1).reshape(count, -1)
    # Keeping on with a turn that it has begun stops it from wavering between the two sides.
    reversal = np.maximum(-np.sign(TURNS) * bank[:, None], 0)
    cost = 30 * (1 - room) + 6 * reversal + np.abs(turn_to(TURNS, way.turn)) + 0.5 * np.abs(TURNS)
    best = cost.argmin(axis=1)
    turn = clamp(TURNS[best], -2.5, 2.5)  # half a circle would not say which way to turn
    return way.track[:, 0] + turn, tries.safe_height(floors).reshape(count, -1)[np.arange(count), best]
