"""Draws the solid parts of gates: pylons, a bridge, and wires between masts."""

from collections.abc import Sequence

import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import INK, RED, SHADOW, SHADOW_OFFSET, WHITE, YELLOW, fill, glaze, stroke

from ..game.gates import DECK_WIDTH, POST_RADIUS, Gate

STEEL, ROAD, STONE, MARKER = (196, 72, 54), (78, 84, 94), (188, 180, 164), (255, 130, 40)
SUN = Vec2d(*SHADOW_OFFSET)
# Metres: the rise of the bridge's arches, which are only for show, and the reach of a mast's arms.
ARCH, ARM = 3.0, 7.0


def draw_gates(screen: pygame.Surface, camera: Camera, gates: Sequence[Gate], overhead: bool) -> None:
    """With `overhead`, only the spans that are above the camera's subject; without, all the rest."""
    for gate in gates:
        if not gate.ends or not camera.sees_near(gate.centre, gate.radius + 100):
            continue
        if not overhead:
            _draw_shadow(screen, camera, gate)
            for end in gate.ends:
                {"pylons": _pylon, "bridge": _pier, "wires": _mast}[gate.style](screen, camera, gate, end)
        if gate.span and overhead == (camera.pose.height < gate.ground + gate.span):
            (_deck if gate.style == "bridge" else _wires)(screen, camera, gate)


def _across(gate: Gate) -> Vec2d:
    """A metre at right angles to the line between its posts."""
    return (gate.ends[1] - gate.ends[0]).perpendicular_normal()


def _draw_shadow(screen: pygame.Surface, camera: Camera, gate: Gate) -> None:
    side = SUN.perpendicular_normal() * POST_RADIUS
    for foot in gate.ends:
        glaze(
            screen,
            SHADOW,
            [camera.to_screen(p) for p in (foot + side, foot - side, foot + SUN * (gate.top - gate.ground))],
        )
    if gate.span:
        a, b = (end + SUN * gate.span for end in gate.ends)
        half = _across(gate) * (DECK_WIDTH / 2 if gate.style == "bridge" else 0.8)
        glaze(screen, SHADOW, [camera.to_screen(p) for p in (a + half, b + half, b - half, a - half)])


def _pylon(screen: pygame.Surface, camera: Camera, gate: Gate, foot: Vec2d) -> None:
    for band in range(4):
        low, high = (gate.ground + gate.high * level / 4 for level in (band, band + 1))
        color, radius = (
            RED if band % 2 else WHITE,
            POST_RADIUS * (1.5 - band / 6) * camera.scale_at(low - gate.ground),
        )
        pygame.draw.circle(screen, color, camera.to_screen(foot, low), radius)
        stroke(screen, color, camera.to_screen(foot, low), camera.to_screen(foot, high), 2 * radius)
    pygame.draw.circle(screen, YELLOW, camera.to_screen(foot, gate.top), radius * 1.2)


def _pier(screen: pygame.Surface, camera: Camera, gate: Gate, foot: Vec2d) -> None:
    radius = DECK_WIDTH * 0.7 * camera.scale
    base, top = camera.to_screen(foot), camera.to_screen(foot, gate.top)
    pygame.draw.circle(screen, (140, 136, 128), base, radius)
    stroke(screen, (140, 136, 128), base, top, 2 * radius)
    pygame.draw.circle(screen, STONE, top, radius)


def _deck(screen: pygame.Surface, camera: Camera, gate: Gate) -> None:
    (a, b), half = gate.ends, _across(gate) * DECK_WIDTH / 2

    def at(share: float, side: float, rise: float = 0.0) -> Vec2d:
        return camera.to_screen(a.interpolate_to(b, share) + half * side, gate.top + rise)

    for color, rise in (INK, -gate.depth), (ROAD, 0.0):
        fill(screen, color, [at(0, 1, rise), at(1, 1, rise), at(1, -1, rise), at(0, -1, rise)])
    bays = 14
    for bay in range(bays):
        stroke(screen, WHITE, at((bay + 0.25) / bays, 0), at((bay + 0.75) / bays, 0), 1.5 * camera.unit)
    for side in (-1, 1):
        truss = [at(i / bays / 2, side * (1 + 0.3 * (i % 2)), ARCH * (i % 2)) for i in range(2 * bays + 1)]
        pygame.draw.lines(screen, STEEL, False, truss, round(2 * camera.unit))
        stroke(screen, STEEL, truss[0], truss[-1], 3.5 * camera.unit)
        stroke(screen, STEEL, truss[1], truss[-2], 3 * camera.unit)


def _mast(screen: pygame.Surface, camera: Camera, gate: Gate, foot: Vec2d) -> None:
    top, arm = camera.to_screen(foot, gate.top), _across(gate) * ARM
    for leg in (arm, arm.perpendicular(), -arm, -arm.perpendicular()):
        stroke(screen, WHITE, camera.to_screen(foot + leg), top, 2 * camera.unit)
    left, right = (camera.to_screen(foot + arm * side, gate.top) for side in (-1.3, 1.3))
    stroke(screen, RED, left, right, 5 * camera.unit)


def _wires(screen: pygame.Surface, camera: Camera, gate: Gate) -> None:
    for side in (-1, 0, 1):
        a, b = (end + _across(gate) * ARM * side for end in gate.ends)
        points = [camera.to_screen(a.interpolate_to(b, i / 8), gate.top) for i in range(9)]
        pygame.draw.lines(screen, INK, False, points, round(2 * camera.unit))
        for point in points[1 + abs(side) : -1 : 2]:
            pygame.draw.circle(screen, MARKER, point, 4 * camera.unit)
