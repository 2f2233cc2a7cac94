"""One player's keyboard, mouse buttons, gamepad and flight stick, read from pygame's events alone."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pygame
from pygame._sdl2 import controller

from ..hud.canvas import Labels
from ..paint import clamp
from . import keyboard
from .bindings import (
    MOUSE_BUTTONS,
    PAD_AXES,
    PAD_BUTTONS,
    check_bindings,
    default_bindings,
    device_of,
    give_way,
    rebind,
)
from .centring import Centring

DEAD_ZONE = 0.16
# How far an axis goes over to count as a press.
PRESS = 0.5
_KEYBOARD = -1


class Input:
    """One player's keyboard, mouse buttons, gamepad and flight stick, as named actions.

    `bindings` are laid over `default_bindings()`. Call `update` with each frame's events.

    Every input hears the keyboard and the mouse, so two players need different keys, as `Game(players=2)` gives them.
    An axis that does not rest at its centre never steers. Bind a throttle as a "stick lever", and a toe brake as a
    "stick pedal".
    """

    def __init__(
        self, bindings: Mapping[str, Sequence[str]] | None = None, device: int | None = None
    ) -> None:
        self.bindings = default_bindings() | check_bindings({} if bindings is None else bindings)
        """Each action's keys, buttons and axes. It is plain data, to change at any time or keep as JSON.

        A mistake in it raises a `ValueError` at the next `update`.
        """
        give_way(self.bindings, default_bindings())
        self._checked = check_bindings(self.bindings)
        self.device = device
        """Which gamepad or stick it reads, counted from 0 as they are plugged in. None reads them all."""
        self.source = "keyboard"
        """The kind of device in use: "keyboard" (or mouse), "pad" or "stick"."""
        self.last_pressed = ""
        """The name of what was last pressed, bound or not. To rebind: `rebind("fire", last_pressed)`."""
        self.presses: Counter[str] = Counter()
        """How many times each action has been pressed."""
        self._pressed: set[str] = set()
        self._values: dict[str, dict[int, float]] = {}
        self._axes: dict[tuple[int, int], Centring] = {}
        self._letters: dict[str, str] | None = None
        self._labelled: object = None
        self._labels: Labels = ()
        self._devices: dict[int, Any] = {}
        self._slots: list[int | None] = []
        self._open_devices()

    def update(self, events: Iterable[pygame.event.Event]) -> list[str]:
        """Take one frame's events. Returns the actions that were pressed, in order."""
        self._check_bindings()
        actions = [action for event in events for action in self.handle(event)]
        self._pressed = set(actions)
        return actions

    def handle(self, event: pygame.event.Event) -> list[str]:
        """Take one event, in place of `update`. Returns the actions that it pressed."""
        self._check_bindings()
        actions: list[str] = []
        for name, value in self._read(event):
            values, device = self._values.setdefault(name, {}), getattr(event, "instance_id", _KEYBOARD)
            before, values[device] = values.get(device, 0.0), value
            if name and before < PRESS <= value and "lever" not in name:
                self.last_pressed, self.source = name, device_of(name)
                actions += [action for action, names in self.bindings.items() if name in names]
        self.presses.update(actions)
        return actions

    def rebind(self, action: str, name: str) -> list[str]:
        """Give an action a key, button or axis. Other actions that had it get the old one, and are returned."""
        self._names(action)
        others = rebind(self.bindings, action, name)
        self._checked = check_bindings(self.bindings)
        return others

    def value(self, action: str) -> float:
        """How far an action is held, from 0 to 1."""
        return max(self._readings(action), default=0.0)

    def held(self, action: str) -> bool:
        """Whether an action is held now, or was tapped in this frame."""
        return self.value(action) >= PRESS or action in self._pressed

    def pressed(self, action: str) -> bool:
        """Whether an action was pressed in the last `update`.

        A frame may have no tick or several, so a system should use `held`, or the counts in `presses`.
        """
        return bool(self._names(action)) and action in self._pressed

    def axis(self, negative: str, positive: str) -> float:
        """Two actions as one value from −1 to 1."""
        return self.value(positive) - self.value(negative)

    def is_on_stick(self, action: str) -> bool:
        """Whether it is a flight stick that holds an action now."""
        names = [name for name in self._names(action) if device_of(name) == "stick"]
        return any(value for name in names for value in self._values.get(name, {}).values())

    @property
    def has_stick(self) -> bool:
        """Whether a flight stick is plugged in."""
        return not all(isinstance(each, controller.Controller) for each in self._devices.values())

    def lever(self, action: str) -> float | None:
        """The place of a lever, from 0 to 1, or None if none is bound or it has not been moved."""
        return max(self._readings(action), default=None)

    def label(self, name: str) -> str:
        """What to print for a key, button or axis: for a key, the letter of the player's own layout."""
        if self._letters is None:
            self._letters = keyboard.labels()
        return self._letters.get(name, name.removeprefix("pad ").removeprefix("stick "))

    @property
    def labels(self) -> Labels:
        """What a `Canvas` prints for each `[action]`: its first binding on the device in use."""
        if self._labelled != (self.bindings, self.source):
            self._labelled = {action: list(names) for action, names in self.bindings.items()}, self.source
            self._labels = tuple(
                (action, self.label(min(names, key=lambda name: device_of(name) != self.source)))
                for action, names in self.bindings.items()
                if names
            )
        return self._labels

    def _check_bindings(self) -> None:
        """The game may have changed them, and a misspelt name would just never be pressed."""
        if self.bindings != self._checked:
            check_bindings(self.bindings)  # before `give_way` reads them
            give_way(self.bindings, default_bindings())
            before, self._checked = self._checked, check_bindings(self.bindings)
            # A game may share a key between actions on purpose, but a player who picks one does not mean to.
            had, has = (
                [action for action, names in each.items() if self.last_pressed in names]
                for each in (before, self.bindings)
            )
            if len(has) > max(len(had), 1):
                warnings.warn(
                    f"{self.last_pressed} now works {' and '.join(has)}. Input.rebind swaps the keys instead",
                    stacklevel=3,
                )

    def _names(self, action: str) -> list[str]:
        if action not in self.bindings:
            raise ValueError(f"There is no action {action!r}. The bindings have {', '.join(self.bindings)}")
        return self.bindings[action]

    def _readings(self, action: str) -> list[float]:
        return [value for name in self._names(action) for value in self._values.get(name, {}).values()]

    def _read(self, event: pygame.event.Event) -> list[tuple[str, float]]:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                return [(keyboard.name_of(event), event.type == pygame.KEYDOWN)]
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                return [(MOUSE_BUTTONS.get(event.button, ""), event.type == pygame.MOUSEBUTTONDOWN)]
            case pygame.KEYMAPCHANGED | pygame.WINDOWFOCUSGAINED:
                self._letters = self._labelled = None
            case pygame.JOYDEVICEADDED | pygame.CONTROLLERDEVICEADDED:
                self._open_devices()
            case pygame.JOYDEVICEREMOVED | pygame.CONTROLLERDEVICEREMOVED:
                self._unplug(event.instance_id)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if self._is_ours(event):
                return [(PAD_BUTTONS.get(event.button, ""), event.type == pygame.CONTROLLERBUTTONDOWN)]
            case pygame.CONTROLLERAXISMOTION if self._is_ours(event):
                return _halves(*PAD_AXES.get(event.axis, ("", "")), event.value / 32767)
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP if self._is_our_stick(event):
                return [(f"stick button {event.button}", event.type == pygame.JOYBUTTONDOWN)]
            case pygame.JOYAXISMOTION if self._is_our_stick(event):
                return self._read_stick_axis(event)
            case pygame.JOYHATMOTION if self._is_our_stick(event):
                x, y = event.value
                across = _halves("stick hat Left", "stick hat Right", x)
                return across + _halves("stick hat Down", "stick hat Up", y)
        return []

    def _read_stick_axis(self, event: pygame.event.Event) -> list[tuple[str, float]]:
        axis, steering, pedal = event.axis, event.value, 0.0
        if event.instance_id in self._devices:  # Otherwise the event was posted by a test or a replay.
            centring = self._axes.setdefault((event.instance_id, axis), Centring(event.value))
            steering, pedal = centring.steering(event.value), centring.pedal(event.value)
        return [
            *_halves(f"stick axis {axis}-", f"stick axis {axis}+", steering),
            (f"stick lever {axis}", clamp((1 - event.value) / 2, 0, 1)),
            (f"stick pedal {axis}", _past_dead_zone(pedal)),
        ]

    def _open_devices(self) -> None:
        pygame.joystick.init()
        controller.init()
        for index in range(pygame.joystick.get_count()):
            joystick = pygame.joystick.Joystick(index)
            if (instance := joystick.get_instance_id()) not in self._devices:
                self._devices[instance] = (
                    controller.Controller(index) if controller.is_controller(index) else joystick
                )
                self._slot_of(instance)
                for axis in range(joystick.get_numaxes()):
                    if value := joystick.get_axis(axis):  # Its first report came before this input was made.
                        self._axes[instance, axis] = Centring(value)

    def _unplug(self, instance: int) -> None:
        if self._uses_device(instance):
            self.source = "keyboard"
        self._devices.pop(instance, None)
        self._slots = [None if each == instance else each for each in self._slots]
        for values in self._values.values():
            values.pop(instance, None)

    def _slot_of(self, instance: int) -> int:
        """A device takes the first free number and keeps it, so unplugging one player's does not move another's."""
        if instance not in self._slots:
            if None not in self._slots:
                self._slots.append(None)
            self._slots[self._slots.index(None)] = instance
        return self._slots.index(instance)

    def _uses_device(self, instance: int) -> bool:
        return instance in self._slots and self.device in (None, self._slots.index(instance))

    def _is_ours(self, event: pygame.event.Event) -> bool:
        return self.device in (self._slot_of(event.instance_id), None)

    def _is_our_stick(self, event: pygame.event.Event) -> bool:
        """SDL reports a gamepad as a joystick too."""
        is_gamepad = isinstance(self._devices.get(event.instance_id), controller.Controller)
        return not is_gamepad and self._is_ours(event)


def _halves(negative: str, positive: str, value: float) -> list[tuple[str, float]]:
    return [(negative, _past_dead_zone(-value)), (positive, _past_dead_zone(value))]


def _past_dead_zone(value: float) -> float:
    return clamp((value - DEAD_ZONE) / (1 - DEAD_ZONE), 0.0, 1.0)
