"""Bullets and shells: points with no pymunk body."""

import esper
import numpy as np

from ..arrays import Ints
from ..components import Projectile
from ..components.airframes import GRAVITY
from ..core.system import System
from ..core.tables import Table
from ..events import ProjectileHit


def _owners(shots: Table[Projectile]) -> Ints:
    return np.array([owner or 0 for owner in shots["owner"].tolist()], np.int64)


class ProjectileSystem(System):
    """Moves each `Projectile`, raises `ProjectileHit`, and deletes it after its hit or its lifetime."""

    tables_only = True

    def process(self, dt: float) -> None:
        sim, shots = self.sim, self.sim.table(Projectile)
        if not shots:
            return
        fall = GRAVITY * dt * shots["falls"]
        travel, climb = shots["velocity"] * (dt * sim.units_per_meter), (shots["climb_rate"] - fall / 2) * dt
        position, height, left = (
            shots["position"] + travel,
            shots["height"] + climb,
            shots["lifetime"] - shots["age"],
        )
        spent = left <= dt * (1 + 1e-9)
        owners = sim.aircraft_of(shots.cached(_owners))  # a mounted gun never hits its own aircraft
        hits = sim.physics.sweep_points(shots["position"], travel, shots["height"], climb, dt, ignore=owners)
        for row, time, speed, hit in sorted(hits, key=lambda each: each.time):
            if time * dt <= left[row]:
                position[row], height[row], spent[row] = complex(*hit.point), hit.height, True
                sim.post(ProjectileHit(shots.entities.item(row), hit, speed), also=hit.entity)
        shots["position"], shots["height"] = position, np.maximum(height, 0)
        shots["climb_rate"], shots["age"] = shots["climb_rate"] - fall, shots["age"] + dt
        for entity in shots.entities[spent].tolist():
            esper.delete_entity(entity)
