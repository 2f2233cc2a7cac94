"""An aeroplane: lift, drag, thrust and weight, a stall, banked turns and a ground roll.

The stick asks for a slope and a bank, and the wing is given the lift that gets there, so that hands off it
flies level. Only pulling hard with little power asks for more lift than the wing has.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, clamp
from ..components.airframes import AIR_DENSITY, GRAVITY, WingAirframe
from .motion import SKID_FRICTION, WRECK_SPIN_LAG, Motion, Stick, share, skid, stacked, towards_zero

SLOPE_GAIN = 1.5
"""Per second."""
MAX_LOAD = 6.0
HANDS_OFF_LIFT, PULLED_LIFT, UNPOWERED_LIFT = 0.72, 0.17, 0.3
"""Shares of `max_lift`: allowed hands off, added by full pitch, and added again with no power."""
PHUGOID_DAMPING = 3.0
STALLED_LIFT, RECOVERED_LIFT, STALLED_DRAG = 0.7, 0.9, 0.1
ROLL_LAG, YAW_LAG = 0.45, 0.15
FIN_GAIN = 2.0
"""How fast the nose swings into the airflow, per second."""
RUDDER_SLIP = 0.2
"""Sideslip at full yaw, radians."""
DIHEDRAL = 0.6
"""Bank for each radian of slip."""
FIN_VOLUME = 0.33
"""The fin's restoring moment for each radian of slip, over dynamic pressure × wing area × its root."""
SIDE_FORCE, SLIP_DRAG = 0.6, 0.2
TAXI_LIFT = 0.2
TYRE_GRIP, BRAKE_GRIP = 0.8, 0.45
TAXI_RADIUS, TAXI_ACCELERATION = 6.0, 3.5
"""The tightest turn on the ground, m, and the hardest, m/s²."""


@dataclass(slots=True)
class Figures:
    """Forces are per unit of mass."""

    pressure: Floats
    """Times the airspeed's square and a coefficient, an acceleration."""
    max_lift: Floats
    parasite_drag: Floats
    induced_drag: Floats
    thrust: Floats
    thrust_fade: Floats
    static_thrust: Floats
    per_engine: Floats
    fin: Floats
    stall_speed: Floats
    max_bank: Floats
    max_slope: Floats
    rolling_friction: Floats


def _figures(airframe: WingAirframe) -> dict[str, float]:
    # Efficiency is a parabola in airspeed, so thrust falls in a straight line.
    at_best = airframe.power * airframe.propeller_efficiency / airframe.propeller_speed / airframe.mass
    copied = "max_lift parasite_drag induced_drag stall_speed max_bank max_slope rolling_friction"
    return {name: getattr(airframe, name) for name in copied.split()} | {
        "pressure": AIR_DENSITY / 2 * airframe.wing_area / airframe.mass,
        "thrust": 2 * at_best,
        "thrust_fade": at_best / airframe.propeller_speed,
        "static_thrust": airframe.static_thrust / airframe.mass,
        "per_engine": 1 / max(airframe.engines, 1),
        "fin": FIN_VOLUME * airframe.wing_area**0.5,
    }


def figures_of(airframes: list[WingAirframe]) -> Figures:
    return Figures(**stacked(airframes, _figures))


@dataclass(slots=True)
class Wing:
    """`fly` changes these."""

    bank: Floats
    stalled: Flags


def fly(
    f: Figures, m: Motion, wing: Wing, stick: Stick, power: Floats, off_centre: Floats, dt: float
) -> Floats:
    """Advance by `dt`, and return the airspeed.

    `power` is the sum of the engines' shares of full power, and `off_centre` its moment across the nose, in m.
    """
    air = m.velocity - m.wind
    forward, sideways = np.maximum(air.real, 1e-3), air.imag
    path_speed = np.sqrt(forward**2 + m.climb**2)
    airspeed = np.sqrt(air.real**2 + sideways**2 + m.climb**2)
    cos_slope, sin_slope = forward / path_speed, m.climb / path_speed
    pressure = f.pressure * path_speed**2
    flying = ~(m.grounded | m.crashed)

    steady_speed = np.maximum(path_speed, f.stall_speed)
    slipping = sideways / steady_speed
    bank = clamp(stick.roll * f.max_bank - DIHEDRAL * slipping, -f.max_bank, f.max_bank)
    wing.bank = wing.bank + (bank * flying - wing.bank) * share(dt, ROLL_LAG)
    wing.bank *= np.abs(wing.bank) > 1e-6  # level is level, which saves writing it every tick
    cos_bank = np.cos(wing.bank)
    engine_thrust = clamp(f.thrust - f.thrust_fade * forward, 0, f.static_thrust)
    thrust = engine_thrust * power

    # What the pilot asks of the wing, as a share of all that it has.
    wanted = GRAVITY * cos_slope + SLOPE_GAIN * (np.sin(stick.pitch * f.max_slope) * path_speed - m.climb)
    wanted = clamp(wanted / cos_bank, -GRAVITY, MAX_LOAD * GRAVITY) / (pressure * f.max_lift)
    pull = np.maximum(stick.pitch, 0)
    hard = pull * np.maximum(1 - power * f.per_engine, 0)
    allowed = HANDS_OFF_LIFT + PULLED_LIFT * pull + UNPOWERED_LIFT * hard
    # Easing off as the speed bleeds away is what settles it into a glide, rather than a switchback.
    likely_drag = pressure * (
        f.parasite_drag + f.induced_drag * (np.minimum(wanted, allowed) * f.max_lift) ** 2
    )
    slowing = clamp(sin_slope + (likely_drag - thrust) / GRAVITY, 0, 0.2)
    allowed *= 1 - PHUGOID_DAMPING * (1 - hard) * slowing
    if any_grounded := np.count_nonzero(m.grounded):
        allowed *= np.where(m.grounded, np.minimum(TAXI_LIFT + 4 * pull, 1), 1)
    asked = clamp(wanted, -0.5, allowed)

    wing.stalled = flying & (asked > np.where(wing.stalled, RECOVERED_LIFT, 1))
    lift_coefficient = np.where(wing.stalled, STALLED_LIFT, np.minimum(asked, 1)) * f.max_lift * ~m.crashed
    drag_coefficient = f.parasite_drag + f.induced_drag * lift_coefficient**2 + STALLED_DRAG * wing.stalled
    lift = pressure * lift_coefficient
    drag_rate = f.pressure * (airspeed * drag_coefficient + SLIP_DRAG * sideways**2 / (airspeed + 1e-3))

    upward_lift = lift * cos_bank
    along = thrust * cos_slope - upward_lift * sin_slope - drag_rate * air.real
    across = lift * np.sin(wing.bank) - (SIDE_FORCE * f.pressure * airspeed + drag_rate) * sideways
    up = thrust * sin_slope + upward_lift * cos_slope - drag_rate * m.climb - GRAVITY

    # The nose follows the airflow, less the slip that the rudder or a dead engine holds it at.
    uneven = engine_thrust * off_centre / (f.fin * f.pressure * steady_speed**2)
    slip = clamp(RUDDER_SLIP * stick.yaw - uneven, -2 * RUDDER_SLIP, 2 * RUDDER_SLIP)
    spin = across / steady_speed + FIN_GAIN * (slipping + slip)

    m.velocity = m.velocity + (along + 1j * across) * dt
    m.climb = m.climb + up * dt
    if any_grounded:
        spin = np.where(m.grounded, _roll_on_ground(f, m, stick, uneven, np.maximum(-up, 0) * dt), spin)
    m.spin = m.spin + np.where(
        m.crashed, -m.spin * share(dt, WRECK_SPIN_LAG), (spin - m.spin) * share(dt, YAW_LAG)
    )
    return airspeed


def _roll_on_ground(f: Figures, m: Motion, stick: Stick, uneven: Floats, weight: Floats) -> Floats:
    """Apply the wheels' friction, given the weight on them times `dt`. Returns the spin that they steer to."""
    weight = weight * m.grounded
    along = towards_zero(m.velocity.real, (f.rolling_friction + BRAKE_GRIP * stick.lever) * weight)
    across = towards_zero(m.velocity.imag, TYRE_GRIP * weight)
    m.velocity = np.where(m.crashed, skid(m.velocity, SKID_FRICTION * weight), along + 1j * across)
    m.spin = towards_zero(m.spin, 0.1 * SKID_FRICTION * weight * (m.crashed | (along == 0)))
    speed = np.maximum(np.abs(along), 1e-3)
    steer = clamp(stick.yaw + stick.roll - uneven, -1, 1)
    turn = steer * np.sign(along) * np.minimum(speed / TAXI_RADIUS, TAXI_ACCELERATION / speed)
    return turn + FIN_GAIN * across / np.maximum(speed, f.stall_speed)  # a crabbed landing straightens out
