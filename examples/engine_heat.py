"""An array system on the game's own component: every engine's temperature, in a few numpy operations.

pytest examples/engine_heat.py
"""

from dataclasses import dataclass

import esper
import pytest

import ecs_aircraft as air

AIR_TEMPERATURE, SEIZES_AT = 15.0, 250.0


@air.requires(air.Engine)
@dataclass
class Heat:
    degrees: float = AIR_TEMPERATURE


@dataclass(frozen=True)
class Overheated(air.Event):
    """`entity` has the engine. Subscribers to its aircraft get the event too."""


class HeatSystem(air.System):
    def process(self, dt):
        heat = self.sim.table(Heat)
        engines = self.sim.table(air.Engine, heat.entities)  # in the same order as `heat`
        aircraft = self.sim.aircraft_of(heat.entities)  # a twin's engines are entities of their own
        speed = abs(self.sim.bodies(aircraft).velocity) / self.sim.units_per_meter

        before = heat["degrees"]
        cooling = (before - AIR_TEMPERATURE) * (0.02 + 0.01 * speed)
        heat["degrees"] = before + (100 * engines["load"] - cooling) * dt

        seized = (before <= SEIZES_AT) & (heat["degrees"] > SEIZES_AT)
        for entity, owner in zip(heat.entities[seized].tolist(), aircraft[seized].tolist(), strict=True):
            esper.component_for_entity(entity, air.Engine).state = air.EngineState.STOPPING
            self.sim.post(Overheated(entity), also=owner)


@pytest.mark.parametrize(("height", "speed", "overheats"), [(0, 0, True), (500, 70, False)])
def test_full_power_overheats_an_engine_unless_the_air_cools_it(air_world, height, speed, overheats):
    sim = air_world.sim
    sim.add_system(HeatSystem(sim), after=air.EngineSystem)
    twin = sim.spawn(air.presets.TWIN, (0, 0), height=height, speed=speed, running=True)
    esper.add_component(twin, air.Controls(throttle=1, brake=1))
    for engine in sim.engine_entities(twin):
        esper.add_component(engine, Heat())
    sim.advance(5)
    assert [event.entity for event in air_world.events(Overheated)] == sim.engine_entities(twin) * overheats
