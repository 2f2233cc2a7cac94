"""A `flight_director`: the same trip, planned for a player, who banks more steeply and strays from any plan."""

import cmath
import math

import numpy as np

from ...components import Advice, Aircraft, Controls, Phase
from ...components.trip import TripCommand
from ...flight.runway_performance import RunwayPerformance
from .approach_plan import SPACING, Approach, final_length, seconds_to_fly, usual_slope
from .arrival import wanted_runway
from .curves import evenly, unit
from .en_route import begin_approach, join_stack
from .flight import Flight
from .landing import DECISION, HEIGHT_GAIN, out_of_reach
from .layout import Strip
from .runway_choice import aim_point, floors_along
from .tower import Tower

APPROACH, TURNING = 1.32, 1.7
"""Multiples of the stall speed, for a player who leaves the flaps up."""
TURNING_HEIGHT = 22.0
"""A player who is lower is told to climb before any turn, m."""
ASTRAY = 130.0
"""A player who is this far from the planned path gets a new one, m."""
LINED_UP = 0.4
"""To begin a final, it must be within this share of the errors that would end one."""
LOOK_AHEAD = 20.0
"""The advice climbs for the ground that is up to so many seconds ahead."""


def flown_by_hand(
    can: RunwayPerformance, aircraft: Aircraft, controls: Controls, power: float
) -> RunwayPerformance:
    """What a player can be asked for, who may never touch the flaps. With an engine out, the turns stay gentle."""
    if not power:  # a glide needs the flaps, whoever flies it
        return can
    for_no_flaps = max(APPROACH * can.stall_speed - can.approach_speed, 0)
    can = can._replace(
        approach_speed=can.approach_speed + for_no_flaps * (1 - controls.flaps),
        holding_speed=max(can.holding_speed, min(TURNING * can.stall_speed, can.cruise_speed)),
        steepest_slope=(can.glide_slope + can.steepest_slope) / 2,
    )
    if power > aircraft.airframe.engines - 0.5:
        can = can._replace(turn_acceleration=can.steep_turn_acceleration)
    return can


def follow_player(flight: Flight, tower: Tower) -> None:
    """Give up a plan that the player is not flying, and talk them down any final that they have found."""
    trip, phase = flight.trip, flight.pilot.phase
    if flight.grounded:
        return
    if phase is Phase.FINAL:
        strip = tower.strip_of(flight)
        is_far_out = aim_point(strip) - strip.seen(tower.place_of(flight)).real > DECISION * flight.pace
        if is_far_out and not (tower.roof or flight.gliding) and out_of_reach(flight, tower, strip):
            join_stack(flight, tower)
        return
    for strip in tower.airfield.strips.values():
        if wanted_runway(flight, tower) in (None, strip.entity) and (plan := _ahead(flight, tower, strip)):
            flight.release()
            begin_approach(flight, tower, plan)
            trip.path, trip.height = None, flight.height
            flight.enter(Phase.FINAL)
            return
    if phase in (Phase.CLIMB, Phase.GO_AROUND) and flight.above_floor > TURNING_HEIGHT:
        flight.enter(Phase.CRUISE)
    path = trip.path if phase is Phase.APPROACH and not tower.roof else None
    if path is not None and abs(flight.position - path.item(trip.progress)) > ASTRAY:
        join_stack(flight, tower)


def _ahead(flight: Flight, tower: Tower, strip: Strip) -> Approach | None:
    """A landing straight ahead, if it is lined up for one and nothing is in the way."""
    place, aim = tower.place_of(flight), strip.at(aim_point(strip))
    to_go, height = aim_point(strip) - strip.seen(place).real, flight.height - tower.floor(aim)
    if to_go > final_length(flight) or out_of_reach(flight, tower, strip, LINED_UP):
        return None
    is_free = flight.pilot.cleared_to_land and tower.is_clear(flight, strip) and tower.may_use(flight, strip)
    is_late = to_go < DECISION * flight.pace and (flight.aircraft.gear_position < 1 or strip.wire is not None)
    if is_late or not is_free:
        return None
    path = evenly([place, aim], SPACING)
    slope = max(usual_slope(flight, tower, strip), min(height / max(to_go, 1), flight.can.steepest_slope))
    floors = floors_along(flight.sim, tower.frame.origin + path * tower.frame.way, 5.0) - tower.floor(aim)
    if (floors > 0.7 * np.minimum(np.linspace(slope * max(to_go, 0), 0, len(path)), height) + 0.5).any():
        return None
    return Approach(strip, path, slope, seconds_to_fly(flight, tower, max(to_go, 0), tower.frame.world(aim)))


def advice(flight: Flight, command: TripCommand) -> Advice:
    """What the autopilot would do with a command, as the three things that a player can hold."""
    way, can = command.target - flight.position, flight.can
    climb_rate, height = command.climb_rate, command.height
    if command.clearance > 0:
        ahead = flight.position + np.linspace(0, LOOK_AHEAD * flight.pace, 12) * unit(way)
        height = max(height, floors_along(flight.sim, ahead, 50.0).max() + command.clearance)
    if not math.isnan(height):
        climb_rate = HEIGHT_GAIN * (height - flight.height)
        climb_rate = min(max(climb_rate, -can.glide_slope * command.speed), max(can.climb_rate, 0))
    elif math.isnan(climb_rate):
        climb_rate = -can.glide_slope * command.speed
    return Advice(cmath.phase(way), command.speed, float(climb_rate))
