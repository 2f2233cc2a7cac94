"""What the physics carries from one step to the next, outside pymunk and the components. Snapshots hold it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np
import pymunk

from ..arrays import Ints, find
from ..components import Impact
from .bodies.bodies import Bodies
from .ccd.paths import StepPath
from .contacts.ghost_contacts import RecentContact
from .height.settling import Touchdown
from .pymunk_glue import batch
from .stepping.stepper import Stepper
from .world import PhysicsWorld


@dataclass(slots=True)
class PhysicsState:
    """Bodies are known by their entities. It is part of the file format, so a new field needs a default."""

    owned: tuple[int, ...] = ()
    """We put these in the space."""
    taken_out: tuple[int, ...] = ()
    """The game keeps these out of it."""
    settled: tuple[int, ...] = ()
    """These have been through a step, and touch nothing. Any other starts as if just put down."""
    apart: tuple[int, ...] = ()
    rejected: tuple[int, ...] = ()
    """Pairs, end to end: those at different heights, and those whose vertical collision the game rejected."""
    deferred: list[tuple[int, complex, float]] = field(default_factory=list)
    touch_time: float = 0.0
    touches: list[RecentContact] = field(default_factory=list)

    # What the game's steps have left for the next tick.
    stepped: float = 0.0
    impacts: list[tuple[int, Hashable, Impact]] = field(default_factory=list)
    touchdowns: list[tuple[int, complex, pymunk.Shape | None, float, float, complex]] = field(
        default_factory=list
    )
    paths: list[StepPath] = field(default_factory=list)
    """A teleport id here is 1, or 0 for a body that has since been reposed."""


def read_physics_state(stepper: Stepper) -> tuple[PhysicsState, set[pymunk.Body]]:
    """Also returns the bodies that are still in the space, though their entities have gone. It changes nothing."""
    physics = stepper.world
    bodies, contacts = physics.bodies, physics.contacts
    entries, waiting, just_placed = (
        bodies.current_entries(),
        set(bodies.waiting()),
        bodies.just_placed().tolist(),
    )
    current, touching = set(entries), _touching(physics.space)
    touch_time, touches = contacts.seams.recent()
    state = PhysicsState(
        owned=tuple(each.entity for each in entries if each.owned),
        taken_out=tuple(each.entity for each in entries if each.body.space is None and each not in waiting),
        settled=tuple(
            each.entity
            for each in entries
            if not just_placed[each.row] and (each.static or each.body_id not in touching)
        ),
        apart=_pairs_of(physics.height_filter.apart, bodies),
        rejected=_pairs_of(physics.vertical.collisions.rejected, bodies),
        deferred=[
            (entry.entity, travel, climb)
            for entry, travel, climb in physics.clamps.deferred()
            if entry in current
        ],
        touch_time=touch_time,
        touches=touches,
        stepped=stepper.stepped_by_game,
        impacts=[
            (entry.entity, own, impact)
            for entry, own, impact in contacts.impacts.pending()
            if entry in current
        ],
        touchdowns=[
            (each.entry.entity, *each[2:])
            for each in physics.vertical.touchdowns.values()
            if each.entry in current and each.teleport_id == each.entry.teleport_id
        ],
        paths=[
            replace(path, teleport_ids=np.isin(path.teleport_ids, bodies.teleport_ids).astype(np.int64))
            for path in physics.recent_paths
        ],
    )
    return state, bodies.owned_bodies() - {each.body for each in entries}


def write_physics_state(stepper: Stepper, state: PhysicsState) -> None:
    """Call once the components and the space have been restored."""
    physics = stepper.world
    bodies, vertical = physics.bodies, physics.vertical
    stepper.reset()
    bodies.resume(set(state.owned), set(state.taken_out), set(state.settled))
    entries = {entry.entity: entry for entry in bodies.entries}
    physics.height_filter.start_again(_keys_of(state.apart, physics))
    vertical.collisions.rejected = _keys_of(state.rejected, physics)
    physics.clamps.set_deferred(
        [(entries[entity], travel, climb) for entity, travel, climb in state.deferred]
    )
    physics.contacts.seams.set_recent(state.touch_time, state.touches)
    stepper.stepped_by_game = state.stepped
    for entity, own, impact in state.impacts:
        physics.contacts.impacts.add(entries[entity], own, impact)
    for entity, point, roof, closing, speed, outward in state.touchdowns:
        entry = entries[entity]
        touchdown = Touchdown(entry, entry.teleport_id, point, roof, closing, speed, outward)
        vertical.touchdowns[entry, entry.teleport_id, roof] = touchdown
    for path in state.paths:
        teleport_ids = np.append(bodies.teleport_ids, 0)[find(bodies.entities, path.entities)]
        physics.recent_paths.append(replace(path, teleport_ids=teleport_ids * path.teleport_ids))


def _touching(space: pymunk.Space) -> set[int]:
    """The ids of the bodies that have a contact."""
    contacts = batch.read_contacts(space)
    touching = set(contacts.body_ids[contacts.point_count > 0].ravel().tolist()) if contacts else set()
    if space.sleep_time_threshold < np.inf:  # pymunk lists no contact of a sleeping body
        touching.update(body.id for body in space.bodies if body.is_sleeping)
    return touching


def _pairs_of(keys: Ints, bodies: Bodies) -> tuple[int, ...]:
    if not len(keys):
        return ()
    order = bodies.teleport_ids.argsort()
    teleport_ids = np.column_stack(np.divmod(keys, 1 << 32))
    places = find(bodies.teleport_ids[order], teleport_ids.ravel()).reshape(-1, 2)
    return tuple(bodies.entities[order[places[(places >= 0).all(axis=1)]]].ravel().tolist())


def _keys_of(pairs: tuple[int, ...], physics: PhysicsWorld) -> Ints:
    rows = find(physics.bodies.entities, np.array(pairs, np.int64)).reshape(-1, 2)
    return np.sort(physics.height_filter.keys(*rows[(rows >= 0).all(axis=1)].T))
