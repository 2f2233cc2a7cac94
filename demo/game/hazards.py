"""Warnings before things go wrong, and reasons after."""

import math

import esper
import numpy as np
import pymunk

import ecs_aircraft as air

from . import chimes
from .aircraft import Aircraft
from .world import World

# Faster than this, a touch-down is at best hard, m/s.
HARD_SINK = 3.6
STEEP_BANK = math.radians(12)
LOOK_SECONDS = 4.5
EDGE_SECONDS = 6.0
# Metres by which the ground ahead has to rise, to be a hill.
HILL = 5.0
GLANCE = 0.1
REPEAT = 1.4


class Lookout:
    def __init__(self, world: World, aircraft: Aircraft) -> None:
        self._world, self._plane = world, aircraft
        self._roofs = {rigid.body: math.inf for _, rigid in esper.get_component(air.RigidBody)}
        for _, (rigid, obstacle) in esper.get_components(air.RigidBody, air.Obstacle):
            self._roofs[rigid.body] = obstacle.height
        self.look_afresh()

    def look_afresh(self) -> None:
        self._warning, self._since_glance = "", 0.0
        self._since_beep = self.since_stall = math.inf
        self.bank = 0.0
        """As it last was in the air."""

    def watch(self, dt: float) -> str:
        """The most urgent warning, or an empty string."""
        plane = self._plane
        self._since_glance += dt
        self._since_beep += dt
        if not plane.grounded:
            self.bank = plane.frame.bank
            self.since_stall = 0.0 if plane.wing and plane.wing.stalled else self.since_stall + dt
        if self._since_glance >= GLANCE:
            self._since_glance, self._warning = 0.0, self._glance()
        if self._warning and self._since_beep >= REPEAT:
            self._since_beep = 0.0
            chimes.chime(self._world.sim, chimes.WARNING)
        return self._warning

    def _glance(self) -> str:
        plane, chart = self._plane, self._world.chart
        climb, rise = plane.altitude.climb_rate, "[more]" if plane.rotor else "[Climb]"
        clearance = chart.clearance(plane.position, plane.height)
        if plane.wing and clearance > 2:
            if plane.wing.stalled:
                return "STALL: nose down [Dive], full power [more]"
            margin = 1.06 if plane.controls.throttle > 0.9 or clearance < 5 else 1.19
            if plane.wing.airspeed < plane.stall_speed * margin / math.sqrt(math.cos(plane.wing.bank)):
                return "NEAR THE STALL: more power [more]"
        if self._obstacle_ahead():
            return "OBSTACLE AHEAD: " + ("brake or steer away" if plane.grounded else f"climb {rise} or turn")
        if climb < -HARD_SINK and clearance < -climb * LOOK_SECONDS:
            return f"SINK RATE: pull up {rise}"
        if not chart.bounds.contains_vect(plane.position + plane.body.velocity * EDGE_SECONDS):
            return "EDGE OF THE MAP: turn back"
        if climb < -0.3 and plane.height < -climb * 3:
            splash = plane.position + plane.body.velocity * (plane.height / -climb)
            if chart.is_water(splash) and not chart.building_at(splash):
                return f"WATER BELOW: climb {rise}"
        return ""

    def _obstacle_ahead(self) -> bool:
        plane = self._plane
        if plane.speed < 6:
            return False
        end = plane.position + plane.body.velocity * LOOK_SECONDS
        if self._hill_ahead(end):
            return True
        for hit in self._world.sim.space.segment_query(plane.position, end, 5, pymunk.ShapeFilter()):
            body = hit.shape.body
            if hit.alpha and body and body.body_type == pymunk.Body.STATIC and body in self._roofs:
                height_there = plane.height + plane.altitude.climb_rate * LOOK_SECONDS * hit.alpha
                # One that is down before it gets there is landing short of it, not flying into it.
                if (height_there > 0 or plane.grounded) and height_there < self._roofs[body] + 1:
                    return True
        return False

    def _hill_ahead(self, end: pymunk.Vec2d) -> bool:
        """Ground that rises into the flight path. Coming down to level ground is a landing."""
        plane, terrain = self._plane, self._world.chart.level.terrain
        if terrain is None or plane.grounded:
            return False
        shares = np.linspace(0, 1, 24)
        ground = terrain.height_at(complex(*plane.position) + complex(*(end - plane.position)) * shares)
        path = plane.height + plane.altitude.climb_rate * LOOK_SECONDS * shares
        return bool(((ground > path) & (ground > ground[0] + HILL)).any())


def cause_of(crash: air.Crashed, plane: Aircraft, world: World, lookout: Lookout) -> tuple[str, str]:
    """A headline and an explanation."""
    impact = crash.impact
    limit = f"at {crash.speed:.0f} m/s. From {plane.damage.impact_threshold:g} m/s, a hit is a crash."
    body = impact.other.body if impact.other else None
    if any(body is other.body for other in world.traffic.aircraft):
        return "Mid-air collision", f"You met another aircraft {limit}"
    if body in world.woods:
        return "Into the trees", f"You hit a tree {limit}"
    if body and impact.normal.length:
        name = next((item.name for item in world.chart.buildings if item.entity == impact.other_entity), "")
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
