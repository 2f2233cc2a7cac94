"""The open menus, of which the top one is worked by keys, gamepad or mouse."""

from collections.abc import Callable

import pygame

from ..hud.canvas import Canvas
from ..input.bindings import default_bindings
from ..input.inputs import Input
from ..paint import clamp
from ..window import Window
from .menu import Menu

# These cannot be rebound, so that a player can always get back to the options.
MENU_BINDINGS = {
    "menu_up": ["Up", "pad Up", "pad LS Up", "stick hat Up"],
    "menu_down": ["Down", "pad Down", "pad LS Down", "stick hat Down"],
    "menu_left": ["Left", "pad Left", "pad LS Left", "stick hat Left"],
    "menu_right": ["Right", "pad Right", "pad LS Right", "stick hat Right"],
    "accept": ["Enter", "pad A", "stick button 0"],
    "cancel": ["Esc", "pad B", "stick button 1"],
    "close": ["Esc", "pad Start", "stick button 3"],
}
# Seconds that a key is held before it repeats, and between its repeats.
REPEAT_DELAY, REPEAT_INTERVAL = 0.35, 0.09
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Menus(list[Menu]):
    """The open menus, as a list with the top one last. It is empty, and so false, while none is open.

    `Game` has one. In a loop of your own, give `handle` every event, and call `update` and `draw` in each frame.
    """

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.input = Input({action: [] for action in default_bindings()} | MENU_BINDINGS)
        """Reads the keys and buttons that work the menus, on every device."""
        self.click: Callable[[], object] = lambda: None
        """Called at each move and choice. Replace it to make a sound."""
        self._window, self._unit = window, 1.0
        self._dragged: Menu | None = None
        self._held, self._until_repeat = "", 0.0

    def open(self, menu: Menu) -> None:
        """Show a menu over any others."""
        if menu not in self:
            self.append(menu)

    def back(self) -> None:
        """Close the top menu."""
        del self[-1:]

    @property
    def busy(self) -> bool:
        """Whether a slider may be about to move again."""
        return bool(self._dragged or self._held)

    def handle(self, event: pygame.event.Event) -> bool:
        """Take one event. Returns whether a menu used it, so that the game should not."""
        self.input.last_pressed = ""
        actions = self.input.handle(event)
        if not self:
            return False
        menu, pressed = self[-1], self.input.last_pressed
        if menu.take_key:
            if "close" in actions or event.type == pygame.MOUSEBUTTONDOWN:
                menu.take_key = None
            elif pressed:
                menu.take_key(pressed)
            return bool(pressed)
        if event.type in MOUSE_EVENTS:
            self._handle_mouse(menu, event)
            return event.type == pygame.MOUSEBUTTONDOWN
        if action := next(filter(self._act, actions), None):
            repeats = action in ("menu_up", "menu_down") or (action.startswith("menu_") and menu.item.slide)
            self._held, self._until_repeat = action if repeats else "", REPEAT_DELAY
        return bool(actions)

    def update(self, dt: float) -> None:
        """Repeat a key that is held."""
        if not self or self[-1] is not self._dragged:
            self._dragged = None
        if not (self._held and self and self.input.held(self._held)):
            self._held = ""
            return
        self._until_repeat -= dt
        if self._until_repeat <= 0:
            self._until_repeat = REPEAT_INTERVAL
            self._act(self._held)

    def draw(self, canvas: Canvas, footnote: str = "") -> None:
        """Draw the top menu, if there is one."""
        self._unit = canvas.unit
        if self:
            self[-1].draw(Canvas(canvas.screen, (*self.input.labels, *canvas.labels), canvas.unit), footnote)

    def _handle_mouse(self, menu: Menu, event: pygame.event.Event) -> None:
        x, y = self._window.to_surface(event.pos) / self._unit
        button = event.button if event.type == pygame.MOUSEBUTTONDOWN else None
        # The button may have been let go outside the window, with no event to say so.
        if self._dragged and event.type == pygame.MOUSEMOTION and event.buttons[0]:
            menu.drag(x)
            return
        self._dragged = None
        if button == pygame.BUTTON_RIGHT:
            self._act("cancel")
        elif button in (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN):
            self._act("menu_up" if button == pygame.BUTTON_WHEELUP else "menu_down")
        elif event.type != pygame.MOUSEBUTTONUP and menu.point(x, y) and button == pygame.BUTTON_LEFT:
            self._dragged = menu if menu.item.slide else None
            menu.drag(x)
            self._act("accept")

    def _act(self, action: str) -> bool:
        """Returns whether the action means anything to the top menu."""
        menu, sideways = self[-1], {"menu_left": -1, "menu_right": 1}.get(action)
        item = menu.item
        value = item.value() if item.value else None
        if action in ("cancel", "close") and menu.closable:
            self.back()
        elif action in ("menu_up", "menu_down"):
            menu.index = (menu.index + (1 if action == "menu_down" else -1)) % len(menu.items)
        elif sideways and item.slide and isinstance(value, int | float):
            item.slide(clamp(round(value + sideways / 10, 2), 0, 1))
        elif item.choose and (action == "accept" or (sideways and isinstance(value, bool))):
            is_done = item.choose() is not False
            if is_done and menu.closes_on_choice and not item.value and self[-1:] == [menu]:
                self.back()
        else:
            return False
        self.click()
        return True
