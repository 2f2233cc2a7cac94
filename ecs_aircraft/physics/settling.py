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


class Bump(NamedTuple):
    """A new meeting of two bodies from above. They end the step touching, and the game may yet reject it."""

    contact: Stacked
    closing: float
    """m/s."""
    upper_share: float
    """How much of a push between the two moves the upper one."""
    kicks: tuple[float, float]
    """What it adds to the climb rates of the upper one and the lower, m/s."""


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
        self._kicks: dict[int, float] = {}
        """What the bumps so far will add to each row's climb rate. It has a key for each row that has had one."""
        self._beneath: dict[int, float] = {}
        """The highest top of the bodies under each row."""
        self._propped: set[int] = set()
        """The rows that have come down on something which cannot give way."""

    def on_ground(self, hits: GroundHits, points: Vectors, blocked: Flags) -> None:
        """`points` are where the hits are. `blocked` marks those of them that the ground has stopped in plan."""
        ground, spans, bodies = self._heights.ground, self._spans, self._bodies
        low = (self.height <= ground.highest() + STEP) & (self.height > -np.inf)
        if not (some(low) or len(hits.rows)):
            return
        count = len(low)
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
            closing = sudden.item(row)
            if speed:  # it may have been stopped dead on its way downhill
                closing = closing * speed / math.hypot(speed, self._floor_rate.item(row))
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

    def on_others(self, contacts: list[Stacked]) -> list[Bump]:
        """`contacts` are from the lowest up, so each body of a pile finds those under it settled."""
        spans, bumps = self._spans, []
        for contact in contacts:
            upper, lower = contact.upper, contact.lower
            if spans.bottom[lower] == -math.inf:
                self._stand(
                    contact, spans.top.item(lower) + spans.roof_rise.item(lower), spans.rate.item(lower)
                )
                continue
            if not contact.following or self.height[upper] < self._top(lower):
                if contact.resting:
                    self._rest(contact)
                else:
                    bumps.append(self._meet(contact))
            self._beneath[upper] = max(self._beneath.get(upper, 0.0), self._top(lower))
        # One that has ended up standing has stopped already, and a kick would throw it into the air.
        return [
            bump._replace(kicks=(0.0, bump.kicks[1])) if self._grounded[bump.contact.upper] else bump
            for bump in bumps
        ]

    def _top(self, row: int) -> float:
        return float(self.height[row] + self._heights.altitudes["thickness"][row])

    def _lowest(self, row: int) -> float:
        return max(self._floor.item(row), self._beneath.get(row, 0.0))

    def _rate_now(self, row: int) -> float:
        if self._grounded[row]:
            return float(self._floor_rate[row])
        return float(self._rate[row]) + self._kicks.get(row, 0.0)

    def _meet(self, contact: Stacked) -> Bump:
        upper, lower, spans, kicks = contact.upper, contact.lower, self._spans, self._kicks
        if not (self._grounded[lower] or lower in kicks or contact.following):
            meets_at = spans.bottom[lower] + spans.climb[lower] * contact.time
            self.height[lower] = max(meets_at, self._lowest(lower))
        if (top := self._top(lower)) >= self._lowest(upper):
            self.height[upper], self._grounded[upper] = top, False
            self.touchdowns.pop(upper, None)
        share, lower_rate = self._upper_share(contact), self._rate_now(lower)
        # Only what is left after its other bumps, or a body that lands across two would be stopped twice.
        left = max(lower_rate - self._rate_now(upper), 0.0)
        own = left * share, -left * (1 - share)
        for row, kick in zip((upper, lower), own, strict=True):
            kicks[row] = kicks.get(row, 0.0) + kick
        if share == 1:
            self._propped.add(upper)
        return Bump(contact, max(lower_rate - spans.rate.item(upper), 0.0), share, own)

    def _rest(self, contact: Stacked) -> None:
        """It stands on a body that cannot give way. With one in the air, it shares its momentum."""
        upper, lower, share = contact.upper, contact.lower, self._upper_share(contact)
        overlap = self._top(lower) - self.height[upper]
        if share == 1 and lower not in self._propped:
            self._stand(contact, self._top(lower), self._rate_now(lower))
        elif overlap > 0:
            closing = max(self._rate_now(lower) - self._rate_now(upper), 0)
            self._rate[upper] += closing * share
            self._rate[lower] -= closing * (1 - share)
            # No lower than its own path went, unless it is forced: what is under that has not been looked for.
            swept = min(self.height[lower], self._spans.bottom[lower]) if share else 0.0
            self.height[lower] = max(self.height[lower] - overlap * (1 - share), swept, self._lowest(lower))
            self.height[upper] = self._top(lower)
            if share == 1:
                self._propped.add(upper)

    def _upper_share(self, contact: Stacked) -> float:
        upper, lower = (self._bodies.entries[row].body for row in (contact.upper, contact.lower))
        held = self._grounded[contact.lower] or contact.lower in self._propped
        if held or lower.body_type != pymunk.Body.DYNAMIC:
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
