"""Shows the player where to point the nose, and where a bomb would land."""

import math

import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from ..health import Health
from ..sights import Sights, bomb_point
from ..teams import Whereabouts, is_alive
from ..weapons import Gun
from .triggers import guns_of

ON_TARGET = 5.0
"""The lead marker turns green when the rounds would pass this near, m."""
EDGE = 40
"""Pixels from the edge of the screen at which the marker of a far target stays."""


def draw_gunsight(screen: pygame.Surface, camera: kit.Camera) -> None:
    sim, aircraft = camera.sim, camera.target
    guns = [(entity, gun) for entity, gun in guns_of(sim, aircraft or 0) if gun.enabled and gun.ammo != 0]
    if not (aircraft and guns and is_alive(sim, np.array([aircraft])).item()):
        return
    canvas = kit.Canvas(screen, unit=camera.unit)
    if aimed := [entity for entity, gun in guns if gun.speed]:
        _draw_lead(canvas, camera, aircraft, sim.table(Gun, aimed[:1]))
    if any(gun.falls and not gun.speed for _, gun in guns):
        _draw_bomb_sight(canvas, camera, aircraft)


def _draw_lead(canvas: kit.Canvas, camera: kit.Camera, aircraft: int, gun: air.Table[Gun]) -> None:
    """A cross on the gun's line, and a ring where the cross must be to hit the target."""
    sim, sights, row = camera.sim, Sights(camera.sim, gun), np.array([0])
    if not (target := sights.choose(row)).item():
        return
    warhead, armor = gun["warhead"].item(), sim.table(Health, target)["armor"].item()
    if armor and armor >= (warhead.damage if warhead else gun["damage"].item()):
        return
    wanted, line = sights.lead(row, target).angle.item(), sights.angle.item() + gun["swing"].item()
    goal, pose = Whereabouts(sim, target).position[0], sim.drawn_pose(aircraft)
    distance = math.dist(goal[:2], sights.position[0, :2])
    color = kit.paint.GREEN if abs(math.sin(wanted - line)) * distance < ON_TARGET else kit.paint.WHITE

    def pixel(angle: float, metres: float) -> Vec2d:
        height = pose.height + (goal[2] - pose.height) * metres / max(distance, 1.0)
        return camera.to_screen(pose.position + Vec2d.from_polar(metres * sim.units_per_meter, angle), height)

    # A gun reaches further than the view does, so pull both marks in until they are on the screen.
    reach, start = distance, pixel(wanted, 0.0)
    for _ in range(3):
        way = pixel(wanted, reach) - start
        for at, step, size in zip(start, way, camera.size, strict=True):
            room = (size - at if step > 0 else at) - EDGE * camera.unit
            if 0 < room < abs(step):
                reach *= room / abs(step)
                break
    ring, cross = pixel(wanted, reach) / camera.unit, pixel(line, reach) / camera.unit
    for paint, width in (kit.paint.INK, 4.0), (color, 2.0):
        _ring(canvas, paint, ring, 11, width)
        for arm in Vec2d(6, 0), Vec2d(0, 6):
            canvas.line(paint, cross - arm, cross + arm, width)


def _draw_bomb_sight(canvas: kit.Canvas, camera: kit.Camera, aircraft: int) -> None:
    sim = camera.sim
    pose = sim.drawn_pose(aircraft)
    if pose.height - sim.floor_at(pose.position, pose.height + 0.5) < 3:
        return
    place = bomb_point(sim, aircraft) + pose.position - sim.body_of(aircraft).position
    if camera.shows(pixel := camera.to_screen(place, sim.floor_at(place, pose.height))):
        for paint, width in (kit.paint.INK, 4.0), (kit.paint.YELLOW, 2.0):
            _ring(canvas, paint, pixel / camera.unit, 14, width)
            canvas.disc(paint, pixel / camera.unit, width)


def _ring(
    canvas: kit.Canvas, color: tuple[int, int, int], centre: Vec2d, radius: float, width: float
) -> None:
    unit = canvas.unit
    pygame.draw.circle(canvas.screen, color, centre * unit, (radius + width / 2) * unit, round(width * unit))
