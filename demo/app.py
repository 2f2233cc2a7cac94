"""The running game: takes input, advances the world a frame, and draws it."""

import gc
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from . import controls
from .game import chimes, mix
from .game.autoplay import Autoplay
from .game.chart import ISLANDS
from .game.flight import Flight
from .game.ghost import Ghosts
from .game.missions import Mission, campaign, free_flights
from .game.world import World
from .replay import RUN_OUT, Replay, Tape
from .saves import HighScore, Save
from .shift.autoplay import ShiftAutoplay
from .shift.desk import Desk
from .shift.dispatch import nearest, planned
from .shift.logbook import Logbook
from .shift.rules import Shift
from .ui import screens, shift_panel
from .ui.hud import Hud
from .ui.menu import Menu
from .ui.menu_input import MenuInput
from .ui.overlays import draw_replay, draw_restart
from .ui.results import result
from .ui.shift_menus import shift_result, shifts
from .ui.track import TrackCard
from .view.calls import draw_calls, draw_hook
from .view.scene import Scene

# Seconds after a flight's end until autoplay goes on.
AUTOPLAY_DELAY = 5.0
# Seconds for which the restart key must be held.
RESTART_HOLD = 1.0


class App:
    def __init__(
        self, path: Path, save: Save, audio: air.Output | None = None, autoplay: bool = False
    ) -> None:
        self.save = save
        self.input = kit.Input()
        self.world = World(path, self.input, audio)
        try:
            self.window = kit.Window("Island Rescue", save.settings.full_screen, _icon())
            self.scene = Scene(self.world)
        except Exception:
            self.world.close()
            raise
        self.missions = campaign(self.world.chart) if path == ISLANDS else []
        self.free_flights = free_flights(self.world.chart)
        self.logbook = Logbook(None if autoplay else save.path)
        self.flight: Flight | None = None
        self.shift: Shift | None = None
        self.tape: Tape | None = None
        self.replay: Replay | None = None
        self.menus: list[Menu] = []
        self.running = True
        self.inspector = kit.Inspector(self.scene.camera)
        self._autoplay = autoplay
        self._ghosts = Ghosts(save.path.parent if save.path else None)
        self._desk = Desk(self.world, self.logbook)
        self._hud = Hud(self.scene)
        click = partial(chimes.chime, self.world.sim, chimes.TICK)
        self._menu_input = MenuInput(self.menus, self.input, self._to_canvas, click)
        self._result: Menu | None = None
        self._since_end = 0.0
        self._restart_held: float | None = None
        self._has_new_settings = False
        for draw, after in (draw_calls, "shadows"), (draw_hook, "aircraft"):
            self.scene.renderer.add_layer(partial(self._draw_shift, draw), after)
        self._apply_settings()
        self.show_title()
        # The scenery is tens of thousands of objects that the collector would otherwise keep walking.
        gc.freeze()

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

    # What the menus ask for

    def fly(self, mission: Mission) -> None:
        self._leave_flight()
        flight = Flight(self.world, mission, self._ghosts)
        if self._autoplay:
            flight.hand_over(Autoplay(flight))
        self._enter(flight)

    def start_shift(self, seed: int | None = None) -> None:
        self._leave_flight()
        seed = random.randrange(100_000) if seed is None else seed
        self.shift = self._desk.start(seed, planned if self._autoplay else nearest)
        if self._autoplay:
            self.shift.flight.hand_over(ShiftAutoplay(self.shift))
        self._enter(self.shift.flight)

    def resume_shift(self, path: Path) -> None:
        """It resumes paused, as it may be in mid-air."""
        self._leave_flight()
        self.shift = self._desk.resume(path)
        if self.shift:
            self._enter(self.shift.flight)
            self.open(screens.pause(self, self.shift.flight, is_shift=True))
        else:
            self.show_title()
            self.open(shifts(self))

    def end_shift(self) -> None:
        if self.flight:
            self.flight.end("Shift over", "You signed off.")
            self._after_flight(self.flight, 0.0)
            self._show_result()

    def restart(self) -> None:
        if self.flight:
            self.retry(self.flight.restart)

    def retry(self, action: Callable[[], None]) -> None:
        action()
        self._begin()

    def watch_replay(self) -> None:
        if self.tape and Replay.is_possible(self.tape):
            self.replay = Replay(self.tape)
            self.scene.cut_to(self.flight)
            self.replay.listen()

    def show_title(self) -> None:
        self._once_saved(self._go_to_title)

    def open(self, menu: Menu) -> None:
        self.menus.append(menu)

    def back(self) -> None:
        self.menus.pop()

    def quit(self) -> None:
        self._once_saved(partial(setattr, self, "running", False))

    def settings_changed(self) -> None:
        """They are written once the key or the mouse is let go."""
        self._apply_settings()
        self._has_new_settings = True

    def close(self) -> None:
        self._save_shift()
        self._write_settings()
        self.save.close()
        self.world.close()
        gc.unfreeze()

    # Into and out of a flight

    def _enter(self, flight: Flight) -> None:
        self.flight, self.tape = flight, Tape(flight)
        self.world.sim.add_system(self.tape, after=air.AutopilotSystem)
        self._begin()

    def _begin(self) -> None:
        self.menus.clear()
        self._result, self._since_end, self._restart_held = None, 0.0, None
        if self.tape:
            self.tape.cut()
        self.scene.cut_to(self.flight)

    def _go_to_title(self) -> None:
        self._leave_flight()
        self._begin()
        self.open(screens.title(self))

    def _leave_flight(self) -> None:
        self._stop_replay()
        if self.flight:
            self.world.sim.remove_system(Tape)
        if self.shift:
            self._desk.close(self.shift)
        elif self.flight:
            self.flight.close()
        self.flight = self.shift = self.tape = None

    def _after_flight(self, flight: Flight, dt: float) -> None:
        # The score is saved at once, so that quitting before the result shows loses nothing.
        self._result = self._result or self._score(flight)
        self._since_end += dt
        if not self.menus and self._since_end > RUN_OUT:
            self._show_result()
            if self.save.settings.replays and not self._autoplay:
                self.watch_replay()
        if self._autoplay and self._since_end > AUTOPLAY_DELAY:
            if self.shift:
                self.start_shift(self.shift.duty.seed + 1)
            elif flight.won:
                self.fly(self.missions[(self.missions.index(flight.mission) + 1) % len(self.missions)])
            else:
                self.fly(flight.mission)

    def _score(self, flight: Flight) -> Menu:
        assert self.tape
        assert flight.outcome
        went_well = not (flight.aircraft.crashed or flight.ditched) and (flight.won or bool(self.shift))
        track = TrackCard(self.world.chart, self.tape.track, went_well)
        if self.shift:
            self._save_shift()
            return shift_result(self, self.shift, self._note_score(self.shift), track)
        key, outcome = flight.mission.key, flight.outcome
        is_best = flight.won and not self._autoplay and self.save.note(key, outcome.medal, outcome.seconds)
        return result(self, flight, is_best, track)

    def _show_result(self) -> None:
        self.menus[:] = [self._result] if self._result else []

    def _stop_replay(self) -> None:
        if self.replay:
            self.replay.close()
            self.replay = None
            self.scene.renderer.particles.clear()
            self.scene.camera.cut()

    # Saving

    def _note_score(self, shift: Shift) -> bool:
        duty = shift.duty
        return not self._autoplay and self.save.note_shift(HighScore(duty.points, duty.rescued, duty.seed))

    def _save_shift(self) -> bool:
        """Returns whether nothing would be lost by leaving now."""
        self._stop_replay()
        if not self.shift:
            return True
        self.shift.has_delivered = False
        self._note_score(self.shift)
        return self._desk.save(self.shift)

    def _once_saved(self, leave: Callable[[], None]) -> None:
        question = "Leave without saving?"
        if self._save_shift() or (self.menus and self.menus[-1].title == question):
            leave()
        else:
            self.open(screens.confirm(self, question, "Leave", leave))

    def _write_settings(self) -> None:
        if self._has_new_settings:
            self._has_new_settings = False
            self.save.write()

    def _apply_settings(self) -> None:
        settings = self.save.settings
        mix.set_volumes(self.world.sim, settings.volumes)
        self.input.bindings = controls.bindings(settings.keys)
        self.scene.camera.shakes = settings.shake
        self.window.set_full_screen(settings.full_screen)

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
            self.restart()


def _icon() -> pygame.Surface:
    icon, trainer = pygame.Surface((64, 64), pygame.SRCALPHA), kit.aircraft_model(air.presets.TRAINER)
    kit.ModelImage(trainer, Vec2d(36, 28), 6, kit.Attitude(-0.8), [(0, 1)]).draw(icon)
    return icon
