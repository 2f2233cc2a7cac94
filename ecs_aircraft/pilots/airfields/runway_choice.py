"""Which of an airfield's runways an aircraft can use, and in which direction."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...arrays import Floats, Vectors
from .curves import evenly
from .flight import Flight, Unflyable
from .layout import Strip, is_flat
from .tower import Tower

if TYPE_CHECKING:
    from ...simulation import Simulation

T = TypeVar("T")

KEEP_DIRECTION = 3.0
"""The runway in use counts as having this much more headwind, so that it changes only for a real tailwind, m/s."""
MARGIN = 1.2
"""A runway has to be this many times as long as the run."""
AIM, FLOAT_SECONDS = 60.0, 3.8
"""The glide slope ends so many metres along the runway, and the flare carries it on for about so long."""
BEFORE_WIRE = 35.0
"""With a wire, the slope ends this far before it, m."""
TURNING_HEIGHT = 50.0
"""It climbs straight ahead to this height above the runway, m."""
BUMP = 2.5
"""The most that a runway may rise above the line between its ends, m."""


def first_usable(flight: Flight, tower: Tower, attempt: Callable[[Strip], T], only: int | None = None) -> T:
    """What `attempt` gives for the best strip that it does not refuse. If it refuses all, the first reason stands."""
    in_use = tower.in_use(flight)
    strips = [each for each in tower.airfield.strips.values() if only in (None, each.entity)]
    strips.sort(
        key=lambda each: (-round(tower.headwind(each) + KEEP_DIRECTION * (each == in_use)), -each.length)
    )
    reasons = []
    for strip in strips:
        try:
            return attempt(strip)
        except Unflyable as reason:
            reasons.append(str(reason))
    raise Unflyable(reasons[0] if reasons else "no runway is joined to the stand")


def aim_point(strip: Strip) -> float:
    """How far along a strip the glide slope ends."""
    if strip.wire is not None:
        return max(strip.wire - BEFORE_WIRE, 0.6 * strip.wire)
    return min(AIM, strip.length / 10)


def landing_roll(flight: Flight, tower: Tower, strip: Strip) -> float:
    can = flight.can_on(tower.surface(strip))
    return max(can.approach_speed - tower.headwind(strip), 0) ** 2 / (2 * can.braking)


def landing_length(flight: Flight, tower: Tower, strip: Strip) -> float:
    """How far along a strip it has stopped, with a margin. It raises `Unflyable` if it cannot land there."""
    _check_surface(flight, tower, strip)
    if strip.wire is not None:
        return min(strip.wire + 60, strip.length)
    floating = FLOAT_SECONDS * max(flight.can.approach_speed - tower.headwind(strip), 0)
    needed = aim_point(strip) + floating + MARGIN * landing_roll(flight, tower, strip)
    if needed > strip.length:
        raise Unflyable(
            f"the runway is too short to land on: it needs {needed:.0f} m, and has {strip.length:.0f}"
        )
    return needed


def takeoff_length(flight: Flight, tower: Tower, strip: Strip) -> float:
    """The runway that it needs, with a margin. It raises `Unflyable` if it cannot take off there."""
    _check_surface(flight, tower, strip)
    can, headwind = flight.can_on(tower.surface(strip)), tower.headwind(strip)
    if math.isinf(can.takeoff_run):
        raise Unflyable("it has too little power to take off")
    run = can.takeoff_run * max(1 - headwind / can.takeoff_speed, 0.3) ** 2
    ground_speed = max(can.takeoff_speed - headwind, 5)
    rise = max(tower.floor(strip.at(strip.length)) - tower.floor(strip.start), 0) / strip.length
    left_to_accelerate = 1 - 2 * 9.81 * rise * run / ground_speed**2
    needed = MARGIN * run / max(left_to_accelerate, 0.01) + 1.5 * ground_speed + 3 * can.taxi_radius
    if needed > strip.length:
        raise Unflyable(
            f"the runway is too short to take off from: it needs {needed:.0f} m, and has {strip.length:.0f}"
        )
    if not tower.roof:
        gradient = max(0.7 * can.climb_rate, 0.1) / max(can.climb_speed - headwind, 5)
        beyond = np.linspace(0, min(TURNING_HEIGHT / gradient, 3000) + 10 * can.climb_speed, 40)
        floors = floors_along(flight.sim, strip.at(needed) + beyond * strip.way, 15.0)
        if (floors > tower.floor(strip.at(strip.length)) + BUMP + gradient * beyond)[
            beyond > strip.length - needed
        ].any():
            raise Unflyable("it cannot climb over the high ground beyond the runway")
    return needed


def floors_along(sim: Simulation, points: Vectors, radius: Floats | float) -> Floats:
    """The highest ground or roof near each of some points of the world."""
    if is_flat(sim):
        return np.zeros(len(points))
    return sim.physics.floor_heights(points * sim.units_per_meter, radius=radius * sim.units_per_meter)


def _check_surface(flight: Flight, tower: Tower, strip: Strip) -> None:
    surface, airframe = tower.surface(strip), flight.aircraft.airframe
    if surface and surface.liquid and not airframe.floats:
        raise Unflyable("the runway is on water, and it has no floats")
    if not (tower.roof or is_flat(tower.sim)):
        floors = floors_along(
            flight.sim, evenly([strip.start, strip.at(strip.length)], min(20, strip.length)), 0.0
        )
        if (floors - np.linspace(floors[0], floors[-1], len(floors))).max() > BUMP:
            raise Unflyable("a building or a hill stands on the runway")
