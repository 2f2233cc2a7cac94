"""A list of choices down the left of the screen."""

from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
import pygame

from ..hud.canvas import Canvas, Point
from ..paint import GREY, INK, WHITE, YELLOW, clamp

LEFT, WIDTH, ROW, SMALLEST_ROW = 64, 380, 46, 28
RIGHT = LEFT + WIDTH - 16
SLIDER, KNOB = 150, 8
# The height that is kept clear above and below the list, in all.
MARGINS = 130
TEXT_SIZE, TEXT_ROW = 17, 25


class Item:
    """One line of a `Menu`: a button, a switch or a slider."""

    def __init__(
        self,
        label: str,
        choose: Callable[[], object] | None = None,
        value: Callable[[], bool | float | str] | None = None,
        *,
        slide: Callable[[float], None] | None = None,
        icon: Callable[[Canvas, Point], None] | None = None,
        card: Callable[[Canvas], None] | None = None,
    ) -> None:
        if not (choose is None or callable(choose)):
            raise TypeError(
                f"Item {label!r} takes a function to call, such as `lambda: start(1)`, got {choose!r}"
            )
        self.label = label
        """Its text."""
        self.choose = choose
        """Called when the player chooses it."""
        self.value = value
        """Returns what to show on the right: a bool for a switch, 0 to 1 for a slider, or text."""
        self.slide = slide
        """Called with a slider's new place, 0 to 1."""
        self.icon = icon
        """Draws a small picture on the right, given its middle."""
        self.card = card
        """Draws more about it, while it is selected."""


class Menu:
    """A title and a list of items, drawn down the left of the screen. Show it with `game.menus.open(menu)`."""

    LEFT = LEFT
    """The x of the list's left edge on the canvas, to line up a `header` with."""
    WIDTH = WIDTH
    """The list's width on the canvas."""

    def __init__(
        self,
        title: str,
        items: Iterable[Item],
        header: Callable[[Canvas, float], None] | None = None,
        header_height: float = 0.0,
        *,
        text: str = "",
        closable: bool = True,
        closes_on_choice: bool = False,
        pauses: bool = True,
        index: int = 0,
        card: Callable[[Canvas], None] | None = None,
    ) -> None:
        self.title = title
        """The heading."""
        self.items = list(items)
        """Its lines, at least one. Change them at any time."""
        if not self.items or not all(isinstance(item, Item) for item in self.items):
            raise TypeError(f"Menu {title!r} takes a list of one or more kit.Item, got {items!r}")
        self.header = header
        """Draws your own picture under the title, given the y at which it begins."""
        self.header_height = header_height
        """The room that is left for `header`, in the canvas's pixels."""
        self.text = text
        """A paragraph above the items."""
        self.closable = closable
        """Whether Esc goes back from it."""
        self.closes_on_choice = closes_on_choice
        """Whether a choice closes it, unless that item has a `value`, opens another menu or returns False."""
        self.pauses = pauses
        """Whether `Game` stops the world while it is open."""
        self.index = index
        """Which item is selected, from 0."""
        self.card = card
        """Draws beside the list, for any item that has no card of its own."""
        self.take_key: Callable[[str], None] | None = None
        """While it is set, it gets the name of each key or button that is pressed, and the list ignores them."""
        self._top, self._row, self._shown = 0.0, float(ROW), range(0)

    @property
    def item(self) -> Item:
        """The selected item."""
        return self.items[min(self.index, len(self.items) - 1)]

    def point(self, x: float, y: float) -> bool:
        """Select what the mouse is over. Returns whether a click there would work it."""
        row = int((y - self._top) // self._row) + self._shown.start
        if not (LEFT - 16 <= x <= LEFT + WIDTH and row in self._shown[: len(self.items)]):
            return False
        self.index = row
        return not self.item.slide or x >= RIGHT - SLIDER - 2 * KNOB

    def drag(self, x: float) -> None:
        """Put the selected slider's knob at the mouse."""
        if self.item.slide:
            self.item.slide(round(clamp(1 - (RIGHT - x) / SLIDER, 0, 1), 2))

    def middle_of(self, index: int) -> float:
        """The y of an item, as it was last drawn."""
        return self._top + self._row * (index - self._shown.start + 0.5)

    def draw(self, canvas: Canvas, footnote: str = "") -> None:
        """Draw it, with a `footnote` such as an error in a panel at the top."""
        lines = canvas.wrap(self.text, WIDTH, TEXT_SIZE) if self.text else ()
        header_height = self.header_height + TEXT_ROW * len(lines) + 12 * bool(lines)
        canvas.blit(_backdrop(round((LEFT + WIDTH + 56) * canvas.unit), canvas.screen.get_height()), (0, 0))
        heading = 70 if self.title else 0
        room = canvas.height - heading - header_height
        self._row = clamp((room - MARGINS) // len(self.items), SMALLEST_ROW, ROW)
        # A list that is too long scrolls, to keep the selected item in view with its neighbours.
        count = int(clamp((room - MARGINS) // self._row, 1, len(self.items)))
        first = clamp(self._shown.start, self.index + 2 - count, self.index - 1)
        first = int(clamp(first, 0, len(self.items) - count))
        self._shown = range(first, first + count)
        top = (room - self._row * count) / 2 - 16
        canvas.text(self.title, (LEFT, top + 24), min(38, 38 * WIDTH // canvas.measure(self.title, 38)))
        if self.header:
            self.header(canvas, top + heading)
        for row, line in enumerate(lines):
            canvas.text(line, (LEFT, top + heading + self.header_height + row * TEXT_ROW), TEXT_SIZE, YELLOW)
        self._top = top + heading + header_height
        for index in self._shown:
            item = self.items[index]
            _draw_item(canvas, item, self.middle_of(index), self._row, item is self.item)
        if above := self._shown.start:
            _draw_more(canvas, above, self._top - 10, -1)
        if below := len(self.items) - self._shown.stop:
            _draw_more(canvas, below, self._top + self._row * count + 12, 1)
        if card := self.item.card or self.card:
            card(canvas)
        work = "[menu_left][menu_right] Adjust" if self.item.slide else "[accept] Choose"
        hints = f"[menu_up][menu_down] Move     {work}" + "     [cancel] Back" * self.closable
        canvas.text("[close] Cancel" if self.take_key else hints, (LEFT, canvas.height - 40), 14, GREY)
        if footnote:
            left = LEFT + WIDTH + 96
            canvas.panel(left, 16, canvas.width - left - 40, 84)
            canvas.paragraph(footnote, (left + 18, 38), canvas.width - left - 76, 14, YELLOW)


def _draw_item(canvas: Canvas, item: Item, middle: float, height: float, selected: bool) -> None:
    color, size = INK if selected else WHITE, min(21, height * 0.54)
    if selected:
        canvas.panel(LEFT - 16, middle - height / 2 + 2, WIDTH + 16, height - 4, YELLOW)
    canvas.text(item.label, (LEFT, middle + 1), size, color)
    if item.icon:
        item.icon(canvas, (RIGHT - 10, middle))
    value = item.value() if item.value else None
    if isinstance(value, bool):
        value = "On" if value else "Off"
    if isinstance(value, str):
        canvas.text(value, (RIGHT, middle + 1), size - 2, color, 1)
    elif value is not None:
        canvas.bar(RIGHT - SLIDER, middle - 4, SLIDER, 8, value, WHITE)
        canvas.disc(color, (RIGHT - SLIDER * (1 - value), middle), KNOB)


def _draw_more(canvas: Canvas, count: int, middle: float, way: int) -> None:
    """Say how many items are out of view: above for a `way` of -1, and below for 1."""
    base, tip = middle - 4 * way, middle + 4 * way
    canvas.polygon(YELLOW, [(RIGHT - 14, base), (RIGHT, base), (RIGHT - 7, tip)])
    canvas.text(f"{count} more", (RIGHT - 22, middle), 14, YELLOW, 1)


@lru_cache(maxsize=1)
def _backdrop(width: int, height: int) -> pygame.Surface:
    image = pygame.Surface((width, height), pygame.SRCALPHA, 32)
    image.fill(INK)
    pygame.surfarray.pixels_alpha(image)[:] = np.linspace(238, 205, width)[:, None]
    return image
