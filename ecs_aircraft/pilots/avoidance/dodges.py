"""Tries each pairing of a few courses with a few heights, and picks the least change that is clear."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats, Ints, Vectors, turn_to
from ...components import Obstacle, Terrain
from .conflicts import URGENCY, Pairs, intrusion_across, intrusion_in_height, urgency
from .tracks import predict_heights, predict_places
from .traffic import Orders, Plan, Traffic

if TYPE_CHECKING:
    from ...simulation import Simulation

TURNS = np.radians([0, 8, -8, 20, -20, 45, -45, 90, -90])
"""From its present track."""
STEPS = np.array([0, 0.6, -0.6, 1.2, -1.2, 2.2, -2.2, 4, -4])
"""From its present height, in gaps."""
SIDESTEP_SPEED = 8.0
"""The speed at which one that is hovering moves out of the way, m/s."""
FLOOR_MARGIN = 20.0
"""A dodge comes no nearer than this to the ground or a roof, unless its orders do, m."""

# Costs. One radian off course costs 1.
CONFLICT_COST, FLOOR_COST = 12.0, 2000.0
STEP_COST, STOP_COST, DODGE_COST = 0.1, 0.8, 0.02
CHANGE_COST = 0.4
"""A share of the others, for differing from the dodge that it has begun. It keeps a pilot from wavering."""
SIDE_BIAS = 0.03
"""If all else is equal, everyone turns the same way, which is how two that meet head on come to pass."""


def choose_dodges(
    sim: Simulation,
    traffic: Traffic,
    orders: Orders,
    begun: Plan,
    pairs: Pairs,
    places: Vectors,
    heights: Floats,
) -> tuple[Ints, Plan]:
    """The rows of the pilots in `pairs`, which must be in order, and the dodge of each: NaN where it needs none."""
    rows, first, pilot = np.unique(pairs.own, return_index=True, return_inverse=True)
    column = rows, None
    own, told, begun = traffic.select(column), orders.select(column), begun.select(column)
    gap = np.maximum.reduceat(pairs.gap, first)[:, None]

    course, speed, turn_cost = _courses(own, told, begun)
    height, step_cost = _heights(own, told, begun, gap)
    sent = ~np.isnan(course)
    own_places = predict_places(
        own,
        told,
        np.where(sent, course, told.course),
        np.where(np.isnan(speed), told.speed, speed),
        np.where(sent, np.inf, told.to_stop),
    )
    own_heights = predict_heights(own, told, np.where(np.isnan(height), told.height, height))

    across = intrusion_across(places[pairs.other, None] - own_places[pilot], pairs.across[:, None, None])
    in_height = intrusion_in_height(heights[pairs.other, None] - own_heights[pilot], pairs.gap[:, None, None])
    conflict = (across * urgency(pairs)[:, None]) @ in_height.transpose(0, 2, 1)
    cost = CONFLICT_COST * np.add.reduceat(conflict, first) + turn_cost[:, :, None] + step_cost[:, None]
    cost += FLOOR_COST * _too_low(sim, own, own_places, own_heights)

    best_course, best_height = np.divmod(cost.reshape(len(rows), -1).argmin(axis=1), height.shape[1])
    each = np.arange(len(rows))
    return rows, Plan(course[each, best_course], speed[each, best_course], height[each, best_height])


def _courses(own: Traffic, told: Orders, begun: Plan) -> tuple[Floats, Floats, Floats]:
    """Courses, speeds and their costs: as ordered, as begun, stopping, and then each of `TURNS`."""
    none, can_stop = np.full_like(own.track, np.nan), told.min_speed == 0
    sidestep = np.where(can_stop, np.maximum(own.speed, np.minimum(SIDESTEP_SPEED, told.max_speed)), np.nan)
    sidestep = np.where(np.isinf(told.to_stop), np.fmax(sidestep, told.speed), sidestep)
    course = np.hstack((none, begun.course, own.track, own.track + TURNS))
    speed = np.hstack((none, begun.speed, np.zeros_like(none), sidestep.repeat(len(TURNS), axis=1)))

    ordered = np.where(np.isnan(told.course), own.track, told.course)
    off_course = np.nan_to_num(turn_to(course, ordered))
    change = np.abs(turn_to(ordered + off_course, np.where(np.isnan(begun.course), ordered, begun.course)))
    cost = np.abs(off_course) - SIDE_BIAS * off_course + CHANGE_COST * change + STOP_COST * (speed == 0)
    cost[:, 1:] += DODGE_COST + np.where(told.may_turn, 0, np.inf)
    cost[:, 2:3] += np.where(can_stop, 0, np.inf)
    return course, speed, cost


def _heights(own: Traffic, told: Orders, begun: Plan, gap: Floats) -> tuple[Floats, Floats]:
    """Heights and their costs: as ordered, as begun, and then each of `STEPS`."""
    stepped = own.height + gap * STEPS
    height = np.hstack((np.full_like(gap, np.nan), begun.height, stepped))
    height = np.maximum(height, np.maximum(told.least_height, 1.0))  # 0 would be a landing
    ordered = np.where(np.isnan(told.height), own.height, told.height)
    off = np.nan_to_num(height - ordered)
    change = np.abs(ordered + off - np.where(np.isnan(begun.height), ordered, begun.height))
    # However far it has yet to climb or descend, putting that off costs little.
    cost = STEP_COST * (np.minimum(np.abs(off) / gap, 6) + CHANGE_COST * np.minimum(change / gap, 6))
    # With no height to hold, the pitch is the game's.
    cost[:, 1:] += DODGE_COST + np.where(np.isnan(told.height), np.inf, 0)
    cost[:, 2:] += np.where((STEPS > 0) & (told.climb_rate <= 0), np.inf, 0)
    return height, cost


def _too_low(sim: Simulation, own: Traffic, places: Vectors, heights: Floats) -> Floats:
    """For each course and height, how much nearer to the ground and roofs it comes than the orders do."""
    floors = np.zeros((*places.shape[:2], len(URGENCY)))
    if len(sim.table(Terrain)) or len(sim.table(Obstacle)):
        middles, lengths = (places[..., 1:] + places[..., :-1]) / 2, np.abs(np.diff(places))
        radii = lengths / 2 + 2 * own.radius[..., None]
        floors = sim.physics.floor_heights(middles * sim.units_per_meter, radius=radii * sim.units_per_meter)
    undersides = np.minimum(heights[..., 1:], heights[..., :-1]) - own.thickness[..., None] / 2
    above = undersides[:, None] - floors[:, :, None]
    margin = np.minimum(above[:, :1, :1], FLOOR_MARGIN)
    shortfall: Floats = (np.maximum(margin - above, 0) / FLOOR_MARGIN) @ URGENCY
    return shortfall
