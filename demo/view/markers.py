"""Draws the step in hand into the world: rings, gates, the glide path, the pad and the stretcher."""

import math

import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import (
    GREEN,
    INK,
    RED,
    SHADOW,
    SHADOW_OFFSET,
    WHITE,
    YELLOW,
    Color,
    circle,
    fill,
    glaze,
    stroke,
)

from ..game.approach import Land
from ..game.chart import Spot
from ..game.flight import Flight
from ..game.steps import Checkpoints, LandOnPad, Transfer

DASHES = 12


def draw_markers(screen: pygame.Surface, camera: Camera, flight: Flight, time: float) -> None:
    if flight.outcome:
        return
    match flight.steps[flight.step]:
        case Checkpoints() as course:
            _draw_course(screen, camera, flight, course, time)
        case Land() as landing:
            _draw_glide_path(screen, camera, landing, time)
        case LandOnPad(pad=pad):
            _ring(screen, camera, pad, pad.height, YELLOW, time, 1.25 + 0.06 * math.sin(time * 4))
        case Transfer() as transfer if transfer.progress:
            _draw_stretcher(screen, camera, flight.aircraft.position, transfer)


def draw_touch_down(screen: pygame.Surface, camera: Camera, flight: Flight, pose: air.Pose) -> None:
    """A sight on the place where the aircraft will come down: under a helicopter, and ahead of a wing."""
    plane = flight.aircraft
    if flight.outcome or plane.grounded:
        return
    position, _, height = pose
    floor, sink = flight.world.chart.floor(position, height), -plane.altitude.climb_rate
    if plane.rotor and plane.speed < 25:
        spot = camera.to_screen(position, floor)
        pygame.draw.aaline(screen, WHITE, spot, camera.to_screen(position, height))
    elif plane.wing and sink > 0.4 and height - floor < sink * 10:
        spot = camera.to_screen(position + plane.body.velocity * ((height - floor) / sink))
    else:
        return
    for quarter in range(4):
        arm = Vec2d(camera.unit, 0).rotated(quarter * math.pi / 2)
        stroke(screen, WHITE, spot + arm * 5, spot + arm * 13, 2 * camera.unit)
    pygame.draw.aalines(screen, WHITE, True, circle(spot, 9 * camera.unit).tolist())


def _draw_course(
    screen: pygame.Surface, camera: Camera, flight: Flight, course: Checkpoints, time: float
) -> None:
    # At the aircraft's own height, a ring is exactly where it looks.
    height = min(flight.world.sim.drawn_pose(flight.aircraft.entity).height, course.ceiling)
    rings = course.rings
    for index in range(course.passed, min(course.passed + 2, len(rings))):
        ring, color = rings[index], YELLOW if index == course.passed else WHITE
        centre = camera.to_screen(ring.centre, height)
        if not camera.sees_near(ring.centre, ring.radius + 50):
            continue
        before, after = rings[max(index - 1, 0)].centre, rings[min(index + 1, len(rings) - 1)].centre
        if course.ceiling < math.inf:
            side = (after - before).perpendicular_normal() * ring.radius
            for foot in (ring.centre + side, ring.centre - side):
                _pylon(screen, camera, foot, course.ceiling)
        _ring(screen, camera, ring, height, color, time)
        if after != ring.centre:
            _chevron(screen, color, centre, (after - ring.centre).angle, 16 * camera.unit)


def _ring(
    screen: pygame.Surface,
    camera: Camera,
    spot: Spot,
    height: float,
    color: Color,
    time: float,
    size: float = 1.0,
) -> None:
    centre, radius = camera.to_screen(spot.centre, height), spot.radius * size * camera.scale_at(height)
    if camera.shows(centre, radius):
        outer = circle(centre, radius, DASHES * 6, time * 0.35).reshape(DASHES, 6, 2)[:, :5]
        inner = (outer - centre) * (1 - 5 * camera.unit / radius) + centre
        for dash in np.concatenate([outer, inner[:, ::-1]], axis=1).tolist():
            if camera.shows(dash[2], radius / 4):
                fill(screen, color, dash)


def _chevron(screen: pygame.Surface, color: Color, at: Vec2d, angle: float, size: float) -> None:
    shape = [(0.6, 0), (-0.2, 1), (-0.6, 1), (0.15, 0), (-0.6, -1), (-0.2, -1)]
    fill(screen, color, [at + Vec2d(*point).rotated(angle) * size for point in shape])


def _pylon(screen: pygame.Surface, camera: Camera, foot: Vec2d, height: float) -> None:
    tip = foot + Vec2d(*SHADOW_OFFSET) * height
    glaze(
        screen, SHADOW, [camera.to_screen(point) for point in (foot + Vec2d(-2, 4), foot + Vec2d(2, -4), tip)]
    )
    for band in range(4):
        low, high = (height * level / 4 for level in (band, band + 1))
        color, radius = RED if band % 2 else WHITE, (4.2 - band * 0.75) * camera.scale_at(low)
        pygame.draw.circle(screen, color, camera.to_screen(foot, low), radius)
        stroke(screen, color, camera.to_screen(foot, low), camera.to_screen(foot, high), 2 * radius)
    pygame.draw.circle(screen, YELLOW, camera.to_screen(foot, height), radius * 1.3)


def _draw_glide_path(screen: pygame.Surface, camera: Camera, landing: Land, time: float) -> None:
    """Chevrons down the centre line, lit in turn like approach lights."""
    runway = landing.runway
    for index, along in enumerate(range(-900, 0, 50)):
        at = camera.to_screen(runway.at(along), landing.path_height(along))
        if camera.shows(at, 20):
            lit = (time * 6 - index) % 6 < 1.5
            _chevron(screen, WHITE if lit else YELLOW, at, runway.angle, (13 if lit else 10) * camera.unit)
    half = runway.width / 2
    box = [camera.to_screen(runway.at(x, y)) for x, y in ((30, -half), (220, -half), (220, half), (30, half))]
    if any(camera.shows(corner, 600) for corner in box):
        pygame.draw.lines(screen, GREEN, True, box, round(3 * camera.unit))


def _draw_stretcher(screen: pygame.Surface, camera: Camera, aircraft: Vec2d, transfer: Transfer) -> None:
    door = transfer.pad.centre + Vec2d(transfer.pad.radius * 1.3, transfer.pad.radius * 0.3)
    walked = transfer.progress if transfer.boarding else 1 - transfer.progress
    middle, way = door.interpolate_to(aircraft, walked), (aircraft - door).normalized()
    scale = camera.scale_at(transfer.pad.height)
    back, front = (camera.to_screen(middle + way * metres, transfer.pad.height) for metres in (-1.7, 1.7))
    stroke(screen, WHITE, back, front, scale * 1.3)
    stroke(screen, RED, back, back.interpolate_to(front, 0.62), scale * 0.9)
    for bearer in (back, front):
        for color, radius in ((INK, 0.85), (YELLOW, 0.7), ((120, 84, 60), 0.36)):
            fill(screen, color, circle(bearer, radius * scale, 10).tolist())
