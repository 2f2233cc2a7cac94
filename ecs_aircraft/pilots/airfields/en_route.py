"""Between the airfields: CRUISE, and HOLDING in a stack over the destination until its turn comes."""

import cmath
import math

import numpy as np

from ...components import Phase
from ...components.trip import TripCommand
from .approach_plan import Approach, final_length, plan_approach, straight_in
from .arrival import exits, has_free_exit, stand_is_free, wanted_runway
from .curves import unit
from .flight import Flight, Unflyable
from .layout import Strip
from .runway_choice import first_usable, floors_along, landing_length
from .taxiing import RUNWAY_SPEED
from .tower import Tower

STACK_BASE, STACK_STEP = 170.0, 30.0
"""The lowest level's height above the airfield, and from each level to the next, m."""
PLAYER_CIRCUIT = 35.0
"""A player who is this high need not climb for an approach, m."""
CLEARANCE = 80.0
CRUISE_LEVEL = 35.0
"""Each quarter of the compass cruises this much higher than the last, so that opposite traffic passes clear, m."""
DESCENT, SLOWING = 0.04, 0.5
"""It plans to arrive down this slope, and slowing at so many m/s²."""


def holding_radius(flight: Flight) -> float:
    return 1.3 * flight.can.holding_speed**2 / flight.can.turn_acceleration


def cruise(flight: Flight, tower: Tower) -> TripCommand:
    can, offset = flight.can, tower.frame.world(tower.airfield.centre) - flight.position
    to_go = abs(offset) - (holding_radius(flight) + 2 * final_length(flight) + tower.airfield.radius)
    if to_go < 0:
        join_stack(flight, tower)
        return holding(flight, tower)
    flight.set_levers(flaps=0, gear=0)
    if flight.gliding:
        return glide(flight, tower, unit(offset))
    quarter = int(cmath.phase(offset) % math.tau / (math.tau / 4))
    base = tower.elevation + STACK_BASE + CRUISE_LEVEL * quarter
    height = min(max(flight.trip.height, base), base + DESCENT * to_go)
    speed = min(can.cruise_speed, math.sqrt(can.holding_speed**2 + 2 * SLOWING * to_go))
    if flight.height < max(height, flight.pilot.safe_height) - 20:
        speed = min(speed, can.climb_speed)
    return flight.fly(
        unit(offset), speed, height=height, clearance=flight.clearance(CLEARANCE), distance=abs(offset)
    )


def join_stack(flight: Flight, tower: Tower) -> None:
    """It takes the level above the highest that is taken."""
    flight.release()
    levels = [each.trip.level for each in tower.others(flight, Phase.HOLDING) if each.trip.level is not None]
    centre = np.array([tower.frame.world(tower.airfield.centre)])
    flight.trip.level = max(levels, default=-1) + 1
    flight.trip.height = max(
        tower.elevation + STACK_BASE, floors_along(flight.sim, centre, 800.0).item() + CLEARANCE
    )
    flight.enter(Phase.HOLDING)


def holding(flight: Flight, tower: Tower) -> TripCommand:
    trip = flight.trip
    if trip.level is None:  # it was circling for want of a destination
        join_stack(flight, tower)
    if flight.may_ask():
        _step_down(flight, tower)
        try:
            ask_to_approach(flight, tower)
        except Unflyable as reason:
            flight.refuse(str(reason))
    if flight.pilot.phase is Phase.APPROACH:
        return flight.fly(flight.track, flight.aircraft.airspeed, climb_rate=flight.climb)
    course = circling(flight, tower.frame.world(tower.airfield.centre))
    flight.set_levers(flaps=0, gear=0)
    if flight.gliding:
        spare = flight.height - tower.elevation - STACK_BASE
        if spare > 4 * flight.can.glide_slope * abs(tower.place_of(flight) - tower.airfield.centre):
            flight.set_levers(flaps=0.5, gear=0)
        return glide(flight, tower, course)
    height = trip.height + STACK_STEP * (trip.level or 0)
    clearance, distance = flight.clearance(CLEARANCE), holding_radius(flight)
    return flight.fly(course, flight.can.holding_speed, height=height, clearance=clearance, distance=distance)


def circling(flight: Flight, centre: complex) -> complex:
    """The course that joins a circle round a place, towards increasing angle, and then keeps to it."""
    outward, radius = flight.position - centre, holding_radius(flight)
    lead = flight.can.turn_lag * flight.pace / radius
    return unit(outward) * cmath.rect(1, math.pi / 2 + math.atan(2 * (abs(outward) / radius - 1)) + lead / 2)


def glide(flight: Flight, tower: Tower, course: complex) -> TripCommand:
    """With no power it keeps its speed and sinks. If it runs out of height, it lands straight ahead."""
    can = flight.can
    distance = abs(tower.frame.world(tower.airfield.centre) - flight.position) - tower.airfield.radius
    if flight.height - tower.elevation < can.glide_slope * distance:
        flight.refuse("it cannot glide that far")
    if flight.above_floor > 30:
        return flight.fly(course, can.holding_speed)
    flight.set_levers(flaps=0, gear=1)
    return flight.fly(
        flight.track, can.approach_speed, climb_rate=-0.6 - flight.above_floor / 15, landing=True
    )


def _step_down(flight: Flight, tower: Tower) -> None:
    """Move to the level below, once nobody has it or is still leaving it."""
    trip = flight.trip
    if not trip.level:
        return
    below = trip.height + STACK_STEP * (trip.level - 1)
    if not any(
        each.trip.level == trip.level - 1
        or (each.trip.level == trip.level - 2 and abs(each.height - below) < STACK_STEP / 2)
        for each in tower.others(flight, Phase.HOLDING)
    ):
        trip.level -= 1


def ask_to_approach(flight: Flight, tower: Tower) -> None:
    """Begin an approach if it is cleared, it is the lowest that is ready, and the runway will be free in time."""
    trip = flight.trip
    if not flight.gliding:  # which cannot wait
        # Turns that are planned at a high speed are wide, and take minutes to fly at a low one.
        is_slow = flight.aircraft.airspeed < 1.3 * flight.can.holding_speed
        if not (is_slow and flight.pilot.cleared_to_land and stand_is_free(flight, tower)):
            trip.waiting_since = None
            return
        waiting = [
            each.trip for each in tower.others(flight, Phase.HOLDING) if each.trip.waiting_since is not None
        ]
        if any(each.level is not None and each.level < (trip.level or 0) for each in waiting):
            trip.waiting_since = None  # or departures would give way to one that cannot go first
            return
        if tower.must_give_way(flight, Phase.STARTING, Phase.HOLD_SHORT):
            flight.wait_for_traffic()
            return

    def attempt(strip: Strip) -> Approach | None:
        landing_length(flight, tower, strip)
        if not (wanted_runway(flight, tower) or flight.gliding or exits(flight, tower, strip, 0)):
            raise Unflyable("no clear taxiway leads to the stand")
        if tower.is_blocked(flight, strip) and not flight.gliding:
            raise Unflyable("the runway is blocked")
        # A flight director finds a player's final for itself, by what a player can do.
        straight = None if flight.is_directed and not flight.gliding else straight_in(flight, tower, strip)
        return straight or plan_approach(flight, tower, strip)

    try:
        plan = first_usable(flight, tower, attempt, only=wanted_runway(flight, tower))
    except Unflyable:
        is_climbing = flight.climb > 0.3 or (flight.is_directed and flight.can.climb_rate > 0.3)
        if flight.height < trip.height - 10 and is_climbing:  # it may see a way in from higher up
            return
        raise
    if plan is None:
        trip.waiting_since = trip.problem = None
    elif flight.gliding or (
        tower.may_use(flight, plan.strip)
        and flight.sim.time + plan.seconds >= tower.earliest_landing(flight)
        and has_free_exit(flight, tower, plan.strip)
    ):
        begin_approach(flight, tower, plan)
    else:
        flight.wait_for_traffic()


def begin_approach(flight: Flight, tower: Tower, plan: Approach) -> None:
    trip, strip = flight.trip, plan.strip
    circuit = tower.elevation + (PLAYER_CIRCUIT if flight.is_directed else 0.8 * STACK_BASE)
    trip.runway, trip.reverse, trip.level, trip.problem = strip.entity, strip.reverse, None, None
    trip.path, trip.progress, trip.slope, trip.height = plan.path, 0, plan.slope, max(flight.height, circuit)
    trip.landing_time = flight.sim.time + plan.seconds
    trip.clear_time = trip.landing_time + _time_on_runway(flight, tower, strip)
    flight.enter(Phase.APPROACH)


def _time_on_runway(flight: Flight, tower: Tower, strip: Strip) -> float:
    can, stop = flight.can_on(tower.surface(strip)), 0.85 * landing_length(flight, tower, strip)
    seconds = can.approach_speed / can.braking
    if not wanted_runway(flight, tower) and (ways := exits(flight, tower, strip, stop)):
        gap = strip.seen(ways[0][0]).real - stop
        seconds += 18 + abs(gap) / (0.8 * RUNWAY_SPEED) + 25 * (gap < 0)
    return seconds
