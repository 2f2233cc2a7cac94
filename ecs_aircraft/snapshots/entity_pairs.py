"""Matches the entities of a file to those of the running world, by their fingerprints.

The first pass compares whole fingerprints. The second leaves out their numbers, since many games start things in
random places. Each pass pairs equal ids first, and then look-alikes in order. What is left is paired by id, unless
that could put a sprite, or anything else that snapshots ignore, on the wrong entity.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable

from .fingerprints import Fingerprint, Fingerprints

Key = Callable[[Fingerprint], Hashable]


class EntityPairs:
    """One matching of a file to a world. Call `find` once."""

    def __init__(self, saved: Fingerprints, live: Fingerprints, has_fingerprints: bool) -> None:
        """Unless the file `has_fingerprints`, `saved` shows its entities in mid-play, and is trusted less."""
        self._has_fingerprints = has_fingerprints
        self._saved, self._live = dict(saved.by_entity), dict(live.by_entity)
        """The entities that have yet to be paired."""
        self._start_up = min(saved.start_up, live.start_up) if has_fingerprints else live.start_up
        self._same_start = saved.start_up == live.start_up or not has_fingerprints
        self._comparable = _comparable_keys(saved.by_entity.values(), live.by_entity.values())
        self._pairs: dict[int, int] = {}

    def find(self, with_ignored: dict[int, str]) -> dict[int, int]:
        """The live id for each saved id. `with_ignored` names an ignored part of each live entity that has one."""
        for key in self._whole, self._without_numbers:
            if self._same_start:
                self._pair_by_id(key)
            # Entities that were made during play often look alike, so only an exact match may change their ids.
            self._pair_in_order(key, anywhere=self._has_fingerprints and key == self._whole)
        shifted = [live for saved, live in self._pairs.items() if saved != live]
        live_ids = [self._pairs[saved] for saved in sorted(self._pairs)]
        # Without fingerprints, pairs that are out of order may be two look-alikes that play has swapped.
        if not self._has_fingerprints and live_ids != sorted(live_ids):
            for entity in with_ignored.keys() & shifted:
                raise _ambiguity_error(entity, with_ignored[entity])
        ids_unchanged = self._same_start and not any(entity <= self._start_up for entity in shifted)
        for entity in sorted(self._saved.keys() & self._live.keys()):
            if entity not in with_ignored or self._is_same_entity(entity, ids_unchanged):
                self._pairs[entity] = entity
            elif entity <= self._start_up:
                raise _ambiguity_error(entity, with_ignored[entity])
        return self._pairs

    def _whole(self, fingerprint: Fingerprint) -> Hashable:
        return frozenset(item for item in fingerprint.items() if item[0] in self._comparable)

    def _without_numbers(self, fingerprint: Fingerprint) -> frozenset[tuple[str, object]]:
        return frozenset(
            (key, value)
            for key, value in fingerprint.items()
            if key in self._comparable and type(value) is str
        )

    def _pair(self, saved: int, live: int) -> None:
        self._pairs[saved] = live
        del self._saved[saved], self._live[live]

    def _pair_by_id(self, key: Key) -> None:
        for entity in self._saved.keys() & self._live.keys():
            if key(self._saved[entity]) == key(self._live[entity]):
                self._pair(entity, entity)

    def _pair_in_order(self, key: Key, anywhere: bool) -> None:
        """Where both worlds have equally many entities with one key, pair them in order of id.

        Unless `anywhere`, only for a group that begins among the entities that the game made at start-up.
        """
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, entities in enumerate((self._saved, self._live)):
            for entity in sorted(entities):
                groups[key(entities[entity])][side].append(entity)
        for saved, live in groups.values():
            if len(saved) == len(live) and (anywhere or min(saved[0], live[0]) <= self._start_up):
                for pair in zip(saved, live, strict=True):
                    self._pair(*pair)

    def _is_same_entity(self, entity: int, ids_unchanged: bool) -> bool:
        """Whether an id whose fingerprint differs between the two worlds is still the same entity."""
        saved, live = (dict(self._without_numbers(each[entity])) for each in (self._saved, self._live))
        saved_ignored, live_ignored = (
            {key: text for key, text in each.items() if key[0] == "~"} for each in (saved, live)
        )
        if saved_ignored == live_ignored and any(live_ignored.values()):
            return True  # whatever it is, it had a sprite just like this one
        gained_or_lost = saved.keys() <= live.keys() or live.keys() <= saved.keys()
        if not self._has_fingerprints:
            return ids_unchanged and (gained_or_lost or entity <= self._start_up)
        agree = all(saved[key] == live[key] for key in saved.keys() & live.keys())
        return ids_unchanged and gained_or_lost and agree and entity <= self._start_up


def _comparable_keys(saved: Collection[Fingerprint], live: Collection[Fingerprint]) -> set[str]:
    """The keys worth comparing: not those added since the save, nor text that differs in every run, like a UUID."""
    saved_values, live_values = _values_by_key(saved), _values_by_key(live)
    comparable = set()
    for key, values in saved_values.items():
        is_class, is_text = values == {""}, any(type(each) is str for each in values)
        if key[0] == "~" or not is_text:
            if key in live_values:
                comparable.add(key)
        elif is_class or values & live_values.get(key, set()):
            comparable.add(key)
    return comparable


def _values_by_key(fingerprints: Collection[Fingerprint]) -> dict[str, set[object]]:
    values: dict[str, set[object]] = {}
    for fingerprint in fingerprints:
        for key, value in fingerprint.items():
            values.setdefault(key, set()).add(value)
    return values


def _ambiguity_error(entity: int, ignored: str) -> ValueError:
    return ValueError(
        f"entity {entity} has an ignored {ignored}, and there is no telling which entity of the file it belongs "
        "to, since the game now starts with other entities. Call esper.clear_database(), restore, and then "
        "give the loaded entities what snapshots ignore"
    )
