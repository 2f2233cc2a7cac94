"""Records the contents of every object that the components lead to, and puts them back in place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, compress, pairwise
from operator import is_
from typing import Any

from .layouts import Ignored, Layout, layout_of
from .pymunk_state import PYMUNK_TYPES


class Layouts(dict[type, Layout | None]):
    """The layout of each class, worked out when first asked for."""

    def __init__(self, ignored: Ignored) -> None:
        self.ignored = ignored

    def __missing__(self, kind: type) -> Layout | None:
        return self.setdefault(kind, layout_of(kind, self.ignored))


class Group:
    """The contents of some objects of one class. They are kept end to end, which is quick and small."""

    __slots__ = "_lengths", "items", "layout", "objects"

    def __init__(self, layout: Layout, objects: list[Any], contents: list[Sequence[Any]]) -> None:
        self.layout, self.objects = layout, objects
        self.items, self._lengths = list(chain.from_iterable(contents)), list(map(len, contents))

    def contents(self) -> Iterator[tuple[Any, Sequence[Any]]]:
        """Each object, with what it held."""
        spans = pairwise(accumulate(self._lengths, initial=0))
        return zip(self.objects, (self.items[start:end] for start, end in spans), strict=True)

    def restore(self) -> None:
        """Write only to the objects that have changed."""
        if (write := self.layout.write) is None:
            return
        now = self.layout.read_all(self.objects)
        if list(map(len, now)) == self._lengths and all(map(is_, chain.from_iterable(now), self.items)):
            return
        for (item, saved), current in zip(self.contents(), now, strict=True):
            if len(saved) != len(current) or not all(map(is_, saved, current)):
                write(item, saved)


class Graph:
    """What each reachable object held at one moment."""

    def __init__(self, layouts: Layouts) -> None:
        self.layouts = layouts
        self.groups: list[Group] = []

    def record(self, roots: Iterable[Any], seen: set[int]) -> list[Any]:
        """Record every object that `roots` lead to, skipping the ids in `seen` and adding to them.

        It stops at pymunk's bodies, shapes and joints, and returns those.
        """
        pending, physical = list(roots), []
        while pending:
            by_kind = defaultdict(list)
            for item in compress(pending, map(self.layouts.__getitem__, map(type, pending))):
                if id(item) not in seen:
                    seen.add(id(item))
                    by_kind[type(item)].append(item)
            pending = []
            for kind, objects in by_kind.items():
                if issubclass(kind, PYMUNK_TYPES):
                    physical += objects
                else:
                    pending += self.add(objects)
        return physical

    def add(self, objects: list[Any]) -> list[Any]:
        """Record some objects of one class, and return what they refer to."""
        if (layout := self.layouts[type(objects[0])]) is None:
            return []
        self.groups.append(Group(layout, objects, layout.read_all(objects)))
        return self.groups[-1].items

    def contents_by_id(self) -> dict[int, Sequence[Any]]:
        return {id(item): contents for group in self.groups for item, contents in group.contents()}

    def restore(self) -> None:
        for group in self.groups:
            group.restore()
