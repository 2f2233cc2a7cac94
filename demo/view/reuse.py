"""Lets every other frame reuse the last frame's scenery."""

from collections.abc import Callable

import numpy as np
import pygame

from ecs_aircraft.kit import Camera

# Pixels by which the last picture may be slid along, and by which its corners may then be out.
LONGEST_SLIDE = 8
WORST_STRETCH = 2.0


class ReusedPicture:
    """The world ticks in every other frame. Those slide the last picture along, and the others paint a new one."""

    def __init__(self, paint: Callable[[pygame.Surface, Camera], None]) -> None:
        self._paint = paint
        self._picture = pygame.Surface((0, 0))
        self._corners = np.zeros((2, 2))
        self._is_fresh, self._drawn_at = False, 0.0

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        if self._picture.get_size() != screen.get_size():
            self._picture, self._is_fresh = screen.copy(), False
        has_ticked, self._drawn_at = camera.sim.time > self._drawn_at, camera.sim.time
        if has_ticked and self._is_fresh and self._slide(screen, camera):
            self._is_fresh = False
            return
        self._paint(self._picture, camera)
        self._corners, self._is_fresh = np.array([camera.low, camera.high]), True
        screen.blit(self._picture, (0, 0))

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
