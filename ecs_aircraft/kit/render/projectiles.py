"""Draws projectiles: tracers, and bombs with their shadows."""

import cmath
from collections.abc import Callable
from functools import lru_cache

import esper
import numpy as np
import pygame
from numpy.typing import NDArray

import ecs_aircraft as air

from ..camera import Camera
from ..paint import INK, YELLOW, Array, Color, Vectors, mirrored, turned
from .aircraft.layer import AircraftLayer
from .appearance import (
    DEFAULT_APPEARANCE,
    Appearance,
    Sprites,
    appearance_of,
    blit_centred,
    scale_and_rotate,
    silhouette,
)

TRACER, BOMB = (255, 232, 140), (70, 78, 66)
# A tracer is as long as the distance that it flies in this time.
TRACER_SECONDS = 0.02
# Pixels.
SHORTEST_TRACER, SHORTEST_BOMB = 9.0, 13.0
# m/s. What falls but flies faster than this is a bullet.
FASTEST_BOMB = 340.0
# Metres.
LENGTH = 2.0
# A bomb that is let go this far above its aircraft's wheels, in metres, still starts under it.
BOMB_BAY = 2.0
_HALF_BOMB = (1, 0.85 + 0.2j, 0.5 + 0.32j, -0.15 + 0.3j, -0.55 + 0.12j, -0.75 + 0.34j, -1 + 0.34j)


class Projectiles:
    """`draw_under_aircraft` goes before the aircraft's layer, and `draw` after it."""

    def __init__(self, aircraft: AircraftLayer, sprites: Sprites) -> None:
        self._aircraft, self._sprites = aircraft, sprites
        self.tracer_color: Callable[[int], Color | None] = lambda owner: None
        """The colour of the tracers that an entity has fired, or None for the usual. An `Appearance` outranks it."""
        self._drawn: NDArray[np.intp] = np.zeros(0, np.intp)
        """The rows that have been drawn under the aircraft in this frame."""

    def draw_under_aircraft(self, screen: pygame.Surface, camera: Camera) -> None:
        """Every bomb's shadow, and the bombs that are lower than the aircraft nearest to them."""
        sim, self._drawn = camera.sim, np.zeros(0, np.intp)
        if not (shots := sim.table(air.Projectile)) or not len(rows := _is_bomb(shots).nonzero()[0]):
            return
        points, heights = _places(sim, shots, rows)
        floors = np.minimum(sim.physics.floor_heights(points, heights), heights)
        shadows, scales = camera.project(points + camera.sun * (heights - floors), floors)
        self._draw_bombs(screen, camera, rows, shadows, scales, as_shadows=True)
        if on_screen := self._aircraft.on_screen:
            pixels, scales = camera.project(points, heights)
            nearest = np.abs(pixels[:, None] - on_screen.pixels).argmin(axis=1)
            under = heights < on_screen.arrays.height[nearest] + BOMB_BAY
            self._drawn = rows[under]
            self._draw_bombs(screen, camera, self._drawn, pixels[under], scales[under])

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        """All the rest."""
        drawn, self._drawn = self._drawn, np.zeros(0, np.intp)
        if not (shots := camera.sim.table(air.Projectile)):
            return
        is_bomb = _is_bomb(shots)
        self._draw_tracers(screen, camera, ~is_bomb)
        is_bomb[drawn] = False
        if len(rows := is_bomb.nonzero()[0]):
            self._draw_bombs(screen, camera, rows, *camera.project(*_places(camera.sim, shots, rows)))

    def _draw_bombs(
        self,
        screen: pygame.Surface,
        camera: Camera,
        rows: NDArray[np.intp],
        pixels: Vectors,
        scales: Array,
        as_shadows: bool = False,
    ) -> None:
        shots = camera.sim.table(air.Projectile)
        for index in camera.shows_all(pixels, 60).nonzero()[0].tolist():
            look = appearance_of(shots.entities.item(rows[index]))
            size = (look.length or LENGTH) * scales[index] * camera.enlargement
            if name := look.sprite or self._usual_sprite():
                picture = self._sprites[name]
            else:
                picture, size = _bomb(look.color or BOMB), max(size, SHORTEST_BOMB * camera.unit)
            angle = camera.screen_angle(cmath.phase(shots["velocity"][rows[index]]))
            picture = scale_and_rotate(silhouette(picture) if as_shadows else picture, size, angle)
            blit_centred(screen, picture, pixels[index], look.opacity)

    def _draw_tracers(self, screen: pygame.Surface, camera: Camera, wanted: NDArray[np.bool_]) -> None:
        sim = camera.sim
        shots = sim.table(air.Projectile)
        # Neither end is drawn further back than the muzzle.
        back = np.minimum((sim.time - sim.drawn_time) + np.array([[0], [TRACER_SECONDS]]), shots["age"])
        points = shots["position"] - shots["velocity"] * (back * sim.units_per_meter)
        climbed = shots["climb_rate"] * back
        above = camera.above_ground(points[0], shots["height"] - climbed[0])
        (head, tail), scales = camera.project_above(points, np.maximum(above + climbed[0] - climbed, 0))
        # A slow one would be too short to see.
        length = np.abs(trail := tail - head + 1e-6)
        tail = head + trail * np.maximum(SHORTEST_TRACER * camera.unit / length, 1)
        rows, width = (wanted & camera.shows_all(head, 60)).nonzero()[0], max(2, round(2.8 * camera.unit))
        looks, usual = dict(esper.get_component(Appearance)), self._usual_sprite()
        owners = shots["owner"][rows]
        colors = {owner: self.tracer_color(owner) for owner in set(owners.tolist()) if owner}
        for row, entity, owner, at, end in zip(
            *(c.tolist() for c in (rows, shots.entities[rows], owners, head[rows], tail[rows])), strict=True
        ):
            if name := (look := looks.get(entity, DEFAULT_APPEARANCE)).sprite or usual:
                size = (look.length or LENGTH) * scales[0, row] * camera.enlargement
                angle = camera.screen_angle(cmath.phase(shots["velocity"][row]))
                blit_centred(screen, scale_and_rotate(self._sprites[name], size, angle), at, look.opacity)
            elif look.opacity:
                color = look.color or colors.get(owner) or TRACER
                pygame.draw.line(screen, color, (end.real, end.imag), (at.real, at.imag), width)

    def _usual_sprite(self) -> str | None:
        return "projectile" if "projectile" in self._sprites else None


def _is_bomb(shots: air.Table[air.Projectile]) -> NDArray[np.bool_]:
    return np.asarray(shots["falls"].astype(bool) & (np.abs(shots["velocity"]) < FASTEST_BOMB))


def _places(
    sim: air.Simulation, shots: air.Table[air.Projectile], rows: NDArray[np.intp]
) -> tuple[Vectors, Array]:
    """Positions and heights at the moment that is drawn."""
    back = np.minimum(sim.time - sim.drawn_time, shots["age"][rows])
    points = shots["position"][rows] - shots["velocity"][rows] * (back * sim.units_per_meter)
    return points, np.maximum(shots["height"][rows] - shots["climb_rate"][rows] * back, 0)


@lru_cache(maxsize=32)
def _bomb(color: Color) -> pygame.Surface:
    picture = pygame.Surface((64, 28), pygame.SRCALPHA, 32)
    outline = turned(mirrored(_HALF_BOMB), (32, 14), 0, 29)
    pygame.draw.polygon(picture, color, outline)
    pygame.draw.rect(picture, YELLOW, (42, 5, 7, 19))
    pygame.draw.lines(picture, INK, True, outline, 3)
    return picture
