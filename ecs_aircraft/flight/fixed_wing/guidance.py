"""An aeroplane's autopilot."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Vectors, clamp, distinct, dot, every, some, turn_to, unit_vectors
from ...components import FixedWing
from ...components.airframes import GRAVITY
from ...core.tables import Table
from ..ground import float_drag_share
from ..guidance import (
    ARRIVAL_RADIUS,
    HEIGHT_GAIN,
    Commands,
    Goal,
    Performance,
    Situation,
    approach_climb,
    track_of,
    wanted_climb,
)
from .coefficients import WingCoefficients, loaded_coefficients, unloaded_coefficients
from .dynamics import TAXI_ACCELERATION

TURN_LAGS, QUICKEST_TURN, SLOWEST_TURN = 1.7, 0.3, 1.1
"""It turns at the angle to its target over this many of its lags in roll, within these seconds. It turns half as
fast onto a heading."""
OVERSTEER = 1.0
"""On a course, it moves the stick this much further than the bank that it still lacks, so as to roll sooner."""
LEAST_RUDDER = 0.02
"""While it steers, it holds the rudder against uneven thrust that needs more than this."""
LEAST_BANK = math.radians(12)
"""Allowed however slowly it flies."""
TURNING_LIFT, SAGGING_LIFT, SAG = 0.98, 0.85, 1.0
"""The share of its `hands_off_lift` that a turn may use, and the share once it is sinking `SAG` m/s too fast."""
CLEAR_OF_GROUND = 12.0
"""Below this height over the ground a wing keeps climbing out, and banks less, m."""
CLIMB_OUT = 2.0
"""At this rate, if it has the power, m/s."""
SLOWEST = 1.1
"""Of the stall speed: what a wing in the air holds when it is asked for less."""
IDLE_PULL = 0.5
"""The most pitch that it uses with the throttle closed, except near the ground."""
UNTRIMMED_THROTTLE = 0.65
LIGHT_CLIMB, LIGHT_SINK = 8.0, 3.5
"""The most that a light aeroplane is asked for, m/s. For one that climbs better, the laws are scaled up."""
GLIDE_SLOPE = 0.05
TAXI_GAIN, CREEP = 1.5, 0.2
"""On the ground: m/s² for each m/s that it is too slow, and the speed below which it is being asked to stop, m/s."""
FORMATION_LEAD, FORMATION_GAIN = 4.0, 0.15
"""A wingman steers at where its place will be in so many seconds, and flies so many m/s faster a metre behind."""


class Tuning:
    """The autopilot's limits and gains for each airframe."""

    def __init__(self, aircraft: Table[FixedWing]) -> None:
        coeffs = aircraft.cached(unloaded_coefficients)
        self.best_climb = np.maximum(coeffs.steady_climb(coeffs.climb_speed, 1 / coeffs.per_engine), 1.0)
        scale = np.maximum(self.best_climb / LIGHT_CLIMB, 1.0)
        self.max_climb, self.max_descent = LIGHT_CLIMB * scale, -LIGHT_SINK * scale
        self.climb_per_speed = np.minimum(0.5 * scale, 2.0)
        self.throttle_per_climb = 0.1 / scale
        self.max_bank = np.minimum(coeffs.max_bank, np.arccos(GRAVITY / coeffs.max_pull))
        airframes, rows = distinct(aircraft["airframe"])
        lag = np.array([each.control_lag + each.roll_lag for each in airframes])[rows]
        self.turn_lag = np.maximum(lag, QUICKEST_TURN / TURN_LAGS) / (1 + OVERSTEER)
        self.turn_time = clamp(TURN_LAGS * lag, QUICKEST_TURN, SLOWEST_TURN)
        self.bank_per_turn = 1 / (2 * self.turn_time * GRAVITY * coeffs.turn_boost)


def _speeds(coeffs: WingCoefficients, asked: Floats, grounded: Flags) -> tuple[Floats, Floats, Floats]:
    """The least that it holds in the air, the speed to hold, and the speed at which it stops climbing."""
    flying_speed = SLOWEST * coeffs.stall_speed
    speed = np.maximum(asked, flying_speed * ~grounded)
    return flying_speed, speed, np.fmin(0.9 * speed, 1.5 * coeffs.stall_speed)


@dataclass(slots=True)
class Trim:
    """What a wing's laws have learnt; `guide` changes these."""

    pitch: Floats
    throttle: Floats


def guide(aircraft: Table[FixedWing], goal: Goal, now: Situation, trim: Trim, dt: float) -> Commands:
    coeffs, tuning = aircraft.cached(loaded_coefficients), aircraft.cached(Tuning)
    target, speed = _keep_up(coeffs, goal, now)
    if goal.speed_limit is not None:
        speed = np.minimum(speed, np.maximum(goal.speed_limit, coeffs.climb_speed))
    flying_speed, speed, slowest = _speeds(coeffs, speed, now.grounded)
    excess = now.airspeed - speed

    # It dives to regain a speed that is set. A height alone is held right down to the stall.
    most = tuning.climb_per_speed * (now.airspeed - slowest)
    if some(most < tuning.best_climb):  # while it keeps a low speed that is set, it has power to climb with
        kept = np.minimum((now.airspeed / np.maximum(speed, flying_speed) - 0.95) / 0.05, 1.0)
        most = np.fmax(most, kept * tuning.best_climb)
    most = clamp(most, tuning.max_descent * goal.has_speed, np.fmax(tuning.max_climb, goal.climb_rate))
    low = now.above_floor < 2 * CLEAR_OF_GROUND
    if any_low := some(low):
        most = np.where(low, np.maximum(most, _climb_out(aircraft, coeffs, now, speed)), most)
    climb = wanted_climb(goal, now, np.fmin(tuning.max_descent, goal.climb_rate), most)
    if some(goal.landing):
        climb = _approach(goal, now, climb, most)

    full_pitch_climb = np.maximum(now.airspeed, coeffs.stall_speed) * coeffs.max_slope
    learnt = np.minimum(0.12, 2.5 / full_pitch_climb) * (climb - now.climb)
    pitch = learnt + climb / full_pitch_climb
    if some(goal.heightless):  # speed alone is held by pitch
        learnt = np.where(goal.heightless, 0.025 * excess, learnt)
        pitch = np.where(goal.heightless, 0.13 * excess, pitch)
    learnt = clamp(trim.pitch + learnt * dt, -1.0, 1.0)
    trim.pitch = np.where(now.grounded | goal.throttle_only | np.isnan(learnt), 0.0, learnt)
    climb = np.where(goal.throttle_only, now.climb, climb)

    throttle = UNTRIMMED_THROTTLE + trim.throttle - 0.2 * excess + tuning.throttle_per_climb * climb
    usable = clamp(throttle, 0.0, 1.0)
    learnt, in_range = clamp(trim.throttle - 0.04 * dt * excess, -1.0, 1.0), usable == throttle
    trim.throttle = np.where(in_range, learnt, trim.throttle)

    roll = _roll(aircraft, goal, now, target, climb)
    if any_low:
        roll *= np.where(now.grounded, 1, clamp(now.above_floor / CLEAR_OF_GROUND, 0.25, 1))
    # Pulling hard with little power is what stalls a wing.
    hardest_pull = np.where(low, 1.0, np.fmin(IDLE_PULL + (1 - IDLE_PULL) * usable, 1.0))
    commands: Commands = {
        "pitch": clamp(trim.pitch + pitch, -1.0, hardest_pull),
        "throttle": usable,
        "roll": roll,
    }
    uneven = np.abs(aircraft["balancing_yaw"]) > LEAST_RUDDER
    if some(uneven) or some(aircraft["autopilot_yaw"] != 0):
        commands["yaw"] = np.where(uneven & ~np.isnan(roll), aircraft["balancing_yaw"], np.nan)
    if some(taxiing := goal.taxiing & now.grounded) or some(aircraft["autopilot_brake"] != 0):
        commands["brake"] = np.full(len(roll), np.nan)
        for axis, position in _taxi(coeffs, tuning, goal, now).items():
            commands[axis] = np.where(taxiing, position, commands[axis])
        trim.throttle = np.where(taxiing, aircraft["throttle_trim"], trim.throttle)
    return commands


def performance(aircraft: Table[FixedWing], power: Floats) -> Performance:
    coeffs, tuning = aircraft.cached(loaded_coefficients), aircraft.cached(Tuning)
    speed = coeffs.climb_speed
    lift = (TURNING_LIFT + SAGGING_LIFT) / 2
    bank = _steepest_bank(coeffs, tuning, aircraft["airspeed"], lift)
    # Where the line of thrust meets the parasite drag.
    fade, drag = coeffs.thrust_fade * power, coeffs.parasite_drag
    top_speed = (np.sqrt(fade**2 + 4 * drag * coeffs.thrust * power) - fade) / (2 * drag)
    return Performance(
        climb_rate=coeffs.steady_climb(speed, power),
        climb_speed=speed,
        turn_acceleration=GRAVITY * coeffs.turn_boost * np.tan(bank),
        min_speed=SLOWEST * coeffs.stall_speed,
        max_speed=np.maximum(top_speed, speed),
        sink_rate=-tuning.max_descent,
        turn_time=tuning.turn_time,
        turn_lag=tuning.turn_lag,
        taxi_radius=coeffs.taxi_radius,
        corner_speed=coeffs.stall_speed / np.sqrt(lift * coeffs.hands_off_lift * np.cos(tuning.max_bank)),
    )


def _taxi(coeffs: WingCoefficients, tuning: Tuning, goal: Goal, now: Situation) -> Commands:
    """Holds the speed over the ground by throttle and brake, and steers by the wheels."""
    pace = np.abs(now.velocity)
    friction = coeffs.rolling_friction
    if np.any(now.afloat):
        friction = np.where(
            now.afloat, coeffs.float_drag * float_drag_share(pace / coeffs.stall_speed), friction
        )
    push = TAXI_GAIN * (goal.speed - pace) + friction * GRAVITY
    stopping = goal.speed < CREEP
    thrust = np.maximum(coeffs.engine_thrust(pace) / coeffs.per_engine, 1e-3)
    turn = turn_to(np.where(goal.aimed, np.angle(goal.target - now.position), goal.heading), now.angle)
    rolling = np.maximum(pace, CREEP)
    fastest_turn = np.minimum(rolling / coeffs.taxi_radius, TAXI_ACCELERATION / rolling)
    return {
        "throttle": clamp(push / thrust, 0.0, 1.0) * ~stopping,
        "brake": np.where(
            stopping, 1.0, clamp(-push / np.maximum(coeffs.brake_grip * GRAVITY, 1e-3), 0.0, 1.0)
        ),
        "roll": clamp(turn / (tuning.turn_time * fastest_turn), -1.0, 1.0) * ~stopping,
        "pitch": np.zeros(len(pace)),
    }


def _climb_out(aircraft: Table[FixedWing], coeffs: WingCoefficients, now: Situation, speed: Floats) -> Floats:
    """The climb that a wing near the ground may ask for, however far it is below its `speed`."""
    flying_speed = SLOWEST * coeffs.stall_speed
    # A weak one has to leave some power for gaining speed, or it hangs at the stall. Few engines lapse this fast.
    power = aircraft["density_ratio"] ** 2 / coeffs.per_engine
    by_power = 0.75 * coeffs.steady_climb(np.maximum(now.airspeed, flying_speed), power)
    to_gain = np.maximum(np.fmin(speed, coeffs.climb_speed) - flying_speed, 1e-3)
    by_speed = CLIMB_OUT * (now.airspeed - flying_speed) / to_gain
    climb = clamp(np.maximum(by_power, by_speed), 0.0, CLIMB_OUT) * (now.airspeed > flying_speed)
    to_go = CLEAR_OF_GROUND - now.above_floor
    return np.where(to_go > 0, climb, HEIGHT_GAIN * to_go)


def _keep_up(coeffs: WingCoefficients, goal: Goal, now: Situation) -> tuple[Vectors, Floats]:
    """The place to steer at and the airspeed to fly, allowing for a target that moves."""
    if goal.target_velocity is None:
        return goal.target, goal.speed
    velocity = goal.target_velocity
    pace, offset, own_pace = np.abs(velocity), goal.target - now.position, np.abs(now.velocity)
    direction = unit_vectors(velocity)
    behind = dot(offset, direction)
    # It flies in formation with what is fast enough, and makes passes over anything slower.
    in_formation = pace > SLOWEST * coeffs.stall_speed
    lead = np.where(
        in_formation,
        FORMATION_LEAD * pace + np.maximum(-behind, 0),
        pace * np.abs(offset) / np.maximum(own_pace, coeffs.stall_speed),
    )
    matching = pace + now.airspeed - own_pace + np.maximum(FORMATION_GAIN * behind, -0.3 * pace)
    return goal.target + lead * direction, np.where(in_formation, np.fmin(goal.speed, matching), goal.speed)


def _approach(goal: Goal, now: Situation, climb: Floats, most: Floats) -> Floats:
    """At the end of a route, or behind an entity, it comes down a glide slope and flares over the place."""
    offset = goal.target - now.position
    to_flare = np.abs(offset) - 5 * now.airspeed
    on_slope = approach_climb(goal, now, np.maximum(to_flare, 0), GLIDE_SLOPE)
    committed = now.grounded | ((to_flare < 0) & (now.height - goal.height < CLEAR_OF_GROUND))
    approaching = goal.landing & goal.navigated & ~committed
    return np.where(approaching, clamp(on_slope, climb, most), climb)


def _steepest_bank(
    coeffs: WingCoefficients, tuning: Tuning, airspeed: Floats, lift: Floats | float
) -> Floats:
    """In which the wing holds its height on this share of the lift that it is allowed hands off."""
    load = lift * coeffs.hands_off_lift * (airspeed / coeffs.stall_speed) ** 2
    return np.minimum(np.arccos(1 / np.maximum(load, 1 / math.cos(LEAST_BANK))), tuning.max_bank)


def _roll(aircraft: Table[FixedWing], goal: Goal, now: Situation, target: Vectors, climb: Floats) -> Floats:
    coeffs, tuning = aircraft.cached(loaded_coefficients), aircraft.cached(Tuning)
    turn = turn_to(goal.heading, now.angle)
    if not (some(goal.aimed) or some(np.abs(turn) > 0.01)):  # most often, all are on their headings
        return _bank_for(tuning, turn, now.airspeed) / coeffs.max_bank
    # Falling behind a climb costs a little bank, and sinking costs more: nothing else ends a spiral dive.
    behind, sinking = np.fmin(np.maximum(climb - now.climb, 0.0), SAG), np.minimum(climb, 2 * SAG) - now.climb
    sagging = np.fmax(behind, sinking) * (1 / SAG)
    lift = TURNING_LIFT - (TURNING_LIFT - SAGGING_LIFT) * sagging
    bank, speed = _steepest_bank(coeffs, tuning, now.airspeed, lift), now.airspeed
    if some(goal.aimed):  # a track turns at the acceleration over the ground speed
        turn = np.where(goal.aimed, _turn_to_target(coeffs, goal, now, target, bank), turn)
        speed = np.where(goal.aimed, np.abs(now.velocity), speed)
    most = np.where(now.grounded, coeffs.max_bank, bank)
    wanted = clamp(_bank_for(tuning, turn, speed), -most, most)
    wanted += OVERSTEER * (wanted - aircraft["bank"]) * (goal.on_course & ~now.grounded)
    return clamp(wanted, -most, most) / coeffs.max_bank


def _bank_for(tuning: Tuning, turn: Floats, speed: Floats) -> Floats:
    """The bank that turns through this angle at a rate that settles without overshooting."""
    return np.arctan(turn * speed * tuning.bank_per_turn)


def _turn_to_target(
    coeffs: WingCoefficients, goal: Goal, now: Situation, target: Vectors, bank: Floats
) -> Floats:
    # Steering the track rather than the nose allows for the wind.
    speed = np.abs(now.velocity)
    seen = (target - now.position) * track_of(now, speed).conj()
    turning = now.grounded | goal.on_course
    if not every(turning):
        # A target inside the tightest turn would be circled for ever, so it flies on for room.
        radius = speed**2 / (GRAVITY * coeffs.turn_boost * np.tan(bank))
        turning |= radius - np.hypot(seen.real, np.abs(seen.imag) - radius) < ARRIVAL_RADIUS
    if some(landed := now.grounded & goal.landing):  # at speed, it rolls on past the place
        turning &= ~(landed & (seen.real < speed) & (speed > coeffs.stall_speed / 2))
    turn: Floats = 2 * np.angle(seen) * turning
    return turn
