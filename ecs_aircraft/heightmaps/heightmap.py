"""What every kind of heightmap file is read into."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

MAX_SIDE = 4097
MAX_SAMPLES = MAX_SIDE * MAX_SIDE
HIGHEST_GROUND = 9000
"""Metres. A file whose numbers go higher is not in metres."""


class NotInMetresError(ValueError):
    """The file is a valid image with no metres in it: grey levels with no `height` given, or just a picture."""


class Heightmap(NamedTuple):
    """A file's samples, with its top row first."""

    samples: NDArray[Any]
    """Grey levels, or metres with NaN for a void."""
    white: float | None = None
    """The grey level of white. None if the samples are metres."""
    cell: tuple[float, float] | None = None
    """Metres between columns and between rows, if the file says."""


def check_size(columns: int, rows: int) -> None:
    """Refuse a grid that cannot be a `Terrain`, before it is decoded."""
    if min(columns, rows) < 2 or columns * rows > MAX_SAMPLES:
        raise ValueError(
            f"it must be at least 2 by 2, with at most {MAX_SAMPLES:,} samples ({MAX_SIDE:,} by {MAX_SIDE:,}), "
            f"but is {columns:,} by {rows:,}"
        )
