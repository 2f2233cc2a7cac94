"""Other aircraft, flown round the map's `route` objects by the library's autopilot."""

import ecs_aircraft as air

from .aircraft import PRESETS, Aircraft
from .chart import Chart


class Traffic:
    def __init__(self, sim: air.Simulation, chart: Chart) -> None:
        self.aircraft = [_launch(sim, chart, route) for route in chart.lines("route")]


def _launch(sim: air.Simulation, chart: Chart, route: air.LevelObject) -> Aircraft:
    kind = str(route.properties.get("aircraft", "trainer")).lower()
    if kind not in PRESETS:
        raise chart.fault(route, f"aircraft must be one of {', '.join(PRESETS)}, got {kind!r}")
    height, speed = chart.number(route, "height", 120), chart.number(route, "speed", 50)
    start, first = route.outline[:2]
    aircraft = Aircraft(sim, kind, air.Pose(start, (first - start).angle, height), speed)
    aircraft.damage.auto_respawn_delay = 20
    aircraft.fly_itself(height, speed, first)
    aircraft.autopilot.route = [(*corner, height) for corner in (*route.outline[1:], start)]
    aircraft.autopilot.loop = True
    return aircraft
