"""Everything that lies flat on the ground, as one picture."""

import numpy as np
import pygame

from ecs_aircraft.kit import Camera

from ..game.chart import Chart
from .coast import Coast
from .ground import Ground
from .terrain import Terrain
from .trees import Trees, undergrowth

# Pixels by which the last picture may be slid along, and by which its corners may then be out.
LONGEST_SLIDE = 6
WORST_STRETCH = 1.6


class Backdrop:
    def __init__(self, chart: Chart) -> None:
        self._coast = Coast(chart)
        self.terrain = Terrain(chart, self._coast)
        self._bushes, self._ground = Trees(undergrowth(self.terrain)), Ground(chart)
        self._picture = pygame.Surface((0, 0))
        self._corners = np.zeros((2, 2))
        self._is_fresh = False

    def draw(self, screen: pygame.Surface, camera: Camera, time: float, hurry: bool) -> None:
        """In a `hurry`, last frame's picture is slid into place if that will do."""
        if self._picture.get_size() != screen.get_size():
            self._picture, self._is_fresh = screen.copy(), False
        first, last = camera.flat(self._corners) - ((0, 0), camera.size)
        slide = ((first + last) / 2).round()
        fits = abs(slide).max() <= LONGEST_SLIDE and abs(last - first).max() / 2 <= WORST_STRETCH
        self._is_fresh = not (hurry and fits and self._is_fresh)
        if self._is_fresh:
            self._paint(self._picture, camera, time)
            self._corners = np.array([camera.low, camera.high])
            slide *= 0
        # The strip that a slide uncovers keeps what the last frame left there.
        screen.blit(self._picture, slide.tolist())

    def _paint(self, picture: pygame.Surface, camera: Camera, time: float) -> None:
        self.terrain.draw(picture, camera, time)
        self._coast.draw(picture, camera, time)
        self._bushes.draw(picture, camera)
        self._ground.draw(picture, camera)
        self.terrain.draw_grain(picture, camera)
