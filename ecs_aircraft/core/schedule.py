"""The running systems, in order, and the places of those that have been removed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import esper

from .system import System

SystemType = type[esper.Processor]


@dataclass(slots=True, eq=False)
class ScheduleEntry:
    """A place in the order. A built-in system's place outlives the system, so others can be put beside it."""

    kind: SystemType
    system: esper.Processor | None
    built_in: bool = False
    after: SystemType | None = None

    def is_for(self, kind: SystemType) -> bool:
        return kind is self.kind or kind is type(self.system)

    def disable(self) -> None:
        system, self.system = self.system, None
        if isinstance(system, System):
            system.stop()


class Schedule:
    def __init__(self) -> None:
        self.each_tick: list[ScheduleEntry] = []
        self.each_frame: list[ScheduleEntry] = []
        self.impacts_known_before: SystemType = System
        """`System.on_impacts` is called just before this system's place."""
        self.default_place: SystemType = System
        """A game's system goes just before this one, unless it says otherwise."""
        self.ever_added: set[type] = set()
        """The classes of the systems that `add` has been given, with their bases."""

    def set_built_ins(self, each_tick: Sequence[System], each_frame: Sequence[System]) -> None:
        self.each_tick[:] = [ScheduleEntry(type(system), system, built_in=True) for system in each_tick]
        self.each_frame[:] = [ScheduleEntry(type(system), system, built_in=True) for system in each_frame]

    @property
    def entries(self) -> list[ScheduleEntry]:
        return self.each_tick + self.each_frame

    def systems_by_name(self) -> dict[str, System]:
        """The running `System`s. A replacement goes by the name of what it replaced, and a second has a "+"."""
        named: dict[str, System] = {}
        for entry in self.entries:
            if isinstance(entry.system, System):
                name = entry.kind.__name__
                while name in named:
                    name += "+"
                named[name] = entry.system
        return named

    def impact_listeners(self) -> list[System]:
        """The systems that have an `on_impacts` of their own."""
        return [
            entry.system
            for entry in self.entries
            if isinstance(entry.system, System) and type(entry.system).on_impacts is not System.on_impacts
        ]

    def is_running(self, kind: SystemType) -> bool:
        return any(entry.kind is kind and entry.system is not None for entry in self.each_tick)

    def get(self, kind: SystemType) -> esper.Processor:
        system = self._running(kind, "fetched")[0].system
        assert system is not None
        return system

    def add(self, system: esper.Processor, before: SystemType | None, after: SystemType | None) -> None:
        self._check_new(system, "add_system")
        if before and after:
            raise ValueError("add_system takes `before` or `after`, not both")
        self.ever_added.update(type(system).__mro__)
        usual = next((each for each in self.entries if each.built_in and isinstance(system, each.kind)), None)
        if usual and not (before or after):
            if usual.system is not None:
                name = usual.kind.__name__
                raise ValueError(f"{name} is running already; use sim.replace_system({name}, system)")
            usual.system = system
            return
        entries, index = self._find(after or before or self.default_place)
        if after:  # behind those already put there, so that systems run in the order added
            index += 1
            while index < len(entries) and entries[index].after is after:
                index += 1
        entries.insert(index, ScheduleEntry(type(system), system, after=after))

    def replace(self, kind: SystemType, system: esper.Processor) -> None:
        self._check_new(system, "replace_system")
        entries, index = self._find(kind)
        entries[index].disable()
        entries[index].system = system

    def remove(self, kind: SystemType) -> None:
        for entry in self._running(kind, "removed"):
            entry.disable()
        for entries in (self.each_tick, self.each_frame):
            entries[:] = [entry for entry in entries if entry.built_in or entry.system is not None]

    def keep_only(self, kinds: Collection[SystemType]) -> None:
        for kind in kinds:
            self._find(kind)
        for entry in self.entries:
            if not any(map(entry.is_for, kinds)):
                entry.disable()

    def _check_new(self, system: esper.Processor, method: str) -> None:
        if isinstance(system, type) or not callable(getattr(system, "process", None)):
            raise TypeError(f"{method} takes an instance of an esper.Processor, got {system!r}")
        if any(entry.system is system for entry in self.entries):
            raise ValueError(f"This {type(system).__name__} has been added already")

    def _running(self, kind: SystemType, purpose: str) -> list[ScheduleEntry]:
        found = [entry for entry in self.entries if entry.is_for(kind) and entry.system is not None]
        if not found:
            raise ValueError(f"{_name(kind)} is not running, so it cannot be {purpose}")
        return found

    def _find(self, kind: SystemType) -> tuple[list[ScheduleEntry], int]:
        places = [
            (entries, index)
            for entries in (self.each_tick, self.each_frame)
            for index, entry in enumerate(entries)
            if entry.is_for(kind)
        ]
        if not places:
            known = ", ".join(entry.kind.__name__ for entry in self.entries)
            raise ValueError(f"{_name(kind)} is not one of the systems, which are: {known}")
        return min(places, key=lambda place: place[0][place[1]].system is None)  # a running one first


def _name(kind: object) -> str:
    return getattr(kind, "__name__", repr(kind))
