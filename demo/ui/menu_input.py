"""Works the top menu by keys, gamepad or mouse."""

from collections.abc import Callable

import pygame
from pymunk import Vec2d

from ecs_aircraft import kit

from .menu import Menu

# Seconds that a key is held before it repeats, and between its repeats.
REPEAT_DELAY, REPEAT_INTERVAL = 0.35, 0.09
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class MenuInput:
    """`to_canvas` converts the mouse's pixel, and `click` makes the sound of something done."""

    def __init__(
        self,
        menus: list[Menu],
        hands: kit.Input,
        to_canvas: Callable[[tuple[int, int]], Vec2d],
        click: Callable[[], None],
    ) -> None:
        self._menus, self._hands, self._to_canvas, self._click = menus, hands, to_canvas, click
        self._dragged: Menu | None = None
        self._held, self._until_repeat = "", 0.0

    @property
    def busy(self) -> bool:
        """Whether a slider may be about to move again."""
        return bool(self._dragged or self._held)

    def handle(self, event: pygame.event.Event, actions: list[str], pressed: str) -> None:
        """Take an event, with the actions and the name of whatever it pressed."""
        menu = self._menus[-1]
        if menu.take_key:
            if "cancel" in actions or event.type == pygame.MOUSEBUTTONDOWN:
                menu.take_key = None
            elif pressed and event.type == pygame.KEYDOWN:
                menu.take_key(pressed)
        elif event.type in MOUSE_EVENTS:
            self._handle_mouse(menu, event)
        elif action := next(filter(self._act, actions), None):
            repeats = action in ("menu_up", "menu_down") or (action.startswith("menu_") and menu.item.slide)
            self._held, self._until_repeat = action if repeats else "", REPEAT_DELAY

    def update(self, dt: float) -> None:
        if not self._menus or self._menus[-1] is not self._dragged:
            self._dragged = None
        if not (self._held and self._menus and self._hands.held(self._held)):
            self._held = ""
            return
        self._until_repeat -= dt
        if self._until_repeat <= 0:
            self._until_repeat = REPEAT_INTERVAL
            self._act(self._held)

    def _handle_mouse(self, menu: Menu, event: pygame.event.Event) -> None:
        x, y = self._to_canvas(event.pos)
        button = event.button if event.type == pygame.MOUSEBUTTONDOWN else None
        # The button may have been let go outside the window, with no event to say so.
        if self._dragged and event.type == pygame.MOUSEMOTION and event.buttons[0]:
            menu.drag(x)
            return
        self._dragged = None
        if button == pygame.BUTTON_RIGHT:
            self._act("cancel")
        elif event.type != pygame.MOUSEBUTTONUP and menu.point(x, y) and button == pygame.BUTTON_LEFT:
            self._dragged = menu if menu.item.slide else None
            menu.drag(x)
            self._act("accept")

    def _act(self, action: str) -> bool:
        menu = self._menus[-1]
        if action in ("cancel", "pause") and menu.closable:
            self._menus.pop()
        elif not menu.act(action):
            return False
        self._click()
        return True
