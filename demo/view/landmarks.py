"""Small things that tell where one is: the rocks of a reef, and the heights of the summits."""

import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera, Canvas
from ecs_aircraft.kit.paint import INK, WHITE, circle, mix

from ..game.chart import Chart
from ..game.geometry import box_round, contains
from .coast import FOAM, WET_ROCK
from .ground import Mark, Marks

# Metres. A summit is the highest point of a square this wide and of the squares round it.
SUMMIT_SPACING = 110.0
LOWEST_SUMMIT = 12.0
WEED = (56, 158, 160)


class Reefs(Marks):
    """Rocks awash, each in a ring of foam. They are too low to hit."""

    def __init__(self, chart: Chart) -> None:
        dice, weed, foam, rocks = np.random.default_rng(7), [], [], []

        def is_clear(point: Vec2d) -> bool:
            return all(abs(point - land.centre) > 60 for land in chart.land) and chart.is_water(point)

        for reef in chart.areas("reef"):
            left, bottom, right, top = box_round(reef.outline)
            for x, y in dice.uniform((left, bottom), (right, top), (22, 2)).tolist():
                centre = Vec2d(x, y).interpolate_to(reef.centre, 0.25)
                if contains(reef.outline, Vec2d(x, y)) and is_clear(centre):
                    shape = circle((0, 0), 1.5 + dice.random() ** 2 * 6, 7) * dice.uniform(0.65, 1.2, (7, 1))
                    for x, y in dice.normal(centre, 9, (5, 2)).tolist():
                        frond = circle((0, 0), dice.uniform(1, 4), 8) * dice.uniform(0.6, 1.2, (8, 1))
                        weed.append(Mark(WEED, np.add(frond, (x, y)).tolist()))
                    foam.append(Mark(mix(FOAM, (84, 196, 196), 0.3), (shape * 1.5 + centre).tolist()))
                    rocks.append(Mark(WET_ROCK, (shape + centre).tolist()))
                    rocks.append(Mark((150, 142, 132), (shape * 0.6 + shape[4] * 0.25 + centre).tolist()))
        super().__init__(weed + foam + rocks)


class Summits:
    """Spot heights, as on a chart."""

    def __init__(self, chart: Chart) -> None:
        found = []
        if terrain := chart.level.terrain:
            step, heights = max(1, round(SUMMIT_SPACING / terrain.spacing)), terrain.heights
            starts = [np.arange(0, side, step) for side in heights.shape]
            tops = np.maximum.reduceat(np.maximum.reduceat(heights, starts[1], 1), starts[0], 0)
            around = np.lib.stride_tricks.sliding_window_view(np.pad(tops, 1), (3, 3)).max(axis=(2, 3))
            for row, column in np.argwhere((tops == around) & (tops > LOWEST_SUMMIT)) * step:
                square = heights[row : row + step, column : column + step]
                down, across = np.argwhere(square == square.max())[0]
                place = np.multiply((column + across, row + down), terrain.spacing) + terrain.origin
                found.append((*place, square.max()))
        self._summits = np.array(found).reshape(-1, 3)

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        places, canvas = self._summits[:, :2], Canvas(screen)
        for *place, height in self._summits[camera.sees(places, places, 40)].tolist():
            x, y = camera.to_screen(place) / canvas.unit
            canvas.polygon(INK, [(x, y - 5), (x + 5, y + 4), (x - 5, y + 4)])
            for color, shift in (INK, 1), (WHITE, 0):
                canvas.text(f"{height:.0f} m", (x + 9 + shift, y + shift), 14, color)
