"""Lets every other frame reuse the last frame's scenery."""

import time
from collections.abc import Callable

import numpy as np
import pygame

from ecs_aircraft.kit import Camera

# Pixels by which the last picture may be slid along, and by which its corners may then be out.
LONGEST_SLIDE = 12
WORST_STRETCH = 3.0
# The most frames in a row that reuse a picture, and how long a frame goes on preparing.
OLDEST = 3
PREPARING_SECONDS = 0.001


class ReusedPicture:
    """Spreads the work, so that a frame does only one of three things.

    The world ticks in every other frame. The frames between `paint` a new picture, or now and then call `prepare`,
    which returns whether it had anything to do. A frame that does not paint slides the last picture along.
    """

    def __init__(
        self, paint: Callable[[pygame.Surface, Camera], None], prepare: Callable[[Camera], bool]
    ) -> None:
        self._paint, self._prepare = paint, prepare
        self._picture = pygame.Surface((0, 0))
        self._corners = np.zeros((2, 2))
        self._age, self._drawn_at, self._had_ticked = OLDEST, 0.0, False

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        if self._picture.get_size() != screen.get_size():
            self._picture, self._age = screen.copy(), OLDEST
        has_ticked, self._drawn_at = camera.sim.time > self._drawn_at, camera.sim.time
        alternates, self._had_ticked = has_ticked != self._had_ticked, has_ticked
        if not alternates:  # The game is paused, or is not running at 60 frames a second.
            self._prepare(camera)
        elif (
            self._age < OLDEST and (has_ticked or self._prepare_some(camera)) and self._slide(screen, camera)
        ):
            self._age += 1
            return
        self._paint(self._picture, camera)
        self._corners, self._age = np.array([camera.low, camera.high]), 0
        screen.blit(self._picture, (0, 0))

    def _prepare_some(self, camera: Camera) -> bool:
        end, has_worked = time.perf_counter() + PREPARING_SECONDS, False
        while time.perf_counter() < end and self._prepare(camera):
            has_worked = True
        return has_worked

    def _slide(self, screen: pygame.Surface, camera: Camera) -> bool:
        """Returns whether the view has changed little enough for that."""
        first, last = (camera.flat(self._corners) - ((0, 0), camera.size)) / camera.unit
        if abs(first + last).max() / 2 > LONGEST_SLIDE or abs(last - first).max() / 2 > WORST_STRETCH:
            return False
        x, y = ((first + last) / 2 * camera.unit).round().astype(int).tolist()
        # The strips that the slide uncovers are left as they were.
        width, height = camera.size
        for strip in (
            (0 if x > 0 else width + x, 0, abs(x), height),
            (0, 0 if y > 0 else height + y, width, abs(y)),
        ):
            screen.blit(self._picture, strip, strip)
        screen.blit(self._picture, (x, y))
        return True
