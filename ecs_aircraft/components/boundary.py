"""Areas that report who enters and leaves them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Annotated

import pymunk

from ..core.watching import watched
from ..validation import Each, Instance, Range

SHAPES = Each(Instance(pymunk.Shape))


class ZoneType(Enum):
    """The built-in kinds of zone. A member of your own enum works as well."""

    WATER = auto()
    """By default it counts only at height 0."""
    OUT_OF_BOUNDS = auto()
    """By default it counts at any height."""
    LAND = auto()
    """For a zone that is there for its `Surface`, such as grass. By default it counts at any height."""


@watched(plain=("occupants",))
@dataclass(slots=True, eq=False)
class BoundaryZone:
    """An area that reports who enters and leaves it. Its shapes are made sensors, and need not be in the space.

    A moving `RigidBody` enters once, however many shapes either has, and has left when it is 1 m clear. Starting in
    a zone or being reposed into one is an entry; being reposed across one is not. Deleting the zone, or removing
    this component or an occupant's `RigidBody`, raises `BoundaryExited`. Deleting an occupant does not, so a
    handler can always read its entity's components.
    """

    shapes: Annotated[list[pymunk.Shape], SHAPES]
    """The pymunk shapes that make up its area."""
    zone_type: Annotated[Enum, Instance(Enum)] = ZoneType.OUT_OF_BOUNDS
    """A `ZoneType`, or a member of any enum of yours."""
    ceiling: Annotated[float | None, Range(0, optional=True)] = None
    """The zone counts at or below this height, m. None is 0 for water and unlimited for any other."""
    occupants: dict[int, Enum] = field(default_factory=dict, init=False, repr=False)
    """The entities inside, each with the zone's type when it entered. `sim.inside` lists them."""
    _bodies: list[pymunk.Body | None] = field(init=False, repr=False)

    if TYPE_CHECKING:  # so that a list[Circle] is accepted

        def __init__(
            self, shapes: Sequence[pymunk.Shape], zone_type: Enum = ..., ceiling: float | None = ...
        ) -> None: ...

    def __post_init__(self) -> None:
        # Keeps the bodies alive: a pymunk shape holds its body weakly, and reads freed memory once that has gone.
        self._bodies = [shape.body for shape in self.shapes]


def out_of_bounds(space: pymunk.Space, bb: pymunk.BB) -> BoundaryZone:
    """The zone that lies round a rectangular play area."""
    left, bottom, right, top = bb
    if not (-math.inf < left < right < math.inf and -math.inf < bottom < top < math.inf):
        raise ValueError(f"out_of_bounds needs a finite BB with left < right and bottom < top, got {bb}")
    far = 1e4 * max(right - left, top - bottom, 100)
    sides = (
        (left - far, bottom - far, left, top + far),
        (right, bottom - far, right + far, top + far),
        (left, bottom - far, right, bottom),
        (left, top, right, top + far),
    )
    shapes = [pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(*side)) for side in sides]
    return BoundaryZone([*shapes], ZoneType.OUT_OF_BOUNDS)
