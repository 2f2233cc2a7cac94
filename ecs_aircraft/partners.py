"""Components that mean nothing without another on the same entity."""

import esper
import numpy as np

from .components import (
    Altitude,
    Autopilot,
    Controls,
    CrashSound,
    DamageState,
    Engine,
    FixedWing,
    Obstacle,
    RigidBody,
    Rotorcraft,
    RotorSound,
    RunningSound,
    StartSound,
    WindSound,
)
from .tables import Table, Tables

NEEDS: dict[type, list[tuple[type, ...]]] = {
    Altitude: [(RigidBody,)],
    Autopilot: [(Controls,), (FixedWing, Rotorcraft)],
    CrashSound: [(RigidBody,)],
    DamageState: [(RigidBody,)],
    FixedWing: [(RigidBody,), (Altitude,)],
    Obstacle: [(RigidBody,)],
    Rotorcraft: [(RigidBody,), (Altitude,)],
    RotorSound: [(Rotorcraft,)],
    RunningSound: [(Engine,)],
    StartSound: [(Engine,)],
    WindSound: [(RigidBody,)],
}
"""Each tuple is a need, which any one of its types meets."""


class Partners:
    """Checks a component once, when it is first seen: taking a partner away later just switches it off."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._checked: dict[type, object] = {}

    def check(self) -> None:
        for kind, needs in NEEDS.items():
            table: Table[object] = self._tables.glance(kind)
            if self._checked.get(kind) is table.entities:
                continue
            checked = table.state("partnered", False)
            for row in np.flatnonzero(~checked).tolist():
                checked[row], entity = True, table.ids[row]
                for need in needs if esper.try_component(entity, kind) is table.records[row] else ():
                    if not any(esper.has_component(entity, partner) for partner in need):
                        names = " or ".join(partner.__name__ for partner in need)
                        raise ValueError(
                            f"Entity {entity} has {kind.__name__} but no {names}; add that to it"
                        )
            self._checked[kind] = table.entities
