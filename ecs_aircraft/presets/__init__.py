"""Whole aircraft, for `sim.spawn`. Vary one with `dataclasses.replace`, or give `Preset` an airframe alone."""

import math

from ..audio import clips
from ..components import RotorAirframe, WingAirframe
from .preset import Preset as Preset
from .preset import mirrored

HORSEPOWER = 745.7
"""W."""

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
        "fuselage": mirrored((3.4, 0.55), (-5.0, 0.35)),
        "wing": mirrored((0.9, 5.9), (-0.7, 5.9)),
        "tail": mirrored((-4.2, 2.0), (-5.0, 2.0)),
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
        "tail": mirrored((-1.5, 0.35), (-6.7, 0.35)),
    },
    start_clip=clips.HELICOPTER_STARTER,
    running_clip=clips.HELICOPTER,
)
"""After the Robinson R44."""
