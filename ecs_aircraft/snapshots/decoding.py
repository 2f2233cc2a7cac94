"""Turns a document back into a recorded world. A document may come from anyone, so all of it is checked."""

from collections.abc import Collection, Iterator, Sized
from contextlib import contextmanager
from typing import Any

import pymunk

from ..components.body import POINT
from ..core.esper_world import RESERVED_IDS
from ..core.event_queue import Event
from ..physics.state import PhysicsState
from ..validation import FINITE, NOT_NEGATIVE, POSITIVE, Instance, Range, is_ours
from .errors import SnapshotError
from .file import Document
from .fingerprints import Fingerprints
from .graph import Group, Layouts
from .layouts import flatten, ignored_fields, unpack_random_state
from .objects import ObjectBuilder
from .pairing import fingerprints_after_loading, pair_entities, pair_objects
from .pymunk_state import UpToInfinity
from .renaming import Renamed, Renamer
from .space_state import SETTINGS, Members, SpaceState
from .stored_names import MIGRATIONS, VERSION
from .type_names import TypeNames
from .world_state import Snapshots, WorldState

_ENTITY_IDS = Range(1, 2**31 - 1)
# Rounding can leave it a little below 0.
_OWED = Range(-1e-5)
_SETTING_RULES: dict[str, Any] = {
    "gravity": POINT,
    "iterations": Range(1, 10_000),
    "sleep_time_threshold": UpToInfinity(),
    "collision_slop": FINITE,
}


class SavedWorld:
    """A document that has passed every check, by being built once into trial objects."""

    def __init__(
        self,
        document: Document,
        types: TypeNames,
        source: str,
        version: int = VERSION,
        renamed: Renamed | None = None,
    ) -> None:
        """`document` is in this `version` of the format. `self.document` has today's format and names."""
        self._types, self._source = types, source
        with self._explained():
            migrations = [names for since, names in sorted(MIGRATIONS.items()) if since > version]
            for names in filter(None, [*migrations, renamed]):
                document = Renamer(names, types).document(document)
            self.document = document
            self._trial = ObjectBuilder(document, types, Layouts({}), {}, trial=True)
            self._trial_state = _read_world(document, self._trial, {})
        self.time = self._trial_state.time

    def restore(self, snapshots: Snapshots) -> None:
        """Restore it, writing into the objects that the game already holds wherever they match the file's."""
        before, saved = snapshots.take(), self._trial_state
        with self._explained():
            _check_fits(saved, before, snapshots.system_names())
            live_ids = pair_entities(saved, before)
            pairs = pair_objects(saved, before, live_ids)
            existing = {
                index: pairs[id(each)] for index, each in self._trial.built.items() if id(each) in pairs
            }
            builder = ObjectBuilder(self.document, self._types, snapshots.layouts, existing)
            live = {entity: before.entities[live_id] for entity, live_id in live_ids.items()}
            state = _read_world(self.document, builder, live)
            state.fingerprints = fingerprints_after_loading(saved, before, live_ids)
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


def _check_fits(saved: WorldState, live: WorldState, systems: Collection[str]) -> None:
    if saved.units_per_meter != live.units_per_meter:
        raise ValueError(
            f"it was saved with units_per_meter={saved.units_per_meter:g}, not {live.units_per_meter:g}"
        )
    for name, state in saved.systems.items():
        if name not in systems and not (isinstance(state, Sized) and len(state) == 0):
            kind = name.rstrip("+")
            raise ValueError(
                f"it has the state of a {kind}, which is not running. Add that system before you restore, or "
                f'pass renamed={{"{kind}": "NewName"}} to Snapshot.load, or renamed={{"{kind}": None}} to drop it'
            )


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
    if any(next_entity <= entity < RESERVED_IDS for entity in entities | departed):
        raise ValueError("it has an entity whose id is yet to be given out")
    for state in document["random"].values():
        builder.check_random(unpack_random_state(state))
    events = [
        (Instance(Event).accept("An event", event), also) for event, also in builder.value(document["events"])
    ]
    systems = {name: builder.value(each) for name, each in document["systems"].items()}
    physics_state = Instance(PhysicsState).accept("physics", builder.value(document["physics"]))
    NOT_NEGATIVE.accept("physics.stepped", physics_state.stepped)
    return WorldState(
        NOT_NEGATIVE.accept("time", document["time"]),
        _OWED.accept("owed", document["owed"]),
        POSITIVE.accept("units_per_meter", document["units_per_meter"]),
        next_entity,
        entities,
        document["random"],
        events,
        systems,
        physics_state,
        _read_space(document["space"], builder),
        builder.graph,
        departed,
        _read_fingerprints(document),
    )


def _read_fingerprints(document: Document) -> Fingerprints:
    by_entity = dict(document.get("fingerprints", ()))
    for entity, fingerprint in by_entity.items():
        _entity_id(entity)
        if not all(key and isinstance(value, str | float) for key, value in fingerprint.items()):
            raise ValueError(f"the fingerprint of entity {entity} is damaged")
    return Fingerprints(by_entity, Instance(int).accept("start_up", document.get("start_up", 0)))


def _entity_id(value: Any) -> int:
    return int(_ENTITY_IDS.accept("An entity's id", Instance(int).accept("An entity's id", value)))


def _read_entity(
    entity: int, saved: dict[str, Any], builder: ObjectBuilder, live: dict[type, Any]
) -> dict[type, Any]:
    """Returns `live`, which the restore will fill. It keeps the components that snapshots ignore."""
    try:
        components = {builder.types[name]: builder.value(each) for name, each in saved.items()}
        for kind, component in components.items():
            if is_ours(kind):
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
    solver_mode = saved.get("solver_mode")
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
    mass_from_shapes = {state.body for state in physical.shapes.values() if state.mass}
    for body in bodies:
        if (state := physical.bodies[body]).body_type == pymunk.Body.DYNAMIC and body not in mass_from_shapes:
            POSITIVE.accept("Body.mass", state.mass)
            POSITIVE.accept("Body.moment", min(state.moment, 1))
    return SpaceState(
        static_body,
        settings,
        solver_mode and pymunk.SolverMode[solver_mode],
        NOT_NEGATIVE.accept("last_step", saved["last_step"]),
        Members(bodies, shapes, joints),
        list(asleep),
        physical.bodies,
        physical.shapes,
        physical.joints,
        [*physical.bodies, *physical.shapes, *physical.joints],
    )
