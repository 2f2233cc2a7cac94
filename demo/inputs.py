"""The keyboard and any gamepads, read from events alone."""

from enum import Enum, auto

import pygame
from pygame._sdl2 import controller

from .game.geometry import clamp
from .game.stick import Stick

DEAD_ZONE = 0.16
# How far a stick goes over to count as a press in a menu.
FLICK = 0.6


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
    pygame.K_UP: [Action.UP],
    pygame.K_DOWN: [Action.DOWN],
    pygame.K_LEFT: [Action.LEFT],
    pygame.K_RIGHT: [Action.RIGHT],
    pygame.K_RETURN: [Action.ACCEPT],
    pygame.K_KP_ENTER: [Action.ACCEPT],
    pygame.K_ESCAPE: [Action.BACK, Action.PAUSE],
    pygame.K_e: [Action.ENGINE],
    pygame.K_r: [Action.RESPAWN],
    pygame.K_c: [Action.COCKPIT],
    pygame.K_F3: [Action.OVERLAY],
    pygame.K_F11: [Action.FULL_SCREEN],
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
}


class Inputs:
    def __init__(self) -> None:
        # SDL announces the pads that are already plugged in just as it does later ones.
        controller.init()
        self.using_pad = False
        self._pads: list[controller.Controller] = []
        self._keys: set[int] = set()
        self._buttons: set[int] = set()
        self._axes: dict[int, float] = {}

    def handle(self, event: pygame.event.Event) -> list[Action]:
        """Take note of an event, and return what it may ask for, likeliest first."""
        match event.type:
            case pygame.KEYDOWN:
                self.using_pad = False
                self._keys.add(event.key)
                return KEYS.get(event.key, [])
            case pygame.KEYUP:
                self._keys.discard(event.key)
            case pygame.WINDOWSHOWN:  # A new window is not told of keys that were let go in the old one.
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
        def pair(less: int, more: int, held: set[int]) -> int:
            return (more in held) - (less in held)

        keys, buttons, axis = self._keys, self._buttons, self._axis
        triggers = axis(pygame.CONTROLLER_AXIS_TRIGGERRIGHT) - axis(pygame.CONTROLLER_AXIS_TRIGGERLEFT)
        shoulders = pair(
            pygame.CONTROLLER_BUTTON_LEFTSHOULDER, pygame.CONTROLLER_BUTTON_RIGHTSHOULDER, buttons
        )
        return Stick(
            turn=clamp(pair(pygame.K_LEFT, pygame.K_RIGHT, keys) + axis(pygame.CONTROLLER_AXIS_LEFTX)),
            push=clamp(pair(pygame.K_DOWN, pygame.K_UP, keys) - axis(pygame.CONTROLLER_AXIS_LEFTY)),
            power=clamp(pair(pygame.K_s, pygame.K_w, keys) + triggers),
            side=clamp(pair(pygame.K_a, pygame.K_d, keys) + shoulders + axis(pygame.CONTROLLER_AXIS_RIGHTX)),
            brake=float(pygame.K_SPACE in keys or pygame.CONTROLLER_BUTTON_B in buttons),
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
