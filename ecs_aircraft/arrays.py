"""Names for the arrays that systems compute with. A point or vector of the plane is a complex number."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
"""An array of numbers."""
Ints = NDArray[np.int64]
"""An array of entities, or of rows."""
Flags = NDArray[np.bool_]
"""An array of true or false."""
Vectors = NDArray[np.complex128]
"""An array of points or vectors of the plane, each x + yj."""
Samples = NDArray[np.float32]
Indices = NDArray[np.intp]

A = TypeVar("A", bound=NDArray[Any])


def frozen(array: A) -> A:
    """Make an array read-only, so that it can be shared and cached."""
    array.setflags(write=False)
    return array


NO_ROWS: Ints = frozen(np.zeros(0, np.int64))


def as_vectors(x: Floats, y: Floats) -> Vectors:
    """As `x + 1j * y`, which takes twice as long."""
    vectors = x.astype(complex)
    vectors.imag = y
    return vectors


def dot(a: Vectors, b: Vectors) -> Floats:
    """The dot product of each pair of vectors."""
    return a.real * b.real + a.imag * b.imag


def some(flags: Flags) -> bool:
    """As `flags.any()`, which takes seven times as long."""
    return 1 in flags.tobytes()


def every(flags: Flags) -> bool:
    """As `flags.all()`."""
    return 0 not in flags.tobytes()


def find(ascending: Ints, wanted: Ints) -> Ints:
    """The index of each wanted number in `ascending`, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    rows = np.minimum(ascending.searchsorted(wanted), len(ascending) - 1)
    return np.where(ascending[rows] == wanted, rows, -1)


def identities(objects: NDArray[Any]) -> Indices:
    """The `id()` of each item in an array of objects, which holds just those addresses."""
    return np.frombuffer(objects.tobytes(), np.intp)


def are(objects: NDArray[Any], wanted: object) -> Flags:
    """Which items in an array of objects are this very object. For an enum it is as `==`, and far quicker."""
    same: Flags = identities(objects) == id(wanted)
    return same


def distinct(objects: NDArray[Any]) -> tuple[list[Any], Indices]:
    """The different objects in an array, in the order that they first come, and which of them each item is.

    A fleet shares a few airframes and clips, so this spares a loop over the fleet.
    """
    ids = identities(objects)
    if every(ids == ids[:1]):
        return objects[:1].tolist(), np.zeros(len(ids), np.intp)
    _, first, places = np.unique(ids, return_index=True, return_inverse=True)
    order = first.argsort()
    return objects[first[order]].tolist(), order.argsort()[places]


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For counts (2, 3): the owners (0, 0, 1, 1, 1) and the places (0, 1, 0, 1, 2)."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def clamp(values: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """As `np.clip`, which takes three times as long on a short array."""
    return np.minimum(np.maximum(values, low), high)


def unit_vectors(vectors: Vectors) -> Vectors:
    """The direction of each vector, or 0 for one with no length."""
    return vectors * (1 / np.maximum(np.abs(vectors), 1e-9))


def turn_to(heading: Floats, angle: Floats) -> Floats:
    """The shorter turn from `angle` to `heading`, -π to π."""
    turn = heading - angle
    return turn - math.tau * np.rint(turn / math.tau)
