"""An aircraft's fixed figures. Many aircraft share one record; vary one with `dataclasses.replace`."""

import math
from dataclasses import dataclass
from typing import Annotated

from ..validation import NOT_NEGATIVE, POSITIVE, Count, Instance, Range, Validated, plain_signature

GRAVITY = 9.80665
"""m/s²."""
AIR_DENSITY = 1.225
"""kg/m³: at sea level, and at every height in a world with no `Atmosphere`."""
GEAR_LIMIT = 4.0
"""The sink rate that landing gear takes by default, m/s."""
STEEPEST_ANGLE = 1.45
"""Of any bank or slope, radians."""

_FRACTION = Range(0, 1, above=True)
_ANGLE = Range(0, STEEPEST_ANGLE, above=True)
_OPTIONAL_POSITIVE = Range(0, above=True, optional=True)


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class Airframe(Validated):
    """The figures that every kind of aircraft has. Subclass it for a flight model of your own."""

    mass: Annotated[float, POSITIVE]
    """kg, without `Fuel` or `Payload`."""
    engines: Annotated[int, Count(0)] = 1
    """How many `sim.spawn` fits."""
    gear_limit: Annotated[float, NOT_NEGATIVE] = GEAR_LIMIT
    """A touch-down that sinks faster is on the hull, m/s."""
    tip_angle: Annotated[float, _ANGLE] = math.radians(20)
    """A touch-down that is banked further is on the hull, radians."""
    control_lag: Annotated[float, POSITIVE] = 0.2
    """Seconds that the controls take to follow a key."""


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
    jet: Annotated[bool, Instance(bool)] = False
    """Its engines are jets, so it has no `power` or `propeller_speed`."""
    power: Annotated[float | None, Range(0, optional=True)] = None
    """Of each engine at its `max_rpm`, W."""
    static_thrust: Annotated[float, NOT_NEGATIVE]
    """The most that each propeller or jet pulls, N."""
    thrust_loss: Annotated[float, Range(0, 1)] = 0.0
    """The share of `static_thrust` that a jet loses for each 100 m/s."""
    propeller_speed: Annotated[float | None, _OPTIONAL_POSITIVE] = None
    """The airspeed at which a propeller is most efficient, m/s. It pulls nothing at twice this."""
    propeller_efficiency: Annotated[float, _FRACTION] = 0.83
    climb_speed: Annotated[float, POSITIVE]
    """The airspeed of its best climb, m/s."""
    max_bank: Annotated[float, _ANGLE] = math.radians(50)
    """At full roll, radians."""
    max_slope: Annotated[float, _ANGLE] = math.radians(14)
    """The climb or dive that full pitch asks for, radians."""
    max_load: Annotated[float, Range(1, above=True)] = 6.0
    """The hardest that it pulls, in g."""
    pitch_response: Annotated[float, Range(0, 4, above=True)] = 1.5
    """How fast its path bends to the slope that is asked for, per second."""
    roll_lag: Annotated[float, POSITIVE] = 0.45
    """Seconds that the bank takes to follow the stick."""
    yaw_lag: Annotated[float, POSITIVE] = 0.15
    """Seconds that the nose takes to start or stop turning."""
    rudder_slip: Annotated[float, Range(0, 0.7)] = 0.2
    """The sideslip at full yaw, radians."""
    rolling_friction: Annotated[float, NOT_NEGATIVE] = 0.025
    """The wheels' drag, as a share of the weight on them."""
    brake_grip: Annotated[float, NOT_NEGATIVE] = 0.45
    """What full brake adds to that."""
    tyre_grip: Annotated[float, NOT_NEGATIVE] = 0.8
    """The same, against sliding sideways."""
    taxi_radius: Annotated[float, POSITIVE] = 6.0
    """Of the tightest turn on the ground, m."""

    def __post_init__(self) -> None:
        Validated.__post_init__(self)
        for name in ("power", "propeller_speed"):
            if self.jet and getattr(self, name) is not None:
                raise ValueError(f"WingAirframe.{name} is for a propeller: a jet has static_thrust alone")
            if not self.jet and getattr(self, name) is None:
                raise TypeError(f"WingAirframe.{name} is missing: only a jet does without it")

    @property
    def stall_speed(self) -> float:
        """In level flight at sea level, with no `Fuel` or `Payload`, m/s."""
        return math.sqrt(2 * self.mass * GRAVITY / (AIR_DENSITY * self.wing_area * self.max_lift))


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class RotorAirframe(Airframe):
    """A helicopter's figures. `design_helicopter` makes one from the way that it should fly."""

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
    hover_tilt: Annotated[float, _FRACTION] = 0.35
    """The share of that tilt which it may use in a hover. The rest comes with speed."""
    max_load: Annotated[float, Range(1, above=True)] = 1.8
    """The most thrust that the rotor gives at sea level, over the airframe's weight."""
    forward_speed: Annotated[float | None, _OPTIONAL_POSITIVE] = None
    """What full forward pitch asks for, m/s. None asks for a little more than there is power for."""
    side_speed: Annotated[float, POSITIVE] = 10.0
    """What full roll or full backward pitch asks for, m/s."""
    turning_speed: Annotated[float, POSITIVE] = 15.0
    """From this forward speed on, roll is a banked turn rather than a side-step, m/s."""
    max_acceleration: Annotated[float | None, _OPTIONAL_POSITIVE] = None
    """The hardest that it speeds up or slows down, m/s². None is as hard as the tilt allows."""
    speed_response: Annotated[float, POSITIVE] = 0.8
    """How fast it closes on the speed that is asked for, per second."""
    climb_response: Annotated[float, POSITIVE] = 2.0
    """The same for the climb rate."""
    tilt_lag: Annotated[float, POSITIVE] = 0.2
    """Seconds that the rotor takes to tilt."""
    yaw_lag: Annotated[float, POSITIVE] = 0.2
    """Seconds that the nose takes to start or stop turning."""
    climb_rate: Annotated[float, POSITIVE] = 5.0
    """What full collective asks for, m/s."""
    sink_rate: Annotated[float, POSITIVE] = 3.5
    """What full negative collective asks for, m/s."""
    yaw_rate: Annotated[float, POSITIVE] = 1.2
    """At full yaw in a hover, rad/s."""
    tip_angle: Annotated[float, _ANGLE] = math.radians(25)
    """A touch-down that is banked further is on the hull, radians."""
