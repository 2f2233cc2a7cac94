"""Text, key caps and panels, laid out as if the window were 1280×720 and drawn sharp at its real size."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
import pygame
from pymunk import Vec2d

from ..paint import INK, SIZE, WHITE, Color, Points, circle, fill, mix, quick_to_blit, stroke, turned
from .fonts import cached_until_the_font_changes, render, width_of

Point = tuple[float, float]
Labels = tuple[tuple[str, str], ...]
"""Pairs of an action and what to print for it. A tuple, because drawn text is cached by it."""
# Solid, because see-through panels cost a tenth of a frame.
PANEL = (20, 34, 50)
OVERSAMPLE = 3
ARROWHEAD = (1, -0.75 + 0.72j, -0.35, -0.75 - 0.72j)
ARROWS = {"Right": 0, "Down": 90, "Left": 180, "Up": 270}
# Unicode's categories for accents and closing punctuation, which stay with the letter before them.
NEVER_FIRST = ("Mn", "Mc", "Pe", "Po")
THAI_ENDINGS = "\u0e30\u0e32\u0e33\u0e46"  # Vowels and the repeat sign, which do too.
ACTION = re.compile(r"(?<!\\)\[(\w+)\]")


def literal(words: object) -> str:
    """Text such as an error message, with a backslash before each bracket so that none is drawn as a key."""
    return str(words).replace("[", "\\[")


class Canvas:
    r"""Draws text and simple shapes over a surface, laid out as if it were 1280×720 and sharp at its real size.

    Positions and sizes are in the canvas's pixels. A pixel from the camera is `pixel / canvas.unit` here.
    In text, `[fire]` is drawn as the key or button for that action, and `\[` as a plain bracket.
    """

    def __init__(self, screen: pygame.Surface, labels: Labels = (), unit: float | None = None) -> None:
        self.screen = screen
        """The surface that it draws on."""
        self.unit = unit = unit or min(screen.get_width() / SIZE[0], screen.get_height() / SIZE[1])
        """The surface's pixels to one of the canvas's."""
        self.labels = labels
        """What to print for each action, from `Input.labels`."""
        self.width = screen.get_width() / unit
        """In the canvas's pixels: 1280, or more in a wider window."""
        self.height = screen.get_height() / unit
        """In the canvas's pixels: 720, or more in a taller window."""

    def text(self, words: str, at: Point, size: float = 16, color: Color = WHITE, align: float = 0.0) -> None:
        """Draw one line, centred on `at` in height. `align` is 0 for left, 0.5 for centred and 1 for right."""
        image = self._image(words, size, color)
        x, y = at[0] * self.unit - image.get_width() * align, at[1] * self.unit - image.get_height() / 2
        self.screen.blit(image, (round(x), round(y)))

    def measure(self, words: str, size: float) -> float:
        """The width of a line of text."""
        return self._image(words, size, WHITE).get_width() / self.unit

    def paragraph(self, words: str, at: Point, width: float, size: float = 16, color: Color = WHITE) -> None:
        """Draw text wrapped to a width. `at` is the left end of the first line."""
        for row, line in enumerate(self.wrap(words, width, size)):
            self.text(line, (at[0], at[1] + row * size * 1.45), size, color)

    def wrap(self, words: str, width: float, size: float) -> tuple[str, ...]:
        """Split text into lines that fit a width, without drawing it."""
        return _wrapped(words, width * self.unit * OVERSAMPLE, round(size * self.unit) * OVERSAMPLE)

    def panel(self, x: float, y: float, width: float, height: float, color: tuple[int, ...] = PANEL) -> None:
        """Draw a rounded box, from its top left corner. `color` may have an alpha."""
        size = round(width * self.unit), round(height * self.unit)
        self.blit(_rounded(size, min(10 * self.unit, min(size) / 2), color), (x, y))

    def label(
        self, words: str, at: Point, size: float, color: Color = WHITE, back: tuple[int, ...] = PANEL
    ) -> pygame.Rect:
        """Draw text centred on `at`, on a panel of the colour `back`. Returns the panel, in the surface's pixels."""
        text_width = self._image(words, size, color).get_width() / self.unit
        width, height = round(text_width / 8) * 8 + size * 1.6, size * 2.1
        box = at[0] - width / 2, at[1] - height / 2, width, height
        self.panel(*box, back)
        self.text(words, at, size, color, 0.5)
        return pygame.Rect([each * self.unit for each in box])

    def table(self, rows: tuple[tuple[str, str], ...], bottom_right: Point) -> None:
        """Draw a panel of keys and their meanings, from rows such as `("[fire]", "Shoot")`."""
        image = _table(rows, self.unit, self.labels)
        self.blit(image, Vec2d(*bottom_right) - Vec2d(*image.get_size()) / self.unit)

    def blit(self, image: pygame.Surface, at: Point) -> None:
        """Draw a surface without scaling it, from its top left corner."""
        self.screen.blit(image, (round(at[0] * self.unit), round(at[1] * self.unit)))

    def bar(
        self, x: float, y: float, width: float, height: float, share: float, color: Color = WHITE
    ) -> None:
        """Draw a bar from its top left corner, filled by a `share` from 0 to 1."""
        for part, paint in ((1.0, mix(INK, WHITE, 0.18)), (share, color)):
            if part > 0:
                box = [round(value * self.unit) for value in (x, y, width * min(part, 1), height)]
                pygame.draw.rect(self.screen, paint, box, border_radius=round(3 * self.unit))

    def polygon(self, color: Color, points: Points) -> None:
        """Draw a filled polygon with smooth edges."""
        fill(self.screen, color, [(x * self.unit, y * self.unit) for x, y in points])

    def line(self, color: Color, a: Point, b: Point, width: float = 1.0) -> None:
        """Draw a smooth line from `a` to `b`."""
        stroke(self.screen, color, Vec2d(*a) * self.unit, Vec2d(*b) * self.unit, width * self.unit)

    def disc(self, color: Color, at: Point, radius: float) -> None:
        """Draw a filled circle, centred on `at`."""
        size = round(2 * radius * self.unit)
        self.blit(_rounded((size, size), size / 2, color), (at[0] - radius, at[1] - radius))

    def arrow(self, color: Color, at: Point, angle: float, size: float) -> None:
        """Draw an arrowhead that reaches `size` from `at`, and points `angle` radians clockwise from the right."""
        for paint, grown in ((INK, size + 2.5), (color, size)):
            self.polygon(paint, turned(ARROWHEAD, at, angle, grown))

    def _image(self, words: str, size: float, color: Color) -> pygame.Surface:
        return _line(words, round(size * self.unit), color, self.labels if "[" in str(words) else ())


@cached_until_the_font_changes(32)
def _wrapped(words: str, width: float, pixels: int) -> tuple[str, ...]:
    def fits(line: str) -> bool:
        # A key is about as wide as two letters, whatever its action is called.
        return width_of(ACTION.sub("Mn", line.rstrip()), pixels) <= width

    lines = [""]
    for word in re.findall(r"\S+ *", words.replace("\n", " ")):
        # Chinese and Thai have no spaces, so a word that is too long for any line is broken between letters.
        for piece in [word] if fits(word) else re.findall(r"\\\[|\[\w+\]|.", word):
            sticks = len(piece) == 1 and (unicodedata.category(piece) in NEVER_FIRST or piece in THAI_ENDINGS)
            if lines[-1] and not sticks and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return tuple(line.rstrip() for line in lines)


@lru_cache(maxsize=128)
def _rounded(size: tuple[int, int], radius: float, color: tuple[int, ...]) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA, 32)
    image.fill(color)
    x, y = ((np.abs(np.arange(n, dtype=np.float32) + 0.5 - n / 2) - n / 2 + radius).clip(0) for n in size)
    cover = (radius + 0.5 - np.hypot(x[:, None], y)).clip(0, 1)
    pygame.surfarray.pixels_alpha(image)[:] = cover * pygame.Color(*color).a
    return quick_to_blit(image)


@cached_until_the_font_changes(1024)
def _line(words: str, pixels: int, color: Color, labels: Labels) -> pygame.Surface:
    """Rendered large and then shrunk, because at small sizes the font spaces its letters unevenly."""
    pixels *= OVERSAMPLE
    parts = [
        _cap(dict(labels).get(part, part), pixels)
        if i % 2
        else render(part.replace("\\[", "["), pixels, color)
        for i, part in enumerate(ACTION.split(str(words)))
    ]
    width = sum(part.get_width() + OVERSAMPLE for part in parts) // OVERSAMPLE + 1
    height = max(part.get_height() for part in parts) // OVERSAMPLE + 1
    image = pygame.Surface((width * OVERSAMPLE, height * OVERSAMPLE), pygame.SRCALPHA, 32)
    image.fill((*color, 0))
    x = 0
    for part in parts:
        image.blit(part, (x, (image.get_height() - part.get_height()) // 2))
        x += part.get_width() + OVERSAMPLE
    return quick_to_blit(pygame.transform.smoothscale(image, (width, height)))


@cached_until_the_font_changes(4)
def _table(rows: tuple[tuple[str, str], ...], unit: float, labels: Labels) -> pygame.Surface:
    size = round(176 * unit), round((len(rows) * 21 + 14) * unit)
    sheet = Canvas(_rounded(size, 10 * unit, PANEL).copy(), labels, unit)
    for row, (keys, meaning) in enumerate(rows):
        sheet.text(keys, (62, 17 + row * 21), 13, align=1)
        sheet.text(meaning, (70, 18 + row * 21), 13)
    return quick_to_blit(sheet.screen)


def _cap(name: str, pixels: int) -> pygame.Surface:
    name = name.removeprefix("LS ")  # A gamepad's main stick is shown as arrows.
    face = render("" if name in ARROWS else name, round(pixels * 0.82), INK)
    height = round(pixels * 1.35)
    size = (max(height, face.get_width() + pixels * 2 // 3), height)
    cap = _rounded(size, height / 4, (226, 232, 238)).copy()
    cap.blit(face, face.get_rect(center=(size[0] // 2, height * 0.53)))
    if name in ARROWS:
        middle = ((size[0] - 1) / 2, (height - 1) / 2)
        pygame.draw.polygon(
            cap, INK, circle(middle, height * 0.3, 3, np.radians(ARROWS[name])).round().tolist()
        )
    return cap
