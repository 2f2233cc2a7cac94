"""The record that describes a whole aircraft."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from inspect import signature
from typing import Annotated, Any

import pymunk

from ..audio import Clip, clips
from ..components import Engine
from ..flight.model import model_for
from ..validation import POSITIVE, Instance, Validated, plain_signature
from .keys import check_keys

Polygon = tuple[tuple[float, float], ...]

ENGINE_FIGURES = [
    name
    for name in signature(Engine).parameters
    if name not in ("state", "throttle", "enabled", "rpm", "load", "condition", "power_available")
]
MAX_ENGINES, MAX_COLLIDERS, MAX_CORNERS = 100, 256, 1024
_FROM_MODEL: Any = None
_IF_THE_MODEL_HAS_NONE: dict[str, Any] = {
    "colliders": {"hull": ((4, 1), (-4, 1), (-4, -1), (4, -1))},
    "engine": {},
    "start_clip": clips.STARTER,
    "running_clip": clips.PISTON,
}


@plain_signature
@dataclass(frozen=True, slots=True)
class Preset(Validated):
    """A whole aircraft, for `sim.spawn`. Lengths are in metres, with the nose along +x.

    Colliders, clips and engine figures that are left out come from the airframe's flight model.

    By default an aeroplane gets an outline 11 m across, whatever its size, and a helicopter a disc and a tail boom
    that suit its rotor. Engines burn fuel in proportion to their power. It can have up to 100 engines, and 256
    colliders of 1,024 corners each. A concave collider is refused: split it into several.
    """

    airframe: Any
    """An `Airframe` that has a registered flight model."""
    name: Annotated[str, Instance(str)] = "aircraft"
    """What it is called. A file's name by default."""
    colliders: Mapping[str, Polygon] = field(default=_FROM_MODEL, hash=False)
    """A convex outline for each collider's name."""
    thickness: Annotated[float, POSITIVE] = 3.0
    """From the underside to the top, m."""
    engine_spacing: Annotated[float, POSITIVE] = 3.8
    """Across the wing, where there are several."""
    start_clip: Clip = _FROM_MODEL
    """The starter's loop."""
    running_clip: Clip = _FROM_MODEL
    """The engine's loop."""
    _: KW_ONLY
    light_off_clip: Clip = clips.LIGHT_OFF
    """For engines that have a `light_off_rpm`."""
    engine: Mapping[str, Any] = field(default=_FROM_MODEL, hash=False)
    """Keyword arguments for each `Engine`, such as `{"lag": 2, "max_rpm": 3000}`."""
    moment: float = field(init=False, repr=False, compare=False)
    """Of inertia, kg·m², with the mass shared evenly among the colliders."""

    def __post_init__(self) -> None:
        Validated.__post_init__(self)
        defaults = _IF_THE_MODEL_HAS_NONE | model_for(self.airframe).preset_defaults(self.airframe)
        for name, default in defaults.items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, default)
        check_keys(self.engine, ENGINE_FIGURES, "Preset.engine")
        object.__setattr__(self, "engine", {**defaults["engine"], **self.engine})
        Engine(**self.engine)

        _check_count("engines", self.airframe.engines, MAX_ENGINES)
        _check_count("colliders", len(self.colliders), MAX_COLLIDERS)
        _check_count("corners to a collider", max(map(len, self.colliders.values()), default=0), MAX_CORNERS)
        if not self.colliders:
            raise ValueError("Preset.colliders must hold one outline or more")
        each = [_gyration(name, outline) for name, outline in self.colliders.items()]
        object.__setattr__(self, "moment", self.airframe.mass * sum(each) / len(each))


def _check_count(things: str, count: int, most: int) -> None:
    if count > most:
        raise ValueError(f"A Preset can have at most {most:,} {things}, got {count:,}")


def _gyration(name: str, outline: Polygon) -> float:
    """The moment of 1 kg spread over an outline, which has to be convex."""
    hull = None
    if len(outline) >= 3 and all(math.isfinite(x + y) for x, y in outline):  # pymunk aborts on a NaN
        hull = pymunk.Poly(None, outline)
    if hull is None or not hull.area > 0:
        raise ValueError(
            f"Preset.colliders must hold finite outlines with an area, but {name!r} is {outline}"
        )
    size = hull.update(pymunk.Transform.identity())  # point_query needs this
    for corner in outline:
        if hull.point_query(corner).distance < -1e-3 * (size.right - size.left):
            raise ValueError(
                f"Preset.colliders: {name!r} is concave at {tuple(corner)}, and pymunk would fill the dent in. "
                "Split it into convex outlines, each with a name"
            )
    return pymunk.moment_for_poly(1, hull.get_vertices())
