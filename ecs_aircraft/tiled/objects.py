"""Reads the objects of a map, with what they inherit from templates, tiles and layers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pymunk import BB, Transform, Vec2d

from .classes import Classifier, Scope, is_collider
from .documents import FLAGS, PATHS, read_document
from .errors import LevelError, within
from .fields import Record, boolean, class_of, integer, number, part, text
from .grid import Grid
from .level import LevelObject
from .outlines import Outline, centre_of, rectangle
from .properties import PropertyReader, merged
from .sprites import Sprite, sprite_in_space
from .tilesets import ALIGNMENTS, FLIP_X, FLIP_Y, ID_BITS, Tile, Tilesets
from .transforms import angle_in_space, pose


class ReadObject(NamedTuple):
    """An object, and what only the loader needs to know about it."""

    item: LevelObject
    scopes: Sequence[Scope]
    """Its own, its tile's if it has one, and its layers'."""
    tile_shapes: list[Outline]
    """Its tile's collision shapes, in the space."""


class Template(NamedTuple):
    """The object in a template file."""

    fields: Record
    properties: Record
    tile: Tile | None


NO_TEMPLATE = Template({}, {}, None)


class ObjectReader:
    """Reads the objects of one map. Each template file is read once."""

    def __init__(
        self, folder: Path, grid: Grid, tilesets: Tilesets, properties: PropertyReader, classifier: Classifier
    ) -> None:
        self._folder, self._grid, self._tilesets = folder, grid, tilesets
        self._properties, self._classifier = properties, classifier
        self._templates = {"": NO_TEMPLATE}

    def read(self, own: Record, layers: Sequence[Scope], to_space: Transform) -> ReadObject:
        """One object of the first of `layers`. `to_space` includes the layers' offsets."""
        template = self._template(text(own, "template"))
        replaced = ("x", "y", *(FLAGS + PATHS if any(key in own for key in FLAGS + PATHS) else ()))
        fields = {key: value for key, value in template.fields.items() if key not in replaced} | own
        tile = _tile_of(own, self._tilesets) or template.tile
        name = text(own, "name") or text(template.fields, "name")
        properties = merged(template.properties, self._properties.read(own, self._folder))
        scope = Scope(class_of(own) or class_of(template.fields), name, properties)
        scopes = [scope, *([tile.scope] if tile else []), *layers]

        sprite, tile_shapes = None, []
        if tile:
            outline, sprite = self._place_tile(fields, tile)
            sprite = sprite_in_space(sprite, to_space)
            tile_shapes = [shape.transformed(sprite.transform) for shape in tile.shapes]
        else:
            outline = self._grid.object_outline(fields)
        outline = outline.transformed(to_space)

        kind, properties = self._classifier.resolve(scopes)
        if len(outline.points) == 1 and is_collider(kind):
            # Collision layers also hold markers and stray clicks, which must not become walls.
            kind, _ = self._classifier.resolve([scope])
        position, angle = self._grid.object_pose(fields)
        item = LevelObject(
            id=integer(fields["id"], "id"),
            name=name,
            kind=kind,
            position=to_space @ position,
            angle=angle_in_space(angle, to_space),
            outline=outline.points,
            closed=outline.closed,
            centre=centre_of(outline),
            radius=outline.radius,
            properties=properties,
            layer=layers[0].name,
            visible=boolean(fields.get("visible", True), "visible"),
            sprite=sprite,
        )
        return ReadObject(item, scopes, tile_shapes)

    def _place_tile(self, fields: Record, tile: Tile) -> tuple[Outline, Sprite]:
        """A tile object's box and sprite, in map pixels. It stands upright on every kind of grid."""
        box = Vec2d(number(fields, "width") or tile.size.x, number(fields, "height") or tile.size.y)
        default = "bottom" if self._grid.orientation == "isometric" else "bottomleft"
        alignment = ALIGNMENTS.get(tile.tileset.alignment, ALIGNMENTS[default])
        size, offset = tile.fit(box)
        position, angle = self._grid.object_pose(fields)
        corner = offset - (alignment.x * box.x, alignment.y * box.y)
        placed = pose(position, angle) @ Transform.translation(*corner)
        gid = integer(fields["gid"], "gid")
        flips = bool(gid & FLIP_X), bool(gid & FLIP_Y)
        sprite = Sprite(tile.picture, placed @ (box / 2), size, angle, *flips, number(fields, "opacity", 1))
        return rectangle(box).transformed(placed), sprite

    def _template(self, source: str) -> Template:
        if source not in self._templates:
            path = self._folder / source
            with within(f"template {path}"):
                document = read_document(path, "template")
                if "object" not in document:
                    raise LevelError("it holds no object")
                fields = part(document, "object")
                references = [part(document, "tileset")] if "tileset" in document else []
                tile = _tile_of(fields, Tilesets(references, path.parent, self._properties))
                self._templates[source] = Template(fields, self._properties.read(fields, path.parent), tile)
        return self._templates[source]


def object_sprites(items: Sequence[LevelObject], area: BB | None) -> Iterator[Sprite]:
    """The sprites of the visible tile objects that touch `area`."""
    for item in items:
        if item.sprite and item.visible and (area is None or area.intersects(item.sprite.bounds)):
            yield item.sprite


def _tile_of(fields: Record, tilesets: Tilesets) -> Tile | None:
    gid = integer(fields.get("gid", 0), "gid")
    return tilesets.tile(gid) if gid & ID_BITS else None
