"""The private names of pymunk's that we use. tests/physics/test_pymunk_private.py pins each."""

from collections.abc import Iterator

import pymunk


def is_locked(space: pymunk.Space) -> bool:
    """Inside a pymunk callback, where reindexing aborts the process."""
    return space._locked


def unlist(joint: pymunk.Constraint) -> None:
    """Take a joint out of its bodies' `constraints`. It still acts on them."""
    del joint.a._constraints[joint], joint.b._constraints[joint]


def newest_shapes_first(space: pymunk.Space) -> Iterator[tuple[int, pymunk.Shape]]:
    """Each with a number that goes up whenever any shape is added, or added again."""
    return ((shape._hashid, shape) for shape in reversed(space._shapes))
