"""Names the first difference between two recorded worlds."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from .encoding import Encoder
from .world_state import WorldState


class _Describer(Encoder):
    """Gives only the class of what a file could not hold, in place of an error."""

    def unstorable(self, item: object, place: str) -> tuple[str, Any]:
        return type(item).__name__, None


def first_difference(one: WorldState, other: WorldState) -> str | None:
    for (place, value), (other_place, other_value) in zip_longest(
        _values(one), _values(other), fillvalue=("nothing", "")
    ):
        if place != other_place:
            return f"one has {place} where the other has {other_place}"
        if value != other_value:
            return f"{place} is {value[:80]} in one and {other_value[:80]} in the other"
    return None


def _values(state: WorldState) -> Iterator[tuple[str, str]]:
    """Each value as text, so that NaN equals itself.

    The physics' and the systems' own state is left out: a difference there soon shows in the components.
    """
    describer = _Describer(state)
    document = describer.document()
    yield "sim.time", repr(state.time)
    for entity, components in document["entities"]:
        yield f"entity {entity}", ", ".join(components)
    for place, (_, content) in zip(describer.places, describer.objects, strict=True):
        if place.startswith(("Entity", "The space", "space")):
            fields = content if isinstance(content, dict) else {"": content}
            yield from (
                (f"{place}.{name}".rstrip("."), repr(value)) for name, value in sorted(fields.items())
            )
