"""Matches the objects of a loaded file to those of the running world.

A load writes into the matching objects, so the references that the game holds to them stay valid.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import pymunk

from ..components import RigidBody
from .entity_pairs import EntityPairs
from .fingerprints import Fingerprints, fingerprint
from .layouts import Ignored, RecordLayout, ignored_fields, unflatten
from .space_state import SpaceState
from .world_state import WorldState

Key = Callable[[Any], Hashable]


def pair_entities(saved: WorldState, live: WorldState) -> dict[int, int]:
    """From the id of a saved entity to that of the live one which it replaces, and whose ignored parts it gets."""
    ignored = live.graph.layouts.ignored
    with_ignored = {
        entity: part
        for entity, own in live.entities.items()
        if ignored and (part := _ignored_part(own, ignored))
    }
    if not with_ignored:
        return {entity: entity for entity in saved.entities if entity in live.entities}
    first_seen = saved.fingerprints.by_entity
    fingerprints = {
        entity: first_seen.get(entity) or fingerprint(own, ignored)
        for entity, own in _components(saved).items()
    }
    living = {entity: live.fingerprints.by_entity[entity] for entity in live.entities}
    return EntityPairs(
        saved.fingerprints._replace(by_entity=fingerprints),
        live.fingerprints._replace(by_entity=living),
        has_fingerprints=bool(first_seen),
    ).find(with_ignored)


def _ignored_part(components: dict[type, Any], ignored: Ignored) -> str | None:
    """The name of something on this entity that no file holds, and that a load would keep."""
    parts = list(components.values())
    if rigid := components.get(RigidBody):
        parts += [rigid.body, *rigid.body.shapes]
    for part in parts:
        if (fields := ignored_fields(type(part), ignored)) is None:
            return type(part).__name__
        for field in sorted(fields):
            value = getattr(part, field, None)
            if value is not None and not (type(value) in (list, dict, set) and not value):
                return f"{type(part).__name__}.{field}"
    return None


def fingerprints_after_loading(saved: WorldState, live: WorldState, live_ids: dict[int, int]) -> Fingerprints:
    """The file's fingerprints. If it has none, its entities take those of the live entities that they replace."""
    if saved.fingerprints.by_entity:
        return saved.fingerprints
    known, start_up = live.fingerprints
    ids_unchanged = all(entity == each for entity, each in live_ids.items())
    by_entity = {entity: known[each] for entity, each in live_ids.items() if each in known}
    return Fingerprints(by_entity, start_up if ids_unchanged else 0)


def _components(state: WorldState) -> dict[int, dict[type, Any]]:
    contents = state.graph.contents_by_id()
    return {entity: unflatten(contents[id(own)]) for entity, own in state.entities.items()}


def pair_objects(saved: WorldState, live: WorldState, live_ids: dict[int, int]) -> dict[int, Any]:
    """The live object for each saved one that has a match, by the saved one's `id`.

    Components pair by entity and class, bodies by their entity and outline, and joints by their bodies.
    """
    pairs: dict[int, Any] = {id(saved.space.static_body): live.space.static_body}
    saved_components, taken = _components(saved), {id(live.space.static_body)}
    for entity, live_id in live_ids.items():
        for kind, component in saved_components[entity].items():
            other = live.entities[live_id].get(kind)
            if _can_reuse(component, other, live) and id(component) not in pairs and id(other) not in taken:
                pairs[id(component)] = other
                taken.add(id(other))

    saved_rounds = _matching_rounds(saved, live_ids, pairs)
    live_rounds = _matching_rounds(live, {entity: entity for entity in live.entities}, {})
    for (saved_items, saved_key), (live_items, live_key) in zip(saved_rounds, live_rounds, strict=True):
        alike: dict[object, deque[Any]] = defaultdict(deque)
        for item in live_items:
            if id(item) not in taken:
                alike[type(item), live_key(item)].append(item)
        for item in saved_items:
            if id(item) not in pairs and (candidates := alike[type(item), saved_key(item)]):
                pairs[id(item)] = candidates.popleft()
                taken.add(id(pairs[id(item)]))
    return pairs


def _matching_rounds(
    state: WorldState, live_ids: dict[int, int], pairs: dict[int, Any]
) -> Iterator[tuple[Iterable[Any], Key]]:
    """For each round, some of a world's pymunk objects and the key to match them by.

    Keys name live entities and bodies, so that the two worlds' can be compared. `pairs` grows from round to round.
    """
    space, shapes = state.space, _shapes_by_body(state.space)
    owners = {body: live_ids.get(entity, 0) for body, entity in _owners(state).items()}
    places = _places(shapes)

    def live(body: pymunk.Body | None) -> object:
        return pairs.get(id(body), body)

    def outline(shape: pymunk.Shape) -> Hashable:
        return space.shapes[shape].points, space.shapes[shape].radius

    # Each kind goes by its outline first. What has been reshaped then goes by its entity, or its place on its body.
    yield space.bodies, lambda body: (owners.get(body), frozenset(map(outline, shapes[body])))
    yield owners, lambda body: (owners[body], *map(type, shapes[body]))
    yield space.shapes, lambda shape: (live(space.shapes[shape].body), outline(shape))
    yield space.shapes, lambda shape: (live(space.shapes[shape].body), places[shape])
    yield space.joints, lambda joint: (live(joint.a), live(joint.b))


def _can_reuse(component: object, other: object, live: WorldState) -> bool:
    """Whether a saved component can be written into `other`. A frozen one may be shared, so it never can."""
    frozen = getattr(getattr(other, "__dataclass_params__", None), "frozen", False)
    return (
        type(other) is type(component)
        and isinstance(live.graph.layouts[type(other)], RecordLayout)
        and not frozen
    )


def _owners(state: WorldState) -> dict[pymunk.Body, int]:
    return {
        component.body: entity
        for entity, own in _components(state).items()
        for component in own.values()
        if isinstance(component, RigidBody)
    }


def _shapes_by_body(space: SpaceState) -> dict[pymunk.Body | None, list[pymunk.Shape]]:
    """Those in the space come first, in the order of adding."""
    found = defaultdict(list)
    for shape in dict.fromkeys([*space.members.shapes, *space.shapes]):
        found[space.shapes[shape].body].append(shape)
    return found


def _places(shapes_by_body: dict[Any, list[pymunk.Shape]]) -> dict[pymunk.Shape, tuple[int, int]]:
    """Each shape's index on its body, and how many shapes that body has."""
    return {shape: (index, len(own)) for own in shapes_by_body.values() for index, shape in enumerate(own)}
