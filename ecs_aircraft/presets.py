"""Whole aircraft, for `sim.spawn`. Vary one with `dataclasses.replace`, or give `Preset` an airframe alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import pymunk

from .audio import Clip, clips
from .components import RotorAirframe, WingAirframe
from .components.rules import POSITIVE, Checked

HORSEPOWER = 745.7
"""W."""

Polygon = tuple[tuple[float, float], ...]


def _mirrored(*half: tuple[float, float]) -> Polygon:
    return (*half, *((x, -y) for x, y in reversed(half)))


_LIGHT_AEROPLANE = {
    "fuselage": _mirrored((2.8, 0.55), (-5.4, 0.35)),
    "wing": _mirrored((0.8, 5.5), (-0.7, 5.5)),
    "tail": _mirrored((-4.3, 1.7), (-5.3, 1.7)),
}


@dataclass(frozen=True, slots=True)
class Preset(Checked):
    """Lengths are in metres, with the nose along +x."""

    airframe: WingAirframe | RotorAirframe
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
        Checked.__post_init__(self)
        if not isinstance(self.airframe, WingAirframe | RotorAirframe):
            raise TypeError(
                f"Preset.airframe must be a WingAirframe or a RotorAirframe, got {self.airframe!r}"
            )
        each = [_gyration(outline) for outline in self.colliders.values()]
        if not each or not all(0 < gyration < math.inf for gyration in each):  # pymunk aborts on a NaN moment
            raise ValueError(f"Preset.colliders must hold finite outlines with an area, got {self.colliders}")
        object.__setattr__(self, "moment", self.airframe.mass * sum(each) / len(each))


def _gyration(outline: Polygon) -> float:
    """The moment of 1 kg spread over an outline; NaN if it has no area."""
    if len(outline) < 3 or not all(math.isfinite(x + y) for x, y in outline):
        return math.nan
    return pymunk.moment_for_poly(1, pymunk.Poly(None, outline).get_vertices())


# Mass, wing area, rotor size and power are the real aircraft's. The rest is fitted to how they fly.
TRAINER = Preset(
    WingAirframe(
        mass=1111,
        wing_area=16.17,
        max_lift=1.603,
        parasite_drag=0.034,
        induced_drag=0.072,
        power=160 * HORSEPOWER,
        static_thrust=2100,
        propeller_speed=67,
        climb_speed=39,
        rolling_friction=0.036,
    ),
    "trainer",
)
"""After the Cessna 172R."""

TWIN = Preset(
    WingAirframe(
        mass=1723,
        wing_area=17.08,
        max_lift=1.88,
        parasite_drag=0.0255,
        induced_drag=0.045,
        power=180 * HORSEPOWER,
        static_thrust=1980,
        propeller_speed=88,
        climb_speed=45,
        engines=2,
    ),
    "twin",
    {
        "fuselage": _mirrored((3.4, 0.55), (-5.0, 0.35)),
        "wing": _mirrored((0.9, 5.9), (-0.7, 5.9)),
        "tail": _mirrored((-4.2, 2.0), (-5.0, 2.0)),
    },
)
"""After the Piper Seminole."""

HELICOPTER = Preset(
    RotorAirframe(
        mass=1134,
        rotor_diameter=10.06,
        rotor_rpm=408,
        rotor_energy=410e3,
        power=0.95 * 225 * HORSEPOWER,
        profile_power=45.5e3,
        drag_area=0.55,
    ),
    "helicopter",
    {
        "rotor": tuple(
            (5.03 * math.cos(k * math.tau / 8), 5.03 * math.sin(k * math.tau / 8)) for k in range(8)
        ),
        "tail": _mirrored((-1.5, 0.35), (-6.7, 0.35)),
    },
    start_clip=clips.HELICOPTER_STARTER,
    running_clip=clips.HELICOPTER,
)
"""After the Robinson R44."""
