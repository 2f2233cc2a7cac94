"""Rays and floors. They obey the same height rules as collisions."""

import math
from collections.abc import Collection
from operator import attrgetter

import esper
import numpy as np
import pymunk
from pymunk import Vec2d

from ...components import Altitude, Obstacle, RayHit
from ..bodies.bodies import Bodies
from ..ground.height_field import HeightField
from ..height.spans import HEIGHT_TOLERANCE
from ..narrow_phase.convex import EDGE_TOLERANCE
from .level_shots import allowances, lift_off_ground

EVERYTHING = pymunk.ShapeFilter()


def hit_on(
    bodies: Bodies, shape: pymunk.Shape | None, point: complex, height: float, distance: float
) -> RayHit:
    entry = bodies.entry_of(shape)
    name = entry.rigid.collider_names.get(shape, "") if entry and shape else ""
    return RayHit(
        entry.entity if entry else None, shape, name, Vec2d(point.real, point.imag), height, distance
    )


def _span(entity: int | None) -> tuple[float, float]:
    if entity is not None:
        if altitude := esper.try_component(entity, Altitude):
            return altitude.height, altitude.height + altitude.thickness
        if obstacle := esper.try_component(entity, Obstacle):
            return -math.inf, obstacle.height
    return -math.inf, math.inf


def raycast(
    bodies: Bodies,
    ground: HeightField,
    start: complex,
    end: complex,
    low: float,
    high: float,
    ignore: Collection[int],
) -> RayHit | None:
    """From `start` at height `low` to `end` at height `high`."""
    travel, climb = end - start, high - low
    run = abs(travel) / bodies.units_per_meter
    under_body, over_floor = allowances(run, climb)
    lift = 0.0
    if over_floor and low <= ground.highest() + HEIGHT_TOLERANCE:
        lift = lift_off_ground(ground, np.array([start]), np.array([low]), np.array([over_floor])).item()
    first, hit_shape = _ground_time(ground, start, travel, low + lift, climb), None
    reached = start + travel * min(first, 1.0)
    a, b = (start.real, start.imag), (reached.real, reached.imag)
    if a == b:
        crossed = [(0.0, each.shape) for each in bodies.space.point_query(a, EDGE_TOLERANCE, EVERYTHING)]
    else:
        found = sorted(bodies.space.segment_query(a, b, 0, EVERYTHING), key=attrgetter("alpha"))
        crossed = [(each.alpha * min(first, 1.0), each.shape) for each in found]
    starts_over = {shape.body for time, shape in crossed if time == 0}
    for time, shape in crossed:
        if time >= first:
            break
        entity = bodies.entity_of(shape)
        bottom, top = _span(entity)
        if bottom == -math.inf and shape.body in starts_over:
            top -= over_floor
        bottom -= under_body
        height = low + climb * time
        if not bottom + HEIGHT_TOLERANCE < height < top - HEIGHT_TOLERANCE:
            # It is above or below the shape here, but may yet come through the top or the underside.
            is_above = height >= top - HEIGHT_TOLERANCE
            if not climb or (climb < 0) != is_above:
                continue
            time = max(((top if is_above else bottom) - low) / climb, time)
            if time > min(first, 1):
                continue
            point = start + travel * time
            if shape.point_query((point.real, point.imag)).distance > EDGE_TOLERANCE:
                continue
        if not shape.sensor and entity not in ignore:
            first, hit_shape = time, shape
    if first > 1:
        return None
    height = low + climb * first + (0.0 if hit_shape else lift)
    return hit_on(bodies, hit_shape, start + travel * first, height, math.hypot(run, climb) * first)


def _ground_time(ground: HeightField, start: complex, travel: complex, height: float, climb: float) -> float:
    if min(height, height + climb) > ground.highest():
        return math.inf
    if ground.terrain is None:
        return 0.0 if height < 0 else height / -climb if climb < 0 else math.inf
    hits = ground.hits(np.array([start]), np.array([travel]), np.array([height]), np.array([climb]))
    return hits.time.item() if len(hits.rows) else math.inf


def floor_at(bodies: Bodies, ground: HeightField, position: Vec2d, below: float) -> float:
    floor = ground.height_under(position)
    for found in bodies.space.point_query(position, EDGE_TOLERANCE, EVERYTHING):
        bottom, top = _span(bodies.entity_of(found.shape))
        if (
            bottom == -math.inf
            and floor < top < math.inf
            and top <= below + HEIGHT_TOLERANCE
            and not found.shape.sensor
        ):
            floor = top
    return floor
