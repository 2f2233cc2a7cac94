"""Ordinary code of a user's. It is not run: `.ci/run` has mypy and pyright check it."""

from dataclasses import dataclass
from enum import Enum, auto

import esper
import pymunk

import ecs_aircraft as air


class Zones(Enum):
    RUNWAY = auto()


@dataclass
class Heat:
    degrees: float = 15.0


@dataclass(frozen=True)
class Overheated(air.Event):
    degrees: float


class HeatSystem(air.System):
    def process(self, dt: float) -> None:
        heat = self.sim.table(Heat)
        engines = self.sim.table(air.Engine, heat.entities)
        heat["degrees"] = heat["degrees"] + 40 * engines["load"] * dt
        for entity in heat.entities[heat["degrees"] > 250].tolist():
            self.sim.post(Overheated(entity, heat.components[0].degrees))


def report(crash: air.Crashed) -> None:
    print(crash.impact.point.x, crash.impact.other_entity)


def main() -> float:
    sim = air.install(audio=air.Silent())
    sim.add_system(HeatSystem(sim), after=air.EngineSystem)
    sim.get_system(air.DamageSystem).process(0.1)
    body = pymunk.Body(1, 1)
    circles = [pymunk.Circle(body, 1)]
    wheels = dict.fromkeys(circles, air.RIM_COLLIDER)
    damage = air.DamageState(spawn_pose=air.Pose((1, 2)), on_crashed=[report])
    plane = esper.create_entity(air.RigidBody(body, wheels), damage, air.FixedWing(air.presets.TWIN.airframe))
    esper.create_entity(zone := air.BoundaryZone(circles, Zones.RUNWAY))
    zone.shapes.append(pymunk.Segment(None, (0, 0), (1, 1), 1))
    esper.create_entity(air.Listener(body.position), air.Wind((1, 2)), air.CrashSound(["crash.wav"]))
    sim.on(air.Crashed, report, entity=plane)
    sim.repose(plane, (0, 0), height=3)
    return sim.drawn_pose(plane).position.length + air.Pose((1, 2)).position.x
