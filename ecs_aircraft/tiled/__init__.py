"""Levels from the object layers of maps drawn in Tiled."""

from .errors import LevelError
from .level import Level, LevelObject
from .reader import read_level

__all__ = ["Level", "LevelError", "LevelObject", "read_level"]
