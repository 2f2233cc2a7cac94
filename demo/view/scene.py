"""Puts the islands' scenery into the kit's renderer, and points its camera."""

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit
from ecs_aircraft.kit.paint import YELLOW

from ..game.flight import Flight
from ..game.weather import roughness
from ..game.world import World
from .backdrop import Backdrop, Painter
from .boats import Boats
from .buildings import Buildings
from .edge import draw_edge
from .ground import fields_and_roads, runways_and_pads
from .landmarks import Summits
from .markers import draw_mission, draw_overhead
from .night import Night
from .props import Cars, Vanes
from .sky import draw_rain, draw_wind
from .trees import Trees
from .waves import Waves

TRAFFIC_PAINT = {"trainer": YELLOW, "twin": (40, 150, 110), "helicopter": (40, 92, 176)}
# Where the subject is held, in pixels from the middle, to make room for a menu.
BESIDE_MENU = (250, 60)
# Metres above the traffic from which the title screen hears it.
TITLE_EAR = 70
SINKING_SECONDS = 3.5


class Scene:
    def __init__(self, world: World) -> None:
        self.world, chart = world, world.chart
        self.camera = kit.Camera(world.sim)
        self.renderer = renderer = kit.Renderer(self.camera, chart.level)
        self._cars, self._boats, self._vanes = Cars(chart), Boats(world), Vanes(chart)
        self._decks, self._buildings = Buildings(chart, decks=True), Buildings(chart, decks=False)
        self._runways, self._night = runways_and_pads(chart), Night(world)
        self._summits = Summits(chart)
        trees = world.woods.trees
        self._still: list[Painter] = [
            fields_and_roads(chart).draw,
            Trees([tree.position for tree in trees], [tree.radius for tree in trees]).draw,
            self._decks.draw_shadows,
            self._buildings.draw_shadows,
        ]
        self._flight: Flight | None = None
        self._time = self._drawn_at = 0.0
        self._skipped = False
        self.backdrop: Backdrop | None = None
        """None for a map with tiles or images, whose ground the kit draws."""
        self._waves: Waves | None = None
        if chart.has_own_ground:
            ours = [item.entity for item in chart.buildings] + [boat.entity for boat in world.boats]
            renderer.solids.skip = {*renderer.solids.skip, *world.woods.entities, *filter(None, ours)}
            renderer.add_layer(self._draw_over_own_ground, after="ground")
        else:
            self.backdrop = Backdrop(chart, self._still)
            self._waves = Waves(self.backdrop.terrain)
            renderer.layers["ground"] = self._draw_backdrop
            renderer.layers["solids"] = lambda screen, camera: None
        renderer.add_layer(self._draw_scenery, after="solids")
        renderer.add_layer(self._draw_rain, after="smoke")
        renderer.add_layer(self._draw_markers, after="shadows")
        renderer.add_layer(self._draw_overhead, after="aircraft")
        renderer.effects.is_dusty = lambda at: not any(way.paved and way.holds(at) for way in chart.runways)
        for each in world.traffic.aircraft:
            esper.add_component(each.entity, kit.Appearance(TRAFFIC_PAINT[each.kind]))

    def cut_to(self, flight: Flight | None) -> None:
        """Follow a flight from its start, or with None the first of the traffic."""
        self._flight, traffic = flight, self.world.traffic.aircraft
        self.renderer.particles.clear()
        if flight:
            esper.add_component(flight.aircraft.entity, kit.Appearance())
        self.camera.target = flight.aircraft.entity if flight else traffic[0].entity if traffic else None
        self.camera.follow(air.Pose(self.world.chart.level.bounds.center(), 0, 200))
        self.camera.cut()
        self.update(0.0, aside=not flight)

    def update(self, dt: float, aside: bool) -> None:
        """With `aside`, the subject makes room for a menu."""
        self._time += dt
        self._vanes.update(dt, self.world.breeze)
        if self._waves:
            self._waves.update(dt, self.world.breeze)
        self.camera.offset = BESIDE_MENU if aside else None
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

    def _draw_backdrop(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        assert self.backdrop
        assert self._waves
        world = self.world
        self.backdrop.picture.draw(screen, camera)
        # The world ticks in every other frame, and the backdrop is painted ahead in those between.
        if world.sim.time == self._drawn_at or self._skipped:
            self.backdrop.picture.prepare(camera)
        self._skipped = world.sim.time != self._drawn_at and not self._skipped
        self._drawn_at = world.sim.time
        rough = roughness(world.weather, world.wind)
        self._waves.draw(screen, camera, self._time, world.breeze, rough)
        self.backdrop.coast.draw_surf(screen, camera, self._time, rough)

    def _draw_over_own_ground(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        for draw in self._still:
            draw(screen, camera)

    def _draw_scenery(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        world, time, flight = self.world, self._time, self._flight
        self._runways.draw(screen, camera)
        self._summits.draw(screen, camera)
        self._cars.draw(screen, camera, time)
        self._boats.draw(screen, camera)
        self._decks.draw(screen, camera)
        has_windows = self._buildings.draw(screen, camera, self._night.is_lit)
        self._vanes.draw(screen, camera, time, world.breeze)
        self._night.draw(screen, camera, time, has_windows)
        draw_wind(screen, camera, time, world.breeze, world.weather.darkness)
        draw_edge(screen, camera, world.chart.bounds, flight.aircraft.body.velocity if flight else None)

    def _draw_rain(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        weather = self.world.weather
        draw_rain(screen, camera, self._time, self.world.breeze, weather.rain, weather.darkness)

    def _draw_markers(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        if self._flight:
            draw_mission(screen, camera, self._flight, self._time)

    def _draw_overhead(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        if self._flight:
            draw_overhead(screen, camera, self._flight, self._time)
