"""The menus that every game has: the title, the pause menu and game over."""

from collections.abc import Sequence

import ecs_aircraft as air

from .menu import Item, Menu
from .stack import Menus


class StandardMenus:
    """Opens them for `Game`, and pauses the simulation while an open menu asks for that."""

    def __init__(self, sim: air.Simulation, menus: Menus, title: str, options: Item, leave: Item) -> None:
        self._sim, self._menus, self._title, self._options, self._leave = sim, menus, title, options, leave
        self.pause: Menu | None = Menu(
            "Paused", [Item("Resume", menus.back), options, leave], closes_on_choice=True
        )
        self.has_paused = False
        """Whether it is a menu that has paused the simulation, and not the game."""
        self._title_menu: Menu | None = None
        self._to_title = Item("Back to the title", self.show_title)

    def show_title(self, items: Sequence[Item] = (), text: str = "") -> None:
        if items or not self._title_menu:
            items = [*(items or [Item("Play", self._menus.back)]), self._options, self._leave]
            self._title_menu = Menu(self._title, items, text=text, closable=False, closes_on_choice=True)
        if self.pause and self._to_title not in self.pause.items:
            self.pause.items.insert(max(len(self.pause.items) - 1, 1), self._to_title)
        self._menus[:] = [self._title_menu]

    def game_over(self, title: str, items: Sequence[Item], text: str) -> None:
        if not self._menus:
            items = [*items, self._to_title, self._leave] if self._title_menu else [*items, self._leave]
            self._menus.open(
                Menu(title, items, text=text, closable=False, closes_on_choice=True, pauses=False)
            )

    def update(self, pause_pressed: bool) -> None:
        if self.pause and pause_pressed:
            if self._menus[-1:] == [self.pause]:
                self._menus.back()
            elif self._sim.paused and not self._menus:
                self._sim.paused = False
            elif not self._menus:
                self.pause.index = 0
                self._menus.open(self.pause)
        if (pauses := any(menu.pauses for menu in self._menus)) != self.has_paused:
            self._sim.paused = self.has_paused = pauses
