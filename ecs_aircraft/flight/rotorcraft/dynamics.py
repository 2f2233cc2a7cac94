"""A helicopter: a tilting rotor whose thrust is paid for in power, from the engine or from its own spin.

The stick asks for a speed and the collective for a climb rate, so that hands off it comes to a hover. When
power runs short it sinks to keep the rotor turning; with none at all, that is an autorotation.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Vectors, clamp, dot, some
from ...components import Rotorcraft
from ...components.airframes import AIR_DENSITY, GRAVITY, RotorAirframe
from ...core.tables import Table
from ..motion import SKID_FRICTION, WRECK_SPIN_LAG, Motion, skid, smoothing_factor, stacked, towards_zero

SIDE_SPEED = 10.0
"""Sideways or backwards at full stick, m/s."""
TURNING_SPEED = 15.0
"""From this speed on, roll is a banked turn rather than a side-step, m/s."""
SPEED_GAIN, CLIMB_GAIN, GOVERNOR_GAIN, DROOP_GAIN = 0.8, 2.0, 1.5, 0.5
"""Per second."""
TILT_LAG, YAW_LAG = 0.2, 0.2
MAX_THRUST = 1.8 * GRAVITY
INDUCED_LOSS = 1.15
"""A real rotor's induced power over an ideal one's."""
LOWEST_SPEED, FLARE_SPEED, HIGHEST_SPEED = 0.97, 0.5, 1.1
"""Of the rotor: the least it is allowed, the same with full collective and no power, and the most."""
ROTOR_BRAKE = 0.07
"""Slows an unpowered rotor on the ground, per second; a wreck's five times as fast."""


@dataclass(slots=True)
class Figures:
    """Forces, powers and energies are per unit of mass."""

    disc: Floats
    """Times thrust, the square of the downwash in a hover."""
    drag: Floats
    power: Floats
    profile_power: Floats
    inertia: Floats
    """Twice the rotor's energy at full speed."""
    full_speed: Floats
    """What full forward stick asks for, which is a little more than there is power for."""
    max_tilt: Floats
    """Horizontal over vertical thrust."""
    rotor_rpm: Floats
    climb_rate: Floats
    sink_rate: Floats
    yaw_rate: Floats


def _figures(airframe: RotorAirframe) -> dict[str, float]:
    mass, drag = airframe.mass, AIR_DENSITY / 2 * airframe.drag_area
    copied = "rotor_rpm", "climb_rate", "sink_rate", "yaw_rate"
    return {name: getattr(airframe, name) for name in copied} | {
        "disc": mass / (2 * AIR_DENSITY * math.pi * (airframe.rotor_diameter / 2) ** 2),
        "drag": drag / mass,
        "power": airframe.power / mass,
        "profile_power": airframe.profile_power / mass,
        "inertia": 2 * airframe.rotor_energy / mass,
        "full_speed": (airframe.power * airframe.engines / drag) ** (1 / 3),
        "max_tilt": math.tan(airframe.max_bank),
    }


def figures_of(aircraft: Table[Rotorcraft]) -> Figures:
    return Figures(**stacked(aircraft["airframe"].tolist(), _figures))


@dataclass(slots=True)
class Rotor:
    """`fly` changes these."""

    speed: Floats
    """As a share of full speed."""
    tilt: Vectors
    """Horizontal over vertical thrust."""
    load: Floats


def fly(figures: Figures, motion: Motion, rotor: Rotor, drive: Floats, governed: Floats, dt: float) -> None:
    """Advance by `dt`.

    `drive` is the sum of the running engines' shares of their `max_rpm`, and `governed` the fastest one's.
    """
    air = motion.velocity - motion.wind
    edgewise = np.abs(air)
    airspeed: Floats = np.sqrt(edgewise**2 + motion.climb**2)
    flying, powered = ~(motion.grounded | motion.crashed), drive > 0
    available = figures.power * drive * ~motion.crashed
    wanted_climb = motion.stick["collective"] * np.where(
        motion.stick["collective"] > 0, figures.climb_rate, figures.sink_rate
    )
    profile = figures.profile_power * rotor.speed**3

    level_power = profile + _induced_power(figures, GRAVITY * _lean(rotor), edgewise, motion.climb)
    spare = available - level_power - GRAVITY * wanted_climb
    spin = _steer(figures, motion, rotor, np.where(powered, spare, np.inf), available, dt)

    # The climb that leaves the rotor its speed. Collective spends that speed only to cushion an autorotation.
    push = dot(rotor.tilt, air)
    lowest = (
        LOWEST_SPEED - (LOWEST_SPEED - FLARE_SPEED) * np.maximum(motion.stick["collective"], 0) * ~powered
    )
    affordable = (
        available - level_power + DROOP_GAIN * figures.inertia * (rotor.speed - lowest)
    ) / GRAVITY - push
    acceleration = clamp(
        CLIMB_GAIN * (np.minimum(wanted_climb, affordable) - motion.climb), -GRAVITY / 2, GRAVITY
    )
    lean = _lean(rotor)
    lifting = flying | ((acceleration > 0) & ~motion.crashed)
    upward = GRAVITY + acceleration + figures.drag * airspeed * motion.climb
    upward = clamp(upward, 0, MAX_THRUST * rotor.speed**2 / lean) * lifting

    needed = (
        profile
        + _induced_power(figures, upward * lean, edgewise, motion.climb)
        + upward * (push + motion.climb)
    )
    _turn_rotor(figures, motion, rotor, needed, available, governed, dt)

    up = upward - GRAVITY - figures.drag * airspeed * motion.climb
    motion.velocity = motion.velocity + (upward * rotor.tilt - figures.drag * airspeed * air) * dt
    motion.climb = motion.climb + up * dt
    motion.spin = motion.spin + np.where(
        flying,
        (spin - motion.spin) * smoothing_factor(dt, YAW_LAG),
        -motion.spin * smoothing_factor(dt, WRECK_SPIN_LAG),
    )
    if some(motion.grounded):
        grip = SKID_FRICTION * np.maximum(-up, 0) * dt * motion.grounded
        motion.velocity, motion.spin = skid(motion.velocity, grip), towards_zero(motion.spin, grip)
    motion.airspeed = airspeed


def _lean(rotor: Rotor) -> Floats:
    """The whole thrust over its upward part."""
    lean: Floats = np.sqrt(1 + np.abs(rotor.tilt) ** 2)
    return lean


def _induced_power(figures: Figures, thrust: Floats, edgewise: Floats, climb: Floats) -> Floats:
    """By momentum theory: the more air goes through the disc, the less it has to be pushed."""
    hover, half_climb = figures.disc * thrust, np.maximum(climb, 0) / 2
    through = half_climb + np.sqrt(half_climb**2 + hover)
    power: Floats = INDUCED_LOSS * thrust * hover / np.sqrt(np.hypot(edgewise**2, through**2) + 1e-9)
    return power


def _steer(
    figures: Figures, motion: Motion, rotor: Rotor, spare: Floats, available: Floats, dt: float
) -> Floats:
    """Tilt the rotor towards the velocity that the stick asks for. Returns the spin that it asks for."""
    forward = motion.velocity.real
    banking = clamp(forward / TURNING_SPEED, 0, 1)
    # Near the hover there is less power to spare for a bank.
    steepest = figures.max_tilt * clamp(0.35 + np.abs(motion.velocity) / (3 * TURNING_SPEED), 0, 1)
    fastest_turn = np.minimum(figures.yaw_rate, 0.9 * GRAVITY * steepest / np.maximum(np.abs(forward), 1))
    spin = clamp(motion.stick["yaw"] + banking * motion.stick["roll"], -1, 1) * fastest_turn

    wanted = -motion.stick["pitch"] * np.where(motion.stick["pitch"] < 0, figures.full_speed, SIDE_SPEED)
    along = SPEED_GAIN * (wanted - forward) + figures.drag * forward * np.abs(forward)
    across = (
        SPEED_GAIN * (motion.stick["roll"] * (1 - banking) * SIDE_SPEED - motion.velocity.imag)
        + motion.spin * forward
    )
    # Speed is bought with the power that height leaves over, but a little is always kept for it.
    pace = np.maximum(np.abs((motion.velocity - motion.wind).real), 1)
    kept = np.minimum(0.25 * available / pace, 0.1 * GRAVITY) * (
        1 - np.abs(rotor.tilt.imag) / figures.max_tilt
    )
    most = np.maximum(0.9 * spare / pace, kept)
    along = np.where(along * forward >= 0, clamp(along, -most, most), along)
    tilt = clamp(along / GRAVITY, -0.8 * figures.max_tilt, 0.8 * figures.max_tilt) + 1j * across / GRAVITY
    tilt *= steepest / np.maximum(np.abs(tilt), steepest) * ~(motion.grounded | motion.crashed)
    rotor.tilt = rotor.tilt + (tilt - rotor.tilt) * smoothing_factor(dt, TILT_LAG)
    return spin


def _turn_rotor(
    figures: Figures,
    motion: Motion,
    rotor: Rotor,
    needed: Floats,
    available: Floats,
    governed: Floats,
    dt: float,
) -> None:
    speed = np.maximum(rotor.speed, 0.05)
    wanted = needed + GOVERNOR_GAIN * figures.inertia * speed * (governed - rotor.speed)
    supplied = clamp(wanted, 0, available * np.minimum(speed / LOWEST_SPEED, 1))  # torque has a limit too
    braking = ROTOR_BRAKE * (motion.grounded * (available == 0) + 4 * motion.crashed)
    rotor.speed = clamp(
        rotor.speed + ((supplied - needed) / (figures.inertia * speed) - braking) * dt, 0, HIGHEST_SPEED
    )
    rotor.load = supplied / np.maximum(available, 1e-9)
