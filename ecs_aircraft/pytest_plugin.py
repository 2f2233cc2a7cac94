"""Gives pytest the `air_world` fixture, wherever this package is installed."""

from collections.abc import Iterator

import pytest

from .testing import AirWorld


@pytest.fixture
def air_world() -> Iterator[AirWorld]:
    """A fresh esper world with the aircraft systems, a Recorder and a fixed seed."""
    with AirWorld() as world:
        yield world
