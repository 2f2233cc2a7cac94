"""The file round a snapshot's document: a signature, a version, and MessagePack compressed with Zstandard."""

import os
import struct
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgpack
import zstandard

from .errors import SnapshotError

SIGNATURE, VERSION = b"ECSAIR\r\n", 1
HEADER = struct.Struct("<8sI")
MAX_BYTES = 256 << 20
"""The most that a document may take, unpacked."""
MAX_VALUES = 8_000_000
"""The most items that its arrays and maps may have in all. A byte of the file can be a whole Python object."""

Document = dict[str, Any]


def write(path: str | os.PathLike[str], document: Document) -> None:
    packed, target = msgpack.packb(document, unicode_errors="surrogatepass"), Path(path).resolve()
    _unpack(packed, f"Cannot save {os.fspath(path)}")
    draft = target.with_name(f"{target.name}.{uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(
                HEADER.pack(SIGNATURE, VERSION)
                + zstandard.ZstdCompressor(write_checksum=True).compress(packed)
            )
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def read(path: str | os.PathLike[str]) -> Document:
    name = os.fspath(path)
    with open(path, "rb") as file:
        header = file.read(HEADER.size)
        if not SIGNATURE.startswith(header[: len(SIGNATURE)]):
            raise SnapshotError(f"{name} is not a snapshot file")
        if len(header) < HEADER.size:
            raise SnapshotError(f"{name} is cut short")
        if (version := HEADER.unpack(header)[1]) > VERSION:
            raise SnapshotError(
                f"{name} is from a newer ecs-aircraft: it has format {version}, and this one reads up to {VERSION}"
            )
        _check_size(os.fstat(file.fileno()).st_size, name)
        compressed = file.read()
    try:
        _check_size(zstandard.frame_content_size(compressed), name)
        packed = zstandard.ZstdDecompressor().decompress(compressed, allow_extra_data=False)
    except zstandard.ZstdError as error:
        raise SnapshotError(f"{name} is cut short or damaged ({error})") from None
    return _unpack(packed, name)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise SnapshotError(
            f"{name}: it is too large, at {size >> 20} MB; a snapshot may take {MAX_BYTES >> 20} MB"
        )


def _unpack(packed: bytes, name: str) -> Document:
    _check_size(len(packed), name)
    values = 0

    def count(items: Any) -> Any:
        nonlocal values
        if (values := values + len(items) + 4) > MAX_VALUES:
            raise SnapshotError(f"{name}: it is too large, with over {MAX_VALUES:,} values")
        return items

    try:
        document = msgpack.unpackb(
            packed,
            use_list=False,
            unicode_errors="surrogatepass",
            list_hook=count,
            object_hook=count,
            max_array_len=MAX_VALUES,
            max_map_len=MAX_VALUES,
            max_ext_len=0,
        )
    except SnapshotError:
        raise
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise SnapshotError(f"{name} is damaged ({error!r})") from None
    if not isinstance(document, dict):
        raise SnapshotError(f"{name} is damaged: it holds no world")
    return document
