"""Which function flies each phase, and how a trip begins from wherever the aircraft is."""

import cmath
from collections.abc import Callable

from ...components import Phase
from ...components.trip import TripCommand
from . import arrival, departure, director, en_route, landing, making_way, vertical
from .approach_plan import straight_in
from .flight import AT_REST, NOTHING, Flight, Unflyable
from .runway_choice import TURNING_HEIGHT
from .tower import DEPARTING, Tower

PhaseFunction = Callable[[Flight, Tower], TripCommand]

ON_RUNWAYS: dict[Phase, PhaseFunction] = {
    Phase.TAXI_OUT: departure.taxi_out,
    Phase.HOLD_SHORT: departure.hold_short,
    Phase.LINE_UP: departure.line_up,
    Phase.TAKE_OFF: departure.take_off,
    Phase.CLIMB: departure.climb,
    Phase.CRUISE: en_route.cruise,
    Phase.HOLDING: en_route.holding,
    Phase.APPROACH: landing.approach,
    Phase.FINAL: landing.final,
    Phase.GO_AROUND: landing.go_around,
    Phase.ROLLOUT: arrival.rollout,
    Phase.TAXI_IN: arrival.taxi_in,
    Phase.PARKED: arrival.parked,
    Phase.MAKE_WAY: making_way.make_way,
}
VERTICAL: dict[Phase, PhaseFunction] = {
    Phase.STARTING: vertical.starting,
    Phase.CLIMB: vertical.climb,
    Phase.CRUISE: vertical.cruise,
    Phase.HOLDING: vertical.cruise,
    Phase.FINAL: vertical.final,
    Phase.PARKED: vertical.parked,
}
GROUND_PHASES = (
    Phase.STARTING,
    Phase.TAXI_OUT,
    Phase.HOLD_SHORT,
    Phase.LINE_UP,
    Phase.TAXI_IN,
    Phase.PARKED,
    Phase.MAKE_WAY,
)
AIR_PHASES = Phase.CRUISE, Phase.HOLDING, Phase.APPROACH
DIRECTED_PHASES = *AIR_PHASES, Phase.CLIMB, Phase.FINAL, Phase.GO_AROUND
"""Those in which a flight director follows what the player does."""


def decide(flight: Flight, here: Tower | None, there: Tower | None) -> TripCommand:
    """`here` is the airfield that it is on or is leaving, if any, and `there` is its destination's."""
    command = _command(flight, here, there)
    advises = flight.is_directed and not flight.grounded
    flight.trip.advice = director.advice(flight, command) if advises else None
    return command


def _command(flight: Flight, here: Tower | None, there: Tower | None) -> TripCommand:
    try:
        if there is None:
            raise Unflyable("the destination has no Stand or Runway")
        if flight.pilot.phase is None or _is_out_of_place(flight):
            pick_up(flight, here, there)
        if flight.is_directed and flight.pilot.phase in DIRECTED_PHASES:
            director.follow_player(flight, there)
        phase = flight.pilot.phase
        assert phase
        if not flight.can:
            return VERTICAL[phase](flight, there)
        if phase is Phase.STARTING:
            return departure.starting(flight, here, there)
        is_local = phase in (*DEPARTING, Phase.ROLLOUT, Phase.MAKE_WAY)
        return ON_RUNWAYS[phase](flight, here if here and is_local else there)
    except Unflyable as reason:
        flight.refuse(str(reason))
        return _stay_safe(flight, lost=there is None)


def _is_out_of_place(flight: Flight) -> bool:
    if flight.grounded and not flight.can:
        return False
    if flight.grounded and flight.pilot.phase in (Phase.CLIMB, Phase.GO_AROUND):  # it may only have touched
        return flight.aircraft.wire_pull > 0 or flight.aircraft.airspeed < 0.8 * flight.can.takeoff_speed
    if flight.grounded:
        return flight.pilot.phase in AIR_PHASES
    return flight.pilot.phase in GROUND_PHASES and flight.above_floor > 3


def pick_up(flight: Flight, here: Tower | None, there: Tower) -> None:
    """Choose the phase to begin in."""
    flight.release()
    if flight.has_controls:
        flight.controls.yaw = 0.0
    if flight.grounded:
        _pick_up_on_ground(flight, here, there)
        return
    if not flight.is_directed:  # a player's engines are their own
        flight.start_engines()
    flight.trip.height = flight.height
    if flight.above_floor > TURNING_HEIGHT or not flight.can:
        flight.enter(Phase.CRUISE)
        return
    # It may be on a good final already. If not, it is too low to turn.
    if any(straight_in(flight, there, strip) for strip in there.airfield.strips.values()):
        en_route.join_stack(flight, there)
    else:
        flight.trip.height += TURNING_HEIGHT
        flight.enter(Phase.CLIMB)


def _pick_up_on_ground(flight: Flight, here: Tower | None, there: Tower) -> None:
    flight.enter(Phase.STARTING)
    if here is None:
        return
    place, trip = here.place_of(flight), flight.trip
    under = [each for each in here.airfield.strips.values() if each.covers(place)]
    strip = max(under, key=lambda each: (flight.nose / here.frame.way / each.way).real, default=None)
    stand = here.airfield.stands.get(trip.destination)
    if flight.pace < 2 * AT_REST:
        if stand and abs(place - stand.position) < arrival.ON_STAND:
            arrival.arrive(flight)
        elif not stand and any(each.entity == trip.destination for each in under):
            trip.runway = trip.destination
            arrival.arrive(flight)
    elif strip and flight.can:
        # It is rolling along a runway: it stops if there is room, and otherwise takes off.
        trip.runway, trip.reverse, trip.has_runway = strip.entity, strip.reverse, True
        room = strip.length - strip.seen(place).real
        if flight.pace**2 / (2 * flight.can.braking) > room and not flight.gliding and strip.wire is None:
            departure.begin_take_off(flight, here)
        else:
            flight.enter(Phase.ROLLOUT)


def _stay_safe(flight: Flight, lost: bool) -> TripCommand:
    """It stays on the ground, or else circles or hovers where it is."""
    if lost and flight.pilot.phase is not (phase := Phase.STARTING if flight.grounded else Phase.HOLDING):
        flight.release()
        flight.trip.height = flight.height + max(en_route.STACK_BASE - flight.above_floor, 0)
        flight.enter(phase)
    if flight.grounded:
        return flight.brake() if flight.can else vertical.parked(flight, None)
    if not flight.can:
        return NOTHING._replace(speed=0.0, height=flight.trip.height)
    if flight.above_floor < TURNING_HEIGHT:
        return departure.climb_away(flight, flight.track)
    turn = cmath.rect(1, flight.can.turn_lag * flight.pace / en_route.holding_radius(flight))
    return flight.fly(
        flight.track * turn,
        flight.can.holding_speed,
        height=flight.trip.height,
        clearance=flight.clearance(en_route.CLEARANCE),
    )
