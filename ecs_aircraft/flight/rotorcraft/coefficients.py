"""Helicopters' airframes as arrays, at the weight and in the air that each has now."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...components import Rotorcraft
from ...components.airframes import AIR_DENSITY, GRAVITY, RotorAirframe
from ...core.tables import Table
from ..motion import Lag, stacked

INDUCED_LOSS = 1.15
"""A real rotor's induced power over an ideal one's."""
LOWEST_SPEED = 0.97
"""The share of its full speed to which a rotor droops when power runs short."""

_COPIED = (
    *("mass", "rotor_diameter", "rotor_rpm", "climb_rate", "sink_rate", "yaw_rate", "side_speed"),
    *("turning_speed", "hover_tilt", "speed_response", "climb_response", "floats", "tilt_lag", "yaw_lag"),
)


@dataclass(slots=True)
class RotorCoefficients:
    """What the forces on each helicopter are worked out from, with a row for each.

    Forces, powers and energies are per unit of mass.
    """

    disc: Floats
    """Times thrust, the square of the downwash in a hover."""
    drag: Floats
    power: Floats
    profile_power: Floats
    inertia: Floats
    """Twice the rotor's energy at full speed."""
    max_thrust: Floats
    max_tilt: Floats
    """Horizontal over vertical thrust."""
    # The rest are as on RotorAirframe.
    forward_speed: Floats
    max_acceleration: Floats
    mass: Floats
    rotor_diameter: Floats
    rotor_rpm: Floats
    climb_rate: Floats
    sink_rate: Floats
    yaw_rate: Floats
    side_speed: Floats
    turning_speed: Floats
    hover_tilt: Floats
    speed_response: Floats
    climb_response: Floats
    floats: Floats
    """1 or 0."""
    tilt_lag: Lag
    yaw_lag: Lag

    def induced_power(
        self, thrust: Floats | float, edgewise: Floats | float, climb: Floats | float
    ) -> Floats:
        """By momentum theory: the more air goes through the disc, the less it has to be pushed."""
        hover, half_climb = self.disc * thrust, np.maximum(climb, 0.0) / 2.0
        through = half_climb + np.sqrt(half_climb**2 + hover)
        power: Floats = INDUCED_LOSS * thrust * hover / np.sqrt(np.hypot(edgewise**2, through**2) + 1e-9)
        return power

    def steady_climb(self, speed: Floats | float, power: Floats | float) -> Floats:
        """About the climb rate that so many engines' full power keeps up at this airspeed."""
        level = (
            self.profile_power * LOWEST_SPEED**3
            + self.induced_power(GRAVITY, speed, 0.0)
            + self.drag * speed**3
        )
        climb = np.minimum((self.power * power - level) / GRAVITY, self.climb_rate)
        return np.where(self.max_thrust > GRAVITY, climb, -self.sink_rate)

    def loaded(self, carried_mass: Floats, density_ratio: Floats) -> "RotorCoefficients":
        """The same aircraft carrying this much more, in this air."""
        lightness = self.mass / (self.mass + carried_mass)
        air_forces = lightness * density_ratio
        return replace(
            self,
            disc=self.disc / air_forces,
            drag=self.drag * air_forces,
            power=self.power * lightness,
            profile_power=self.profile_power * air_forces,
            inertia=self.inertia * lightness,
            max_thrust=self.max_thrust * air_forces,
        )


def _from_airframe(airframe: RotorAirframe) -> dict[str, float]:
    mass, drag = airframe.mass, AIR_DENSITY / 2 * airframe.drag_area
    return {name: getattr(airframe, name) for name in _COPIED} | {
        "disc": mass / (2 * AIR_DENSITY * math.pi * (airframe.rotor_diameter / 2) ** 2),
        "drag": drag / mass,
        "power": airframe.power / mass,
        "profile_power": airframe.profile_power / mass,
        "inertia": 2 * airframe.rotor_energy / mass,
        "max_thrust": airframe.max_load * GRAVITY,
        "max_tilt": math.tan(airframe.max_bank),
        "forward_speed": airframe.forward_speed or (airframe.power * airframe.engines / drag) ** (1 / 3),
        "max_acceleration": airframe.max_acceleration or math.inf,
    }


def airframe_coefficients(airframe: RotorAirframe) -> RotorCoefficients:
    """Of one airframe with nothing on board, at sea level."""
    return RotorCoefficients(**stacked(np.array([airframe]), _from_airframe))


def unloaded_coefficients(aircraft: Table[Rotorcraft]) -> RotorCoefficients:
    """Of each aircraft with nothing on board, at sea level. For `Table.cached`."""
    return RotorCoefficients(**stacked(aircraft["airframe"], _from_airframe))


def loaded_coefficients(aircraft: Table[Rotorcraft]) -> RotorCoefficients:
    """Of each aircraft with its load, in the air that it is in. For `Table.cached`."""
    return aircraft.cached(unloaded_coefficients).loaded(aircraft["carried_mass"], aircraft["density_ratio"])
