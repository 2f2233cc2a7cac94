"""`install`, and the handle that it returns."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import esper
import pymunk

from . import spawning
from .audio import Mixer, Output, Voice
from .audio.clip import ClipLike
from .clock import FixedTicks
from .components import Engine, Pose, RigidBody
from .components.damage import checked_pose
from .components.rules import FINITE, NOT_NEGATIVE, POSITIVE, Instance
from .events import Event
from .lives import aircraft, pose_of
from .mistakes import find_mistakes
from .physics.bodies import is_locked
from .presets import Preset
from .runner import AircraftProcessor, Runner
from .schedule import SystemType

E = TypeVar("E", bound=Event)


def install(
    space: pymunk.Space | None = None,
    *,
    step: bool | None = None,
    units_per_meter: float = 1.0,
    tick_rate: float = 60,
    audio: Output | None = None,
    seed: int | None = None,
    systems: Iterable[SystemType] | None = None,
    priority: int = 0,
) -> Simulation:
    """Add the aircraft systems to the current esper world.

    With no `space` we make one and step it; the game keeps stepping its own, unless `step` is true.
    `audio` is pygame.mixer by default, or `Recorder()` or `Silent()`. `systems` are those to run, all by
    default. `priority` is that of the one processor that esper is given.
    """
    Instance(pymunk.Space, optional=True).accept("space", space)
    POSITIVE.accept("units_per_meter", units_per_meter)
    POSITIVE.accept("tick_rate", tick_rate)
    FINITE.accept("priority", priority)
    if space is not None and is_locked(space):
        raise RuntimeError("install cannot be called inside a pymunk callback; call it after the step")
    existing = esper.get_processor(AircraftProcessor)
    if isinstance(existing, AircraftProcessor) and not existing.runner.closed:
        raise RuntimeError(
            f"ecs_aircraft is already installed in the esper world {esper.current_world!r}; "
            "use that simulation, or close it first"
        )
    ticks = FixedTicks(tick_rate) if step or (step is None and space is None) else None
    mixer = Mixer(audio, units_per_meter=units_per_meter)
    runner = Runner(space or pymunk.Space(), ticks, units_per_meter, mixer, seed)
    try:
        if systems is not None:
            runner.schedule.keep_only(list(systems))
    except Exception:
        runner.close()
        raise
    processor = AircraftProcessor(runner)
    # A world that is deleted must leave no body in the game's space, and no sound.
    weakref.finalize(processor, runner.close).atexit = False
    esper.remove_processor(AircraftProcessor)
    esper.add_processor(processor, priority)
    return Simulation(runner)


class Simulation:
    """The aircraft of one esper world. Its methods act on that world, whichever is current."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._world_name = esper.current_world

    @property
    def space(self) -> pymunk.Space:
        return self._runner.physics.space

    @property
    def units_per_meter(self) -> float:
        return self._runner.physics.bodies.units_per_meter

    @property
    def mixer(self) -> Mixer:
        return self._runner.mixer

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return self._runner.time

    @property
    def timings(self) -> Mapping[str, float]:
        """The seconds that each system took in the last frame."""
        return self._runner.schedule.timings

    @property
    def paused(self) -> bool:
        """Set it to stop ticks and looping sounds. A crash sound still plays out."""
        return self._runner.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._runner.paused = paused

    @contextmanager
    def world(self) -> Iterator[None]:
        """Make this simulation's esper world the current one for a while."""
        if self._runner.closed or self._world_name not in esper.list_worlds():
            raise RuntimeError(
                f"This simulation is closed, or its esper world {self._world_name!r} was deleted"
            )
        previous = esper.current_world
        if previous == self._world_name:
            yield
            return
        esper.switch_world(self._world_name)
        try:
            yield
        finally:
            esper.switch_world(previous)

    def on(
        self, kind: type[E], handler: Callable[[E], object], entity: int | None = None
    ) -> Callable[[], None]:
        """Call `handler` with each such event, or with those of one entity. Returns what unsubscribes it."""
        if not (isinstance(kind, type) and issubclass(kind, Event) and callable(handler)):
            raise TypeError(f"sim.on takes an event class and a function, got {kind!r} and {handler!r}")
        with self.world():
            if entity is not None and not esper.entity_exists(entity):
                raise ValueError(f"Entity {entity!r} does not exist, so it has no events")
            return self._runner.events.subscribe(kind, handler, entity)

    def spawn(
        self,
        preset: Preset,
        position: tuple[float, float],
        angle: float = 0.0,
        *,
        height: float = 0.0,
        speed: float = 0.0,
        running: bool = False,
    ) -> int:
        """Create a whole aircraft, sounds included, and return its entity."""
        Instance(Preset).accept("preset", preset)
        pose = checked_pose("spawn", position, angle, height)
        with self.world():
            return spawning.spawn(
                preset, pose, NOT_NEGATIVE.accept("speed", speed), running, self.units_per_meter
            )

    def respawn(self, entity: int) -> None:
        """Repose an aircraft to its spawn pose."""
        self._repose(entity, lambda: self._runner.lives.respawn(entity))

    def repose(
        self,
        entity: int,
        position: tuple[float, float],
        angle: float = 0.0,
        height: float = 0.0,
        speed: float = 0.0,
    ) -> None:
        """Put an aircraft somewhere, undamaged, moving along its nose at `speed` m/s."""
        pose, speed = checked_pose("repose", position, angle, height), NOT_NEGATIVE.accept("speed", speed)
        self._repose(entity, lambda: self._runner.lives.repose(entity, pose, speed))

    def _repose(self, entity: int, repose: Callable[[], None]) -> None:
        def when_unlocked() -> None:
            with self.world():
                if esper.entity_exists(entity):
                    repose()
                    if not self._runner.in_frame and not self._runner.ticks:
                        self._runner.physics.prepare()

        with self.world():
            aircraft(entity)
            self._runner.physics.when_unlocked(when_unlocked)

    def engines(self, entity: int) -> list[Engine]:
        """An aircraft's engines: its own, then those mounted on it, in the order that they were created."""
        with self.world():
            self._runner.tables.touch()
            carriers = filter(esper.entity_exists, self._runner.mounts.carried_by(entity))
            return [engine for carrier in carriers if (engine := esper.try_component(carrier, Engine))]

    def drawn_pose(self, entity: int) -> Pose:
        """Where to draw a body: between its last two ticks, so that it moves smoothly at any frame rate."""
        with self.world():
            rigid = esper.try_component(entity, RigidBody)
            if rigid is None:
                raise ValueError(f"Entity {entity!r} has no RigidBody, so it has no pose")
            pose, ticks = pose_of(entity, rigid), self._runner.ticks
            return self._runner.trail.wound_back(entity, rigid, pose, ticks.behind) if ticks else pose

    def play(
        self,
        clip: ClipLike,
        position: tuple[float, float] | None = None,
        *,
        group: str = "Crash",
        height: float = 0.0,
        volume: float = 0.1,
        pitch: float = 1.0,
        loop: bool = False,
    ) -> Voice:
        """Play any clip or file at a place, in any group."""
        return self.mixer.play(
            clip, group=group, position=position, height=height, volume=volume, pitch=pitch, loop=loop
        )

    def add_system(
        self, processor: esper.Processor, *, before: SystemType | None = None, after: SystemType | None = None
    ) -> None:
        """Put the game's system into the order, by default just before PhysicsSystem. It gets `process(dt)`."""
        self._runner.schedule.add(processor, before, after)

    def remove_system(self, kind: SystemType) -> None:
        self._runner.schedule.remove(kind)

    def check(self) -> list[str]:
        """Likely mistakes in this world, each with its fix."""
        with self.world():
            return find_mistakes(self._runner.physics)

    def close(self) -> None:
        """Take out all that we added, and stop our sound. The entities stay."""
        runner = self._runner
        # Removing a processor while esper runs them would make it skip the game's next one. Ours is inert.
        if not runner.closed and not runner.in_frame and self._world_name in esper.list_worlds():
            with self.world():
                if runner.is_current():
                    esper.remove_processor(AircraftProcessor)
        runner.close()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
