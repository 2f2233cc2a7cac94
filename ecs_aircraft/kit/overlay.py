"""Lines, routes, rings and labels at places in the world."""

import math
from collections.abc import Iterable, Sequence, Sized
from itertools import pairwise

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from .hud.canvas import Canvas
from .paint import MAX_COORDINATE, WHITE, YELLOW, Color, as_vec2d, circle, glaze, thin_lines
from .render.appearance import Rgb
from .render.renderer import Renderer

Place = int | Sequence[float]
"""An entity with a `RigidBody`, `(x, y)` on the ground, or `(x, y, height)`."""
# Pixels beyond the screen within which things are still drawn.
MARGIN = 200
_FILL = air.Range(0, 1)


class Overlay:
    """Draws on a canvas at places in the world. Call its methods in each frame, after the world is drawn.

    A place is an entity, `(x, y)` on the ground, or `(x, y, height)`. Colours are (red, green, blue) or names.
    Widths and sizes are in the canvas's pixels, so they do not change with the zoom.
    """

    def __init__(self, renderer: Renderer, canvas: Canvas) -> None:
        self._camera, self._aircraft, self._canvas = renderer.camera, renderer.aircraft, canvas

    def line(self, places: Iterable[Place], color: Color | str = WHITE, width: float = 2.0) -> None:
        """Draw a line through some places."""
        self._line([self._pixel(place) for place in places], _rgb(color), width)

    def route(self, places: Iterable[Place], color: Color | str = YELLOW, width: float = 2.0) -> None:
        """Draw a line with a dot at each turn and an arrowhead at its end: `route([plane, *autopilot.route])`."""
        pixels, paint = [self._pixel(place) for place in places], _rgb(color)
        self._line(pixels, paint, width)
        for pixel in filter(self._shows, pixels[1:-1]):
            self._canvas.disc(paint, pixel, width + 1)
        if len(pixels) > 1 and self._shows(end := pixels[-1]):
            before = next((pixel for pixel in pixels[::-1] if abs(end - pixel) > 8), pixels[0])
            self._canvas.arrow(paint, end, (end - before).angle, 5 + width)

    def ring(
        self, place: Place, radius: float, color: Color | str = WHITE, width: float = 2.0, fill: float = 0.0
    ) -> None:
        """Draw a circle round a place, with a `radius` in metres. `fill` is the opacity of its inside, 0 to 1."""
        position, height = self._locate(place)
        screen, unit, paint = self._canvas.screen, self._canvas.unit, _rgb(color)
        reach = radius * self._camera.scale_at(self._camera.height_above(position, height))
        centre, opacity = self._pixel(place) * unit, round(255 * _FILL.accept("fill", fill))
        if not self._camera.shows(centre, reach + width * unit):
            return
        corners = 24 + min(int(reach / 3), 96)
        rim = circle(centre, reach, corners)
        if opacity:
            glaze(screen, (*paint, opacity), rim.clip(-MAX_COORDINATE, MAX_COORDINATE).tolist())
        if reach > max(screen.get_size()):
            self._line([Vec2d(*point) / unit for point in (*rim.tolist(), rim[0].tolist())], paint, width)
            return
        # Smooth rims side by side are several times quicker than a thick line for each side.
        count = math.ceil(width * unit * 1.5)
        for index in range(count):
            offset = (index / max(count - 1, 1) - 0.5) * (width * unit - 1)
            thin_lines(screen, paint, True, circle(centre, reach + offset, corners).tolist())

    def label(self, words: str, place: Place, color: Color | str = WHITE, size: float = 13) -> pygame.Rect:
        """Write on a small panel, centred on a point or just under an entity.

        It returns the panel's pixels, so `label(...).collidepoint(game.map.pixel)` makes it a button.
        """
        if not self._shows(pixel := self._pixel(place)):
            return pygame.Rect(0, 0, 0, 0)
        drop = 0 if isinstance(place, Sized) else 18 + size
        return self._canvas.label(words, (pixel.x, pixel.y + drop), size, _rgb(color))

    def _line(self, pixels: list[Vec2d], color: Color, width: float) -> None:
        box = pygame.Rect(0, 0, self._canvas.width, self._canvas.height).inflate(2 * MARGIN, 2 * MARGIN)
        for start, end in pairwise(pixels):
            if self._shows(start) and self._shows(end):
                self._canvas.line(color, start, end, width)
            elif clipped := box.clipline(start, end):  # pygame would walk the whole of a very long line.
                self._canvas.line(color, *clipped, width)

    def _locate(self, place: Place) -> tuple[Sequence[float], float]:
        if isinstance(place, Sized):
            x, y, *height = place
            return (x, y), (height[0] or 0.0) if height else 0.0
        with self._camera.sim.world():
            position, _, above_sea = self._camera.sim.drawn_pose(place)
            roof = esper.try_component(place, air.Obstacle)
        return position, roof.height if roof else above_sea

    def _pixel(self, place: Place) -> Vec2d:
        unit = self._canvas.unit
        if isinstance(place, int) and (drawn := self._aircraft.pixel_of(place)) is not None:
            return as_vec2d(drawn / unit)
        return self._camera.to_screen(*self._locate(place)) / unit

    def _shows(self, pixel: Vec2d) -> bool:
        return self._camera.shows(pixel * self._canvas.unit, MARGIN * self._canvas.unit)


def _rgb(color: Color | str) -> Color:
    red, green, blue = Rgb().accept("color", color) or WHITE
    return red, green, blue
