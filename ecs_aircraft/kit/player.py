"""What each player has of their own."""

import esper
import pygame

import ecs_aircraft as air

from .camera import Camera
from .hud.canvas import Canvas
from .hud.engine_hint import EngineHint
from .hud.instruments import Widget, default_instruments
from .hud.minimap import Minimap
from .input.inputs import Input
from .input.pilot import Pilot
from .paint import SIZE
from .render.renderer import Renderer


class Player:
    """One player's input, view and instruments. `Game` makes them, as `game.players`."""

    def __init__(
        self, sim: air.Simulation, number: int, player_input: Input, level: air.Level | None, y_up: bool
    ) -> None:
        self.number = number
        """Counted from 0, as in `Pilot.player`."""
        self.input = player_input
        """Their keys and buttons."""
        self.camera = Camera(sim, y_up=y_up)
        """Follows their aircraft."""
        self.renderer = Renderer(self.camera, level)
        """Draws their view, with layers and particles of its own."""
        self.minimap = Minimap(level=level, y_up=y_up)
        """The map in the corner of their view."""
        self.instruments: list[Widget] = [*default_instruments(), EngineHint(), self.minimap]
        """What shows the camera's target: at first `default_instruments()`, an `EngineHint` and the minimap."""
        self.canvas = Canvas(pygame.Surface(SIZE, 0, 32))
        """Their part of this frame, on which `[fire]` is their own key. Half of the screen is 640 wide."""
        self.aircraft: int | None = None
        """Read: the entity that they fly, or None. Change it with `Game.fly`."""

    def find_aircraft(self) -> None:
        """Look again for what they fly. A restored snapshot may have them in another aircraft."""
        flown = [entity for entity, pilot in esper.get_component(Pilot) if pilot.player == self.number]
        if self.aircraft not in flown:
            if flown and (
                self.camera.target == self.aircraft or not esper.entity_exists(self.camera.target or 0)
            ):
                self.camera.target = flown[0]
            self.aircraft = flown[0] if flown else None

    def draw_world(self, screen: pygame.Surface, is_half: bool) -> None:
        """Cover their part of the screen with their view, and make `canvas` on it."""
        self.camera.layout_size = (SIZE[0] // 2, SIZE[1]) if is_half else SIZE
        self.renderer.draw(screen)
        self.canvas = Canvas(screen, self.input.labels, self.camera.unit)

    def draw_instruments(self) -> None:
        """Draw the `instruments` on `canvas`."""
        if self.camera.target is not None:
            for widget in self.instruments:
                widget.draw(self.canvas, self.camera.sim, self.camera.target)
