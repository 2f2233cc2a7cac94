"""Where Tiled shows cells and objects, for each orientation of map. All lengths are map pixels."""

import math

import numpy as np
from numpy.typing import NDArray
from pymunk import BB, Transform, Vec2d

from ..arrays import Floats
from .errors import LevelError
from .fields import Record, choice, number, vector, wrong
from .outlines import Outline, box_round, outline_of, rectangle
from .transforms import pose

ORIENTATIONS = ("orthogonal", "isometric", "oblique", "staggered", "hexagonal")
RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")


def grid_of(document: Record) -> "Grid":
    """The grid for a map's orientation."""
    orientation = choice(document, "orientation", ORIENTATIONS)
    kind = StaggeredGrid if orientation in ("staggered", "hexagonal") else Grid
    return kind(document, orientation)


class Grid:
    """An orthogonal, isometric or oblique grid: each is a linear map of a square one."""

    def __init__(self, document: Record, orientation: str) -> None:
        self.orientation = orientation
        self.cell_size = width, height = vector(document, "tilewidth", "tileheight")
        self._counts = vector(document, "width", "height")
        self._render_order = choice(document, "renderorder", RENDER_ORDERS)
        if orientation in ("isometric", "oblique") and min(width, height) < 1:
            raise wrong(f"an {orientation} map's tile size", "at least 1 by 1", (width, height))

        self.shear = Transform.identity()
        """What an oblique map does to a square grid."""
        # `_objects` maps object coordinates to pixels, and `_cells` maps a column and row.
        self._objects, self._cells = Transform.identity(), Transform(a=width, d=height)
        if orientation == "isometric":
            stretch, left = width / height / 2, self._counts.y * width // 2
            self._objects = Transform(stretch, 0.5, -stretch, 0.5, left, 0)
            self._cells = Transform(width / 2, height / 2, -width / 2, height / 2, left, 0)
        elif orientation == "oblique":
            skew = vector(document, "skewx", "skewy")
            if skew.x * skew.y == width * height:
                raise LevelError("its skew flattens it to a line")
            self._objects = self.shear = Transform(b=skew.y / width, c=skew.x / height)
            self._cells = Transform(width, skew.y, skew.x, height)
        # From a cell's first corner to its anchor.
        self._to_anchor = Vec2d(self._cells.c, height)

    def object_pose(self, fields: Record) -> tuple[Vec2d, float]:
        """An object's position, and its angle in radians."""
        return self._objects @ vector(fields, "x", "y"), math.radians(number(fields, "rotation"))

    def object_outline(self, fields: Record) -> Outline:
        """The shape of an object that is not a tile. Tiled projects it first and rotates it after."""
        projection = self._objects._replace(tx=0, ty=0)
        return outline_of(fields).transformed(pose(*self.object_pose(fields)) @ projection)

    def anchors(self, columns: NDArray[np.int32], rows: NDArray[np.int32]) -> Floats:
        """For each cell, the (x, y) where the bottom left corner of its tile's picture goes."""
        a, b, c, d, _, _ = self._cells
        x, y = self._cells @ Vec2d(0, 0) + self._to_anchor
        return np.column_stack([a * columns + c * rows + x, b * columns + d * rows + y])

    def cell_outline(self) -> Outline:
        """The shape of a cell, measured from its anchor."""
        x, y = -self._to_anchor
        return rectangle(Vec2d(1, 1)).transformed(self._cells._replace(tx=x, ty=y))

    def drawing_order(self, columns: NDArray[np.int32], rows: NDArray[np.int32]) -> NDArray[np.intp]:
        """The indexes of cells, in the order in which Tiled draws them."""
        if self.orientation not in ("orthogonal", "oblique"):
            return np.lexsort(self.anchors(columns, rows).T)
        across, down = self._render_order.split("-")
        return np.lexsort((columns if across == "right" else -columns, rows if down == "down" else -rows))

    def bounds(self) -> BB:
        """The edges of a map of fixed size."""
        box = box_round(rectangle(self._counts).transformed(self._cells).points)
        # Tiled rounds an isometric map's origin down, which must not push its left edge below 0.
        return BB(0, 0, box.right - box.left, box.top) if self.orientation == "isometric" else box


class StaggeredGrid(Grid):
    """Hexagons, with every other row or column shifted. A staggered map's have sides of no length."""

    def __init__(self, document: Record, orientation: str) -> None:
        super().__init__(document, orientation)
        self._shifts_columns = choice(document, "staggeraxis", ("y", "x")) == "x"
        self._shifted_parity = int(choice(document, "staggerindex", ("odd", "even")) == "odd")
        # Everything below is written for shifted rows; `_axes` swaps x and y for shifted columns.
        width, height = self._axes(self.cell_size)
        self._side = number(document, "hexsidelength") if orientation == "hexagonal" else 0
        self._half_width, self._tip = width // 2, (height - self._side) // 2
        self._height = self._side + 2 * self._tip
        self._to_anchor = Vec2d(0, self._axes(Vec2d(2 * self._half_width, self._height)).y)

    def anchors(self, columns: NDArray[np.int32], rows: NDArray[np.int32]) -> Floats:
        if self._shifts_columns:
            columns, rows = rows, columns
        x = (2.0 * columns + (rows % 2 == self._shifted_parity)) * self._half_width
        y = rows * (self._side + self._tip)
        return np.column_stack((y, x) if self._shifts_columns else (x, y)) + self._to_anchor

    def cell_outline(self) -> Outline:
        half, tip, height = self._half_width, self._tip, self._height
        right = [(half, 0), (2 * half, tip), (2 * half, height - tip)]
        left = [(half, height), (0, height - tip), (0, tip)]
        corners = (self._axes(Vec2d(*corner)) - self._to_anchor for corner in dict.fromkeys(right + left))
        return Outline(tuple(corners), closed=True)

    def bounds(self) -> BB:
        columns, rows = self._axes(self._counts)
        width = (2 * columns + (rows > 1)) * self._half_width
        return BB(0, 0, *self._axes(Vec2d(width, rows * (self._side + self._tip) + self._tip)))

    def _axes(self, vector: Vec2d) -> Vec2d:
        return Vec2d(vector.y, vector.x) if self._shifts_columns else vector
