"""Scenery that moves: cars, boats and their wakes, wind turbines and windsocks."""

import math
from itertools import pairwise

import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ..game.chart import Chart, number, style
from .architecture import FREIGHT, GLASS, plan_of
from .camera import Camera
from .craft import Attitude
from .models import BOATS, ORANGE
from .paint import SHADOW, SHADOW_OFFSET, WHITE, Array, fill, glaze, stroke

WAKE_SECONDS = 9.0
BLADE = 20.0
# Its body and its windscreen.
CAR = np.array(
    [[(2.3, 0.9), (2.3, -0.9), (-2.3, -0.9), (-2.3, 0.9)], [(1.1, 0.7), (1.1, -0.7), (0.5, -0.7), (0.5, 0.7)]]
)


class Boat:
    """Goes round its outline for ever, or lies moored at its point."""

    def __init__(self, item: air.LevelObject) -> None:
        self.model = BOATS.get(style(item), BOATS["launch"])
        self._ring = np.array([*item.outline, item.outline[0]])
        self._along = np.concatenate([[0], np.hypot(*np.diff(self._ring, axis=0).T).cumsum()])
        self._speed = number(item, "speed", 6.0) if self._along[-1] else 0.0
        self._item = item

    def draw(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        reach = self.model.reach
        if not self._speed:
            at = camera.point(self._item.position)
            heading = self._item.angle + 0.03 * math.sin(time + self._item.id)
        else:
            metres = time * self._speed + reach - np.linspace(0, 2 * reach + WAKE_SECONDS * self._speed, 14)
            track = self._track(metres)
            if camera.sees(track.min(axis=0), track.max(axis=0), reach):
                self._draw_wake(screen, camera, track, metres)
            stern, bow = (Vec2d(*p) for p in self._track(time * self._speed + np.array([-reach, reach])))
            at, heading = camera.point((stern + bow) / 2), (bow - stern).angle
        if camera.shows(at, reach * camera.scale):
            # Boats are flat and many, so they go straight onto the screen.
            flatten = Attitude(heading).matrix()[:, :2] * camera.scale
            points = (self.model.corners @ flatten + at).tolist()
            for colour, (start, end) in zip(self.model.colours.tolist(), self.model.spans, strict=True):
                fill(screen, colour, points[start:end])

    def _track(self, metres: Array) -> Array:
        """Points so far round the route, with its corners rounded off."""
        stations = (metres[:, None] + np.linspace(-30, 30, 7)) % self._along[-1]
        return np.column_stack([np.interp(stations, self._along, axis).mean(axis=1) for axis in self._ring.T])

    def _draw_wake(self, screen: pygame.Surface, camera: Camera, track: Array, metres: Array) -> None:
        side = np.gradient(track, axis=0)[:, ::-1] * (1, -1) / (metres[0] - metres[1])
        age = np.linspace(0, 1, len(track))[:, None]
        spread = (
            age**0.6 * self.model.reach * 0.75 + age * self._speed + np.sin(metres / 3)[:, None] * age * 0.7
        )
        for inner, outer, opacity in ((0.72, 1.0, 150), (-1.0, -0.72, 150), (-0.3, 0.3, 120)):
            a, b = (camera.flat(track + side * spread * share).tolist() for share in (inner, outer))
            for i in range(len(track) - 1):
                fading = round(opacity * (1 - i / (len(track) - 1)) ** 1.6)
                glaze(screen, (*WHITE, fading), [a[i], a[i + 1], b[i + 1], b[i]])


class Cars:
    """Each shuttles along one straight stretch of road, keeping to the left."""

    def __init__(self, chart: Chart) -> None:
        stretches = [pair for road in chart.lines("road") for pair in pairwise(road.outline)]
        ends = np.array([pair for pair in stretches if abs(pair[1] - pair[0]) > 150] * 2).reshape(-1, 2, 2)
        self._start, self._way = ends[:, 0], ends[:, 1] - ends[:, 0]
        self._length = np.hypot(*self._way.T)[:, None]
        self._phase = np.random.default_rng(4).uniform(0, 2, self._length.shape)

    def draw(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        lap = (self._phase + time * 9 / self._length) % 2
        ahead = self._way / self._length * np.sign(1 - lap)
        left = ahead[:, ::-1] * (1, -1)
        centres = self._start + self._way * (1 - np.abs(1 - lap)) + left * 2.2
        shown = np.flatnonzero(camera.sees(centres, centres))
        if len(shown):
            corners = centres[shown] + CAR[..., :1, None] * ahead[shown] + CAR[..., 1:, None] * left[shown]
            for car, (body, glass) in zip(
                shown, camera.flat(corners).transpose(2, 0, 1, 3).tolist(), strict=True
            ):
                pygame.draw.polygon(screen, FREIGHT[car % len(FREIGHT)], body)
                pygame.draw.polygon(screen, GLASS, glass)


class Props:
    def __init__(self, chart: Chart) -> None:
        self._boats = [Boat(item) for item in chart.level.find("boat")]
        self._cars = Cars(chart)
        self._turbines = [plan_of(item) for item in chart.buildings if style(item) == "turbine"]
        self._socks = [item.centre for item in chart.level.find("windsock")]

    def draw_vehicles(self, screen: pygame.Surface, camera: Camera, time: float) -> None:
        self._cars.draw(screen, camera, time)
        for boat in self._boats:
            boat.draw(screen, camera, time)

    def draw_vanes(self, screen: pygame.Surface, camera: Camera, time: float, wind: Vec2d) -> None:
        for plan in self._turbines:
            if camera.shows(camera.point(plan.centre), 300):
                for blade in range(3):
                    _blade(
                        screen,
                        camera,
                        plan.centre,
                        plan.height,
                        time * 1.3 + plan.seed + blade * math.tau / 3,
                    )
        for foot in self._socks:
            top = camera.point(foot, 6)
            if camera.shows(top, 100):
                stroke(screen, WHITE, camera.point(foot), top, camera.scale * 0.3)
                size = max(camera.scale, 2.5) * min(0.7 + abs(wind) / 7, 1.7)
                way = Vec2d(size, 0).rotated(wind.angle + 0.1 * math.sin(time * 5))
                for band in range(5):
                    width = max(camera.scale, 2.5) * (1.9 - band * 0.25)
                    stroke(
                        screen, WHITE if band % 2 else ORANGE, top + way * band, top + way * (band + 1), width
                    )


def _blade(screen: pygame.Surface, camera: Camera, mast: Vec2d, height: float, angle: float) -> None:
    shape = [Vec2d(x, y).rotated(angle) for x, y in ((0, 0.7), (4, 1.5), (BLADE, 0.2), (0, -0.7))]
    # The disc leans back, so that it shows from above.
    corners = np.array([(mast.x + p.x, mast.y + 2 - p.y * 0.55, height + p.y * 0.8) for p in shape])
    glaze(screen, SHADOW, camera.flat(corners[:, :2] + SHADOW_OFFSET * corners[:, 2:]).tolist())
    fill(screen, WHITE, camera.solid(corners).tolist())
