"""The running game: takes input, advances the world a frame, and draws it."""

import gc
import time
from pathlib import Path

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from .controls import BINDINGS
from .game import chimes
from .game.autoplay import Autoplay
from .game.chart import ISLANDS
from .game.flight import Flight
from .game.missions import Mission, campaign, free_flights
from .game.world import World
from .saves import GROUPS, Save
from .ui import screens
from .ui.hud import Hud
from .ui.menu import Menu
from .view.scene import Scene

# Seconds after a flight's end until its result is shown, and until autoplay goes on.
RESULT_DELAY = 1.2
AUTOPLAY_DELAY = 5.0
# The library's default volumes leave room for a game's music, which this game has not.
LOUDNESS = 4.0


class App:
    def __init__(
        self, path: Path, save: Save, audio: air.Output | None = None, autoplay: bool = False
    ) -> None:
        self.save = save
        self.input = kit.Input(BINDINGS)
        self.world = World(path, self.input, audio)
        try:
            self.window = kit.Window("Island Rescue", save.settings.full_screen, _icon())
            self.scene = Scene(self.world)
        except Exception:
            self.world.close()
            raise
        self.missions = campaign(self.world.chart) if path == ISLANDS else []
        self.free_flights = free_flights(self.world.chart)
        self.flight: Flight | None = None
        self.menus: list[Menu] = []
        self.running = True
        self.inspector = kit.Inspector(self.scene.camera)
        self._autoplay = autoplay
        self._hud = Hud(self.scene)
        self._result: Menu | None = None
        self._since_end = 0.0
        self._apply_settings()
        self.show_title()
        # The scenery is tens of thousands of objects that the collector would otherwise keep walking.
        gc.freeze()

    def frame(self, dt: float) -> None:
        self.update(dt)
        self.draw()

    def update(self, dt: float) -> None:
        for event in pygame.event.get():
            self._handle(event)
        flight, sim = self.flight, self.world.sim
        if flight:
            flight.player.pull_to_climb = self.save.settings.pull_to_climb
        sim.paused = bool(flight and self.menus and not flight.won)
        esper.process(dt)
        self.scene.update(0.0 if sim.paused else dt, aside=bool(self.menus) and not sim.paused)
        self.inspector.update(dt)
        if flight and flight.outcome and not sim.paused:
            self._after_flight(flight, dt)

    def draw(self) -> None:
        began = time.perf_counter()
        screen = self.window.surface()
        self.scene.renderer.draw(screen)
        canvas = kit.Canvas(screen, self.input.labels)
        if self.menus:
            self.menus[-1].draw(canvas, self.save.trouble)
        elif self.flight:
            self._hud.draw(
                canvas, self.flight, self.save.settings.pull_to_climb or self.input.source == "stick"
            )
        self.inspector.timings["Drawing"] = time.perf_counter() - began
        if not self.menus:
            self.inspector.draw(canvas)
        self.window.show(cursor=bool(self.menus) or self.inspector.visible)

    def fly(self, mission: Mission) -> None:
        self._leave_flight()
        self.flight = Flight(self.world, mission)
        if self._autoplay:
            self.flight.hand_over(Autoplay(self.flight))
        self._begin()

    def restart(self) -> None:
        if self.flight:
            self.flight.restart()
            self._begin()

    def show_title(self) -> None:
        self._leave_flight()
        self._begin()
        self.open(screens.title(self))

    def open(self, menu: Menu) -> None:
        self.menus.append(menu)

    def back(self) -> None:
        if self.menus[-1].closable:
            self.menus.pop()

    def quit(self) -> None:
        self.running = False

    def settings_changed(self) -> None:
        self._apply_settings()
        self.save.write()

    def close(self) -> None:
        self.save.close()
        self.world.close()
        gc.unfreeze()

    def _begin(self) -> None:
        self.menus.clear()
        self._result, self._since_end = None, 0.0
        self.scene.cut_to(self.flight)

    def _leave_flight(self) -> None:
        if self.flight:
            self.flight.close()
        self.flight = None

    def _apply_settings(self) -> None:
        settings, mixer = self.save.settings, self.world.sim.mixer
        mixer.volume = LOUDNESS * settings.volumes["Master"]
        for name in GROUPS:
            mixer.groups[name].volume = settings.volumes[name]
        self.scene.camera.shakes = settings.shake
        self.window.set_full_screen(settings.full_screen)

    def _after_flight(self, flight: Flight, dt: float) -> None:
        outcome, mission = flight.outcome, flight.mission
        if outcome and flight.won and not self._result:
            # Saved at once, so that quitting or restarting before the result shows loses nothing.
            is_best = not self._autoplay and self.save.note(mission.key, outcome.medal, outcome.seconds)
            self._result = screens.result(self, mission, outcome, is_best)
        self._since_end += dt
        if self._result and not self.menus and self._since_end > RESULT_DELAY:
            self.open(self._result)
        if self._autoplay and self._since_end > AUTOPLAY_DELAY:
            if flight.won:
                mission = self.missions[(self.missions.index(mission) + 1) % len(self.missions)]
            self.fly(mission)

    def _handle(self, event: pygame.event.Event) -> None:
        if not self.menus and self.inspector.handle(event):
            return
        is_removal = event.type in (pygame.CONTROLLERDEVICEREMOVED, pygame.JOYDEVICEREMOVED)
        source, actions = self.input.source, self.input.handle(event)
        unplugged = is_removal and self.input.source != source
        if event.type == pygame.QUIT:
            self.quit()
        elif "accept" in actions and getattr(event, "mod", 0) & pygame.KMOD_ALT:
            actions = ["full_screen"]
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN) and self.menus:
            x, y = self.window.to_surface(event.pos) / self.scene.camera.unit
            click = self.menus[-1].point(x, y)
            actions = [click] if click and getattr(event, "button", 0) == pygame.BUTTON_LEFT else []
        elif event.type == pygame.WINDOWFOCUSLOST or unplugged:
            actions = [] if self.menus or self._autoplay else ["pause"]
        for action in actions:
            if self._act(action):
                break

    def _act(self, action: str) -> bool:
        """Returns whether the action meant anything just now."""
        flight = self.flight
        has_failed = flight and flight.outcome and not flight.won
        if action == "inspect":
            self.inspector.visible = not self.inspector.visible
        elif action == "full_screen":
            self.save.settings.full_screen = not self.save.settings.full_screen
            self.settings_changed()
        elif action == "restart" or (action == "accept" and has_failed and not self.menus):
            self.restart()
        elif self.menus:
            if action in ("cancel", "pause"):
                self.back()
            elif not self.menus[-1].act(action):
                return False
            chimes.chime(self.world.sim, chimes.TICK)
        elif flight and action == "pause" and not flight.won:
            self.open(screens.pause(self))
        elif flight and action == "engine":
            flight.switch_engines()
        elif flight and action == "cockpit":
            listener = self.world.listener
            listener.inside = flight.aircraft.entity if listener.inside is None else None
        else:
            return False
        return True


def _icon() -> pygame.Surface:
    icon, trainer = pygame.Surface((64, 64), pygame.SRCALPHA), kit.aircraft_model(air.presets.TRAINER)
    kit.ModelImage(trainer, Vec2d(36, 28), 6, kit.Attitude(-0.8), [(0, 1)]).draw(icon)
    return icon
