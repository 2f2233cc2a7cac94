import os
import sys

import pytest
from host_game import HABITS, HostGame
from hypothesis import HealthCheck, settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


QUICK_HABITS = "we step", "0, 1 or 5 steps"


@pytest.fixture(
    params=[pytest.param(name, marks=() if name in QUICK_HABITS else pytest.mark.soak) for name in HABITS]
)
def game(request):
    """A host game, once for each way of stepping."""
    with HostGame(HABITS[request.param]) as host:
        yield host


@pytest.fixture(scope="session", autouse=True)
def compile_once(tmp_path_factory):
    """Where Python is told to keep no bytecode, each child process would compile the whole library again."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield
