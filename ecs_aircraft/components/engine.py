"""Engines, and the controls that they follow."""

import math
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Annotated

from ..core.watching import watched
from ..validation import NOT_NEGATIVE, POSITIVE, Instance, Range, Validated
from .body import POINT, EntityId

RADIANS_PER_SECOND = math.tau / 60
"""One RPM, in rad/s."""


class EngineState(Enum):
    """What an engine is doing."""

    OFF = auto()
    """At rest. Setting it stops an engine at once."""
    STARTING = auto()
    """Cranking. At `stall_rpm` it catches, and becomes `RUNNING`."""
    RUNNING = auto()
    """Following the throttle, from `idle_rpm` to `max_rpm`."""
    STOPPING = auto()
    """Winding down. At rest it becomes `OFF`."""


@watched()
@dataclass(slots=True, eq=False)
class Engine:
    """A piston engine or a turbine. Set `state` to `STARTING` to crank it, and to `STOPPING` to wind it down.

    Put it on the aircraft's entity, or for several engines, each on an entity with a `Mount`. It needs `stall_rpm
    <= idle_rpm < max_rpm`, which is checked in the next tick after a change.
    """

    state: Annotated[EngineState, Instance(EngineState)] = EngineState.OFF
    """What it is doing. Each change raises `EngineStateChanged`."""
    throttle: Annotated[float | None, Range(0, 1, optional=True)] = None
    """Its own throttle, 0 to 1. None follows the aircraft's `Controls`, or idles without them. A helicopter's
    governor runs it flat out unless this is set, so 0 holds it at idle."""
    stall_rpm: Annotated[float, POSITIVE] = 450.0
    """The RPM at which it catches, and a turbine's starter cuts out. Above 0."""
    idle_rpm: Annotated[float, POSITIVE] = 750.0
    """The RPM with the throttle closed, at which it gives no thrust."""
    max_rpm: Annotated[float, POSITIVE] = 2700.0
    """The RPM at full throttle, at which it gives full power."""
    start_time: Annotated[float, NOT_NEGATIVE] = 2.2
    """Seconds of cranking from rest to `stall_rpm`."""
    enabled: bool = True
    """A disabled engine gives no power or sound, and keeps its state. By default, a crash disables it."""
    rpm: Annotated[float, NOT_NEGATIVE] = 0.0
    """Its speed now, RPM. `EngineSystem` sets it."""
    load: Annotated[float, NOT_NEGATIVE] = 0.0
    """How hard it is working, 0 to 1: the throttle in force, or the power that a rotor draws. `EngineSystem` sets
    it."""
    _: KW_ONLY
    lag: Annotated[float, POSITIVE] = 0.6
    """Seconds that RPM takes to go 63% of the way to where the throttle puts it."""
    wind_down_lag: Annotated[float, POSITIVE] = 1.2
    """As `lag`, for when it is stopping. Seconds, above 0."""
    light_off_rpm: Annotated[float | None, Range(0, optional=True)] = None
    """The RPM at which a cranking turbine's fuel lights, below `stall_rpm`. None for a piston engine."""
    fuel_flow: Annotated[float, NOT_NEGATIVE] = 32.0
    """The `Fuel` that it burns at full power, kg an hour."""
    idle_fuel_share: Annotated[float, Range(0, 1)] = 0.13
    """The share of `fuel_flow` that it burns with no load, 0 to 1."""
    power_lapse: Annotated[float, NOT_NEGATIVE] = 1.15
    """In an `Atmosphere`, its power goes as the air's density to this exponent. 0 keeps it all."""
    condition: Annotated[float, Range(0, 1)] = 1.0
    """The share of its power that damage has left, 0 to 1. At 0 it stops, and cannot be started."""
    power_available: float = field(default=1.0, repr=False)
    """The share of its sea-level power that the air allows now. `AtmosphereSystem` sets it."""
    reported_state: EngineState | None = field(default_factory=lambda: None, init=False, repr=False)
    """The state that the last `EngineStateChanged` gave."""

    def __post_init__(self) -> None:
        self.check_order()
        if (self.light_off_rpm or 0) >= self.stall_rpm:
            raise ValueError(
                f"Engine.light_off_rpm must be below stall_rpm ({self.stall_rpm:g}), got {self.light_off_rpm}"
            )

    def check_order(self, where: str = "") -> None:
        """Raise an error unless stall, idle and maximum RPM are in that order."""
        if not self.stall_rpm <= self.idle_rpm < self.max_rpm:
            raise ValueError(
                f"{where}Engine.idle_rpm must be at least stall_rpm ({self.stall_rpm:g}) and below "
                f"max_rpm ({self.max_rpm:g}), got {self.idle_rpm:g}"
            )

    @property
    def angular_velocity(self) -> float:
        """`rpm` in rad/s."""
        return self.rpm * RADIANS_PER_SECOND

    @property
    def stall_angular_velocity(self) -> float:
        """`stall_rpm` in rad/s."""
        return self.stall_rpm * RADIANS_PER_SECOND


@watched()
@dataclass(slots=True, eq=False)
class Mount:
    """Puts this entity's engine or gun on another entity. Deleting that aircraft deletes this entity."""

    aircraft: Annotated[int, EntityId()]
    """The entity that it is mounted on."""
    offset: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """Its place on the aircraft's body, in the space's units. An engine off the centre line yaws an aeroplane."""


@watched(plain=("throttle", "brake", "pitch", "roll", "yaw", "collective"))
@dataclass(slots=True, eq=False)
class Controls(Validated):
    """What the pilot asks for: a player, or an `Autopilot`.

    The aircraft smooths them over its airframe's `control_lag`, so keys can set them straight to ±1. Positive
    `roll` and `yaw` turn towards increasing angle, which is left with y up and right with y down. An axis that is
    out of range is an error in the next tick.
    """

    throttle: Annotated[float, Range(0, 1)] = 0.0
    """0 to 1. It sets an aeroplane's RPM, and so its power. A helicopter ignores it: a governor holds the RPM."""
    brake: Annotated[float, Range(0, 1)] = 0.0
    """An aeroplane's wheel brakes, 0 to 1."""
    pitch: Annotated[float, Range(-1, 1)] = 0.0
    """-1 to 1; positive raises the nose. An aeroplane climbs or dives at up to `max_slope`. On a helicopter it sets
    a speed: -1 is flat out forwards, and 1 is `side_speed` backwards."""
    roll: Annotated[float, Range(-1, 1)] = 0.0
    """-1 to 1. An aeroplane banks up to `max_bank`, and steers on the ground. A helicopter side-steps in a hover,
    and makes a banked turn at speed."""
    yaw: Annotated[float, Range(-1, 1)] = 0.0
    """-1 to 1. It is an aeroplane's rudder, and steers on the ground. A helicopter turns on the spot."""
    collective: Annotated[float, Range(-1, 1)] = 0.0
    """-1 to 1. A helicopter climbs at up to `climb_rate`, or sinks at up to `sink_rate`; 0 holds its height."""
    enabled: bool = True
    """False is hands off with the throttle closed, whatever the axes say, and stops the flaps and gear where they
    are. By default, a crash disables them."""
    flaps: Annotated[float, Range(0, 1)] = 0.0
    """0 (up) to 1 (fully down). They take the airframe's `flap_time` to travel. A glider's are its air brakes."""
    gear: Annotated[float, Range(0, 1)] = 1.0
    """0 (up) to 1 (down), for an airframe with `retractable_gear`. It takes `gear_time` to travel, and does not
    retract on the ground. A touch-down before it is fully down is on the hull."""
