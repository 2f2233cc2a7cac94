"""The running game: takes input, advances the world a frame, and draws it."""

import gc
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import esper
import pygame

import ecs_aircraft as air
from ecs_aircraft import kit

from .game import chimes
from .game.aircraft import LIVE
from .game.flight import Flight
from .saves import Save
from .session import Session
from .ui import screens, shift_panel
from .ui.hud import Hud
from .ui.overlays import draw_hold, draw_replay
from .view.calls import draw_calls, draw_hook
from .view.emergencies import draw_emergencies

# Seconds for which a key must be held to restart, or to stop the engines in the air.
HOLD = 1.0
HELD_TO = {"restart": "start again", "engine": "stop the engine"}


class App(Session):
    def __init__(
        self, path: Path, save: Save, audio: air.Output | None = None, autoplay: bool = False
    ) -> None:
        super().__init__(path, save, audio, autoplay)
        self.inspector = kit.Inspector(self.scene.camera)
        self._hud = Hud(self.scene)
        self.menus.click = partial(chimes.chime, self.world.sim, chimes.TICK)
        self._holding, self._held_for = "", 0.0
        for draw, after in (draw_emergencies, "hazards"), (draw_calls, "shadows"), (draw_hook, "smoke"):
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
        self.menus.update(dt)
        self.options.update()
        self._keep_holding(dt)
        self.scene.camera.shakes = self.save.settings.shake
        flight, sim = self.flight, self.world.sim
        if flight:
            flight.player.pull_to_climb = self.save.settings.pull_to_climb
        self.skills.fades = self.save.settings.fading_cues
        if self.shift:
            self.shift.winch.is_assisted = self.save.settings.hover_assist or self._autoplay
        sim.paused = bool(flight and self.menus and not flight.outcome and not self.replay)
        if self.tape and not self.replay:
            self.tape.between_frames()
        esper.process(dt)
        self.scene.is_close_up = bool(self.shift and self.shift.duty.hook)
        self.scene.update(0.0 if sim.paused else dt, aside=bool(self.menus) and not flight)
        self.inspector.update(dt)
        if self.replay:
            self.replay.listen()
            if self.replay.over:
                self._stop_replay()
        elif flight and flight.outcome:
            self._after_flight(flight, dt)
        elif self.shift and self.shift.has_new_helicopter:
            self.shift.has_new_helicopter = False
            self._begin()
            self._save_shift()
        elif self.shift and self.shift.crew.has_delivered:
            self._save_shift()

    def draw(self) -> None:
        began = time.perf_counter()
        screen = self.window.surface()
        self.scene.renderer.draw(screen)
        canvas = kit.Canvas(screen, (*self.input.labels, *self.menus.input.labels))
        if self.replay:
            draw_replay(canvas, self.scene.camera, self.replay)
        elif self.menus:
            self.menus.draw(canvas, f"{self.logbook.trouble} {self.save.trouble}".strip())
        elif self.flight:
            self._draw_hud(canvas, self.flight)
        self.inspector.timings["Drawing"] = time.perf_counter() - began
        if not self.menus:
            self.inspector.draw(canvas)
        self.window.show(cursor=bool(self.menus) or self.inspector.visible)

    def _draw_hud(self, canvas: kit.Canvas, flight: Flight) -> None:
        pulls = self.save.settings.pull_to_climb or self.input.source == "stick"
        self._hud.marks = shift_panel.marks(self.shift) if self.shift else []
        self._hud.left = shift_panel.RIGHT if self.shift else None
        self._hud.draw(canvas, flight, pulls, shift_panel.KEYS if self.shift else None)
        if self.shift:
            shift_panel.draw_shift_panel(canvas, self.scene.camera, self.shift)
        if self._holding:
            draw_hold(
                canvas, f"Keep holding [{self._holding}] to {HELD_TO[self._holding]}", self._held_for / HOLD
            )

    def _draw_shift(self, draw: Callable[..., None], screen: pygame.Surface, camera: kit.Camera) -> None:
        if self.shift:
            draw(screen, camera, self.shift)

    # Input

    def _handle(self, event: pygame.event.Event) -> None:
        if not self.menus and self.inspector.handle(event):
            return
        hands, flight = self.input, self.flight
        source, actions = hands.source, hands.handle(event)
        is_removal = event.type in (pygame.CONTROLLERDEVICEREMOVED, pygame.JOYDEVICEREMOVED)
        has_left = event.type == pygame.WINDOWFOCUSLOST or (is_removal and hands.source != source)
        is_alt_enter = (
            event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and event.mod & pygame.KMOD_ALT
        )
        # A replay hides the menus, which must then not be worked.
        if self.menus and not (self.replay or is_alt_enter):
            if self.menus.handle(event):
                return
            skips = False
        else:
            pressed = {*self.menus.input.handle(event)}
            skips = event.type == pygame.MOUSEBUTTONDOWN or bool(pressed & {"accept", "cancel", "close"})
        if event.type == pygame.QUIT:
            self.quit()
        elif "full_screen" in actions or is_alt_enter:
            self.options.toggle_full_screen()
        elif "inspect" in actions:
            self.inspector.visible = not self.inspector.visible
        elif self.replay:
            if skips:
                self._stop_replay()
        elif self.menus:
            return
        elif flight and flight.outcome:
            if skips:
                self._show_result()
        elif flight and ("pause" in actions or (has_left and not self._autoplay)):
            self._save_shift()
            self.menus.open(screens.pause(self, flight, is_shift=bool(self.shift)))
        elif flight:
            for action in actions:
                self._act(flight, action)

    def _act(self, flight: Flight, action: str) -> None:
        if action == "engine" and not flight.aircraft.grounded and flight.aircraft.any_engine(*LIVE):
            self._holding, self._held_for = action, 0.0
        elif action == "engine":
            flight.switch_engines()
        elif action == "cockpit":
            listener = self.world.listener
            listener.inside = flight.aircraft.entity if listener.inside is None else None
        elif action == "next_call" and self.shift:
            self.shift.arrow.next_stop()
            chimes.chime(self.world.sim, chimes.TICK)
        elif action == "restart" and not self.shift:
            self._holding, self._held_for = action, 0.0

    def _keep_holding(self, dt: float) -> None:
        action = self._holding
        if not action or self.menus or not self.flight or not self.input.held(action):
            self._holding, self._held_for = "", 0.0
        elif self._held_for < HOLD:
            self._held_for += dt
        else:
            self._holding = ""
            (self.restart if action == "restart" else self.flight.switch_engines)()
