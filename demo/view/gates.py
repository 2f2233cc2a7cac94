"""Draws the solid parts of gates: pylons, a bridge, and wires between masts."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import INK, RED, SHADOW, SHADOW_OFFSET, WHITE, YELLOW, Array, fill, glaze, stroke

from ..game.gates import DECK_WIDTH, POST_RADIUS, Gate

STEEL, ROAD, MARKER = (196, 72, 54), (78, 84, 94), (255, 130, 40)
STONE, SHADED_STONE = (188, 180, 164), (140, 136, 128)
# Metres: the rise of the bridge's trusses, which are only for show, and the reach of a mast's arms.
TRUSS, ARM = 3.0, 7.0
BAYS = 14


def draw_gates(screen: pygame.Surface, camera: Camera, gates: Sequence[Gate], overhead: bool) -> None:
    """With `overhead`, only the spans that are above the camera's subject; without, all the rest."""
    for gate in gates:
        if not gate.ends or (overhead and not gate.span) or not camera.sees_near(gate.centre, gate.radius):
            continue
        if not overhead:
            _draw_shadow(screen, camera, gate)
            draw_post = {"pylons": _pylon, "bridge": _pier, "wires": _mast}[gate.style]
            for end in gate.ends:
                if camera.sees_near(end, 20):
                    draw_post(screen, camera, gate, np.array(end))
        if gate.span and overhead == (camera.pose.height < gate.ground + gate.span):
            (_deck if gate.style == "bridge" else _wires)(screen, camera, gate)


@cache
def line_of(gate: Gate, points: int, aside: float = 0.0) -> Array:
    """Evenly spaced points from one post to the other, so many metres to the side."""
    return np.linspace(gate.ends[0], gate.ends[1], points) + _across(gate) * aside


@cache
def _across(gate: Gate) -> Array:
    return np.array((gate.ends[1] - gate.ends[0]).perpendicular_normal())


@cache
def _strip(gate: Gate, width: float) -> Array:
    return np.concatenate([line_of(gate, 2, width / 2), line_of(gate, 2, -width / 2)[::-1]])


def _draw_shadow(screen: pygame.Surface, camera: Camera, gate: Gate) -> None:
    side = np.array([-0.6, 0.8]) * POST_RADIUS
    for foot in gate.ends:
        glaze(screen, SHADOW, camera.flat(np.array([side, -side, SHADOW_OFFSET * gate.tall]) + foot).tolist())
    if gate.span:
        strip = _strip(gate, DECK_WIDTH if gate.style == "bridge" else 1.6) + SHADOW_OFFSET * gate.span
        glaze(screen, SHADOW, camera.flat(strip).tolist())


def _pylon(screen: pygame.Surface, camera: Camera, gate: Gate, foot: Array) -> None:
    base, top = (Vec2d(*camera.flat(foot, above).tolist()) for above in (0, gate.tall))
    levels = [base.interpolate_to(top, band / 4) for band in range(5)]
    for band, (low, high) in enumerate(pairwise(levels)):
        color, radius = RED if band % 2 else WHITE, POST_RADIUS * (1.5 - band / 6) * camera.scale
        pygame.draw.circle(screen, color, low, radius)
        stroke(screen, color, low, high, 2 * radius)
    pygame.draw.circle(screen, YELLOW, levels[-1], radius * 1.2)


def _pier(screen: pygame.Surface, camera: Camera, gate: Gate, foot: Array) -> None:
    radius = DECK_WIDTH * 0.7 * camera.scale
    base, top = camera.flat(foot).tolist(), camera.flat(foot, gate.tall).tolist()
    pygame.draw.circle(screen, SHADED_STONE, base, radius)
    stroke(screen, SHADED_STONE, base, top, 2 * radius)
    pygame.draw.circle(screen, STONE, top, radius)


def _deck(screen: pygame.Surface, camera: Camera, gate: Gate) -> None:
    width = round(2 * camera.unit)
    for color, above in (INK, gate.span), (ROAD, gate.tall):
        fill(screen, color, camera.flat(_strip(gate, DECK_WIDTH), above).tolist())
    for start, end in camera.flat(line_of(gate, 2 * BAYS), gate.tall).reshape(-1, 2, 2).tolist():
        pygame.draw.aaline(screen, WHITE, start, end)
    for side in (-DECK_WIDTH / 2, DECK_WIDTH / 2):
        zigzag = camera.flat(line_of(gate, 2 * BAYS + 1, side), gate.tall)
        zigzag[1::2] = camera.flat(line_of(gate, 2 * BAYS + 1, side * 1.4), gate.tall + TRUSS)[1::2]
        truss = zigzag.tolist()
        pygame.draw.lines(screen, STEEL, False, truss, width)
        stroke(screen, STEEL, truss[0], truss[-1], 1.7 * width)
        stroke(screen, STEEL, truss[1], truss[-2], 1.5 * width)


def _mast(screen: pygame.Surface, camera: Camera, gate: Gate, foot: Array) -> None:
    left, top, right = camera.flat(foot + np.outer([-1.3, 0, 1.3], _across(gate) * ARM), gate.tall).tolist()
    for leg in camera.flat(foot + np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) * ARM * 0.7).tolist():
        pygame.draw.line(screen, WHITE, leg, top, round(2 * camera.unit))
    stroke(screen, RED, left, right, 5 * camera.unit)


def _wires(screen: pygame.Surface, camera: Camera, gate: Gate) -> None:
    for side in (-1, 0, 1):
        points = camera.flat(line_of(gate, 9, ARM * side), gate.tall).tolist()
        pygame.draw.aaline(screen, INK, points[0], points[-1])
        for point in points[1 + abs(side) : -1 : 2]:
            pygame.draw.circle(screen, MARKER, point, 4 * camera.unit)
