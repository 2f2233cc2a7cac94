"""Marks what a map has made."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class LevelPart:
    """On each entity that `load_level` makes. Ids will not do: a restore gives them to other entities."""

    map_name: str
    """The name of the map's file."""
    first_entity: int
    """The first that this loading made, which tells it from another loading of the same map."""
