"""Places the tiles of a tile layer, for drawing and for collision."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pymunk import BB, Transform, Vec2d

from ..arrays import Floats
from .cells import Cells
from .grid import Grid
from .outlines import Outline, box_round, rectangle
from .sprites import Sprite, sprite_in_space
from .tilesets import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120, Tilesets


class PaintedTiles:
    """The content of one tile layer. A variant is a tile with one combination of flips."""

    def __init__(
        self, cells: Cells, tilesets: Tilesets, grid: Grid, offset: Vec2d, to_space: Transform
    ) -> None:
        self._cells, self._grid, self._offset, self._to_space = cells, grid, offset, to_space
        self._gids = np.unique(cells.gids)
        self.tiles = [tilesets.tile(gid) for gid in self._gids.tolist()]
        """The tile of each variant."""

    def anchors_of(self, groups: list[list[int]]) -> list[Floats]:
        """For each group of variants, the anchors of the cells that hold one, in the file's order."""
        if not groups:
            return []
        group_of = np.full(len(self.tiles), len(groups), np.min_scalar_type(len(groups)))
        for index, variants in enumerate(groups):
            group_of[variants] = index
        in_cell = group_of[self._variants()]
        ends = np.cumsum(np.bincount(in_cell))[: len(groups)]
        cells = np.argsort(in_cell, kind="stable")
        return [self._anchors(group) for group in np.split(cells, ends)[:-1]]

    def outlines(self, variant: int) -> tuple[Outline, ...]:
        """Where a variant collides, in map pixels from its cell's anchor."""
        tile = self.tiles[variant]
        # On other grids the pictures overlap their neighbours, so a whole tile is its cell.
        if not tile.shapes and (self._grid.orientation != "orthogonal" or 0 in tile.size):
            return (self._grid.cell_outline(),)
        transform = self._sprite(variant).transform
        return tuple(shape.transformed(transform) for shape in tile.shapes or [rectangle(tile.size)])

    def corners(self) -> list[Vec2d]:
        """Two opposite corners of the box round the painted cells, in the space; none if there are none."""
        if not self.tiles:
            return []
        anchors, cell = self._anchors(slice(None)), box_round(self._grid.cell_outline().points)
        corners = anchors.min(axis=0) + cell[:2], anchors.max(axis=0) + cell[2:]
        return [self._to_space @ Vec2d(*corner.tolist()) for corner in corners]

    def sprites(self, area: BB | None) -> Iterator[Sprite]:
        """The tiles that touch `area`, in drawing order."""
        if not self.tiles:
            return
        sprites, variants, centres, (left, bottom, right, top) = self._drawing
        if area is not None:
            seen = (right >= area.left) & (left <= area.right) & (top >= area.bottom) & (bottom <= area.top)
            cells = np.flatnonzero(seen)
            variants, centres = variants[cells], centres[cells]
        for variant, centre in zip(variants.tolist(), centres.tolist(), strict=True):
            yield replace(sprites[variant], centre=Vec2d(*centre))

    @cached_property
    def _drawing(self) -> tuple[list[Sprite], NDArray[np.intp], Floats, Floats]:
        """Each variant's sprite; then the cells' variants, centres and four edges, in drawing order."""
        order = self._grid.drawing_order(self._cells.columns, self._cells.rows)
        variants = self._variants()[order]
        sprites = [sprite_in_space(self._sprite(each), self._to_space) for each in range(len(self.tiles))]
        moves = self._anchors(order) * (self._to_space.a, self._to_space.d)
        centres = np.array([sprite.centre for sprite in sprites])[variants] + moves
        boxes = np.array([sprite.bounds for sprite in sprites])[variants] + np.tile(moves, 2)
        return sprites, variants, centres, boxes.T.copy()

    def _variants(self) -> NDArray[np.intp]:
        """The variant in each cell."""
        return np.searchsorted(self._gids, self._cells.gids)

    def _anchors(self, cells: NDArray[np.intp] | slice) -> Floats:
        """The anchors of some cells, in map pixels."""
        return self._grid.anchors(self._cells.columns[cells], self._cells.rows[cells]) + self._offset

    def _sprite(self, variant: int) -> Sprite:
        """A variant in map pixels, in a cell whose anchor is (0, 0)."""
        tile, gid = self.tiles[variant], int(self._gids[variant])
        box = self._grid.cell_size if tile.tileset.fills_cell else tile.size
        size, offset = tile.fit(box)
        flip_x, flip_y, degrees = bool(gid & FLIP_X), bool(gid & FLIP_Y), 0
        if self._grid.orientation == "hexagonal":
            degrees = 60 * bool(gid & FLIP_DIAGONAL) + 120 * bool(gid & TURN_120)
        elif gid & FLIP_DIAGONAL:
            flip_x, flip_y, degrees = flip_y, not flip_x, 90
            box = Vec2d(box.y, box.x)
        return Sprite(
            tile.picture, offset + Vec2d(box.x, -box.y) / 2, size, math.radians(degrees), flip_x, flip_y
        )
