"""Each aircraft's rotated picture and shadow, cached from frame to frame.

Rotating is slow, so when many pictures go stale at once, as under a turning camera, only a few are redrawn in
each frame. The rest wait, but never lag by more than 12° or 12% of their size.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pymunk import Vec2d

from ..appearance import SIZE_STEPS, scale_and_rotate_in_steps, silhouette
from .model_image import Attitude, ModelImage
from .models import Model

REDRAWS_PER_FRAME = 8
# The most that a picture may lag, in the steps of `size_and_angle_steps`.
MAX_TURN_STEPS, MAX_SIZE_STEPS = 6, 4
BANK_STEPS = 5
"""Steps of bank in a radian."""


class PictureKey(NamedTuple):
    """All that an aircraft's picture depends on, apart from its model."""

    size: int
    shadow_size: int
    turn: int
    detail: float
    bank: float
    spinning: bool
    brightness: float


class CachedPicture:
    """One aircraft's picture and its shadow."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.key: PictureKey | None = None
        self.frames_waited = 0
        self.image = self.shadow = pygame.Surface((0, 0))

    def can_wait(self, key: PictureKey) -> bool:
        old = self.key
        return (
            old is not None
            and abs((key.turn - old.turn + 90) % 180 - 90) <= MAX_TURN_STEPS
            and abs(key.size - old.size) <= MAX_SIZE_STEPS
        )

    def redraw(self, key: PictureKey) -> None:
        model, self.key, self.frames_waited = self._model, key, 0
        picture, wider = _unrotated_picture(model, key.detail, key.bank, key.spinning, key.brightness)
        shape = silhouette(_unrotated_picture(model, key.detail, 0, key.spinning, 1.0)[0])
        self.image = scale_and_rotate_in_steps(picture, key.size + wider, key.turn)
        # A shadow is soft, so it takes coarser steps, and more aircraft can share one.
        self.shadow = scale_and_rotate_in_steps(
            shape, (key.shadow_size + wider + 1) // 3 * 3, key.turn // 2 * 2
        )


def redraw_some(stale: Sequence[tuple[CachedPicture, PictureKey]], count: int) -> None:
    """Redraw the `count` that have waited longest, and any that cannot wait."""
    for place, (picture, key) in enumerate(sorted(stale, key=lambda each: -each[0].frames_waited)):
        if place < count or not picture.can_wait(key):
            picture.redraw(key)
        else:
            picture.frames_waited += 1


@lru_cache(maxsize=512)
def _unrotated_picture(
    model: Model, detail: float, bank_step: float, spinning: bool, brightness: float
) -> tuple[pygame.Surface, int]:
    """A centred picture with the nose to the right and no blades, and its extra width over the model in size steps."""
    scale, spins = 2.0**detail, [(0.0, float(spinning))] * len(model.spinners)
    half = np.ceil(np.abs(model.extent[:, :2]).max(axis=0) * scale) + 3
    picture = pygame.Surface((2 * half).tolist(), pygame.SRCALPHA, 32)
    attitude = Attitude(0, bank_step / BANK_STEPS)
    ModelImage(model, Vec2d(*half.tolist()), scale, attitude, spins, brightness, blades=False).draw(picture)
    return picture, round(SIZE_STEPS * math.log2(picture.get_width() / scale / (2 * model.radius)))
