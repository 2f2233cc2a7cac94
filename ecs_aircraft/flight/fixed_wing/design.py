"""Works out an airframe from the way that it should fly.

Figures that nature allows are met by wing, drag and thrust alone. Others also use the airframe's arcade fields.
Forces here are in weights, so level flight needs a lift of 1.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...components.airframes import AIR_DENSITY, GRAVITY, HANDS_OFF_LIFT, STEEPEST_ANGLE, WingAirframe
from ...validation import BOOLEAN, POSITIVE, Count, Range

MAX_LIFT, INDUCED_DRAG, EFFICIENCY = 1.6, 0.05, 0.83
MAX_LOAD, JET_MAX_LOAD = 6.0, 9.0
PROPELLER_SPEED = 1.06
"""Over the top speed."""
LEAST_PARASITE_DRAG = 0.004
NATURAL_SPEED_RANGE, LEAST_SPEED_RANGE = 1.5, 1.2
"""Top speed over stall speed: the least without arcade handling, and the least that leaves a speed to climb at."""
NATURAL_SLOPE, ARCADE_SLOPE = 0.8, 0.9
"""The steepest climb, as climb rate over airspeed."""
FASTEST_CLIMB = 0.8
"""Over the top speed."""
FASTEST_TURN = 3.0
"""With a `turn_boost`, rad/s."""
ARCADE_DRAG = 0.12
"""The most parasite drag of an arcade design. With more it would drop like a brick at idle."""
ARCADE_LOAD, MOST_HANDS_OFF_LIFT = 2.0, 0.95
"""A boosted turn is banked for at most this many g, and uses at most this share of the wing's lift."""
BEST_GLIDE = 1.336
"""A wing glides furthest at about this multiple of its stall speed."""
AIR_BRAKE_DRAG, AIR_BRAKE_LIFT, AIR_BRAKE_TIME = 0.07, -0.15, 1.0


@dataclass(frozen=True)
class _Thrust:
    """The thrust, and the drag that goes with it, for a top speed and a climb."""

    static: float
    """Of all engines, up to `climb_speed`."""
    at_top_speed: float
    parasite_drag: float
    climb_speed: float
    cutoff_speed: float | None = None


@dataclass(frozen=True)
class _Specification:
    """What an aeroplane is asked to do."""

    top_speed: float
    stall_speed: float
    climb_rate: float
    turn_rate: float
    jet: bool

    @property
    def turn_speed(self) -> float:
        return (self.stall_speed + self.top_speed) / 2

    @property
    def bank(self) -> float:
        """Of the turn, with no boost."""
        return math.atan(self.turn_rate * self.turn_speed / GRAVITY)

    @property
    def max_load(self) -> float:
        return JET_MAX_LOAD if self.jet else MAX_LOAD

    @property
    def climbs_naturally(self) -> bool:
        steepest = max(math.floor(50 * self.top_speed) / 100 * self.jet, self.stall_speed)
        is_wide = round(self.top_speed / self.stall_speed, 9) >= NATURAL_SPEED_RANGE
        return is_wide and self.climb_rate <= steepest

    def pressure(self, speed: float) -> float:
        """Times a coefficient, this is a force."""
        return (speed / self.stall_speed) ** 2 / MAX_LIFT

    def fade(self, speed: float) -> float:
        """The share of its thrust that a propeller keeps."""
        return 1 if self.jet else 1 - speed / (2 * PROPELLER_SPEED * self.top_speed)

    def needed(self, speed: float, climb_rate: float, parasite_drag: float) -> float:
        """The thrust that keeps up a climb."""
        slope, pressure = climb_rate / speed, self.pressure(speed)
        return parasite_drag * pressure + INDUCED_DRAG * (1 - slope**2) / pressure + slope


def design_airframe(
    *,
    mass: float,
    top_speed: float,
    stall_speed: float,
    climb_rate: float,
    turn_rate: float,
    engines: int = 1,
    jet: bool = False,
) -> WingAirframe:
    """Make an aeroplane that flies these figures to within 5%, in kg, m/s and rad/s.

    `top_speed` and `stall_speed` are in level flight, and the first is at least 1.2 times the second. `climb_rate`
    is its best, up to 0.8 of `top_speed`. `turn_rate` is a level turn at full roll, midway between the stall and top
    speeds, up to 3 rad/s. A jet's thrust holds up with speed, and in a `Preset` it gets a turbine's lag, start and
    sounds.

    Figures that no real wing could fly get arcade handling, from `turn_boost`, `hands_off_lift` and `cutoff_speed`,
    and quicker controls. If the figures are still impossible together, a `ValueError` says which to change.
    """
    POSITIVE.accept("mass", mass)
    POSITIVE.accept("top_speed", top_speed)
    POSITIVE.accept("stall_speed", stall_speed)
    POSITIVE.accept("climb_rate", climb_rate)
    POSITIVE.accept("turn_rate", turn_rate)
    Count(1).accept("engines", engines)
    BOOLEAN.accept("jet", jet)
    asked = _Specification(top_speed, stall_speed, climb_rate, turn_rate, jet)
    _check_speeds(asked)
    if asked.climbs_naturally:
        thrust = _thrust(asked, is_arcade=False)
        load = 0.98 * min(_steady_load(asked, thrust, HANDS_OFF_LIFT), asked.max_load)
        if asked.bank <= STEEPEST_ANGLE and 1 / math.cos(asked.bank) <= load:
            return _airframe(asked, thrust, mass, engines)
    thrust = _thrust(asked, is_arcade=True)
    return _with_arcade_turn(_airframe(asked, thrust, mass, engines), asked, thrust)


def design_glider(*, mass: float, stall_speed: float, glide_ratio: float) -> WingAirframe:
    """Make a glider, in kg and m/s. It has no engine, and its `flaps` are air brakes.

    `glide_ratio` is the metres that it flies for each metre that it sinks, from 4 to 100, met to within 5%. That is
    its best, at 1.34 times `stall_speed`, which is also its `climb_speed`.
    """
    POSITIVE.accept("mass", mass)
    POSITIVE.accept("stall_speed", stall_speed)
    Range(4, 100).accept("glide_ratio", glide_ratio)
    # At the best glide, half of the drag is parasite and half is induced.
    lift = MAX_LIFT / BEST_GLIDE**2
    return WingAirframe(
        mass=mass,
        engines=0,
        static_thrust=0,
        wing_area=_wing_area(mass, stall_speed),
        max_lift=MAX_LIFT,
        parasite_drag=lift / (2 * glide_ratio),
        induced_drag=1 / (2 * glide_ratio * lift),
        climb_speed=BEST_GLIDE * stall_speed,
        max_slope=max(math.radians(14), 2 / glide_ratio),
        flap_lift=AIR_BRAKE_LIFT,
        flap_drag=AIR_BRAKE_DRAG,
        flap_time=AIR_BRAKE_TIME,
    )


def _airframe(asked: _Specification, thrust: _Thrust, mass: float, engines: int) -> WingAirframe:
    each = mass * GRAVITY * thrust.static / engines
    propeller_speed = PROPELLER_SPEED * asked.top_speed
    power = each / asked.fade(thrust.climb_speed) * propeller_speed / (2 * EFFICIENCY)
    return WingAirframe(
        mass=mass,
        wing_area=_wing_area(mass, asked.stall_speed),
        max_lift=MAX_LIFT,
        parasite_drag=thrust.parasite_drag,
        induced_drag=INDUCED_DRAG,
        jet=asked.jet,
        power=None if asked.jet else power,
        static_thrust=each,
        propeller_speed=None if asked.jet else propeller_speed,
        propeller_efficiency=EFFICIENCY,
        climb_speed=thrust.climb_speed,
        cutoff_speed=thrust.cutoff_speed,
        engines=engines,
        max_bank=min(asked.bank, STEEPEST_ANGLE),
        max_load=asked.max_load,
        max_slope=max(math.radians(14), 1.2 * math.asin(asked.climb_rate / thrust.climb_speed)),
    )


def _wing_area(mass: float, stall_speed: float) -> float:
    return 2 * mass * GRAVITY / (AIR_DENSITY * stall_speed**2 * MAX_LIFT)


def _check_speeds(asked: _Specification) -> None:
    """Each figure of advice is rounded to the side on which it is accepted."""
    top_speed, stall_speed = asked.top_speed, asked.stall_speed
    if round(top_speed / stall_speed, 9) < LEAST_SPEED_RANGE:
        least_top = math.ceil(LEAST_SPEED_RANGE * stall_speed * 100) / 100
        most_stall = math.floor(top_speed / LEAST_SPEED_RANGE * 100) / 100
        raise ValueError(
            f"top_speed {top_speed:g} is too near the stall: raise it to {least_top:g} or more, "
            f"or lower stall_speed to {most_stall:g} or less"
        )
    if round(asked.climb_rate / top_speed, 9) > FASTEST_CLIMB:
        most = math.floor(FASTEST_CLIMB * top_speed * 100) / 100
        raise ValueError(
            f"climb_rate {asked.climb_rate:g} is too near top_speed: lower it to {most:g}, or raise top_speed"
        )


def _thrust(asked: _Specification, is_arcade: bool) -> _Thrust:
    top_speed, climb_rate = asked.top_speed, asked.climb_rate

    def to_climb_at(speed: float) -> tuple[float, float, float]:
        """The thrust at rest and the parasite drag that give the top speed, and the climb at this speed."""
        forces = [[asked.fade(each), -asked.pressure(each)] for each in (top_speed, speed)]
        rest = [asked.needed(top_speed, 0, 0), asked.needed(speed, climb_rate, 0)]
        thrust, drag = np.linalg.solve(forces, rest).tolist()
        return thrust, drag, speed

    if asked.climbs_naturally:
        slowest = max(asked.stall_speed, climb_rate) / NATURAL_SLOPE
    else:
        slowest = max(min(asked.stall_speed / NATURAL_SLOPE, asked.turn_speed), climb_rate / ARCADE_SLOPE)
    # The speed that needs the least thrust for this climb is the one at which it is the best climb.
    speeds = np.linspace(slowest, max(0.9 * top_speed, slowest), 60).tolist()
    thrust, drag, speed = min(map(to_climb_at, speeds))
    if drag < LEAST_PARASITE_DRAG:
        raise ValueError(
            f"top_speed {top_speed:g} needs more power than climb_rate {climb_rate:g} leaves room for: "
            "raise climb_rate or stall_speed, or lower top_speed"
        )
    if not is_arcade or drag <= ARCADE_DRAG:
        return _Thrust(thrust * asked.fade(speed), thrust * asked.fade(top_speed), drag, speed)

    # Drag alone would have to be huge to hold so much thrust to this top speed, so the thrust fades instead.
    static, speed = min((asked.needed(each, climb_rate, ARCADE_DRAG), each) for each in speeds)
    at_top_speed = asked.needed(top_speed, 0, ARCADE_DRAG)
    cutoff_speed = (static * top_speed - at_top_speed * speed) / (static - at_top_speed)
    return _Thrust(static, at_top_speed, ARCADE_DRAG, speed, cutoff_speed)


def _steady_load(asked: _Specification, thrust: _Thrust, hands_off_lift: float) -> float:
    """The hardest level turn that thrust and lift keep up, in g."""
    speed, pressure = asked.turn_speed, asked.pressure(asked.turn_speed)
    available = np.interp(speed, (thrust.climb_speed, asked.top_speed), (thrust.static, thrust.at_top_speed))
    by_thrust = math.sqrt(max(available - thrust.parasite_drag * pressure, 0) * pressure / INDUCED_DRAG)
    return min(by_thrust, hands_off_lift * MAX_LIFT * pressure)


def _with_arcade_turn(airframe: WingAirframe, asked: _Specification, thrust: _Thrust) -> WingAirframe:
    """Bank only as far as the wing easily holds, and make up the rest of the turn with a boost."""
    turn_rate, speed = asked.turn_rate, asked.turn_speed
    if turn_rate > FASTEST_TURN:
        raise ValueError(f"turn_rate {turn_rate:g} rad/s is too fast: lower it to {FASTEST_TURN:g} or less")
    for_45_degrees = 1.5 * (asked.stall_speed / speed) ** 2
    hands_off_lift = min(max(for_45_degrees, HANDS_OFF_LIFT), MOST_HANDS_OFF_LIFT)
    load = min(1 + 0.7 * (_steady_load(asked, thrust, hands_off_lift) - 1), ARCADE_LOAD)
    if load < 1.01:
        raise ValueError(f"turn_rate {turn_rate:g} rad/s cannot be held at {speed:g} m/s: raise climb_rate")
    natural_turn = GRAVITY * math.sqrt(load**2 - 1) / speed
    # The faster that it turns, the sooner the turn has to start and stop.
    quickness = min(max(0.5 / turn_rate, 0.25), 1.0)
    return replace(
        airframe,
        max_bank=min(airframe.max_bank, math.acos(1 / load)),
        turn_boost=max(turn_rate / natural_turn, 1.0),
        hands_off_lift=hands_off_lift,
        control_lag=airframe.control_lag * quickness,
        roll_lag=airframe.roll_lag * quickness,
        yaw_lag=airframe.yaw_lag * quickness,
    )
