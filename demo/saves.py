"""Medals, best times and settings, kept in the user's data folder."""

import json
import logging
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from . import files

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


class NewerSaveError(Exception):
    """The file is in the format of a later version of the game."""


class DamagedSaveError(Exception):
    """The file was read, but is not a save."""


class Save:
    """The player's progress. With no path, nothing is read or written.

    Several copies of the game may share one file, so each write is merged into what the file holds by then.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.settings = Settings()
        self.records: dict[str, Record] = {}
        self._damage_notice = self._failure = ""
        self._has_unsaved_changes = False
        if path:
            try:
                self.settings, self.records = self._load(path)
            except (OSError, NewerSaveError) as error:
                self._fail("Your save could not be read", error)
        self._written_settings = deepcopy(self.settings)

    @property
    def trouble(self) -> str:
        """What the player should be told about their save, if anything."""
        return f"{self._damage_notice} {self._failure}".strip()

    def note(self, mission: str, medal: int, seconds: float) -> bool:
        """Keep the best medal and the best time. Returns whether this time is the best."""
        old = self.records.get(mission)
        self._merge_records({mission: Record(medal, seconds)})
        self.write()
        return self.records[mission].seconds == seconds and not (old and old.seconds == seconds)

    def write(self) -> None:
        """Merge our progress into the file. If that fails, it is kept for the next write, or for `close`."""
        if self.path is None:
            return
        try:
            with files.locked(self.path):
                settings, records = self._read_or_set_aside(self.path)
                self._merge_records(records)
                data = {
                    "version": VERSION,
                    "settings": _merge(
                        asdict(settings), asdict(self._written_settings), asdict(self.settings)
                    ),
                    "records": {name: asdict(record) for name, record in self.records.items()},
                }
                files.write(self.path, json.dumps(data, indent=2).encode())
        except (OSError, NewerSaveError) as error:
            self._has_unsaved_changes = True
            self._fail("Progress could not be saved", error)
        else:
            self._has_unsaved_changes, self._failure = False, ""
            self._written_settings = deepcopy(self.settings)

    def close(self) -> None:
        """Try once more to write anything that could not be written before."""
        if self._has_unsaved_changes:
            self.write()

    def _load(self, path: Path) -> tuple[Settings, dict[str, Record]]:
        try:
            return self._read(path)
        except DamagedSaveError:
            # Read again under the lock, since another copy may have just replaced it with a good one.
            with files.locked(path):
                return self._read_or_set_aside(path)

    def _read(self, path: Path) -> tuple[Settings, dict[str, Record]]:
        try:
            data = files.read(path)
        except FileNotFoundError:
            return deepcopy(self.settings), {}
        try:
            return _parse(json.loads(data))
        except (ValueError, RecursionError) as error:
            raise DamagedSaveError(error) from error

    def _read_or_set_aside(self, path: Path) -> tuple[Settings, dict[str, Record]]:
        try:
            return self._read(path)
        except DamagedSaveError as error:
            names = (path.with_name(f"{path.stem}.unreadable-{n}{path.suffix}") for n in count(1))
            aside = next(name for name in names if not name.exists())
            files.move(path, aside)
            self._damage_notice = f"Your save is damaged ({error}). It is kept as {aside.name}."
            log.warning(self._damage_notice)
            return deepcopy(self.settings), {}

    def _merge_records(self, records: dict[str, Record]) -> None:
        for mission, record in records.items():
            ours = self.records.get(mission, record)
            self.records[mission] = Record(max(record.medal, ours.medal), min(record.seconds, ours.seconds))

    def _fail(self, what: str, error: Exception) -> None:
        # The menu has no room for a path, so only the log gives it.
        message = f"{what}: {getattr(error, 'strerror', None) or error}."
        if message != self._failure:
            log.warning("%s (%s)", message, self.path)
        self._failure = message


def _merge(stored: Any, before: Any, now: Any) -> Any:
    """The stored values, except those that we changed between `before` and `now`."""
    if isinstance(now, dict):
        return {name: _merge(stored[name], before[name], now[name]) for name in now}
    return stored if now == before else now


def _parse(data: Any) -> tuple[Settings, dict[str, Record]]:
    version = _field(data, "version", int)
    if version > VERSION:
        raise NewerSaveError("a newer version of the game wrote the file, so this one leaves it alone")
    if version != VERSION:
        raise ValueError(f"there is no version {version}")
    stored = _field(data, "settings", dict)
    volumes = {name: _within(stored.get("volumes"), name, 0, 1) for name in Settings().volumes}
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
