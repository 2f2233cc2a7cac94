"""A camera that looks straight down, in perspective, so that tall things lean and high things loom."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from .paint import Array

SIZE = (1280, 720)
# In pixels of a window of that size.
FOCAL_LENGTH = 820.0
CLOSEST_ZOOM = 5.4
FURTHEST_ZOOM = 1.15
LONGEST_LEAD = 150.0
HARDEST_PUNCH = 26.0
# The point that walls lean away from lies low on the screen, so most buildings show their fronts.
VANISHING_POINT = (0.5, 0.86)
# Anything nearer the lens than this share of its height is drawn as if it were not.
NEAREST = 0.4


class Camera:
    def __init__(self) -> None:
        self.size = SIZE
        self.shakes = True
        self._zoom = CLOSEST_ZOOM
        self._lead = Vec2d.zero()
        self._punch = Vec2d.zero()
        self._since_punch = 0.0
        self._subject = (Vec2d.zero(), 0.0)
        self._aim()

    def follow(self, position: Vec2d, height: float, velocity: Vec2d, dt: float, aside: bool = False) -> None:
        """Lead the subject, and draw back as it gets faster and higher. An infinite `dt` is a cut."""
        speed = abs(velocity)
        zoom = max(FURTHEST_ZOOM, CLOSEST_ZOOM / (1 + speed / 35 + height / 150))
        self._zoom *= (zoom / self._zoom) ** (1 - math.exp(-dt * 1.1))
        lead = velocity * (LONGEST_LEAD / max(speed, 32.0))
        lead = Vec2d(-250, -60) if aside else Vec2d(lead.x * 1.7, lead.y)
        self._lead += (lead - self._lead) * (1 - math.exp(-dt * 1.5))
        self._since_punch = min(self._since_punch + dt, 10.0)
        self._subject = (position, height)
        self._aim()

    def resize(self, size: tuple[int, int]) -> None:
        if size != self.size:
            self.size = size
            self._aim()

    def enlargement(self, smallest_scale: float) -> float:
        """How many times too large to draw the subject, for it to have this many pixels to a metre."""
        return max(1.0, smallest_scale / self._zoom)

    def _aim(self) -> None:
        position, height = self._subject
        self.unit = min(self.size[0] / SIZE[0], self.size[1] / SIZE[1])
        """How much larger the window is than `SIZE`."""
        self._vanishing = np.multiply(self.size, VANISHING_POINT)
        # Very high up the lens grows longer, or the whole map would have to be drawn at once.
        self._focal_length = max(FOCAL_LENGTH, 5 * height)
        self._altitude = height + self._focal_length / self._zoom
        self.scale = self.scale_at(0.0)
        on_screen = np.divide(self.size, 2) + np.multiply(self.shake - self._lead, self.unit)
        self.eye = np.subtract(position, (on_screen - self._vanishing) / self.scale_at(height))
        self.low = self.eye - self._vanishing / self.scale
        self.high = self.low + np.divide(self.size, self.scale)
        # Single points are quicker in plain floats.
        self._floats: list[float] = np.concatenate([self.eye, self._vanishing, self.low, self.high]).tolist()

    def punch(self, direction: Vec2d, speed: float) -> None:
        """Knock the picture, in step with the speed of an impact."""
        size = HARDEST_PUNCH * min(speed / 40, 1.0)
        if size > abs(self._punch) * math.exp(-6 * self._since_punch):
            self._punch, self._since_punch = Vec2d(size, 0).rotated(direction.angle), 0.0

    @property
    def shake(self) -> Vec2d:
        t = self._since_punch
        swing = self._punch * math.cos(38 * t) + self._punch.perpendicular() * 0.4 * math.sin(53 * t)
        return swing * math.exp(-6 * t) * self.shakes

    def scale_at(self, height: float) -> float:
        """Pixels to a metre."""
        return self._focal_length * self.unit / max(self._altitude - height, self._altitude * NEAREST)

    def point(self, position: Sequence[float], height: float = 0.0) -> Vec2d:
        scale = self.scale_at(height)
        x, y, left, top = self._floats[:4]
        return Vec2d((position[0] - x) * scale + left, (position[1] - y) * scale + top)

    def flat(self, points: Array, height: float = 0.0) -> Array:
        """Project points `[..., 2]` that lie at one height."""
        return np.asarray((points - self.eye) * self.scale_at(height) + self._vanishing)

    def solid(self, points: Array) -> Array:
        """Project points `[n, 3]`."""
        depth = np.maximum(self._altitude - points[:, 2:], self._altitude * NEAREST)
        return np.asarray(
            (points[:, :2] - self.eye) * (self._focal_length * self.unit / depth) + self._vanishing
        )

    def sees(self, low: Array, high: Array, margin: float = 0.0) -> NDArray[np.bool_]:
        """Which boxes on the ground, given by their corners `[n, 2]`, are in view."""
        inside = (high >= self.low - margin) & (low <= self.high + margin)
        return np.asarray(inside[..., 0] & inside[..., 1])

    def sees_near(self, position: Vec2d, margin: float) -> bool:
        left, top, right, bottom = self._floats[4:]
        return bool(
            left - margin < position.x < right + margin and top - margin < position.y < bottom + margin
        )

    def shows(self, pixel: Sequence[float], margin: float = 0.0) -> bool:
        return -margin < pixel[0] < self.size[0] + margin and -margin < pixel[1] < self.size[1] + margin
