"""Splits an outline into convex pieces, since pymunk silently replaces a concave Poly by its hull."""

from collections.abc import Sequence

from pymunk import Vec2d

from .triangles import Corners, triangulate

# Pieces up to this size are the cheapest for continuous collision and zone checks.
MAX_VERTICES = 8


def convex_pieces(outline: Sequence[Vec2d]) -> list[list[Vec2d]]:
    """Pieces that cover the outline exactly; none if it has no area. Raises CrossingError."""
    corners = Corners(outline)
    if len(outline) <= 4:  # Most objects are boxes. With five corners, the same turns could be a star.
        whole = list(range(len(outline)))
        if set(_turns(corners, whole)) in ({1}, {-1}):
            return [list(outline)]
    pieces = _merged(corners, [list(triangle) for triangle in triangulate(corners)])
    return [
        [outline[corner] for corner, turn in zip(piece, _turns(corners, piece), strict=True) if turn]
        for piece in pieces
    ]


def _merged(corners: Corners, triangles: list[list[int]]) -> list[list[int]]:
    """Hertel-Mehlhorn: remove each diagonal whose two sides make a convex piece."""
    piece_of = {edge: piece for piece in triangles for edge in _edges(piece)}
    for a, b in list(piece_of):
        if (a, b) not in piece_of or (b, a) not in piece_of:
            continue
        joined = _from(b, piece_of[a, b])[:-1] + _from(a, piece_of[b, a])[:-1]
        turns = _turns(corners, joined)
        if -1 not in turns and sum(turns) <= MAX_VERTICES:
            del piece_of[a, b], piece_of[b, a]
            piece_of.update(dict.fromkeys(_edges(joined), joined))
    return list({id(piece): piece for piece in piece_of.values()}.values())


def _edges(piece: list[int]) -> list[tuple[int, int]]:
    return [(piece[index - 1], corner) for index, corner in enumerate(piece)]


def _turns(corners: Corners, piece: list[int]) -> list[int]:
    return [corners.turn(a, b, c) for (a, b), c in zip(_edges(piece), piece[1:] + piece[:1], strict=True)]


def _from(corner: int, piece: list[int]) -> list[int]:
    start = piece.index(corner)
    return piece[start:] + piece[:start]
