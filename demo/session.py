"""What the game is doing, and the moves between: menus, a flight or a shift, its replay and its result."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from . import controls
from .game import mix
from .game.autoplay import Autoplay
from .game.chart import ISLANDS
from .game.flight import Flight
from .game.free_flight import free_flights
from .game.ghost import Ghosts
from .game.missions import Mission, campaign
from .game.skills import Skills
from .game.world import World
from .replay import RUN_OUT, Replay, Tape
from .saves import HighScore, Save, Settings
from .shift.autoplay import ShiftAutoplay
from .shift.desk import Desk
from .shift.dispatch import nearest, planned
from .shift.logbook import Logbook
from .shift.rules import Shift
from .ui import screens
from .ui.results import result
from .ui.shift_menus import shift_result, shifts
from .ui.track import TrackCard
from .view.scene import Scene

# Seconds after a flight's end until autoplay goes on.
AUTOPLAY_DELAY = 5.0
SWITCHES = {
    "shake": "Screen shake",
    "pull_to_climb": "Pull back to climb",
    "replays": "Replay after a flight",
    "hover_assist": "Automatic hover",
    "fading_cues": "Cues fade once learnt",
}


class Session:
    """`App` adds the frame to it: input, time and drawing."""

    def __init__(
        self, path: Path, save: Save, audio: air.Output | None = None, autoplay: bool = False
    ) -> None:
        self.save = save
        self.input = kit.Input(controls.BINDINGS)
        self.world = World(path, self.input, audio)
        try:
            self.free_flights = free_flights(self.world.chart)
            self.window = kit.Window("Island Rescue", save.settings.full_screen, _icon())
            self.scene = Scene(self.world)
        except Exception:
            self.world.close()
            raise
        self.missions = campaign(self.world.chart) if path == ISLANDS else []
        self.logbook = Logbook(None if autoplay else save.path)
        self.flight: Flight | None = None
        self.shift: Shift | None = None
        self.tape: Tape | None = None
        self.replay: Replay | None = None
        self.menus = kit.Menus(self.window)
        sim = self.world.sim
        sim.mixer.volume = mix.MASTER
        self.options = kit.Options(save.settings, save.write, sim, self.menus, self.window, [self.input])
        self.options.actions.update(controls.NAMES)
        self.options.items = [_switch(label, save.settings, name) for name, label in SWITCHES.items()]
        self.running = True
        self._autoplay = autoplay
        self.skills = Skills(save.skills)
        self._ghosts = Ghosts(save.path.parent if save.path else None)
        self._desk = Desk(self.world, self.logbook)
        self._result: kit.Menu | None = None
        self._since_end = 0.0
        self.options.update()
        self.show_title()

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
            self.menus.open(screens.pause(self, self.shift.flight, is_shift=True))
        else:
            self.show_title()
            self.menus.open(shifts(self))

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

    @property
    def has_replay(self) -> bool:
        return bool(self.tape and Replay.is_possible(self.tape))

    def watch_replay(self) -> None:
        if self.tape and self.has_replay:
            self.replay = Replay(self.tape)
            self.scene.cut_to(self.flight)
            self.replay.listen()

    def show_title(self) -> None:
        self._once_saved(self._go_to_title)

    def quit(self) -> None:
        self._once_saved(partial(setattr, self, "running", False))

    def show_settings(self) -> None:
        self.options.open("Settings")

    def close(self) -> None:
        self._save_shift()
        self.options.save()
        self.save.close()
        self.world.close()

    # Into and out of a flight

    def _enter(self, flight: Flight) -> None:
        self.flight, self.tape = flight, Tape(flight)
        flight.skills = self.skills
        self.world.sim.add_system(self.tape, after=air.AutopilotSystem)
        self._begin()

    def _begin(self) -> None:
        self.menus.clear()
        self._result, self._since_end = None, 0.0
        if self.tape:
            self.tape.cut()
        self.scene.cut_to(self.flight)

    def _go_to_title(self) -> None:
        self._leave_flight()
        self._begin()
        self.menus.open(screens.title(self))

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
            is_worth_seeing = not self.shift or flight.aircraft.crashed or flight.ditched
            if self.save.settings.replays and is_worth_seeing and not self._autoplay:
                self.watch_replay()
        if self._autoplay and self._since_end > AUTOPLAY_DELAY:
            if self.shift:
                self.start_shift(self.shift.duty.seed + 1)
            elif flight.won and self.missions:
                self.fly(self.missions[(self.missions.index(flight.mission) + 1) % len(self.missions)])
            else:
                self.fly(flight.mission)

    def _score(self, flight: Flight) -> kit.Menu:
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
        self.shift.crew.has_delivered = False
        self._note_score(self.shift)
        return self._desk.save(self.shift)

    def _once_saved(self, leave: Callable[[], None]) -> None:
        question = "Leave without saving?"
        if self._save_shift() or (self.menus and self.menus[-1].title == question):
            leave()
        else:
            self.menus.open(screens.confirm(self, question, "Leave", leave))


def _switch(label: str, settings: Settings, name: str) -> kit.Item:
    is_on = partial(getattr, settings, name)
    return kit.Item(label, lambda: setattr(settings, name, not is_on()), is_on)


def _icon() -> pygame.Surface:
    icon, trainer = pygame.Surface((64, 64), pygame.SRCALPHA, 32), kit.aircraft_model(air.presets.TRAINER)
    kit.ModelImage(trainer, Vec2d(36, 28), 6, kit.Attitude(-0.8), [(0, 1)]).draw(icon)
    return icon
