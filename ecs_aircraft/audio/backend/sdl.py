"""The few calls of SDL and SDL_mixer that pygame does not offer, made through ctypes."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

DEVICES = range(1, 17)
"""SDL2's device ids. It ignores those that are not open, and SDL_mixer does not say which is its own."""
_FADING_OUT = 1


@cache
def library(mixer: Any, name: str) -> ctypes.CDLL:
    """The copy of "SDL2" or "SDL2_mixer" that the module pygame.mixer has loaded."""
    # Windows hands back a DLL that is loaded already. Elsewhere, dlsym searches an extension's dependencies.
    return ctypes.CDLL(f"{name}.dll" if sys.platform == "win32" else mixer.__file__)


@contextmanager
def audio_locked(mixer: Any) -> Iterator[None]:
    """Keep SDL's audio thread from mixing. The lock is recursive, and ctypes waits for it without the GIL."""
    sdl = library(mixer, "SDL2")
    with ExitStack() as held:
        for device in DEVICES:
            held.callback(sdl.SDL_UnlockAudioDevice, device)
            sdl.SDL_LockAudioDevice(device)
        yield


def is_paused(mixer: Any, channel: int) -> bool:
    """Whether the game has paused this channel."""
    return bool(library(mixer, "SDL2_mixer").Mix_Paused(channel))


def is_fading_out(mixer: Any, channel: int) -> bool:
    """Whether the game is fading this channel out."""
    return bool(library(mixer, "SDL2_mixer").Mix_FadingChannel(channel) == _FADING_OUT)
