"""Keeps pygame.mixer.music from deadlocking.

When any Sound ends, SDL's audio thread holds the audio lock and waits for the GIL. The functions in `UNSAFE` hold
the GIL and wait for that lock. Our wrappers take the lock first, without the GIL.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from .sdl import audio_locked

UNSAFE = "pause", "unpause", "get_metadata"
"""Only pygame-ce has the last."""

_guards: set["MusicGuard"] = set()
_wrapped: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {}
"""For each function's name, the original and our wrapper."""


class MusicGuard:
    """The functions stay wrapped until every guard is closed."""

    def __init__(self, mixer: Any) -> None:
        self._music = mixer.music
        _guards.add(self)
        for name in UNSAFE:
            if name not in _wrapped and (original := getattr(self._music, name, None)):
                _wrapped[name] = original, _locking(mixer, original)
                setattr(self._music, name, _wrapped[name][1])

    def close(self) -> None:
        """Put the originals back if this is the last guard, except where the game has wrapped ours in turn."""
        _guards.discard(self)
        while _wrapped and not _guards:
            name, (original, wrapper) = _wrapped.popitem()
            if getattr(self._music, name) is wrapper:
                setattr(self._music, name, original)


def _locking(mixer: Any, original: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        with audio_locked(mixer):
            return original(*args, **kwargs)

    return call
