"""Runs one frame: the ticks that are due, their events, and then the sound."""

from typing import Any

import esper
import pymunk

from .audio import Mixer
from .clock import FixedTicks, MillisecondWatch
from .components import (
    Altitude,
    Autopilot,
    Controls,
    DamageState,
    Engine,
    FixedWing,
    RigidBody,
    Rotorcraft,
    RunningSound,
    WindSound,
)
from .dispatch import EventQueue
from .listening import listen
from .lives import Lives
from .mounts import Mounts
from .partners import check_partners
from .physics.world import Physics
from .schedule import Place, Schedule
from .tables import Tables, deleted_entities
from .trail import Trail

BUSIEST = (
    RigidBody,
    DamageState,
    Altitude,
    FixedWing,
    Rotorcraft,
    Controls,
    Autopilot,
    Engine,
    RunningSound,
    WindSound,
)
"""Needed in every frame. esper lists them quicker back to back, while its entities are in the CPU's cache."""


class AircraftProcessor(esper.Processor):
    """The one processor that we add to esper. Only esper holds it, so it dies with its world."""

    def __init__(self, runner: "Runner") -> None:
        self.runner = runner

    def process(self, *args: Any, **kwargs: Any) -> None:
        self.runner.frame(args, kwargs)


class Runner:
    def __init__(
        self,
        space: pymunk.Space,
        ticks: FixedTicks | None,
        units_per_meter: float,
        mixer: Mixer,
        seed: int | None,
    ) -> None:
        """With no `ticks`, the game steps the space."""
        self.tables, self.events, self.mixer, self.ticks = Tables(), EventQueue(), mixer, ticks
        self.physics = Physics(space, self.tables, units_per_meter, we_step=ticks is not None)
        self.physics.on_game_step = None if ticks else self._take_up_in_step
        self.mounts = Mounts(self.tables)
        self.lives = Lives(self.tables, self.physics.bodies, self.mounts, self.events)
        self.schedule = Schedule(self.tables, self.physics, self.mounts, self.lives, self.events, mixer, seed)
        self.trail = Trail(self.tables, self.physics.bodies)
        self.time = 0.0
        self.paused = self.closed = self.in_frame = False
        self._watch = MillisecondWatch("space.step")
        self._game_ran = False

    def is_current(self) -> bool:
        """False once we are closed, and while another esper world is the current one."""
        processor = esper.get_processor(AircraftProcessor)
        return isinstance(processor, AircraftProcessor) and processor.runner is self and not self.closed

    def frame(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        if not self.is_current():
            return
        if self.in_frame:
            raise RuntimeError("esper.process was called from inside esper.process, by a handler or a system")
        self.in_frame, self._game_ran, self.schedule.timings = True, False, {}
        try:
            self._frame(self.ticks.frame_seconds(args, kwargs) if self.ticks else self._seconds_stepped())
        finally:
            self.in_frame = False
            if self.closed:
                self.physics.close()

    def _seconds_stepped(self) -> float:
        seconds, self.physics.stepped_by_game = self.physics.stepped_by_game, 0.0
        if seconds:
            self._watch.watch(self.physics.space.current_time_step)
        return seconds

    def _frame(self, seconds: float) -> None:
        self.tables.touch()
        self.physics.take_up()
        self.schedule.timed("Entities", self._take_up, seconds)
        self._deliver()
        if self.ticks is None:
            if seconds > 0 and not self.paused:
                self._tick(seconds)
        elif not self.paused:
            self._fixed_ticks(self.ticks, seconds)
        self._run(self.schedule.each_frame, seconds)
        if self.is_current():
            self.schedule.timed("Mixer", self._mix, seconds)

    def _take_up(self, _: float = 0.0) -> None:
        tables = self.tables
        self.mounts.delete_orphans()
        for kind in BUSIEST:
            tables[kind]
        self.physics.bodies.refresh()
        self.physics.bodies.check()
        self.lives.take_up()
        check_partners(tables)
        self.physics.exempt(tables[FixedWing].entities, tables[Rotorcraft].entities)
        self.physics.prepare()

    def _take_up_in_step(self) -> bool:
        """The game may add an aircraft and step the space before it calls `esper.process`."""
        if self.in_frame or not self.is_current():
            return False
        self.tables.touch()
        self.physics.prepare()
        self.physics.heights.measure()
        self.lives.take_up()
        return True

    def _fixed_ticks(self, ticks: FixedTicks, seconds: float) -> None:
        ticks.owe(seconds)
        dead = len(deleted_entities()) if ticks.due > 1 or self._game_ran else 0
        while ticks.due and not self.paused and self.is_current():
            # esper buries the dead once a frame, which would make ticks depend on frames. But the game's later
            # processors may count on that delay, so we hurry it only when something was deleted in a tick.
            if self._game_ran and len(deleted_entities()) > dead:
                esper.clear_dead_entities()
                dead = 0
            self._game_ran = False
            ticks.take()
            self.trail.before_tick()
            self._tick(ticks.length)
            if ticks.due and self.physics.contacts.any_touching:
                self._after_game_code()  # their collision handlers may have run

    def _tick(self, dt: float) -> None:
        self.time += dt
        self._run(self.schedule.each_tick, dt)
        self.physics.legs.clear()
        if self.ticks and self.is_current():
            self.trail.after_tick()
        self._deliver()

    def _run(self, places: list[Place], dt: float) -> None:
        """An exception from one of the game's systems waits for ours, or the tick's crashes would be lost."""
        errors = []
        for place in places[:]:
            if not (place.run and self.is_current()):
                continue
            if place.ours:
                self.schedule.timed(place.kind.__name__, place.run, dt)
                continue
            try:
                self.schedule.timed(place.kind.__name__, place.run, dt)
                self._after_game_code()
            except Exception as error:
                errors.append(error)
                self.tables.touch()
        if errors:
            raise errors[0]

    def _deliver(self) -> None:
        if self.events.deliver(self.is_current):
            self._after_game_code()

    def _after_game_code(self) -> None:
        self._game_ran = True
        if self.is_current():
            self.tables.drop_deleted()
            self._take_up()

    def _mix(self, seconds: float) -> None:
        self.mixer.paused = self.paused
        listen(self.tables, self.mixer, self.physics.bodies.units_per_meter)
        self.mixer.update(seconds)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self.events.clear()
            self.mixer.close()
            if not self.in_frame:  # or a system that is under way would lose its bodies
                self.physics.close()
