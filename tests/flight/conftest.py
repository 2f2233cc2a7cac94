import pytest
from flier import Flier

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


@pytest.fixture
def fly():
    """Spawns an aircraft with its engines running. Ticks are long and there is no sound, to be quick."""
    systems = air.AutopilotSystem, air.EngineSystem, air.FlightSystem, air.PhysicsSystem, air.DamageSystem
    with AirWorld(tick_rate=30) as world:
        world.only(*systems)
        yield lambda *arguments, **options: Flier(world, *arguments, **options)
