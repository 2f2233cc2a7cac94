"""Aeroplanes' airframes as arrays, at the weight and in the air that each has now."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, clamp
from ...components import FixedWing
from ...components.airframes import AIR_DENSITY, GRAVITY, WingAirframe
from ...core.tables import Table
from ..motion import Lag, stacked

FIN_VOLUME = 0.33
"""The fin's restoring moment for each radian of slip, over dynamic pressure × wing area × its root."""
SIDE_FORCE, SLIP_DRAG, STALLED_DRAG = 0.6, 0.2, 0.1
"""Coefficients."""

_AERODYNAMIC = "max_lift", "parasite_drag", "induced_drag", "stalled_drag", "slip_drag", "side_force", "fin"
_SPEEDS, _THRUSTS = ("stall_speed", "climb_speed"), ("thrust", "thrust_fade", "static_thrust")
_COPIED = (
    *("mass", "stall_speed", "climb_speed", "max_bank", "max_slope", "pitch_response", "roll_lag", "yaw_lag"),
    *("rudder_slip", "rolling_friction", "brake_grip", "tyre_grip", "taxi_radius"),
)


@dataclass
class Figures:
    """Forces are per unit of mass. The first seven give one when multiplied by the square of a speed."""

    max_lift: Floats
    parasite_drag: Floats
    induced_drag: Floats
    """At `max_lift`."""
    stalled_drag: Floats
    slip_drag: Floats
    side_force: Floats
    fin: Floats
    """A moment, for each radian of slip."""
    thrust: Floats
    thrust_fade: Floats
    static_thrust: Floats
    per_engine: Floats
    max_pull: Floats
    # The rest are as on WingAirframe.
    mass: Floats
    stall_speed: Floats
    climb_speed: Floats
    max_bank: Floats
    max_slope: Floats
    pitch_response: Floats
    roll_lag: Lag
    yaw_lag: Lag
    rudder_slip: Floats
    rolling_friction: Floats
    brake_grip: Floats
    tyre_grip: Floats
    taxi_radius: Floats

    def engine_thrust(self, speed: Floats) -> Floats:
        """Of one engine at full power."""
        return clamp(self.thrust - self.thrust_fade * speed, 0.0, self.static_thrust)

    def steady_climb(self, speed: Floats, power: Floats) -> Floats:
        """The climb rate that so many engines' full power keeps up at this airspeed."""
        lift_share = GRAVITY / (self.max_lift * speed**2)
        drag = speed**2 * (self.parasite_drag + self.induced_drag * lift_share**2)
        return speed * np.minimum(
            (self.engine_thrust(speed) * power - drag) / GRAVITY, np.sin(self.max_slope)
        )

    def loaded(self, carried_mass: Floats, density_ratio: Floats) -> "Figures":
        """The same aircraft carrying this much more, in this air."""
        lightness = self.mass / (self.mass + carried_mass)
        grip = lightness * density_ratio
        slowness = 1 / np.sqrt(grip)
        loaded = copy(self)
        for names, scale in ((_AERODYNAMIC, grip), (_SPEEDS, slowness), (_THRUSTS, lightness)):
            for name in names:
                setattr(loaded, name, getattr(self, name) * scale)
        return loaded


def _figures(airframe: WingAirframe) -> dict[str, float]:
    static_thrust = airframe.static_thrust / airframe.mass
    if airframe.power is None or airframe.propeller_speed is None:
        thrust, fade = static_thrust, static_thrust * airframe.thrust_loss / 100
    else:  # a propeller's efficiency is a parabola in airspeed, so its thrust falls in a straight line
        at_best = airframe.power * airframe.propeller_efficiency / airframe.propeller_speed / airframe.mass
        thrust, fade = 2 * at_best, at_best / airframe.propeller_speed
    pressure = AIR_DENSITY / 2 * airframe.wing_area / airframe.mass
    return {name: getattr(airframe, name) for name in _COPIED} | {
        "max_lift": pressure * airframe.max_lift,
        "parasite_drag": pressure * airframe.parasite_drag,
        "induced_drag": pressure * airframe.induced_drag * airframe.max_lift**2,
        "stalled_drag": pressure * STALLED_DRAG,
        "slip_drag": pressure * SLIP_DRAG,
        "side_force": pressure * SIDE_FORCE,
        "fin": pressure * FIN_VOLUME * airframe.wing_area**0.5,
        "thrust": thrust,
        "thrust_fade": fade,
        "static_thrust": static_thrust,
        "per_engine": 1 / max(airframe.engines, 1),
        "max_pull": airframe.max_load * GRAVITY,
    }


def figures_for(airframe: WingAirframe) -> Figures:
    """With nothing on board, at sea level."""
    return Figures(**stacked(np.array([airframe]), _figures))


def unloaded_figures(aircraft: Table[FixedWing]) -> Figures:
    return Figures(**stacked(aircraft["airframe"], _figures))


def figures_of(aircraft: Table[FixedWing]) -> Figures:
    return aircraft.cached(unloaded_figures).loaded(aircraft["carried_mass"], aircraft["density_ratio"])
