"""Trees, as sprites that carry their own shadows."""

import random
from functools import cache, lru_cache

import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import SHADOW, mix, noise

from ..game.woods import Tree
from .terrain import Terrain

LEAVES = [(52, 118, 66), (66, 134, 64), (44, 104, 72), (88, 146, 62), (56, 124, 76), (128, 152, 58)]
MOST_BUSHES = 6000
# A sprite's size and the place of its trunk, in radii of the crown.
WIDTH, HEIGHT, TRUNK = 2.7, 2.4, 1.05


class Trees:
    def __init__(self, trees: list[Tree]) -> None:
        self._positions = np.array([tree.position for tree in trees]).reshape(-1, 2)
        self._radii = np.array([tree.radius for tree in trees])
        self._kinds = np.random.default_rng(2).integers(len(LEAVES), size=len(trees))
        self._crown = float(self._radii.max(initial=0)) * 0.6

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        shown = np.flatnonzero(camera.sees(self._positions, self._positions, margin=14))
        radii = (self._radii[shown] * camera.scale_at(self._crown)).round().clip(1)
        corners = camera.flat(self._positions[shown], self._crown) - radii[:, None] * TRUNK
        sprites = map(_sprite, self._kinds[shown].tolist(), radii.tolist())
        screen.blits(list(zip(sprites, corners.tolist(), strict=True)), False)


def undergrowth(terrain: Terrain) -> list[Tree]:
    """Bushes in drifts over the grass. They are only there to show speed, and nothing hits them."""
    dice = np.random.default_rng(5)
    drifts = noise((terrain.inland.shape[0], terrain.inland.shape[1]), 90 / terrain.texel, 8)
    cells = np.argwhere(terrain.inland & (dice.random(drifts.shape) < 0.012 + drifts.clip(0) ** 2 * 0.2))
    cells = dice.permutation(cells)[:MOST_BUSHES]
    positions = (cells + dice.random(cells.shape)) * terrain.texel + terrain.origin
    return [Tree(Vec2d(x, y), dice.uniform(1.1, 2.5)) for x, y in positions.tolist()]


@lru_cache(maxsize=400)
def _sprite(kind: int, radius: float) -> pygame.Surface:
    master = _master(kind, 32 if radius < 16 else 96)
    sprite = pygame.transform.smoothscale(master, (radius * WIDTH, radius * HEIGHT))
    # Run-length encoding lets SDL skip the clear parts and copy the solid ones.
    sprite.set_alpha(255, pygame.RLEACCEL)
    return sprite


@cache
def _master(kind: int, radius: int) -> pygame.Surface:
    dice = random.Random(kind)
    sprite = pygame.Surface((radius * WIDTH, radius * HEIGHT), pygame.SRCALPHA)
    sprite.fill((*SHADOW[:3], 0))
    leaf = LEAVES[kind]
    clumps = [pygame.Vector2(dice.uniform(0.48, 0.6), 0).rotate(i * 51 + kind * 20) for i in range(7)]
    layers = [
        (SHADOW, (0.6, 0.3), 1.0),
        (mix(leaf, (12, 50, 56), 0.42), (0, 0), 1.0),
        (leaf, (-0.1, -0.07), 0.84),
        (mix(leaf, (190, 220, 110), 0.24), (-0.24, -0.15), 0.55),
        (mix(leaf, (214, 232, 130), 0.42), (-0.36, -0.22), 0.26),
    ]
    for color, offset, size in layers:
        for clump in (pygame.Vector2(), *clumps):
            centre = (clump * size + offset + (TRUNK, TRUNK)) * radius
            pygame.draw.circle(sprite, color, centre, radius * size * 0.42)
    return sprite
