"""Plans the way from where an aeroplane is to a runway: a turn, a straight, a turn, and then the final approach."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...arrays import Vectors
from ...components import BoundaryZone, ZoneType
from ...components.airframes import GRAVITY
from .curves import evenly, length_of, turning_paths
from .flight import Flight, Unflyable
from .layout import Frame, Strip
from .runway_choice import aim_point, floors_along, landing_length
from .tower import Tower

USUAL_SLOPE, STEEPEST = 0.06, 0.14
DECK_SINK = 0.55
"""The slope to a wire has no flare, so it sinks at no more than this share of what its gear can take."""
FINAL_SECONDS = 28.0
FINALS = 1.0, 1.6, 2.5, 4.0, 6.5, 0.6
"""The lengths of final approach that it tries, in turn, as multiples of the usual. A longer one loses more height."""
PLAYER_FINALS = 0.45, 0.7, 1.0, 1.6, 2.5, 4.0, 6.5
"""The same for a flight director. A player would rather not fly far."""
SHORT_FINAL, WORTH_SAVING = 0.25, 15.0
"""A player gets this one if it saves so many seconds, as when the next would take a whole turn more."""
EDGE_SECONDS = 7.0
"""It keeps so many seconds of flight from where it would be out of bounds, if it can."""
CLEAR_SLOPE, CLEARANCE, PLAYER_CLEARANCE = 0.02, 45.0, 25.0
"""It keeps above the ground by this share of the distance to go, up to so many metres."""
SPACING = 25.0


class Approach(NamedTuple):
    strip: Strip
    path: Vectors
    """To the aim point, on the axes that the airfield will have at touch-down."""
    slope: float
    seconds: float


def approach_speed(flight: Flight, tower: Tower) -> float:
    can = flight.can
    return (
        can.holding_speed
        if flight.gliding
        else min(can.approach_speed + min(tower.gust, 4), can.cruise_speed)
    )


def turning_speed(flight: Flight, tower: Tower) -> float:
    """What it flies until it is lined up."""
    speed = approach_speed(flight, tower)
    return max(speed, 0.35 * speed + 0.65 * flight.can.holding_speed)


def final_length(flight: Flight) -> float:
    return FINAL_SECONDS * flight.can.approach_speed * (0.6 if flight.gliding else 1)


def seconds_to_fly(flight: Flight, tower: Tower, distance: float, end: complex) -> float:
    """For a path of this length that ends with a final approach, at a point of the world."""
    final = min(distance, 0.7 * final_length(flight))
    in_still_air = final / approach_speed(flight, tower) + (distance - final) / turning_speed(flight, tower)
    tailwind = ((end - flight.position) * tower.wind.conjugate()).real / max(distance, 1)
    return in_still_air / max(1 + tailwind / turning_speed(flight, tower), 0.3)


def _ground_speed(flight: Flight, tower: Tower, strip: Strip) -> float:
    speed = approach_speed(flight, tower)
    return max(speed + (tower.wind / (tower.frame.way * strip.way)).real, 0.3 * speed)


def _steepest_slope(flight: Flight, tower: Tower, strip: Strip) -> float:
    through_air = 0.75 * flight.can.steepest_slope
    return min(through_air * approach_speed(flight, tower) / _ground_speed(flight, tower, strip), STEEPEST)


def usual_slope(flight: Flight, tower: Tower, strip: Strip) -> float:
    usual = min(USUAL_SLOPE, 0.8 * _steepest_slope(flight, tower, strip))
    if strip.wire is None:
        return usual
    return min(usual, DECK_SINK * flight.aircraft.airframe.gear_limit / _ground_speed(flight, tower, strip))


def plan_approach(flight: Flight, tower: Tower, strip: Strip) -> Approach | None:
    """None if there is no way in from here, as when it is too high. It raises `Unflyable` if there never is.

    It goes out of bounds only if there is no other way.
    """
    landing_length(flight, tower, strip)
    zones = flight.sim.table(BoundaryZone).components
    if forbidden := [zone for zone in zones if zone.zone_type is ZoneType.OUT_OF_BOUNDS]:
        for margin in EDGE_SECONDS * turning_speed(flight, tower), 0.0:
            with suppress(Unflyable):
                if plan := _first_way_in(flight, tower, strip, forbidden, margin):
                    return plan
        if flight.height < flight.trip.height - 10 and flight.can.climb_rate > 0.3:
            return None  # it may find a way from higher up
    return _first_way_in(flight, tower, strip, [], 0.0)


def _first_way_in(
    flight: Flight, tower: Tower, strip: Strip, forbidden: list[BoundaryZone], margin: float
) -> Approach | None:
    can, speed, aim = flight.can, approach_speed(flight, tower), strip.at(aim_point(strip))
    steepest, usual = _steepest_slope(flight, tower, strip), usual_slope(flight, tower, strip)
    height = flight.height - tower.floor(aim)
    to_lose = height + max(flight.aircraft.airspeed**2 - speed**2, 0) / (2 * GRAVITY)

    clearance = PLAYER_CLEARANCE if flight.is_directed else CLEARANCE

    too_high = blocked = False
    for final in _finals(flight, tower, strip):
        for path, frame, seconds in _paths(flight, tower, strip, final * final_length(flight)):
            to_go = np.linspace(length_of(path), 0, len(path))
            points = frame.origin + path * frame.way
            if _comes_near(flight, points, forbidden, margin):
                continue
            floors = floors_along(flight.sim, points, np.clip(0.04 * to_go, 5, 60))
            above = floors + np.minimum(CLEAR_SLOPE * to_go, clearance) - tower.floor(aim)
            outside = to_go > aim_point(strip) + SPACING
            least_slope = float((above[outside] / to_go[outside]).max(initial=0))
            if least_slope > steepest or above[outside].max(initial=0) > height + 5:
                blocked = True
                continue
            if to_lose > min(steepest, 0.75 * can.steepest_slope) * to_go[0] + 10:
                too_high = True
                if forbidden:  # there may be no room for a longer final, so it tries the longer way round
                    continue
                break
            slope = max(usual, least_slope)
            if flight.gliding:
                slope = max(height / to_go[0], least_slope)
                if slope < 1.5 * can.glide_slope and final != FINALS[-1]:
                    break
            return Approach(strip, path, slope, seconds)
        if too_high and flight.gliding:  # it would rather circle near the runway than glide away from it
            break
    if too_high or not blocked:
        return None
    raise Unflyable("high ground is in the way of the approach")


def _finals(flight: Flight, tower: Tower, strip: Strip) -> tuple[float, ...]:
    if flight.gliding or not flight.is_directed:
        return FINALS
    short, usual = (
        min(
            (seconds for *_, seconds in _paths(flight, tower, strip, final * final_length(flight))), default=0
        )
        for final in (SHORT_FINAL, PLAYER_FINALS[0])
    )
    return (SHORT_FINAL, *PLAYER_FINALS) if short + WORTH_SAVING < usual else PLAYER_FINALS


def _comes_near(flight: Flight, points: Vectors, zones: list[BoundaryZone], margin: float) -> bool:
    """Whether a path comes within `margin` of a zone. It may begin nearer, and then must come no nearer still."""
    scale = flight.sim.units_per_meter
    for shape in (shape for zone in zones for shape in zone.shapes):
        shape.cache_bb()  # a zone's shapes need not be in the space
        gaps = [
            shape.point_query((at.real, at.imag)).distance / scale for at in (points[::3] * scale).tolist()
        ]
        if min(gaps) < min(margin, gaps[0] - SPACING):
            return True
    return False


def _paths(flight: Flight, tower: Tower, strip: Strip, final: float) -> list[tuple[Vectors, Frame, float]]:
    """The two shortest ways onto a final of this length, each with the airfield's frame and the time at its end."""
    aim = strip.at(aim_point(strip))
    fastest = max(turning_speed(flight, tower), 0.9 * flight.aircraft.airspeed) + 0.7 * abs(tower.wind)
    radius, found = fastest**2 / flight.can.turn_acceleration, []
    for choice in 0, 1:
        seconds = 0.0
        for _ in range(8):  # a ship moves on while it is flown to, so the time and the path have to agree
            frame = tower.frame.after(seconds)
            start, track = frame.local(flight.position), flight.track / frame.way
            turns = turning_paths(start, track, aim - final * strip.way, strip.way, radius)[choice]
            path = evenly(np.append(turns, aim), SPACING)
            needed = seconds_to_fly(flight, tower, length_of(path), frame.world(aim))
            if not tower.roof or abs(needed - seconds) < 2:
                found.append((path, frame, seconds if tower.roof else needed))
                break
            seconds += (needed - seconds) * (0.7 if seconds else 1)
    return found


def straight_in(flight: Flight, tower: Tower, strip: Strip) -> Approach | None:
    """The approach of one that is already on a good final, as when a player hands it over there."""
    aim = strip.at(aim_point(strip))
    seen = (tower.place_of(flight) - aim) / strip.way
    to_go, height = -seen.real, flight.height - tower.floor(aim)
    lined_up = (flight.track / (tower.frame.way * strip.way)).real > math.cos(0.3)
    slow = flight.aircraft.airspeed < 1.1 * flight.can.holding_speed
    if not (0 < to_go < 2 * final_length(flight) and lined_up and slow and abs(seen.imag) < 5 + 0.1 * to_go):
        return None
    if not 0.03 * to_go < height < 0.75 * flight.can.steepest_slope * to_go + 2:
        return None
    path = evenly([aim - to_go * strip.way, aim], SPACING)
    floors = floors_along(flight.sim, tower.frame.origin + path * tower.frame.way, 5.0) - tower.floor(aim)
    if (floors > 0.7 * np.linspace(height, 0, len(path)) + 0.5).any():
        return None
    return Approach(strip, path, height / to_go, seconds_to_fly(flight, tower, to_go, tower.frame.world(aim)))
