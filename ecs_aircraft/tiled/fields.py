"""Checked access to the fields of a Tiled document. XML gives text where JSON gives numbers; both pass."""

import reprlib
from typing import Any

from .errors import LevelError

Record = dict[str, Any]

MAX_DEPTH = 64
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
# Far beyond any map, and small enough that no product of two lengths overflows.
MAX_LENGTH = 1e12


def wrong(name: str, rule: str, value: object) -> LevelError:
    return LevelError(f"{name} must be {rule}, got {reprlib.repr(value)}")


def real(value: Any, name: str) -> float:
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
    result = real(value, name)
    if not result.is_integer():
        raise wrong(name, "a whole number", value)
    return int(result)


def boolean(value: Any, name: str) -> bool:
    spelling = str(value).strip().lower()
    if spelling not in ("true", "false", "1", "0"):
        raise wrong(name, "true or false", value)
    return spelling in ("true", "1")


def text(record: Record, key: str) -> str:
    value = record.get(key, "")
    if not isinstance(value, str):
        raise wrong(key, "text", value)
    return value


def part(record: Record, key: str) -> Record:
    value = record.get(key, {})
    if not isinstance(value, dict):
        raise wrong(key, "a JSON object", value)
    return value


def parts(record: Record, key: str) -> list[Record]:
    value = record.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise wrong(key, "a list of JSON objects", value)
    return value


def class_of(record: Record) -> str:
    """Tiled 1.9 wrote `class`; the versions before and after it write `type`."""
    return (text(record, "class") or text(record, "type")).strip().lower()
