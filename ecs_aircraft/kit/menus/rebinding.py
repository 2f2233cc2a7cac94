"""The lists of controls, in which a player gives each action another key or button."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import partial

from ..hud.canvas import literal
from ..input.bindings import Bindings, check_bindings, device_of, first_on, rebind
from ..input.inputs import Input
from .menu import Item, Menu
from .settings import Settings
from .stack import Menus

ACTIONS = {
    "more": "More throttle; rise",
    "less": "Less throttle; sink",
    "forward": "Climb; go forward",
    "back": "Dive; go back",
    "left": "Turn left",
    "right": "Turn right",
    "slide_left": "Left rudder; slide left",
    "slide_right": "Right rudder; slide right",
    "throttle": "Throttle lever",
}
# The actions that cannot be rebound, and what their keys are kept for.
FIXED = {"pause": "pausing", "inspect": "the inspector", "full_screen": "full screen"}
DEVICES = {"keyboard": "Press a key", "pad": "Press a button", "stick": "Press or move"}


class Rebinding:
    """Lays the player's choices over the game's own bindings. The players share the keyboard, but not their pads."""

    def __init__(self, settings: Settings, menus: Menus, inputs: Sequence[Input]) -> None:
        self.actions = dict(ACTIONS)
        self._settings, self._menus, self._inputs = settings, menus, inputs
        self._own: Bindings = {}
        """The game's bindings for all players, by the names that `Settings` uses."""
        self._applied: Bindings = {}
        """The same with the players' choices laid over them, as they were last written to the inputs."""
        self._chosen: list[dict[str, str]] = []

    def apply(self) -> None:
        live = {
            _slot(player, action): names
            for player, player_input in enumerate(self._inputs)
            for action, names in player_input.bindings.items()
        }
        chosen = [self._settings.chosen_on(device) for device in DEVICES]
        if (live, chosen) == (self._applied, self._chosen):
            return
        # Whatever differs from what we left has been set by the game since.
        self._own = check_bindings(
            {
                slot: self._own[slot] if names == self._applied.get(slot) else names
                for slot, names in live.items()
            }
        )
        self._applied, self._chosen = deepcopy(self._own), deepcopy(chosen)
        for choices in chosen:
            for slot, name in choices.items():
                if slot in self._applied and not self._kept_for(name):
                    self._rebind(slot, name)
        self._write()

    def open(self, title: str, device: str, player: int) -> None:
        player_input, chosen = self._inputs[player], self._settings.chosen_on(device)

        def ask(action: str) -> None:
            menu.take_key, menu.text = partial(take, action), " "

        def take(action: str, name: str) -> None:
            if action == "throttle":
                name = re.sub(r"(axis|pedal) (\d+)[+-]?", r"lever \2", name)
            if device_of(name) != device or (action == "throttle" and "lever" not in name):
                menu.take_key = None
            elif purpose := self._kept_for(name):
                menu.text = f"{player_input.label(name)} is kept for {purpose}."
            else:
                others = self._rebind(_slot(player, action), name)
                for slot in (*others, _slot(player, action)):
                    chosen.pop(slot, None)
                    if first := first_on(device, self._applied[slot]):
                        chosen[slot] = first
                menu.take_key, menu.text = None, self._swapped(others[0], device) if others else " "
                self._write()

        def reset() -> None:
            for action in player_input.bindings:
                chosen.pop(_slot(player, action), None)
            # A game's own subclass of `Settings` may have choices by default.
            chosen.update(type(self._settings)().chosen_on(device))
            menu.text = "The defaults are back."

        def shown(action: str) -> str:
            if menu.take_key and menu.item is items[action]:
                return DEVICES[device]
            return literal(player_input.label(first_on(device, player_input.bindings[action]))) or "None"

        listed = [
            action
            for action in (*self.actions, *player_input.bindings)
            if action in player_input.bindings
            and action not in FIXED
            and (action != "throttle" or device == "stick")
        ]
        items = {each: Item(self._label(each), partial(ask, each), partial(shown, each)) for each in listed}
        ends = [Item("Reset to defaults", reset), Item("Back", self._menus.back)]
        self._menus.open(menu := Menu(title, [*items.values(), *ends], text=" "))

    def _write(self) -> None:
        for player, player_input in enumerate(self._inputs):
            player_input.bindings.update(
                {action: list(self._applied[_slot(player, action)]) for action in player_input.bindings}
            )
            player_input.last_pressed = ""

    def _rebind(self, slot: str, name: str) -> list[str]:
        rivals = {
            other: names
            for other, names in self._applied.items()
            if device_of(name) == "keyboard" or _player_and_action(other)[0] == _player_and_action(slot)[0]
        }
        others = rebind(rivals, slot, name)
        self._applied |= rivals
        return others

    def _kept_for(self, name: str) -> str | None:
        return next((why for action, why in FIXED.items() if name in self._own.get(action, ())), None)

    def _label(self, action: str) -> str:
        return self.actions.get(action) or action.replace("_", " ").capitalize()

    def _swapped(self, slot: str, device: str) -> str:
        player, action = _player_and_action(slot)
        whose = f"Player {player + 1}: " * (len(self._inputs) > 1)
        now = literal(self._inputs[player].label(first_on(device, self._applied[slot])))
        return f"{whose}{self._label(action)} " + (f"is now {now}" if now else "is no longer bound")


def _slot(player: int, action: str) -> str:
    """What `Settings` calls a player's action: "left" for the first player, and "2 left" for the second."""
    return f"{player + 1} {action}" if player else action


def _player_and_action(slot: str) -> tuple[int, str]:
    found = re.fullmatch(r"([2-9]) (.*)", slot)
    return (int(found[1]) - 1, found[2]) if found else (0, slot)
