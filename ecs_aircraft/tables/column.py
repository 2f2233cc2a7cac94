"""Moves one field of many components into arrays, and back."""

import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, every
from ..components.guards import Changes, Guard
from ..components.rules import Range, rules_of
from . import forms
from .edit import Edit

Convert = Callable[[list[Any]], Any]


@cache
def _loops(name: str) -> tuple[Convert, Callable[[list[Any], list[Any]], None]]:
    """Compiled for its field, a loop is 2.5 times as fast as one over attrgetter or setattr."""
    scope: dict[str, Any] = {}
    exec(f"def read(records): return [r.{name} for r in records]", scope)
    exec(f"def write(records, values):\n for r, value in zip(records, values): r.{name} = value", scope)
    return scope["read"], scope["write"]


class Column:
    """It shares its table's lists of ids and records."""

    def __init__(self, kind: type, name: str, ids: list[int], records: list[Any], epoch: Changes) -> None:
        guard = attribute if isinstance(attribute := getattr(kind, name), Guard) else None
        self._label, self._ids, self._records = f"{kind.__name__}.{name}", ids, records
        self._read, self._write = _loops(guard.slot_name if guard else name)
        self._guarded, self._changes = guard is not None, guard.changes if guard else epoch
        self._rule = None if guard else rules_of(kind).get(name)
        self._read_at = -1
        self._values: list[Any] | None = None
        self._forms: dict[Convert, Any] = {}

    def form(self, convert: Convert) -> Any:
        """`convert(values)`: the same object for as long as no value changes."""
        if self._read_at != self._changes.count:
            self._refresh()
        try:
            return self._forms[convert]
        except KeyError:
            assert self._values is not None
            form = self._forms[convert] = convert(self._values)
            return form

    def _refresh(self) -> None:
        values = self._read(self._records)
        try:
            same = values == self._values
        except ValueError:  # a numpy array in a field has no single truth value
            same = False
        if not same:
            self._forms, self._values = self._checked(values), values
        self._read_at = self._changes.count

    def _checked(self, values: list[Any]) -> dict[Convert, Any]:
        """Put the values to the field's rule, all at once if it can. Returns what it converted on the way."""
        if isinstance(self._rule, Range):
            with suppress(struct.error):
                numbers = forms.numbers(values)
                if every(self._rule.holds(numbers)):
                    return {forms.numbers: numbers}
        if self._rule:
            for entity, value in zip(self._ids, values, strict=True):
                self._rule.accept(f"Entity {entity}: {self._label}", value)
        return {}

    def write(self, array: Floats | Flags) -> None:
        convert = forms.behind(array)
        known = self._forms.get(convert) if self._read_at == self._changes.count else None
        if array is known:
            return
        changed = None if known is None else (array != known).nonzero()[0]
        if self._values is None or changed is None or len(changed) > len(array) // 3:
            self._values = array.tolist()
            self._write(self._records, self._values)
        elif len(changed):
            rows, values = changed.tolist(), array[changed].tolist()
            self._write([self._records[row] for row in rows], values)
            for row, value in zip(rows, values, strict=True):
                self._values[row] = value
        else:
            return
        self._forms, self._read_at = {convert: array}, self._changes.count

    def follow(self, edit: Edit, newcomers: list[Any]) -> None:
        """Keep what is known of the rows that stay. A plain field has to be read again in any case."""
        if not self._guarded or self._values is None:
            self._read_at, self._values, self._forms = -1, None, {}
            return
        added = self._read(newcomers)
        edit.in_list(self._values, added)
        self._forms = {
            convert: edit.of_array(form, convert(added))
            for convert, form in self._forms.items()
            if isinstance(form, np.ndarray)
        }
