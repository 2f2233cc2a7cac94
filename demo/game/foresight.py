"""Looks along an aircraft's flight path for what it would hit."""

import math
from itertools import pairwise
from typing import NamedTuple

import esper
import numpy as np
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air

from .aircraft import Aircraft
from .world import World

# Metres: by which the ground ahead has to rise to be a hill, and from the fuselage to a wing tip.
HILL, HALF_SPAN = 5.0, 6.0
SHARES = np.linspace(0, 1, 24)


class Path(NamedTuple):
    """Legs of equal length, along which the height changes evenly."""

    points: list[Vec2d]
    rise: float


class Hit(NamedTuple):
    share: float
    """Of the way along the path."""
    entity: int | None
    """None for a hill."""


def flight_path(plane: Aircraft, seconds: float, turn_rate: float, climb_rate: float) -> Path:
    legs = 3 if abs(turn_rate) > 0.02 else 1
    points, step = [plane.position], seconds / legs
    for leg in range(legs):
        points.append(points[-1] + plane.body.velocity.rotated(turn_rate * step * (leg + 0.5)) * step)
    return Path(points, climb_rate * seconds)


def first_hit(world: World, plane: Aircraft, path: Path) -> Hit | None:
    """Coming down to level ground is a landing, and no hit. Nor are other aircraft, which will have moved."""
    hits = []
    if (terrain := world.chart.level.terrain) and not plane.grounded:
        corners = [complex(*point) for point in path.points]
        ground = terrain.height_at(np.interp(SHARES, np.linspace(0, 1, len(corners)), corners))
        rises_into_it = (ground > plane.height + path.rise * SHARES) & (ground > ground[0] + HILL)
        hits += [Hit(float(share), None) for share in SHARES[rises_into_it][:1]]
    # `sim.raycast` follows one line, and this needs up to nine, ten times a second. So the 2D space is asked.
    bands: dict[pymunk.Body, tuple[int | None, float, float]] = {}
    for leg, (start, end) in enumerate(pairwise(path.points)):
        tip = (end - start).perpendicular_normal() * HALF_SPAN
        for side in (-tip, Vec2d.zero(), tip):
            for found in world.sim.space.segment_query(start + side, end + side, 0, pymunk.ShapeFilter()):
                body = found.shape.body
                if body and body.body_type != pymunk.Body.DYNAMIC and found.alpha and not found.shape.sensor:
                    entity, bottom, top = bands[body] = bands.get(body) or _band(world.sim, body)
                    share = (leg + found.alpha) / (len(path.points) - 1)
                    height = plane.height + path.rise * share
                    # One that is down before it gets there is landing short of it, not flying into it.
                    if bottom - plane.altitude.thickness < height < top + 1 and (
                        height > 0 or plane.grounded
                    ):
                        hits.append(Hit(share, entity))
    return min(hits, key=lambda hit: hit.share, default=None)


def _band(sim: air.Simulation, body: pymunk.Body) -> tuple[int | None, float, float]:
    """A body's entity, and the heights that it takes up."""
    entity = sim.entity_of(body)
    if altitude := esper.try_component(entity or 0, air.Altitude):
        return entity, altitude.height, altitude.height + altitude.thickness
    obstacle = esper.try_component(entity or 0, air.Obstacle)
    return entity, 0.0, obstacle.height if obstacle else math.inf
