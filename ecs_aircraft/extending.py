"""Helpers for writing a system or a flight model. A game that only uses ours needs none of them.

The classes that such code subclasses or is given, such as `System`, `Table` and `FlightModel`, are at the top of
`ecs_aircraft`. New helpers go here.
"""

from .arrays import Flags, Floats, Ints, Vectors, turn_to
from .components.airframes import GRAVITY
from .components.axes import AXES, Axis, AxisName
from .components.body import EntityId
from .core.requirements import require_system
from .flight.actuators import travel_position
from .flight.guidance import Commands
from .flight.motion import smoothing_factor
from .flight.runway_performance import RunwayPerformance
from .pilots.neighbors import NearbyPairs, pairs_within
from .pilots.steering import Steering, SteeringSystem
from .validation import Count, Instance, Validated

__all__ = [
    "AXES",
    "GRAVITY",
    "Axis",
    "AxisName",
    "Commands",
    "Count",
    "EntityId",
    "Flags",
    "Floats",
    "Instance",
    "Ints",
    "NearbyPairs",
    "RunwayPerformance",
    "Steering",
    "SteeringSystem",
    "Validated",
    "Vectors",
    "pairs_within",
    "require_system",
    "smoothing_factor",
    "travel_position",
    "turn_to",
]
