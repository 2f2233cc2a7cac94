"""Draws what each call is about: a fire, a sinking, the rising tide or a flare. Each grows with the call's `danger`."""

import math
from functools import lru_cache

import esper
import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import (
    SEA,
    SHALLOWS,
    WHITE,
    Array,
    Color,
    as_pairs,
    fill,
    mix,
    puff,
)

from ..game.boats import Boat
from ..shift.duty import Call, Site
from ..shift.rules import Shift
from .boats import drawn_place

# Metres from a call within which any of it may show.
EXTENT = 90.0
SMOKE, FLARE_SMOKE, FLARE = (44, 42, 46), (255, 96, 60), (255, 240, 220)
FLAME_COLORS = (226, 60, 20), (255, 150, 30), (255, 236, 140)
FLAME = np.array(
    [(0, -2.1), (0.45, -1), (0.8, -0.2), (0.55, 0.5), (0, 0.7), (-0.55, 0.5), (-0.8, -0.2), (-0.35, -1.1)]
)
PUFFS, PLUME_SECONDS = 9, 4.0
# The tide is found along these bearings from a ledge, at these metres.
BEARINGS, STEPS = np.exp(1j * np.linspace(0, math.tau, 49)), np.arange(5.0, EXTENT, 1.0)


def draw_emergencies(screen: pygame.Surface, camera: Camera, shift: Shift) -> None:
    time, wind = camera.sim.drawn_time, shift.flight.world.breeze
    for call in (*shift.duty.closed, *shift.duty.calls):
        site = call.site
        if not camera.sees_near(site.position, EXTENT + site.height):
            continue
        if site.kind == "roof":
            _fire(screen, camera, call, wind, time)
        elif site.kind == "cliff" and (terrain := shift.flight.world.chart.level.terrain):
            _tide(screen, camera, call, terrain, time)
        elif site.boat and not call.closed_for:  # The flare is in their hands.
            _flare(screen, camera, site, wind, time)
    for _, boat in esper.get_component(Boat):
        if 0 < boat.sunk < 1 and camera.sees_near(boat.body.position, EXTENT):
            _foam(screen, camera, boat, time)


def _fire(screen: pygame.Surface, camera: Camera, call: Call, wind: Vec2d, time: float) -> None:
    """It spreads round the people, and closes in."""
    site, danger = call.site, call.danger
    seats = [site.position + Vec2d.from_polar(8 - 2 * danger, 0.62 * n) for n in range(4 + round(6 * danger))]
    _plume(screen, camera, seats[1], site.height, wind, SMOKE, (6 + 5 * danger) * call.strength, time)
    for index, seat in enumerate(seats):
        at, flicker = camera.to_screen(seat, site.height), math.sin(time * 11 + index * 2.3)
        size = max((1.7 + danger) * camera.scale_at(site.height), 6 * camera.unit) * (1 + 0.18 * flicker)
        size *= call.strength
        shape = FLAME + np.outer(FLAME[:, 1].clip(max=0), (0.2 * math.sin(time * 7 + index), 0))
        for layer, color in enumerate(FLAME_COLORS):
            fill(screen, color, (shape * size * (1 - 0.3 * layer) + at).tolist())


def _flare(screen: pygame.Surface, camera: Camera, site: Site, wind: Vec2d, time: float) -> None:
    held = site.position + Vec2d(3, -3)
    _plume(screen, camera, held, site.height, wind - site.velocity, FLARE_SMOKE, 4.5, time)
    radius = (5 + 1.5 * math.sin(time * 23)) * camera.unit
    for color, share in (FLARE_SMOKE, 1.0), (FLARE, 0.55):
        pygame.draw.circle(screen, color, camera.to_screen(held, site.height), radius * share)


def _plume(
    screen: pygame.Surface,
    camera: Camera,
    source: Vec2d,
    height: float,
    wind: Vec2d,
    color: Color,
    width: float,
    time: float,
) -> None:
    """Smoke that leans with the wind, and so shows which way the hook will be blown."""
    drift = wind.normalized() * (14 + 2.5 * abs(wind))
    for index in range(PUFFS):
        age = (time / PLUME_SECONDS + index / PUFFS) % 1
        at = camera.to_screen(source + drift * age + Vec2d.from_polar(3 * age, index * 2.4), height)
        # Few sizes and opacities, so that the sprites can be cached.
        radius = min(4 * math.ceil(width * (0.35 + age) * camera.scale / 4), 64)
        screen.blit(puff(color, radius, 20 * round(9 * (1 - age))), at - Vec2d(radius, radius))


def _foam(screen: pygame.Surface, camera: Camera, boat: Boat, time: float) -> None:
    """White water where the hull goes under, and bubbles over the rest of it."""
    (place, nose), hull = drawn_place(camera.sim, boat), boat.hull
    for index in range(14):
        age = (time * 0.7 + index * 0.37) % 1
        is_at_waterline = index < 7
        along = hull.length * (0.5 - boat.sunk * (1 if is_at_waterline else index * 0.618 % 1))
        spot = place + nose * complex(along, hull.beam * (index % 7 - 3) / 6)
        at = camera.to_screen((spot.real, spot.imag), boat.deck * is_at_waterline)
        radius = max((0.5 + age * 0.7) * camera.scale, 2)
        pygame.draw.circle(screen, WHITE, at, radius, 0 if is_at_waterline else 1)


def _tide(screen: pygame.Surface, camera: Camera, call: Call, terrain: air.Terrain, time: float) -> None:
    """The sea climbs the rocks below the ledge, in surges."""
    site = call.site
    ground, shore, exposure = _slopes(site, terrain)
    exposure = exposure * call.strength
    surge = 0.05 * np.sin(time * 1.6 + 5 * BEARINGS.real + 3 * BEARINGS.imag)
    level = site.height * (0.3 + 0.62 * call.danger + surge) * exposure
    edge = np.minimum(STEPS[(ground <= level[:, None]).argmax(axis=1)], shore)

    def ring(metres: Array, heights: Array) -> list[list[float]]:
        pixels, _ = camera.project(complex(*site.position) + BEARINGS * metres, heights)
        points: list[list[float]] = as_pairs(pixels).tolist()
        return points

    inner, outer = ring(edge, level), ring(shore + 5 * exposure, 0 * level)
    flooded = np.flatnonzero(exposure[:-1] + exposure[1:]).tolist()
    for n in flooded:
        fill(screen, mix(SHALLOWS, SEA, 0.35), [inner[n], inner[n + 1], outer[n + 1], outer[n]])
    for n in flooded:
        pygame.draw.line(screen, WHITE, inner[n], inner[n + 1], max(round(camera.scale * 1.2), 2))
        pygame.draw.circle(screen, WHITE, inner[n], camera.scale * (0.9 + 0.4 * math.sin(time * 5 + n * 2)))


@lru_cache(maxsize=16)
def _slopes(site: Site, terrain: air.Terrain) -> tuple[Array, Array, Array]:
    """For each bearing: the ground's heights, the metres to the sea, and how open it is to the sea, 0 to 1."""
    ground = terrain.height_at(complex(*site.position) + BEARINGS[:, None] * STEPS)
    is_sea = ground < 0.05
    shore = np.where(is_sea.any(axis=1), STEPS[is_sea.argmax(axis=1)], EXTENT)
    is_behind_rock = ground.max(axis=1, where=shore[:, None] > STEPS, initial=0) > site.height + 3
    exposure = ((shore.min() + 30 - shore) / 15).clip(0, 1) * ~is_behind_rock * (shore < EXTENT)
    return ground, shore, exposure
