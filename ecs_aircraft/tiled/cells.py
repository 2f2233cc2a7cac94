"""Decodes the data of tile layers."""

import base64
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import LevelError
from .fields import Record, choice, integer, parts, wrong
from .tilesets import ID_BITS

MAX_CELLS = 16_000_000
"""In all of a map's layers, painted or not. A few kilobytes of compressed data can claim far more."""
MAX_COORDINATE = 1_000_000_000
GID = np.dtype("<u4")


class Cells(NamedTuple):
    """The painted cells of a layer, in the file's order. Infinite maps are too sparse for a 2D array."""

    columns: NDArray[np.int32]
    rows: NDArray[np.int32]
    gids: NDArray[np.uint32]


class CellDecoder:
    """Decodes the layers of one map, and refuses more than MAX_CELLS before unpacking them."""

    def __init__(self) -> None:
        self._count = 0

    def decode(self, layer: Record) -> Cells:
        """The cells of a layer of a fixed or an infinite map."""
        chunks = parts(layer, "chunks") or ([layer] if layer.get("data") else [])
        boxes = [_box(chunk) for chunk in chunks]
        self._count += sum(width * height for _, _, width, height in boxes)
        if self._count > MAX_CELLS:
            raise LevelError(f"the map's tile layers have more than {MAX_CELLS:,} cells in all")

        found = [Cells(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, GID))]
        for chunk, (x, y, width, height) in zip(chunks, boxes, strict=True):
            gids = _gids(chunk.get("data"), layer, width * height)
            if len(gids) != width * height:
                amount = "more" if len(gids) > width * height else len(gids)
                raise LevelError(f"its data should have {width} × {height} tiles, but has {amount}")
            painted = np.flatnonzero(gids & ID_BITS).astype(np.int32)
            rows, columns = np.divmod(painted, width)
            found.append(Cells(columns + x, rows + y, gids[painted]))
        return Cells(*map(np.concatenate, zip(*found, strict=True)))


def _box(chunk: Record) -> list[int]:
    box = []
    for key, least in ("x", -MAX_COORDINATE), ("y", -MAX_COORDINATE), ("width", 0), ("height", 0):
        box.append(integer(chunk.get(key, 0), key))
        if not least <= box[-1] <= MAX_COORDINATE:
            raise wrong(key, f"from {least:,} to {MAX_COORDINATE:,}", box[-1])
    return box


def _gids(data: Any, layer: Record, count: int) -> NDArray[np.uint32]:
    if isinstance(data, str) and choice(layer, "encoding", ("csv", "base64")) == "base64":
        try:
            packed = base64.b64decode(data)
        except ValueError as error:
            raise LevelError(f"its data is not valid base64: {error}") from error
        # One tile too many is enough to tell that there are too many.
        raw = _unpack(packed, choice(layer, "compression", ("", "zlib", "gzip", "zstd")), 4 * (count + 1))
        return np.frombuffer(raw, GID, len(raw) // 4)
    try:
        if isinstance(data, str):
            line = "".join(data.splitlines()).strip(", \t")
            data = np.loadtxt([line], np.int64, delimiter=",", comments=None, ndmin=1) if line else []
        values = np.array(data, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise LevelError(f"its data is not a list of tile ids: {error}") from error
    if values.ndim != 1 or (values.clip(0, 2**32 - 1).round() != values).any():
        raise wrong("its data", "a list of tile ids", data)
    return values.astype(GID)


def _unpack(packed: bytes, compression: str, limit: int) -> bytes:
    if not compression:
        return packed
    if compression == "zstd":
        import zstandard  # Most maps never need it.

        try:
            return zstandard.ZstdDecompressor().stream_reader(packed).read(limit)
        except zstandard.ZstdError as error:
            raise LevelError(f"its zstd data is damaged: {error}") from error
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, limit)  # 32: zlib or gzip.
    except zlib.error as error:
        raise LevelError(f"its {compression} data is damaged: {error}") from error
