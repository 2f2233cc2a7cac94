"""Puts the islands' scenery into the kit's renderer, and points its camera."""

from collections.abc import Callable
from functools import partial

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from ..game.flight import Flight
from ..game.flypast import Flypast
from ..game.world import World
from .edge import draw_edge
from .markers import draw_mission, draw_overhead
from .scenery import Scenery
from .sky import draw_rain

# Where the subject is held, in pixels from the middle, to make room for a menu.
BESIDE_MENU = (250, 60)
# Metres above the traffic from which the title screen hears it.
TITLE_EAR = 70
SINKING_SECONDS = 3.5
# No dust rises within so many metres of a paved runway, which takes in its taxiways and stands.
PAVED = 110.0
# Pixels to a metre. A little wider than the kit's, so that a race's next gate is in view.
ZOOMS = 6.2, 1.4
CLOSE_UP_ZOOM = 9.5
# The player's helicopter is in rescue red, which no ground, roof or sea has.
RESCUE_RED = (255, 48, 36)


class Scene:
    def __init__(self, world: World) -> None:
        self.world, chart = world, world.chart
        self.camera = kit.Camera(world.sim)
        self.camera.closest_zoom, self.camera.furthest_zoom = ZOOMS
        self.renderer = renderer = kit.Renderer(self.camera, chart.level)
        self._scenery = Scenery(world, renderer)
        self.backdrop = self._scenery.backdrop
        self.is_close_up = False
        """For fine work, such as winching."""
        self._flight: Flight | None = None
        self._is_show, self._lead = False, self.camera.lead
        renderer.add_layer(self._draw_edge, after="solids")
        renderer.add_layer(self._draw_rain, after="smoke")
        renderer.add_layer(self._draw_markers, after="shadows")
        renderer.add_layer(self._draw_overhead, after="aircraft")
        # Trees are painted flat, so marks at their heights would miss them.
        renderer.hazards.skip = set(world.woods.entities)
        renderer.layers["hazards"] = partial(self._draw_in_flight, renderer.layers["hazards"])
        renderer.layers["heights"] = partial(self._draw_heights, renderer.layers["heights"])
        renderer.effects.is_dusty = lambda at: (
            not any(way.paved and way.holds(at, PAVED) for way in chart.runways)
        )

    def cut_to(self, flight: Flight | None) -> None:
        """Follow a flight from its start, or with None the first of the traffic."""
        self._flight, traffic = flight, self.world.traffic.entities
        self._is_show = bool(flight and isinstance(flight.steps[0], Flypast))
        self.camera.lead = 0.0 if self._is_show else self._lead  # The formation is behind the player.
        self.renderer.particles.clear()
        if flight:
            esper.add_component(
                flight.aircraft.entity, kit.Appearance(RESCUE_RED if flight.aircraft.rotor else None)
            )
        self.camera.target = flight.aircraft.entity if flight else traffic[0] if traffic else None
        self.camera.follow(air.Pose(self.world.chart.level.bounds.center(), 0, 200))
        self.camera.cut()
        self.update(0.0, aside=not flight)

    def update(self, dt: float, aside: bool) -> None:
        """With `aside`, the subject makes room for a menu."""
        self._scenery.update(dt)
        self.camera.offset = BESIDE_MENU if aside else None
        self.camera.closest_zoom = CLOSE_UP_ZOOM if self.is_close_up else ZOOMS[0]
        self.camera.update(dt)
        if self._flight:
            self._show_trouble(self._flight, dt)
        else:
            self.world.listener.height += TITLE_EAR
        self.renderer.update(dt)

    def _show_trouble(self, flight: Flight, dt: float) -> None:
        """A ditched aircraft sinks, and a failed engine smokes."""
        plane = flight.aircraft
        if flight.ditched:
            look = esper.component_for_entity(plane.entity, kit.Appearance)
            look.opacity = max(look.opacity - dt / SINKING_SECONDS, 0)
        elif flight.failed_engine and not plane.crashed:
            carrier = self.world.sim.engine_entities(plane.entity)[plane.engines.index(flight.failed_engine)]
            across = esper.component_for_entity(carrier, air.Mount).offset[1]
            position, angle, height = self.camera.pose
            exhaust = position + Vec2d(0.5, across).rotated(angle) * self.camera.enlargement
            self.renderer.particles.emit(
                kit.particles.SOOT, exhaust, height, 40 * dt, plane.body.velocity * 0.3, 1.5
            )

    def _draw_in_flight(
        self, draw: Callable[..., object], screen: pygame.Surface, camera: kit.Camera
    ) -> None:
        """The title screen follows an aircraft too, but needs no warnings."""
        if self._flight:
            draw(screen, camera)

    def _draw_heights(self, draw: Callable[..., object], screen: pygame.Surface, camera: kit.Camera) -> None:
        """A badge on each of its aircraft would hide a formation."""
        if not self._is_show:
            self._draw_in_flight(draw, screen, camera)

    def _draw_edge(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        velocity = self._flight.aircraft.body.velocity if self._flight else None
        draw_edge(screen, camera, self.world.chart.bounds, velocity)

    def _draw_rain(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        weather = self.world.weather
        draw_rain(screen, camera, self._scenery.time, self.world.breeze, weather.rain, weather.darkness)

    def _draw_markers(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        if self._flight:
            draw_mission(screen, camera, self._flight, self._scenery.time)

    def _draw_overhead(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        if self._flight:
            draw_overhead(screen, camera, self._flight)
