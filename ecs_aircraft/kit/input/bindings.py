"""Bindings: a dict from each action to the names of the keys, buttons and axes that work it."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

import pygame

from . import keyboard

Bindings = dict[str, list[str]]
"""A dict from each action to the names that work it, such as `{"fire": ["F", "pad A"]}`.

- Keyboard: "A" to "Z", "0", "Num0", "F1", "Up", "Space", "Enter", "Esc", "Tab", "LShift", "RCtrl", "Comma",
  "NumPlus" and the like. Any other key goes by its scancode, as "Key135".
- Mouse: "mouse Left", and likewise Middle, Right, X1 and X2. Read its motion and wheel from pygame's events.
- Gamepad: "pad A", and likewise B, X, Y, LB, RB, LT, RT, L3, R3, Start, Select, Up, LS Left and RS Down.
- Flight stick: "stick button 0", "stick axis 2+", "stick axis 2-", "stick hat Up". For a whole axis,
  "stick lever 3" is 1 when pushed forward, and "stick pedal 3" is 0 where it rests, as a toe brake does.

Letters, digits and punctuation are bound by their place on a US keyboard, so "W" is the Z key of a French one.
They are shown with the player's own letters.
"""

_BUTTONS = {"A": "A", "B": "B", "X": "X", "Y": "Y", "BACK": "Select", "START": "Start"}
_BUTTONS |= {"LEFTSHOULDER": "LB", "RIGHTSHOULDER": "RB", "LEFTSTICK": "L3", "RIGHTSTICK": "R3"}
_BUTTONS |= {f"DPAD_{way.upper()}": way for way in ("Up", "Down", "Left", "Right")}
PAD_BUTTONS = {getattr(pygame, f"CONTROLLER_BUTTON_{sdl}"): f"pad {name}" for sdl, name in _BUTTONS.items()}
# The names of each axis's negative and positive half.
PAD_AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: ("pad LS Left", "pad LS Right"),
    pygame.CONTROLLER_AXIS_LEFTY: ("pad LS Up", "pad LS Down"),
    pygame.CONTROLLER_AXIS_RIGHTX: ("pad RS Left", "pad RS Right"),
    pygame.CONTROLLER_AXIS_RIGHTY: ("pad RS Up", "pad RS Down"),
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: ("", "pad LT"),
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: ("", "pad RT"),
}
MOUSE_BUTTONS = {
    getattr(pygame, f"BUTTON_{name.upper()}"): f"mouse {name}"
    for name in ("Left", "Middle", "Right", "X1", "X2")
}
_NAMES = {
    *keyboard.NAMES,
    *MOUSE_BUTTONS.values(),
    *PAD_BUTTONS.values(),
    *(name for pair in PAD_AXES.values() for name in pair),
} - {""}
_NUMBERED = re.compile(r"Key\d+|stick (button \d+|axis \d+[+-]|(lever|pedal) \d+|hat (Up|Down|Left|Right))")


def default_bindings() -> Bindings:
    """A new copy of the flying controls.

    | Action | An aeroplane | A helicopter | Keyboard | Gamepad | Flight stick |
    |---|---|---|---|---|---|
    | `left`, `right` | banks | turns | ← → | left stick | axis 0 |
    | `forward`, `back` | climbs, dives | goes forward, back | ↑ ↓ | left stick | axis 1 |
    | `more`, `less` | moves the throttle | rises, sinks | W S | RT, LT | hat |
    | `slide_left`, `slide_right` | rudder | slides | A D | LB, RB, right stick | hat |
    | `brake` | wheel brakes | | Space | B | button 1 |
    | `engine` | starts any stopped engine, or else stops all (a hold, in the air) | the same | E | X | button 2 |
    | `flaps_down`, `flaps_up` | a third of the flaps or air brakes | | V B | right stick down, up | buttons 4, 5 |
    | `landing_gear` | raises or lowers retractable gear | the same | G | L3 | button 6 |
    | `throttle` | sets the throttle | | | | not bound; for example "stick lever 3" |

    The flaps and the gear give up any of these keys and buttons that you bind to another action.
    """
    return {
        "left": ["Left", "pad LS Left", "stick axis 0-"],
        "right": ["Right", "pad LS Right", "stick axis 0+"],
        "forward": ["Up", "pad LS Up", "stick axis 1-"],
        "back": ["Down", "pad LS Down", "stick axis 1+"],
        "more": ["W", "pad RT", "stick hat Up"],
        "less": ["S", "pad LT", "stick hat Down"],
        "slide_left": ["A", "pad LB", "pad RS Left", "stick hat Left"],
        "slide_right": ["D", "pad RB", "pad RS Right", "stick hat Right"],
        "brake": ["Space", "pad B", "stick button 1"],
        "engine": ["E", "pad X", "stick button 2"],
        "flaps_down": ["V", "pad RS Down", "stick button 4"],
        "flaps_up": ["B", "pad RS Up", "stick button 5"],
        "landing_gear": ["G", "pad L3", "stick button 6"],
        # Sticks differ in which axis is the throttle and which the twist, so neither is guessed.
        "throttle": [],
    }


def give_way(bindings: Bindings, defaults: Bindings, taken: Collection[str] = ()) -> None:
    """Take from the flaps and the gear each of their `defaults` that is bound to another action, or is `taken`."""
    for own in "flaps_down", "flaps_up", "landing_gear":
        others = {name for action, names in bindings.items() if action != own for name in names}
        if lost := others.union(taken).intersection(defaults[own], bindings.get(own, ())):
            bindings[own] = [name for name in bindings[own] if name not in lost]


def check_bindings(bindings: Mapping[str, Sequence[str]]) -> Bindings:
    """A copy of some bindings. Raises a `ValueError` that names the first mistake in them."""
    if not isinstance(bindings, Mapping):
        raise ValueError(f"Bindings must be a dict of actions, got {bindings!r}")
    for action, names in bindings.items():
        if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
            raise ValueError(
                f'The binding of {action!r} must be a list of names, such as ["W"], got {names!r}'
            )
        for name in names:
            if name not in _NAMES and not _NUMBERED.fullmatch(name):
                known = {each.lower(): each for each in _NAMES}
                advice = "".join(
                    f". Did you mean {known[n]!r}?" for n in get_close_matches(name.lower(), known, 1)
                )
                raise ValueError(f"{action!r} is bound to {name!r}, which is no key, button or axis{advice}")
    return {action: list(names) for action, names in bindings.items()}


def device_of(name: str) -> str:
    """The kind of device that a name is on: "keyboard" (or mouse), "pad" or "stick"."""
    return name.split()[0] if name.startswith(("pad ", "stick ")) else "keyboard"


def first_on(device: str, names: Sequence[str]) -> str:
    """The first of these names that is on a kind of device, or ""."""
    return next((name for name in names if device_of(name) == device), "")


def rebind(bindings: Bindings, action: str, name: str) -> list[str]:
    """Give an action this key, button or axis, in place of its first on that kind of device.

    Any other action that had it gets the old one in exchange. Returns those actions, so you can tell the player.
    """
    check_bindings({action: [name]})
    if (old := first_on(device_of(name), bindings[action])) == name:
        return []
    others = [other for other, names in bindings.items() if name in names and other != action]
    for each in (action, *others):
        exchanged = [{old: name, name: old}.get(had, had) for had in bindings[each]]
        bindings[each] = [had for had in exchanged if had]
    if not old:
        bindings[action].append(name)
    return others
