"""Records a whole simulation in memory, and restores it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any
from weakref import WeakSet

import esper

from ..core.event_queue import Event
from ..core.requirements import waive_requirements
from ..physics.state import PhysicsState, read_physics_state, write_physics_state
from ..runtime import Runtime
from .errors import SnapshotError
from .fingerprints import Fingerprints, FingerprintTracker
from .graph import Graph, Layouts
from .layouts import random_state, unpack_random_state
from .space_state import SpaceRecorder, SpaceState


@dataclass(eq=False)
class WorldState:
    """A simulation at one moment. It refers to the live objects, and `graph` and `space` have their contents then."""

    time: float
    owed: float
    units_per_meter: float
    next_entity: int
    entities: dict[int, dict[type, Any]]
    random: dict[str, Sequence[Any]]
    events: list[tuple[Event, int | None]]
    systems: dict[str, object]
    physics_state: PhysicsState
    space: SpaceState
    graph: Graph
    departed: dict[int, dict[type, Any]]
    """Deleted entities whose components the handlers of `events` may still read, such as a projectile that has hit."""
    fingerprints: Fingerprints


class Snapshots:
    """Takes and restores the states of one simulation."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._physics, self._stepper = runtime, runtime.physics, runtime.stepper
        self._space = SpaceRecorder(self._physics.space)
        self.layouts = Layouts({})
        self._taken: WeakSet[WorldState] = WeakSet()
        self._departed: dict[int, dict[type, Any]] = {}
        """The `departed` entities of the last restore whose events have yet to be delivered."""
        self._fingerprints = FingerprintTracker(runtime.world)
        runtime.events.may_return = self._is_in_a_snapshot
        runtime.before_frame.append(lambda: self._fingerprints.update(self.layouts.ignored))

    def system_names(self) -> Collection[str]:
        return self._runtime.loop.schedule.systems_by_name()

    def _is_in_a_snapshot(self, entity: int, components: object) -> bool:
        return any(state.entities.get(entity) is components for state in self._taken)

    def ignore(self, kind: type, names: Sequence[str]) -> None:
        if is_dataclass(kind) and (unknown := set(names) - {field.name for field in fields(kind)}):
            raise ValueError(f"{kind.__name__} has no field {min(unknown)!r}")
        before = self.layouts.ignored.get(kind, frozenset())
        after = before.union(names) if names and before is not None else None
        self.layouts = Layouts({**self.layouts.ignored, kind: after})

    def _refuse_in_step(self, method: str) -> None:
        if self._stepper.in_callback:
            raise RuntimeError(
                f"sim.{method} cannot be called inside a pymunk callback; call it after the step"
            )

    def take(self) -> WorldState:
        self._refuse_in_step("snapshot")
        runtime, world = self._runtime, self._runtime.world
        entities = dict(world.entities)
        deleted = self._departed | {each: entities.pop(each) for each in world.deleted if each in entities}
        physics_state, leaving = read_physics_state(self._stepper)
        events = runtime.events.undelivered()
        departed = {
            event.entity: deleted[event.entity]
            for event, _ in events
            if event.outlives_entity and event.entity in deleted
        }
        systems = {
            name: state
            for name, system in runtime.loop.schedule.systems_by_name().items()
            if (state := system.snapshot_state()) is not None
        }
        graph, seen = Graph(self.layouts), set[int]()
        held = graph.record([*entities.values(), *departed.values(), events, systems, physics_state], seen)
        space, recorded = self._space.record(held, leaving), set[int]()
        # The game's attributes on bodies and shapes may refer to more bodies and shapes.
        while marked := [item for item in space.with_attributes if id(item) not in recorded]:
            recorded.update(map(id, marked))
            more = graph.record([value for item in marked for value in graph.add([item])], seen)
            if more:
                space = self._space.record(held := held + more, leaving)
        state = WorldState(
            runtime.loop.time,
            runtime.loop.timestep.owed,
            self._physics.units_per_meter,
            world.next_id(),
            entities,
            {name: random_state(stream) for name, stream in runtime.random.by_name.items()},
            events,
            systems,
            physics_state,
            space,
            graph,
            departed,
            self._fingerprints.update(self.layouts.ignored),
        )
        self._taken.add(state)
        return state

    def restore(self, state: WorldState) -> None:
        self._refuse_in_step("restore")
        runtime, physics = self._runtime, self._physics
        if state.space.static_body is not physics.space.static_body:
            raise SnapshotError(
                "This snapshot is of another simulation's space; save it, and restore what you load"
            )
        physics.before_space_restore()
        marked, shapes_changed, first_shape_number = self._space.restore(state.space)
        physics.after_space_restore(first_shape_number, shapes_changed)
        for item in set(marked).difference(state.space.with_attributes):
            if (layout := state.graph.layouts[type(item)]) and layout.write:
                layout.write(item, ())
        state.graph.restore()
        runtime.world.replace_entities(state.entities, state.next_entity)
        self._fingerprints.restore(state.fingerprints)
        runtime.tables.after_restore()
        waive_requirements(runtime.tables)
        write_physics_state(self._stepper, state.physics_state)
        runtime.lifecycle.after_restore()
        runtime.loop.set_time(state.time, state.owed)
        runtime.random.set_states({name: unpack_random_state(each) for name, each in state.random.items()})
        runtime.events.drop_undelivered()
        self._departed = dict(state.departed)
        for event, also in state.events:
            if event.entity in state.departed:
                runtime.events.post(event, [self._bring_back], also)
            elif event.outlives_entity or event.entity in state.entities:
                runtime.lifecycle.post(event, also)
        for name, system in runtime.loop.schedule.systems_by_name().items():
            system.on_restore(state.systems.get(name))
        runtime.sync()

    def _bring_back(self, event: Event) -> None:
        """Put an event's entity back, marked as deleted. If `restore` did so, esper would clear it too soon."""
        if (components := self._departed.pop(event.entity, None)) is not None:
            self._runtime.world.entities[event.entity] = {}
            for kind, component in components.items():
                esper.add_component(event.entity, component, type_alias=kind)
            esper.delete_entity(event.entity)
