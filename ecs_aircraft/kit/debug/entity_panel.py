"""The inspector's list of one entity's components, where numbers can be changed."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ..hud.canvas import Canvas, literal
from ..input.pilot import Pilot, PilotSystem
from ..paint import BLUE, GREY, RED, WHITE, YELLOW

WIDTH, TOP, ROW = 320, 16, 17
HEADER, FOOTER = 44, 56


class Row(NamedTuple):
    key: tuple[object, ...]
    """The entity, the component's name, and then the path to a field."""
    name: str
    value: Any = None
    write: Callable[[Any], None] | None = None

    @property
    def is_heading(self) -> bool:
        return len(self.key) == 2


class EntityPanel:
    def __init__(self, sim: air.Simulation, entity: int) -> None:
        self._sim, self.entity = sim, entity
        self.error = ""
        self._open: set[tuple[object, ...]] = set()
        self._editing: tuple[object, ...] | None = None
        self._typed, self._scroll = "", 0
        self._box = pygame.Rect(0, 0, 0, 0)

    def rows(self) -> list[Row]:
        """A heading for each component of the entity and of what is mounted on it, and the fields of open ones."""
        parts = [part for part, mount in esper.get_component(air.Mount) if mount.aircraft == self.entity]
        rows = []
        for entity in (self.entity, *parts):
            components: tuple[object, ...] = esper.components_for_entity(entity)
            for component in sorted(components, key=lambda each: type(each).__name__):
                name = type(component).__name__
                key = (entity, name)
                rows.append(Row(key, name if entity == self.entity else f"{name} of entity {entity}"))
                if key in self._open:
                    rows += _fields(key, component, partial(_assign, self._sim, component))
        return rows

    def pixel_of(self, index: int) -> Vec2d:
        """Where a row is on the canvas."""
        return Vec2d(self._box.centerx, TOP + HEADER + (index - self._scroll + 0.5) * ROW)

    def covers(self, at: Vec2d) -> bool:
        return self._box.collidepoint(at)

    def click(self, at: Vec2d) -> None:
        self._editing, self.error = None, ""
        if (row := self._row_at(at)) is None:
            return
        if row.is_heading:
            self._open ^= {row.key}
        elif row.write and isinstance(row.value, bool):
            self._write(row, not row.value)
        elif row.write:
            self._editing, self._typed = row.key, ""

    def wheel(self, at: Vec2d, notches: int) -> None:
        """Over the number that is being changed it steps that by 5%. Elsewhere it scrolls."""
        row = self._row_at(at)
        if row and row.key == self._editing:
            value = row.value or 0
            self._write(
                row, value + notches * (1 if isinstance(row.value, int) else abs(value) * 0.05 or 0.1)
            )
        else:
            self._scroll -= 3 * notches

    def type(self, event: pygame.event.Event) -> bool:
        """Returns whether the key was for the number that is being changed."""
        row = next((row for row in self.rows() if row.key == self._editing), None)
        if row is None:
            return False
        character = getattr(event, "unicode", "")
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_ESCAPE):
            self._editing = None
            if self._typed and event.key != pygame.K_ESCAPE:
                self._enter(row)
        elif event.key == pygame.K_BACKSPACE:
            self._typed = self._typed[:-1]
        elif character and character in "0123456789.,-":
            self._typed += character.replace(",", ".")
        else:
            return False
        return True

    def draw(self, canvas: Canvas) -> None:
        rows, room = self.rows(), int((canvas.height - 2 * TOP - HEADER - FOOTER) // ROW)
        self._scroll = max(0, min(self._scroll, len(rows) - room))
        shown = rows[self._scroll : self._scroll + room]
        box = self._box = pygame.Rect(
            canvas.width - WIDTH - 16, TOP, WIDTH, HEADER + len(shown) * ROW + FOOTER
        )
        canvas.panel(*box)
        canvas.text(f"Entity {self.entity}", (box.left + 12, TOP + 22), 16, YELLOW)
        for index, row in enumerate(shown, self._scroll):
            y = self.pixel_of(index).y
            if row.is_heading:
                canvas.text(f"{'–' if row.key in self._open else '+'} {row.name}", (box.left + 12, y), 13)
                continue
            canvas.text(row.name, (box.left + 14 * len(row.key) - 16, y), 12, GREY)
            words, color = _show(row.value), BLUE if row.write else WHITE
            if row.key == self._editing:
                words, color = f"{self._typed}_" if self._typed else words, YELLOW
            canvas.text(literal(words), (box.right - 12, y), 12, color, 1)
        hint = self.error or "Click a blue value. Then type and press Enter, or turn the wheel over it."
        canvas.paragraph(
            literal(hint[:150]), (box.left + 12, box.bottom - 42), WIDTH - 24, 11, RED if self.error else GREY
        )

    def _row_at(self, at: Vec2d) -> Row | None:
        rows, index = self.rows(), int((at.y - TOP - HEADER) // ROW)
        is_listed = index >= 0 and at.y < self._box.bottom - FOOTER and index + self._scroll < len(rows)
        return rows[index + self._scroll] if is_listed else None

    def _enter(self, row: Row) -> None:
        try:
            number = float(self._typed)
        except ValueError:
            self.error = f"{self._typed} is not a number"
        else:
            self._write(row, int(number) if isinstance(row.value, int) and number.is_integer() else number)

    def _write(self, row: Row, value: Any) -> None:
        assert row.write
        try:
            row.write(value)
            self.error = ""
        except (AttributeError, TypeError, ValueError) as error:
            self.error = str(error)


def _fields(key: tuple[object, ...], record: Any, write: Callable[[str, Any], None]) -> Iterator[Row]:
    if is_dataclass(record):
        values = {each.name: getattr(record, each.name, None) for each in fields(record) if each.repr}
        kinds = {each.name: str(each.type) for each in fields(record)}
    else:
        values, kinds = getattr(record, "__dict__", {}), {}
    for name, value in values.items():
        is_number = isinstance(value, int | float) or (
            value is None and "float | None" in kinds.get(name, "")
        )
        is_airframe = isinstance(value, air.Airframe)
        yield Row(
            (*key, name), name, "" if is_airframe else value, partial(write, name) if is_number else None
        )
        if is_airframe:
            yield from _fields((*key, name), value, partial(_replace_in, value, partial(write, name)))


def _replace_in(frozen: Any, write: Callable[[Any], None], name: str, value: Any) -> None:
    write(replace(frozen, **{name: value}))


def _assign(sim: air.Simulation, component: Any, name: str, value: Any) -> None:
    if isinstance(component, air.Controls | air.Altitude | air.Engine):
        # Some of their fields are checked only in the next tick, where a mistake would end the game.
        replace(component, **{name: value})
    elif isinstance(component, Pilot) and name == "player":
        _check_player(sim, value)
    elif (
        isinstance(component, air.Mount)
        and name == "aircraft"
        and not esper.try_component(value, air.RigidBody)
    ):
        raise ValueError(f"Mount.aircraft must be an entity with a RigidBody, got {value}")
    setattr(component, name, value)


def _check_player(sim: air.Simulation, player: float) -> None:
    try:
        count = len(sim.get_system(PilotSystem).inputs)
    except ValueError:
        return  # Nothing reads it.
    if not (isinstance(player, int) and 0 <= player < count):
        raise ValueError(f"Pilot.player must be one of the game's inputs, 0 to {count - 1}, got {player}")


def _show(value: Any) -> str:
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{round(value, 6):.4g}"
    if isinstance(value, tuple) and len(value) <= 3 and all(isinstance(each, int | float) for each in value):
        return ", ".join(map(_show, value))
    if isinstance(value, list | tuple | dict | set):
        return f"{len(value)} items"
    return str(value)[:26] if isinstance(value, str | int | None) else type(value).__name__
