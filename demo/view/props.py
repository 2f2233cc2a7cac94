"""Scenery that moves: cars, boats and their wakes, wind turbines and windsocks."""

import math
from itertools import pairwise

import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.kit import Attitude, Camera
from ecs_aircraft.kit.models import ORANGE
from ecs_aircraft.kit.paint import SHADOW, SHADOW_OFFSET, WHITE, Array, fill, glaze, stroke

from ..game.chart import Chart, style
from .architecture import FREIGHT, GLASS, plan_of
from .boats import BOATS

WAKE_SECONDS = 9.0
WAKE_AGES = np.linspace(0, 1, 10)
# The edges of a wake's three streaks, as shares of its spread.
WAKE_LINES = np.array([0.72, 1.0, -1.0, -0.72, -0.26, 0.26])[:, None, None]
STATIONS = 400
BLADE = 20.0
# Its body and its windscreen.
CAR = np.array(
    [[(2.3, 0.9), (2.3, -0.9), (-2.3, -0.9), (-2.3, 0.9)], [(1.1, 0.7), (1.1, -0.7), (0.5, -0.7), (0.5, 0.7)]]
)


class Boat:
    """Goes round its outline for ever, or lies moored at its point."""

    def __init__(self, item: air.LevelObject, speed: float) -> None:
        self.model = BOATS.get(style(item), BOATS["launch"])
        self._item = item
        ring = np.array([*item.outline, item.outline[0]])
        along = np.concatenate([[0], np.hypot(*np.diff(ring, axis=0).T).cumsum()])
        self._speed = speed if along[-1] else 0.0
        self._length = float(along[-1]) or 1.0
        # The route with its corners rounded off, as evenly spaced points.
        self._stations = np.linspace(0, self._length, STATIONS)
        near = (self._stations[:, None] + np.linspace(-40, 40, 9)) % self._length
        self._route = np.interp(near, along, ring @ (1, 1j)).mean(axis=1)

    def draw(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        reach, sailed = self.model.reach, time * self._speed
        wake = 2 * reach + WAKE_SECONDS * self._speed
        roughly = complex(self._route[int(sailed / self._length % 1 * (STATIONS - 1))])
        if not camera.sees_near(Vec2d(roughly.real, roughly.imag), wake):
            return
        place, heading = self._item.position, self._item.angle + 0.03 * math.sin(time + self._item.id)
        if self._speed:
            self._draw_wake(screen, camera, sailed + reach - wake * WAKE_AGES)
            stern, bow = (Vec2d(*point) for point in self._track(sailed + np.array([-reach, reach])).tolist())
            place, heading = (stern + bow) / 2, (bow - stern).angle
        # Boats are flat and many, so they go straight onto the screen.
        flatten = Attitude(heading).matrix()[:, :2] * camera.scale
        points = (self.model.corners @ flatten + camera.to_screen(place)).tolist()
        for color, (start, end) in zip(self.model.colors.tolist(), self.model.spans, strict=True):
            (pygame.draw.polygon if start else fill)(screen, color, points[start:end])

    def _track(self, metres: Array) -> Array:
        points = np.interp(metres % self._length, self._stations, self._route)
        return np.column_stack([points.real, points.imag])

    def _draw_wake(self, screen: pygame.Surface, camera: Camera, metres: Array) -> None:
        track = self._track(metres)
        side = (self._track(metres + 1) - track)[:, ::-1] * (1, -1)
        widening = self._speed + np.sin(metres / 3) * 0.7
        spread = WAKE_AGES**0.6 * self.model.reach * 0.75 + WAKE_AGES * widening
        lines = camera.flat(track + side * spread[:, None] * WAKE_LINES).tolist()
        for a, b in zip(lines[::2], lines[1::2], strict=True):
            for i in range(len(track) - 1):
                fading = round(150 * (1 - i / (len(track) - 1)) ** 1.6)
                glaze(screen, (*WHITE, fading), [a[i], a[i + 1], b[i + 1], b[i]])


class Cars:
    """Each shuttles along one straight stretch of road, keeping to the left."""

    def __init__(self, chart: Chart) -> None:
        stretches = [pair for road in chart.lines("road") for pair in pairwise(road.outline)]
        ends = np.array([pair for pair in stretches if abs(pair[1] - pair[0]) > 150] * 2).reshape(-1, 2, 2)
        self._start, self._way = ends[:, 0], ends[:, 1] - ends[:, 0]
        self._length = np.hypot(*self._way.T)[:, None]
        self._corners = ends.min(axis=1), ends.max(axis=1)
        self._phase = np.random.default_rng(4).uniform(0, 2, self._length.shape)

    def draw(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        if camera.scale < 1.5 * camera.unit or not camera.sees(*self._corners).any():
            return
        lap = (self._phase + time * 9 / self._length) % 2
        ahead = self._way / self._length * np.sign(1 - lap)
        left = ahead[:, ::-1] * (1, -1)
        centres = self._start + self._way * (1 - np.abs(1 - lap)) + left * 2.2
        shown = np.flatnonzero(camera.sees(centres, centres))
        if len(shown):
            corners = centres[shown] + CAR[..., :1, None] * ahead[shown] + CAR[..., 1:, None] * left[shown]
            pixels = camera.flat(corners).transpose(2, 0, 1, 3).tolist()
            for car, (body, glass) in zip(shown, pixels, strict=True):
                pygame.draw.polygon(screen, FREIGHT[car % len(FREIGHT)], body)
                pygame.draw.polygon(screen, GLASS, glass)


class Props:
    def __init__(self, chart: Chart) -> None:
        self._boats = [Boat(item, chart.number(item, "speed", 6)) for item in chart.level.find("boat")]
        self._chart, self._cars = chart, Cars(chart)
        self._turbines = [plan_of(item) for item in chart.buildings if style(item) == "turbine"]
        self._socks = [item.centre for item in chart.level.find("windsock")]

    def draw_vehicles(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        self._cars.draw(screen, camera, time)
        for boat in self._boats:
            boat.draw(screen, camera, time)

    def draw_vanes(self, screen: pygame.Surface, camera: Camera, time: float, wind: Vec2d) -> None:
        for plan in self._turbines:
            if camera.sees_near(plan.centre, 60):
                for blade in range(3):
                    angle = time * 1.3 + plan.seed + blade * math.tau / 3
                    _blade(screen, camera, plan.centre, plan.height, angle)
        for foot in self._socks:
            top = camera.to_screen(foot, self._chart.ground(foot) + 6)
            if camera.shows(top, 100):
                stroke(screen, WHITE, camera.to_screen(foot), top, camera.scale * 0.3)
                size = max(camera.scale, 2.5) * min(0.7 + abs(wind) / 7, 1.7)
                way = Vec2d(size, 0).rotated(wind.angle + 0.1 * math.sin(time * 5))
                for band in range(5):
                    width = max(camera.scale, 2.5) * (1.9 - band * 0.25)
                    start = top + way * band
                    stroke(screen, WHITE if band % 2 else ORANGE, start, start + way, width)


def _blade(screen: pygame.Surface, camera: Camera, mast: Vec2d, height: float, angle: float) -> None:
    shape = [Vec2d(x, y).rotated(angle) for x, y in ((0, 0.7), (4, 1.5), (BLADE, 0.2), (0, -0.7))]
    # The disc leans back, so that it shows from above.
    corners = np.array([(mast.x + p.x, mast.y + 2 - p.y * 0.55, height + p.y * 0.8) for p in shape])
    glaze(screen, SHADOW, camera.flat(corners[:, :2] + SHADOW_OFFSET * corners[:, 2:]).tolist())
    fill(screen, WHITE, camera.solid(corners).tolist())
