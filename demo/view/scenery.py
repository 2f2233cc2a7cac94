"""Draws the map, from the ground up, in the light of the hour."""

import pygame

from ecs_aircraft import kit

from ..game.weather import roughness
from ..game.world import World
from .backdrop import Backdrop, Painter
from .boats import Boats
from .buildings import Buildings
from .ground_marks import fields_and_roads, runways_and_pads
from .landmarks import Summits
from .night import Night
from .props import Cars, Vanes
from .reuse import ReusedPicture
from .show import draw_smoke
from .sky import draw_wind
from .trees import Trees
from .waves import draw_crests


class Scenery:
    """Adds its layers to a renderer."""

    def __init__(self, world: World, renderer: kit.Renderer) -> None:
        self._world, chart, trees = world, world.chart, world.woods.trees
        self.time = 0.0
        self._cars, self._boats, self._vanes = Cars(chart), Boats(world, moored=False), Vanes(chart)
        decks, self._buildings = Buildings(chart, decks=True), Buildings(chart, decks=False)
        self._runways, self._summits, self._night = runways_and_pads(chart), Summits(chart), Night(world)
        self._still: list[Painter] = [
            fields_and_roads(chart).draw,
            Trees([tree.position for tree in trees], [tree.radius for tree in trees]).draw,
            decks.draw_shadows,
            Boats(world, moored=True).draw,
            decks.draw_flat,
            self._buildings.draw_shadows,
        ]
        self.backdrop: Backdrop | None = None
        """None for a map with its own ground, which the kit draws."""
        if chart.has_own_ground:
            ours = [item.entity for item in chart.buildings] + [boat.entity for boat in world.boats]
            renderer.solids.skip = {*renderer.solids.skip, *world.woods.entities, *filter(None, ours)}
            renderer.add_layer(self._draw_still_things, after="ground")
            renderer.add_layer(self._draw_standing_things, after="solids")
        else:
            self.backdrop = Backdrop(chart, self._still)
            renderer.layers["ground"] = ReusedPicture(self._draw_islands, self.backdrop.picture.prepare).draw
            renderer.layers["solids"] = lambda screen, camera: None

    def update(self, dt: float) -> None:
        self.time += dt
        self._vanes.update(dt, self._world.breeze)

    def _draw_islands(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        assert self.backdrop
        world = self._world
        rough = roughness(world.weather, world.wind)
        self.backdrop.picture.draw(screen, camera)
        draw_crests(screen, camera, self.backdrop.sea_and_grass.is_open_water, self.time, world.breeze, rough)
        self.backdrop.coast.draw_surf(screen, camera, self.time, rough)
        self._draw_standing_things(screen, camera)

    def _draw_still_things(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        for draw in self._still:
            draw(screen, camera)

    def _draw_standing_things(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        world, time = self._world, self.time
        self._runways.draw(screen, camera)
        self._summits.draw(screen, camera)
        self._cars.draw(screen, camera, time)
        self._boats.draw(screen, camera)
        has_windows = self._buildings.draw(screen, camera, self._night.is_lit)
        self._vanes.draw(screen, camera, time, world.breeze)
        draw_smoke(screen, camera)  # It stays where it was laid, so a reused picture may hold it too.
        self._night.draw(screen, camera, time, has_windows)
        draw_wind(screen, camera, time, world.breeze, world.weather.darkness)
