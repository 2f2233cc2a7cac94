"""Gives each straight side of a wall a single shape.

A sliding body rests a little inside a wall, so it catches on the corner of any shape that starts part way
along it. Where stacked pieces share a straight side, their corners are pulled into the wall, and one new
piece fills the strip that they leave.
"""

from collections.abc import Iterator

Point = tuple[float, float]
Stack = tuple[list[Point], list[Point]]
"""A convex piece, as its left and right sides from the top down."""

STRAIGHT = 1e-5
"""Sides whose slopes differ by less than this are one side."""


def cover_seams(stacks: list[Stack]) -> Iterator[list[Point]]:
    """Pull back the corners of `stacks`, which come from the top down, and yield the new pieces."""
    for side, inwards in (0, 1), (1, -1):
        for joints in _straight_runs(stacks, side):
            # Half the wall's thickness, to leave room for a strip along its other side.
            depth = min(min(_width(upper, -1), _width(lower, 0)) for upper, lower in joints) / 2
            for upper, lower in joints:
                x, y = lower[side][0]
                upper[side][-1] = lower[side][0] = x + inwards * depth, y
            (first, _), (_, last) = joints[0], joints[-1]
            yield [*first[side][-2:], *last[side][:2]]


def _straight_runs(stacks: list[Stack], side: int) -> list[list[tuple[Stack, Stack]]]:
    """For each straight face on this side of several stacks, its joints, as the stacks above and below."""
    by_top_corner = {stack[side][0]: stack for stack in stacks if _width(stack, 0) > 0}
    runs: list[list[tuple[Stack, Stack]]] = []
    run_through: dict[int, list[tuple[Stack, Stack]]] = {}
    for upper in stacks:
        lower = by_top_corner.get(upper[side][-1])
        if not lower or _width(upper, -1) <= 0:
            continue
        (x0, y0), (x1, y1), (x2, y2) = *upper[side][-2:], lower[side][1]
        if abs((x1 - x0) / (y1 - y0) - (x2 - x1) / (y2 - y1)) <= STRAIGHT:
            del by_top_corner[x1, y1]
            run = run_through.pop(id(upper), [])
            if not run:
                runs.append(run)
            run.append((upper, lower))
            if len(lower[side]) == 2:
                run_through[id(lower)] = run
    return runs


def _width(stack: Stack, end: int) -> float:
    return stack[1][end][0] - stack[0][end][0]
