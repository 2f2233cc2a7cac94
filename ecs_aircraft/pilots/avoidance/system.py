"""Has each pilot look round in its turn, and flies the dodges that they choose."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Flags, Floats, Ints, Vectors, some, spread
from ...components import Autopilot
from ...core.tables import Table
from ..steering import Steering, SteeringSystem
from ..turns import groups_due, mixed_groups
from .conflicts import Pairs, intrusion_across, intrusion_in_height, may_meet, urgency, watched_pairs
from .dodges import choose_dodges
from .tracks import TIMES, predict_heights, predict_places
from .traffic import Orders, Plan, Traffic, read_orders, read_traffic, wants_to_give_way

if TYPE_CHECKING:
    from ...simulation import Simulation

MOST_WATCHED = 16
"""A pilot plans around so many aircraft at most, the most pressing first."""
DODGE_FIELDS = "dodge_course", "dodge_speed", "dodge_height"


class AvoidanceSystem(SteeringSystem):
    """Keeps each `Autopilot` that navigates its `separation` away from other aircraft.

    It is last in the tick, so it sees where your own steering systems send an aircraft, and has the last word.
    """

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._orders: list[Orders] = []
        """What `steer` has seen in this tick, for `process`."""
        self._groups: list[int] = []
        """Those whose turn it is."""

    def steer(self, steering: Steering) -> None:
        """Fly the dodges that have been chosen, and note the orders that they depart from."""
        pilots = self.sim.table(Autopilot, steering.entities)
        dodge, dodging = pilots.cached(_dodges)
        if not (some(dodging) or some(steering.goal.aimed) or self._orders):
            return
        if groups := groups_due(self.sim.time, steering.dt):
            self._orders.append(read_orders(self.sim, steering))
            self._groups = groups
        if some(dodging):
            free = wants_to_give_way(self.sim, steering)
            # An aeroplane that dawdles has to speed up before it can turn or climb.
            brisk = steering.performance.climb_speed
            speed = np.where((steering.speed < brisk) & np.isnan(dodge.speed), brisk, dodge.speed)
            steering.send(dodging & free, course=dodge.course, speed=speed, height=dodge.height)
            if some(stale := dodging & ~free):
                for field in DODGE_FIELDS:
                    pilots[field] = np.where(stale, np.nan, pilots[field])

    def process(self, dt: float) -> None:
        """Have one group of pilots look round, if it is their turn."""
        given, self._orders = self._orders, []
        if not given or not self.sim.fleets():
            return
        traffic, orders = read_traffic(self.sim, given)
        pilots = self.sim.table(Autopilot, traffic.entities)
        begun = Plan(*(np.where(orders.gives_way, pilots[field], np.nan) for field in DODGE_FIELDS))
        due = orders.gives_way & np.equal.outer(mixed_groups(traffic.entities), self._groups).any(axis=1)
        chosen = Plan(*(np.where(due, np.nan, each) for each in (begun.course, begun.speed, begun.height)))
        if some(due) and len(due) > 1:
            self._look(traffic, orders, begun, np.flatnonzero(due), chosen)
        for field, values in zip(DODGE_FIELDS, (chosen.course, chosen.speed, chosen.height), strict=True):
            pilots[field] = values

    def _look(self, traffic: Traffic, orders: Orders, begun: Plan, looking: Ints, chosen: Plan) -> None:
        """Put into `chosen` a dodge for each pilot that is `looking` and needs one."""
        places, heights = _predict(traffic, orders, begun)
        pairs = watched_pairs(traffic, orders, places, heights, looking)
        pairs = pairs.select(
            may_meet(pairs, places, 0.25 * TIMES[-1] * traffic.speed[pairs.own] + pairs.across)
        )
        conflict, nearness = _assess(pairs, places, heights)
        troubled = _is_set(begun)
        troubled[pairs.own[conflict > 0]] = True
        order = np.lexsort((nearness, -conflict, pairs.own))
        order = order[troubled[pairs.own[order]]]
        _, rank = spread(np.bincount(pairs.own[order]))
        order = order[rank < MOST_WATCHED]
        pairs, conflict = pairs.select(order), conflict[order]

        # Two that chose at the same moment might dodge the same way, so the later of such a pair waits to see.
        is_looking = np.zeros(len(troubled), bool)
        is_looking[looking] = True
        waits = np.zeros(len(troubled), bool)
        waits[pairs.own[(conflict > 0) & is_looking[pairs.other] & (pairs.other < pairs.own)]] = True
        for batch in ~waits[pairs.own], waits[pairs.own]:
            if some(batch):
                rows, dodge = choose_dodges(
                    self.sim, traffic, orders, begun, pairs.select(batch), places, heights
                )
                chosen.course[rows], chosen.speed[rows] = dodge.course, dodge.speed
                chosen.height[rows] = dodge.height
                places[rows], heights[rows] = _predict(traffic.select(rows), orders.select(rows), dodge)


def _dodges(pilots: Table[Autopilot]) -> tuple[Plan, Flags]:
    """The dodges that are being flown, and which pilots have one."""
    dodge = Plan(*(pilots[field] for field in DODGE_FIELDS))
    return dodge, _is_set(dodge)


def _is_set(dodge: Plan) -> Flags:
    return ~(np.isnan(dodge.course) & np.isnan(dodge.height))


def _predict(traffic: Traffic, orders: Orders, dodge: Plan) -> tuple[Vectors, Floats]:
    """The places and heights that each passes, flying its dodge or else its orders."""
    on_course = np.isnan(dodge.course)
    places = predict_places(
        traffic,
        orders,
        np.where(on_course, orders.course, dodge.course),
        np.where(np.isnan(dodge.speed), orders.speed, dodge.speed),
        np.where(on_course, orders.to_stop, np.inf),
    )
    return places, predict_heights(
        traffic, orders, np.where(np.isnan(dodge.height), orders.height, dodge.height)
    )


def _assess(pairs: Pairs, places: Vectors, heights: Floats) -> tuple[Floats, Floats]:
    """How badly each pair conflicts as things stand, and how near they come, in multiples of their room."""
    apart, above = places[pairs.other] - places[pairs.own], heights[pairs.other] - heights[pairs.own]
    across, gap = pairs.across[:, None], pairs.gap[:, None]
    conflict = (intrusion_across(apart, across) * intrusion_in_height(above, gap) * urgency(pairs)).sum(
        axis=1
    )
    return conflict, (np.abs(apart) / across + np.abs(above) / gap).min(axis=1)
