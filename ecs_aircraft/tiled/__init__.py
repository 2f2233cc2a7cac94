"""Levels from the object layers of maps drawn in Tiled."""

from .errors import LevelError
from .level import Level, LevelObject
from .loader import load_level
from .reader import read_level

__all__ = ["Level", "LevelError", "LevelObject", "load_level", "read_level"]
