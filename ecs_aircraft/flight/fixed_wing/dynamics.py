"""An aeroplane: lift, drag, thrust and weight, a stall, banked turns and a ground roll.

The stick asks for a slope and a bank, and the wing is given the lift that gets there, so that hands off it
flies level. Only pulling hard with little power asks for more lift than the wing has.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, as_vectors, clamp, some
from ...components.airframes import GRAVITY, HANDS_OFF_LIFT
from ..ground import dig_in, float_drag_share
from ..motion import SKID_FRICTION, WRECK_SPIN_LAG, Motion, skid, smoothing_factor, towards_zero
from . import arcade
from .coefficients import WingCoefficients

PULLED_LIFT, UNPOWERED_LIFT = 0.17, 0.3
"""Shares of `max_lift` that are added to `HANDS_OFF_LIFT`: by full pitch, and again with no power."""
PHUGOID_DAMPING, MOST_SLOWING = 3.0, 0.2
ALWAYS_ALLOWED = HANDS_OFF_LIFT * (1 - PHUGOID_DAMPING * MOST_SLOWING)
"""The share of `max_lift` that a wing in the air is never refused. A cruise needs less."""
AMPLE_LIFT = 4 * GRAVITY
"""With more than this to call on, it is far enough from the stall to spend speed on a turn."""
STALLED_LIFT, RECOVERED_LIFT = 0.7, 0.9
FIN_GAIN = 2.0
"""How fast the nose swings into the airflow, per second."""
MAX_SLIP = 0.4
"""The most sideslip that a dead engine causes, radians."""
DIHEDRAL = 0.6
"""Bank for each radian of slip."""
TAXI_LIFT = 0.2
TAXI_ACCELERATION = 3.5
"""The hardest turn on the ground, m/s²."""


@dataclass(slots=True)
class Wing:
    """`fly` changes these."""

    bank: Floats
    stalled: Flags
    balancing_yaw: Floats


def fly(
    coeffs: WingCoefficients, motion: Motion, wing: Wing, power: Floats, off_centre: Floats | None, dt: float
) -> None:
    """Advance by `dt`.

    `power` is the sum of the engines' shares of full power, and `off_centre` its moment across the nose, in m.
    """
    air = motion.velocity - motion.wind
    ahead, sideways = air.real, air.imag
    forward, climb_squared, sideways_squared = np.maximum(ahead, 1e-3), motion.climb**2, sideways**2
    path_squared = forward**2 + climb_squared
    path_speed, airspeed = np.sqrt(path_squared), np.sqrt(ahead**2 + sideways_squared + climb_squared)
    cos_slope, sin_slope = forward / path_speed, motion.climb / path_speed
    any_grounded, any_crashed = some(motion.grounded), some(motion.crashed)
    flying = ~(motion.grounded | motion.crashed)
    pitch = motion.stick["pitch"]

    steady_speed = np.maximum(path_speed, coeffs.stall_speed)
    slipping = sideways / steady_speed
    slip_bank = DIHEDRAL * slipping
    if coeffs.any_arcade:  # or the rudder and every gust would be boosted too
        slip_bank = slip_bank / coeffs.turn_boost
    bank = clamp(motion.stick["roll"] * coeffs.max_bank - slip_bank, -coeffs.max_bank, coeffs.max_bank)
    if any_grounded or any_crashed:
        bank *= flying
    bank = wing.bank + (bank - wing.bank) * coeffs.roll_lag.factor(dt)
    wing.bank = bank * (np.abs(bank) > 1e-6)  # level is level, which saves writing it every tick
    cos_bank = np.cos(wing.bank)
    inflow = np.where(coeffs.is_arcade, path_speed, forward) if coeffs.any_arcade else forward
    engine_thrust = coeffs.engine_thrust(inflow)
    thrust, max_lift = engine_thrust * power, coeffs.max_lift * path_squared

    # What the pilot asks of the wing, as a share of all that it has.
    pull_up = coeffs.pitch_response * (np.sin(pitch * coeffs.max_slope) * path_speed - motion.climb)
    if coeffs.any_arcade:
        assisted = arcade.assistance(coeffs, max_lift) * flying
        wing.stalled = wing.stalled & (assisted < 1)
        boosted_pull_up = pull_up * assisted * (1 - 1 / coeffs.turn_boost) * ~wing.stalled
        pull_up = pull_up - boosted_pull_up
    wanted = clamp((GRAVITY * cos_slope + pull_up) / cos_bank, -GRAVITY, coeffs.max_pull) / max_lift
    given, drag = np.maximum(wanted, -0.5), coeffs.parasite_drag
    if any_grounded or some(wanted > ALWAYS_ALLOWED):
        pull = np.maximum(pitch, 0.0)
        hard = pull * np.maximum(1.0 - power * coeffs.per_engine, 0.0)
        if coeffs.any_arcade:
            hard = hard * (1 - assisted)
        room = (1 - coeffs.hands_off_lift) / (1 - HANDS_OFF_LIFT)
        allowed = coeffs.hands_off_lift + PULLED_LIFT * room * pull + UNPOWERED_LIFT * hard
        # Easing off as the speed bleeds away is what settles it into a glide, rather than a switchback.
        likely_drag = path_squared * (drag + coeffs.induced_drag * np.minimum(wanted, allowed) ** 2)
        slowing = clamp(sin_slope + (likely_drag - thrust) / GRAVITY, 0.0, MOST_SLOWING)
        slowing *= np.minimum(AMPLE_LIFT / max_lift, 1.0) ** 2
        allowed = allowed * (1.0 - PHUGOID_DAMPING * (1.0 - hard) * slowing)
        if any_grounded:
            allowed *= np.where(motion.grounded, np.minimum(TAXI_LIFT + 4 * pull, 1), 1)
        given = np.minimum(given, allowed)

    if some(wing.stalled) or some(given > 1.0):
        wing.stalled = flying & (given > np.where(wing.stalled, RECOVERED_LIFT, 1))
        given = np.where(wing.stalled, STALLED_LIFT, np.minimum(given, 1))
        drag = drag + coeffs.stalled_drag * wing.stalled
    if any_crashed:
        given *= ~motion.crashed
    lift, slip_drag = max_lift * given, coeffs.slip_drag * sideways_squared / (airspeed + 1e-3)
    drag_rate = airspeed * (drag + coeffs.induced_drag * given**2) + slip_drag

    upward_lift = lift * cos_bank
    along = thrust * cos_slope - upward_lift * sin_slope - drag_rate * ahead
    across = lift * np.sin(wing.bank) - (coeffs.side_force * airspeed + drag_rate) * sideways
    up = thrust * sin_slope + upward_lift * cos_slope - drag_rate * motion.climb - GRAVITY

    # The nose follows the airflow, less the slip that the rudder or a dead engine holds it at.
    slip = coeffs.rudder_slip * motion.stick["yaw"]
    uneven: Floats | float = 0.0
    if off_centre is not None:
        uneven = engine_thrust * off_centre / (coeffs.fin * steady_speed**2)
        most = np.maximum(coeffs.rudder_slip, MAX_SLIP)
        slip = clamp(slip - uneven, -most, most)
    wing.balancing_yaw = clamp(uneven / np.maximum(coeffs.rudder_slip, 1e-9), -1.0, 1.0)
    spin = across / steady_speed + FIN_GAIN * (slipping + slip)

    motion.velocity = motion.velocity + as_vectors(along, across) * dt
    motion.climb = motion.climb + up * dt
    if coeffs.any_arcade:
        boosted_turn = (coeffs.turn_boost - 1) * lift * np.sin(wing.bank) / steady_speed * flying
        arcade.bend_path(motion, boosted_turn * dt, boosted_pull_up / steady_speed * dt)
        spin = spin + boosted_turn
    if any_grounded:
        spin = np.where(
            motion.grounded, _roll_on_ground(coeffs, motion, uneven, np.maximum(-up, 0) * dt), spin
        )
    turn = (spin - motion.spin) * coeffs.yaw_lag.factor(dt)
    if any_crashed:
        turn = np.where(motion.crashed, motion.spin * -smoothing_factor(dt, WRECK_SPIN_LAG), turn)
    motion.spin = motion.spin + turn
    dig_in(motion, coeffs.floats, dt)
    motion.airspeed = airspeed


def _roll_on_ground(
    coeffs: WingCoefficients, motion: Motion, uneven: Floats | float, weight: Floats
) -> Floats:
    """Apply the wheels' friction, given the weight on them times `dt`. Returns the spin that they steer to."""
    weight, on_hull = weight * motion.grounded, motion.crashed | (motion.stick["gear"] < 1)
    grip = motion.grip()
    friction = coeffs.rolling_friction + coeffs.brake_grip * grip * motion.stick["brake"]
    if (surface := motion.surface) is not None:
        afloat = coeffs.float_drag * float_drag_share(np.abs(motion.velocity.real) / coeffs.stall_speed)
        friction = np.where(surface["liquid"], afloat, friction + surface["rolling_friction"])
        on_hull = np.where(surface["liquid"], motion.crashed, on_hull)  # floats need no gear
    along = towards_zero(motion.velocity.real, friction * weight)
    across = towards_zero(motion.velocity.imag, coeffs.tyre_grip * grip * weight)
    motion.velocity = np.where(
        on_hull, skid(motion.velocity, SKID_FRICTION * grip * weight), along + 1j * across
    )
    motion.spin = towards_zero(motion.spin, 0.1 * SKID_FRICTION * weight * (on_hull | (along == 0)))
    speed = np.maximum(np.abs(along), 1e-3)
    steer = clamp(motion.stick["yaw"] + motion.stick["roll"] - uneven, -1, 1) * ~on_hull
    turn = steer * np.sign(along) * np.minimum(speed / coeffs.taxi_radius, TAXI_ACCELERATION * grip / speed)
    straightening = FIN_GAIN * across / np.maximum(speed, coeffs.stall_speed)  # after a crabbed landing
    return turn + straightening
