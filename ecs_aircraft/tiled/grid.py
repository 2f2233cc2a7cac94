"""Where Tiled shows things, for each orientation of map. All lengths are map pixels."""

from pymunk import Vec2d

from .fields import Record, number, text, wrong

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")


class Grid:
    def __init__(self, document: Record) -> None:
        self._document = document
        self._orientation = text(document, "orientation") or "orthogonal"
        if self._orientation not in ORIENTATIONS:
            raise wrong("orientation", f"one of {', '.join(ORIENTATIONS)}", self._orientation)
        self._columns, self._rows = number(document, "width"), number(document, "height")
        self._tile = Vec2d(number(document, "tilewidth"), number(document, "tileheight"))
        self.origin = Vec2d(0, 0)
        if self._orientation == "isometric":
            if min(self._tile) < 1:
                raise wrong("an isometric map's tile size", "at least 1 by 1", tuple(self._tile))
            self.origin = Vec2d(self._rows * self._tile.x // 2, 0)

    def project(self, step: Vec2d) -> Vec2d:
        """A step in an object's coordinates, as it is shown. An isometric map's run along its diamond."""
        if self._orientation != "isometric":
            return step
        return Vec2d((step.x - step.y) * self._tile.x / self._tile.y / 2, (step.x + step.y) / 2)

    def size(self) -> Vec2d:
        columns, rows, (width, height) = self._columns, self._rows, self._tile
        if self._orientation == "orthogonal":
            return Vec2d(columns * width, rows * height)
        if self._orientation == "isometric":
            return self._tile * (columns + rows) / 2
        side = number(self._document, "hexsidelength") if self._orientation == "hexagonal" else 0
        if text(self._document, "staggeraxis") == "x":
            return Vec2d(_interlocked(columns, width, side), _shifted(rows, height, columns))
        return Vec2d(_shifted(columns, width, rows), _interlocked(rows, height, side))


def _interlocked(count: float, tile: float, side: float) -> float:
    return count * (tile + side) / 2 + (tile - side) / 2


def _shifted(count: float, tile: float, lines: float) -> float:
    return count * tile + (tile / 2 if lines > 1 else 0)
