"""Turns back an aircraft that has flown out of bounds."""

from pymunk import Vec2d

from .aircraft import Aircraft
from .world import World

# How far back inside the edge an aircraft is put, m.
TURNED_BACK = 25.0


def turn_back(world: World, plane: Aircraft) -> None:
    inward = _way_back(world, plane)
    speed = 0.0 if plane.grounded else max(plane.speed, plane.stall_speed * 1.3)
    world.sim.repose(plane.entity, plane.position + inward * TURNED_BACK, inward.angle, plane.height, speed)


def _way_back(world: World, plane: Aircraft) -> Vec2d:
    bounds = world.chart.bounds
    home = (bounds.center() - plane.position).normalized()
    at_map_edge = not bounds.contains_vect(plane.position - home * TURNED_BACK)
    return home if at_map_edge or plane.speed < 0.1 else -plane.body.velocity.normalized()
