"""What a player chose in the options, and the file that keeps it."""

import json
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import ecs_aircraft as air

from ..input.bindings import check_bindings, device_of


@dataclass
class Settings:
    """The player's choices. Whatever is left out is as the game set it."""

    volumes: dict[str, float] = field(default_factory=dict)
    """0 to 1, for "Master" and for each of the mixer's groups. They scale the game's own volumes."""
    full_screen: bool = False
    """Whether the game fills the screen."""
    keys: dict[str, str] = field(default_factory=dict)
    """The key of each action that was rebound. A second player's actions are written as "2 left"."""
    pad: dict[str, str] = field(default_factory=dict)
    """The same for a gamepad."""
    stick: dict[str, str] = field(default_factory=dict)
    """The same for a flight stick."""

    def chosen_on(self, device: str) -> dict[str, str]:
        """`keys`, `pad` or `stick`, for the device "keyboard", "pad" or "stick"."""
        return {"keyboard": self.keys, "pad": self.pad, "stick": self.stick}[device]

    def read(self, data: Any) -> None:
        """Take the fields above from a dict, such as one from JSON. Raises a `ValueError` for a mistake in it."""
        if not isinstance(data, dict):
            raise ValueError("the settings must be a JSON object")
        if not isinstance(data.get("full_screen", False), bool):
            raise ValueError("full_screen must be true or false")
        self.full_screen = data.get("full_screen", False)
        for name, volume in _entries(data, "volumes", int | float):
            if not 0 <= volume <= 1:
                raise ValueError(f"the volume of {name} must be from 0 to 1")
            self.volumes[name] = float(volume)
        for device, part in ("keyboard", "keys"), ("pad", "pad"), ("stick", "stick"):
            for action, name in _entries(data, part, str):
                check_bindings({action: [name]})
                if device_of(name) != device:
                    raise ValueError(f"{name} is not on the {device}")
                self.chosen_on(device)[action] = name


class SettingsFile:
    """Keeps `settings` as JSON. It never raises: `trouble` says what the player should be told."""

    def __init__(self, path: Path) -> None:
        self.path, self.settings, self.trouble = path, Settings(), ""
        self._is_unread = False
        try:
            self.settings.read(json.loads(air.files.read(path)))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            self.settings, self._is_unread = Settings(), True
            self.trouble = f"Your options could not be read: {getattr(error, 'strerror', None) or error}."

    def write(self) -> None:
        try:
            with air.files.locked(self.path):
                if self._is_unread and self.path.exists():  # It may be mended, so it is not written over.
                    names = (self.path.with_suffix(f".unreadable-{number}.json") for number in count(1))
                    air.files.move(self.path, next(name for name in names if not name.exists()))
                self._is_unread = False
                air.files.write(self.path, json.dumps(asdict(self.settings), indent=2).encode())
            self.trouble = ""
        except OSError as error:
            self.trouble = f"Your options could not be saved: {error.strerror or error}."


def _entries(data: dict[str, Any], part: str, kind: Any) -> list[tuple[str, Any]]:
    entries = data.get(part, {})
    if not isinstance(entries, dict) or not all(isinstance(value, kind) for value in entries.values()):
        raise ValueError(f"{part} has a value of the wrong kind")
    return list(entries.items())
