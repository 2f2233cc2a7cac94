"""Marks what a map has made."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class LevelPart:
    """On each entity that `load_level` makes, so that `unload` finds them even after a restore has reused ids."""

    map_name: str
    """The name of the map's file."""
    first_entity: int
    """The first entity that this call of `load_level` made. It tells two copies of one map apart."""
