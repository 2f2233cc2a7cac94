"""The record that describes a whole aircraft."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

import pymunk

from ..audio import Clip, clips
from ..flight.model import model_for
from ..validation import POSITIVE, Validated, plain_signature

Polygon = tuple[tuple[float, float], ...]


def mirrored(*half: tuple[float, float]) -> Polygon:
    return (*half, *((x, -y) for x, y in reversed(half)))


_LIGHT_AEROPLANE = {
    "fuselage": mirrored((2.8, 0.55), (-5.4, 0.35)),
    "wing": mirrored((0.8, 5.5), (-0.7, 5.5)),
    "tail": mirrored((-4.3, 1.7), (-5.3, 1.7)),
}


@plain_signature
@dataclass(frozen=True, slots=True)
class Preset(Validated):
    """A whole aircraft, for `sim.spawn`. Lengths are in metres, with the nose along +x."""

    airframe: Any
    """An `Airframe` that has a registered flight model."""
    name: str = "aircraft"
    colliders: Mapping[str, Polygon] = field(default_factory=lambda: _LIGHT_AEROPLANE, hash=False)
    """A convex outline for each collider's name."""
    thickness: Annotated[float, POSITIVE] = 3.0
    engine_spacing: Annotated[float, POSITIVE] = 3.8
    """Across the wing, where there are several."""
    start_clip: Clip = clips.STARTER
    running_clip: Clip = clips.PISTON
    moment: float = field(init=False, repr=False, compare=False)
    """Of inertia, kg·m², with the mass shared evenly among the colliders."""

    def __post_init__(self) -> None:
        Validated.__post_init__(self)
        model_for(self.airframe)
        each = [_gyration(outline) for outline in self.colliders.values()]
        if not each or not all(0 < gyration < math.inf for gyration in each):  # pymunk aborts on a NaN moment
            raise ValueError(f"Preset.colliders must hold finite outlines with an area, got {self.colliders}")
        object.__setattr__(self, "moment", self.airframe.mass * sum(each) / len(each))


def _gyration(outline: Polygon) -> float:
    """The moment of 1 kg spread over an outline; NaN if it has no area."""
    if len(outline) < 3 or not all(math.isfinite(x + y) for x, y in outline):
        return math.nan
    return pymunk.moment_for_poly(1, pymunk.Poly(None, outline).get_vertices())
