"""Gives pytest the `air_world` fixture, wherever ecs-aircraft is installed.

pytest imports this in every project's test run. It is a package of its own, installed as `ecs_aircraft_pytest`,
so that nothing of the library is loaded until the fixture is used.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ecs_aircraft.testing import AirWorld


@pytest.fixture
def air_world() -> Iterator[AirWorld]:
    """A fresh esper world with the aircraft systems, a Recorder and a fixed seed."""
    from ecs_aircraft.testing import AirWorld

    with AirWorld() as world:
        yield world
