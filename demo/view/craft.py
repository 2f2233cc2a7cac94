"""Draws a model at any attitude, lit by the sun, and its shadow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame
from pymunk import Vec2d

from .models import DARK, Model, Spinner
from .paint import SHADOW, WHITE, YELLOW, Array, circle, sunlit

# Drawn this many times too large and then shrunk, which smooths every edge.
OVERSAMPLE = 2
OUTLINE = (20, 28, 40, 190)
_DISC = circle((0, 0), 1, 28)


@dataclass
class Attitude:
    heading: float
    bank: float = 0.0
    pitch: float = 0.0

    def matrix(self) -> Array:
        """Turns rows of model coordinates into the world's."""
        (ch, sh), (cb, sb), (cp, sp) = (
            (math.cos(a), math.sin(a)) for a in (self.heading, self.bank, self.pitch)
        )
        roll = np.array([[1, 0, 0], [0, cb, -sb], [0, sb, cb]])
        pitch = np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
        return np.asarray(roll @ pitch @ np.array([[ch, sh, 0], [-sh, ch, 0], [0, 0, 1]]))


Spin = tuple[float, float]
"""A spinner's angle, and its share of full speed."""


def draw_model(
    screen: pygame.Surface,
    model: Model,
    at: Vec2d,
    scale: float,
    attitude: Attitude,
    spins: Sequence[Spin] = (),
    brightness: float = 1.0,
    opacity: float = 1.0,
) -> None:
    sheet = _Sheet(model, at, scale, attitude)
    normals = model.normals @ sheet.matrix
    colours = sunlit(model.colours * brightness, normals)
    seen = (model.upright | (normals[:, 2] > 0)).tolist()
    for spinner, (angle, speed) in zip(model.spinners, spins, strict=False):
        sheet.polygon((*WHITE, round(speed * (34 if spinner.is_rotor else 130))), _disc(spinner))
        if spinner.is_rotor and speed > 0.3:
            for lag in (0, math.pi):
                trail = circle((0, 0), spinner.radius, 7, angle + lag, -0.9 * speed)
                sheet.polygon((*WHITE, round(speed * 70)), _about(spinner, np.vstack([trail, (0, 0)])))
    points = sheet.project(model.corners)
    for start, end in model.spans:
        pygame.draw.lines(sheet.surface, OUTLINE, True, points[start:end], 2 * OVERSAMPLE)
    for colour, (start, end), visible in zip(colours, model.spans, seen, strict=True):
        if visible:
            pygame.draw.polygon(sheet.surface, colour, points[start:end])
    for spinner, (angle, _) in zip(model.spinners, spins, strict=False):
        sheet.polygon(YELLOW, _blades(spinner, angle, 1.0))
        sheet.polygon(DARK, _blades(spinner, angle, 0.86))
    sheet.paste(screen, opacity)


def draw_shadow(
    screen: pygame.Surface,
    model: Model,
    at: Vec2d,
    scale: float,
    attitude: Attitude,
    spins: Sequence[Spin] = (),
) -> None:
    sheet = _Sheet(model, at, scale, attitude)
    dark = (*SHADOW[:3], 105)
    for spinner, (angle, speed) in zip(model.spinners, spins, strict=False):
        sheet.polygon((*SHADOW[:3], round(26 * speed)), _disc(spinner))
        sheet.polygon(dark, _blades(spinner, angle, 1.0))
    points = sheet.project(model.corners)
    for start, end in model.spans:
        pygame.draw.polygon(sheet.surface, dark, points[start:end])
    sheet.paste(screen, 1.0)


class _Sheet:
    """A clear, oversized surface with the model's origin in the middle."""

    def __init__(self, model: Model, at: Vec2d, scale: float, attitude: Attitude) -> None:
        half = math.ceil(model.reach * scale) + 1
        self.matrix = attitude.matrix()
        self.surface = pygame.Surface((2 * half * OVERSAMPLE,) * 2, pygame.SRCALPHA)
        self._corner = (math.floor(at.x) - half, math.floor(at.y) - half)
        self._middle = np.multiply(at - self._corner, OVERSAMPLE)
        self._flatten = self.matrix[:, :2] * (scale * OVERSAMPLE)

    def project(self, points: Array) -> list[list[float]]:
        return list((points @ self._flatten + self._middle).tolist())

    def polygon(self, colour: tuple[int, ...], points: Array) -> None:
        pygame.draw.polygon(self.surface, colour, self.project(points))

    def paste(self, screen: pygame.Surface, opacity: float) -> None:
        sprite = pygame.transform.smoothscale_by(self.surface, 1 / OVERSAMPLE)
        sprite.set_alpha(round(255 * opacity))
        screen.blit(sprite, self._corner)


def _about(spinner: Spinner, points: Array) -> Array:
    """Points in the plane of a spinner. A propeller's is tipped a little, or it could not be seen from above."""
    plane = ((1, 0, 0), (0, 1, 0)) if spinner.is_rotor else ((0, 1, 0), (0.2, 0, 1))
    return np.asarray(points @ np.array(plane) + spinner.hub)


def _disc(spinner: Spinner) -> Array:
    return _about(spinner, _DISC * spinner.radius)


def _blades(spinner: Spinner, angle: float, share: float) -> Array:
    tip, chord = Vec2d(spinner.radius * share, 0).rotated(angle), Vec2d(0, 0.13).rotated(angle)
    return _about(spinner, np.array([tip + chord, tip - chord, -tip - chord, -tip + chord]))
