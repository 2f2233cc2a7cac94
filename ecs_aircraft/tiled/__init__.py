"""Levels from maps drawn in Tiled."""

from .errors import LevelError, LevelWarning
from .level import Level, LevelLayer, LevelObject
from .loader import load_level
from .reader import read_level
from .sprites import Picture, Sprite

__all__ = [
    "Level",
    "LevelError",
    "LevelLayer",
    "LevelObject",
    "LevelWarning",
    "Picture",
    "Sprite",
    "load_level",
    "read_level",
]
