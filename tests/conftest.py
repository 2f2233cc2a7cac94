import os

import pytest
from host_game import HABITS, HostGame
from hypothesis import HealthCheck, settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(params=HABITS)
def game(request):
    """A host game, once for each way of stepping."""
    with HostGame(HABITS[request.param]) as host:
        yield host
