"""Checked access to the fields of a Tiled document. XML gives text where JSON gives numbers; both pass."""

import re
import reprlib
from functools import lru_cache
from typing import Any

from pymunk import Vec2d

from .errors import LevelError

Record = dict[str, Any]
Color = tuple[int, int, int, int]

MAX_DEPTH = 64
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
# Far beyond any map, and small enough that no product of two lengths overflows.
MAX_LENGTH = 1e12


def wrong(name: str, rule: str, value: object) -> LevelError:
    """The error for a value that breaks a rule."""
    return LevelError(f"{name} must be {rule}, got {reprlib.repr(value)}")


def real(value: Any, name: str) -> float:
    """Any float, infinity included."""
    try:
        if not isinstance(value, bool):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise wrong(name, "a number", value)


def number(record: Record, key: str, default: float | None = 0.0) -> float:
    """A finite number. With no default, the field is required."""
    value = real(record.get(key, default), key)
    if not abs(value) <= MAX_LENGTH:
        raise wrong(key, f"a number within ±{MAX_LENGTH:g}", value)
    return value


def integer(value: Any, name: str) -> int:
    """A whole number."""
    result = real(value, name)
    if not result.is_integer():
        raise wrong(name, "a whole number", value)
    return int(result)


def boolean(value: Any, name: str) -> bool:
    """True or false, as JSON or XML spells it."""
    spelling = str(value).strip().lower()
    if spelling not in ("true", "false", "1", "0"):
        raise wrong(name, "true or false", value)
    return spelling in ("true", "1")


def text(record: Record, key: str) -> str:
    """A string, empty by default."""
    value = record.get(key, "")
    if not isinstance(value, str):
        raise wrong(key, "text", value)
    return value


def vector(record: Record, x: str, y: str, default: float = 0.0) -> Vec2d:
    """Two numbers as a vector."""
    return Vec2d(number(record, x, default), number(record, y, default))


def choice(record: Record, key: str, options: tuple[str, ...]) -> str:
    """One of `options`; the first by default."""
    value = text(record, key) or options[0]
    if value not in options:
        raise wrong(key, f"one of {', '.join(options)}", value)
    return value


def color(record: Record, key: str) -> Color | None:
    """Red, green, blue and alpha, 0 to 255, from Tiled's #RRGGBB or #AARRGGBB."""
    value = text(record, key)
    if not value:
        return None
    if not re.fullmatch("#?([0-9a-fA-F]{2}){3,4}", value):
        raise wrong(key, "a colour written as #RRGGBB or #AARRGGBB", value)
    alpha, red, green, blue = bytes.fromhex(value.lstrip("#").rjust(8, "f"))
    return red, green, blue, alpha


def part(record: Record, key: str) -> Record:
    """A nested record, empty by default."""
    value = record.get(key, {})
    if not isinstance(value, dict):
        raise wrong(key, "a JSON object", value)
    return value


def parts(record: Record, key: str) -> list[Record]:
    """A list of nested records, empty by default."""
    value = record.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise wrong(key, "a list of JSON objects", value)
    return value


def class_of(record: Record) -> str:
    """The class of an object or a tile. Tiled 1.9 wrote `class`; earlier and later versions write `type`."""
    return (text(record, "class") or text(record, "type")).strip()


@lru_cache(maxsize=1024)
def normalize(name: str) -> str:
    """A name without case or separators, so that `OutOfBounds` and `out_of_bounds` compare equal."""
    return re.sub(r"[\s_-]", "", name).lower()
