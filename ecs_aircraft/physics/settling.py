"""Where each body ends a step in height, and what it then stands on."""

import math
from typing import NamedTuple

import numpy as np
import pymunk

from ..arrays import Flags, Floats, Vectors, dot, every, some
from ..components.airframes import GEAR_LIMIT
from .bodies import Bodies
from .body_entry import BodyEntry
from .contacts import RESTING_SPEED
from .ground import GroundHits
from .heights import STEEP, Heights
from .paths import Paths
from .spans import LEVEL, STEP, Spans
from .stacking import Stacked


class Touchdown(NamedTuple):
    """A landing, on the ground or a roof. Whether it is on the wheels is for the tick to say."""

    entry: BodyEntry
    placement: int
    point: complex
    roof: pymunk.Shape | None
    closing: float
    speed: float
    """Both in m/s."""
    outward: complex = 0j
    """For ground too steep for wheels, the unit vector that points down it."""


class Settling:
    """Works out where each row ends a step in height, and what it then stands on."""

    def __init__(self, heights: Heights, bodies: Bodies, paths: Paths, spans: Spans) -> None:
        self._heights, self._bodies, self._paths, self._spans = heights, bodies, paths, spans
        count = len(bodies.entries)
        self.height, self._rate = spans.bottom[:count] + spans.climb[:count], spans.rate[:count].copy()
        self._grounded: Flags = np.zeros(count, bool)
        self._floor_rate, self._deck = np.zeros(count), np.zeros(count, np.int64)
        self._floor = np.zeros(count)
        self.touchdowns: dict[int, Touchdown] = {}

    def on_ground(self, hits: GroundHits, points: Vectors, blocked: Flags) -> None:
        """`points` are where the hits are. `blocked` marks those of them that the ground has stopped in plan."""
        ground, spans, bodies = self._heights.ground, self._spans, self._bodies
        if not some(low := self.height <= ground.highest() + STEP):
            return
        count = len(low)
        low &= self.height > -np.inf
        standing = spans.standing[:count]
        landed = np.zeros(count, bool)
        landed[hits.rows] = hits.upward > 0
        step_down: Floats | float = STEP
        if terrain := ground.terrain:
            rows, travel = low.nonzero()[0], self._paths.travel[:count]
            end = self._paths.start[rows] + travel[rows]
            self._floor[rows] = terrain.height_at(end)
            if some(near := (self.height[rows] < self._floor[rows] + STEP) | standing[rows] | landed[rows]):
                self._floor_rate[rows[near]] = dot(terrain.slope_at(end[near]), bodies.velocity[rows[near]])
            self._floor_rate[hits.rows[blocked]] = 0
            step_down = STEP + math.tan(STEEP) * np.abs(travel) / bodies.units_per_meter
        touching = low & (landed | (self.height <= self._floor + np.where(standing, step_down, LEVEL)))
        self._grounded = touching & (standing | landed | (self._rate <= self._floor_rate))
        self.height = np.where(
            self._grounded, self._floor, np.maximum(self.height, np.where(low, self._floor, -np.inf))
        )
        for k, row in enumerate(hits.rows.tolist()):
            if blocked[k] or not standing[row]:
                self._hit_ground(
                    row, points.item(k), hits.outward.item(k), hits.upward.item(k), hits.time.item(k)
                )
        if terrain:
            self._jolt(standing & self._grounded & ~landed & ~bodies.fresh())

    def _hit_ground(self, row: int, point: complex, outward: complex, upward: float, time: float) -> None:
        velocity, rate = (
            self._bodies.velocity.item(row) / self._bodies.units_per_meter,
            self._spans.rate.item(row),
        )
        standing, steep = self._spans.standing[row], upward < math.cos(STEEP)
        rate = self._heights.altitudes["floor_rate"].item(row) if standing else rate
        closing = -(velocity * outward.conjugate()).real - rate * upward
        softest = 0.0
        if (
            standing or time < 1e-4
        ):  # it was touching already: pushing against a slope, or just put on the ground
            softest = RESTING_SPEED if steep else GEAR_LIMIT if outward else math.inf
        if closing > softest:
            down_slope = outward / abs(outward) if steep else 0j
            self._touch_down(row, point, None, closing, math.hypot(abs(velocity), rate), down_slope)

    def _jolt(self, rolling: Flags) -> None:
        """Rolling fast onto a sudden rise is as hard on the gear as a landing."""
        sudden = self._floor_rate - self._heights.altitudes["floor_rate"]
        for row in (rolling & (sudden > GEAR_LIMIT)).nonzero()[0].tolist():
            speed = abs(self._bodies.velocity.item(row)) / self._bodies.units_per_meter
            closing = sudden.item(row) * speed / math.hypot(speed, self._floor_rate.item(row))
            self._touch_down(
                row, self._paths.start.item(row) + self._paths.travel.item(row), None, closing, speed
            )

    def _touch_down(
        self,
        row: int,
        point: complex,
        roof: pymunk.Shape | None,
        closing: float,
        speed: float,
        outward: complex = 0j,
    ) -> None:
        entry = self._bodies.entries[row]
        self.touchdowns[row] = Touchdown(entry, entry.placement, point, roof, closing, speed, outward)

    def on_others(self, contacts: list[Stacked]) -> list[Stacked]:
        """Returns the new meetings of two bodies. They end the step touching, and the game may yet reject them."""
        spans, meetings = self._spans, []
        met: set[int] = set()
        for contact in contacts:
            upper, lower = contact.upper, contact.lower
            if spans.bottom[lower] == -math.inf:
                self._stand(
                    contact, spans.top.item(lower) + spans.roof_rise.item(lower), spans.rate.item(lower)
                )
            elif contact.resting:
                self._rest(contact)
            else:
                self._meet(contact, met)
                meetings.append(contact)
                met.update((upper, lower))
        return meetings

    def _top(self, row: int) -> float:
        return float(self.height[row] + self._heights.altitudes["thickness"][row])

    def _meet(self, contact: Stacked, met: set[int]) -> None:
        upper, lower = contact.upper, contact.lower
        if not (self._grounded[lower] or lower in met):
            self.height[lower] = self._spans.bottom[lower] + self._spans.climb[lower] * contact.time
        if upper not in met or self.height[upper] < self._top(lower):
            self.height[upper], self._grounded[upper] = self._top(lower), False
        self.touchdowns.pop(upper, None)

    def _rest(self, contact: Stacked) -> None:
        """It stands on a body that cannot give way. With one in the air, it shares its momentum."""
        upper, lower, share = contact.upper, contact.lower, self.upper_share(contact)
        overlap = self._top(lower) - self.height[upper]
        if share == 1:
            self._stand(
                contact,
                self._top(lower),
                (self._floor_rate if self._grounded[lower] else self._rate).item(lower),
            )
        elif overlap > 0:
            closing = max(self._rate[lower] - self._rate[upper], 0)
            self._rate[upper] += closing * share
            self._rate[lower] -= closing * (1 - share)
            self.height[lower] = max(self.height[lower] - overlap * (1 - share), self._floor[lower])
            self.height[upper] = self._top(lower)

    def upper_share(self, contact: Stacked) -> float:
        """How much of a push between two bodies moves the upper one."""
        upper, lower = (self._bodies.entries[row].body for row in (contact.upper, contact.lower))
        if self._grounded[contact.lower] or lower.body_type != pymunk.Body.DYNAMIC:
            return 1.0
        return lower.mass / (lower.mass + upper.mass) if upper.body_type == pymunk.Body.DYNAMIC else 0.0

    def _stand(self, contact: Stacked, top: float, top_rate: float) -> None:
        row, bodies = contact.upper, self._bodies
        if top < self._floor[row]:
            return
        closing = top_rate - self._spans.rate.item(row)
        self._grounded[row] = self._spans.standing[row] or closing >= 0
        self.height[row] = top if self._grounded[row] else max(top, self.height[row])
        self._floor[row], self._floor_rate[row], self._deck[row] = (
            top,
            top_rate,
            bodies.entities[contact.lower],
        )
        self.touchdowns.pop(row, None)
        if closing > 0 and not contact.resting:
            deck = bodies.entries[contact.lower].body.velocity_at_world_point(
                (contact.point.real, contact.point.imag)
            )
            sliding = abs(bodies.velocity.item(row) - complex(*deck)) / bodies.units_per_meter
            self._touch_down(row, contact.point, contact.shapes[1], closing, abs(complex(closing, sliding)))

    def write(self, rows: Flags | None) -> None:
        """Put the result into the components: those of `rows`, or all."""
        altitudes, grounded = self._heights.altitudes, self._grounded
        fields = {"height": self.height, "climb_rate": self._rate, "grounded": grounded}
        if some(grounded) or some(altitudes["grounded"]):
            # What rolls off a ramp or a rising deck flies on at that rate, unless it is weightless.
            launched = self._spans.standing[:-1] & (self._rate != 0)
            fields["climb_rate"] = np.where(grounded, 0.0, self._rate + altitudes["floor_rate"] * launched)
            fields["floor_height"] = np.where(grounded, self.height, altitudes["floor_height"])
            fields["floor_rate"] = np.where(grounded, self._floor_rate, 0.0)
            fields["standing_on"] = self._deck * grounded
        for name, values in fields.items():
            altitudes[name] = (
                values if rows is None or every(rows) else np.where(rows, values, altitudes[name])
            )
