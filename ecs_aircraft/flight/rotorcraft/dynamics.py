"""A helicopter: a tilting rotor whose thrust is paid for in power, from the engine or from its own spin.

The stick asks for a speed and the collective for a climb rate, so that hands off it comes to a hover. When
power runs short it sinks to keep the rotor turning; with none at all, that is an autorotation.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Vectors, clamp, dot, some
from ...components.airframes import GRAVITY
from ..motion import SKID_FRICTION, WRECK_SPIN_LAG, Motion, skid, smoothing_factor, towards_zero
from .figures import LOWEST_SPEED, Figures

GOVERNOR_GAIN, DROOP_GAIN = 1.5, 0.5
"""Per second."""
PITCH_TILT = 0.8
"""The share of its tilt that the rotor may use along the nose."""
FULL_TILT_SPEED = 45.0
"""The share of its tilt that the rotor may use grows by its speed over this, m/s."""
FLARE_SPEED, HIGHEST_SPEED = 0.5, 1.1
"""Of the rotor: the least it is allowed with full collective and no power, and the most."""
ROTOR_BRAKE = 0.07
"""Slows an unpowered rotor on the ground, per second; a wreck's five times as fast."""


@dataclass(slots=True)
class Rotor:
    """`fly` changes these."""

    speed: Floats
    """As a share of full speed."""
    tilt: Vectors
    """Horizontal over vertical thrust."""
    load: Floats
    slung_weight: Floats
    """The steady pull of what hangs under it, m/s²."""


def fly(figures: Figures, motion: Motion, rotor: Rotor, drive: Floats, governed: Floats, dt: float) -> None:
    """Advance by `dt`.

    `drive` is how many engines' full power it may draw, and `governed` the fastest one's share of its `max_rpm`.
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

    weight = GRAVITY + rotor.slung_weight
    level_power = profile + figures.induced_power(weight * _lean(rotor), edgewise, motion.climb)
    spare = available - level_power - weight * wanted_climb
    spin = _steer(figures, motion, rotor, np.where(powered, spare, np.inf), available, dt)

    # The climb that leaves the rotor its speed. Collective spends that speed only to cushion an autorotation.
    push = dot(rotor.tilt, air)
    lowest = (
        LOWEST_SPEED - (LOWEST_SPEED - FLARE_SPEED) * np.maximum(motion.stick["collective"], 0) * ~powered
    )
    affordable = (
        available - level_power + DROOP_GAIN * figures.inertia * (rotor.speed - lowest)
    ) / weight - push
    acceleration = clamp(
        np.minimum(figures.climb_response, 1 / dt) * (np.minimum(wanted_climb, affordable) - motion.climb),
        -GRAVITY / 2,
        GRAVITY,
    )
    lean = _lean(rotor)
    lifting = flying | ((acceleration > 0) & ~motion.crashed)
    upward = weight + acceleration + figures.drag * airspeed * motion.climb
    upward = clamp(upward, 0, figures.max_thrust * rotor.speed**2 / lean) * lifting

    needed = (
        profile
        + figures.induced_power(upward * lean, edgewise, motion.climb)
        + upward * (push + motion.climb)
    )
    _turn_rotor(figures, motion, rotor, needed, available, governed, dt)

    up = upward - GRAVITY - figures.drag * airspeed * motion.climb
    motion.velocity = motion.velocity + (upward * rotor.tilt - figures.drag * airspeed * air) * dt
    motion.climb = motion.climb + up * dt
    motion.spin = motion.spin + np.where(
        flying,
        (spin - motion.spin) * figures.yaw_lag.factor(dt),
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


def _steer(
    figures: Figures, motion: Motion, rotor: Rotor, spare: Floats, available: Floats, dt: float
) -> Floats:
    """Tilt the rotor towards the velocity that the stick asks for. Returns the spin that it asks for."""
    forward = motion.velocity.real
    banking = clamp(forward / figures.turning_speed, 0, 1)
    # Near the hover there is less power to spare for a bank.
    steepest = figures.max_tilt * clamp(figures.hover_tilt + np.abs(motion.velocity) / FULL_TILT_SPEED, 0, 1)
    fastest_turn = np.minimum(figures.yaw_rate, 0.9 * GRAVITY * steepest / np.maximum(np.abs(forward), 1))
    spin = clamp(motion.stick["yaw"] + banking * motion.stick["roll"], -1, 1) * fastest_turn

    pitch, sideways = motion.stick["pitch"], motion.velocity.imag
    wanted = -pitch * np.where(pitch < 0, figures.forward_speed, figures.side_speed)
    wanted = wanted + 1j * motion.stick["roll"] * (1 - banking) * figures.side_speed
    change = np.minimum(figures.speed_response, 1 / dt) * (wanted - motion.velocity)
    change /= np.maximum(np.abs(change) / figures.max_acceleration, 1)
    along = change.real + figures.drag * forward * np.abs(forward)
    across = change.imag + figures.drag * sideways * np.abs(sideways) + motion.spin * forward
    # Speed is bought with the power that height leaves over, but a little is always kept for it.
    pace = np.maximum(np.abs((motion.velocity - motion.wind).real), 1)
    kept = np.minimum(0.25 * available / pace, 0.1 * GRAVITY) * (
        1 - np.abs(rotor.tilt.imag) / figures.max_tilt
    )
    most = np.maximum(0.9 * spare / pace, kept)
    along = np.where(along * forward >= 0, clamp(along, -most, most), along)
    tilt = (
        clamp(along / GRAVITY, -PITCH_TILT * figures.max_tilt, PITCH_TILT * figures.max_tilt)
        + 1j * across / GRAVITY
    )
    tilt *= steepest / np.maximum(np.abs(tilt), steepest) * ~(motion.grounded | motion.crashed)
    rotor.tilt = rotor.tilt + (tilt - rotor.tilt) * figures.tilt_lag.factor(dt)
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
