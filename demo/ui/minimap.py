"""The whole map in a corner, with the player, the traffic, the target and the wind."""

import numpy as np
import pygame
from pymunk import Vec2d

from ..game.flight import Flight
from ..game.geometry import clamp, size_of
from ..game.world import World
from ..view.paint import GREY, INK, WHITE, YELLOW, circle, stroke
from ..view.terrain import Terrain
from .canvas import Canvas

WIDEST, TALLEST = 216, 160


class Minimap:
    def __init__(self, world: World, terrain: Terrain) -> None:
        self._world, self._terrain = world, terrain
        box = world.chart.bounds
        self._origin, self._extent = Vec2d(box.left, box.bottom), size_of(box)
        self._scale = min(WIDEST / self._extent.x, TALLEST / self._extent.y)
        self._pictures: dict[float, pygame.Surface] = {}

    def draw(self, canvas: Canvas, flight: Flight) -> None:
        width, height = self._extent * self._scale
        corner = Vec2d(canvas.width - WIDEST / 2 - width / 2 - 22, 22)
        if canvas.unit not in self._pictures:
            self._pictures = {canvas.unit: self._paint(self._scale * canvas.unit)}
        canvas.panel(canvas.width - WIDEST - 28, 16, WIDEST + 12, height + 36)
        canvas.blit(self._pictures[canvas.unit], corner)

        def place(point: Vec2d) -> Vec2d:
            x, y = (point - self._origin) * self._scale
            return corner + Vec2d(clamp(x, 0, width), clamp(y, 0, height))

        for other in self._world.traffic.aircraft:
            canvas.disc(WHITE, place(other.position), 2)
        if flight.guide.target:
            canvas.disc(INK, place(flight.guide.target), 5.5)
            canvas.disc(YELLOW, place(flight.guide.target), 4)
        canvas.arrow(WHITE, place(flight.aircraft.position), flight.aircraft.body.angle, 6)

        wind, y = self._world.breeze, corner.y + height + 16
        words = f"Wind {abs(wind):.0f} m/s" if abs(wind) else "No wind"
        canvas.text(words, (canvas.width - WIDEST - 16, y), 12, GREY)
        if abs(wind):
            canvas.arrow(WHITE, (canvas.width - 36, y - 1), wind.angle, 7)

    def _paint(self, scale: float) -> pygame.Surface:
        terrain, chart = self._terrain, self._world.chart
        crop = np.concatenate([self._origin - terrain.origin, self._extent]) / terrain.texel
        part = terrain.picture.subsurface(crop.astype(int).tolist())
        picture = pygame.transform.smoothscale(part, self._extent * scale)
        for building in chart.buildings:
            picture.set_at(((building.centre - self._origin) * scale).int_tuple, (226, 214, 200))
        for runway in chart.runways:
            ends = [(end - self._origin) * scale for end in (runway.start, runway.end)]
            stroke(picture, (50, 56, 66), ends[0], ends[1], 3)
        for pad in chart.pads:
            ring = circle((pad.centre - self._origin) * scale, 2, 8)
            pygame.draw.aalines(picture, WHITE, True, ring.tolist())
        return picture
