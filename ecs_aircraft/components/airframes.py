"""An aircraft's fixed figures. Many aircraft share one record; vary one with `dataclasses.replace`."""

import math
from dataclasses import dataclass
from typing import Annotated

from ..validation import NOT_NEGATIVE, POSITIVE, Count, Range, Validated, plain_signature

GRAVITY = 9.80665
"""m/s²."""
AIR_DENSITY = 1.225
"""kg/m³, at every height."""
GEAR_LIMIT = 4.0
"""The sink rate that landing gear takes by default, m/s."""

_FRACTION = Range(0, 1, above=True)
_ANGLE = Range(0, 1.45, above=True)


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class Airframe(Validated):
    """The figures that every kind of aircraft has. Subclass it for a flight model of your own."""

    mass: Annotated[float, POSITIVE]
    """kg."""
    engines: Annotated[int, Count(0)] = 1
    """How many `sim.spawn` fits."""
    gear_limit: Annotated[float, NOT_NEGATIVE] = GEAR_LIMIT
    """A touch-down that sinks faster is on the hull, m/s."""
    tip_angle: Annotated[float, _ANGLE] = math.radians(20)
    """A touch-down that is banked further is on the hull, radians."""


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class WingAirframe(Airframe):
    """An aeroplane's figures. `design_airframe` makes one from the way that it should fly."""

    wing_area: Annotated[float, POSITIVE]
    """m²."""
    max_lift: Annotated[float, POSITIVE]
    """The lift coefficient at the stall."""
    parasite_drag: Annotated[float, POSITIVE]
    """The drag coefficient with no lift."""
    induced_drag: Annotated[float, NOT_NEGATIVE]
    """Added to it for each unit of the lift coefficient's square."""
    power: Annotated[float, NOT_NEGATIVE]
    """Of each engine at its `max_rpm`, W."""
    static_thrust: Annotated[float, NOT_NEGATIVE]
    """The most that each propeller pulls, N."""
    propeller_speed: Annotated[float, POSITIVE]
    """The airspeed at which a propeller is most efficient, m/s. It pulls nothing at twice this."""
    propeller_efficiency: Annotated[float, _FRACTION] = 0.83
    climb_speed: Annotated[float, POSITIVE]
    """The airspeed at which `measure_envelope` climbs, m/s."""
    max_bank: Annotated[float, _ANGLE] = math.radians(50)
    """At full roll, radians."""
    max_slope: Annotated[float, _ANGLE] = math.radians(14)
    """The climb or dive that full pitch asks for, radians."""
    rolling_friction: Annotated[float, NOT_NEGATIVE] = 0.025

    @property
    def stall_speed(self) -> float:
        """In level flight, m/s."""
        return math.sqrt(2 * self.mass * GRAVITY / (AIR_DENSITY * self.wing_area * self.max_lift))


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class RotorAirframe(Airframe):
    """A helicopter's figures."""

    rotor_diameter: Annotated[float, POSITIVE]
    """m."""
    rotor_rpm: Annotated[float, POSITIVE]
    """With the engine at its `max_rpm`."""
    blades: Annotated[int, Count(1)] = 2
    rotor_energy: Annotated[float, POSITIVE]
    """Stored in the rotor at that speed, J. It sets the time to spin up, and the cushion of an autorotation."""
    power: Annotated[float, POSITIVE]
    """That each engine can bring to the rotor, W."""
    profile_power: Annotated[float, NOT_NEGATIVE]
    """Spent in turning the rotor with no thrust, W."""
    drag_area: Annotated[float, POSITIVE]
    """Of a flat plate with the same drag, m²."""
    engines: Annotated[int, Count(1)] = 1
    """How many `sim.spawn` fits."""
    max_bank: Annotated[float, _ANGLE] = math.radians(35)
    """The furthest that the rotor tilts, radians."""
    climb_rate: Annotated[float, POSITIVE] = 5.0
    """What full collective asks for, m/s."""
    sink_rate: Annotated[float, POSITIVE] = 3.5
    """What full negative collective asks for, m/s."""
    yaw_rate: Annotated[float, POSITIVE] = 1.2
    """At full yaw in a hover, rad/s."""
    tip_angle: Annotated[float, _ANGLE] = math.radians(25)
    """A touch-down that is banked further is on the hull, radians."""
