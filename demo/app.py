"""The running game: takes input, advances the world a frame, and draws it."""

import gc
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from .game import chimes
from .game.flight import Flight
from .saves import Save
from .session import Session
from .ui import screens, shift_panel
from .ui.hud import Hud
from .ui.menu_input import MenuInput
from .ui.overlays import draw_replay, draw_restart
from .view.calls import draw_calls, draw_hook

# Seconds for which the restart key must be held.
RESTART_HOLD = 1.0


class App(Session):
    def __init__(
        self, path: Path, save: Save, audio: air.Output | None = None, autoplay: bool = False
    ) -> None:
        super().__init__(path, save, audio, autoplay)
        self.inspector = kit.Inspector(self.scene.camera)
        self._hud = Hud(self.scene)
        click = partial(chimes.chime, self.world.sim, chimes.TICK)
        self._menu_input = MenuInput(self.menus, self.input, self._to_canvas, click)
        self._restart_held: float | None = None
        for draw, after in (draw_calls, "shadows"), (draw_hook, "aircraft"):
            self.scene.renderer.add_layer(partial(self._draw_shift, draw), after)
        # The scenery is tens of thousands of objects that the collector would otherwise keep walking.
        gc.freeze()

    def close(self) -> None:
        super().close()
        gc.unfreeze()

    # A frame

    def frame(self, dt: float) -> None:
        self.update(dt)
        self.draw()

    def update(self, dt: float) -> None:
        for event in pygame.event.get():
            self._handle(event)
        self._menu_input.update(dt)
        self._hold_restart(dt)
        if not self._menu_input.busy:
            self._write_settings()
        flight, sim = self.flight, self.world.sim
        if flight:
            flight.player.pull_to_climb = self.save.settings.pull_to_climb
        sim.paused = bool(flight and self.menus and not flight.outcome and not self.replay)
        if self.tape and not self.replay:
            self.tape.between_frames()
        esper.process(dt)
        self.scene.update(0.0 if sim.paused else dt, aside=bool(self.menus) and not flight)
        self.inspector.update(dt)
        if self.replay:
            self.replay.listen()
            if self.replay.over:
                self._stop_replay()
        elif flight and flight.outcome:
            self._after_flight(flight, dt)
        elif self.shift and self.shift.has_delivered:
            self._save_shift()

    def draw(self) -> None:
        began = time.perf_counter()
        screen = self.window.surface()
        self.scene.renderer.draw(screen)
        # The list of keys shows them as `[key_engine]`, whichever device is in use.
        keys = ((f"key_{action}", self.input.label(key)) for action, key in self.save.settings.keys.items())
        canvas = kit.Canvas(screen, (*self.input.labels, *(keys if self.menus else ())))
        if self.replay:
            draw_replay(canvas, self.scene.camera, self.replay)
        elif self.menus:
            self.menus[-1].draw(canvas, f"{self.logbook.trouble} {self.save.trouble}".strip())
        elif self.flight:
            self._draw_hud(canvas, self.flight)
        self.inspector.timings["Drawing"] = time.perf_counter() - began
        if not self.menus:
            self.inspector.draw(canvas)
        self.window.show(cursor=bool(self.menus) or self.inspector.visible)

    def _draw_hud(self, canvas: kit.Canvas, flight: Flight) -> None:
        pulls = self.save.settings.pull_to_climb or self.input.source == "stick"
        self._hud.marks = shift_panel.marks(self.shift) if self.shift else []
        self._hud.draw(canvas, flight, pulls, shift_panel.KEYS if self.shift else None)
        if self.shift:
            shift_panel.draw_shift_panel(canvas, self.scene.camera, self.shift)
        if self._restart_held is not None:
            draw_restart(canvas, self._restart_held / RESTART_HOLD)

    def _draw_shift(self, draw: Callable[..., None], screen: pygame.Surface, camera: kit.Camera) -> None:
        if self.shift:
            draw(screen, camera, self.shift)

    # Input

    def _to_canvas(self, pixel: tuple[int, int]) -> Vec2d:
        return self.window.to_surface(pixel) / self.scene.camera.unit

    def _handle(self, event: pygame.event.Event) -> None:
        if not self.menus and self.inspector.handle(event):
            return
        hands, flight = self.input, self.flight
        source, hands.last_pressed = hands.source, ""
        actions = hands.handle(event)
        is_removal = event.type in (pygame.CONTROLLERDEVICEREMOVED, pygame.JOYDEVICEREMOVED)
        has_left = event.type == pygame.WINDOWFOCUSLOST or (is_removal and hands.source != source)
        is_alt_enter = "accept" in actions and getattr(event, "mod", 0) & pygame.KMOD_ALT
        skips = event.type == pygame.MOUSEBUTTONDOWN or {"accept", "cancel", "pause"} & {*actions}
        if event.type == pygame.QUIT:
            self.quit()
        elif self.menus and self.menus[-1].take_key:
            self._menu_input.handle(event, actions, hands.last_pressed)
        elif "full_screen" in actions or is_alt_enter:
            self.save.settings.full_screen = not self.save.settings.full_screen
            self.settings_changed()
        elif "inspect" in actions:
            self.inspector.visible = not self.inspector.visible
        elif self.replay:
            if skips:
                self._stop_replay()
        elif self.menus:
            self._menu_input.handle(event, actions, hands.last_pressed)
        elif flight and flight.outcome:
            if skips:
                self._show_result()
        elif flight and ("pause" in actions or (has_left and not self._autoplay)):
            self._save_shift()
            self.open(screens.pause(self, flight, is_shift=bool(self.shift)))
        elif flight:
            for action in actions:
                self._act(flight, action)

    def _act(self, flight: Flight, action: str) -> None:
        if action == "engine":
            flight.switch_engines()
        elif action == "cockpit":
            listener = self.world.listener
            listener.inside = flight.aircraft.entity if listener.inside is None else None
        elif action == "next_call" and self.shift:
            self.shift.next_stop()
            chimes.chime(self.world.sim, chimes.TICK)
        elif action == "restart" and not self.shift:
            self._restart_held = 0.0

    def _hold_restart(self, dt: float) -> None:
        if self._restart_held is None or self.menus or not self.input.held("restart"):
            self._restart_held = None
        elif self._restart_held < RESTART_HOLD:
            self._restart_held += dt
        else:
            self._restart_held = None
            self.restart()
