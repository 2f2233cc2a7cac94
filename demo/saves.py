"""Medals, best times and settings, kept in the user's data folder."""

import json
import logging
import math
import os
import tempfile
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

VERSION = 1
GROUPS = ("Engine", "Crash", "Wind", "Alerts")
log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass
class Settings:
    volumes: dict[str, float] = field(default_factory=lambda: dict.fromkeys(("Master", *GROUPS), 0.8))
    shake: bool = True
    full_screen: bool = False
    pull_to_climb: bool = False


@dataclass
class Record:
    medal: int
    """1 is bronze, 2 silver and 3 gold."""
    seconds: float


def default_path() -> Path:
    return platformdirs.user_data_path("ecs-aircraft", appauthor=False) / "save.json"


class Save:
    """With no path, nothing is read or written."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.settings = Settings()
        self.records: dict[str, Record] = {}
        self.trouble = ""
        """What the player should be told about their save, if anything."""
        if path is None:
            return
        try:
            self.settings, self.records = _parse(json.loads(path.read_bytes()))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, KeyError, RecursionError) as error:
            self._set_aside(path, error)

    def note(self, mission: str, medal: int, seconds: float) -> bool:
        """Keep the best medal and the best time. Returns whether this time is the best."""
        old = self.records.get(mission, Record(0, math.inf))
        self.records[mission] = Record(max(medal, old.medal), min(seconds, old.seconds))
        self.write()
        return seconds < old.seconds

    def write(self) -> None:
        if self.path is None:
            return
        records = {name: asdict(record) for name, record in self.records.items()}
        text = json.dumps(
            {"version": VERSION, "settings": asdict(self.settings), "records": records}, indent=2
        )
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
                draft = Path(folder, self.path.name)
                with draft.open("w", encoding="utf-8") as file:
                    file.write(text)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self.path)
        except OSError as error:
            self._report(f"Progress could not be saved: {error}")

    def _set_aside(self, path: Path, error: Exception) -> None:
        names = (path.with_name(f"{path.stem}.unreadable-{n}{path.suffix}") for n in count(1))
        try:
            aside = path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self.path = None
            self._report(f"{path} could not be read or moved ({error}), so nothing will be saved.")
        else:
            self._report(f"Your save could not be read ({error}). It is kept as {aside.name}.")

    def _report(self, message: str) -> None:
        self.trouble = message
        log.warning(message)


def _parse(data: Any) -> tuple[Settings, dict[str, Record]]:
    if _field(data, "version", int) != VERSION:
        raise ValueError(f"it is version {data['version']}, not {VERSION}")
    stored = _field(data, "settings", dict)
    volumes = {name: _within(stored["volumes"], name, 0, 1) for name in Settings().volumes}
    switches = {name: _field(stored, name, bool) for name in ("shake", "full_screen", "pull_to_climb")}
    records = {
        name: Record(int(_within(record, "medal", 1, 3)), _within(record, "seconds", 0, 1e9))
        for name, record in _field(data, "records", dict).items()
    }
    return Settings(volumes, **switches), records


def _field(data: Any, name: str, kind: type[T]) -> T:
    value = data.get(name) if isinstance(data, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"{name} is missing or wrong")
    return value


def _within(data: Any, name: str, low: float, high: float) -> float:
    value = _field(data, name, object)
    if not (isinstance(value, int | float) and low <= value <= high):
        raise ValueError(f"{name} is missing or wrong")
    return float(value)
