"""The options screen: volumes, full screen and controls."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial

import ecs_aircraft as air

from ..input.inputs import Input
from ..window import Window
from .menu import Item, Menu
from .rebinding import Rebinding
from .settings import Settings
from .stack import Menus


class Options:
    """The options screen, and what its `settings` do to the mixer, the window and each player's bindings.

    `Game` has one. In a loop of your own, call `update` in each frame. It calls `save` once a change is finished.
    """

    def __init__(
        self,
        settings: Settings,
        save: Callable[[], object],
        sim: air.Simulation,
        menus: Menus,
        window: Window,
        inputs: Sequence[Input],
    ) -> None:
        self.settings = settings
        """What the player has chosen."""
        self.items: list[Item] = []
        """Your own lines, shown after full screen."""
        self._controls = Rebinding(settings, menus, inputs)
        self.actions = self._controls.actions
        """What to call each action in the lists of controls. One that is not here goes by its own name."""
        self._save, self._menus, self._window = save, menus, window
        self._mixer, self._inputs = sim.mixer, inputs
        self._saved = deepcopy(settings)
        self._volumes: dict[str, tuple[float, float]] = {}
        """The game's own volume for each slider, and the scaled volume that was last written."""

    def open(self, title: str = "Options") -> None:
        """Show the options screen."""
        volumes, controls = self.settings.volumes, self._controls
        items = [
            Item(
                f"{name} volume", None, partial(self._volume, name), slide=partial(volumes.__setitem__, name)
            )
            for name in ("Master", *self._mixer.groups)
        ]
        items += [Item("Full screen", self.toggle_full_screen, lambda: self._window.full_screen), *self.items]
        devices = {"keyboard": "Keys", "pad": "Gamepad"}
        if self.settings.stick or self._inputs[0].has_stick:
            devices["stick"] = "Flight stick"
        for device, name in devices.items():
            for player in range(len(self._inputs)):
                label = name if len(self._inputs) == 1 else f"{name}, player {player + 1}"
                items.append(Item(label, partial(controls.open, label, device, player)))
        self._menus.open(Menu(title, [*items, Item("Back", self._menus.back)]))

    def toggle_full_screen(self) -> None:
        """Fill the screen or go back to the window, and remember which."""
        self.settings.full_screen = not self._window.full_screen
        self._window.set_full_screen(self.settings.full_screen)

    def update(self) -> None:
        """Apply the settings, over any volumes and bindings that the game has changed since the last call."""
        self._controls.apply()
        self._mixer.volume = self._scaled("Master", self._mixer.volume)
        for name, group in self._mixer.groups.items():
            group.volume = self._scaled(name, group.volume)
        if not self._menus.busy:
            self.save()

    def save(self) -> None:
        """Save the settings now, if they have changed."""
        if self.settings != self._saved:
            self._saved = deepcopy(self.settings)
            self._save()

    def _volume(self, name: str) -> float:
        return self.settings.volumes.get(name, 1.0)

    def _scaled(self, name: str, volume: float) -> float:
        own, written = self._volumes.get(name, (volume, volume))
        own = own if volume == written else volume
        self._volumes[name] = own, own * self._volume(name)
        return self._volumes[name][1]
