"""The order of the systems, and why."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from random import Random
from time import perf_counter

import esper

from .audio import Mixer
from .dispatch import EventQueue
from .lives import Lives
from .mounts import Mounts
from .physics.world import Physics
from .struck import Struck
from .systems import (
    AutopilotSystem,
    BoundarySystem,
    CollisionRoutingSystem,
    CrashAudioSystem,
    DamageSystem,
    EngineAudioSystem,
    EngineSystem,
    FlightSystem,
    PhysicsSystem,
    WindAudioSystem,
)
from .tables import Tables

SystemType = type[esper.Processor]


@dataclass(slots=True, eq=False)
class Place:
    """A system's place in the order. One that has been removed keeps it, to add others before or after."""

    kind: SystemType
    run: Callable[[float], object] | None
    ours: bool = True
    """False for the game's own, which may change anything."""
    extra: bool = False
    """A second place of a system whose own is elsewhere."""
    after: SystemType | None = None
    stop: Callable[[], object] | None = None
    """Silences a system's loops when it is taken out."""

    def vacate(self) -> None:
        self.run = None
        if self.stop:
            self.stop()


def _place(system: esper.Processor) -> Place:
    return Place(type(system), system.process, stop=getattr(system, "stop", None))


class Schedule:
    def __init__(
        self,
        tables: Tables,
        physics: Physics,
        mounts: Mounts,
        lives: Lives,
        events: EventQueue,
        mixer: Mixer,
        seed: int | None,
    ) -> None:
        # A stream of its own each, so that what is heard in a frame never changes what happens in a tick.
        seeds = Random(seed)
        gusts, crashes = Random(seeds.random()), Random(seeds.random())
        struck = Struck(tables)
        crash_audio = CrashAudioSystem(tables, struck, mixer, crashes)
        self.each_tick = [
            # First, so that its Controls act in the same tick.
            _place(AutopilotSystem(tables, physics.bodies)),
            # Follows the throttle; flight takes its power from the RPM.
            _place(EngineSystem(tables, mounts, events)),
            # Changes velocities before the step that they are for.
            _place(FlightSystem(tables, physics, mounts, gusts)),
            _place(PhysicsSystem(physics)),
            # Straight after the step, so that all that follow see the same impacts.
            _place(CollisionRoutingSystem(struck, physics.contacts, events)),
            # A frame may hold several ticks, and a respawn clears the impacts, so sound notes them here.
            Place(CrashAudioSystem, crash_audio.note, extra=True),
            _place(DamageSystem(struck, lives)),
            # Last, so that it sees where an automatic respawn has put the aircraft.
            _place(BoundarySystem(tables, physics, events)),
        ]
        # After the ticks and their events, so that what is heard is what the handlers left.
        self.each_frame = [
            _place(EngineAudioSystem(tables, physics.bodies, mounts, mixer)),
            _place(crash_audio),
            _place(WindAudioSystem(tables, physics.bodies, mixer)),
        ]
        self.timings: dict[str, float] = {}

    @property
    def _places(self) -> list[Place]:
        return self.each_tick + self.each_frame

    def keep_only(self, kinds: Collection[SystemType]) -> None:
        for kind in kinds:
            self._find(kind)
        for place in self._places:
            if place.kind not in kinds:
                place.vacate()

    def add(self, system: esper.Processor, before: SystemType | None, after: SystemType | None) -> None:
        if isinstance(system, type) or not callable(getattr(system, "process", None)):
            raise TypeError(f"add_system takes an instance of an esper.Processor, got {system!r}")
        if before and after:
            raise ValueError("add_system takes `before` or `after`, not both")
        if any(place.run == system.process for place in self._places):
            raise ValueError(f"This {type(system).__name__} has been added already")
        places, index = self._find(after or before or PhysicsSystem)
        if after:  # behind those already put there, so that systems run in the order added
            index += 1
            while index < len(places) and places[index].after is after:
                index += 1
        places.insert(index, Place(type(system), system.process, ours=False, after=after))

    def remove(self, kind: SystemType) -> None:
        found = [place for place in self._places if place.kind is kind and place.run]
        if not found:
            raise ValueError(f"{_name(kind)} is not running, so it cannot be removed")
        for place in found:
            place.vacate()
        for places in (self.each_tick, self.each_frame):
            places[:] = [place for place in places if place.ours or place.run]

    def _find(self, kind: SystemType) -> tuple[list[Place], int]:
        for places in (self.each_tick, self.each_frame):
            for index, place in enumerate(places):
                if place.kind is kind and not place.extra:
                    return places, index
        known = ", ".join(place.kind.__name__ for place in self._places if not place.extra)
        raise ValueError(f"{_name(kind)} is not one of the systems, which are: {known}")

    def timed(self, name: str, run: Callable[[float], object], dt: float) -> None:
        began = perf_counter()
        run(dt)
        self.timings[name] = self.timings.get(name, 0.0) + perf_counter() - began


def _name(kind: object) -> str:
    return getattr(kind, "__name__", repr(kind))
