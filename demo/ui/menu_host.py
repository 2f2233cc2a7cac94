"""What the menus show of the game, and ask of it."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from ecs_aircraft.kit import Item, Menus

from ..game.missions import Mission
from ..saves import Save
from ..shift.logbook import Logbook


class MenuHost(Protocol):
    save: Save
    logbook: Logbook
    menus: Menus
    missions: list[Mission]
    free_flights: list[Mission]

    @property
    def has_replay(self) -> bool: ...
    def fly(self, mission: Mission) -> None: ...
    def start_shift(self, seed: int | None = None) -> None: ...
    def resume_shift(self, path: Path) -> None: ...
    def end_shift(self) -> None: ...
    def restart(self) -> None: ...
    def retry(self, action: Callable[[], None]) -> None: ...
    def watch_replay(self) -> None: ...
    def show_title(self) -> None: ...
    def quit(self) -> None: ...
    def show_settings(self) -> None: ...


def replay_item(app: MenuHost) -> list[Item]:
    """Nothing while there is nothing to watch, as just after a resume."""
    return [Item("Watch the replay", app.watch_replay)] if app.has_replay else []
