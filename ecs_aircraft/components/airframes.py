"""An aircraft's fixed figures. Many aircraft share one record; vary one with `dataclasses.replace`."""

import math
from dataclasses import dataclass
from typing import Annotated

from ..validation import FINITE, NOT_NEGATIVE, POSITIVE, Count, Range, Validated, plain_signature

GRAVITY = 9.80665
"""What pulls aircraft and projectiles down, m/s²."""
AIR_DENSITY = 1.225
"""kg/m³: at sea level, and at every height in a world with no `Atmosphere`."""
GEAR_LIMIT = 4.0
"""The sink rate that landing gear takes by default, m/s."""
STEEPEST_ANGLE = 1.45
"""Of any bank or slope, radians."""
HANDS_OFF_LIFT = 0.72
"""The share of its `max_lift` that a wing uses with the stick centred, by default."""

_FRACTION = Range(0, 1, above=True)
_ANGLE = Range(0, STEEPEST_ANGLE, above=True)
_OPTIONAL_POSITIVE = Range(0, above=True, optional=True)


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class Airframe(Validated):
    """The fixed figures that every kind of aircraft has. Subclass it for a flight model of your own.

    It is frozen, and many aircraft can share one; vary it with `dataclasses.replace`. A lag is the seconds that
    something takes to go 63% of the way.
    """

    mass: Annotated[float, POSITIVE]
    """Its mass without `Fuel` or `Payload`, kg."""
    engines: Annotated[int, Count(0)] = 1
    """How many engines `sim.spawn` fits, 0 or more."""
    gear_limit: Annotated[float, NOT_NEGATIVE] = GEAR_LIMIT
    """A touch-down that sinks faster than this is on the hull, m/s."""
    tip_angle: Annotated[float, _ANGLE] = math.radians(20)
    """A touch-down that is banked further than this is on the hull, radians, up to 1.45."""
    control_lag: Annotated[float, POSITIVE] = 0.2
    """Seconds that the controls take to follow a key."""
    retractable_gear: bool = False
    """Whether `Controls.gear` moves its landing gear."""
    gear_time: Annotated[float, POSITIVE] = 5.0
    """Seconds that retractable gear takes to go all the way up or down."""
    flap_time: Annotated[float, POSITIVE] = 5.0
    """Seconds that its flaps take to go all the way up or down."""
    floats: bool = False
    """Whether it can land on a liquid `Surface`, and take off again."""

    @property
    def has_flaps(self) -> bool:
        """Whether `Controls.flaps` moves anything. Override it if your own flight model has flaps."""
        return False


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class WingAirframe(Airframe):
    """An aeroplane's figures. `design_airframe` makes one from the way that it should fly."""

    wing_area: Annotated[float, POSITIVE]
    """The area of the wing, m²."""
    max_lift: Annotated[float, POSITIVE]
    """The lift coefficient at the stall, with the flaps up."""
    parasite_drag: Annotated[float, POSITIVE]
    """The drag coefficient with no lift, with the flaps up and the gear down."""
    induced_drag: Annotated[float, NOT_NEGATIVE]
    """Added to `parasite_drag` for each unit of the lift coefficient's square."""
    jet: bool = False
    """Whether its engines are jets. A jet has no `power` or `propeller_speed`, and a propeller needs both."""
    power: Annotated[float | None, Range(0, optional=True)] = None
    """The power of each engine at its `max_rpm`, W. None for a jet or a glider."""
    static_thrust: Annotated[float, NOT_NEGATIVE]
    """The most that each propeller or jet pulls, N."""
    thrust_loss: Annotated[float, Range(0, 1)] = 0.0
    """The share of `static_thrust` that a jet loses for each 100 m/s, 0 to 1."""
    propeller_speed: Annotated[float | None, _OPTIONAL_POSITIVE] = None
    """The airspeed at which a propeller is most efficient, m/s. It pulls nothing at twice this."""
    propeller_efficiency: Annotated[float, _FRACTION] = 0.83
    """The share of `power` that becomes thrust at `propeller_speed`, above 0 and up to 1."""
    climb_speed: Annotated[float, POSITIVE]
    """The airspeed of its best climb, m/s."""
    max_bank: Annotated[float, _ANGLE] = math.radians(50)
    """The bank at full roll, radians, up to 1.45."""
    max_slope: Annotated[float, _ANGLE] = math.radians(14)
    """The climb or dive that full pitch asks for, radians, up to 1.45."""
    max_load: Annotated[float, Range(1, above=True)] = 6.0
    """The hardest that it pulls, in g, above 1."""
    pitch_response: Annotated[float, Range(0, 4, above=True)] = 1.5
    """How fast its path bends to the slope that is asked for, per second, up to 4."""
    roll_lag: Annotated[float, POSITIVE] = 0.45
    """Seconds that the bank takes to follow the stick."""
    yaw_lag: Annotated[float, POSITIVE] = 0.15
    """Seconds that the nose takes to start or stop turning."""
    rudder_slip: Annotated[float, Range(0, 0.7)] = 0.2
    """The sideslip at full yaw, 0 to 0.7 radians."""
    rolling_friction: Annotated[float, NOT_NEGATIVE] = 0.025
    """The wheels' drag, as a share of the weight on them."""
    brake_grip: Annotated[float, NOT_NEGATIVE] = 0.45
    """What full brake adds to `rolling_friction`."""
    tyre_grip: Annotated[float, NOT_NEGATIVE] = 0.8
    """The wheels' grip against sliding sideways, as a share of the weight on them."""
    taxi_radius: Annotated[float, POSITIVE] = 6.0
    """The radius of the tightest turn on the ground, m."""
    flap_lift: Annotated[float, FINITE] = 0.0
    """What full flaps add to `max_lift`. It is negative for air brakes, which spoil the lift."""
    flap_drag: Annotated[float, NOT_NEGATIVE] = 0.0
    """What full flaps add to `parasite_drag`. It grows as the square of their position, so half flaps give half of
    the lift for a quarter of the drag."""
    gear_drag: Annotated[float, NOT_NEGATIVE] = 0.0
    """The part of `parasite_drag` that goes when `retractable_gear` is up."""
    turn_boost: Annotated[float, Range(1)] = 1.0
    """For arcade handling: it turns and pulls up this many times as hard as its lift alone would make it, at no
    more cost in speed. 1 or more."""
    hands_off_lift: Annotated[float, Range(HANDS_OFF_LIFT, 0.95)] = HANDS_OFF_LIFT
    """The share of `max_lift` that it uses with the stick centred, 0.72 to 0.95. More lets it fly level and turn
    closer to the stall."""
    cutoff_speed: Annotated[float | None, _OPTIONAL_POSITIVE] = None
    """For arcade handling: thrust is `static_thrust` up to `climb_speed`, and fades to nothing at this airspeed,
    m/s. None leaves thrust to the propeller or jet."""
    float_drag: Annotated[float, NOT_NEGATIVE] = 0.12
    """The water's greatest drag on its `floats`, as a share of the weight on them. It comes at 0.4 of the stall
    speed, and thrust must beat it to take off."""

    def __post_init__(self) -> None:
        Validated.__post_init__(self)
        for name in ("power", "propeller_speed"):
            if self.jet and getattr(self, name) is not None:
                raise ValueError(f"WingAirframe.{name} is for a propeller: a jet has static_thrust alone")
            if self.engines and not self.jet and getattr(self, name) is None:
                raise TypeError(f"WingAirframe.{name} is missing: only a jet or a glider does without it")
        if self.flap_lift <= -self.max_lift:
            raise ValueError(
                f"WingAirframe.flap_lift must leave some of max_lift ({self.max_lift:g}), got {self.flap_lift:g}"
            )
        if self.gear_drag >= self.parasite_drag:
            raise ValueError(
                f"WingAirframe.gear_drag is a part of parasite_drag, so it must be below {self.parasite_drag:g}, "
                f"got {self.gear_drag:g}"
            )
        if self.cutoff_speed is not None and self.cutoff_speed <= self.climb_speed:
            raise ValueError(
                f"WingAirframe.cutoff_speed must be above climb_speed ({self.climb_speed:g}), "
                f"got {self.cutoff_speed:g}"
            )

    @property
    def has_flaps(self) -> bool:
        """Whether it has flaps or air brakes: any `flap_lift` or `flap_drag`."""
        return bool(self.flap_lift or self.flap_drag)

    @property
    def stall_speed(self) -> float:
        """In level flight at sea level, unloaded and with flaps up, m/s. See `FixedWing.stall_speed`."""
        return math.sqrt(2 * self.mass * GRAVITY / (AIR_DENSITY * self.wing_area * self.max_lift))


@plain_signature
@dataclass(frozen=True, slots=True, kw_only=True)
class RotorAirframe(Airframe):
    """A helicopter's figures. `design_helicopter` makes one from the way that it should fly."""

    rotor_diameter: Annotated[float, POSITIVE]
    """The diameter of the main rotor, m."""
    rotor_rpm: Annotated[float, POSITIVE]
    """The main rotor's speed with the engine at its `max_rpm`, RPM."""
    blades: Annotated[int, Count(1)] = 2
    """How many blades the rotor has, 1 or more. It sets the rate of the blade slap."""
    rotor_energy: Annotated[float, POSITIVE]
    """The energy stored in the rotor at `rotor_rpm`, J. It sets the time to spin up, and the cushion of an
    autorotation."""
    power: Annotated[float, POSITIVE]
    """The power that each engine can bring to the rotor, W."""
    profile_power: Annotated[float, NOT_NEGATIVE]
    """The power spent in turning the rotor with no thrust, W."""
    drag_area: Annotated[float, POSITIVE]
    """The area of a flat plate with the same drag, m²."""
    engines: Annotated[int, Count(1)] = 1
    """How many engines `sim.spawn` fits, 1 or more."""
    max_bank: Annotated[float, _ANGLE] = math.radians(35)
    """The furthest that the rotor tilts, radians, up to 1.45."""
    hover_tilt: Annotated[float, _FRACTION] = 0.35
    """The share of `max_bank` that it may use in a hover, above 0 and up to 1. The rest comes with speed."""
    max_load: Annotated[float, Range(1, above=True)] = 1.8
    """The most thrust that the rotor gives at sea level, over the airframe's weight. Above 1."""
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
    """How fast it closes on the climb rate that is asked for, per second."""
    tilt_lag: Annotated[float, POSITIVE] = 0.2
    """Seconds that the rotor takes to tilt."""
    yaw_lag: Annotated[float, POSITIVE] = 0.2
    """Seconds that the nose takes to start or stop turning."""
    climb_rate: Annotated[float, POSITIVE] = 5.0
    """What full collective asks for, m/s."""
    sink_rate: Annotated[float, POSITIVE] = 3.5
    """What full negative collective asks for, m/s."""
    yaw_rate: Annotated[float, POSITIVE] = 1.2
    """How fast it turns at full yaw in a hover, rad/s."""
    tip_angle: Annotated[float, _ANGLE] = math.radians(25)
    """A touch-down that is banked further than this is on the hull, radians, up to 1.45."""
