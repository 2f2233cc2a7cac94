"""Engines, and the controls that they follow."""

import math
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Annotated

from ..core.watching import watched
from ..validation import NOT_NEGATIVE, POSITIVE, Instance, Range, Validated
from .body import POINT, EntityId

RADIANS_PER_SECOND = math.tau / 60
"""In one RPM."""


class EngineState(Enum):
    """What an engine is doing."""

    OFF = auto()
    STARTING = auto()
    RUNNING = auto()
    STOPPING = auto()


@watched()
@dataclass(slots=True, eq=False)
class Engine:
    """Set `state` to STARTING to crank it, and to STOPPING to wind it down."""

    state: Annotated[EngineState, Instance(EngineState)] = EngineState.OFF
    throttle: Annotated[float | None, Range(0, 1, optional=True)] = None
    """0 to 1. None follows the aircraft's Controls, or idles without them."""
    stall_rpm: Annotated[float, POSITIVE] = 450.0
    """Where the engine catches, and a turbine's starter cuts out."""
    idle_rpm: Annotated[float, POSITIVE] = 750.0
    max_rpm: Annotated[float, POSITIVE] = 2700.0
    start_time: Annotated[float, NOT_NEGATIVE] = 2.2
    """Seconds of cranking from rest to `stall_rpm`."""
    enabled: bool = True
    rpm: Annotated[float, NOT_NEGATIVE] = 0.0
    load: Annotated[float, NOT_NEGATIVE] = 0.0
    """How hard it is working, 0 to 1: the throttle in force, or the power that a rotor draws."""
    _: KW_ONLY
    lag: Annotated[float, POSITIVE] = 0.6
    """Seconds that RPM takes to go 63% of the way to where the throttle puts it."""
    wind_down_lag: Annotated[float, POSITIVE] = 1.2
    """The same when it is stopping."""
    light_off_rpm: Annotated[float | None, Range(0, optional=True)] = None
    """Where a cranking turbine's fuel lights. None for a piston engine."""
    fuel_flow: Annotated[float, NOT_NEGATIVE] = 32.0
    """The `Fuel` that it burns at full power, kg an hour."""
    idle_fuel_share: Annotated[float, Range(0, 1)] = 0.13
    """The share of that which it burns with no load."""
    power_lapse: Annotated[float, NOT_NEGATIVE] = 1.15
    """In an `Atmosphere`, its power goes as the air's density to this exponent. 0 keeps it all."""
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
        """rad/s."""
        return self.rpm * RADIANS_PER_SECOND

    @property
    def stall_angular_velocity(self) -> float:
        """rad/s."""
        return self.stall_rpm * RADIANS_PER_SECOND


@watched()
@dataclass(slots=True, eq=False)
class Mount:
    """Puts this entity's engine on another entity. Deleting that aircraft deletes this entity."""

    aircraft: Annotated[int, EntityId()]
    offset: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """On the aircraft's body, in the space's units."""


@watched(plain=("throttle", "brake", "pitch", "roll", "yaw", "collective"))
@dataclass(slots=True, eq=False)
class Controls(Validated):
    """What the pilot asks for."""

    throttle: Annotated[float, Range(0, 1)] = 0.0
    brake: Annotated[float, Range(0, 1)] = 0.0
    pitch: Annotated[float, Range(-1, 1)] = 0.0
    """Positive raises the nose."""
    roll: Annotated[float, Range(-1, 1)] = 0.0
    """Positive banks towards increasing angle."""
    yaw: Annotated[float, Range(-1, 1)] = 0.0
    """Positive turns towards increasing angle."""
    collective: Annotated[float, Range(-1, 1)] = 0.0
    """Positive climbs; 0 is the hover trim."""
    enabled: bool = True
