"""Smoke, fire, spray, dust and debris."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from .camera import Camera
from .paint import WHITE, Color, circle, mix, puff, thin_lines

MOST = 260
LARGEST = 64
GRAVITY = 14.0


@dataclass(frozen=True)
class Material:
    """What a particle is made of."""

    color: Color
    seconds: float
    radii: tuple[float, float]
    """At birth and at death, in metres."""
    opacity: float = 1.0
    drag: float = 1.5
    rise: float = 0.0
    """Upward speed at birth."""
    shape: str = "puff"
    """A `puff` drifts with the wind, a `shard` falls and tumbles, and a `ring` spreads where it is."""
    in_front: bool = False
    """Of the aircraft."""


SMOKE = Material((52, 52, 58), 2.8, (1.5, 7.0), 0.55, rise=5, in_front=True)
SOOT = Material((48, 48, 54), 1.7, (0.7, 3.2), 0.5)
EXHAUST = Material((214, 220, 228), 1.3, (0.4, 2.4), 0.5, rise=1)
FIRE = Material((255, 150, 40), 0.7, (2.2, 0.6), drag=4, rise=4, in_front=True)
FIREBALL = Material((255, 112, 24), 1.1, (7.0, 1.5), drag=4, rise=4, in_front=True)
FLASH = Material((255, 228, 130), 0.7, (6.0, 1.0), drag=4, rise=4, in_front=True)
DUST = Material((222, 210, 176), 1.1, (0.6, 2.8), 0.34)
SPRAY = Material((240, 252, 255), 1.2, (0.8, 2.8), 0.75, drag=2.2)
PLUME = Material((244, 252, 255), 1.7, (2.0, 5.0), 0.8, drag=2.6, rise=5)
VAPOUR = Material(WHITE, 0.7, (0.55, 0.8), 0.45, drag=0)
DROP = Material((226, 246, 255), 1.4, (0.8, 0.3), drag=0.6, rise=10, shape="shard")
DEBRIS = Material(WHITE, 9.0, (1.1, 0.8), drag=1.1, rise=8, shape="shard")
SPARK = Material((255, 220, 110), 0.5, (0.4, 0.1), drag=2, rise=3, shape="shard")
RIPPLE = Material((232, 250, 250), 2.4, (4.0, 38.0), shape="ring")

_FIELDS = [
    ("material", object),
    ("position", complex),
    ("velocity", complex),
    ("drifts", bool),
    ("in_front", bool),
]
_PARTICLE = np.dtype(
    _FIELDS + [(name, float) for name in ("height", "climb", "drag", "angle", "age", "seconds")]
)


class Particles:
    """The newest few hundred particles. They are only for show, so they are no part of the world."""

    def __init__(self, units_per_meter: float = 1.0) -> None:
        self._scale, self._dice = units_per_meter, random.Random(3)
        self.clear()

    def __len__(self) -> int:
        return len(self._live) + len(self._new)

    def clear(self) -> None:
        """Remove them all."""
        self._live = np.zeros(0, _PARTICLE)
        self._new: list[tuple[object, ...]] = []

    def emit(
        self,
        material: Material,
        position: Sequence[float],
        height: float,
        count: float = 1,
        velocity: Sequence[float] = (0, 0),
        spread: float = 0.0,
    ) -> None:
        """Throw out particles at `velocity` plus up to `spread` m/s. A fraction of `count` is a chance of one more."""
        dice = self._dice
        for _ in range(int(count + dice.random())):
            angle = dice.uniform(0, math.tau)
            thrown = complex(math.cos(angle), math.sin(angle)) * spread * dice.uniform(0.25, 1) + complex(
                *velocity
            )
            climb, seconds = material.rise * dice.uniform(0.5, 1.3), material.seconds * dice.uniform(0.7, 1.1)
            kind = material.shape == "puff", material.in_front
            self._new.append(
                (
                    material,
                    complex(*position),
                    thrown,
                    *kind,
                    height,
                    climb,
                    material.drag,
                    angle,
                    0.0,
                    seconds,
                )
            )
        del self._new[:-MOST]

    def update(self, dt: float, wind: Sequence[float] = (0, 0)) -> None:
        """Move them on, in a wind of so many m/s."""
        if not len(self):
            return
        live = np.concatenate([self._live, np.array(self._new, _PARTICLE)]) if self._new else self._live
        self._live, self._new = live[live["age"] + dt < live["seconds"]][-MOST:], []
        live, drifts = self._live, self._live["drifts"]
        drag = np.where(drifts | (live["height"] > 0), live["drag"], 6)
        live["age"] += dt
        live["velocity"] += (drifts * complex(*wind) - live["velocity"]) * np.minimum(drag * dt, 1)
        live["climb"] -= ~drifts * GRAVITY * dt
        live["angle"] += np.abs(live["velocity"]) * dt
        live["position"] += live["velocity"] * (dt * self._scale)
        live["height"] = np.maximum(live["height"] + live["climb"] * dt, 0)

    def draw(self, screen: pygame.Surface, camera: Camera, in_front: bool) -> None:
        """Draw those that go in front of the aircraft, or those that go behind."""
        if not len(self._live) or not len(live := self._live[self._live["in_front"] == in_front]):
            return
        pixels, scales = camera.project(live["position"], live["height"])
        columns = (
            live["material"],
            pixels,
            np.maximum(scales, 3.5 * camera.unit),
            live["age"] / live["seconds"],
        )
        for material, at, scale, life, angle in zip(
            *(c.tolist() for c in (*columns, live["angle"])), strict=True
        ):
            first, last = material.radii
            radius, x, y = (first + (last - first) * life**0.6) * scale, at.real, at.imag
            if not camera.shows((x, y), radius):
                continue
            if material.shape == "puff":
                # Few sizes and opacities, so that the sprites can be kept.
                size = min(math.ceil(radius) if radius < 12 else round(radius / 3) * 3, LARGEST)
                opacity = round(material.opacity * (1 - life**1.5) * 16) * 15
                screen.blit(puff(material.color, size, opacity), (x - size, y - size))
            elif material.shape == "shard":
                turns = (angle, angle + 2.4, angle + 3.6)
                corners = [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]
                pygame.draw.polygon(screen, material.color, corners)
            else:
                color = mix(material.color, (60, 160, 186), life)
                thin_lines(screen, color, True, circle((x, y), radius, 36).tolist())
