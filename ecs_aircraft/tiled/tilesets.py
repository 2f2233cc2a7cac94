"""Looks up tiles by their global id."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from pathlib import Path

from pymunk import Transform, Vec2d

from .classes import COLLISION_SHAPES, Scope
from .documents import read_document
from .errors import LevelError, within
from .fields import Record, choice, class_of, integer, number, part, parts, text, vector
from .grid import grid_of
from .images import picture_of
from .outlines import Outline, box_round
from .properties import PropertyReader
from .sprites import Picture

# The top four bits of a global id are flags. On a hexagonal map the diagonal flag turns by 60° instead.
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
ID_BITS = TURN_120 - 1

# Where a tile object's position lies in its box, as fractions of its size.
ALIGNMENTS = {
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
# Shapes drawn by hand rarely end exactly on the tile's edge. Closer than this many pixels, they are put on it.
SNAP = 0.5


@dataclass(frozen=True, slots=True)
class Tile:
    """One tile of a tileset."""

    tileset: "Tileset"
    id: int
    scope: Scope
    picture: Picture
    size: Vec2d
    shapes: tuple[Outline, ...]
    """Its collision shapes, in pixels from the top left of its picture."""

    def fit(self, box: Vec2d) -> tuple[Vec2d, Vec2d]:
        """The size of the picture when drawn in a box of this size, and its offset from the box's centre."""
        x, y = box.x / (self.size.x or 1), box.y / (self.size.y or 1)
        if self.tileset.keeps_aspect:
            x = y = min(x, y)
            box = self.size * x
        return box, Vec2d(self.tileset.offset.x * x, self.tileset.offset.y * y)


class Tileset:
    """One tileset, whose files are in `folder`."""

    def __init__(self, document: Record, folder: Path, properties: PropertyReader) -> None:
        self._document, self._folder, self._properties = document, folder, properties
        self._sheet = picture_of(document, folder)
        self._records = _tile_records(document)
        self.offset = vector(part(document, "tileoffset"), "x", "y")
        self.alignment = choice(document, "objectalignment", ("unspecified", *ALIGNMENTS))
        self.fills_cell = text(document, "tilerendersize") == "grid"
        self.keeps_aspect = text(document, "fillmode") == "preserve-aspect-fit"

    def tile(self, index: int) -> Tile:
        """A tile, by its id within this tileset."""
        with within(f"tile {index}"):
            record = self._records.get(index, {})
            frames = tuple(
                (self._picture(integer(frame.get("tileid"), "tileid")), number(frame, "duration") / 1000)
                for frame in parts(record, "animation")
            )
            picture = replace(self._picture(index), frames=frames)
            size = Vec2d(*picture.rect[2:])
            shapes = self._shapes(record, size)
            name = COLLISION_SHAPES if shapes else ""
            scope = Scope(class_of(record), name, self._properties.read(record, self._folder))
        return Tile(self, index, scope, picture, size, shapes)

    def _picture(self, index: int) -> Picture:
        document, record = self._document, self._records.get(index, {})
        width, height = vector(document, "tilewidth", "tileheight")
        if self._sheet.path is None:  # A collection of images.
            picture = picture_of(record, self._folder)
            x, y = vector(record, "x", "y")
            width = number(record, "width") or picture.rect[2] or width
            height = number(record, "height") or picture.rect[3] or height
        else:
            picture = self._sheet
            margin, spacing = vector(document, "margin", "spacing")
            fitting = (picture.rect[2] - margin + spacing) // (width + spacing or 1)
            row, column = divmod(index, max(number(document, "columns") or fitting, 1))
            x, y = margin + column * (width + spacing), margin + row * (height + spacing)
            if 0 < picture.rect[3] < y + height:  # The image was made smaller after the tile was painted.
                picture = replace(picture, path=None)
        return replace(picture, rect=(int(x), int(y), int(width), int(height)))

    def _shapes(self, record: Record, size: Vec2d) -> tuple[Outline, ...]:
        objects = parts(part(record, "objectgroup"), "objects")
        if not objects:
            return ()
        # With an isometric grid, shapes are drawn on a one-cell map at the bottom of the picture.
        settings = part(self._document, "grid")
        width, height = vector(settings, "width", "height")
        orientation = choice(settings, "orientation", ("orthogonal", "isometric"))
        grid = grid_of({"orientation": orientation, "height": 1, "tilewidth": width, "tileheight": height})
        drop = Transform(ty=size.y - height if orientation == "isometric" else 0)
        outlines = [grid.object_outline(fields).transformed(drop) for fields in objects]
        return tuple(_snapped(outline, size) for outline in outlines if len(outline.points) > 1)


class Tilesets:
    """The tilesets of a map or a template. A tileset's file is read only if one of its tiles is used."""

    def __init__(self, references: list[Record], folder: Path, properties: PropertyReader) -> None:
        self._references = {integer(item.get("firstgid"), "firstgid"): item for item in references}
        self._first_ids = sorted(self._references)
        self._folder, self._properties = folder, properties
        self._tilesets: dict[int, Tileset] = {}
        self._tiles: dict[int, Tile] = {}

    def tile(self, gid: int) -> Tile:
        """The tile with this global id, whatever its flags."""
        gid &= ID_BITS
        if gid not in self._tiles:
            place = bisect_right(self._first_ids, gid)
            if place == 0:
                raise LevelError(f"its tile {gid} is in no tileset")
            first = self._first_ids[place - 1]
            reference = self._references[first]
            source = text(reference, "source")
            path = self._folder / source
            with within(f"tileset {path if source else text(reference, 'name')}"):
                if first not in self._tilesets:
                    document = read_document(path, "tileset") if source else reference
                    folder = path.parent if source else self._folder
                    self._tilesets[first] = Tileset(document, folder, self._properties)
                self._tiles[gid] = self._tilesets[first].tile(gid - first)
        return self._tiles[gid]


def _tile_records(tileset: Record) -> dict[int, Record]:
    if isinstance(tileset.get("tiles"), dict) or "tileproperties" in tileset:  # JSON before Tiled 1.2.
        tiles, properties = part(tileset, "tiles"), part(tileset, "tileproperties")
        return {
            integer(key, "id"): part(tiles, key) | {"properties": part(properties, key)}
            for key in tiles | properties
        }
    return {integer(tile.get("id", 0), "id"): tile for tile in parts(tileset, "tiles")}


def _snapped(outline: Outline, size: Vec2d) -> Outline:
    def snap(value: float, edge: float) -> float:
        return 0.0 if abs(value) < SNAP else edge if abs(value - edge) < SNAP else value

    box = box_round(outline.points)
    is_sliver = outline.closed and min(box.right - box.left, box.top - box.bottom) < 2 * SNAP
    if outline.radius or is_sliver:
        return outline
    return outline._replace(points=tuple(Vec2d(snap(x, size.x), snap(y, size.y)) for x, y in outline.points))
