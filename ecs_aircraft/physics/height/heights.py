"""Height beside the 2D space: reads it from the components before a step, and writes it back after."""

import math
from collections.abc import Callable

import numpy as np

from ...arrays import NO_ROWS, Flags, Floats, Ints, Vectors, clamp, some
from ...components import Altitude, Obstacle
from ...core.tables import Table, Tables
from ..bodies.bodies import Bodies
from ..ccd.paths import Paths
from ..ground.height_field import NO_HITS, GroundHits, HeightField
from ..ground.probes import GroundProbes
from .spans import HEIGHT_TOLERANCE, STEP_HEIGHT, HeightSpans

NO_HEIGHT = -math.inf
"""The bottom of a body that has no Altitude."""
ROOF_MEMORY = 0.1
"""A game sets a roof's height once a frame, not once a step, so its speed is taken to last this long, s."""
ROOF_ACCELERATION = 30.0
"""A moving roof's speed grows no faster, m/s². So a long frame, with its one big move, is no sudden blow."""


def _is_moving(roofs: Table[Obstacle]) -> bool:
    return some((roofs["height"] != roofs["previous_height"]) | (roofs["rise_rate"] != 0))


class Heights:
    def __init__(self, tables: Tables, bodies: Bodies, ground: HeightField) -> None:
        self._tables, self._bodies = tables, bodies
        self.ground = ground
        self.aircraft: list[Ints] = []
        """The entities with an airframe."""

    @property
    def in_use(self) -> bool:
        return bool(self._tables.get(Altitude))

    @property
    def altitudes(self) -> Table[Altitude]:
        return self._tables.get(Altitude, self._bodies.entities)

    def now(self) -> tuple[Floats, Floats]:
        """The bottom and top of each row."""
        altitudes = self.altitudes
        bottom = altitudes.get("height", NO_HEIGHT)
        top = bottom + altitudes["thickness"]
        if not altitudes.complete:
            top = np.where(
                altitudes.found, top, self._tables.get(Obstacle, altitudes.entities).get("height", np.inf)
            )
        return bottom, top

    def standing(self) -> Flags:
        """Which rows are where we left them standing. The game may have set a height since."""
        altitudes = self.altitudes
        standing: Flags = altitudes["grounded"] & (altitudes["height"] == altitudes["floor_height"])
        return standing

    def are_aircraft(self, rows: Ints) -> Flags:
        return np.isin(self._bodies.entities[rows], np.concatenate([NO_ROWS, *self.aircraft]))

    def have_weight(self, rows: Ints) -> Flags:
        return np.asarray(self.altitudes["falls"][rows] | self.are_aircraft(rows))

    def spans(self, start: Vectors, seconds: Floats, dt: float) -> HeightSpans:
        """What each row is about to do, in its own `seconds`. `start` is where it is in plan."""
        altitudes, (bottom, top) = self.altitudes, self.now()
        rate, standing = altitudes["climb_rate"], altitudes["grounded"]
        if some(standing):
            standing = self.standing()
            lifting_off = standing & (rate > 0)
            rate = rate + altitudes["floor_rate"] * lifting_off
            standing = standing & (altitudes["climb_rate"] <= 0)
        if self.ground.terrain and some(low := altitudes.found & (bottom < self.ground.highest())):
            rows, buried = low.nonzero()[0], np.zeros(len(bottom))
            buried[rows] = np.maximum(self.ground.height_at(start[rows]) - bottom[rows], 0)
            bottom, top = bottom + buried, top + buried  # it was put there, or the ground has changed
        table = np.empty((5, len(bottom) + 1))
        table[:, -1], table[3] = (-np.inf, np.inf, 0, 0, 0), 0
        table[0, :-1], table[1, :-1], table[2, :-1], table[4, :-1] = bottom, top, rate * seconds, rate
        spans = HeightSpans(
            table[0], table[1], table[2], table[3], table[4], np.concatenate((standing, (False,)))
        )
        if dt and not altitudes.complete and self._tables.get(Obstacle).cached(_is_moving):
            self._move_roofs(spans, dt)
        return spans

    def _move_roofs(self, spans: HeightSpans, dt: float) -> None:
        """A roof goes through this step from the height that it had in the last to the one that it has now."""
        roofs = self._tables.get(Obstacle, self._bodies.entities)
        rise = (roofs["height"] - roofs["previous_height"]) * ~(
            self.altitudes.found | self._bodies.just_placed()
        )
        waited = np.minimum(roofs["time_since_move"] + dt, max(ROOF_MEMORY, dt))
        moving = roofs["rise_rate"] != 0
        last = roofs["rise_rate"]
        most = np.abs(last) + ROOF_ACCELERATION * waited
        rate = np.where(moving, clamp(rise / waited, -most, most), rise / dt)
        rate = np.where(rise != 0, rate, last * (waited < ROOF_MEMORY))
        roofs["previous_height"], roofs["rise_rate"] = roofs["height"], rate
        roofs["time_since_move"] = waited * ((rise == 0) & (rate != 0))
        spans.top[:-1] -= rise
        spans.roof_rise[:-1] = rise
        spans.rate[:-1] += rate

    def near_steep_ground(self, paths: Paths, spans: HeightSpans) -> Ints:
        """The rows that may touch steep ground in this step."""
        if not self.ground.terrain:
            return NO_ROWS
        lowest = (spans.bottom + np.minimum(spans.climb, 0) - STEP_HEIGHT)[:-1]
        rows = ((lowest < self.ground.highest()) & (lowest > -np.inf)).nonzero()[0]
        if not len(rows):
            return NO_ROWS
        radius = paths.reach[rows] + np.abs(paths.travel[rows])
        return rows[lowest[rows] < self.ground.highest_steep(paths.start[rows], radius)]

    def ground_probes(
        self, paths: Paths, near_steep: Ints, can_clamp: Callable[[Ints], Flags]
    ) -> GroundProbes | None:
        """Those of the bodies that are near steep ground, and that it can stop."""
        rows = near_steep[self._bodies.moving[near_steep]]
        if not len(rows) or not len(rows := rows[can_clamp(rows)]):
            return None
        return GroundProbes.of(self.ground, self._bodies, rows, paths.pivot)

    def ground_hits(
        self, paths: Paths, spans: HeightSpans, near_steep: Ints, probes: GroundProbes | None
    ) -> GroundHits:
        """Where each row first meets the ground, with its centre or with one of its probes."""
        count = len(self._bodies.entries)
        height, climb, standing = spans.bottom[:count], spans.climb[:count], spans.standing[:count]
        if not some(low := np.minimum(height, height + climb) <= self.ground.highest() + HEIGHT_TOLERANCE):
            return NO_HITS
        rolls_on = standing.copy()  # what stands on the ground follows it, unless it rises steeply
        rolls_on[near_steep] = False
        low &= ~rolls_on & (height > (-np.inf if self.ground.terrain else HEIGHT_TOLERANCE))
        if not len(rows := low.nonzero()[0]):
            return NO_HITS
        if self.ground.terrain:
            standing = standing | self.altitudes["sliding"]  # which follows the ground too
        hits = self.ground.body_hits(
            paths.start[rows], paths.travel[rows], height[rows], climb[rows], standing[rows]
        )
        hits = hits._replace(rows=rows[hits.rows])
        return hits.earliest_with(probes.hits(paths, height, climb, standing)) if probes else hits

    def stop_sinking(self) -> None:
        """Between the game's steps: the ground bears the weight that a tick has just applied."""
        altitudes = self.altitudes
        if some(altitudes["grounded"]):
            altitudes["climb_rate"] = np.where(
                self.standing(), np.maximum(altitudes["climb_rate"], 0), altitudes["climb_rate"]
            )

    def deck_rows(self) -> tuple[Ints, Ints] | None:
        """The rows that stand on something that moves, and the rows of what they stand on."""
        altitudes, bodies = self.altitudes, self._bodies
        rows, decks = altitudes.cached(_rows_on_bodies)
        if not len(rows) or not some(moving := bodies.moving[decks]):
            return None
        moving &= self.standing()[rows]
        return (rows[moving], decks[moving]) if some(moving) else None


def _rows_on_bodies(altitudes: Table[Altitude]) -> tuple[Ints, Ints]:
    """The rows that the last step left on another body, and that body's row."""
    decks = altitudes.rows_of(altitudes["standing_on"])
    rows = (decks >= 0).nonzero()[0]
    return rows, decks[rows]
