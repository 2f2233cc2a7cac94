"""A window that can be resized or fill the screen."""

import math
import os
import warnings

import pygame
from pymunk import Vec2d

from .paint import SIZE

SMALLEST = (320, 180)
# Drawing is done in software, so a window with more pixels than this is drawn smaller and enlarged.
MAX_PIXELS = 1920 * 1200
# How much of the desktop's width and height a new window may take, leaving room for its frame and a task bar.
DESKTOP_SHARE = (0.95, 0.85)


class Window:
    """A resizable window. It opens at the largest multiple of 1280×720 that fits the desktop, or smaller if need be.

    In each frame, draw on `surface()` and then call `show()`. Above 1920×1200 pixels, the frame is drawn smaller
    and enlarged.
    """

    def __init__(self, title: str, full_screen: bool = False, icon: pygame.Surface | None = None) -> None:
        self._title, self._icon = title, icon
        # Otherwise Windows stretches and blurs the window on a scaled display, and misreports the desktop's size.
        os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
        # SDL waits for the display wherever it shows the picture through the GPU, as on macOS and Wayland.
        os.environ.setdefault("SDL_RENDER_VSYNC", "1")
        pygame.display.init()
        if pygame.display.get_driver() == "x11":
            # By default SDL shows the picture through OpenGL, which with no GPU gives ten frames a second.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self._windowed_size = _first_size()
        self._surface = pygame.Surface(SIZE, 0, 32)
        self._cursor: bool | None = None
        self._games_cursor = True
        self._open(full_screen)
        # With text input on, an input method takes the letter keys, and macOS offers accents for a held one.
        pygame.key.stop_text_input()

    def set_full_screen(self, wanted: bool) -> None:
        """Fill the screen, or go back to the window."""
        if wanted != self.full_screen:
            if wanted:
                self._windowed_size = self._display.get_size()
            grabbed, visible = pygame.event.get_grab(), pygame.mouse.get_visible()
            if not wanted:
                # Leaving full screen keeps the desktop's size, as pygame-ce warns, so the size is asked for twice.
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Requested window was forcibly resized")
                    self._open(False)
                pygame.event.pump()
            self._open(wanted)
            pygame.event.set_grab(grabbed)
            pygame.mouse.set_visible(visible)
            self._surface = pygame.Surface(SIZE, 0, 32)

    def surface(self) -> pygame.Surface:
        """What to draw this frame on. It has 32 bits to a pixel, whatever the desktop has."""
        width, height = self._display.get_size()
        shrink = max(1, math.ceil(math.sqrt(width * height / MAX_PIXELS)))
        size = (max(width // shrink, SMALLEST[0]), max(height // shrink, SMALLEST[1]))
        if size == (width, height) and self._display.get_bytesize() == 4:
            self._surface = self._display
        elif self._surface is self._display or self._surface.get_size() != size:
            self._surface = pygame.Surface(size, 0, 32)
        return self._surface

    def to_surface(self, pixel: tuple[int, int]) -> Vec2d:
        """A pixel of the window, such as the mouse's, as one of `surface`."""
        return mouse_pixel(pixel, self._surface.get_size())

    def show(self, cursor: bool | None = None) -> None:
        """Show the frame. A true `cursor` shows the mouse pointer, and a false one hides it in full screen.

        Otherwise the pointer is as you last set it with `pygame.mouse.set_visible`.
        """
        if self._display.get_bytesize() != 4:
            self._display.blit(pygame.transform.scale(self._surface, self._display.get_size()), (0, 0))
        elif self._surface is not self._display:
            pygame.transform.scale(self._surface, self._display.get_size(), self._display)
        self._override_cursor(cursor if cursor or self.full_screen else None)
        pygame.display.flip()

    def _override_cursor(self, cursor: bool | None) -> None:
        visible = pygame.mouse.get_visible()
        if visible != self._cursor:  # Then it was the game that set it.
            self._games_cursor = visible
        if cursor != self._cursor:
            pygame.mouse.set_visible(self._games_cursor if cursor is None else cursor)
            self._cursor = cursor

    def _open(self, full_screen: bool) -> None:
        self.full_screen = full_screen
        """Whether it fills the screen. Change it with `set_full_screen`."""
        pygame.display.set_caption(self._title)
        if self._icon:
            pygame.display.set_icon(self._icon)
        size = pygame.display.get_desktop_sizes()[0] if full_screen else self._windowed_size
        self._display = pygame.display.set_mode(size, pygame.FULLSCREEN if full_screen else pygame.RESIZABLE)


def mouse_pixel(pixel: tuple[int, int], size: tuple[int, int]) -> Vec2d:
    """A pixel of the window as one of a frame of this size. A very large window shows its frame enlarged."""
    window = pygame.display.get_surface()
    return Vec2d(*pixel) * (size[0] / window.get_width() if window else 1)


def fit_to_desktop(desktop: tuple[int, int]) -> tuple[int, int]:
    """The largest whole multiple of `SIZE` that fits, or on a small desktop a fraction of it."""
    scale = min(DESKTOP_SHARE[0] * desktop[0] / SIZE[0], DESKTOP_SHARE[1] * desktop[1] / SIZE[1])
    if scale > 1:
        scale = math.floor(scale)
    return round(SIZE[0] * scale), round(SIZE[1] * scale)


def _first_size() -> tuple[int, int]:
    if pygame.display.get_driver() in ("dummy", "offscreen"):  # Their desktop is made up.
        return SIZE
    # The window may open on any of the monitors.
    return min(fit_to_desktop(desktop) for desktop in pygame.display.get_desktop_sizes())
