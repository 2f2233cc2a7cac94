"""A chart of where a flight went, with its height below."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Canvas
from ecs_aircraft.kit.paint import GREEN, GREY, INK, RED, WHITE, YELLOW, Color, mix

from ..game.chart import Chart
from ..game.geometry import box_round, size_of
from ..replay import TrackPoint

WIDTH, MAP_HEIGHT, PROFILE_HEIGHT, PADDING = 440, 300, 56, 12
HEIGHT = MAP_HEIGHT + PROFILE_HEIGHT + 44
SEA, LAND, SAND, ROOF = (26, 78, 118), (84, 134, 84), (206, 194, 150), (196, 190, 180)
# The least that the chart shows from top to bottom, m.
CLOSEST = 500.0
# It is painted this many times too large and then shrunk, for smooth lines.
OVERSAMPLE = 2


class TrackCard:
    """Call it with a canvas to draw it at the right."""

    def __init__(self, chart: Chart, track: Sequence[TrackPoint], went_well: bool) -> None:
        self._chart, self._track, self._end_color = chart, list(track), GREEN if went_well else RED
        self._metres = sum(abs(b.position - a.position) for a, b in pairwise(track))
        self._highest = max((point.height for point in track), default=0.0)
        self._picture: tuple[float, pygame.Surface] | None = None

    def __call__(self, canvas: Canvas) -> None:
        if len(self._track) < 2:
            return
        if not self._picture or self._picture[0] != canvas.unit:
            self._picture = canvas.unit, self._paint(canvas.unit)
        left, top = canvas.width - WIDTH - PADDING - 28, canvas.height - HEIGHT - PADDING - 28
        canvas.panel(left - PADDING, top - PADDING, WIDTH + 2 * PADDING, HEIGHT + 2 * PADDING)
        canvas.blit(self._picture[1], (left, top))
        y = top + MAP_HEIGHT + 22
        canvas.text(f"Height, up to {self._highest:.0f} m", (left, y), 13, GREY)
        canvas.text(f"{self._metres / 1000:.1f} km flown", (left + WIDTH, y), 13, GREY, 1)

    def _paint(self, unit: float) -> pygame.Surface:
        scale = unit * OVERSAMPLE
        sheet = pygame.Surface((round(WIDTH * scale), round(HEIGHT * scale)), pygame.SRCALPHA, 32)
        self._paint_map(sheet.subsurface(0, 0, sheet.get_width(), round(MAP_HEIGHT * scale)), scale)
        height = round(PROFILE_HEIGHT * scale)
        self._paint_profile(
            sheet.subsurface(0, sheet.get_height() - height, sheet.get_width(), height), scale
        )
        return pygame.transform.smoothscale_by(sheet, 1 / OVERSAMPLE)

    def _paint_map(self, sheet: pygame.Surface, scale: float) -> None:
        chart, places = self._chart, [point.position for point in self._track]
        box = box_round(places)
        span = size_of(box) * 1.2
        zoom = scale * min(WIDTH / max(span.x, 1), MAP_HEIGHT / max(span.y, CLOSEST))

        def pixels(points: Sequence[Vec2d]) -> list[list[float]]:
            found: list[list[float]] = (
                (np.array(points) - box.center()) * zoom + sheet.get_rect().center
            ).tolist()
            return found

        sheet.fill(SEA if chart.land else LAND)
        for island in chart.land:
            pygame.draw.polygon(sheet, LAND, pixels(island.outline))
            pygame.draw.polygon(sheet, SAND, pixels(island.outline), round(1.5 * scale))
        for kind, color in (("water", SEA), ("runway", (58, 64, 74)), ("building", ROOF)):
            for item in chart.areas(kind):
                pygame.draw.polygon(sheet, color, pixels(item.outline))
        line = pixels(places)
        for color, width in ((INK, 4.5), (YELLOW, 2.5)):
            pygame.draw.lines(sheet, color, False, line, round(width * scale))
        _dot(sheet, WHITE, line[0], scale)
        _dot(sheet, self._end_color, line[-1], scale)

    def _paint_profile(self, sheet: pygame.Surface, scale: float) -> None:
        (width, height), heights = sheet.get_size(), np.array([point.height for point in self._track])
        ys = (height - 2 * scale) - heights / max(heights.max(), 10) * (height - 4 * scale)
        line = np.column_stack([np.linspace(0, width, len(ys)), ys]).tolist()
        pygame.draw.polygon(sheet, mix(INK, YELLOW, 0.25), [(0, height), *line, (width, height)])
        pygame.draw.lines(sheet, YELLOW, False, line, round(2 * scale))


def _dot(sheet: pygame.Surface, color: Color, at: Sequence[float], scale: float) -> None:
    pygame.draw.circle(sheet, INK, at, 7 * scale)
    pygame.draw.circle(sheet, color, at, 5 * scale)
