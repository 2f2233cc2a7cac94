"""Puts the picture together, and turns the library's events into things to see."""

import math

import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ..game.flight import Flight
from ..game.world import World
from . import particles as stuff
from .backdrop import Backdrop
from .buildings import Buildings
from .camera import Camera
from .fleet import Figure
from .markers import draw_markers, draw_touch_down
from .models import OURS, TRAFFIC
from .particles import Particles
from .props import Props
from .trees import Trees


class Scene:
    def __init__(self, world: World) -> None:
        self.world = world
        self.camera = Camera()
        self.particles = Particles()
        chart = world.chart
        self.backdrop, self._props, self._trees = Backdrop(chart), Props(chart), Trees(world.trees)
        self._decks, self._buildings = Buildings(chart, decks=True), Buildings(chart, decks=False)
        self._traffic = [
            Figure(world, each, TRAFFIC[each.kind], self.particles) for each in world.traffic.aircraft
        ]
        self._figures = self._traffic
        self._flight: Flight | None = None
        self._time = self._drawn_at = 0.0
        world.sim.on(air.Collided, self._on_collided)
        world.sim.on(air.Crashed, self._on_crashed)
        world.sim.on(air.BoundaryEntered, self._on_boundary)

    def cut_to(self, flight: Flight | None) -> None:
        """Follow a flight from its start, or with None the first of the traffic."""
        self._flight, self._figures = flight, self._traffic
        self.particles.live.clear()
        if flight:
            ours = Figure(self.world, flight.aircraft, OURS[flight.aircraft.kind], self.particles)
            self._figures = [ours, *self._traffic]
        self._follow(math.inf, aside=not flight)

    def update(self, dt: float, aside: bool) -> None:
        """With `aside`, the subject makes room for a menu."""
        self._time += dt
        flight = self._flight
        for figure in self._figures:
            if flight and figure.aircraft is flight.aircraft:
                figure.update(dt, self.camera, flight.ditched, flight.failed_engine)
            else:
                figure.update(dt, self.camera)
        self.particles.update(dt, self.world.breeze)
        self._follow(dt, aside)

    def draw(self, screen: pygame.Surface) -> None:
        camera, time, flight = self.camera, self._time, self._flight
        camera.resize(screen.get_size())
        # The world ticks in every other frame, and the backdrop is painted in those between.
        self.backdrop.draw(screen, camera, time, hurry=self.world.sim.time != self._drawn_at)
        self._drawn_at = self.world.sim.time
        self._props.draw_vehicles(screen, camera, time)
        self._decks.draw(screen, camera)
        self._trees.draw(screen, camera)
        self._buildings.draw(screen, camera)
        self._props.draw_vanes(screen, camera, time, self.world.breeze)
        for figure in self._figures:
            figure.draw_shadow(screen, camera)
        if flight:
            draw_markers(screen, camera, flight, time)
            draw_touch_down(screen, camera, flight, self._figures[0].pose)
        self.particles.draw(screen, camera, in_front=False)
        for figure in sorted(self._figures, key=lambda figure: figure.pose.height):
            figure.draw(screen)
        self.particles.draw(screen, camera, in_front=True)

    def _follow(self, dt: float, aside: bool) -> None:
        if self._figures:
            subject = self._figures[0]
            position, _, height = subject.pose
            velocity = subject.aircraft.body.velocity
        else:
            position, height, velocity = self.world.chart.level.bounds.center(), 200.0, Vec2d.zero()
        self.camera.follow(position, height, velocity, dt, aside)
        # The ear goes with the aircraft, so its own engine has no Doppler shift and the traffic's has.
        listener = self.world.listener
        listener.position, listener.height, listener.velocity = position, height, velocity
        if not self._flight:
            listener.height += 70

    def _figure_of(self, entity: int) -> Figure | None:
        return next((figure for figure in self._figures if figure.aircraft.entity == entity), None)

    def _on_collided(self, event: air.Collided) -> None:
        figure, impact = self._figure_of(event.entity), event.impact
        if not figure:
            return
        plane = figure.aircraft
        if self._flight and plane is self._flight.aircraft:
            self.camera.punch(impact.normal, impact.speed)
        if self.world.is_afloat(plane):
            return
        if impact.collider == air.RIM_COLLIDER:
            self.particles.emit(stuff.EXHAUST, plane.position, plane.height, 4 + impact.speed * 3, spread=6)
        else:
            self.particles.emit(stuff.SPARK, impact.point, plane.height + 1, min(impact.speed, 16), spread=18)

    def _on_crashed(self, event: air.Crashed) -> None:
        figure = self._figure_of(event.entity)
        if figure and not self.world.is_afloat(figure.aircraft):
            figure.burst(event.impact)

    def _on_boundary(self, event: air.BoundaryEntered) -> None:
        figure = self._figure_of(event.entity)
        if figure and event.zone_type is air.ZoneType.WATER:
            position, velocity = figure.aircraft.position, figure.aircraft.body.velocity
            self.particles.emit(stuff.PLUME, position, 0, 44, velocity * 0.8, 46)
            self.particles.emit(stuff.DROP, position, 0.5, 50, velocity * 0.6, 30)
            for seconds in (0.0, 0.2, 0.4):
                self.particles.emit(stuff.RIPPLE, position + velocity * seconds, 0)
