"""What an object takes from its template and from its tile."""

from dataclasses import dataclass
from pathlib import Path

from pymunk import Vec2d

from .documents import FLAGS, PATHS, read_document
from .errors import LevelError, within
from .fields import Record, class_of, integer, number, part, parts, text, wrong
from .properties import properties_of

# The top four bits of a tile's global id say how its picture is flipped, which leaves its box as it is.
TILE_ID_BITS = 0x0FFFFFFF

# Where a tile object's position lies in its box.
ANCHORS = {
    "topleft": Vec2d(0, 0),
    "top": Vec2d(0.5, 0),
    "topright": Vec2d(1, 0),
    "left": Vec2d(0, 0.5),
    "center": Vec2d(0.5, 0.5),
    "right": Vec2d(1, 0.5),
    "bottomleft": Vec2d(0, 1),
    "bottom": Vec2d(0.5, 1),
    "bottomright": Vec2d(1, 1),
}


@dataclass(frozen=True, slots=True)
class Tile:
    record: Record
    size: Vec2d
    corner: Vec2d
    """The top left of an object's box, from the object's position, as fractions of its size."""


@dataclass(frozen=True, slots=True)
class Resolved:
    """An object with all that it inherits."""

    fields: Record
    kind: str
    properties: Record
    tile: Tile | None


class Inheritance:
    """Resolves the objects of one map. Each file is read once, and only if an object needs it."""

    def __init__(self, document: Record, folder: Path) -> None:
        self._tilesets = parts(document, "tilesets")
        self._folder = folder
        self._default_alignment = "bottom" if document.get("orientation") == "isometric" else "bottomleft"
        self._templates: dict[str, tuple[Record, Tile | None]] = {}
        self._tileset_files: dict[Path, Record] = {}
        self._tiles: dict[int, Tile] = {}

    def resolve(self, own: Record) -> Resolved:
        source = text(own, "template")
        template, tile = self._template(source) if source else ({}, None)
        if gid := _gid(own):
            if gid not in self._tiles:
                self._tiles[gid] = self._tile(gid, self._tilesets, self._folder)
            tile = self._tiles[gid]

        replaced = ("x", "y", *(FLAGS + PATHS if any(key in own for key in FLAGS + PATHS) else ()))
        fields = {key: value for key, value in template.items() if key not in replaced} | own
        fields["name"] = text(own, "name") or text(template, "name")
        kind = ""
        properties: Record = {}
        for layer in (tile.record if tile else {}, template, own):
            kind = class_of(layer) or kind
            properties |= properties_of(layer)
        return Resolved(fields, kind, properties, tile)

    def _template(self, source: str) -> tuple[Record, Tile | None]:
        if source not in self._templates:
            path = self._folder / source
            with within(f"template {path}"):
                document = read_document(path, "template")
                if "object" not in document:
                    raise LevelError("it holds no object")
                template = part(document, "object")
                gid = _gid(template)
                tile = self._tile(gid, [part(document, "tileset")], path.parent) if gid else None
            self._templates[source] = template, tile
        return self._templates[source]

    def _tile(self, gid: int, tilesets: list[Record], folder: Path) -> Tile:
        starts = {integer(tileset.get("firstgid"), "firstgid"): tileset for tileset in tilesets}
        first = max((start for start in starts if start <= gid), default=None)
        if first is None:
            raise LevelError(f"its tile {gid} is in no tileset")
        tileset = starts[first]
        source = text(tileset, "source")
        with within(f"tileset {folder / source if source else text(tileset, 'name')}"):
            if source:
                path = folder / source
                if path not in self._tileset_files:
                    self._tileset_files[path] = read_document(path, "tileset")
                tileset = self._tileset_files[path]
            return self._describe(tileset, gid - first)

    def _describe(self, tileset: Record, index: int) -> Tile:
        record = _tile_record(tileset, index)
        size = Vec2d(
            number(record, "width") or number(record, "imagewidth") or number(tileset, "tilewidth"),
            number(record, "height") or number(record, "imageheight") or number(tileset, "tileheight"),
        )
        alignment = text(tileset, "objectalignment")
        anchor = ANCHORS.get(self._default_alignment if alignment in ("", "unspecified") else alignment)
        if anchor is None:
            raise wrong("objectalignment", f"one of {', '.join(ANCHORS)}", alignment)
        offset = part(tileset, "tileoffset")
        shift = Vec2d(number(offset, "x") / (size.x or 1), number(offset, "y") / (size.y or 1))
        return Tile(record, size, shift - anchor)


def _gid(record: Record) -> int:
    return integer(record.get("gid", 0), "gid") & TILE_ID_BITS


def _tile_record(tileset: Record, index: int) -> Record:
    if isinstance(tileset.get("tiles"), dict) or "tileproperties" in tileset:  # JSON before Tiled 1.2.
        properties = part(part(tileset, "tileproperties"), str(index))
        return part(part(tileset, "tiles"), str(index)) | {"properties": properties}
    return next((tile for tile in parts(tileset, "tiles") if number(tile, "id") == index), {})
