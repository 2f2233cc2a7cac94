"""Refuses unknown keys, and suggests the one that was meant."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


def advice(wrong: object, known: Collection[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    if nearest := get_close_matches(str(wrong).lower(), by_lower_case, 1):
        return f"Did you mean {by_lower_case[nearest[0]]!r}?"
    return f"Choose from {', '.join(known)}."


def check_keys(given: Iterable[str], known: Collection[str], where: str) -> None:
    for key in given:
        if key not in known:
            raise ValueError(f"{where} has no key {key!r}. {advice(key, known)}")
