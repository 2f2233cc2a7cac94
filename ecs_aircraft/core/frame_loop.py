"""Runs one frame: the ticks that are due, their events, and then the systems that run once a frame."""

from collections.abc import Callable
from time import perf_counter
from typing import Any, Protocol

import esper

from ..validation import NOT_NEGATIVE
from .esper_world import switched_to
from .event_queue import EventQueue
from .memo import Memo
from .requirements import check_requirements
from .schedule import Schedule, ScheduleEntry
from .system import System
from .tables import Tables
from .timestep import Timestep


class FrameHooks(Protocol):
    """What has to happen around the systems, whichever of them are running."""

    def begin_frame(self) -> None: ...
    def sync(self) -> None:
        """The game's code may have run, so catch up with it."""

    def before_tick(self) -> None: ...
    def after_tick(self) -> None: ...
    def end_frame(self, seconds: float, paused: bool, time_scale: float) -> None: ...
    def stop_sound(self) -> None: ...
    def leave_space(self) -> None: ...


class FrameLoop:
    """Runs the systems of one simulation. Start at `frame`, which esper calls through `FrameProcessor`."""

    def __init__(self, tables: Tables, events: EventQueue, timestep: Timestep, hooks: FrameHooks) -> None:
        self.timestep, self.schedule = timestep, Schedule()
        self.time, self.frames = 0.0, 0
        self.time_scale = self._frame_scale = 1.0
        self.timings: dict[str, float] = {}
        self.paused = self.closed = self.in_frame = False
        self._tables, self._world, self._events, self._hooks = tables, tables.world, events, hooks
        systems_added = self.schedule.ever_added
        self._check_requirements = Memo(lambda _: check_requirements(tables, systems_added))
        self._errors: list[Exception] = []
        self._interrupted = False

    def set_time(self, time: float, owed: float) -> None:
        """Jump to another moment. Whatever was left of this frame's ticks belongs to the old one, and is not run."""
        self.time, self.timestep.owed, self._interrupted = time, owed, True

    def is_current(self) -> bool:
        """False once we are closed, and while another esper world is the current one."""
        return self._world.is_current and not self.closed

    def frame(self, args: tuple[Any, ...], kwargs: dict[str, Any], scaled: bool = True) -> None:
        """Run a frame, given the arguments of `esper.process`. Unless it is `scaled`, `time_scale` is ignored."""
        if not self.is_current():
            return
        if self.in_frame:
            raise RuntimeError("esper.process was called from inside esper.process, by a handler or a system")
        seconds = self.timestep.frame_seconds(args, kwargs)
        self._frame_scale = self.time_scale if scaled else 1.0
        self.timestep.warn_if_behind(seconds, self._frame_scale)
        self.in_frame, self.timings, self._errors, self._interrupted = True, {}, [], False
        self.frames += 1
        try:
            self._begin_frame()
            self._simulate(seconds * self._frame_scale)
            self._present(seconds)
        finally:
            self.in_frame = False
            if self.closed:
                self._release()
        if self._errors:
            errors, self._errors = self._errors, []
            raise errors[0]

    def _begin_frame(self) -> None:
        began = perf_counter()
        self._tables.invalidate()
        self._hooks.begin_frame()
        self._sync()
        self._add_timing("Entities", began)

    def _sync(self) -> None:
        self._hooks.sync()
        self._check_requirements(self._tables.esper_structure)

    def _after_game_code(self, fields_may_differ: bool = True) -> None:
        if self.is_current():
            self._tables.drop_deleted(fields_may_differ)
            self._sync()

    def _simulate(self, seconds: float) -> None:
        self._deliver()
        timestep, deleted_before = self.timestep, len(self._world.deleted)
        if not (self.paused or self._interrupted):
            timestep.owe(seconds)
        while timestep.due and not (self.paused or self._errors or self._interrupted) and self.is_current():
            # esper applies deferred deletions once a frame, which would make ticks depend on frames. The game's
            # later processors may count on that delay, so we hurry it only when a tick has deleted something.
            if len(self._world.deleted) > deleted_before:
                esper.clear_dead_entities()
                deleted_before = 0
            self._tick(timestep.take())

    def _tick(self, dt: float) -> None:
        self.time += dt
        self._hooks.before_tick()
        for entry in self.schedule.each_tick[:]:
            if entry.kind is self.schedule.impacts_known_before and entry.built_in:
                self._announce_impacts()
            if entry.system is not None and (seconds := self._seconds_due(entry.system, dt)):
                self._call(entry.system, entry.system.process, seconds)
            if self._interrupted:
                return
        if self.is_current():
            self._hooks.after_tick()
        if not self._errors:
            self._deliver()

    def _seconds_due(self, system: esper.Processor, dt: float) -> float:
        """The `dt` to give a system in this tick, or 0 if it waits. It goes by the clock, so nothing is saved."""
        if not (isinstance(system, System) and system.run_every):
            return dt
        try:
            asked = NOT_NEGATIVE.accept(f"{type(system).__name__}.run_every", system.run_every)
        except (TypeError, ValueError) as error:
            self._errors.append(error)  # it waits, as an error in `process` does
            return 0.0
        if not (period := self.timestep.in_whole_ticks(asked)):
            return dt
        return period * (int(self.time / period + 1e-6) - int((self.time - dt) / period + 1e-6))

    def _announce_impacts(self) -> None:
        for system in self.schedule.impact_listeners():
            self._call(system, system.on_impacts)

    def _present(self, seconds: float) -> None:
        """A game may end on a crash by raising or by switching world. Its sound is still sent out."""
        if self.closed:
            return
        if self._world.is_current:
            self._run_each_frame(self.schedule.each_frame, seconds)
        elif self._world.name in esper.list_worlds():
            with switched_to(self._world.name):
                self._tables.drop_deleted()
                self._run_each_frame([each for each in self.schedule.each_frame if each.built_in], seconds)

    def _run_each_frame(self, entries: list[ScheduleEntry], seconds: float) -> None:
        for entry in entries[:]:
            if entry.system is not None:
                self._call(entry.system, entry.system.process, seconds)
        if self.is_current():
            try:
                began = perf_counter()
                self._hooks.end_frame(seconds, self.paused, self._frame_scale)
                self._add_timing("Mixer", began)
            except Exception as error:
                self._errors.append(error)

    def _call(self, system: esper.Processor, method: Callable[..., object], *args: float) -> None:
        """An exception waits until the other systems have run, or the tick's crashes would be lost."""
        if not self.is_current():
            return
        tables, deleted, name = self._tables, self._world.deleted, type(system).__name__
        epoch, deletions, began = tables.epoch.count, len(deleted), perf_counter()
        tables.trusted = trusted = getattr(system, "tables_only", False)
        try:
            method(*args)
            self._add_timing(name, began)
            if not trusted or epoch != tables.epoch.count:
                self._after_game_code()
            elif deletions != len(deleted):
                self._after_game_code(fields_may_differ=False)
        except Exception as error:
            self._errors.append(error)
            tables.invalidate()
        finally:
            tables.trusted = False

    def _deliver(self) -> None:
        try:
            if self._events.deliver(lambda: self.is_current() and not self._interrupted):
                self._after_game_code()
        except Exception as error:
            self._errors.append(error)
            self._tables.invalidate()

    def _add_timing(self, name: str, began: float) -> None:
        self.timings[name] = self.timings.get(name, 0.0) + perf_counter() - began

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._events.clear()
            self._hooks.stop_sound()
            if not self.in_frame:  # or a system that is under way would lose its bodies
                self._release()

    def _release(self) -> None:
        self._hooks.leave_space()
        self._tables.close()


class FrameProcessor(esper.Processor):
    """The one processor that we add to esper. Only esper holds it, so it dies with its world."""

    def __init__(self, loop: FrameLoop) -> None:
        self.loop = loop

    def process(self, *args: Any, **kwargs: Any) -> None:
        self.loop.frame(args, kwargs)
