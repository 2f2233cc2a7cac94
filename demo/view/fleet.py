"""Draws aircraft where the library says they are, and what trails behind them."""

import math
from dataclasses import replace

import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ..game.aircraft import Aircraft
from ..game.geometry import clamp
from ..game.world import World
from . import particles as stuff
from .camera import Camera
from .craft import Attitude, Spin, Sprite
from .models import Model
from .paint import SHADOW_OFFSET, mix
from .particles import Particles

# Pixels to a metre below which the player's aircraft is not shrunk, so that it can always be read.
SMALLEST_SCALE = 6.4
# Radians a second at which blades are shown turning, at most. The true rate would only strobe.
FASTEST_SPIN = 21.0
SINKING_SECONDS = 3.5


class Figure:
    """One aircraft's picture."""

    def __init__(self, world: World, aircraft: Aircraft, model: Model, particles: Particles) -> None:
        self._world, self.aircraft, self._model, self._particles = world, aircraft, model, particles
        self.pose = world.sim.drawn_pose(aircraft.entity)
        self._attitude = Attitude(self.pose.angle)
        self._spins: list[Spin] = [(0.6 + i, 0.0) for i in range(len(model.spinners))]
        self._floor = self._sunk = 0.0
        self._is_near = True
        self._sprite: Sprite | None = None

    def update(
        self, dt: float, camera: Camera, ditched: bool = False, failed: air.Engine | None = None
    ) -> None:
        plane = self.aircraft
        self._is_near = camera.sees_near(plane.position, 30 + plane.height)
        if not self._is_near:
            self.pose = air.Pose(plane.position, plane.body.angle, plane.height)
            return
        self.pose = self._world.sim.drawn_pose(plane.entity)
        self._floor = self._world.chart.floor(self.pose.position, self.pose.height)
        self._sunk = min(self._sunk + dt / SINKING_SECONDS, 1.0) if ditched else 0.0
        if plane.rotor:
            pitch = plane.controls.pitch * 0.35 * (not plane.grounded)
            speeds = [plane.rotor_share]
        else:
            pitch = math.atan2(plane.altitude.climb_rate, plane.speed + 1) * 1.5
            speeds = [engine.rpm / engine.idle_rpm * engine.enabled for engine in plane.engines]
        ease = min(dt * 14, 1.0)
        self._attitude.heading = self.pose.angle
        self._attitude.bank += ((0.5 if plane.crashed else plane.frame.bank) - self._attitude.bank) * ease
        self._attitude.pitch += (pitch - self._attitude.pitch) * ease / 3
        speeds = [clamp(speed, 0, 1) * (not plane.crashed and not ditched) for speed in speeds]
        self._spins = [
            (angle + FASTEST_SPIN * speed**0.7 * dt, speed)
            for (angle, _), speed in zip(self._spins, speeds, strict=True)
        ]
        if not ditched:
            self._trail(dt, camera, failed)

    def draw_shadow(self, screen: pygame.Surface, camera: Camera) -> None:
        """The shadow is made from the sprite, so this comes first and readies it."""
        pose, self._sprite = self.pose, None
        if not self._is_near or self._sunk == 1:
            return
        above, size = pose.height - self._floor, camera.enlargement(SMALLEST_SCALE)
        at = camera.point(pose.position, pose.height)
        shadow_at = camera.point(pose.position + Vec2d(*SHADOW_OFFSET) * (above + 1.3), self._floor)
        if camera.shows(at, 60) or camera.shows(shadow_at, 40):
            scale = camera.scale_at(pose.height) * size * (1 - self._sunk / 4)
            brightness = 0.42 if self.aircraft.crashed and not self._sunk else 1.0
            self._sprite = Sprite(self._model, at, scale, self._attitude, self._spins, brightness)
            if not self._sunk:
                shadow_scale = camera.scale_at(self._floor) * size ** (1 / (1 + above / 120))
                self._sprite.draw_shadow(screen, shadow_at, shadow_scale / scale)

    def draw(self, screen: pygame.Surface) -> None:
        if self._sprite:
            self._sprite.draw(screen, 1 - self._sunk)

    def burst(self, impact: air.Impact) -> None:
        emit, height, velocity = self._particles.emit, self.aircraft.height, self.aircraft.body.velocity
        emit(stuff.SMOKE, impact.point, height, 20, velocity * 0.3, 30)
        for colour in (self._model.colour, (236, 238, 240), mix(self._model.colour, (20, 20, 24), 0.8)):
            shard = replace(stuff.DEBRIS, colour=colour)
            emit(shard, impact.point, height + 1, 14, velocity * 0.5 + impact.normal * 14, 42)
        emit(stuff.FIREBALL, impact.point, height, 26, velocity * 0.4, 70)
        emit(stuff.FLASH, impact.point, height, 14, velocity * 0.4, 44)
        emit(stuff.SPARK, impact.point, height + 1, 30, spread=90)

    def _trail(self, dt: float, camera: Camera, failed: air.Engine | None) -> None:
        plane, emit = self.aircraft, self._particles.emit
        position, height, velocity = self.pose.position, self.pose.height, plane.body.velocity
        size = camera.enlargement(SMALLEST_SCALE)

        def place(x: float, y: float) -> Vec2d:
            return position + Vec2d(x, y).rotated(self.pose.angle) * size

        if plane.crashed:
            emit(stuff.FIRE, position, height, 14 * dt, spread=12)
            emit(stuff.SMOKE, position, height + 1, 9 * dt, (9, -12), 3)
            return
        for engine, spinner in zip(plane.engines, self._model.spinners, strict=True):
            exhaust = place(spinner.hub[0] - 2, spinner.hub[1])
            if engine is failed:
                emit(stuff.SOOT, exhaust, height, 40 * dt, velocity * 0.3, 1.5)
            elif engine.state is air.EngineState.STARTING:
                emit(stuff.EXHAUST, exhaust, height, 9 * dt, Vec2d(-3, 3).rotated(self.pose.angle), 3)
        above = height - self._floor
        if plane.rotor and above < 14:
            wet = not self._floor and self._world.chart.is_water(position)
            wash = 45 * dt * plane.rotor_share**4 * (1 - above / 14)
            emit(stuff.SPRAY if wet else stuff.DUST, position, self._floor, wash, spread=30)
        elif plane.wing and not plane.grounded and abs(plane.frame.bank) > 0.5:
            for side in (-5.4, 5.4):
                emit(stuff.VAPOUR, place(0, side * math.cos(plane.frame.bank)), height, 40 * dt)
        elif plane.grounded and plane.speed > 6:
            paved = any(runway.paved and runway.holds(position) for runway in self._world.chart.runways)
            emit(stuff.DUST, place(-2, 0), height, 22 * dt * (not paved), velocity * 0.2, 3)
