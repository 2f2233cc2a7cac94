"""The keyboard and any gamepads, read from events alone."""

import time
from collections.abc import Container
from enum import Enum, auto

import pygame
from pygame._sdl2 import controller

from . import keyboard
from .game.geometry import clamp
from .game.stick import Stick

DEAD_ZONE = 0.16
# How far a stick goes over to count as a press in a menu.
FLICK = 0.6
# The longest that a system waits before it repeats a held key, in seconds.
REPEAT_DELAY = 1.0


class Action(Enum):
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()
    ACCEPT = auto()
    BACK = auto()
    PAUSE = auto()
    ENGINE = auto()
    RESPAWN = auto()
    COCKPIT = auto()
    OVERLAY = auto()
    FULL_SCREEN = auto()


KEYS = {
    "Up": [Action.UP],
    "Down": [Action.DOWN],
    "Left": [Action.LEFT],
    "Right": [Action.RIGHT],
    "Enter": [Action.ACCEPT],
    "Esc": [Action.BACK, Action.PAUSE],
    "E": [Action.ENGINE],
    "R": [Action.RESPAWN],
    "C": [Action.COCKPIT],
    "F3": [Action.OVERLAY],
    "F11": [Action.FULL_SCREEN],
}
BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: [Action.UP],
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: [Action.DOWN],
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: [Action.LEFT],
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: [Action.RIGHT],
    pygame.CONTROLLER_BUTTON_A: [Action.ACCEPT],
    pygame.CONTROLLER_BUTTON_B: [Action.BACK],
    pygame.CONTROLLER_BUTTON_X: [Action.ENGINE],
    pygame.CONTROLLER_BUTTON_Y: [Action.COCKPIT],
    pygame.CONTROLLER_BUTTON_START: [Action.PAUSE],
    pygame.CONTROLLER_BUTTON_BACK: [Action.RESPAWN],
    pygame.CONTROLLER_BUTTON_RIGHTSTICK: [Action.OVERLAY],
}
FLICKS = {
    pygame.CONTROLLER_AXIS_LEFTX: (Action.LEFT, Action.RIGHT),
    pygame.CONTROLLER_AXIS_LEFTY: (Action.UP, Action.DOWN),
}
# What a prompt's [Key] is called on a gamepad.
PAD_NAMES = {
    "E": "X",
    "R": "Select",
    "C": "Y",
    "W": "RT",
    "S": "LT",
    "A": "LB",
    "D": "RB",
    "Space": "B",
    "Enter": "A",
    "Esc": "Start",
    "Back": "B",
}
PAD_LABELS = tuple(PAD_NAMES.items())


class Inputs:
    def __init__(self) -> None:
        # SDL announces the pads that are already plugged in just as it does later ones.
        controller.init()
        self.using_pad = False
        self._pads: list[controller.Controller] = []
        self._key_labels = keyboard.labels()
        self._keys: set[str] = set()
        self._repeats_until: dict[str, float] = {}
        self._buttons: set[int] = set()
        self._axes: dict[int, float] = {}

    @property
    def labels(self) -> keyboard.Labels:
        """What to print on a prompt's [Key], for the keyboard layout or gamepad in use."""
        return PAD_LABELS if self.using_pad else self._key_labels

    def handle(self, event: pygame.event.Event) -> list[Action]:
        """Take note of an event, and return what it may ask for, likeliest first."""
        match event.type:
            case pygame.KEYDOWN:
                self.using_pad = False
                name = keyboard.name_of(event)
                self._keys.add(name)
                if time.monotonic() < self._repeats_until.pop(name, 0):
                    return []
                if name == "Enter" and event.mod & pygame.KMOD_ALT:
                    return [Action.FULL_SCREEN]
                return KEYS.get(name, [])
            case pygame.KEYUP:
                self._keys.discard(keyboard.name_of(event))
                self._repeats_until.pop(keyboard.name_of(event), None)
            case pygame.KEYMAPCHANGED | pygame.WINDOWFOCUSGAINED:
                self._key_labels = keyboard.labels()
            case pygame.WINDOWSHOWN:
                # A new window is not told of keys that were let go in the old one, and takes the first
                # repeat of a key that is still held for a press, which would toggle full screen again.
                self._repeats_until |= dict.fromkeys(self._keys, time.monotonic() + REPEAT_DELAY)
                self._keys.clear()
            case pygame.CONTROLLERBUTTONDOWN:
                self.using_pad = True
                self._buttons.add(event.button)
                return BUTTONS.get(event.button, [])
            case pygame.CONTROLLERBUTTONUP:
                self._buttons.discard(event.button)
            case pygame.CONTROLLERAXISMOTION:
                return self._move(event.axis, clamp(event.value / 32767))
            case pygame.CONTROLLERDEVICEADDED | pygame.CONTROLLERDEVICEREMOVED:
                self._buttons.clear()
                self._axes.clear()
                self._pads = [
                    controller.Controller(i)
                    for i in range(controller.get_count())
                    if controller.is_controller(i)
                ]
                self.using_pad = self.using_pad and bool(self._pads)
        return []

    def stick(self) -> Stick:
        def pair(less: object, more: object, held: Container[object]) -> int:
            return (more in held) - (less in held)

        keys, buttons, axis = self._keys, self._buttons, self._axis
        triggers = axis(pygame.CONTROLLER_AXIS_TRIGGERRIGHT) - axis(pygame.CONTROLLER_AXIS_TRIGGERLEFT)
        shoulders = pair(
            pygame.CONTROLLER_BUTTON_LEFTSHOULDER, pygame.CONTROLLER_BUTTON_RIGHTSHOULDER, buttons
        )
        return Stick(
            turn=clamp(pair("Left", "Right", keys) + axis(pygame.CONTROLLER_AXIS_LEFTX)),
            push=clamp(pair("Down", "Up", keys) - axis(pygame.CONTROLLER_AXIS_LEFTY)),
            power=clamp(pair("S", "W", keys) + triggers),
            side=clamp(pair("A", "D", keys) + shoulders + axis(pygame.CONTROLLER_AXIS_RIGHTX)),
            brake=float("Space" in keys or pygame.CONTROLLER_BUTTON_B in buttons),
        )

    def _axis(self, axis: int) -> float:
        value = self._axes.get(axis, 0.0)
        return (value - clamp(value, -DEAD_ZONE, DEAD_ZONE)) / (1 - DEAD_ZONE)

    def _move(self, axis: int, value: float) -> list[Action]:
        before, self._axes[axis] = self._axes.get(axis, 0.0), value
        if abs(value) < FLICK:
            return []
        self.using_pad = True
        is_new = abs(before) < FLICK or before * value < 0
        return [FLICKS[axis][value > 0]] if axis in FLICKS and is_new else []
