"""Turns a map file into a Level."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pymunk import BB, Transform, Vec2d

from ..validation import Point
from .cells import CellDecoder
from .classes import Classifier, Scope
from .documents import Source, path_of, read_document
from .errors import LevelError, label, within
from .fields import MAX_DEPTH, TOO_DEEP, Color, Record, boolean, choice, color, number, parts, text, vector
from .grid import grid_of
from .images import image_sprites, picture_of
from .level import Level, LevelLayer
from .objects import ObjectReader, ReadObject, object_sprites
from .outlines import box_round
from .project import read_classes
from .properties import PropertyReader, merged, positive
from .sprites import Picture, Sprite, sprite_in_space
from .terrain import terrain_of
from .tile_layers import PaintedTiles
from .tilesets import Tilesets
from .transforms import map_to_space

WHITE = (255, 255, 255, 255)
LAYER_CONTENTS: dict[str, Literal["objects", "tiles", "image"]] = {
    "objectgroup": "objects",
    "tilelayer": "tiles",
    "imagelayer": "image",
}
Art = tuple[Callable[[BB | None], Iterator[Sprite]], list[Picture]]
"""What gives a layer's sprites in an area, and the pictures that they use."""


def read_level(
    path: Source,
    classes: Mapping[str, str] | None = None,
    offset: tuple[float, float] = (0, 0),
    y_up: bool = False,
    project: str | os.PathLike[str] | None = None,
) -> Level:
    """Read a Tiled map, TMX or JSON, and make no entities. The arguments are those of `load_level`.

    Raises LevelError if the map, or a project, template or tileset that it needs, cannot be read.
    """
    with within(path_of(path)):
        return MapReader(read_document(path, "map"), path_of(path), classes, offset, y_up, project).level


class Inherited(NamedTuple):
    """A layer's settings, combined with those of the groups round it."""

    scopes: tuple[Scope, ...] = ()
    offset: Vec2d = Vec2d(0, 0)
    visible: bool = True
    opacity: float = 1.0
    tint: Color = WHITE
    parallax: Vec2d = Vec2d(1, 1)

    def entering(self, layer: Record, scope: Scope) -> "Inherited":
        """The settings of a layer directly inside this one."""
        tints = zip(self.tint, color(layer, "tintcolor") or WHITE, strict=True)
        red, green, blue, alpha = (round(outer * inner / 255) for outer, inner in tints)
        parallax = vector(layer, "parallaxx", "parallaxy", default=1)
        return Inherited(
            (scope, *self.scopes),
            self.offset + vector(layer, "offsetx", "offsety"),
            self.visible and boolean(layer.get("visible", True), "visible"),
            self.opacity * number(layer, "opacity", 1),
            (red, green, blue, alpha),
            Vec2d(self.parallax.x * parallax.x, self.parallax.y * parallax.y),
        )


class MapReader:
    """Reads one map. Besides `level`, it keeps what the loader needs to make entities."""

    def __init__(
        self,
        document: Record,
        path: Path,
        classes: Mapping[str, str] | None,
        offset: tuple[float, float],
        y_up: bool,
        project: str | os.PathLike[str] | None,
    ) -> None:
        offset = Point().accept("offset", offset)
        self._folder = folder = Path(os.path.abspath(path)).parent
        self.grid = grid = grid_of(document)
        self._properties = reader = PropertyReader(folder, read_classes(folder, project))
        self._tilesets = Tilesets(parts(document, "tilesets"), folder, reader)
        self._cells = CellDecoder()
        self.classifier = Classifier(classes or {}, reader)
        self._object_reader = ObjectReader(folder, grid, self._tilesets, reader, self.classifier)

        properties = merged(reader.defaults(text(document, "class")), reader.read(document, folder))
        scale = positive(properties, "scale") or 1.0
        self.to_space = map_to_space(scale, offset, grid.bounds().top, y_up)
        self.objects: list[ReadObject] = []
        self.tile_layers: list[tuple[PaintedTiles, tuple[Scope, ...]]] = []
        self.layer_scopes: list[Scope] = []
        layers = list(self._read_group(document, Inherited()))
        objects = [read.item for read in self.objects]
        self.level = Level(
            objects=objects,
            properties=properties,
            bounds=self._bounds(boolean(document.get("infinite", False), "infinite")),
            layers=layers,
            background=color(document, "backgroundcolor"),
            parallax_origin=self.to_space @ vector(document, "parallaxoriginx", "parallaxoriginy"),
            terrain=terrain_of(objects, layers, scale),
        )

    def _read_group(self, group: Record, outer: Inherited) -> Iterator[LevelLayer]:
        if len(outer.scopes) > MAX_DEPTH:
            raise LevelError(TOO_DEEP)
        for record in parts(group, "layers"):
            name = text(record, "name")
            with within(f"layer {name!r}"):
                layer_type = choice(record, "type", (*LAYER_CONTENTS, "group"))
                scope = Scope(
                    text(record, "class").strip(), name, self._properties.read(record, self._folder)
                )
                settings = outer.entering(record, scope)
                kind, properties = self.classifier.resolve(settings.scopes)
                if layer_type == "tilelayer":
                    art = self._read_tiles(record, settings)
                elif layer_type == "imagelayer":
                    art = self._read_image(record, settings)
            self.layer_scopes.append(scope)
            # Outside `within`: an object's id, or the name of the layer in a group, is enough to find it.
            if layer_type == "group" or "layers" in record:
                yield from self._read_group(record, settings)
                continue
            if layer_type == "objectgroup":
                art = self._read_objects(record, settings)
            look = settings.visible, settings.opacity, settings.tint, settings.parallax
            yield LevelLayer(name, LAYER_CONTENTS[layer_type], kind, properties, *look, *art)

    def _read_tiles(self, record: Record, settings: Inherited) -> Art:
        cells = self._cells.decode(record)
        tiles = PaintedTiles(cells, self._tilesets, self.grid, settings.offset, self.to_space)
        self.tile_layers.append((tiles, settings.scopes))
        return tiles.sprites, [tile.picture for tile in tiles.tiles]

    def _read_image(self, record: Record, settings: Inherited) -> Art:
        picture = picture_of(record, self._folder)
        size = Vec2d(*picture.rect[2:])
        corner = settings.offset + vector(record, "x", "y")  # Before Tiled 0.15, x and y were its offset.
        sprite = sprite_in_space(Sprite(picture, corner + size / 2, size), self.to_space)
        repeat_x, repeat_y = (boolean(record.get(key, False), key) for key in ("repeatx", "repeaty"))
        return partial(image_sprites, sprite, (repeat_x, repeat_y)), [picture]

    def _read_objects(self, record: Record, settings: Inherited) -> Art:
        to_space = self.to_space @ Transform.translation(*settings.offset)
        tile_objects = []
        for own in parts(record, "objects"):
            own.setdefault("id", len(self.objects) + 1)  # Old maps have no ids; Tiled numbers them like this.
            with within(label(own["id"], own.get("name"))):
                read = self._object_reader.read(own, settings.scopes, to_space)
            self.objects.append(read)
            if read.item.sprite:
                tile_objects.append(read.item)
        if record.get("draworder") != "index":
            tile_objects.sort(key=lambda item: item.position.y, reverse=to_space.d < 0)
        pictures = [item.sprite.picture for item in tile_objects if item.sprite and item.visible]
        return partial(object_sprites, tile_objects), pictures

    def _bounds(self, infinite: bool) -> BB:
        if not infinite:
            left, top, right, bottom = self.grid.bounds()
            return box_round([self.to_space @ Vec2d(left, top), self.to_space @ Vec2d(right, bottom)])
        points = [point for read in self.objects for point in read.item.outline]
        points += [corner for tiles, _ in self.tile_layers for corner in tiles.corners()]
        return box_round(points or [self.to_space @ Vec2d(0, 0)])
