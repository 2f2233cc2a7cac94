"""A list of choices down the left of the screen, worked by keys, gamepad or mouse."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from ecs_aircraft.kit import Canvas
from ecs_aircraft.kit.paint import GREY, INK, WHITE, YELLOW

from .medals import draw_medal

LEFT, WIDTH, ROW = 64, 380, 46
RIGHT = LEFT + WIDTH - 16
SLIDER = 150


@dataclass
class Item:
    label: str
    choose: Callable[[], object] | None = None
    adjust: Callable[[int], None] | None = None
    """Takes −1 for left and 1 for right."""
    value: Callable[[], bool | float] | None = None
    """Shown as a switch or a slider."""
    medal: int | None = None
    card: Callable[[Canvas], None] | None = None
    """Draws more about it, while it is selected."""


@dataclass
class Menu:
    title: str
    items: list[Item]
    header: Callable[[Canvas, float], None] | None = None
    """Draws in the `header_height` under the title, from the given y."""
    header_height: float = 0.0
    closable: bool = True
    index: int = 0
    _top: float = 0.0

    def act(self, action: str) -> bool:
        """Returns whether the action means anything to a menu."""
        item = self.items[self.index]
        if action in ("menu_up", "menu_down"):
            self.index = (self.index + (1 if action == "menu_down" else -1)) % len(self.items)
        elif action in ("menu_left", "menu_right") and item.adjust:
            item.adjust(1 if action == "menu_right" else -1)
        elif action == "accept" and item.choose:
            item.choose()
        else:
            return False
        return True

    def point(self, x: float, y: float) -> str | None:
        """Select what the mouse is over, and return what a click there asks for."""
        row = int((y - self._top) // ROW)
        if not (LEFT <= x <= LEFT + WIDTH and 0 <= row < len(self.items)):
            return None
        self.index = row
        item = self.items[row]
        if item.choose or not item.value:
            return "accept"
        return "menu_right" if x > _knob(item.value()) else "menu_left"

    def draw(self, canvas: Canvas, footnote: str = "") -> None:
        canvas.blit(_backdrop(round((LEFT + WIDTH + 56) * canvas.unit), canvas.screen.get_height()), (0, 0))
        heading = 70 if self.title else 0
        top = (canvas.height - heading - self.header_height - ROW * len(self.items)) / 2 - 16
        canvas.text(self.title, (LEFT, top + 24), 38)
        if self.header:
            self.header(canvas, top + heading)
        self._top = top + heading + self.header_height
        for row, item in enumerate(self.items):
            _draw_item(canvas, item, self._top + ROW * row, row == self.index)
        if card := self.items[self.index].card:
            card(canvas)
        back = "     [cancel] Back" * self.closable
        canvas.text(
            f"[menu_up][menu_down] Move     [accept] Choose{back}", (LEFT, canvas.height - 40), 14, GREY
        )
        if footnote:
            canvas.paragraph(footnote, (LEFT, 24), WIDTH, 13, YELLOW)


def _knob(value: float) -> float:
    return RIGHT - SLIDER * (1 - value)


def _draw_item(canvas: Canvas, item: Item, top: float, selected: bool) -> None:
    middle, color = top + ROW / 2, INK if selected else WHITE
    if selected:
        canvas.panel(LEFT - 16, top + 2, WIDTH + 16, ROW - 4, YELLOW)
    canvas.text(item.label, (LEFT, middle + 1), 21, color)
    if item.medal is not None:
        canvas.disc(INK, (RIGHT - 10, middle), 15)
        draw_medal(canvas, item.medal, (RIGHT - 10, middle), 13)
    value = item.value() if item.value else None
    if isinstance(value, bool):
        canvas.text("On" if value else "Off", (RIGHT, middle + 1), 19, color, 1)
    elif value is not None:
        canvas.bar(RIGHT - SLIDER, middle - 4, SLIDER, 8, value, WHITE)
        canvas.disc(color, (_knob(value), middle), 8)


@lru_cache(maxsize=1)
def _backdrop(width: int, height: int) -> pygame.Surface:
    image = pygame.Surface((width, height), pygame.SRCALPHA)
    image.fill(INK)
    pygame.surfarray.pixels_alpha(image)[:] = np.linspace(238, 205, width)[:, None]
    return image
