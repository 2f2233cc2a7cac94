"""Guesses which of a map's own words mean walls and water. A wrong guess is worse than none."""

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from itertools import islice

from ..components import BoundaryZone, RigidBody
from .classes import BUILDING, BUILT_IN, COLLISION_SHAPES, Scope, is_collider, true_properties
from .colliders import Planned
from .errors import LevelError
from .fields import normalize
from .reader import MapReader

Trial = Callable[[Mapping[str, str]], list[Planned]]
"""Plans the map's entities again, with other `classes`. Raises LevelError."""

# A name counts only if it is one of these words, with nothing else but filler: not "Wall decor" or "No collision".
COLLISION = re.compile("colli[ds](e|er|ion|able|ible)s?|solids?|block(ed|ing|ers?)|obstacles?|impassable")
WALLS = re.compile("walls?|buildings?")
WATERS = re.compile("water|seas?|lakes?|rivers?|oceans?|ponds?")
FILLER = re.compile("is|has|layers?|tiles?|objects?|map|areas?|zones?|box(es)?|shapes?|static|deep|shallow")

MAX_TRIALS = 6
MAX_COVER = 0.9
"""A layer that covers more of the map than this is the ground, or the backdrop that the ground is painted on."""
SIMILARITY, SHORT_NAME = 0.85, 5


def suggested_classes(reader: MapReader, contents: list[Scope], try_classes: Trial) -> dict[str, str]:
    """The likely `classes=` for a map that made no entity. Each entry has been tried, and loads."""
    likely = islice(dict(_likely(reader, contents)).items(), MAX_TRIALS)
    return {
        word: kind for word, kind in likely if _works({word: kind}, try_classes, reader.level.bounds.area())
    }


def misspelt_class(name: str) -> str | None:
    """The built-in class that a name is a typo of, if any."""
    word = normalize(name)
    for ours, spelling in BUILT_IN.items():
        # Many real words are near a short one: waiter, later, wafer.
        is_close = len(ours) > SHORT_NAME and get_close_matches(word, [ours], 1, SIMILARITY)
        if is_close or word in _typos(ours):
            return spelling
    return None


def _typos(word: str) -> Iterator[str]:
    """The word, its plural, and the word with a letter dropped, doubled or swapped with the next."""
    yield from (word, word + "s")
    for index, letter in enumerate(word):
        before, after = word[:index], word[index + 1 :]
        yield from (before + after, before + 2 * letter + after, before + after[:1] + letter + after[1:])


def _likely(reader: MapReader, contents: list[Scope]) -> Iterator[tuple[str, str]]:
    layers = {id(scope) for scope in reader.layer_scopes}
    kinds = dict.fromkeys(scope.kind for scope in contents)
    flags = [key for scope in contents for key in true_properties(scope)]
    # An object that has a class is named for the game's sake: a warp called "Lake" leads to one.
    names = [scope.name for scope in contents if id(scope) in layers or not scope.kind]
    words = [word for word in dict.fromkeys([*kinds, *flags, *names]) if word != COLLISION_SHAPES]
    has_shapes = any(scope.name == COLLISION_SHAPES for scope in contents)
    has_collision = any(_means(COLLISION, word) for word in words)

    for kind in kinds:
        if is_collider(meant := misspelt_class(kind) or ""):
            yield kind, meant
    for word in words:
        # Where a map says what collides, its layers of walls are only their pictures.
        if _means(COLLISION, word) or (_means(WALLS, word) and not has_collision and not has_shapes):
            yield word, BUILDING
        elif _means(WATERS, word):
            yield word, "water"
    if has_shapes and not has_collision:
        yield COLLISION_SHAPES, BUILDING


def _means(meaning: re.Pattern[str], name: str) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    telling = [word for word in words if not FILLER.fullmatch(word)]
    return bool(telling) and all(meaning.fullmatch(word) for word in telling)


def _works(classes: Mapping[str, str], try_classes: Trial, map_area: float) -> bool:
    try:
        components = [component for _, each in try_classes(classes) for component in each]
    except LevelError:
        return False
    shapes = [shape for each in components if isinstance(each, RigidBody) for shape in each.body.shapes]
    shapes += [shape for each in components if isinstance(each, BoundaryZone) for shape in each.shapes]
    return bool(shapes) and not sum(shape.area for shape in shapes) > MAX_COVER * map_area > 0
