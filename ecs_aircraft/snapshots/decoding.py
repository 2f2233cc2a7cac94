"""Turns a document back into a recorded world. A document may come from anyone, so all of it is checked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pymunk

from ..core.event_queue import Event
from ..physics.carry_over import CarryOver
from ..validation import FINITE, NOT_NEGATIVE, POSITIVE, Instance, Range
from .errors import SnapshotError
from .file import Document
from .graph import Group, Layouts
from .layouts import flatten, ignored_fields, unpack_random_state
from .objects import ObjectBuilder
from .pairing import pair_objects
from .pymunk_state import VECTOR, UpToInfinity
from .space_state import SETTINGS, Members, SpaceState
from .type_names import TypeNames
from .world_state import Snapshots, WorldState

_ENTITY_IDS = Range(1, 2**31 - 1)
_SETTING_RULES: dict[str, Any] = {
    "gravity": VECTOR,
    "iterations": Range(1, 10_000),
    "sleep_time_threshold": UpToInfinity(),
    "collision_slop": FINITE,
}


class SavedWorld:
    """A document that is known to be sound."""

    def __init__(self, document: Document, types: TypeNames, source: str) -> None:
        self.document, self._types, self._source = document, types, source
        with self._explained():
            self._trial = ObjectBuilder(document["objects"], types, Layouts({}), {}, trial=True)
            self._trial_state = _read_world(document, self._trial, {})
        self.time = self._trial_state.time

    def restore(self, snapshots: Snapshots) -> None:
        """Into the objects that the game already holds, wherever the file has their like."""
        before, saved = snapshots.take(), self._trial_state
        with self._explained():
            if saved.units_per_meter != before.units_per_meter:
                raise ValueError(
                    f"it was saved with units_per_meter={saved.units_per_meter:g}, not {before.units_per_meter:g}"
                )
            pairs = pair_objects(saved, before)
            existing = {
                index: pairs[id(each)] for index, each in self._trial.built.items() if id(each) in pairs
            }
            builder = ObjectBuilder(self.document["objects"], self._types, snapshots.layouts, existing)
            state = _read_world(self.document, builder, before.entities)
            try:
                snapshots.restore(state)
            except Exception:
                snapshots.restore(before)
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise SnapshotError(f"{self._source}: {error}") from error
        except RecursionError:
            raise SnapshotError(f"{self._source}: its objects are nested too deeply") from None
        except (LookupError, AttributeError, ArithmeticError, AssertionError) as error:
            raise SnapshotError(f"{self._source}: it is damaged ({error!r})") from error


def _read_world(document: Document, builder: ObjectBuilder, live: dict[int, dict[type, Any]]) -> WorldState:
    next_entity = _entity_id(document["next_entity"])
    entities = {
        _entity_id(entity): _read_entity(entity, components, builder, live.get(entity, {}))
        for entity, components in document["entities"]
    }
    departed = {
        _entity_id(entity): _read_entity(entity, components, builder, {})
        for entity, components in document.get("departed", ())
    }
    if entities.keys() & departed.keys():
        raise ValueError("it has an entity that is both deleted and not")
    if max(entities | departed, default=0) >= next_entity:
        raise ValueError("it has an entity whose id is yet to be given out")
    for state in document["random"].values():
        builder.check_random(unpack_random_state(state))
    events = [
        (Instance(Event).accept("An event", event), also) for event, also in builder.value(document["events"])
    ]
    systems = {name: builder.value(each) for name, each in document["systems"].items()}
    carry_over = Instance(CarryOver).accept("physics", builder.value(document["physics"]))
    return WorldState(
        NOT_NEGATIVE.accept("time", document["time"]),
        FINITE.accept("owed", document["owed"]),
        POSITIVE.accept("units_per_meter", document["units_per_meter"]),
        next_entity,
        entities,
        document["random"],
        events,
        systems,
        carry_over,
        _read_space(document["space"], builder),
        builder.graph,
        departed,
    )


def _entity_id(value: Any) -> int:
    return int(_ENTITY_IDS.accept("An entity's id", Instance(int).accept("An entity's id", value)))


def _read_entity(
    entity: int, saved: dict[str, Any], builder: ObjectBuilder, live: dict[type, Any]
) -> dict[type, Any]:
    """Returns `live`, which the restore will fill. It keeps the components that snapshots ignore."""
    try:
        components = {builder.types[name]: builder.value(each) for name, each in saved.items()}
        for kind, component in components.items():
            if kind.__module__.startswith("ecs_aircraft."):
                Instance(kind).accept("A component", component)
    except (ValueError, TypeError) as error:
        raise ValueError(f"entity {entity}: {error}") from error
    layouts = builder.graph.layouts
    components |= {
        kind: each for kind, each in live.items() if ignored_fields(type(each), layouts.ignored) is None
    }
    if layout := layouts[dict]:
        builder.graph.groups.append(Group(layout, [live], [flatten(components)]))
    return live


def _read_space(saved: dict[str, Any], builder: ObjectBuilder) -> SpaceState:
    static_body, members, asleep = (
        builder.value(saved[name]) for name in ("static_body", "members", "asleep")
    )
    settings = {
        name: _SETTING_RULES.get(name, NOT_NEGATIVE).accept(
            f"space.{name}", builder.value(saved["settings"][name])
        )
        for name in SETTINGS
    }
    physical = builder.physical
    bodies, shapes, joints = (
        [each for each in members if each in states]
        for states in (physical.bodies, physical.shapes, physical.joints)
    )
    inside = {static_body, *bodies}
    if (
        len({static_body, *bodies, *shapes, *joints}) != len(members) + 1
        or physical.bodies[static_body].body_type != pymunk.Body.STATIC
        or not inside.issuperset([*asleep, *(physical.shapes[shape].body for shape in shapes)])
        or any(physical.bodies[body].body_type != pymunk.Body.DYNAMIC for body in asleep)
        or (asleep and settings["sleep_time_threshold"] == float("inf"))
    ):
        raise ValueError("its space does not hold together")
    massive = {state.body for state in physical.shapes.values() if state.mass}
    for body in bodies:
        if (state := physical.bodies[body]).body_type == pymunk.Body.DYNAMIC and body not in massive:
            POSITIVE.accept("Body.mass", state.mass)
            POSITIVE.accept("Body.moment", min(state.moment, 1))
    return SpaceState(
        static_body,
        settings,
        NOT_NEGATIVE.accept("last_step", saved["last_step"]),
        Members(bodies, shapes, joints),
        list(asleep),
        physical.bodies,
        physical.shapes,
        physical.joints,
        [*physical.bodies, *physical.shapes, *physical.joints],
    )
