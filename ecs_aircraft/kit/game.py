"""A window and a loop, with all the parts of the kit in it."""

import math
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import esper
import pygame

import ecs_aircraft as air

from .debug.inspector import Inspector
from .hud.canvas import Canvas, literal
from .hud.instruments import Widget
from .hud.message import Message
from .input.bindings import check_bindings
from .input.inputs import Input
from .input.pilot import Pilot, PilotSystem
from .input.two_players import for_two
from .map_view import MapView
from .menus.menu import Item, Menu
from .menus.options import Options
from .menus.settings import SettingsFile
from .menus.stack import Menus
from .menus.standard import StandardMenus
from .overlay import Overlay
from .paint import INK
from .picking import pick
from .player import Player
from .render.renderer import Layer, Renderer
from .user_folder import user_folder
from .window import Window

FRAME_RATE = 60
# A frame that took longer than this, such as while the window was dragged, counts as this long. Seconds.
LONGEST_FRAME = 0.25
GAME_BINDINGS = {"pause": ["Esc", "pad Start"], "inspect": ["F3", "pad R3"], "full_screen": ["F11"]}
ERROR_SECONDS = 10.0
# In full screen, the pointer is hidden once the mouse has rested this long.
POINTER_SECONDS = 2.0


class Game:
    """A resizable window and a game loop for a simulation, with all the parts of the kit. It opens pygame.mixer too.

    With a `level`, its tile and image layers are drawn. `bindings` add your actions, or change ours. Esc pauses,
    F3 opens the inspector and F11 fills the screen: those are the actions "pause", "inspect" and "full_screen".

    With `players=2`, the screen is split while the second player has an aircraft. Each has a gamepad and half of
    the keyboard, and `second_bindings` give the second player keys for your actions.

    | Player | Steer | More, less | Slide | Brake | Engine |
    |---|---|---|---|---|---|
    | first | W A S D | E, Q | Z, C | X | T |
    | second | arrows | L, K | H, J | M | O |

    Loop over `frames()`, or call `run()`. For your own loop or a test, a frame is `update`, `draw` and `show`.
    When a snapshot is restored, the camera moves to the aircraft that the player then has.
    """

    def __init__(
        self,
        sim: air.Simulation,
        title: str = "ecs-aircraft",
        *,
        level: air.Level | None = None,
        bindings: Mapping[str, Sequence[str]] | None = None,
        y_up: bool = False,
        players: int = 1,
        second_bindings: Mapping[str, Sequence[str]] | None = None,
        folder: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(sim, air.Simulation):
            raise TypeError(f"Game takes the simulation from air.install() first, got {sim!r}")
        if not isinstance(level, air.Level | None):
            raise TypeError(f"level must be what air.load_level returns, got {level!r}")
        bindings = GAME_BINDINGS | check_bindings({} if bindings is None else bindings)
        if players not in (1, 2):
            raise ValueError(f"players must be 1 or 2, got {players!r}")
        both = for_two(bindings, check_bindings(second_bindings or {})) if players == 2 else (bindings,)
        self.sim = sim
        """The simulation that it runs."""
        self.window = Window(title)
        """The window that it draws in."""
        if not isinstance(sim.mixer.output, air.Silent):
            with suppress(pygame.error):  # With no audio device, the simulation warns once and runs silently.
                pygame.mixer.init()
        inputs = [Input(each, None if players == 1 else device) for device, each in enumerate(both)]
        self.players = [Player(sim, number, each, level, y_up) for number, each in enumerate(inputs)]
        """Each player's own input, camera, renderer, instruments and canvas."""
        for player in self.players[1:]:
            player.camera.moves_listener = False
        self.input = inputs[0]
        """The first player's input."""
        self.pilots = PilotSystem(sim, *inputs, y_up=y_up)
        """Flies each aircraft that has a `Pilot`. Append to its `inputs` for more players in the same view."""
        sim.add_system(self.pilots, before=air.AutopilotSystem)
        self.camera = self.players[0].camera
        """Follows the aircraft that was given to `fly`."""
        self.map = MapView(self.camera)
        """The mouse, while there is no aircraft to follow: it pans, zooms, clicks and draws routes."""
        self.minimap = self.players[0].minimap
        """The map in the corner. It is also the last of `instruments`."""
        self.inspector = Inspector(self.camera)
        """Hidden until F3 is pressed."""
        self.canvas = Canvas(self.window.surface())
        """This frame's canvas, to draw text on. It covers the whole window."""
        self.events: list[pygame.event.Event] = []
        """This frame's pygame events, less those that the inspector or a menu took."""
        self.running = True
        """Set it false to end the loop."""
        self.menus = Menus(self.window)
        """The open menus. It is false while there are none."""
        self._folder = user_folder(title, self) if folder is None else Path(folder)
        self._file = file = SettingsFile(self._folder / "options.json")
        self.options = Options(file.settings, file.write, sim, self.menus, self.window, inputs)
        """The options screen, which `options.open()` shows. The player's choices are kept in `folder`."""
        self.window.set_full_screen(file.settings.full_screen)
        options, leave = Item("Options", self.options.open), Item("Quit", self.quit)
        self._standard_menus = StandardMenus(sim, self.menus, title, options, leave)
        self._message, self._mouse_rest, self._y_up = Message(), 0.0, y_up

    @property
    def pause_menu(self) -> Menu | None:
        """What "pause" opens. Add to its `items`, replace it, or set None to leave pausing to your game."""
        return self._standard_menus.pause

    @pause_menu.setter
    def pause_menu(self, menu: Menu | None) -> None:
        self._standard_menus.pause = menu

    @property
    def renderer(self) -> Renderer:
        """Draws the first player's view of the world. Its `sprites` serve every player."""
        return self.players[0].renderer

    @renderer.setter
    def renderer(self, renderer: Renderer) -> None:
        self.players[0].renderer = renderer

    @property
    def instruments(self) -> list[Widget]:
        """The first player's widgets: at first `default_instruments()`, an `EngineHint` and the minimap."""
        return self.players[0].instruments

    @instruments.setter
    def instruments(self, widgets: list[Widget]) -> None:
        self.players[0].instruments = widgets

    @property
    def folder(self) -> Path:
        """A folder for saves, which is made if need be: by default the user's data folder for this `title`.

        With SDL's "dummy" video driver the default is a temporary one, so a test never touches a player's files.
        """
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder

    def add_layer(self, draw: Layer, after: str = "solids", name: str | None = None) -> None:
        """Call `draw(screen, camera)` for each player's view, over the layer `after` in `Renderer.layers`."""
        for player in self.players:
            player.renderer.add_layer(draw, after, name)

    def fly(self, entity: int | None, player: int = 0) -> None:
        """Give a player this aircraft in place of any other. Their camera and instruments follow it.

        None lets go of the aircraft, and leaves the first player with a map.
        """
        if player not in range(len(self.players)):
            raise ValueError(f"There is no player {player!r}. They count from 0, and Game(players=2) has two")
        with self.sim.world():
            for other, pilot in list(esper.get_component(Pilot)):
                if pilot.player == player and other != entity:
                    esper.remove_component(other, Pilot)
            if entity is not None:
                if not esper.has_component(entity, Pilot):
                    esper.add_component(entity, Pilot())
                esper.component_for_entity(entity, Pilot).player = player
        camera = self.players[player].camera
        camera.target = self.players[player].aircraft = entity
        if entity is None:
            camera.look_at(camera.pose.position)

    def change_level(
        self, path: str | os.PathLike[str], classes: Mapping[str, str] | None = None
    ) -> air.Level:
        """Delete every entity, load a Tiled map as `air.load_level` does, and draw it. Then spawn and `fly` again.

        Systems and handlers stay. A map that cannot be read raises a `LevelError` before anything is deleted.
        """
        air.read_level(path, classes, y_up=self._y_up)
        self.clear()
        level = air.load_level(path, self.sim, classes, y_up=self._y_up)
        self._draw_level(level)
        return level

    def clear(self) -> None:
        """Delete every entity, with the level's art and the particles, to build another level in code."""
        with self.sim.world():
            esper.clear_database()
        self._draw_level(None)
        for player in self.players:
            player.aircraft = player.camera.target = None
            player.camera.cut()

    def show_title(self, *items: Item, text: str = "") -> None:
        """Show the game's title over `items`, Options and Quit. With no `items`, go back to the last title."""
        self._standard_menus.show_title(items, text)

    def game_over(self, title: str = "Game over", *items: Item, text: str = "") -> None:
        """Show `items`, the way back to the title and Quit, while the world goes on behind them.

        It does nothing while a menu is open, so it can be called in every frame.
        """
        self._standard_menus.game_over(title, items, text)

    def quit(self) -> None:
        """End the loop after this frame."""
        self.running = False

    def pick(self, pixel: Sequence[float]) -> int | None:
        """The entity at a pixel, such as `game.map.pixel`: an aircraft, or else a roof, body or zone, or None."""
        return pick(self.camera, pixel)

    @property
    def overlay(self) -> Overlay:
        """Draws lines, routes, rings and labels on this frame's `canvas`, at places in the world."""
        return Overlay(self.renderer, self.canvas if len(self._shown) == 1 else self.players[0].canvas)

    def save(self, path: str | os.PathLike[str], components: Iterable[type | ModuleType] = ()) -> bool:
        """Save a snapshot file, tell the player how it went, and return whether it worked.

        `components` lists your own classes, as for `Snapshot.save`.
        """
        try:
            self.sim.snapshot().save(path, components=components)
        except (air.SnapshotError, OSError) as error:
            self.say(f"Not saved. {literal(error)}", ERROR_SECONDS)
            return False
        self.say("Saved")
        return True

    def load(
        self,
        path: str | os.PathLike[str],
        components: Iterable[type | ModuleType] = (),
        renamed: Mapping[str, str | None] | None = None,
    ) -> bool:
        """Restore a snapshot file, tell the player how it went, and return whether it worked.

        `components` lists your own classes, and `renamed` what they were once called, as for `Snapshot.load`.
        """
        if not os.path.exists(path):
            self.say("There is no saved game yet")
            return False
        try:
            self.sim.restore(air.Snapshot.load(path, components, renamed))
        except (air.SnapshotError, OSError) as error:
            self.say(f"Not loaded. {literal(error)}", ERROR_SECONDS)
            return False
        self.say("Loaded")
        return True

    def say(self, words: str, seconds: float = 3.0) -> None:
        """Show a line at the top of the screen for a while, in place of the last.

        `[fire]` is drawn as that action's key. At first the line lists the controls; `say("")` clears it.
        """
        self._message.show(words, seconds)

    def frames(self, seconds: float = math.inf) -> Iterator[float]:
        """Run until the window is closed or `seconds` have passed, and yield each frame's length in seconds.

        The loop's body runs after the world has moved and been drawn, so it can read input and draw on `canvas`.
        It also runs while paused. If your game steps the space itself, do that in the body.
        """
        clock, dt = pygame.time.Clock(), 1 / FRAME_RATE
        while self.running and seconds > 0:
            self.update(dt)
            self.draw()
            yield dt
            self.show()
            seconds -= dt
            dt = min(clock.tick(FRAME_RATE) / 1000, LONGEST_FRAME)
        self.options.save()

    def run(self, seconds: float = math.inf) -> None:
        """Run the loop with no body, for a game that is all systems and handlers."""
        for _ in self.frames(seconds):
            pass

    def update(self, dt: float) -> None:
        """Read input, and move the world and the cameras on."""
        self._read_input(dt)
        self.options.update()
        if self.sim.paused:
            self.pilots.ignore_presses()
        with self.sim.world():
            esper.process(dt)
            for player in self.players:
                player.find_aircraft()
        for player in self._shown:
            player.camera.update(dt)
            player.renderer.update(dt)
        if len(self.players) > 1 and (listener := self.sim.table(air.Listener).single()):
            listener.second = self.players[1].aircraft
        self.inspector.update(dt)
        if not (self.menus and self._message.is_help):
            self._message.update(dt)

    def draw(self) -> None:
        """Draw the world, the instruments and the line from `say`."""
        began, screen, shown = time.perf_counter(), self.window.surface(), self._shown
        (width, height), is_split = screen.get_size(), len(shown) > 1
        for player in shown[1:]:
            player.renderer.sprites.update(self.renderer.sprites)
        for number, player in enumerate(shown):
            left, right = (width * edge // len(shown) for edge in (number, number + 1))
            part = screen.subsurface(left, 0, right - left, height) if is_split else screen
            player.draw_world(part, is_half=is_split)
        canvas = self.canvas = Canvas(screen, self.input.labels)
        self.inspector.draw_shapes(canvas)
        if is_split:
            screen.fill(INK, (width // 2 - 2, 0, 4, height))
        if not self.menus:
            for player in shown:
                player.draw_instruments()
                if player.camera.target is not None or not self._message.is_help:
                    self._message.draw(player.canvas, is_split)
            if self.sim.paused and self.pause_menu and not self._standard_menus.has_paused:
                canvas.label("Paused. [pause] resumes", (canvas.width / 2, canvas.height / 3), 24)
        self.inspector.timings["Drawing"] = time.perf_counter() - began

    def show(self) -> None:
        """Draw the menus and the inspector's panels over everything, and put the frame in the window."""
        words = "" if self._message.is_help else self._message.words
        self.menus.draw(self.canvas, f"{words} {literal(self._file.trouble)}".strip())
        self.inspector.draw_panels(self.canvas)
        if self.menus or self.inspector.visible:
            self.window.show(cursor=True)
        else:
            self.window.show(cursor=False if self._mouse_rest > POINTER_SECONDS else None)

    @property
    def _shown(self) -> list[Player]:
        """The screen is split while the second player has an aircraft, unless the inspector needs the room."""
        is_split = self.players[-1].aircraft is not None and not self.inspector.visible
        return self.players if is_split else self.players[:1]

    def _read_input(self, dt: float) -> None:
        events = [event for event in pygame.event.get() if not self.inspector.handle(event)]
        has_moved = any(event.type == pygame.MOUSEMOTION for event in events)
        self._mouse_rest = 0.0 if has_moved else self._mouse_rest + dt
        self.events = [event for event in events if not self.menus.handle(event)]
        self.menus.update(dt)
        self.running &= not any(event.type == pygame.QUIT for event in self.events)
        self.map.update([] if self.menus else self.events)
        for each in self.pilots.inputs:
            each.update(self.events)
        self._standard_menus.update(any(player.input.pressed("pause") for player in self.players))
        self.inspector.visible ^= any(player.input.pressed("inspect") for player in self.players)
        if self.input.pressed("full_screen"):
            self.options.toggle_full_screen()

    def _draw_level(self, level: air.Level | None) -> None:
        for player in self.players:
            player.renderer.set_level(level)
            player.minimap.set_level(level)
