"""Other aircraft, flown round the map's `route` objects by the library's autopilot."""

from dataclasses import dataclass

import esper

import ecs_aircraft as air

from .aircraft import PRESETS, Aircraft
from .chart import Chart
from .geometry import Outline

# Seconds of flight short of a corner at which to turn for the next.
TURN_EARLY = 4.5


@dataclass
class _Tour:
    aircraft: Aircraft
    corners: Outline
    leg: int = 1


class Traffic(esper.Processor):
    def __init__(self, sim: air.Simulation, chart: Chart) -> None:
        self._tours = [_launch(sim, chart, route) for route in chart.lines("route")]
        self.aircraft = [tour.aircraft for tour in self._tours]

    def process(self, dt: float) -> None:
        for tour in self._tours:
            if abs(tour.corners[tour.leg] - tour.aircraft.position) < TURN_EARLY * tour.aircraft.speed:
                tour.leg = (tour.leg + 1) % len(tour.corners)
                tour.aircraft.autopilot.target = tour.corners[tour.leg]


def _launch(sim: air.Simulation, chart: Chart, route: air.LevelObject) -> _Tour:
    kind = str(route.properties.get("aircraft", "trainer")).lower()
    if kind not in PRESETS:
        raise chart.fault(route, f"aircraft must be one of {', '.join(PRESETS)}, got {kind!r}")
    height, speed = chart.number(route, "height", 120), chart.number(route, "speed", 50)
    start, first = route.outline[:2]
    aircraft = Aircraft(sim, kind, air.Pose(start, (first - start).angle, height), speed)
    aircraft.damage.auto_respawn_delay = 20
    aircraft.fly_itself(height, speed, first)
    return _Tour(aircraft, route.outline)
