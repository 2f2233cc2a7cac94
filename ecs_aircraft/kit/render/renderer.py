"""Draws a whole world, layer by layer."""

from collections.abc import Callable
from functools import partial

import pygame

import ecs_aircraft as air

from ..camera import Camera
from ..hud.markers import Arrows, draw_rings
from ..particles import Particles
from .aircraft.height_tags import draw_height_tags
from .aircraft.layer import AircraftLayer
from .aircraft.views import AircraftViews
from .appearance import Sprites
from .effects import Effects
from .ground.ground import Ground
from .ground.map_art import entities_with_art
from .hazards.layer import Hazards
from .projectiles import Projectiles
from .ropes import draw_ropes
from .solids.solids import Solids

# Seconds. More than any tick lasts.
TIME_JUMP = 0.5

Layer = Callable[[pygame.Surface, Camera], object]


class Renderer:
    """Draws what a camera sees of its simulation, and of a Tiled `level`'s own art.

    In each frame, call `update` and then `draw`. Impacts, crashes, splashes and hits make particles, as do starting
    engines, rotors near the ground and wrecks. Blocks are drawn under all aircraft, whatever their heights.

    An aircraft costs more to draw while it is within 14 m of the floor, wrecked, starting, faint or drawn with a
    sprite. One that is drawn as a symbol raises no dust or exhaust. When many turn at once, eight of their pictures
    are redrawn in a frame, and the rest lag by up to 12°.
    """

    def __init__(self, camera: Camera, level: air.Level | None = None) -> None:
        sim = camera.sim
        self.camera = camera
        """The camera that it draws for."""
        self.sprites = Sprites()
        """A dict of your surfaces, by the names that `Appearance.sprite` gives. Draw their fronts to the right.

        "ground" and "water" repeat every 32 m in place of those. "rope" and "projectile" replace all of theirs.
        """
        self.particles = Particles(sim.units_per_meter)
        """Call its `emit` for effects of your own."""
        self.ground = Ground(sim, level, self.sprites, y_up=camera.y_up)
        """Draws the "ground" layer."""
        self.solids = Solids(sim, self.sprites, entities_with_art(level) if level else ())
        """Draws the "solids" layer. Its `skip` lists the entities to leave out."""
        self._views = AircraftViews(sim)
        self.aircraft = AircraftLayer(self._views, self.sprites)
        """Draws the "shadows" and "aircraft" layers. Its `pixel_of(entity)` is where it last drew an aircraft."""
        self.effects = Effects(sim, camera, self._views, self.particles)
        """Makes the built-in particles. Replace its `is_dusty(position)` to say where wheels raise dust."""
        self.effects.is_dusty = lambda position: not self.ground.airfields.is_paved(position)
        self.hazards = Hazards(sim)
        """Draws the "hazards" layer. Its `skip` lists the entities to leave unmarked."""
        self.arrows = Arrows(sim)
        """Draws the "arrows" layer. Append to its `sources` to point to things that have no `Marker`."""
        self.projectiles = projectiles = Projectiles(self.aircraft, self.sprites)
        """Draws the "bombs" and "projectiles" layers. Replace its `tracer_color(owner)` to colour tracers by side."""
        self.layers: dict[str, Layer] = {
            "ground": self.ground.draw,
            "solids": self.solids.draw,
            "decks": lambda screen, camera: self.ground.airfields.draw_on_roofs(screen, camera),
            "hazards": self.hazards.draw,
            "rings": draw_rings,
            "shadows": self.aircraft.draw_shadows,
            "dust": partial(self.particles.draw, in_front=False),
            "ropes": partial(draw_ropes, sprites=self.sprites),
            "bombs": projectiles.draw_under_aircraft,
            "aircraft": self.aircraft.draw,
            "projectiles": projectiles.draw,
            "smoke": partial(self.particles.draw, in_front=True),
            "heights": partial(draw_height_tags, aircraft=self.aircraft),
            "arrows": self.arrows.draw,
        }
        """Each layer's `draw(screen, camera)`, from back to front. You can replace or delete any of them.

        | Layer | Draws |
        |---|---|
        | `ground` | grass, water, hills, airfields and the level's own art |
        | `solids` | every other shape as a block of its height, with its shadow, unless a map's tiles show it |
        | `decks` | the runways, taxiways and stands on roofs. It needs the `ground` layer |
        | `hazards` | red marks on the roofs and ground that reach the camera's target, while it is in the air |
        | `rings` | the ring of each `Marker` |
        | `shadows` | the aircraft's shadows. The `aircraft` and `heights` layers need this one |
        | `dust` | the particles behind the aircraft |
        | `ropes` | each `Tether` |
        | `bombs` | the shadows of falling projectiles, and those that are under an aircraft |
        | `aircraft` | a shape to suit each airframe or its colliders, or from far away a symbol |
        | `projectiles` | each `Projectile`: a bomb if it falls and is slower than sound, or else a tracer |
        | `smoke` | the particles in front of the aircraft |
        | `heights` | a tag on each other aircraft in the air: above, level with or below the camera's target |
        | `arrows` | an arrow to each `Marker` that is out of view, except on a map |
        """
        self._time = sim.time
        self._added_after: dict[str, str] = {}

    def add_layer(self, draw: Layer, after: str = "solids", name: str | None = None) -> None:
        """Call `draw(screen, camera)` in every frame, over the layer `after` and what was added over it before.

        With a `name`, you can find it in `layers`. `Game.add_layer` adds one to every player's renderer.
        """
        if after not in self.layers:
            raise ValueError(f"There is no layer {after!r}. There are {', '.join(self.layers)}")
        if name in self.layers:
            raise ValueError(
                f"There is already a layer {name!r}. Choose another name, or replace it in `layers`"
            )
        layers, name = list(self.layers.items()), name or f"{after} + {len(self._added_after)}"
        family = [
            index for index, (each, _) in enumerate(layers) if after in (each, self._added_after.get(each))
        ]
        layers.insert(family[-1] + 1, (name, draw))
        self.layers, self._added_after[name] = dict(layers), after

    def set_level(self, level: air.Level | None) -> None:
        """Draw another level's art, or none, and clear the particles. Your layers and sprites stay."""
        old, self.ground = self.ground, Ground(self.camera.sim, level, self.sprites, y_up=self.camera.y_up)
        if self.layers.get("ground") == old.draw:
            self.layers["ground"] = self.ground.draw
        self.solids.skip = entities_with_art(level) if level else ()
        self.particles.clear()

    def update(self, dt: float) -> None:
        """Move propellers and particles on by one frame. Call it after the camera's `update`."""
        sim = self.camera.sim
        dt *= sim.time_scale
        # A jump in time means that a snapshot was restored, so the old particles no longer belong.
        if not 0 <= sim.time - self._time <= dt + TIME_JUMP:
            self.particles.clear()
        self._time, dt = sim.time, 0.0 if sim.paused else dt
        with sim.world():
            bodies = sim.bodies()
            self.solids.update(bodies)
            self._views.update(dt, self.camera, bodies)
            self.effects.update(dt)
        self.particles.update(dt, sim.winds_at)

    def draw(self, screen: pygame.Surface) -> None:
        """Cover a surface with the view."""
        self.camera.resize(screen.get_size())
        with self.camera.sim.world():
            for layer in self.layers.values():
                layer(screen, self.camera)
