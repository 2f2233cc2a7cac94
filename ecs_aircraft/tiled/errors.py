"""The one error that a bad map raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class LevelError(ValueError):
    """A map cannot be used. The message names the file, the object and the cause."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` in front of any LevelError, so that whatever finds a fault need only give its cause."""
    try:
        yield
    except LevelError as error:
        raise LevelError(f"{place}: {error}") from error.__cause__


def label(id: object, name: object) -> str:
    """An object, as someone would look for it in Tiled's list."""
    return f"object {id} {name!r}" if name else f"object {id}"
