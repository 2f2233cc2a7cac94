"""APPROACH, FINAL with its flare, and GO_AROUND."""

import cmath
import math

from ...components import Phase
from ...components.airframes import GRAVITY
from ...components.trip import TripCommand
from ...events import WentAround
from .approach_plan import approach_speed, final_length, seconds_to_fly, turning_speed
from .arrival import claim_runway
from .curves import course_along, nearest_ahead, unit, way_at
from .departure import climb_away
from .en_route import glide, join_stack
from .flight import Flight
from .layout import Strip
from .runway_choice import TURNING_HEIGHT, aim_point, landing_roll
from .tower import Tower

CLOSING_LAGS = 3.0
"""It closes a gap to the side of its path over the flight in so many of its turn lags."""
HEIGHT_GAIN = 0.4
"""m/s of climb for each metre that it is below the slope."""
CLAIM, DECISION = 25.0, 6.0
"""It asks for the runway from so many seconds out, and goes around at so many if all is not well."""
FLARE_SECONDS, TOUCH_SINK = 2.2, 0.85
"""In the flare it sinks at its height over so many seconds, and so many m/s more."""
FLARE_LEAD = 1.1
"""It flares for the height that it will have in so many seconds, since the wing takes that long to answer."""
FLARE_POWER = 3.0
"""It asks for so many m/s more for each m/s that it sinks too fast in the flare. A jet at idle cannot round out."""
POWER_ON_HEIGHT = 25.0
CIRCUIT_SECONDS = 90.0
"""With less fuel than this, a player had better run off the end of the runway than go around."""
HARDEST_SINK = 0.7
"""It meets a deck at no more than this share of what its gear can take."""


def approach(flight: Flight, tower: Tower) -> TripCommand:
    """Along the planned path, level until it meets the slope."""
    trip, strip, path = flight.trip, tower.strip_of(flight), flight.trip.path
    assert path is not None
    assert trip.landing_time is not None
    frame = tower.frame.after(trip.landing_time - flight.sim.time)
    here, spacing = frame.local(flight.position), abs(path.item(1) - path.item(0))
    trip.progress = nearest_ahead(path, trip.progress, here)
    lag = flight.can.turn_lag * flight.pace
    course, past = course_along(path, trip.progress, here, lead=lag, closing=CLOSING_LAGS * lag)
    to_go = (len(path) - 1 - trip.progress) * spacing - past
    if not tower.roof:  # on a ship, a new time would move the path
        _expect_landing(flight, seconds_to_fly(flight, tower, to_go, path.item(-1)))

    straight = to_go - abs(path.item(-1) - path.item(trip.progress)) + past < 1
    if straight and (way_at(path, trip.progress) / strip.way).real > 0.999:
        trip.path, trip.progress = None, 0
        flight.enter(Phase.FINAL)
    elif not (flight.pilot.cleared_to_land or flight.gliding):
        return go_around_from(flight, "it is not cleared to land")
    elif abs(here - path.item(trip.progress)) > 0.5 * final_length(flight) and not flight.gliding:
        return go_around_from(flight, "it is off its approach")
    speed = turning_speed(flight, tower)
    return _down_the_slope(flight, tower, strip, course * frame.way, speed, to_go)


def final(flight: Flight, tower: Tower) -> TripCommand:
    """Down the slope to where the runway will be when it gets there."""
    trip, strip, can = flight.trip, tower.strip_of(flight), flight.can
    aim, seconds = aim_point(strip), 0.0
    for _ in range(6 if tower.roof else 1):
        frame = tower.frame.after(seconds)
        seen = strip.seen(frame.local(flight.position))
        seconds = max(aim - seen.real, 0) / max(flight.pace, 5)
    way = strip.way * frame.way
    _expect_landing(flight, seconds)
    course = way * unit(complex(CLOSING_LAGS * can.turn_lag * max(flight.pace, 5), -seen.imag))
    speed, height = approach_speed(flight, tower), flight.height - tower.floor(strip.at(max(seen.real, aim)))

    wants_runway = (
        not trip.has_runway and seconds < CLAIM and (flight.gliding or tower.is_clear(flight, strip))
    )
    if wants_runway and (seconds < DECISION + 1 or flight.may_ask()):
        claim_runway(flight, tower, strip)
    if flight.aircraft.wire_pull or (flight.grounded and (strip.wire is None or flight.gliding)):
        flight.enter(Phase.ROLLOUT)
        return flight.taxi(course, 0.25)
    if not flight.gliding and (reason := _reason_to_go_around(flight, tower, strip, seen, seconds, height)):
        return go_around_from(flight, reason)

    if flight.grounded:  # it keeps its speed until it has the wire, with the stick centred so as not to skip
        return flight.taxi(_along_deck(flight, tower, strip), flight.pace + 1)
    # A wing that is slowing down gives up lift, so near the ground it keeps whatever speed it has.
    if height < POWER_ON_HEIGHT and flight.has_controls and not flight.gliding:
        speed = max(speed, flight.aircraft.airspeed - height / POWER_ON_HEIGHT)
    command = _down_the_slope(flight, tower, strip, course, speed, aim - seen.real)
    if strip.wire is not None and not flight.gliding:
        return command._replace(climb_rate=_onto_deck(flight, tower, command.climb_rate, seconds, height))
    rise = (tower.floor(strip.at(strip.length)) - tower.floor(strip.start)) / strip.length * flight.pace
    flare = rise - TOUCH_SINK - max(height + FLARE_LEAD * (flight.climb - rise), 0) / FLARE_SECONDS
    if seconds < 1 or (seconds < DECISION and flare > -trip.slope * flight.pace):
        climb_rate = max(flare, rise - trip.slope * flight.pace - 0.5)
        if seconds > 1 and not flight.gliding:
            climb_rate = max(climb_rate, command.climb_rate)
        if flight.gliding:
            flight.set_levers(flaps=0.3, gear=1)
        elif flight.has_controls:
            speed += FLARE_POWER * max(climb_rate - flight.climb, 0)
        return flight.fly(course, speed, climb_rate=climb_rate, landing=True)
    return command


def _along_deck(flight: Flight, tower: Tower, strip: Strip) -> complex:
    aside = strip.seen(tower.place_of(flight)).imag
    return strip.way * tower.frame.way * unit(complex(10 + 3 * flight.pace, -aside))


def _onto_deck(flight: Flight, tower: Tower, on_slope: float, seconds: float, height: float) -> float:
    """The climb rate that flies it onto a deck with no flare. In the last seconds it follows the heave."""
    heave = tower.roof.rise_rate * max(1 - seconds / 3, 0) if tower.roof else 0.0
    hardest = HARDEST_SINK * flight.aircraft.airframe.gear_limit + max(height + 2 * flight.climb, 0) / 4
    return heave + max(min(on_slope, -1.0) if seconds < 1 else on_slope, -hardest)


def _expect_landing(flight: Flight, seconds: float) -> None:
    trip = flight.trip
    assert trip.landing_time is not None
    assert trip.clear_time is not None
    delay = flight.sim.time + seconds - trip.landing_time
    trip.landing_time, trip.clear_time = trip.landing_time + delay, trip.clear_time + delay


def _down_the_slope(
    flight: Flight, tower: Tower, strip: Strip, course: complex, speed: float, to_go: float
) -> TripCommand:
    trip, can = flight.trip, flight.can
    on_slope = tower.floor(strip.at(aim_point(strip))) + trip.slope * to_go
    climb_rate = HEIGHT_GAIN * (on_slope - flight.height) - trip.slope * flight.pace
    if flight.gliding:  # it keeps its speed with the stick, and the slope with its flaps or air brakes
        flaps = 0.4 + 0.25 * (flight.climb - climb_rate)
        flight.set_levers(flaps=round(min(max(flaps, 0), 1), 1), gear=1)
        if flight.above_floor < 8 and to_go > DECISION * flight.pace:  # it will not get there
            return glide(flight, tower, course)
        if not flight.has_controls:  # a player is told how fast to sink, and works the air brakes for it
            return flight.fly(
                course, speed, climb_rate=min(max(climb_rate, -speed / 5), -can.glide_slope * speed)
            )
        return flight.fly(course, speed)
    level = HEIGHT_GAIN * (trip.height - flight.height)
    near = climb_rate < level + 3 or to_go < 1.5 * final_length(flight)
    flight.set_levers(flaps=1.0 if near else 0.4, gear=1.0 if near else flight.controls.gear)
    steepest = 0.95 * can.steepest_slope * speed * (1 if flight.aircraft.airspeed < 1.1 * speed else 0.6)
    climb_rate = min(max(min(climb_rate, level), -steepest), max(0.5 * can.climb_rate, 0.3))
    return flight.fly(course, speed, climb_rate=climb_rate, landing=True)


def _reason_to_go_around(
    flight: Flight, tower: Tower, strip: Strip, seen: complex, seconds: float, height: float
) -> str | None:
    trip = flight.trip
    if not flight.pilot.cleared_to_land:
        return "it is not cleared to land"
    if seconds > DECISION:
        is_low = flight.above_floor < 0.25 * trip.slope * seconds * flight.pace and seconds < 10
        return "it is too low" if is_low and not flight.is_directed else None
    if not trip.has_runway or not tower.is_clear(flight, strip, seen.real):
        return "the runway is not clear"
    if flight.aircraft.gear_position < 1 - seconds / flight.aircraft.airframe.gear_time:
        return "its gear is not down"
    if flight.is_directed and strip.wire is None:
        return out_of_reach(flight, tower, strip)
    if abs(seen.imag) > min(strip.width / 3, 8) + 2 * seconds:
        return "it is off the centre line"
    if strip.wire is not None:
        if seen.real > strip.wire + 0.3 * flight.pace:
            return "it has missed the wire"
        return (
            "it is too low"
            if seen.real < 0 and seconds > 1 and height < 0.3 * trip.slope * seconds * flight.pace
            else None
        )
    if height > (trip.slope * flight.pace + 1.5) * seconds + 8:
        return "it is too high"
    if seen.real > strip.length - landing_roll(flight, tower, strip):
        return "it would land too far along"
    return None


def out_of_reach(flight: Flight, tower: Tower, strip: Strip, leeway: float = 1.0) -> str | None:
    """Why a player could not land straight ahead, or None. With less `leeway` it has to be a better approach."""
    seen, can = strip.seen(tower.place_of(flight)), flight.can
    off_course = abs(cmath.phase(flight.track / (tower.frame.way * strip.way)))
    if abs(seen.imag) > strip.width / 2 + leeway * max(-seen.real, 0) / 3 or off_course > leeway:
        return "it is off the centre line"
    height = flight.height - tower.floor(strip.abeam(tower.place_of(flight)))
    speed, headwind = flight.aircraft.airspeed, tower.headwind(strip)
    slope = can.steepest_slope * speed / max(speed - headwind, 0.3 * speed)
    # If it is below its steepest way down, it can lose speed on the way. The rest has to be braked off.
    touch_down = seen.real + height / slope
    spare_height = max(aim_point(strip) - touch_down, 0) * slope
    speed = math.sqrt(max(speed**2 - 2 * GRAVITY * spare_height, can.approach_speed**2))
    floating = min(height, 2) * speed  # the last metres are sunk slowly
    roll = max(speed - headwind, 0) ** 2 / (2 * flight.can_on(tower.surface(strip)).braking)
    needed = floating + roll + (1 - leeway) * strip.length / 6
    if max(touch_down, 0) + needed * (flight.gliding or flight.endurance() > CIRCUIT_SECONDS) > strip.length:
        return "it would land too far along"
    return None


def go_around_from(flight: Flight, reason: str) -> TripCommand:
    assert flight.trip.runway is not None
    flight.sim.post(WentAround(flight.entity, flight.trip.runway, reason))
    flight.release()
    flight.enter(Phase.GO_AROUND)
    return climb_away(flight, flight.track)


def go_around(flight: Flight, tower: Tower) -> TripCommand:
    """It climbs straight ahead, and then goes to the back of the queue."""
    if flight.gliding or (
        flight.above_floor > TURNING_HEIGHT and flight.height > tower.elevation + TURNING_HEIGHT
    ):
        join_stack(flight, tower)
    return climb_away(flight, flight.track)
