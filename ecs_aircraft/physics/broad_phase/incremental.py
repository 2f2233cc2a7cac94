"""An incremental broad phase: it searches among fat boxes, and again only when a body leaves its box."""

from collections.abc import Callable

import numpy as np

from ...arrays import NO_ROWS, Floats, Ints, find
from ...core.memo import Memo
from .sweep_and_prune import MIN_BUNDLED_BOXES, NO_BOXES, Boxes, overlapping, overlapping_one_another

MAX_SINGLE_QUERIES = 4
"""Query up to this many escaped boxes singly; for more, rebuild."""
MAX_OVERLAPS = 100
"""Boxes get no margin if it would make each overlap about this many others."""
RETRY_MARGIN_AFTER = 60
"""Where enlarged boxes have not lasted a step, plain ones are used for this many searches."""

Margins = tuple[Floats | float, Floats | float]
"""How far each box of the two sets may move before another search."""


class BroadPhase:
    """Searches among fat boxes, which have a margin, and again only for the boxes that have left theirs."""

    def __init__(self, among_themselves: bool = False) -> None:
        """With `among_themselves`, the first set's boxes count as the start of the second, and pair once."""
        self._among_themselves = among_themselves
        self._keys = NO_ROWS
        self._fat_a = self._fat_b = NO_BOXES
        self._candidates = NO_ROWS, NO_ROWS
        self._age = self._wasted = 0
        """Calls since the last full search, and how many searches in a row have lasted only one."""
        self._follow_keys = Memo(self._follow)
        self._second_set_escaped = Memo(self._has_escaped)

    def pairs(self, keys: Ints, a: Boxes, b: Boxes, margin: Callable[[], Margins]) -> tuple[Ints, Ints]:
        """The rows of `a` and of `b` that overlap. `keys` ascend, and follow `a`'s rows as those come and go."""
        self._follow_keys(keys)
        escaped = a.outside(self._fat_a)
        b_escaped, self._age = self._second_set_escaped(b, self._fat_b), self._age + 1
        if len(escaped) > MAX_SINGLE_QUERIES or b_escaped:
            self._search(a, b, margin(), b_escaped)
        elif len(escaped):
            fat = a.grown(margin()[0])
            for row in escaped.tolist():
                self._search_one(row, fat)
        i, j = self._candidates
        if len(escaped) or b_escaped:  # so that the order does not depend on past searches
            order = (i << 32 | j).argsort(kind="stable")
            i, j = self._candidates = i[order], j[order]
        if len(i):
            near = a.overlap(i, self._second(a, b), j)
            i, j = i[near], j[near]
        return i, j

    def _search(self, a: Boxes, b: Boxes, margins: Margins, b_escaped: bool) -> None:
        # Margins add candidates, so drop them while something forces a search in every step anyway.
        self._wasted, self._age = (self._wasted + 1) % RETRY_MARGIN_AFTER if self._age == 1 else 0, 0
        fat = a.grown(margins[0])
        self._fat_a = a.grown(0.0) if self._wasted >= 3 or _is_crowded(fat) else fat
        if b_escaped or self._among_themselves:
            self._fat_b = b.grown(margins[1])
        if self._among_themselves:
            i, j = overlapping_one_another(self._fat_a)
            k, others = overlapping(self._fat_a, self._fat_b)
            self._candidates = np.concatenate((i, k)), np.concatenate((j, others + len(a)))
        else:
            self._candidates = self._fat_b.search(self._fat_a)

    @staticmethod
    def _has_escaped(boxes: Boxes, enlarged: Boxes) -> bool:
        return len(boxes) != len(enlarged) or len(boxes.outside(enlarged)) > 0

    def _second(self, a: Boxes, b: Boxes) -> Boxes:
        return b if not self._among_themselves else a + b if len(b) else a

    def _follow(self, keys: Ints) -> None:
        """Renumber the rows as bodies come and go. A new row gets an empty fat box, so that it is searched."""
        was, now = find(self._keys, keys), find(keys, self._keys)
        self._keys, self._fat_a = keys, (self._fat_a + Boxes.of([(0j, -1 - 1j)])).take(was)
        i, j = self._candidates
        if self._among_themselves:
            j = np.concatenate((now, len(keys) + np.arange(len(self._fat_b))))[j]
        kept = (now[i] >= 0) & (j >= 0)
        self._candidates = now[i][kept], j[kept]

    def _search_one(self, row: int, fat: Boxes) -> None:
        a = self._fat_a = Boxes(self._fat_a.centre.copy(), self._fat_a.half.copy())
        a.centre[row], a.half[row] = fat.centre[row], fat.half[row]
        second, (i, j) = self._second(a, self._fat_b), self._candidates
        if len(second) >= MIN_BUNDLED_BOXES and not self._among_themselves:
            found = second.search(a.take(np.array([row])))[1]
        else:
            found = a.overlap(np.array([row]), second, np.arange(len(second))).nonzero()[0]
        if self._among_themselves:
            kept, found = (i != row) & (j != row), found[found != row]
            new = np.minimum(found, row), np.maximum(found, row)
        else:
            kept, new = i != row, (np.full(len(found), row), found)
        self._candidates = np.concatenate((i[kept], new[0])), np.concatenate((j[kept], new[1]))


def _is_crowded(boxes: Boxes) -> bool:
    """Whether a box overlaps more than `MAX_OVERLAPS` others on average, judged from a sample of five."""
    if len(boxes) <= MAX_OVERLAPS:
        return False
    few = np.arange(0, len(boxes), len(boxes) // 5)[:, None]
    return bool(np.count_nonzero(boxes.overlap(few, boxes, np.arange(len(boxes)))) > MAX_OVERLAPS * len(few))
