"""Draws aircraft and their shadows."""

import cmath
import math
from dataclasses import dataclass, field
from operator import attrgetter

import esper
import numpy as np
import pygame
from numpy.typing import NDArray
from pymunk import Vec2d

import ecs_aircraft as air

from .appearance import (
    PLAIN,
    Appearance,
    Sprites,
    blit_centred,
    placed,
    placing_steps,
    silhouette,
)
from .camera import Camera
from .floors import floors_under
from .kept_pictures import BANK_STEPS, KeptPicture, Steps, renew_some
from .model_image import Attitude, ModelImage
from .models import DARK, Model, model_of
from .outlines import local_outline
from .paint import Array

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
    made_from: tuple[object, ...]
    """What the model was made from: the airframe, the colliders and the paint."""
    picture: KeptPicture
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


def all_aircraft(sim: air.Simulation) -> NDArray[np.int64]:
    """The entities of every flight model."""
    return np.concatenate([sim.table(model.component).entities for model in air.flight_models()])


class Fleet:
    def __init__(self, sim: air.Simulation, sprites: Sprites) -> None:
        self._sim, self._sprites = sim, sprites
        self.figures: dict[int, Figure] = {}
        self._ready: list[tuple[Figure, complex, complex, ModelImage | pygame.Surface]] = []

    def update(self, dt: float, camera: Camera) -> None:
        """Only what is in view is kept, so entities may come and go as they like."""
        sim, old, self.figures = self._sim, self.figures, {}
        tables = [sim.table(model.component) for model in air.flight_models()]
        if not (aircraft := [component for table in tables for component in table.components]):
            return
        entities = np.concatenate([table.entities for table in tables])
        bodies, rigids, altitudes = sim.bodies(), sim.table(air.RigidBody), sim.table(air.Altitude, entities)
        places, climb = rigids.rows_of(entities), altitudes["climb_rate"]
        # For a crowd this is far quicker than `drawn_pose`, and differs from it by less than a pixel.
        lag, velocity = sim.time - sim.drawn_time, bodies.velocity[places]
        position = bodies.position[places] - velocity * lag
        angle = (bodies.angle - bodies.angular_velocity * lag)[places]
        height = np.maximum(altitudes["height"] - climb * lag, 0)
        if camera.target is not None and (followed := entities == camera.target).any():
            at, angle[followed], height[followed] = sim.drawn_pose(camera.target)
            position[followed] = complex(*at)
        (left, bottom, right, top), margin = camera.view, (60 + height) * sim.units_per_meter
        x, y = position.real, position.imag
        in_view = (x > left - margin) & (x < right + margin) & (y > bottom - margin) & (y < top + margin)
        if not len(near := in_view.nonzero()[0]):
            return
        floor, grounded = height.copy(), altitudes["grounded"]
        if len(aloft := (in_view & ~grounded).nonzero()[0]):
            floor[aloft] = np.minimum(
                floors_under(sim, position[aloft], height[aloft], bodies), height[aloft]
            )
        crashed = sim.table(air.DamageState, entities).cached(air.DamageState.crashed_rows)
        states = position, velocity / sim.units_per_meter, angle, height, floor, grounded, crashed
        rows = zip(near.tolist(), *(each[near].tolist() for each in (entities, places, climb)), strict=True)
        for (row, entity, place, rise), state in zip(
            rows, zip(*(each[near].tolist() for each in states), strict=True), strict=True
        ):
            look, rigid = esper.try_component(entity, Appearance) or PLAIN, rigids.components[place]
            f, component = old.get(entity), aircraft[row]
            made_from = component.airframe, rigid.collider_names, look.color
            if f is None or f.aircraft is not component or f.made_from != made_from:
                f = self._new_figure(entity, component, rigid, look, made_from)
            f.position, f.velocity, f.angle, f.height, f.floor, f.grounded, f.crashed = state
            f.look, self.figures[entity] = look, f
            _animate(f, dt if entity in old else 1.0)
            if entity == camera.target:
                _pitch(f, rise, dt if entity in old else 1.0)

    def _new_figure(
        self,
        entity: int,
        aircraft: air.Aircraft,
        rigid: air.RigidBody,
        look: Appearance,
        made_from: tuple[object, ...],
    ) -> Figure:
        scale, engines = self._sim.units_per_meter, self._sim.engines(entity)
        shapes = [shape for shape in rigid.body.shapes if not shape.sensor]
        outlines = tuple(tuple((local_outline(shape) / scale).round(3).tolist()) for shape in shapes)
        turbine = any(engine.light_off_rpm is not None for engine in engines)
        model = model_of(aircraft.airframe, outlines, turbine, look.color)
        spins = [(entity + 0.6 + index, 0.0) for index in range(len(model.spinners))]
        return Figure(entity, aircraft, engines, model, made_from, KeptPicture(model), spins=spins)

    def draw_shadows(self, screen: pygame.Surface, camera: Camera) -> None:
        """A shadow is made from its aircraft's picture, so this comes first and readies those.

        The aircraft that the camera follows is painted afresh. The others are turned copies of kept pictures.
        """
        self._ready = []
        if not (figures := sorted(self.figures.values(), key=attrgetter("height"))):
            return
        position = np.array([figure.position for figure in figures])
        numbers = [
            (f.height, f.floor, f.angle, f.bank, f.sunk, f.model.radius, f.look.opacity) for f in figures
        ]
        height, floor, angle, bank, sunk, radius, opacity = np.array(numbers).T
        above, drop = camera.above_ground(position, height), height - floor
        places = np.array([position, position + camera.sun * (drop + 1.3)])
        pixels, scales = camera.project_above(places, np.array([above, np.maximum(above - drop, 0)]))
        size = np.maximum(camera.enlargement * np.minimum(SMALL / 2 / radius, 1), 1)
        scales *= size * (1 - sunk / 4), size ** (1 / (1 + drop / 120))
        opacity *= 1 - sunk
        seen, has_shadow = camera.shows_all(pixels, radius * scales[0]) & (opacity > 0, opacity == 1)
        flip = -1 if camera.y_up else 1
        heading, bank = (angle - camera.angle) * flip, bank * flip
        (sizes, shadow_sizes), turns = placing_steps(scales * radius * 2, heading)
        details, leans = np.ceil(np.log2(scales[0])).tolist(), np.rint(bank * BANK_STEPS).tolist()
        rows, stale = (seen | has_shadow).nonzero()[0].tolist(), []
        for row in rows:
            f = figures[row]
            spinning = f.spins[0][1] > 0.3 if f.spins else False
            steps = (
                sizes[row],
                shadow_sizes[row],
                turns[row],
                details[row],
                leans[row],
                spinning,
                _brightness(f),
            )
            if steps != f.picture.steps and not f.look.sprite and f.entity != camera.target:
                stale.append((f.picture, Steps(*steps)))
        renew_some(stale)
        (ats, shadow_ats), noses = pixels.tolist(), (scales[0] * np.exp(1j * heading)).tolist()
        for row in rows:
            figure, at, shadow_at = figures[row], ats[row], shadow_ats[row] if has_shadow[row] else None
            image: ModelImage | pygame.Surface
            if figure.look.sprite:
                image = self._sprite(screen, figure, scales[:, row], heading[row], shadow_at)
            elif figure.entity == camera.target:
                attitude, (scale, shadow_scale) = (
                    Attitude(heading[row], bank[row], figure.pitch),
                    scales[:, row],
                )
                middle = Vec2d(at.real, at.imag)
                image = ModelImage(figure.model, middle, scale, attitude, figure.spins, _brightness(figure))
                if shadow_at is not None:
                    image.draw_shadow(screen, Vec2d(shadow_at.real, shadow_at.imag), shadow_scale / scale)
            else:
                image = figure.picture.image
                if shadow_at is not None:
                    blit_centred(screen, figure.picture.shadow, shadow_at)
            self._ready.append((figure, at, noses[row], image))

    def _sprite(
        self, screen: pygame.Surface, figure: Figure, scales: Array, heading: float, shadow_at: complex | None
    ) -> pygame.Surface:
        picture = self._sprites[figure.look.sprite or ""]
        width, shadow_width = scales * (figure.look.length or np.ptp(figure.model.extent[:, 0]))
        if shadow_at is not None:
            blit_centred(screen, placed(silhouette(picture), shadow_width, heading), shadow_at)
        return placed(picture, width, heading)

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        for figure, at, nose, image in self._ready:
            opacity = figure.look.opacity * (1 - figure.sunk)
            if isinstance(image, ModelImage):
                image.draw(screen, opacity)
                continue
            blit_centred(screen, image, at, opacity)
            if opacity == 1 and not figure.look.sprite:
                _draw_blades(screen, figure, at, nose)


def size_of(figure: Figure, camera: Camera) -> float:
    """How many times too large an aircraft is drawn."""
    return max(1.0, camera.enlargement * min(1.0, SMALL / 2 / figure.model.radius))


def _brightness(figure: Figure) -> float:
    return WRECK_BRIGHTNESS if figure.crashed and not figure.sunk else 1.0


def _animate(figure: Figure, dt: float) -> None:
    aircraft, spins, engines = figure.aircraft, figure.spins, figure.engines
    figure.bank += ((0.5 if figure.crashed else aircraft.bank) - figure.bank) * min(dt * 14, 1.0)
    for index, (angle, _) in enumerate(spins):
        if figure.crashed:
            speed = 0.0
        elif isinstance(aircraft, air.Rotorcraft):
            speed = min(aircraft.rotor_rpm / aircraft.airframe.rotor_rpm, 1.0)
        elif index < len(engines) and (engine := engines[index]).enabled:
            speed = min(engine.rpm / engine.idle_rpm, 1.0)
        else:
            speed = 0.0
        spins[index] = angle + FASTEST_SPIN * speed**0.7 * dt, speed


def _pitch(figure: Figure, climb: float, dt: float) -> None:
    aircraft, pitch = figure.aircraft, 0.0
    if isinstance(aircraft, air.Rotorcraft):
        pitch = aircraft.smoothed_pitch * 0.35 * (not figure.grounded)
    elif isinstance(aircraft, air.FixedWing):
        pitch = math.atan2(climb, abs(figure.velocity) + 1) * 1.5
    figure.pitch += (pitch - figure.pitch) * min(dt * 4.7, 1.0)


def _draw_blades(screen: pygame.Surface, figure: Figure, at: complex, nose: complex) -> None:
    width = round(abs(nose) * 0.3) or 1
    for spinner, (angle, _) in zip(figure.model.spinners, figure.spins, strict=True):
        hub, count = at + complex(spinner.hub[0], spinner.hub[1]) * nose, spinner.blades
        in_pairs = count % 2 == 0  # One line is then two blades.
        for blade in range(count // 2 if in_pairs else count):
            way = cmath.rect(spinner.radius, angle + blade * math.tau / count)
            way = (way if spinner.is_rotor else 1j * way.real) * nose
            root, tip = hub - way * in_pairs, hub + way
            pygame.draw.line(screen, DARK, (root.real, root.imag), (tip.real, tip.imag), width)
