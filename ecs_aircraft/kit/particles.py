"""Smoke, fire, spray, dust and debris. Pass any of these materials to `renderer.particles.emit`."""

import cmath
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pygame

from .camera import Camera
from .paint import WHITE, Color, circle, mix, puff, thin_lines

MAX_PARTICLES = 260
"""Beyond this many, the oldest are dropped."""
MAX_PUFF_RADIUS = 64
"""The largest that a puff is drawn, in pixels."""
LEAST_SCALE = 3.5
"""Pixels to a metre. From further away than this, particles shrink no more."""
GRAVITY = 14.0
"""How fast shards fall, m/s²."""


@dataclass(frozen=True)
class Material:
    """How one kind of particle looks and moves. `kit.particles` has some, such as `SMOKE`, `FIREBALL` and `SPARK`."""

    color: Color
    """Red, green and blue, 0 to 255."""
    seconds: float
    """Its lifetime. Each particle lasts 0.7 to 1.1 times this."""
    radii: tuple[float, float]
    """Its radius at birth and at death, m."""
    opacity: float = 1.0
    """A puff's opacity at birth, 0 to 1. It then fades away."""
    drag: float = 1.5
    """How quickly it slows, per second: a puff to the wind's velocity, and anything else to rest."""
    rise: float = 0.0
    """Upward speed at birth, m/s."""
    shape: str = "puff"
    """A `puff` drifts with the wind, a `shard` falls and tumbles, and a `ring` spreads where it is."""
    in_front: bool = False
    """Whether it is drawn over the aircraft, in the "smoke" layer, or under them, in "dust"."""


SMOKE = Material((52, 52, 58), 2.8, (1.5, 7.0), 0.55, rise=5, in_front=True)
"""Thick, dark smoke, as from a wreck."""
SOOT = Material((48, 48, 54), 1.7, (0.7, 3.2), 0.5)
"""A thin, dark trail, as from a failed engine."""
EXHAUST = Material((214, 220, 228), 1.3, (0.4, 2.4), 0.5, rise=1)
"""A pale puff, as from a starting engine."""
FIRE = Material((255, 150, 40), 0.7, (2.2, 0.6), drag=4, rise=4, in_front=True)
"""A wreck's flames."""
FIREBALL = Material((255, 112, 24), 1.1, (7.0, 1.5), drag=4, rise=4, in_front=True)
"""The orange body of an explosion."""
FLASH = Material((255, 228, 130), 0.7, (6.0, 1.0), drag=4, rise=4, in_front=True)
"""The yellow heart of an explosion."""
DUST = Material((222, 210, 176), 1.1, (0.6, 2.8), 0.34)
"""Raised from land by wheels, rotors and shots."""
SPRAY = Material((240, 252, 255), 1.2, (0.8, 2.8), 0.75, drag=2.2)
"""Raised from water by rotors and shots."""
PLUME = Material((244, 252, 255), 1.7, (2.0, 5.0), 0.8, drag=2.6, rise=5)
"""The white column of a splash."""
VAPOUR = Material(WHITE, 0.7, (0.55, 0.8), 0.45, drag=0)
"""A wing tip's trail in a steep turn."""
DROP = Material((226, 246, 255), 1.4, (0.8, 0.3), drag=0.6, rise=10, shape="shard")
"""Water that is thrown up, and falls."""
DEBRIS = Material(WHITE, 9.0, (1.1, 0.8), drag=1.1, rise=8, shape="shard")
"""A piece of a wreck."""
SPARK = Material((255, 220, 110), 0.5, (0.4, 0.1), drag=2, rise=3, shape="shard")
"""Thrown off by an impact or a hit."""
RIPPLE = Material((232, 250, 250), 2.4, (4.0, 38.0), shape="ring")
"""A ring that spreads on water."""

_PARTICLE = np.dtype(
    [("material", object), ("drifts", bool), ("in_front", bool), ("position", complex), ("velocity", complex)]
    + [(name, float) for name in ("height", "climb", "drag", "angle", "age", "seconds")]
)


class Particles:
    """Moves and draws the newest 260 particles. They are only for show: snapshots leave them out."""

    def __init__(self, units_per_meter: float = 1.0) -> None:
        self._scale, self._rng = units_per_meter, random.Random(3)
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
        """Make `count` particles at a position in the space's units, and a height in metres above the sea.

        Each moves at `velocity` m/s, plus up to `spread` m/s in a random direction. A fraction of `count` is the
        chance of one more, so `rate * dt` gives a steady stream.
        """
        rng, place = self._rng, complex(*position)
        kind = material, material.shape == "puff", material.in_front
        for _ in range(int(count + rng.random())):
            angle = rng.uniform(0, math.tau)
            thrown = complex(*velocity) + cmath.rect(spread * rng.uniform(0.25, 1), angle)
            climb, seconds = material.rise * rng.uniform(0.5, 1.3), material.seconds * rng.uniform(0.7, 1.1)
            self._new.append((*kind, place, thrown, height, climb, material.drag, angle, 0.0, seconds))
        del self._new[:-MAX_PARTICLES]

    def update(
        self, dt: float, wind: Sequence[float] | Callable[[Any, Any], tuple[Any, Any]] = (0, 0)
    ) -> None:
        """Advance them by `dt` seconds. `wind` is `sim.winds_at`, or one velocity in m/s. A `Renderer` does this."""
        if not len(self):
            return
        live = np.concatenate([self._live, np.array(self._new, _PARTICLE)]) if self._new else self._live
        self._live, self._new = live[live["age"] + dt < live["seconds"]][-MAX_PARTICLES:], []
        live, drifts = self._live, self._live["drifts"]
        drag = np.where(drifts | (live["height"] > 0), live["drag"], 6)
        breeze, updraft = wind(live["position"], live["height"]) if callable(wind) else (complex(*wind), 0.0)
        live["age"] += dt
        live["velocity"] += (drifts * breeze - live["velocity"]) * np.minimum(drag * dt, 1)
        live["climb"] -= ~drifts * GRAVITY * dt
        live["angle"] += np.abs(live["velocity"]) * dt
        live["position"] += live["velocity"] * (dt * self._scale)
        live["height"] = np.maximum(live["height"] + (live["climb"] + drifts * updraft) * dt, 0)

    def draw(self, screen: pygame.Surface, camera: Camera, in_front: bool) -> None:
        """Draw those that go in front of the aircraft, or those that go behind."""
        if not len(self._live) or not len(live := self._live[self._live["in_front"] == in_front]):
            return
        pixels, scales = camera.project(live["position"], live["height"])
        scales, lives = np.maximum(scales, LEAST_SCALE * camera.unit), live["age"] / live["seconds"]
        columns = (each.tolist() for each in (live["material"], pixels, scales, lives, live["angle"]))
        for material, at, scale, life, angle in zip(*columns, strict=True):
            first, last = material.radii
            radius, x, y = (first + (last - first) * life**0.6) * scale, at.real, at.imag
            if not camera.shows((x, y), radius):
                continue
            if material.shape == "puff":
                # Few sizes and opacities, so that the sprites can be cached.
                size = min(math.ceil(radius) if radius < 12 else round(radius / 3) * 3, MAX_PUFF_RADIUS)
                opacity = round(material.opacity * (1 - life**1.5) * 16) * 15
                screen.blit(puff(material.color, size, opacity), (x - size, y - size))
            elif material.shape == "shard":
                turns = (angle, angle + 2.4, angle + 3.6)
                corners = [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]
                pygame.draw.polygon(screen, material.color, corners)
            else:
                color = mix(material.color, (60, 160, 186), life)
                thin_lines(screen, color, True, circle((x, y), radius, 36).tolist())
