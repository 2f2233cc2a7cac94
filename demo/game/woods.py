"""Plants the map's forests."""

import math
import random
from collections import defaultdict
from typing import NamedTuple

import esper
import numpy as np
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air

from .chart import Chart
from .geometry import box_round, contains

TREE_HEIGHT = 8.0
SPACING = 12.5
MOST_TREES = 6000
# Trees whose ground is within this many metres of one height share a body.
TERRACE = 2.0


class Tree(NamedTuple):
    position: Vec2d
    radius: float


class Woods:
    """The map's trees, as obstacles. `body in woods` tells whether a body is made of trees."""

    def __init__(self, chart: Chart) -> None:
        self.trees = plant(chart)
        feet = np.array([complex(*tree.position) for tree in self.trees])
        ground = chart.level.terrain.height_at(feet) if chart.level.terrain else np.zeros(len(feet))
        bodies: dict[float, pymunk.Body] = defaultdict(lambda: pymunk.Body(body_type=pymunk.Body.STATIC))
        # A body does not keep its shapes alive, and they only join the space at the first tick.
        self._trunks = [
            pymunk.Circle(bodies[round(height / TERRACE) * TERRACE], tree.radius / 2, tree.position)
            for tree, height in zip(self.trees, ground.tolist(), strict=True)
        ]
        self.entities = [
            esper.create_entity(air.RigidBody(body), air.Obstacle(height + TREE_HEIGHT))
            for height, body in bodies.items()
        ]
        self._bodies = set(bodies.values())

    def __contains__(self, body: object) -> bool:
        return body in self._bodies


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
