"""Grades a touch-down by its sink rate."""

from typing import NamedTuple

BRONZE, SILVER, GOLD = 1, 2, 3


class Grade(NamedTuple):
    name: str
    sink: float
    """The hardest touch-down that earns it, m/s."""
    medal: int
    """The best that a mission can end with after it."""


GRADES = [
    Grade("Perfect", 0.8, GOLD),
    Grade("Smooth", 1.6, GOLD),
    Grade("Firm", 2.7, SILVER),
    Grade("Hard", float("inf"), BRONZE),
]


def grade(sink: float) -> Grade:
    return next(grade for grade in GRADES if sink <= grade.sink)


def sink_allowed(medal: int) -> float:
    return max(grade.sink for grade in GRADES if grade.medal >= medal)
