"""An aircraft's life: where it begins, the crash that ends it, and the repose that begins the next."""

from dataclasses import dataclass
from typing import Any

import esper
import numpy as np

from .components import Altitude, DamageState, DamageStatus, Impact, Pose, RigidBody
from .dispatch import EventQueue
from .events import Crashed, Respawned
from .mounts import Mounts
from .physics.bodies import Bodies
from .tables import Tables


@dataclass(slots=True)
class Wreck:
    entity: int
    damage: DamageState
    disabled: list[Any]
    age: float = 0.0


def pose_of(entity: int, rigid: RigidBody) -> Pose:
    altitude = esper.try_component(entity, Altitude)
    return Pose(rigid.body.position, rigid.body.angle, altitude.height if altitude else 0.0)


class Lives:
    def __init__(self, tables: Tables, bodies: Bodies, mounts: Mounts, events: EventQueue) -> None:
        self._tables, self._bodies, self._mounts, self._events = tables, bodies, mounts, events
        self._wrecks: dict[tuple[int, DamageState], Wreck] = {}
        self._seen: object = None

    def take_up(self) -> None:
        """Fill in the spawn poses of new aircraft, and forget the wrecks that have gone."""
        table = self._tables[DamageState]
        if table.entities is not self._seen:
            posed = table.state("posed", False)
            for row in np.flatnonzero(~posed).tolist():
                entity, damage = table.ids[row], table.records[row]
                rigid = esper.try_component(entity, RigidBody)
                if rigid and damage.spawn_pose is None:
                    damage.spawn_pose = pose_of(entity, rigid)
                posed[row] = rigid is not None
            self._seen = table.entities
            self._wrecks = {key: each for key, each in self._wrecks.items() if _damage_of(key[0]) is key[1]}

    def wrecks(self) -> list[Wreck]:
        """Those that could be respawned."""
        return [
            wreck
            for wreck in self._wrecks.values()
            if wreck.damage.status is DamageStatus.CRASHED
            and esper.try_component(wreck.entity, RigidBody) is not None
        ]

    def crash(self, entity: int, damage: DamageState, impact: Impact) -> None:
        parts: list[Any] = [
            part
            for carrier in self._mounts.carried_by(entity)
            for kind in damage.disable_while_crashed
            if (part := esper.try_component(carrier, kind)) is not None
        ]
        for part in parts:
            if not hasattr(part, "enabled"):
                raise TypeError(
                    f"Entity {entity}: DamageState.disable_while_crashed has {type(part).__name__}, "
                    "which needs a field `enabled`"
                )
        wreck = self._wrecks.setdefault((entity, damage), Wreck(entity, damage, []))
        wreck.age = 0.0
        for part in parts:
            if part.enabled:
                part.enabled = False
                wreck.disabled.append(part)
        damage.status = DamageStatus.CRASHED
        self._tables.touch()
        self._events.post(Crashed(entity, impact.speed, impact), damage.on_crashed)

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
        if wreck := self._wrecks.pop((entity, damage), None):
            for part in wreck.disabled:
                part.enabled = True
        damage.status = DamageStatus.NORMAL
        self._tables.touch()
        self._events.post(Respawned(entity), damage.on_respawned)


def _damage_of(entity: int) -> DamageState | None:
    return esper.try_component(entity, DamageState) if esper.entity_exists(entity) else None


def aircraft(entity: int) -> tuple[RigidBody, DamageState]:
    if not esper.entity_exists(entity):
        raise ValueError(f"Entity {entity!r} does not exist, so it cannot be reposed")
    rigid, damage = esper.try_component(entity, RigidBody), esper.try_component(entity, DamageState)
    if rigid is None or damage is None:
        missing = "DamageState" if damage is None else "RigidBody"
        raise ValueError(f"Entity {entity} has no {missing}; add one to respawn or repose it")
    return rigid, damage
