"""Gathers the state of the aircraft in view once a frame, for drawing them and their effects."""

import math
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import ecs_aircraft as air

from ...camera import Camera
from ...paint import Array, Color, Vectors
from ..appearance import Appearance, appearance_of
from ..outlines import local_outline
from .cached_pictures import CachedPicture
from .models import Extended, Model, model_of
from .symbols import SYMBOL_BELOW

# Radians a second at which blades are shown turning, at most. The true rate would only strobe.
FASTEST_SPIN = 21.0
WRECK_BANK = 0.5
# Metres below which a rotor raises dust or spray.
WASH_HEIGHT = 14.0


class ModelSource(NamedTuple):
    """What an aircraft's model is made from."""

    airframe: air.Airframe
    colliders: object
    paint: Color | None


@dataclass(slots=True, eq=False)
class AircraftView:
    """What one aircraft is drawn from. From `appearance` on, it is current only while in `AircraftViews.detailed`."""

    entity: int
    aircraft: air.Aircraft
    engines: list[air.Engine]
    model: Model
    made_from: ModelSource
    levers: tuple[float, float]
    """The positions of the flaps and the gear that the model shows."""
    picture: CachedPicture
    appearance: Appearance = field(default_factory=Appearance)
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


class AircraftArrays(NamedTuple):
    """The aircraft in view, from the lowest up."""

    views: list[AircraftView]
    entities: NDArray[np.int64]
    position: Vectors
    angle: Array
    height: Array
    floor: Array
    bank: Array
    radius: Array
    """Of its model, m."""
    crashed: NDArray[np.bool_]
    is_detailed: NDArray[np.bool_]


class AircraftViews:
    """The aircraft in view. Those that only cruise are handled as `arrays`; the `detailed` ones are also animated."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim = sim
        self.by_entity: dict[int, AircraftView] = {}
        """Rebuilt in each frame, so deleted entities drop out by themselves."""
        self.arrays: AircraftArrays | None = None
        self.detailed: list[AircraftView] = []
        """The camera's target, and any that is wrecked, faint or a sprite, or is close and low or starting."""
        self.spin = 0.0
        """How far a cruising aircraft's rotor has turned."""

    def update(self, dt: float, camera: Camera, bodies: air.BodyArrays) -> None:
        """`bodies` are those of `sim.bodies()`."""
        sim, was_detailed = self._sim, set(self.detailed)
        self.arrays, self.detailed, self.spin = None, [], self.spin + FASTEST_SPIN * dt
        tables = [table for _, table in sim.fleets()]
        if not tables:
            self.by_entity = {}
            return
        entities = np.concatenate([table.entities for table in tables])
        entities.flags.writeable = False  # The tables then look its rows up only once.
        position, velocity, angle, height = self._drawn_motion(entities, bodies, camera.target)
        near = _near_view(camera, position, height)
        self._update_views(entities, near, list(chain(*(table.components for table in tables))))
        if not (views := list(self.by_entity.values())):
            return

        # From here on, each array has a row for each of `views`.
        position, velocity, angle, height = position[near], velocity[near], angle[near], height[near]
        altitudes, bank = (
            sim.table(air.Altitude, entities),
            np.concatenate([table["bank"] for table in tables])[near],
        )
        grounded, climb = altitudes["grounded"][near], altitudes["climb_rate"][near]
        crashed = sim.table(air.DamageState, entities).cached(air.DamageState.crashed_rows)[near]
        is_restyled = sim.table(Appearance, entities).cached(_is_faint_or_sprite)[near]
        is_detailed = crashed | is_restyled | (entities[near] == (camera.target or 0))
        # The height above the sea and the full enlargement both overstate an aircraft's size on the screen.
        radius = np.array([view.model.radius for view in views])
        largest = 2 * radius * camera.enlargement * camera.project_above(position, height)[1]
        is_close, floor = largest >= SYMBOL_BELOW * camera.unit, height * grounded
        if (aloft := (is_close | is_detailed) & ~grounded).any():
            floor[aloft] = np.minimum(
                sim.physics.floor_heights(position[aloft], height[aloft] + 0.5), height[aloft]
            )
        if is_close.any():
            is_detailed |= is_close & ((height - floor < WASH_HEIGHT) | self._is_below_speed(entities[near]))

        for row in is_detailed.nonzero()[0].tolist():
            view = views[row]
            view.position, view.velocity = position.item(row), velocity.item(row) / sim.units_per_meter
            view.angle, view.height, view.floor = angle.item(row), height.item(row), floor.item(row)
            view.grounded, view.crashed = grounded.item(row), crashed.item(row)
            view.appearance = appearance_of(view.entity)
            if view not in was_detailed:
                view.spins = [
                    (self.spin + view.entity + each, 0.0) for each in range(len(view.model.spinners))
                ]
                view.bank, view.sunk = bank.item(row), 0.0
            _animate(view, climb.item(row), dt)
            bank[row] = view.bank
            self.detailed.append(view)
        self.arrays = AircraftArrays(
            views, entities[near], position, angle, height, floor, bank, radius, crashed, is_detailed
        )

    def _drawn_motion(
        self, entities: NDArray[np.int64], bodies: air.BodyArrays, target: int | None
    ) -> tuple[Vectors, Vectors, Array, Array]:
        """Each aircraft's position, velocity, angle and height at the moment that is drawn."""
        sim = self._sim
        altitudes, rows = sim.table(air.Altitude, entities), sim.table(air.RigidBody).rows_of(entities)
        # Stepping back by the velocity is far quicker than `drawn_pose` for each, and is within a pixel of it.
        lag, velocity = sim.time - sim.drawn_time, bodies.velocity[rows]
        position = bodies.position[rows] - velocity * lag
        angle = (bodies.angle - bodies.angular_velocity * lag)[rows]
        height = np.maximum(altitudes["height"] - altitudes["climb_rate"] * lag, 0.0)
        for row in (entities == (target or 0)).nonzero()[0].tolist():
            at, angle[row], height[row] = sim.drawn_pose(entities.item(row))
            position[row] = complex(*at)
        return position, velocity, angle, height

    def _is_below_speed(self, entities: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which have an engine or a rotor that is not up to speed."""
        sim = self._sim
        engines, rotors = sim.table(air.Engine), sim.table(air.Rotorcraft)
        is_slow = ~engines.cached(air.EngineStatus).running | (engines["rpm"] < engines["idle_rpm"] * 0.99)
        slow = sim.aircraft_of(engines.entities)[is_slow].tolist() if np.count_nonzero(is_slow) else []
        slow += rotors.entities[rotors["rotor_rpm"] < rotors.cached(_flying_rpm)].tolist()
        return np.isin(entities, slow) if slow else np.zeros(len(entities), bool)

    def _update_views(
        self, entities: NDArray[np.int64], near: NDArray[np.intp], aircraft: list[air.Aircraft]
    ) -> None:
        colliders = self._sim.table(air.RigidBody, entities)["collider_names"]
        paints = self._sim.table(Appearance, entities)["color"]
        columns = (each.tolist() for each in (near, entities[near], colliders[near], paints[near]))
        self.by_entity = {
            entity: self._view_of(entity, aircraft[row], names, paint)
            for row, entity, names, paint in zip(*columns, strict=True)
        }

    def _view_of(
        self, entity: int, aircraft: air.Aircraft, colliders: object, color: Color | None
    ) -> AircraftView:
        """The last frame's view, unless the aircraft needs a new model."""
        old, made_from = self.by_entity.get(entity), (aircraft.airframe, colliders, color)
        levers = aircraft.flaps_position, aircraft.gear_position
        if old and (old.aircraft is not aircraft or old.made_from != made_from):
            old = None
        if old and old.levers == levers:
            return old
        scale, engines = self._sim.units_per_meter, self._sim.engines(entity)
        shapes = [shape for shape in self._sim.body_of(entity).shapes if not shape.sensor]
        outlines = tuple(tuple((local_outline(shape) / scale).round(3).tolist()) for shape in shapes)
        turbine = any(engine.light_off_rpm is not None for engine in engines)
        model = model_of(aircraft.airframe, outlines, turbine, color, Extended.of(aircraft))
        if old:
            # Only the flaps or gear have moved, so its animation carries on.
            old.picture = old.picture if model is old.model else CachedPicture(model)
            old.model, old.levers = model, levers
            return old
        return AircraftView(
            entity, aircraft, engines, model, ModelSource(*made_from), levers, CachedPicture(model)
        )


def _near_view(camera: Camera, position: Vectors, height: Array) -> NDArray[np.intp]:
    """The rows of the aircraft that may show, or whose shadows may, from the lowest up."""
    (left, bottom, right, top), margin = camera.view, (60.0 + height) * camera.sim.units_per_meter
    x, y = position.real, position.imag
    rows = (
        (x > left - margin) & (x < right + margin) & (y > bottom - margin) & (y < top + margin)
    ).nonzero()[0]
    return rows[height[rows].argsort(kind="stable")]


def _flying_rpm(rotors: air.Table[air.Rotorcraft]) -> Array:
    return np.array([0.85 * airframe.rotor_rpm for airframe in rotors["airframe"].tolist()])


def _is_faint_or_sprite(appearances: air.Table[Appearance]) -> NDArray[np.bool_]:
    return np.asarray(appearances["sprite"].astype(bool) | (appearances.get("opacity", 1.0) < 1))


def _animate(view: AircraftView, climb: float, dt: float) -> None:
    aircraft, pitch = view.aircraft, 0.0
    if isinstance(aircraft, air.Rotorcraft):
        pitch = aircraft.smoothed_pitch * 0.35 * (not view.grounded)
        speeds = [aircraft.rotor_rpm / aircraft.airframe.rotor_rpm]
    else:
        speeds = [engine.rpm / engine.idle_rpm * engine.enabled for engine in view.engines]
        if isinstance(aircraft, air.FixedWing):
            pitch = math.atan2(climb, abs(view.velocity) + 1) * 1.5
    view.bank += ((WRECK_BANK if view.crashed else aircraft.bank) - view.bank) * min(dt * 14, 1.0)
    view.pitch += (pitch - view.pitch) * min(dt * 4.7, 1.0)
    for index, (angle, _) in enumerate(view.spins):
        speed = min(speeds[index], 1.0) if index < len(speeds) and not view.crashed else 0.0
        view.spins[index] = angle + FASTEST_SPIN * speed**0.7 * dt, speed
