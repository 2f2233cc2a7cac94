"""The fields of many components of one type, by name."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from ..arrays import NO_ROWS, Flags, Floats, Ints, Vectors
from ..components.guards import Changes
from . import forms
from .column import Column

T = TypeVar("T")
R = TypeVar("R")


class _Columns(dict[str, Column]):
    def __init__(self, make: Callable[[str], Column]) -> None:
        self._make = make

    def __missing__(self, name: str) -> Column:
        column = self[name] = self._make(name)
        return column


class Fields(Generic[T]):
    """A row for each component, in order of entity. What it hands out must not be changed."""

    def __init__(self, kind: type[T], epoch: Changes) -> None:
        self.kind = kind
        self.ids: list[int] = []
        self.records: list[T] = []
        self.entities: Ints = NO_ROWS
        """The same array for as long as the rows stay the same."""
        self.columns = _Columns(lambda name: Column(cast(type, kind), name, self.ids, self.records, epoch))

    def __len__(self) -> int:
        return len(self.ids)

    def derived(self, name: str, convert: Callable[[list[Any]], R]) -> R:
        """`convert(values)`, worked out again only when the field changes. Pass the same function each time.

        If it returns an array, each item must depend on its own value alone.
        """
        form: R = self.columns[name].form(convert)
        return form

    def values(self, name: str) -> list[Any]:
        """The field of every row: the same list for as long as nothing in it changes."""
        return self.derived(name, list)

    def numbers(self, name: str) -> Floats:
        numbers: Floats = self.columns[name].form(forms.numbers)
        return numbers

    def flags(self, name: str) -> Flags:
        flags: Flags = self.columns[name].form(forms.flags)
        return flags

    def points(self, name: str) -> Vectors:
        return self.derived(name, forms.points)

    def write(self, name: str, array: Floats | Flags) -> None:
        """Set a number or flag field of every row. The table keeps the array."""
        self.columns[name].write(array)
