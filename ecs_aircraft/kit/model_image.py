"""Draws a model at any attitude, lit by the sun, and its shadow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame
from pymunk import Vec2d

from .models import DARK, Model
from .paint import SHADOW, WHITE, YELLOW, Array, circle, sunlit

# Drawn this many times too large and then shrunk, which smooths every edge.
OVERSAMPLE = 2
OUTLINE = (20, 28, 40, 190)


@dataclass
class Attitude:
    """Radians on the screen: heading clockwise from the right, bank to the right, and pitch nose up."""

    heading: float
    bank: float = 0.0
    pitch: float = 0.0

    def matrix(self) -> Array:
        """Turns rows of model coordinates into the world's."""
        ch, sh = math.cos(self.heading), math.sin(self.heading)
        cb, sb = math.cos(self.bank), math.sin(self.bank)
        cp, sp = math.cos(self.pitch), math.sin(self.pitch)
        tilt = np.array([[cp, 0, sp], [sb * sp, cb, -sb * cp], [-cb * sp, sb, cb * cp]])
        return np.asarray(tilt @ np.array([[ch, sh, 0], [-sh, ch, 0], [0, 0, 1]]))


Spin = tuple[float, float]
"""A spinner's angle, and its share of full speed."""


class ModelImage:
    """A model as it is seen at one moment: at a pixel, at `scale` pixels to a metre, with a `Spin` for each spinner."""

    def __init__(
        self,
        model: Model,
        at: Vec2d,
        scale: float,
        attitude: Attitude,
        spins: Sequence[Spin],
        brightness: float = 1.0,
        blades: bool = True,
    ) -> None:
        matrix = attitude.matrix()
        extent = model.extent @ matrix[:, :2] * scale + at
        corner = np.floor(extent.min(axis=0)) - 2
        size = np.ceil(extent.max(axis=0)) + 2 - corner
        sheet = pygame.Surface((size * OVERSAMPLE).tolist(), pygame.SRCALPHA)
        self._origin, self._corner = at, Vec2d(*corner.tolist())
        middle, flatten = np.subtract(at, corner) * OVERSAMPLE, matrix[:, :2] * (scale * OVERSAMPLE)

        def paint(color: tuple[int, ...], corners: Array) -> None:
            pygame.draw.polygon(sheet, color, (corners @ flatten + middle).tolist())

        for spinner, (angle, speed) in zip(model.spinners, spins, strict=True):
            paint((*WHITE, round(speed * (34 if spinner.is_rotor else 130))), spinner.disc)
            if spinner.is_rotor and speed > 0.3 and blades:
                trail = circle((0, 0), 1, 7, angle, -0.9 * speed)
                paint((*WHITE, round(speed * 70)), spinner.place(np.vstack([trail, -trail[::-1]])))
        normals = model.normals @ matrix
        colors, seen = sunlit(model.colors * brightness, normals), model.upright | (normals[:, 2] > 0)
        points = (model.corners @ flatten + middle).tolist()
        panels = [(colors[i], points[slice(*model.spans[i])]) for i in np.flatnonzero(seen).tolist()]
        for _, corners in panels:
            pygame.draw.lines(sheet, OUTLINE, True, corners, 2 * OVERSAMPLE)
        for color, corners in panels:
            pygame.draw.polygon(sheet, color, corners)
        for spinner, (angle, _) in zip(model.spinners, spins if blades else (), strict=False):
            tips = circle((0, 0), 1, spinner.blades, angle)
            hub = (np.array(spinner.hub) @ flatten + middle).tolist()
            for color, reach in ((YELLOW, 1), (DARK, 0.86)):
                for tip in (spinner.place(tips * reach) @ flatten + middle).tolist():
                    pygame.draw.line(sheet, color, hub, tip, round(scale * 0.3 * OVERSAMPLE))
        self._image = pygame.transform.smoothscale(sheet, size.tolist())

    def move_to(self, at: Vec2d) -> None:
        """Have it drawn at another pixel."""
        self._origin, self._corner = at, self._corner + at - self._origin

    def draw(self, screen: pygame.Surface, opacity: float = 1.0) -> None:
        """Draw it where it was made for."""
        self._image.set_alpha(round(255 * opacity))
        screen.blit(self._image, (round(self._corner.x), round(self._corner.y)))

    def draw_shadow(self, screen: pygame.Surface, at: Vec2d, size: float) -> None:
        """Draw its shadow at another pixel, so many times as large."""
        shadow = pygame.transform.scale_by(self._image, size)
        tint = shadow.copy()
        tint.fill((*SHADOW[:3], 100))
        shadow.blit(tint, (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
        screen.blit(shadow, at + (self._corner - self._origin) * size)
