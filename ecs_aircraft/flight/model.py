"""A flight model is one class that says everything about one kind of aircraft."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import esper
import numpy as np

from ..components import Aircraft, Airframe, Controls, Surface
from ..components.axes import AXES, AxisName
from ..core.tables import Table
from .engines import EngineOutput
from .guidance import Commands, Goal, Performance, Situation
from .motion import Motion
from .runway_performance import RunwayPerformance

if TYPE_CHECKING:
    from .flight_tests import FlightTest, TestRange

M = TypeVar("M", bound=type["FlightModel"])


class FlightModel(ABC):
    """How one kind of aircraft flies, steers, lands, resets and spawns. Register it with `register_flight_model`.

    One instance serves every world, so keep state in the component's fields.
    """

    component: ClassVar[type[Aircraft]]
    """The component that makes an entity fly by this model."""
    airframe: ClassVar[type[Airframe]]
    """The class of its figures, by which `sim.spawn` chooses this model for a preset."""
    axes: ClassVar[Sequence[AxisName]] = ("pitch", "roll", "yaw", "brake", "collective", "flaps", "gear")
    """The axes of `Controls` to smooth into `Motion.stick`. The throttle is not one: it acts through the engines."""
    governed: ClassVar[bool] = False
    """Its engines run flat out whatever the throttle, at the load in its component's `load` field."""
    allows_for_wind: ClassVar[bool] = False
    """Its `guide` steers its track over the ground. Otherwise it only points the nose, so navigation aims it upwind."""
    design: ClassVar[Callable[..., Airframe] | None] = None
    """A function that makes an airframe from keyword arguments, which a preset file gives under `[design]`."""

    @abstractmethod
    def fly(self, aircraft: Table[Any], motion: Motion, engines: EngineOutput, dt: float) -> None:
        """Advance `motion` by `dt`, for every aircraft of this model at once."""

    def design_for(self, keys: Collection[str]) -> Callable[..., Airframe] | None:
        """The function for a preset file whose `[design]` has these keys. By default it is `design`."""
        return type(self).design

    def guide(self, aircraft: Table[Any], goal: Goal, now: Situation, dt: float) -> Commands:
        """The autopilot: an array for each axis of `Controls` that it moves, with NaN to leave one alone."""
        return {}

    def performance(self, aircraft: Table[Any], engines: EngineOutput) -> Performance:
        """What routes, clearance and steering may count on. By default it climbs and turns slowly, and can stop."""
        return Performance(np.full(len(aircraft), 2.0), np.zeros(len(aircraft)), np.ones(len(aircraft)))

    def runway_performance(self, aircraft: Any, power: float, surface: Surface) -> RunwayPerformance | None:
        """For a `destination`: how one aircraft uses a runway of this surface, on this many engines' full power.

        None, the default, is for an aircraft that takes off and lands vertically.
        """
        return None

    def lands_on_gear(self, aircraft: Any, sink_rate: float) -> bool:
        """Whether a touch-down is on the wheels or skids, rather than on the hull."""
        airframe = aircraft.airframe
        is_gentle = sink_rate <= airframe.gear_limit and abs(aircraft.bank) <= airframe.tip_angle
        return bool(is_gentle and aircraft.gear_position == 1)

    def reset(self, aircraft: Any, speed: float) -> None:
        """After a repose: make the component as it would be in level flight at `speed`."""
        aircraft.airspeed, aircraft.bank = speed, 0.0
        aircraft.flight_time, aircraft.hook_down, aircraft.wire_pull = -1.0, False, 0.0
        for axis in AXES.values():
            if axis.smoothed:
                setattr(aircraft, axis.smoothed, axis.default)

    def spawn(self, airframe: Any, height: float, speed: float, running: bool) -> list[object]:
        """The components of a new aircraft that are particular to this model, its `Controls` included."""
        return [self.component(airframe, speed), Controls()]

    def preset_defaults(self, airframe: Any) -> dict[str, Any]:
        """Values for the fields that a `Preset` of this airframe leaves out, such as `colliders` and clips."""
        return {}

    def can_lift_off(self, airframe: Any, mass: float, density_ratio: float, power: float) -> bool:
        """For `sim.check`: whether it gets airborne at this mass, in this air, on this many engines' full power."""
        return True

    def diagnose(self, entity: int, aircraft: Any) -> Iterable[str]:
        """Likely mistakes in one aircraft, for `sim.check`."""
        return ()

    def flight_tests(self, airframe: Any, test_range: TestRange) -> dict[str, FlightTest]:
        """For `measure_envelope`: a test for each field of `Envelope` that applies."""
        return {}


_MODELS: dict[type[Aircraft], FlightModel] = {}


def register_flight_model(model: M) -> M:
    """Make every simulation fly this `FlightModel` subclass. Use it as a class decorator.

    It replaces any model that was registered for the same component.
    """
    for name, base in (("component", Aircraft), ("airframe", Airframe)):
        kind = getattr(model, name, None)
        if not (isinstance(kind, type) and issubclass(kind, base) and kind is not base):
            raise TypeError(f"{model.__name__}.{name} must be a subclass of {base.__name__}, got {kind!r}")
    smoothable = [axis.name for axis in AXES.values() if axis.smoothed]
    if not set(model.axes) <= set(smoothable):
        raise ValueError(
            f"{model.__name__}.axes must be a list of names from {smoothable}, got {model.axes!r}"
        )
    _MODELS[model.component] = model()
    return model


def flight_models() -> Collection[FlightModel]:
    """The registered flight models."""
    return _MODELS.values()


def model_for(airframe: object) -> FlightModel:
    """The model that flies this airframe: that of its nearest registered class."""
    by_airframe: dict[type, FlightModel] = {model.airframe: model for model in _MODELS.values()}
    for kind in type(airframe).__mro__:
        if kind in by_airframe:
            return by_airframe[kind]
    known = " or ".join(kind.__name__ for kind in by_airframe)
    raise TypeError(f"Preset.airframe must be a {known}, or have a registered flight model; got {airframe!r}")


def models_of(entity: int) -> list[tuple[FlightModel, Aircraft]]:
    """The models that an entity flies by, each with its component. There should be one at most."""
    return [(model, found) for kind, model in _MODELS.items() if (found := esper.try_component(entity, kind))]
