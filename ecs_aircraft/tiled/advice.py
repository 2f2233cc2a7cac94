"""The text of the warning for a map that loads, but probably not as its author meant."""

import json
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from .classes import BUILDING, BUILT_IN, COLLISION_SHAPES, Scope, is_collider, is_true
from .fields import normalize
from .level import LevelLayer, LevelObject
from .properties import setting
from .reader import MapReader
from .terrain import is_terrain

# What people call things, for guessing a `classes=`. These match normalized names.
HINTS = {
    BUILDING: re.compile("(?<!no)(?<!non)(?<!not)(colli[ds]|solid|wall|block|obstacle|building)"),
    "water": re.compile("water|^sea$|lake|river|ocean"),
}
SIMILARITY = 0.85
MAX_LISTED = 20


def advice(reader: MapReader, makes_entities: bool) -> str:
    """What the author of a loaded map should be told; empty if nothing."""
    contents = [scope for read in reader.objects for scope in read.scopes]
    for tiles, layers in reader.tile_layers:
        contents += [scope for tile in tiles.tiles for scope in (tile.scope, *layers)]
    lines = [] if makes_entities else list(_inventory(reader, contents))

    kinds = [scope.kind for scope in contents + reader.layer_scopes]
    for kind in _unique([*kinds, *reader.classifier.mapping.values()]):
        is_known = normalize(kind) in BUILT_IN | reader.classifier.mapping
        if not is_known and (meant := _near_miss(kind)):
            lines.append(f"The class {kind!r} makes no entity. Did you mean {meant!r}?")
    sources: list[LevelObject | LevelLayer] = [*reader.level.objects, *reader.level.layers]
    if any(is_terrain(each) and setting(each.properties, "height") is None for each in sources):
        lines.append("Outlines and images of the class 'terrain' are ignored unless they have a height.")
    return "\n".join(lines)


def _inventory(reader: MapReader, contents: list[Scope]) -> Iterator[str]:
    """The map's own words, and a `classes=` to try. `contents` are the scopes of its objects and tiles."""
    scopes = contents + reader.layer_scopes
    flags = _true_properties(scopes)
    others = (key for scope in scopes for key in scope.properties if key not in flags)
    yield f"It made no entity. Entities come from the classes {_listed(list(BUILT_IN.values()))}, and it has:"
    for heading, words in {
        "Layers": _unique(scope.name for scope in reader.layer_scopes),
        "Classes": _unique(scope.kind for scope in scopes),
        "Object names": _unique(item.name for item in reader.level.objects),
        "True properties": flags,
        "Other properties": _unique(others),
        "Tiles with": _unique(scope.name for scope in scopes if scope.name == COLLISION_SHAPES),
    }.items():
        if words:
            yield f"  {heading}: {_listed(words)}"
    example = json.dumps(_guess(contents), ensure_ascii=False)
    yield f"Say which is which, for example with classes={example}, or use read_level if you want no entities."


def _guess(scopes: list[Scope]) -> dict[str, str]:
    names = _unique(scope.name for scope in scopes)
    words = _unique([*(scope.kind for scope in scopes), *_true_properties(scopes), *names])
    guess = {}
    for word in words:
        hinted = (kind for kind, hint in HINTS.items() if hint.search(normalize(word)))
        kind = _near_miss(word) or next(hinted, "")
        if is_collider(kind) and word != COLLISION_SHAPES:
            guess[word] = kind
    return guess or {COLLISION_SHAPES if COLLISION_SHAPES in names else next(iter(words), "Walls"): BUILDING}


def _true_properties(scopes: list[Scope]) -> list[str]:
    return _unique(key for scope in scopes for key, value in scope.properties.items() if is_true(value))


def _near_miss(kind: str) -> str | None:
    word = normalize(kind)
    swapped = [name for name in BUILT_IN if sorted(name) == sorted(word)]
    close = swapped or get_close_matches(word, BUILT_IN, 1, SIMILARITY)
    return BUILT_IN[close[0]] if close else None


def _unique(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, words)))


def _listed(words: list[str]) -> str:
    more = f" and {len(words) - MAX_LISTED} more" if len(words) > MAX_LISTED else ""
    return ", ".join(map(repr, words[:MAX_LISTED])) + more
