"""An aircraft's life: where it begins, the crash that ends it, and the repose that begins the next."""

from dataclasses import dataclass, field
from typing import Any

import esper

from .components import Altitude, DamageState, DamageStatus, FixedWing, Impact, Pose, RigidBody, Rotorcraft
from .components.damage import crashed_flags
from .dispatch import EventQueue, Identity
from .events import Crashed, Respawned
from .mounts import Mounts
from .physics.bodies import Bodies
from .tables import Tables


@dataclass(slots=True)
class Wreck:
    entity: int
    damage: DamageState
    owner: Identity
    parts: list[Any] = field(default_factory=list)
    """Those already dealt with, which the game is free to enable again."""
    age: float = 0.0


def pose_of(entity: int, rigid: RigidBody) -> Pose:
    altitude = esper.try_component(entity, Altitude)
    return Pose(rigid.body.position, rigid.body.angle, altitude.height if altitude else 0.0)


class Lives:
    def __init__(self, tables: Tables, bodies: Bodies, mounts: Mounts, events: EventQueue) -> None:
        self._tables, self._bodies, self._mounts, self._events = tables, bodies, mounts, events
        self._wrecks: dict[tuple[int, DamageState], Wreck] = {}
        self._statuses: object = None
        self._layout: object = None

    def take_up(self) -> None:
        """Fill in the spawn poses of new aircraft, and forget the wrecks that have gone."""
        tables = self._tables
        for entity, _ in (*tables[DamageState].newcomers(self), *tables[RigidBody].newcomers(self)):
            rigid, damage = esper.try_component(entity, RigidBody), esper.try_component(entity, DamageState)
            if rigid and damage and damage.spawn_pose is None:
                damage.spawn_pose = pose_of(entity, rigid)
        self._follow_statuses()

    def _follow_statuses(self) -> None:
        """The game may set a status, replace a DamageState, or add a part to a wreck."""
        table = self._tables[DamageState]
        crashed, layout = table.derived("status", crashed_flags), self._tables.layout
        if crashed is self._statuses and layout is self._layout:
            return
        parts_changed, self._statuses, self._layout = layout is not self._layout, crashed, layout
        wrecked = dict.fromkeys((table.ids[row], table.records[row]) for row in crashed.nonzero()[0].tolist())
        for key in [key for key in self._wrecks if key not in wrecked]:
            if self._wrecks.pop(key).owner.alive():
                self._enable(key[1])
        for key in wrecked:
            if parts_changed or key not in self._wrecks:
                self._disable(*key)

    def wrecks(self) -> list[Wreck]:
        """Those that could be respawned."""
        return [
            wreck
            for wreck in self._wrecks.values()
            if esper.try_component(wreck.entity, RigidBody) is not None
        ]

    def crash(self, entity: int, damage: DamageState, impact: Impact) -> None:
        damage.status = DamageStatus.CRASHED
        self._events.post(Crashed(entity, impact.speed, impact), damage.on_crashed)
        self._disable(entity, damage)

    def _disable(self, entity: int, damage: DamageState) -> None:
        if (wreck := self._wrecks.get((entity, damage))) is None:
            wreck = self._wrecks[entity, damage] = Wreck(entity, damage, Identity(entity))
        for carrier in self._mounts.carried_by(entity):
            for kind in damage.disable_while_crashed:
                part: Any = esper.try_component(carrier, kind)
                if part is None or any(part is known for known in wreck.parts):
                    continue
                wreck.parts.append(part)
                if not hasattr(part, "enabled"):
                    raise TypeError(
                        f"Entity {entity}: DamageState.disable_while_crashed has {kind.__name__}, "
                        "which needs a field `enabled`"
                    )
                if part.enabled:
                    part.enabled = False
                    damage.disabled.append(part)

    def _enable(self, damage: DamageState) -> None:
        while damage.disabled:
            part = damage.disabled.pop()
            part.enabled = True

    def respawn(self, entity: int) -> None:
        rigid, damage = aircraft(entity)
        self.repose(entity, damage.spawn_pose or pose_of(entity, rigid), damage.respawn_speed)

    def repose(self, entity: int, pose: Pose, speed: float) -> None:
        rigid, damage = aircraft(entity)
        altitude = esper.try_component(entity, Altitude)
        if altitude is None and pose.height:
            raise ValueError(
                f"Entity {entity} has no Altitude, so it cannot be reposed to height {pose.height}"
            )
        damage.spawn_pose = damage.spawn_pose or pose_of(entity, rigid)
        self._bodies.place(rigid.body, pose, speed)
        rigid.impacts = []
        if altitude:
            altitude.height, altitude.climb_rate, altitude.grounded = pose.height, 0.0, pose.height == 0
        if wing := esper.try_component(entity, FixedWing):
            wing.airspeed, wing.bank, wing.stalled = speed, 0.0, False
        if rotor := esper.try_component(entity, Rotorcraft):
            rotor.airspeed, rotor.bank = speed, 0.0
        self._wrecks.pop((entity, damage), None)
        self._enable(damage)
        damage.status = DamageStatus.NORMAL
        self._tables.touch()
        self._events.post(Respawned(entity), damage.on_respawned)


def aircraft(entity: int) -> tuple[RigidBody, DamageState]:
    if not esper.entity_exists(entity):
        raise ValueError(f"Entity {entity!r} does not exist, so it cannot be reposed")
    rigid, damage = esper.try_component(entity, RigidBody), esper.try_component(entity, DamageState)
    if rigid is None or damage is None:
        missing = "DamageState" if damage is None else "RigidBody"
        raise ValueError(f"Entity {entity} has no {missing}; add one to respawn or repose it")
    return rigid, damage
