"""Draws aircraft and their shadows."""

import cmath
import math
from dataclasses import dataclass, field
from functools import lru_cache

import esper
import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from .appearance import PLAIN, Appearance, Sprites, blit_centred, placed, silhouette
from .camera import Camera
from .model_image import Attitude, ModelImage
from .models import DARK, Model, model_of
from .outlines import local_outline

# Radians a second at which blades are shown turning, at most. The true rate would only strobe.
FASTEST_SPIN = 21.0
WRECK_BRIGHTNESS = 0.42
# Aircraft up to this many metres across are enlarged in full when seen from far away. Larger ones need less.
SMALL = 16.0


@dataclass(slots=True, eq=False)
class Figure:
    """One aircraft in view: its components, and how it is drawn in this frame."""

    entity: int
    aircraft: air.Aircraft
    engines: list[air.Engine]
    model: Model
    made_from: object
    look: Appearance = field(default_factory=Appearance)
    position: complex = 0j
    velocity: complex = 0j
    """m/s."""
    angle: float = 0.0
    height: float = 0.0
    floor: float = 0.0
    grounded: bool = False
    crashed: bool = False
    bank: float = 0.0
    pitch: float = 0.0
    spins: list[tuple[float, float]] = field(default_factory=list)
    """The angle of each propeller or rotor, and its share of full speed."""
    sunk: float = 0.0
    """How far a wreck has gone under water, 0 to 1."""


class Fleet:
    def __init__(self, sim: air.Simulation, sprites: Sprites) -> None:
        self._sim, self._sprites = sim, sprites
        self._joined = air.Memo(lambda *arrays: np.concatenate(arrays))
        self.figures: dict[int, Figure] = {}
        self._ready: list[tuple[Figure, complex, float, ModelImage | pygame.Surface]] = []

    def update(self, dt: float, camera: Camera) -> None:
        """Only what is in view is kept, so entities may come and go as they like."""
        sim, old, self.figures = self._sim, self.figures, {}
        tables = [sim.table(model.component) for model in air.flight_models()]
        if not (aircraft := [component for table in tables for component in table.components]):
            return
        entities = self._joined(*(table.entities for table in tables))
        bodies, altitudes = sim.bodies(entities), sim.table(air.Altitude, entities)
        # For a crowd this is far quicker than `drawn_pose`, and differs from it by less than a pixel.
        lag = sim.time - sim.drawn_time
        position, angle = (
            bodies.position - bodies.velocity * lag,
            bodies.angle - bodies.angular_velocity * lag,
        )
        height = np.maximum(altitudes["height"] - altitudes["climb_rate"] * lag, 0)
        if camera.target is not None and (followed := entities == camera.target).any():
            pose = sim.drawn_pose(camera.target)
            position[followed], angle[followed], height[followed] = (
                complex(*pose.position),
                pose.angle,
                pose.height,
            )
        (left, bottom, right, top), margin = camera.view, (60 + height) * sim.units_per_meter
        x, y = position.real, position.imag
        near = np.flatnonzero(
            (x > left - margin) & (x < right + margin) & (y > bottom - margin) & (y < top + margin)
        )
        if not len(near):
            return
        floor = sim.physics.floor_heights(position[near], height[near] + 0.5)
        crashed = sim.table(air.DamageState, entities).cached(air.DamageState.crashed_rows)
        columns = (
            entities,
            position,
            bodies.velocity / sim.units_per_meter,
            angle,
            height,
            altitudes["grounded"],
        )
        rows = zip(*(c[near].tolist() for c in (*columns, crashed, altitudes["climb_rate"])), strict=True)
        for row, under, (entity, *state, climb) in zip(near.tolist(), floor.tolist(), rows, strict=True):
            f = self.figures[entity] = self._figure(entity, aircraft[row], old.get(entity))
            f.position, f.velocity, f.angle, f.height, f.grounded, f.crashed = state
            f.floor = f.height if f.grounded else min(under, f.height)
            _animate(f, climb, dt if entity in old else 1.0)

    def _figure(self, entity: int, aircraft: air.Aircraft, figure: Figure | None) -> Figure:
        look = esper.try_component(entity, Appearance) or PLAIN
        rigid = esper.component_for_entity(entity, air.RigidBody)
        made_from = aircraft, id(aircraft.airframe), id(rigid.collider_names), look.color
        if figure is None or figure.aircraft is not aircraft or figure.made_from != made_from:
            scale, engines = self._sim.units_per_meter, self._sim.engines(entity)
            shapes = [shape for shape in rigid.body.shapes if not shape.sensor]
            outlines = tuple(tuple((local_outline(shape) / scale).round(3).tolist()) for shape in shapes)
            turbine = any(engine.light_off_rpm is not None for engine in engines)
            model = model_of(aircraft.airframe, outlines, turbine, look.color)
            figure = Figure(entity, aircraft, engines, model, made_from)
            figure.spins = [(entity + 0.6 + index, 0.0) for index in range(len(model.spinners))]
        figure.look = look
        return figure

    def draw_shadows(self, screen: pygame.Surface, camera: Camera) -> None:
        """A shadow is made from its aircraft's picture, so this comes first and readies those."""
        self._ready = []
        figures = sorted((f for f in self.figures.values() if _opacity(f)), key=lambda figure: figure.height)
        if not figures:
            return
        position = np.array([figure.position for figure in figures])
        height, floor = np.array([(figure.height, figure.floor) for figure in figures]).T
        shadow = position + camera.sun * (height - floor + 1.3)
        pixels, scales = camera.project(np.stack([position, shadow]), np.stack([height, floor]))
        for figure, (at, shadow_at), (scale, shadow_scale) in zip(
            figures, pixels.T.tolist(), scales.T.tolist(), strict=True
        ):
            size = size_of(figure, camera)
            scale *= size * (1 - figure.sunk / 4)
            shadow_scale *= size ** (1 / (1 + (figure.height - figure.floor) / 120))
            reach = figure.model.radius * scale
            is_seen = camera.shows((at.real, at.imag), reach)
            has_shadow = _opacity(figure) == 1 and camera.shows((shadow_at.real, shadow_at.imag), reach)
            if is_seen or has_shadow:
                image = self._picture(screen, camera, figure, at, scale, shadow_at, shadow_scale * has_shadow)
                self._ready.append((figure, at, scale, image))

    def _picture(
        self,
        screen: pygame.Surface,
        camera: Camera,
        figure: Figure,
        at: complex,
        scale: float,
        shadow_at: complex,
        shadow_scale: float,
    ) -> ModelImage | pygame.Surface:
        """The aircraft that the camera follows is painted afresh. The others are turned copies of kept pictures."""
        model, look, heading = figure.model, figure.look, camera.screen_angle(figure.angle)
        bank = -figure.bank if camera.y_up else figure.bank
        brightness = WRECK_BRIGHTNESS if figure.crashed and not figure.sunk else 1.0
        if look.sprite:
            picture = shape = self._sprites[look.sprite]
            metres = look.length or float(np.ptp(model.extent[:, 0]))
        elif figure.entity == camera.target:
            attitude = Attitude(heading, bank, figure.pitch)
            image = ModelImage(model, Vec2d(at.real, at.imag), scale, attitude, figure.spins, brightness)
            if shadow_scale:
                image.draw_shadow(screen, Vec2d(shadow_at.real, shadow_at.imag), shadow_scale / scale)
            return image
        else:
            detail, spinning = math.ceil(math.log2(scale)), any(speed > 0.3 for _, speed in figure.spins)
            picture, metres = _level_picture(model, detail, round(bank * 5), spinning, brightness)
            shape = _level_picture(model, detail, 0, spinning, 1.0)[0]
        if shadow_scale:
            blit_centred(screen, placed(silhouette(shape), metres * shadow_scale, heading), shadow_at)
        return placed(picture, metres * scale, heading)

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        for figure, at, scale, image in self._ready:
            if isinstance(image, ModelImage):
                image.draw(screen, _opacity(figure))
                continue
            blit_centred(screen, image, at, _opacity(figure))
            if not figure.look.sprite and _opacity(figure) == 1:
                _draw_blades(screen, figure, at, cmath.rect(scale, camera.screen_angle(figure.angle)))


def size_of(figure: Figure, camera: Camera) -> float:
    """How many times too large an aircraft is drawn."""
    return max(1.0, camera.enlargement * min(1.0, SMALL / 2 / figure.model.radius))


def _opacity(figure: Figure) -> float:
    return figure.look.opacity * (1 - figure.sunk)


def _animate(figure: Figure, climb: float, dt: float) -> None:
    aircraft, pitch = figure.aircraft, 0.0
    if isinstance(aircraft, air.Rotorcraft):
        pitch = aircraft.smoothed_pitch * 0.35 * (not figure.grounded)
        speeds = [aircraft.rotor_rpm / aircraft.airframe.rotor_rpm]
    else:
        speeds = [engine.rpm / engine.idle_rpm * engine.enabled for engine in figure.engines]
        if isinstance(aircraft, air.FixedWing):
            pitch = math.atan2(climb, abs(figure.velocity) + 1) * 1.5
    figure.bank += ((0.5 if figure.crashed else aircraft.bank) - figure.bank) * min(dt * 14, 1.0)
    figure.pitch += (pitch - figure.pitch) * min(dt * 4.7, 1.0)
    for index, (angle, _) in enumerate(figure.spins):
        speed = min(speeds[index], 1.0) if index < len(speeds) and not figure.crashed else 0.0
        figure.spins[index] = angle + FASTEST_SPIN * speed**0.7 * dt, speed


@lru_cache(maxsize=256)
def _level_picture(
    model: Model, detail: int, bank_step: int, spinning: bool, brightness: float
) -> tuple[pygame.Surface, float]:
    """With its nose to the right, its origin in the middle and no blades; and its width in metres."""
    scale, spins = 2.0**detail, [(0.0, float(spinning))] * len(model.spinners)
    half = np.ceil(np.abs(model.extent[:, :2]).max(axis=0) * scale) + 3
    picture = pygame.Surface((2 * half).tolist(), pygame.SRCALPHA)
    attitude = Attitude(0, bank_step / 5)
    ModelImage(model, Vec2d(*half.tolist()), scale, attitude, spins, brightness, blades=False).draw(picture)
    return picture, picture.get_width() / scale


def _draw_blades(screen: pygame.Surface, figure: Figure, at: complex, nose: complex) -> None:
    width = max(1, round(abs(nose) * 0.3))
    for spinner, (angle, _) in zip(figure.model.spinners, figure.spins, strict=True):
        hub = at + complex(*spinner.hub[:2]) * nose
        for blade in range(spinner.blades):
            way = cmath.rect(spinner.radius, angle + blade * math.tau / spinner.blades)
            tip = hub + (way if spinner.is_rotor else 1j * way.real) * nose
            pygame.draw.line(screen, DARK, (hub.real, hub.imag), (tip.real, tip.imag), width)
