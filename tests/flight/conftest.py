import pytest
from flier import Flier

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


@pytest.fixture
def fly():
    """Spawns an aircraft with its engines running. Ticks are long and there is no sound, to be quick."""
    with AirWorld(tick_rate=30, audio=air.Silent()) as world:
        for name in air.__all__:
            if name.endswith("AudioSystem"):
                world.sim.remove_system(getattr(air, name))
        yield lambda *arguments, **options: Flier(world, *arguments, **options)
