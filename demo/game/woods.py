"""Plants the map's forests."""

import math
import random
from typing import NamedTuple

from pymunk import Vec2d

from .chart import Chart
from .geometry import box_round, contains

TREE_HEIGHT = 8.0
SPACING = 12.5
MOST_TREES = 6000


class Tree(NamedTuple):
    position: Vec2d
    radius: float


def plant(chart: Chart) -> list[Tree]:
    """The same trees every time, thinner on a map with very large forests."""
    forests = [(item.outline, box_round(item.outline)) for item in chart.areas("forest")]
    spacing = max(SPACING, math.sqrt(sum(box.area() for _, box in forests) / MOST_TREES))
    dice = random.Random(1)
    trees = []
    for outline, box in forests:
        for row in range(int((box.top - box.bottom) / spacing) + 1):
            for column in range(int((box.right - box.left) / spacing) + 1):
                cell = Vec2d(column + row % 2 / 2 + dice.uniform(-0.3, 0.3), row + dice.uniform(0.2, 0.8))
                position = cell * spacing + (box.left, box.bottom)
                if dice.random() < 0.88 and contains(outline, position):
                    trees.append(Tree(position, dice.uniform(4.6, 7.6)))
    return trees
