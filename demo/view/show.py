"""Draws the air show's crowd, and the smoke that marks its leader."""

import random
from functools import cache

import numpy as np
import pygame

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import BLUE, INK, RED, WHITE, YELLOW, Array, Color, as_pairs, circle, fill

from ..game.flight import Flight
from ..game.gates import place

PEOPLE, TENTS = 260, 7
# Points of the track, which are a fifth of a second apart.
SMOKE_LENGTH = 26


def draw_crowd(screen: pygame.Surface, camera: Camera, time: float) -> None:
    area = place("Crowd")
    if not camera.sees_near(area.centre, abs(area.outline[0] - area.centre)):
        return
    positions, colors = _people()
    pixels, size = camera.flat(positions), max(2, round(1.8 * camera.scale))
    pixels[:, 1] -= np.sin(time * 7 + positions[:, 0] / 9) > 0.5  # A wave runs along them.
    for (x, y), color in zip(pixels.tolist(), colors, strict=True):
        screen.fill(color, (x, y, size, size))
    for tent, at in enumerate(camera.flat(np.linspace(area.outline[3], area.outline[2], TENTS)).tolist()):
        rim = circle(at, 8 * camera.scale, 8).tolist()
        fill(screen, WHITE, rim)
        for gore in range(0, 8, 2):
            pygame.draw.polygon(screen, (RED, BLUE)[tent % 2], [at, rim[gore], rim[gore + 1]])


@cache
def _people() -> tuple[Array, list[Color]]:
    """Thickest along the front."""
    dice, (corner, along, _, back) = random.Random(1), place("Crowd").outline
    spots = [
        corner + (along - corner) * dice.random() + (back - corner) * dice.random() ** 2 * 0.6
        for _ in range(PEOPLE)
    ]
    return np.array(spots), dice.choices([RED, WHITE, YELLOW, BLUE, INK], k=PEOPLE)


def draw_smoke(screen: pygame.Surface, camera: Camera, flight: Flight) -> None:
    """Red, white and blue, from the wing tips and the tail."""
    (x, y), angle, height = camera.pose
    track = np.array([*(point[:3] for point in flight.run.track[-SMOKE_LENGTH:-1]), [x, y, angle]])
    if len(track) > 1:
        noses = np.exp(1j * track[:, 2]) * camera.enlargement
        trails = track[:, 0] + 1j * track[:, 1] + noses * np.array([[-1 - 5j], [-5], [-1 + 5j]])
        pixels = camera.flat(as_pairs(trails), height - flight.world.chart.ground(camera.pose.position))
        for trail, color in zip(pixels.tolist(), (RED, WHITE, BLUE), strict=True):
            pygame.draw.lines(screen, color, False, trail, round(3 * camera.unit))
