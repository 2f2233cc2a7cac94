"""Rewrites the names in a document: ours by `MIGRATIONS`, and a game's by its `renamed=`."""

from collections.abc import Iterable, Mapping
from typing import Any

from .encoding import MAPPINGS, SEQUENCES, is_record
from .file import Document
from .type_names import TypeNames

Renamed = Mapping[str, str | None]
"""From "Class" or "Class.field" in a file to its name today. None drops it."""

_DROPPED: Any = object()
_LIBRARIES = "air", "pymunk", "pygame", "python"


def check_renamed(renamed: object) -> None:
    if not isinstance(renamed, Mapping):
        raise TypeError(f'renamed must be a dict, as in {{"Wallet.coins": "money"}}, got {renamed!r}')
    for old, new in renamed.items():
        if not (isinstance(old, str) and isinstance(new, str | None)):
            raise TypeError(f"renamed must map a name to a name or to None, got {old!r}: {new!r}")


def _split(name: str) -> tuple[str, str]:
    """Into the class and the field, which may be empty."""
    kind, _, field = name.partition(".")
    if kind in _LIBRARIES:
        own, _, field = field.partition(".")
        kind = f"{kind}.{own}"
    return kind, field


class Renamer:
    def __init__(self, renamed: Renamed, types: TypeNames) -> None:
        self._renamed, self._types = renamed, types
        self._dropped: set[int] = set()
        """The indices of the objects whose class is dropped."""

    def class_name(self, name: str) -> str | None:
        return self._renamed.get(name, name)

    def field_name(self, kind: str, field: str) -> str | None:
        """A field may be given by its class's old name, its new name or a base class."""
        today = self.class_name(kind) or kind
        owners = self._types.with_bases(today)
        old_names = [old for old, new in self._renamed.items() if new in owners and not _split(old)[1]]
        for owner in kind, *owners, *old_names:
            if (key := f"{owner}.{field}") in self._renamed:
                if (new := self._renamed[key]) is None:
                    return None
                target, _, name = new.rpartition(".")
                if target not in ("", *owners):
                    raise ValueError(f"renamed cannot move {key} to another class, {target}")
                return name
        return field

    def document(self, document: Document) -> Document:
        objects, space = document["objects"], document["space"]
        self._dropped = {
            index
            for index, (name, content) in enumerate(objects)
            if is_record(name, content) and self.class_name(name) is None
        }
        renamed = {
            part: tuple((entity, self._components(own)) for entity, own in document.get(part, ()))
            for part in ("entities", "departed")
        }
        return (
            document
            | renamed
            | {
                "objects": tuple(self._object(*each) for each in objects),
                "space": space | {part: self._items(space[part]) for part in ("members", "asleep")},
                "events": tuple(each for each in map(self._value, document["events"]) if each[0] is not None),
                "systems": self._by_class(document["systems"].items(), self._or_none),
                "classes": {
                    new: self._fields(old, attributes)
                    for old, attributes in document.get("classes", {}).items()
                    if (new := self.class_name(old))
                },
                "fingerprints": tuple(
                    (entity, self._fingerprint(each)) for entity, each in document.get("fingerprints", ())
                ),
            }
        )

    def _components(self, components: dict[str, Any]) -> dict[str, Any]:
        renamed = self._by_class(components.items(), self._value)
        return {name: each for name, each in renamed.items() if each is not _DROPPED}

    def _by_class(self, items: Iterable[tuple[str, Any]], convert: Any) -> dict[str, Any]:
        # A second system of one class has a "+" after its name.
        return _without_clashes(
            (old, new + old[len(name) :], convert(value))
            for old, value in items
            if (new := self.class_name(name := old.rstrip("+")))
        )

    def _fields(self, kind: str, fields: dict[str, Any]) -> dict[str, Any]:
        return _without_clashes(
            (f"{kind}.{old}", new, self._or_none(value))
            for old, value in fields.items()
            if (new := self.field_name(kind, old))
        )

    def _fingerprint(self, fingerprint: dict[str, Any]) -> dict[str, Any]:
        renamed = {}
        for key, value in fingerprint.items():
            name = key.lstrip("~")
            kind, field = _split(name)
            new_kind, new_field = self.class_name(kind), field and self.field_name(kind, field)
            if new_kind and new_field is not None:
                renamed[key.removesuffix(name) + new_kind + (new_field and f".{new_field}")] = value
        return renamed

    def _object(self, name: str, content: Any) -> tuple[str, Any]:
        if is_record(name, content):
            if (new := self.class_name(name)) is None:
                return "list", ()
            if "attributes" in content and self._types.is_pymunk_class(new):
                own = {field: self._or_none(each) for field, each in content.items() if field != "attributes"}
                return new, own | {"attributes": self._fields(name, content["attributes"])}
            return new, self._fields(name, content)
        if name in SEQUENCES:
            return name, self._items(content)
        if name == "defaultdict":
            return name, (self._or_none(content[0]), *self._mapping(content[1:]))
        return name, self._mapping(content) if name in MAPPINGS else content

    def _items(self, items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(each for each in map(self._value, items) if each is not _DROPPED)

    def _mapping(self, contents: tuple[Any, ...]) -> tuple[Any, ...]:
        half, values = len(contents) // 2, list(map(self._value, contents))
        pairs = [pair for pair in zip(values[:half], values[half:], strict=True) if _DROPPED not in pair]
        keys = [repr(key) for key, _ in pairs]
        if len(set(keys)) < len(keys):
            raise ValueError(f"renamed gives a dict the key {max(keys, key=keys.count)} twice")
        return *(key for key, _ in pairs), *(value for _, value in pairs)

    def _or_none(self, saved: Any) -> Any:
        return None if (value := self._value(saved)) is _DROPPED else value

    def _value(self, saved: Any) -> Any:
        """A renamed value, or `_DROPPED`. A dropped item is None in a tuple, but leaves a tuple of classes."""
        if type(saved) is tuple:
            classes = all(type(each) is dict and "type" in each for each in saved)
            return self._items(saved) if classes else tuple(map(self._or_none, saved))
        if type(saved) is not dict:
            return saved
        ((name, content),) = saved.items()
        if name == "ref":
            return _DROPPED if content in self._dropped else saved
        if name == "type":
            return {"type": new} if (new := self.class_name(content)) else _DROPPED
        if name == "frozenset":
            return {name: self._items(content)}
        if (new := self.class_name(name)) is None:
            return _DROPPED
        if type(content) is dict:  # a named tuple
            return {new: self._fields(name, content)}
        if self._types.is_enum(new):
            if type(content) is str:
                return {new: member} if (member := self.field_name(name, content)) else _DROPPED
            if type(content) is tuple:  # the members of a flag
                members = (self.field_name(name, each) if type(each) is str else each for each in content)
                content = tuple(filter(None, members))
        return {new: content}


def _without_clashes(items: Iterable[tuple[str, str, Any]]) -> dict[str, Any]:
    """Takes each old name, new name and value."""
    old_names: dict[str, str] = {}
    values = {}
    for old, new, value in items:
        if old_names.setdefault(new, old) != old:
            raise ValueError(f"renamed would give both {old_names[new]} and {old} the name {new}")
        values[new] = value
    return values
