"""Finds, for the objects of a loaded file, their like in the running world, so that the game's references stay good."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import pymunk

from ..components import RigidBody
from .layouts import RecordLayout
from .pymunk_state import ShapeState
from .world_state import WorldState

Key = Callable[[Any], Hashable]


def pair_objects(saved: WorldState, live: WorldState) -> dict[int, Any]:
    """By the `id` of each saved object that has one.

    Components pair by entity and class, bodies by their entity and outline, and joints by their bodies.
    """
    pairs: dict[int, Any] = {id(saved.space.static_body): live.space.static_body}
    saved_components = saved.graph.contents_by_id()
    taken: set[int] = set()
    for entity in saved.entities.keys() & live.entities.keys():
        own = saved_components[id(saved.entities[entity])]
        for kind, component in zip(own[: len(own) // 2], own[len(own) // 2 :], strict=True):
            other = live.entities[entity].get(kind)
            if _can_reuse(component, other, live) and id(component) not in pairs and id(other) not in taken:
                pairs[id(component)] = other
                taken.add(id(other))

    def match(ours: Iterable[Any], theirs: Iterable[Any], our_key: Key, their_key: Key) -> None:
        alike: dict[object, deque[Any]] = defaultdict(deque)
        for item in theirs:
            alike[type(item), their_key(item)].append(item)
        for item in ours:
            if candidates := alike[type(item), our_key(item)]:
                pairs[id(item)] = candidates.popleft()

    def paired(body: pymunk.Body | None) -> object:
        return pairs.get(id(body), body)

    old, now = saved.space, live.space
    match(
        (body for body in old.bodies if body is not old.static_body),
        (body for body in now.bodies if body is not now.static_body),
        _body_key(saved),
        _body_key(live),
    )
    match(
        old.shapes,
        now.shapes,
        lambda shape: (paired(old.shapes[shape].body), _outline(old.shapes[shape])),
        lambda shape: (now.shapes[shape].body, _outline(now.shapes[shape])),
    )
    match(
        old.joints,
        now.joints,
        lambda joint: (paired(joint.a), paired(joint.b)),
        lambda joint: (joint.a, joint.b),
    )
    return pairs


def _can_reuse(component: object, other: object, live: WorldState) -> bool:
    """A frozen one may be shared with anything, so it is never written to."""
    frozen = getattr(getattr(other, "__dataclass_params__", None), "frozen", False)
    return (
        type(other) is type(component)
        and isinstance(live.graph.layouts[type(other)], RecordLayout)
        and not frozen
    )


def _outline(shape: ShapeState) -> Hashable:
    return shape.points, shape.radius


def _body_key(state: WorldState) -> Key:
    contents = state.graph.contents_by_id()
    entity_of = {
        id(component.body): entity
        for entity, components in state.entities.items()
        for component in contents[id(components)]
        if isinstance(component, RigidBody)
    }
    outlines = defaultdict(set)
    for shape in state.space.shapes.values():
        outlines[shape.body].add(_outline(shape))
    return lambda body: (entity_of.get(id(body)), frozenset(outlines[body]))
