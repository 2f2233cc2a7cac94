"""Reads a map, template or tileset file into the layout of Tiled's JSON, whichever format it is in.

This uses the standard library because neither Tiled package will do unpatched. pytiled-parser 2.2.9 raises
KeyError on older tilesets and cannot follow a JSON map to an XML template. pytmx 3.32 reads no JSON, takes
ellipses for rectangles and drops a template's class and size.
"""

import io
import json
import os
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .errors import LevelError
from .fields import MAX_DEPTH, TOO_DEEP, Record, wrong

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_MEGABYTES = 50
# What may come before a file's first character: byte order marks, white space, and the zeros of UTF-16.
PADDING = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"
# Where to give up on XML early: groups and two-element class properties, both at their deepest.
MAX_ELEMENT_DEPTH = 4 * MAX_DEPTH

LISTS = {
    "objectgroup": "layers",
    "group": "layers",
    "object": "objects",
    "tileset": "tilesets",
    "tile": "tiles",
}
SINGLES = ("tileoffset", "image")
FLAGS = ("ellipse", "capsule", "point")
PATHS = ("polygon", "polyline")


def path_of(source: Source) -> Path:
    """A file's path. An open file that has no name is given one in the working directory."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(name if isinstance(name, str | os.PathLike) else "<open file>")


def read_document(source: Source, expected: str) -> Record:
    """The content of a file that should be a "map", a "template" or a "tileset"."""
    try:
        content = _read_bytes(source)
        is_json = content.lstrip(PADDING).startswith((b"{", b"["))
        document = json.loads(content) if is_json else _parse_xml(content)
    except LevelError:
        raise
    except FileNotFoundError as error:
        raise LevelError("there is no such file") from error
    except RecursionError:
        raise LevelError(TOO_DEEP) from None
    except ElementTree.ParseError as error:
        raise LevelError(f"it is not valid XML: {error}") from error
    except json.JSONDecodeError as error:
        raise LevelError(f"it is not valid JSON: {error}") from error
    except (OSError, ValueError, LookupError) as error:
        raise LevelError(f"it cannot be read: {error}") from error

    # Early JSON files do not say what they are, so they are known by a field that only their kind has.
    mark = {"map": "layers", "template": "object", "tileset": "tilewidth"}[expected]
    if not isinstance(document, dict) or document.get("type", mark in document and expected) != expected:
        raise LevelError(f"it is not a Tiled {expected}")
    return document


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return _read_bytes(file)
    content = source.read(MAX_MEGABYTES * 1_000_000 + 1)
    if len(content) > MAX_MEGABYTES * 1_000_000:
        raise LevelError(f"it is larger than {MAX_MEGABYTES} MB")
    return content.encode() if isinstance(content, str) else content


def _parse_xml(content: bytes) -> Record:
    depth = 0
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_ELEMENT_DEPTH:
            raise LevelError(TOO_DEEP)
        root = element
    document = _record(root)
    if root.tag == "template":
        document = {key: items[0] for key in ("object", "tileset") if (items := document.get(f"{key}s"))}
    return document | {"type": root.tag}


def _record(element: Element) -> Record:
    record: Record = dict(element.attrib)
    lists: dict[str, list[Record]] = {}
    for child in element:
        if child.tag in LISTS:
            lists.setdefault(LISTS[child.tag], []).append(_record(child))
        elif child.tag in SINGLES:
            record[child.tag] = child.attrib
        elif child.tag in FLAGS:
            record[child.tag] = True
        elif child.tag in PATHS:
            record[child.tag] = child.get("points", "")
        elif child.tag == "properties":
            lists["properties"] = [_property(item) for item in child]
    if isinstance(image := record.get("image"), dict):
        record |= {f"image{key}": value for key, value in image.items()}
    return record | lists


def _property(element: Element) -> Record:
    record: Record = dict(element.attrib)
    if record.get("type") == "class":
        record["properties"] = [_property(member) for member in element.findall("properties/property")]
    elif record.get("type") == "list":
        record["value"] = [_property(item) for item in element.findall("item")]
    else:
        record.setdefault("value", element.text or "")  # Text of several lines is the element's content.
    return record


def xml_points(points: str) -> list[Record]:
    """The `points` attribute of a polygon or a polyline, in JSON's layout."""
    pairs = [pair.split(",") for pair in points.split()]
    for pair in pairs:
        if len(pair) != 2:
            raise wrong("each point", "written as x,y", ",".join(pair))
    return [{"x": x, "y": y} for x, y in pairs]
