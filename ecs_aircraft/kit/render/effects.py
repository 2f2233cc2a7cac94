"""Turns the library's events, and what aircraft are doing, into particles."""

import cmath
import math
from collections.abc import Callable
from dataclasses import replace

import esper
from pymunk import Body, Vec2d

import ecs_aircraft as air

from .. import particles as materials
from ..camera import Camera
from ..paint import GREY, as_vec2d, mix
from ..particles import Particles
from ..queries import aircraft_component
from .aircraft.layer import enlargement_of
from .aircraft.views import WASH_HEIGHT, AircraftView, AircraftViews
from .ground.water_zones import WaterZones

SINKING_SECONDS = 3.5


class Effects:
    """Sparks, explosions, splashes, exhaust and rotor wash."""

    def __init__(
        self, sim: air.Simulation, camera: Camera, views: AircraftViews, particles: Particles
    ) -> None:
        self._sim, self._camera, self._views, self._emit = sim, camera, views, particles.emit
        self._waters = WaterZones(sim)
        self.is_dusty: Callable[[Vec2d], bool] = lambda position: True
        """Whether wheels raise dust at a place. Replace it if your game has paving."""
        sim.on(air.Collided, self._on_collided)
        sim.on(air.Crashed, self._on_crashed)
        sim.on(air.BoundaryEntered, self._on_boundary)
        sim.on(air.ProjectileHit, self._on_hit)

    def update(self, dt: float) -> None:
        """Leave trails behind the aircraft that are in view."""
        for view in self._views.detailed:
            position = as_vec2d(view.position)
            if view.crashed and self._is_wet(position, view.height):
                view.sunk = min(view.sunk + dt / SINKING_SECONDS, 1.0)
                continue
            view.sunk = 0.0
            if view.appearance.opacity < 1:
                continue
            if view.crashed:
                self._emit(materials.FIRE, position, view.height, 14 * dt, spread=12)
                self._emit(materials.SMOKE, position, view.height + 1, 9 * dt, (9, -12), 3)
            else:
                self._trail(view, position, dt)

    def _trail(self, view: AircraftView, position: Vec2d, dt: float) -> None:
        aircraft, height, above = view.aircraft, view.height, view.height - view.floor
        for engine, spinner in zip(view.engines, view.model.spinners, strict=False):
            if engine.state is air.EngineState.STARTING:
                exhaust = self._place(view, spinner.hub[0] - 2, spinner.hub[1])
                self._emit(materials.EXHAUST, exhaust, height, 9 * dt, Vec2d(-3, 3).rotated(view.angle), 3)
        if isinstance(aircraft, air.Rotorcraft) and above < WASH_HEIGHT:
            if (wash := 45 * dt * view.spins[0][1] ** 4 * (1 - above / WASH_HEIGHT)) > 0:
                material = materials.SPRAY if self._is_wet(position, view.floor) else materials.DUST
                self._emit(material, position, view.floor, wash, spread=30)
        elif isinstance(aircraft, air.FixedWing) and not view.grounded and abs(aircraft.bank) > 0.5:
            if view.entity == self._camera.target:  # A crowd's vapour would use up all the particles.
                tip = float(view.model.corners[:, 1].max()) * math.cos(aircraft.bank)
                for side in (-tip, tip):
                    self._emit(materials.VAPOUR, self._place(view, 0, side), height, 40 * dt)
        elif view.grounded and abs(view.velocity) > 2 and self._is_wet(position, height):
            for side in (-1.3, 1.3):
                wake = view.velocity * 0.2 + cmath.rect(side * 2, view.angle + math.pi / 2)
                count = min(abs(view.velocity) * 2, 25) * dt
                self._emit(materials.SPRAY, self._place(view, -1, side), height, count, as_vec2d(wake), 2)
        elif view.grounded and abs(view.velocity) > 6 and self.is_dusty(position):
            self._emit(
                materials.DUST, self._place(view, -2, 0), height, 22 * dt, as_vec2d(view.velocity / 5), 3
            )

    def _place(self, view: AircraftView, x: float, y: float) -> Vec2d:
        """Where a point of an aircraft's model is drawn in the world."""
        size = enlargement_of(view, self._camera) * self._sim.units_per_meter
        return as_vec2d(view.position + complex(x, y) * cmath.rect(size, view.angle))

    def _is_wet(self, position: Vec2d, height: float) -> bool:
        if height > 0.01:
            return False
        self._waters.update()
        return self._waters.area.contains(complex(*position))

    def _motion(self, entity: int) -> tuple[Vec2d, float, Vec2d] | None:
        """An entity's position, height and velocity in m/s, if it is near enough to be seen."""
        rigid = esper.try_component(entity, air.RigidBody)
        if rigid is None or not self._is_near(rigid.body.position):
            return None
        velocity = rigid.body.velocity / self._sim.units_per_meter
        return rigid.body.position, self._sim.height_of(entity), velocity

    def _is_near(self, position: Vec2d) -> bool:
        return self._camera.sees_near(position, 150 * self._sim.units_per_meter)

    def _on_collided(self, event: air.Collided) -> None:
        motion, impact = self._motion(event.entity), event.impact
        if motion is None or self._is_wet(*motion[:2]):
            return
        position, height, _ = motion
        if impact.collider == air.RIM_COLLIDER or impact.other is None:
            self._emit(materials.EXHAUST, position, height, 4 + min(impact.speed, 5) * 3, spread=6)
        else:
            self._emit(materials.SPARK, impact.point, height + 1, min(impact.speed, 16), spread=18)

    def _on_crashed(self, event: air.Crashed) -> None:
        motion, impact, emit = self._motion(event.entity), event.impact, self._emit
        if motion is None or self._is_wet(*motion[:2]):
            return
        (_, height, velocity), view = motion, self._views.by_entity.get(event.entity)
        paint = view.model.color if view else GREY
        emit(materials.SMOKE, impact.point, height, 20, velocity * 0.3, 30)
        for color in (paint, (236, 238, 240), mix(paint, (20, 20, 24), 0.8)):
            shard = replace(materials.DEBRIS, color=color)
            emit(shard, impact.point, height + 1, 14, velocity * 0.5 + impact.normal * 14, 42)
        emit(materials.FIREBALL, impact.point, height, 26, velocity * 0.4, 70)
        emit(materials.FLASH, impact.point, height, 14, velocity * 0.4, 44)
        emit(materials.SPARK, impact.point, height + 1, 30, spread=90)

    def _on_boundary(self, event: air.BoundaryEntered) -> None:
        if event.zone_type is air.ZoneType.WATER and (motion := self._motion(event.entity)) and motion[1] < 1:
            if self._sim.body_of(event.entity).body_type != Body.DYNAMIC:
                return  # A boat raises this event too, and makes no splash.
            position, _, velocity = motion
            if self._has_floats(event.entity):
                self._emit(materials.SPRAY, position, 0, min(abs(velocity), 16), velocity * 0.4, 12)
                return
            self._emit(materials.PLUME, position, 0, 44, velocity * 0.8, 46)
            self._emit(materials.DROP, position, 0.5, 50, velocity * 0.6, 30)
            for seconds in (0.0, 0.2, 0.4):
                self._emit(materials.RIPPLE, position + velocity * seconds * self._sim.units_per_meter, 0)

    def _has_floats(self, entity: int) -> bool:
        """A wreck's no longer count."""
        aircraft = aircraft_component(entity)
        return bool(aircraft and aircraft.airframe.floats) and not self._sim.is_wreck(entity)

    def _on_hit(self, event: air.ProjectileHit) -> None:
        hit = event.hit
        if not self._is_near(hit.point):
            return
        if hit.shape:
            self._emit(materials.SPARK, hit.point, hit.height, 4, spread=24)
        else:
            material = materials.SPRAY if self._is_wet(hit.point, hit.height) else materials.DUST
            self._emit(material, hit.point, hit.height, 2, spread=4)
