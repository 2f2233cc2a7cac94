"""Tiled's custom properties as Python values."""

from typing import Any

from ecs_aircraft.tiled.errors import LevelError
from ecs_aircraft.tiled.fields import (
    MAX_DEPTH,
    TOO_DEEP,
    Record,
    boolean,
    integer,
    number,
    part,
    parts,
    real,
    text,
)
from ecs_aircraft.tiled.level import bare

CONVERTERS = {"int": integer, "object": integer, "float": real, "bool": boolean}


def properties_of(record: Record, depth: int = 0) -> Record:
    """The properties of a map, an object or a tile, by name."""
    if isinstance(record.get("properties"), dict):  # As JSON had them before Tiled 1.2.
        return _untyped(record["properties"], depth)  # type: ignore[no-any-return]
    return {text(item, "name"): _value(item, depth) for item in parts(record, "properties")}


def setting(properties: Record, name: str) -> float | None:
    """A number that the library acts on. People type `Height` too, and leave its type as string."""
    for key in (name, *properties):
        if key in properties and bare(key) == name:
            return None if properties[key] == "" else number(properties, key)
    return None


def _value(item: Record, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise LevelError(TOO_DEEP)
    kind = text(item, "type")
    if kind == "class":
        # XML gives each member a type; JSON gives only their values.
        return (
            properties_of(item, depth + 1) if "properties" in item else _untyped(part(item, "value"), depth)
        )
    if kind == "list":
        return [_value(member, depth + 1) for member in parts(item, "value")]
    if kind in CONVERTERS:
        return CONVERTERS[kind](item.get("value"), f"property {text(item, 'name')!r}")
    return _untyped(item.get("value", ""), depth)


def _untyped(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise LevelError(TOO_DEEP)
    if isinstance(value, dict):
        return {name: _untyped(member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        return [_value(member, depth + 1) for member in parts({"a list": value}, "a list")]
    return value
