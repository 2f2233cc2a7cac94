"""Levels from the object layers of maps drawn in Tiled."""

from ecs_aircraft.tiled.errors import LevelError
from ecs_aircraft.tiled.level import Level, LevelObject
from ecs_aircraft.tiled.reader import read_level

__all__ = ["Level", "LevelError", "LevelObject", "read_level"]
