"""Follows routes leg by leg, by steering at a point that runs along the route ahead of the aircraft.

This is pure pursuit, or L1 guidance. The point leads by about a turn radius, so a turn begins before its corner.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import replace

import esper
import numpy as np

from ..arrays import Flags, Floats, Vectors, clamp, dot, some, unit_vectors
from ..components import Autopilot
from ..core.tables import Table
from ..flight.guidance import APPROACH_HEIGHT, Goal, Performance, Situation, track_of
from .routes import Routes

REACH, REACH_SECONDS = 15.0, 0.5
"""By default, a point is within reach inside this many metres and this much flight."""
LANDED, LANDED_SECONDS = 30.0, 8.0
"""An aircraft on the ground within this many metres and this much rolling of a place has landed there."""
STEADY_LAGS, LEAST_LEAD = 4.0, 10.0
"""The shortest lead that does not weave: the flight in this many turn lags, and at least this many metres."""
CORNER_LAGS, SHARPEST = 3.5, math.radians(110)
"""A corner is begun so many turn lags before its tightest arc, and no earlier than one of this angle."""
CURVE_SHARE = 0.7
"""Short legs make a curve, whose turn is spread along it, and that needs only this share of a corner's lead."""
TAXI_LEAD_RADII, TAXI_LEAD_SECONDS = 0.95, 0.7
"""The lead on the ground."""
SLOW = 5.0
"""In the air, one that is slower steers as briskly as at this speed, m/s."""
HAIRPIN = math.cos(math.radians(125))
"""A sharper corner is not cut: the aircraft flies to it, and then turns."""
LINED_UP = math.cos(math.radians(10))
"""A route's first leg begins where the aircraft is heading this nearly for its first point."""
OFF_ROUTE = 4.0
"""So many spans from its leg, as after a respawn, it makes straight for the next point."""
SLOWING, TAXI_SLOWING = 1.5, 0.8
"""The braking that a corner or a stop is planned with, m/s²."""
SAMPLES = np.arange(10)[:, None]
"""The route ahead is searched for corners at this many places."""
PARKED, OVERSHOT = 0.5, 8.0
"""A taxiing aeroplane has arrived when it is this near to a place, or this near and past it, m."""


class Legs:
    """Where each aircraft is on its leg, which runs from the last point that it passed to the next. In metres.

    One that is `joining` has no leg yet, and is treated as on a line from where it is.
    """

    def __init__(
        self, pilots: Table[Autopilot], routes: Routes, goal: Goal, now: Situation, can: Performance
    ) -> None:
        self._pilots, self._routes, self._goal, self._now, self._can = pilots, routes, goal, now, can
        self.pace = np.abs(now.velocity)
        self.track = track_of(now, self.pace)
        self.offset = routes.first - now.position
        self.distance = np.abs(self.offset)
        self.radius, self.steady_lead = self._radius_and_lead()
        self.span = self.radius + self.steady_lead
        """The length of route that one turn takes up. Detail that is finer than this cannot be flown."""

        # After a detour round high ground it makes straight for its point. The old leg leads back into the ground.
        on_leg = (pilots["leg_end"] == routes.first) & (
            np.isnan(pilots["detour"]) | ~(pilots["clearance"] >= 0)
        )
        self.start = np.where(on_leg, pilots["leg_start"], np.nan)
        leg = routes.first - self.start
        self.length = np.abs(leg)
        self.joining = ~(self.length > 0)
        self.length = np.where(self.joining, self.distance, self.length)
        self.direction = unit_vectors(np.where(self.joining, self.offset, leg))
        seen = self.offset * self.direction.conj()
        self.to_go, self.off_leg = seen.real, np.abs(seen.imag)
        # The way on is measured over a whole span, which smooths out the jitter of a drawn route.
        self.onward = unit_vectors(routes.point_at(self.span) - routes.first)

        reach = pilots["arrival_radius"]
        self.reach = np.where(np.isnan(reach), REACH + REACH_SECONDS * now.airspeed, reach)
        height = np.fmax(goal.height, np.where(pilots["clearance"] >= 0, pilots["safe_height"], np.nan))
        self.level = (np.abs(height - now.height) < self.reach) | goal.taxiing
        self.level |= (height > now.height) & (can.climb_rate <= 0)  # coming round again would not help
        self.circle = math.tau * np.maximum(self.radius, REACH)
        lap = routes.length + np.abs(routes.last - routes.first)
        self.tiny_loop = pilots["loop"] & (lap < self.circle / 2)
        self.exact = (~np.isnan(reach) | self.tiny_loop) & ~np.asarray(goal.taxiing)
        """Passing its point is not enough: it has to come within reach."""
        self.goes_on = (goal.passing | (goal.taxiing & (routes.count > 1))) & self.level
        self.hairpin = dot(self.direction, self.onward) < HAIRPIN
        self.merging = self.joining & self.goes_on & ~self.exact & (self.distance < self.span)
        """It is beside the start of its route and going the same way, so it need not turn for the first point."""
        self.merging &= dot(self.track, self.onward) > 0

    def _radius_and_lead(self) -> tuple[Floats, Floats]:
        can, taxiing = self._can, self._goal.taxiing
        by_rate = np.maximum(self._now.airspeed, 1) / can.turn_rate
        radius = np.maximum(self.pace**2 / can.turn_acceleration, by_rate)
        lead = np.maximum(STEADY_LAGS * can.turn_lag * self.pace, LEAST_LEAD)
        if np.any(taxiing):
            lead = np.where(taxiing, TAXI_LEAD_RADII * can.taxi_radius + TAXI_LEAD_SECONDS * self.pace, lead)
        return radius * ~np.asarray(taxiing), lead

    def _lead(self) -> Floats:
        """Short, to keep close to the route, but long enough to begin the turn that is coming."""
        further = self.ahead(self.span + self.steady_lead) - self.ahead(self.span)
        turn = np.minimum(np.abs(np.angle(further * self.track.conj() + 1e-6)), SHARPEST)
        for_turn = self.radius * np.tan(turn / 2) + CORNER_LAGS * self._can.turn_lag * self.pace
        for_turn *= np.where(self.length > self.steady_lead, 1, CURVE_SHARE)
        return np.where(self._goal.taxiing, self.steady_lead, np.maximum(self.steady_lead, for_turn))

    def ahead(self, distance: Floats) -> Vectors:
        """The point of each route that is so far on from the aircraft, or else its last."""
        beyond = distance - self.to_go
        return self._routes.point_at(np.maximum(beyond, 0)) + np.minimum(beyond, 0) * self.direction

    def advance(self, routed: Flags, dt: float) -> Flags:
        """Which have reached their next point. It also keeps their legs up to date on the `Autopilot`."""
        pilots, goal, now, first = self._pilots, self._goal, self._now, self._routes.first
        past = self.to_go <= 0
        round_corner = (dot(self.offset, self.direction + self.onward) <= 0) & (self.distance < 2 * self.span)
        passed = np.where(
            self.merging,
            dot(self.offset, self.onward) <= 0,
            past | (round_corner & ~self.hairpin & ~self.joining),
        )
        passed |= self.start == first  # a point that is given twice
        near = self.distance < self.reach
        # At the tip of a hairpin, a short leg must still be flown.
        near_tip = (
            self.hairpin & near & (self.distance < np.maximum(self.length / 4, self.joining * self.reach))
        )
        reached = self.level & np.where(self.goes_on & ~self.exact, passed | near_tip, near)
        missed = past & ~near & (self.exact | ~self.goes_on)
        if some(goal.landing):
            flaring = goal.landing & (now.above_floor < APPROACH_HEIGHT) & is_near_landing(first, now)
            missed &= ~flaring
            reached = np.where(goal.landing, flaring & now.grounded, reached)
        if np.any(goal.taxiing):
            arrived = (
                has_arrived(self.offset, self.track)
                | (self.distance < pilots["arrival_radius"]) & ~self.goes_on
            )
            reached = np.where(
                goal.taxiing,
                np.where(self.goes_on & (self.merging | ~self.joining), passed, arrived | past),
                reached,
            )

        wait = np.maximum(pilots["waypoint_wait"] - dt, 0)
        reached &= routed & (wait == 0)
        lined_up = self.joining & (dot(self.track, self.direction) > LINED_UP)
        start = np.where(lined_up, now.position, self.start)
        start = np.where(
            missed | (self.off_leg > OFF_ROUTE * np.maximum(self.span, self.reach)), np.nan, start
        )
        if some(reached):
            start = np.where(reached, first, start)
            # The points of a loop that is too small to fly are shared out over the time of one circle.
            share = self.tiny_loop * self.circle / np.maximum(self._routes.count, 1)
            pause = np.maximum(share, np.minimum(self.length, self.span) / 4) / np.maximum(self.pace, SLOW)
            wait = np.where(reached & pilots["loop"], pause, wait)
        _store(pilots, "leg_start", np.where(routed, start, np.nan))
        _store(pilots, "leg_end", first)
        pilots["waypoint_wait"] = wait
        return reached

    def steer(self, routed: Flags) -> Goal:
        """The goal, with its target turned to the course that keeps each `routed` aircraft on its route."""
        goal, now, can = self._goal, self._now, self._can
        can_stop = (can.min_speed == 0) | goal.taxiing
        lead = self._lead()
        flies_over = (self.hairpin | self.exact | ~self.goes_on) & ~self.merging
        flies_over &= (self.length > self.steady_lead / 2) | (self._routes.count == 1)
        beyond_end = self._routes.first + (lead - self.to_go) * self.direction
        aim = np.where(flies_over, beyond_end, self.ahead(lead)) - now.position

        # The arc from here to that point turns at twice the angle to it, for each time that it takes to get there.
        angle = np.angle(aim * self.track.conj())
        pace = np.where(goal.taxiing, self.pace, np.maximum(self.pace, SLOW))
        gain = np.minimum(2 * pace * can.turn_time / clamp(np.abs(aim), 1, lead), 2)
        facing_away = np.minimum((angle * (2 / math.pi)) ** 2, 1) ** 2  # then it just turns to the point
        gain += (1 - gain) * facing_away
        distance = np.where(self.goes_on, np.maximum(self.distance, self.span), self.distance)
        target = now.position + distance * self.track * np.exp(1j * gain * angle)

        stopping = can_stop & ~self.goes_on & (self.to_go < lead)
        homing = (self.joining & ~self.merging) | stopping
        goal = replace(
            goal,
            target=np.where(routed & ~homing, target, goal.target),
            on_course=routed & (can_stop | ~homing),
            passing=goal.passing & (self.level | ~routed),
        )
        if some(slowing := routed & can_stop):
            limit = np.where(slowing, self._corner_speed(), np.inf)
            goal = replace(
                goal,
                speed=np.where(goal.taxiing, np.minimum(goal.speed, limit), goal.speed),
                speed_limit=limit,
            )
        return goal

    def _corner_speed(self) -> Floats:
        """The most speed from which one that can stop slows in time for the corners ahead, and for the end."""
        goal, can = self._goal, self._can
        braking = np.where(goal.taxiing, TAXI_SLOWING, SLOWING)
        sideways = np.where(goal.taxiing, TAXI_SLOWING, 0.7 * can.turn_acceleration)
        cruise = np.where(goal.has_speed, goal.speed, np.minimum(can.max_speed, 100))
        step = np.maximum(cruise**2 / (2 * braking) + 2 * cruise, 20) / (len(SAMPLES) - 2)
        chords = np.vstack((self.track, np.diff(self.ahead(step * SAMPLES), axis=0)))
        # Every second chord is compared, so that a corner is seen whole wherever it falls among the samples.
        turns = chords[2:] * chords[:-2].conj()
        turns = np.abs(np.angle(turns)) * (np.abs(turns) > 1e-6)
        radius = 2 * np.where(goal.taxiing, np.minimum(step, 4), step) / np.maximum(turns, 1e-6)
        room = np.maximum(step * SAMPLES[:-2] - self.steady_lead, 0)
        to_end = np.where(
            self._pilots["loop"], np.inf, np.maximum(self.to_go, self.distance) + self._routes.length
        )
        squared = np.minimum((sideways * radius + 2 * braking * room).min(axis=0), 2 * braking * to_end)
        speed: Floats = np.sqrt(squared)
        return speed


def taxi_to_a_stop(goal: Goal, now: Situation, rows: Flags) -> Goal:
    """The goal, slowed so that these aeroplanes come to rest at their targets."""
    offset = goal.target - now.position
    speed = np.minimum(goal.speed, np.sqrt(2 * TAXI_SLOWING * np.abs(offset)))
    speed *= ~has_arrived(offset, np.exp(1j * now.angle))
    return replace(goal, speed=np.where(rows, speed, goal.speed))


def has_arrived(offset: Vectors, track: Vectors) -> Flags:
    """Whether a taxiing aeroplane is as near to the place at this offset as it can get without circling."""
    arrived: Flags = np.abs(offset) < np.where(dot(offset, track) < 0, OVERSHOT, PARKED)
    return arrived


def is_near_landing(place: Vectors, now: Situation) -> Flags:
    """Whether a touch-down here would count as a landing at this place."""
    near: Flags = np.abs(place - now.position) < LANDED + LANDED_SECONDS * np.abs(now.velocity)
    return near


def _store(pilots: Table[Autopilot], field: str, points: Vectors) -> None:
    """Assigns only the points that have changed. A whole column of optional points is slow to write."""
    old = pilots[field]
    changed = (points != old) & ~(np.isnan(points) & np.isnan(old)) & pilots.found
    for entity, point in zip(pilots.entities[changed].tolist(), points[changed].tolist(), strict=True):
        value = None if cmath.isnan(point) else (point.real, point.imag)
        setattr(esper.component_for_entity(entity, Autopilot), field, value)
