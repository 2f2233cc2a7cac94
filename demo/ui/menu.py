"""A list of choices down the left of the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from ecs_aircraft.kit import Canvas
from ecs_aircraft.kit.paint import GREY, INK, WHITE, YELLOW, clamp

from .medals import draw_medal

LEFT, WIDTH, ROW = 64, 380, 46
RIGHT = LEFT + WIDTH - 16
SLIDER, KNOB = 150, 8
# The height that is kept clear above and below the list, in all.
MARGINS = 130


@dataclass
class Item:
    label: str
    choose: Callable[[], object] | None = None
    value: Callable[[], bool | float | str] | None = None
    """Shown as a switch, a slider or text."""
    slide: Callable[[float], None] | None = None
    """Sets a slider, from 0 to 1."""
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
    card: Callable[[Canvas], None] | None = None
    """Draws beside the list, for any item that has no card of its own."""
    take_key: Callable[[str], None] | None = None
    """While it is set, it gets the name of the next key, and the list is not worked."""
    _top: float = 0.0
    _row: float = ROW

    @property
    def item(self) -> Item:
        return self.items[self.index]

    def act(self, action: str) -> bool:
        """Returns whether the action means anything to a menu."""
        item, sideways = self.item, {"menu_left": -1, "menu_right": 1}.get(action)
        value = item.value() if item.value else None
        if action in ("menu_up", "menu_down"):
            self.index = (self.index + (1 if action == "menu_down" else -1)) % len(self.items)
        elif sideways and item.slide and isinstance(value, int | float):
            item.slide(clamp(round(value + sideways / 10, 2), 0, 1))
        elif item.choose and (action == "accept" or (sideways and isinstance(value, bool))):
            item.choose()
        else:
            return False
        return True

    def point(self, x: float, y: float) -> bool:
        """Select what the mouse is over. Returns whether a click there would work it."""
        row = int((y - self._top) // self._row)
        if not (LEFT - 16 <= x <= LEFT + WIDTH and 0 <= row < len(self.items)):
            return False
        self.index = row
        return not self.item.slide or x >= RIGHT - SLIDER - 2 * KNOB

    def drag(self, x: float) -> None:
        """Put the selected slider's knob at the mouse."""
        if self.item.slide:
            self.item.slide(round(clamp(1 - (RIGHT - x) / SLIDER, 0, 1), 2))

    def middle_of(self, index: int) -> float:
        """The y of an item, as it was last drawn."""
        return self._top + self._row * (index + 0.5)

    def draw(self, canvas: Canvas, footnote: str = "") -> None:
        canvas.blit(_backdrop(round((LEFT + WIDTH + 56) * canvas.unit), canvas.screen.get_height()), (0, 0))
        heading = 70 if self.title else 0
        room = canvas.height - heading - self.header_height
        self._row = min(ROW, (room - MARGINS) // len(self.items))
        top = (room - self._row * len(self.items)) / 2 - 16
        canvas.text(self.title, (LEFT, top + 24), min(38, 38 * WIDTH // canvas.measure(self.title, 38)))
        if self.header:
            self.header(canvas, top + heading)
        self._top = top + heading + self.header_height
        for index, item in enumerate(self.items):
            _draw_item(canvas, item, self.middle_of(index), self._row, index == self.index)
        if card := self.item.card or self.card:
            card(canvas)
        work = "[menu_left][menu_right] Adjust" if self.item.slide else "[accept] Choose"
        hints = f"[menu_up][menu_down] Move     {work}" + "     [cancel] Back" * self.closable
        canvas.text("[cancel] Cancel" if self.take_key else hints, (LEFT, canvas.height - 40), 14, GREY)
        if footnote:
            left = LEFT + WIDTH + 96
            canvas.panel(left, 16, canvas.width - left - 40, 84)
            canvas.paragraph(footnote, (left + 18, 38), canvas.width - left - 76, 14, YELLOW)


def _draw_item(canvas: Canvas, item: Item, middle: float, height: float, selected: bool) -> None:
    color, size = INK if selected else WHITE, min(21, height * 0.54)
    if selected:
        canvas.panel(LEFT - 16, middle - height / 2 + 2, WIDTH + 16, height - 4, YELLOW)
    canvas.text(item.label, (LEFT, middle + 1), size, color)
    if item.medal is not None:
        canvas.disc(INK, (RIGHT - 10, middle), 15)
        draw_medal(canvas, item.medal, (RIGHT - 10, middle), 13)
    value = item.value() if item.value else None
    if isinstance(value, bool):
        value = "On" if value else "Off"
    if isinstance(value, str):
        canvas.text(value, (RIGHT, middle + 1), size - 2, color, 1)
    elif value is not None:
        canvas.bar(RIGHT - SLIDER, middle - 4, SLIDER, 8, value, WHITE)
        canvas.disc(color, (RIGHT - SLIDER * (1 - value), middle), KNOB)


@lru_cache(maxsize=1)
def _backdrop(width: int, height: int) -> pygame.Surface:
    image = pygame.Surface((width, height), pygame.SRCALPHA, 32)
    image.fill(INK)
    pygame.surfarray.pixels_alpha(image)[:] = np.linspace(238, 205, width)[:, None]
    return image
