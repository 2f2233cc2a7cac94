"""Wires the library up: the simulation, the level, the sea, the edge, the wind and the traffic."""

import re
import warnings
from itertools import count
from pathlib import Path

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from . import chimes
from .aircraft import Aircraft
from .ambience import Ambience
from .boats import Boat, launch_boats
from .chart import ISLANDS, LAYER_CLASSES, Chart
from .commuters import Timetable
from .gates import COURSES
from .mix import Balance
from .sea import sea_round
from .show import ShowSystem
from .traffic import Tourist, Traffic
from .weather import Searchlight, Weather
from .winch_sound import WinchAudio
from .woods import Woods

# Ample for flight: the library sweeps for collisions between ticks, and `drawn_pose` fills in the motion.
TICK_RATE = 30
# The advice on a map that makes no entity. A player cannot pass `classes=`, and bare runways make a good map here.
FOR_PROGRAMMERS = re.compile("It made no entity|^  |classes=")
SAVED = (Boat, Searchlight, Tourist, Weather)
"""The world's own components, for `Snapshot.load`."""
_numbers = count()


class World:
    def __init__(self, path: Path, hands: kit.Input, audio: air.Output | None = None) -> None:
        self._name, self._outer = f"island-rescue-{next(_numbers)}", esper.current_world
        esper.switch_world(self._name)
        self.sim = air.install(audio=audio, tick_rate=TICK_RATE, seed=1)
        self.sim.add_system(kit.PilotSystem(self.sim, hands), before=air.AirfieldSystem)
        self.sim.mixer.add_group(chimes.GROUP)
        self.sim.mixer.prepare(air.clips.SPLASH)
        try:
            self._populate(path)
        except air.LevelError:
            self.close()
            raise

    def _populate(self, path: Path) -> None:
        space = self.sim.space
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", air.LevelWarning)
            self.chart = chart = Chart(air.load_level(path, self.sim, classes=LAYER_CLASSES), path)
        lines = [line for each in caught for line in str(each.message).splitlines()]
        self.warnings = [line for line in lines if not FOR_PROGRAMMERS.search(line)]
        """Likely mistakes in the map, for the player."""
        if unknown := chart.unknown_kinds:
            self.warnings.append(f"{path}: ignoring objects of class {', '.join(unknown)}")
        if chart.has_own_ground and not any(
            map(self.sim.table, (air.RigidBody, air.BoundaryZone, air.Terrain))
        ):
            self.warnings.append(
                f"{path}: nothing is solid or wet. Give layers or tiles the class building or water"
            )
        esper.create_entity(air.out_of_bounds(space, chart.bounds))
        if chart.land:
            sea = sea_round([item.outline for item in chart.land], chart.bounds, space)
            esper.create_entity(sea, air.Surface.water())
        if path == ISLANDS:
            # Saved shifts depend on the islands' file and on the ids of its entities. Stands use up none of those.
            air.load_level(COURSES, self.sim)

        self.woods = Woods(chart)
        self.boats, self.sailing = launch_boats(self.sim, chart)
        self.sim.add_system(self.sailing)

        self.weather = Weather()
        self.wind = air.Wind((0, 0))
        self.listener = air.Listener((0, 0))
        esper.create_entity(self.wind, self.weather, self.listener)
        self.traffic = Traffic(self.sim, chart)
        self.sim.add_system(Timetable(self.sim, chart))
        self.sim.add_system(Balance(self.sim))
        self.sim.add_system(Ambience(self.sim, chart))
        self.sim.add_system(WinchAudio(self.sim))
        self.sim.add_system(ShowSystem(self.sim), before=air.AutopilotSystem)

    @property
    def breeze(self) -> Vec2d:
        return Vec2d(*self.wind.velocity)

    def is_afloat(self, aircraft: Aircraft) -> bool:
        """To the library water is ground with a zone over it, so meeting it hard is also a crash.

        One that has floats is not counted: it lands on water, or crashes there, as on a runway.
        """
        return aircraft.height == 0 and not aircraft.has_floats and self.chart.is_water(aircraft.position)

    def close(self) -> None:
        self.sim.close()
        esper.switch_world(self._outer)
        esper.delete_world(self._name)
