"""Warnings before things go wrong, and reasons after.

A warning takes the place of the prompt and its cues, so it says all that the player must do.
"""

import math
from dataclasses import replace
from itertools import pairwise

import esper
from pymunk import Vec2d

import ecs_aircraft as air

from . import chimes
from .aircraft import Aircraft
from .coach import stopping_distance
from .gates import Prop
from .steps import Guide
from .world import World

# Faster than this, a touch-down is at best hard, m/s.
HARD_SINK = 3.6
STEEP_BANK = math.radians(12)
LOOK_SECONDS = 4.5
# The same, while the way to the guide's target is clear, and the cues are already leading there.
LAST_SECONDS = 2.0
EDGE_SECONDS = 6.0
# Metres by which the ground ahead has to rise, to be a hill.
HILL = 5.0
HALF_SPAN = 6.0
# Seconds: between looks, between beeps, and for which a warning stays up, so that it can be read.
GLANCE, REPEAT, LINGER = 0.1, 1.4, 0.3
Point = tuple[float, float, float]


class Lookout:
    def __init__(self, world: World, aircraft: Aircraft) -> None:
        self._world, self._plane = world, aircraft
        self.look_afresh()

    def look_afresh(self) -> None:
        self._warning, self._since_glance = "", 0.0
        self._since_beep = self._since_danger = self.since_stall = math.inf
        self.bank = 0.0
        """As it last was in the air."""

    def watch(self, dt: float, guide: Guide) -> str:
        """The most urgent warning, or an empty string."""
        plane = self._plane
        self._since_glance += dt
        self._since_beep += dt
        self._since_danger += dt
        if not plane.grounded:
            self.bank = plane.frame.bank
            self.since_stall = 0.0 if plane.wing and plane.wing.stalled else self.since_stall + dt
        if self._since_glance >= GLANCE - dt / 2:
            self._since_glance = 0.0
            if warning := self._glance(guide):
                self._warning, self._since_danger = warning, 0.0
            elif self._since_danger > LINGER:
                self._warning = ""
        if self._warning and self._since_beep >= REPEAT:
            self._since_beep = 0.0
            chimes.chime(self._world.sim, chimes.WARNING)
        return self._warning

    def _glance(self, guide: Guide) -> str:
        plane, chart = self._plane, self._world.chart
        climb, clearance = plane.altitude.climb_rate, plane.clearance
        has_power = plane.any_engine(air.EngineState.RUNNING)
        can_add = bool(plane.wing) and has_power and plane.controls.throttle < 0.98
        power = ", full power [more]" * can_add
        rise = "rise [more]" if plane.rotor else "climb [Climb]" + power
        if plane.wing and clearance > 2:
            if plane.wing.stalled:
                return "STALL: nose down [Dive]" + power
            margin = 1.19 if can_add and plane.controls.throttle < 0.9 and clearance > 5 else 1.06
            if plane.wing.airspeed < plane.stall_speed * margin / math.sqrt(math.cos(plane.wing.bank)):
                return "NEAR THE STALL: " + ("more power [more]" if can_add else "let go of the stick")
        if escape := self._escape(guide, rise):
            return f"OBSTACLE AHEAD: {escape}"
        # With no engine, a rotor has the spin to cushion only the last few metres.
        seconds = 2.0 if plane.rotor and not has_power else 3.0
        if climb < -HARD_SINK and clearance < -climb * seconds:
            return f"SINK RATE: {rise}"
        if not chart.bounds.contains_vect(plane.position + plane.body.velocity * EDGE_SECONDS):
            return f"EDGE OF THE MAP: {self._turn_to(guide.target or chart.bounds.center())}"
        if climb < -0.3 and plane.height < -climb * 3:
            splash = plane.position + plane.body.velocity * (plane.height / -climb)
            if chart.is_water(splash) and not self._world.sim.floor_at(splash, plane.height + 0.5):
                return f"WATER BELOW: {rise}"
        return ""

    def _turn_to(self, target: Vec2d) -> str:
        return "turn right [right]" if self._plane.off_course(target) > 0 else "turn left [left]"

    def _escape(self, guide: Guide, rise: str) -> str:
        """The way round whatever is in the flight path, or an empty string if nothing is."""
        plane = self._plane
        if plane.speed < 6:
            return ""
        seconds = LOOK_SECONDS
        if plane.rotor and guide.target and abs(plane.off_course(guide.target)) < 0.5:
            seconds = min(
                seconds, max(abs(guide.target - plane.position), stopping_distance(plane) / 2) / plane.speed
            )
        elif guide.speed == 0:
            seconds = min(seconds, plane.speed / 7)  # It is braking.
        if not (hit := self._first_hit(self._path(seconds))):
            return ""
        if plane.grounded:
            return "brake [brake]"
        overhead = esper.has_components(hit.entity, Prop, air.Altitude) if hit.entity else False
        is_under = overhead and guide.height is not None and guide.height < hit.height
        if guide.target and guide.height is not None:
            way = guide.target - plane.position
            way *= min(1.0, plane.speed * seconds / max(abs(way), 1))
            if not self._first_hit(
                [(*plane.position, plane.height), (*(plane.position + way), guide.height)]
            ):
                if hit.distance > plane.speed * LAST_SECONDS:
                    return ""
                if hit.entity and not overhead and abs(plane.off_course(guide.target)) > 0.1:
                    return self._turn_to(guide.target)
        if is_under:
            return "go under it [less]" if plane.rotor else "go under it [Dive]"
        swerve = plane.wing and plane.clearance > 10 and self._swerve(seconds)
        return f"{swerve}, {rise}" if swerve else rise

    def _swerve(self, seconds: float) -> str:
        """The way to turn, if climbing straight ahead is not enough."""
        plane = self._plane
        climb = max(plane.altitude.climb_rate, plane.speed / 20)
        room = {}
        for words, rate in ("", 0), ("turn left [left]", -11), ("turn right [right]", 11):
            hit = self._first_hit(self._path(seconds, rate / plane.speed, climb))
            room[words] = hit.distance if hit else math.inf
        return max(room, key=room.__getitem__)

    def _path(self, seconds: float, rate: float | None = None, climb: float | None = None) -> list[Point]:
        """Where the aircraft goes at a rate of turn and of climb, which by default are those that it has."""
        plane = self._plane
        rate = plane.body.angular_velocity * bool(plane.wing) if rate is None else rate
        climb = plane.altitude.climb_rate if climb is None else climb
        legs = 3 if abs(rate) > 0.02 else 1
        position, step = plane.position, seconds / legs
        points = [(*position, plane.height)]
        for leg in range(legs):
            position += plane.body.velocity.rotated(rate * step * (leg + 0.5)) * step
            points.append((*position, plane.height + climb * step * (leg + 1)))
        return points

    def _first_hit(self, path: list[Point]) -> air.RayHit | None:
        """What the fin or a wing tip would meet, with its distance from the aircraft. Coming down on level ground,
        or on a roof, is a landing."""
        plane, sim = self._plane, self._world.sim
        for (x, y, height), (end_x, end_y, end_height) in pairwise(path):
            tip_x, tip_y = Vec2d(end_x - x, end_y - y).perpendicular_normal() * HALF_SPAN
            for side, up in (0, plane.altitude.thickness), (-1, 0.2), (1, 0.2):
                start = x + side * tip_x, y + side * tip_y, height + up
                hit = sim.raycast(
                    start, (end_x + side * tip_x, end_y + side * tip_y, end_height + up), [plane.entity]
                )
                if hit and not self._is_floor(hit):
                    return replace(hit, distance=abs(hit.point - plane.position))
            if end_height < 0:
                break
        return None

    def _is_floor(self, hit: air.RayHit) -> bool:
        if hit.entity is None:
            return hit.height < self._world.chart.ground(self._plane.position) + HILL
        roof = esper.try_component(hit.entity, air.Obstacle)
        return bool(self._plane.rotor and roof and hit.height > roof.height - 0.01)


def cause_of(crash: air.Crashed, plane: Aircraft, world: World, lookout: Lookout) -> tuple[str, str]:
    """A headline and an explanation."""
    impact, other = crash.impact, crash.impact.other_entity or 0
    limit = f"at {crash.speed:.0f} m/s. From {plane.damage.impact_threshold:g} m/s, a hit is a crash."
    body = impact.other.body if impact.other else None
    if esper.try_component(other, air.Controls):
        return "Mid-air collision", f"You met another aircraft {limit}"
    if body in world.woods:
        return "Into the trees", f"You hit a tree {limit}"
    if prop := esper.try_component(other, Prop):
        return "Crashed", f"You hit {prop.name} {limit}"
    if body and impact.normal.length:
        name = next((item.name for item in world.chart.level.objects if item.entity == other), "")
        name = name if name[:1].isupper() else f"the {name or 'building'}"
        return "Crashed", f"You hit {name} {limit}"
    if not body and impact.normal.length:
        return "Into the hillside", f"You hit the ground {limit}"
    if lookout.since_stall < 4:
        return "Stalled", f"Pulling up near {plane.stall_speed:.0f} m/s stalls the wing. Keep your speed up."
    if abs(lookout.bank) > STEEP_BANK and impact.closing_speed < HARD_SINK:
        tip, bank = "rotor" if plane.rotor else "wing tip", abs(math.degrees(lookout.bank))
        return f"The {tip} struck", f"You touched down banked {bank:.0f}°. Level off first."
    sink, most = impact.closing_speed, plane.frame.airframe.gear_limit
    return "Came down too hard", f"You were sinking at {sink:.1f} m/s. Keep it under {most:g}."
