"""Smoke, fire, spray, dust and debris."""

import math
import random
from dataclasses import dataclass

import pygame
from pymunk import Vec2d

from .camera import Camera
from .paint import WHITE, Colour, circle, mix, puff

MOST = 260
LARGEST = 64
GRAVITY = 14.0


@dataclass(frozen=True)
class Stuff:
    """What a particle is made of."""

    colour: Colour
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


SMOKE = Stuff((52, 52, 58), 2.8, (1.5, 7.0), 0.55, rise=5, in_front=True)
SOOT = Stuff((48, 48, 54), 1.7, (0.7, 3.2), 0.5)
EXHAUST = Stuff((214, 220, 228), 1.3, (0.4, 2.4), 0.5, rise=1)
FIRE = Stuff((255, 150, 40), 0.7, (2.2, 0.6), drag=4, rise=4, in_front=True)
FIREBALL = Stuff((255, 112, 24), 1.1, (7.0, 1.5), drag=4, rise=4, in_front=True)
FLASH = Stuff((255, 228, 130), 0.7, (6.0, 1.0), drag=4, rise=4, in_front=True)
DUST = Stuff((222, 210, 176), 1.1, (0.6, 2.8), 0.34)
SPRAY = Stuff((240, 252, 255), 1.2, (0.8, 2.8), 0.75, drag=2.2)
PLUME = Stuff((244, 252, 255), 1.7, (2.0, 5.0), 0.8, drag=2.6, rise=5)
VAPOUR = Stuff(WHITE, 0.7, (0.55, 0.8), 0.45, drag=0)
DROP = Stuff((226, 246, 255), 1.4, (0.8, 0.3), drag=0.6, rise=10, shape="shard")
DEBRIS = Stuff(WHITE, 9.0, (1.1, 0.8), drag=1.1, rise=8, shape="shard")
SPARK = Stuff((255, 220, 110), 0.5, (0.4, 0.1), drag=2, rise=3, shape="shard")
RIPPLE = Stuff((232, 250, 250), 2.4, (4.0, 38.0), shape="ring")


@dataclass(slots=True)
class _Particle:
    stuff: Stuff
    position: Vec2d
    velocity: Vec2d
    height: float
    climb: float
    seconds: float
    angle: float
    age: float = 0.0


class Particles:
    def __init__(self) -> None:
        self.live: list[_Particle] = []
        self._dice = random.Random(3)

    def emit(
        self,
        stuff: Stuff,
        position: Vec2d,
        height: float,
        count: float = 1,
        velocity: tuple[float, float] = (0, 0),
        spread: float = 0.0,
    ) -> None:
        """Throw out particles at up to `spread` m/s. A fraction of `count` is a chance of one more."""
        dice = self._dice
        for _ in range(int(count + dice.random())):
            angle = dice.uniform(0, math.tau)
            thrown = Vec2d(spread * dice.uniform(0.25, 1), 0).rotated(angle) + velocity
            climb, seconds = stuff.rise * dice.uniform(0.5, 1.3), stuff.seconds * dice.uniform(0.7, 1.1)
            self.live.append(_Particle(stuff, position, thrown, height, climb, seconds, angle))
        del self.live[:-MOST]

    def update(self, dt: float, wind: Vec2d) -> None:
        self.live = [p for p in self.live if p.age + dt < p.seconds]
        for p in self.live:
            p.age += dt
            slowing = min(p.stuff.drag * dt, 1.0)
            if p.stuff.shape == "puff":
                p.velocity = p.velocity.interpolate_to(wind, slowing)
            else:
                p.velocity *= 1 - (slowing if p.height > 0 else min(6 * dt, 1.0))
                p.climb -= GRAVITY * dt
                p.angle += abs(p.velocity) * dt
            p.position += p.velocity * dt
            p.height = max(p.height + p.climb * dt, 0.0)

    def draw(self, screen: pygame.Surface, camera: Camera, in_front: bool) -> None:
        for p in self.live:
            if p.stuff.in_front != in_front:
                continue
            stuff, life = p.stuff, p.age / p.seconds
            at = camera.point(p.position, p.height)
            metres = stuff.radii[0] + (stuff.radii[1] - stuff.radii[0]) * life**0.6
            radius = metres * max(camera.scale_at(p.height), 3.5 * camera.unit)
            if not camera.shows(at, radius):
                continue
            if stuff.shape == "puff":
                # Few sizes and opacities, so that the sprites can be kept.
                size = min(math.ceil(radius) if radius < 12 else round(radius / 3) * 3, LARGEST)
                opacity = round(stuff.opacity * (1 - life**1.5) * 16) * 15
                screen.blit(puff(stuff.colour, size, opacity), at - (size, size))
            elif stuff.shape == "shard":
                corners = [at + Vec2d(radius, 0).rotated(p.angle + turn) for turn in (0, 2.4, 3.6)]
                pygame.draw.polygon(screen, stuff.colour, corners)
            else:
                colour = mix(stuff.colour, (60, 160, 186), life)
                pygame.draw.aalines(screen, colour, True, circle(at, radius, 36).tolist())
