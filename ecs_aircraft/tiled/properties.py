"""Tiled's custom properties as Python values."""

from typing import Any

from .errors import LevelError
from .fields import MAX_DEPTH, TOO_DEEP, Record, boolean, integer, number, parts, real, text
from .level import bare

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
    kind = text(item, "type")
    if kind in CONVERTERS:
        return CONVERTERS[kind](item.get("value"), f"property {text(item, 'name')!r}")
    if kind == "class" and "properties" in item:  # XML gives each member a type; JSON gives only values.
        return properties_of(item, _deeper(depth))
    return _untyped(item.get("value", {} if kind == "class" else ""), depth)


def _untyped(value: Any, depth: int) -> Any:
    if not isinstance(value, dict | list):
        return value
    depth = _deeper(depth)
    if isinstance(value, dict):
        return {name: _untyped(member, depth) for name, member in value.items()}
    return [_value(item, depth) if isinstance(item, dict) else _untyped(item, depth) for item in value]


def _deeper(depth: int) -> int:
    if depth == MAX_DEPTH:
        raise LevelError(TOO_DEEP)
    return depth + 1
