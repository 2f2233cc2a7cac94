"""Shows the edge of play: a striped boom on the map, and a warning at the side of the screen before it is in view."""

import math

import pygame
from pymunk import BB, Vec2d

from ecs_aircraft.kit import Camera, Canvas
from ecs_aircraft.kit.paint import RED, WHITE

STRIPE_METRES = 24.0
# The warning comes this long before the edge would be reached.
WARNING_SECONDS = 10.0
BEYOND = (170, 150, 170)
# Pixels from the middle of the screen to the warning's label, which keep it clear of the instruments.
LABEL_REACH = Vec2d(520, 170)


def draw_edge(screen: pygame.Surface, camera: Camera, bounds: BB, velocity: Vec2d | None) -> None:
    """`velocity` is the player's. With None there is no warning."""
    low, high = camera.to_screen(bounds[:2]), camera.to_screen(bounds[2:])
    for axis, sign, metres, pixel in (
        (0, -1, bounds.left, low.x),
        (0, 1, bounds.right, high.x),
        (1, -1, bounds.bottom, low.y),
        (1, 1, bounds.top, high.y),
    ):
        distance = (metres - camera.pose.position[axis]) * sign
        is_nearing = velocity is not None and 0 < distance < velocity[axis] * sign * WARNING_SECONDS
        if 0 <= pixel <= camera.size[axis]:
            _darken_beyond(screen, axis, sign, pixel)
        elif is_nearing:
            pixel = camera.size[axis] * (sign > 0) - sign * 3 * camera.unit
        else:
            continue
        _draw_boom(screen, camera, axis, pixel, low[1 - axis], high[1 - axis])
        if is_nearing:
            canvas, way = Canvas(screen), Vec2d(sign, 0) if axis == 0 else Vec2d(0, sign)
            at = Vec2d(canvas.width, canvas.height) / 2 + way * LABEL_REACH[axis]
            canvas.label(f"Edge of the map: {round(distance, -1):.0f} m", at, 15, WHITE, (176, 44, 40))


def _band(axis: int, across: tuple[float, float], along: tuple[float, float]) -> pygame.Rect:
    (left, right), (top, bottom) = (along, across) if axis else (across, along)
    return pygame.Rect(left, top, math.ceil(right - left), math.ceil(bottom - top))


def _darken_beyond(screen: pygame.Surface, axis: int, sign: int, pixel: float) -> None:
    size = screen.get_size()
    area = _band(axis, (pixel, size[axis]) if sign > 0 else (0, pixel), (0, size[1 - axis]))
    # Blitting a tint is several times quicker than filling with one.
    tint = pygame.Surface(area.size, 0, screen)
    tint.fill(BEYOND)
    screen.blit(tint, area, special_flags=pygame.BLEND_RGB_MULT)


def _draw_boom(
    screen: pygame.Surface, camera: Camera, axis: int, pixel: float, start: float, end: float
) -> None:
    length, half = STRIPE_METRES * camera.scale, 3 * camera.unit
    last = (min(end, camera.size[1 - axis]) - start) / length
    for index in range(int(max(-start, 0) / length), math.ceil(last)):
        along = start + index * length, min(start + (index + 1) * length, end)
        stripe = _band(axis, (pixel - half, pixel + half), along)
        screen.fill(WHITE if index % 2 else RED, stripe.clip(screen.get_rect()))
