"""What a flight model's tests are built from. A test is a generator that yields once a tick."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

import esper

from ..components import Altitude, Autopilot, Controls, EngineState, RigidBody

if TYPE_CHECKING:
    from ..presets import Preset
    from ..simulation import Simulation

TICK_RATE = 30
WINDOW, PATIENCE = 4.0, 600.0
"""A figure is its mean over WINDOW seconds, once that has stopped changing or PATIENCE has run out."""
HEIGHT = 20_000.0
"""Room to glide in. The air is as thick there as at sea level."""
CRUISE_POWER = 0.75

FlightTest = Generator[None, None, float | None]


def steady(reading: Callable[[], float]) -> Generator[None, None, float]:
    means = [math.inf, math.inf]
    for _ in range(round(PATIENCE / WINDOW)):
        total = 0.0
        for _ in range(round(WINDOW * TICK_RATE)):
            yield
            total += reading()
        means.append(total / (WINDOW * TICK_RATE))
        if all(math.isclose(mean, means[-1], rel_tol=2e-3, abs_tol=1e-4) for mean in means[-3:]):
            break
    return means[-1]


class TestAircraft:
    def __init__(self, entity: int) -> None:
        self.entity = entity
        self.body = esper.component_for_entity(entity, RigidBody).body
        self.altitude = esper.component_for_entity(entity, Altitude)
        self.controls = esper.component_for_entity(entity, Controls)

    def speed(self) -> float:
        return self.body.velocity.length

    def spin(self) -> float:
        return self.body.angular_velocity

    def climb(self) -> float:
        return self.altitude.climb_rate


def level(aircraft: TestAircraft, reading: Callable[[], float]) -> FlightTest:
    """A figure of level flight, which an aircraft that sinks does not have."""
    figure = yield from steady(reading)
    return figure if aircraft.climb() > -0.1 else None


class TestRange:
    """Launches aircraft far apart, so that all tests are flown at once."""

    def __init__(self, sim: Simulation, preset: Preset) -> None:
        self._sim, self._preset, self._lanes = sim, preset, 0

    def launch(
        self, speed: float, autopilot: Autopilot, height: float = HEIGHT, **controls: float
    ) -> TestAircraft:
        self._lanes += 1
        entity = self._sim.spawn(
            self._preset, (0, 1e6 * self._lanes), height=height, speed=speed, running=True
        )
        esper.add_component(entity, Controls(**controls, enabled=True))
        esper.add_component(entity, autopilot)
        return TestAircraft(entity)

    def climb(self, speed: float, **controls: float) -> FlightTest:
        rate = yield from steady(self.launch(speed, Autopilot(speed=speed), **controls).climb)
        return rate if rate > 0 else None

    def glide(self, speed: float) -> FlightTest:
        aircraft = self.launch(speed, Autopilot(speed=speed))
        for engine in self._sim.engines(aircraft.entity):
            engine.state = EngineState.OFF
        return 1 / (yield from steady(lambda: -aircraft.climb() / aircraft.speed()))
