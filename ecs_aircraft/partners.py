"""Components that mean nothing without another on the same entity."""

import esper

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


def check_partners(tables: Tables) -> None:
    """Checks a component once, when it is first seen: taking a partner away later just switches it off."""
    for kind, needs in NEEDS.items():
        table: Table[object] = tables.glance(kind)
        for entity, component in table.newcomers(check_partners):
            for need in needs if esper.try_component(entity, kind) is component else ():
                if not any(esper.has_component(entity, partner) for partner in need):
                    names = " or ".join(partner.__name__ for partner in need)
                    raise ValueError(f"Entity {entity} has {kind.__name__} but no {names}; add that to it")
