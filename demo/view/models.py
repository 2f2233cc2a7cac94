"""The shapes of aircraft and boats, in metres: x to the nose, y to the right, z up. Listed bottom first."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from .paint import RED, WHITE, YELLOW, Array, Colour, circle

Corner = tuple[float, float, float]
Panel = tuple[Colour, list[Corner]]
GLASS = (44, 84, 124)
DARK = (50, 56, 66)
NAVY = (40, 92, 176)
ORANGE = (250, 112, 40)
DECK = (196, 164, 120)


class Spinner:
    """A propeller, which turns about x, or a rotor, which turns about z."""

    def __init__(self, hub: Corner, radius: float, is_rotor: bool = False) -> None:
        self.hub, self.is_rotor = hub, is_rotor
        # A propeller's disc is tipped a little, or it could not be seen from above.
        self._plane = np.array(((1, 0, 0), (0, 1, 0)) if is_rotor else ((0, 1, 0), (0.2, 0, 1))) * radius
        self.disc = self.place(circle((0, 0), 1, 24))

    def place(self, points: Array) -> Array:
        """From a unit circle onto the disc."""
        return np.asarray(points @ self._plane + self.hub)


class Model:
    def __init__(self, panels: list[Panel], spinners: tuple[Spinner, ...] = ()) -> None:
        self.spinners = spinners
        self.colours = np.array([colour for colour, _ in panels])
        self.corners = np.array([corner for _, corners in panels for corner in corners])
        self.spans = list(pairwise(np.cumsum([0, *(len(corners) for _, corners in panels)]).tolist()))
        rings = [np.array(corners) for _, corners in panels]
        normals = np.array([np.cross(ring, np.roll(ring, -1, axis=0)).sum(axis=0) for ring in rings])
        self.normals = normals * np.where(normals[:, 2:] < 0, -1, 1)
        self.upright = normals[:, 2] == 0
        """Which panels stand on edge, and so are seen from either side."""
        self.extent = np.vstack([self.corners, *(spinner.disc for spinner in spinners)])
        self.reach = float(np.linalg.norm(self.corners, axis=1).max())
        self.colour = panels[-1][0]


def _pair(colour: Colour, *corners: Corner) -> list[Panel]:
    return [(colour, [(x, y * side, z) for x, y, z in corners]) for side in (1, -1)]


def _body(*rings: tuple[float, float, float, Colour], y: float = 0.0) -> Iterator[Panel]:
    """A rounded hull through rings of x, half-width and height, each with the colour behind it."""
    profile = [(-1, -0.3), (-0.62, 0.7), (0, 1), (0.62, 0.7), (1, -0.3)]
    for (x0, w0, h0, colour), (x1, w1, h1, _) in pairwise(rings):
        for (a, up_a), (b, up_b) in pairwise(profile):
            front = [(x0, y + a * w0, up_a * h0), (x0, y + b * w0, up_b * h0)]
            yield colour, [*front, (x1, y + b * w1, up_b * h1), (x1, y + a * w1, up_a * h1)]


def _wing(*ribs: tuple[float, float, float, float, Colour]) -> Iterator[Panel]:
    """Both wings, through ribs of y, leading edge, trailing edge and z, each with the colour outboard."""
    for (y0, lead0, trail0, z0, colour), (y1, lead1, trail1, z1, _) in pairwise(ribs):
        crest = (lead0 * 0.7 + trail0 * 0.3, y0, z0 + 0.16), (lead1 * 0.7 + trail1 * 0.3, y1, z1 + 0.16)
        yield from _pair(colour, (trail0, y0, z0), *crest, (trail1, y1, z1))
        yield from _pair(colour, (lead0, y0, z0), *crest, (lead1, y1, z1))


def _fin(colour: Colour, front: float, back: float, top: float) -> list[Panel]:
    return _pair(colour, (front, 0.1, 0.3), (back + 0.5, 0, top), (back - 0.2, 0, top), (back, 0.1, 0.3))


def _slab(colour: Colour, z: float, *half: tuple[float, float]) -> Panel:
    """A level shape, given by its right half from bow to stern."""
    return colour, [(x, y, z) for x, y in half] + [(x, -y, z) for x, y in reversed(half)]


def _trainer(paint: Colour) -> Model:
    hull = [
        (2.9, 0.08, 0.08, paint),
        (2.5, 0.46, 0.4, paint),
        (1.6, 0.62, 0.55, GLASS),
        (0.8, 0.66, 0.95, WHITE),
    ]
    hull += [
        (-0.8, 0.64, 0.95, GLASS),
        (-1.6, 0.52, 0.6, WHITE),
        (-3.0, 0.32, 0.4, paint),
        (-5.1, 0.1, 0.25, paint),
    ]
    wing = [(0.0, 0.85, -0.85, 1.0, WHITE), (2.6, 0.85, -0.85, 1.05, WHITE), (3.9, 0.76, -0.66, 1.1, paint)]
    wing += [(4.2, 0.73, -0.62, 1.1, WHITE), (4.5, 0.7, -0.58, 1.1, paint), (5.5, 0.55, -0.45, 1.15, paint)]
    tail = [(0.0, -3.8, -5.0, 0.2, WHITE), (1.3, -4.05, -4.95, 0.2, paint), (1.8, -4.2, -4.85, 0.2, paint)]
    panels = [*_wing(*tail), *_body(*hull), *_wing(*wing), *_fin(paint, -3.2, -5.1, 1.8)]
    return Model(panels, (Spinner((2.7, 0, 0), 1.15),))


def _twin(paint: Colour) -> Model:
    hull = [
        (3.9, 0.08, 0.08, paint),
        (3.1, 0.42, 0.4, WHITE),
        (1.9, 0.66, 0.6, GLASS),
        (1.0, 0.7, 0.95, WHITE),
    ]
    hull += [(-1.4, 0.66, 0.9, paint), (-1.9, 0.58, 0.8, WHITE), (-4.9, 0.12, 0.3, WHITE)]
    wing = [(0.0, 1.2, -0.9, -0.3, WHITE), (3.0, 0.9, -0.9, -0.1, WHITE), (4.7, 0.7, -0.62, 0.1, paint)]
    wing += [(6.0, 0.5, -0.42, 0.25, paint)]
    pod = [
        (2.7, 0.08, 0.08, DARK),
        (2.3, 0.42, 0.4, paint),
        (0.6, 0.48, 0.45, paint),
        (-1.3, 0.16, 0.15, paint),
    ]
    tail = [(0.0, -4.1, -5.1, 1.9, WHITE), (1.3, -4.2, -5.05, 1.9, paint), (2.0, -4.3, -5.0, 1.9, paint)]
    panels = [*_wing(*wing), *_body(*pod, y=-1.95), *_body(*pod, y=1.95), *_body(*hull)]
    panels += [*_fin(paint, -2.8, -4.9, 1.9), *_wing(*tail)]
    return Model(panels, (Spinner((2.5, -1.95, 0), 1.05), Spinner((2.5, 1.95, 0), 1.05)))


def _helicopter(paint: Colour) -> Model:
    hull = [(3.1, 0.3, 0.2, GLASS), (2.5, 0.95, 0.7, GLASS), (1.4, 1.25, 1.1, WHITE), (0.8, 1.3, 1.15, paint)]
    hull += [(-1.3, 1.15, 1.1, paint), (-2.5, 0.4, 0.6, WHITE), (-3.9, 0.32, 0.5, paint)]
    hull += [(-6.3, 0.2, 0.4, paint)]
    panels = _pair(DARK, (2.3, 1.6, -1), (2.3, 1.7, -1), (-1.5, 1.7, -1), (-1.5, 1.6, -1))
    panels += [_slab(DARK, -0.8, (x, 1.6), (x - 0.08, 1.6)) for x in (1.2, -0.7)]
    panels += [*_wing((0, -4.8, -5.7, 0.3, WHITE), (1.4, -5.1, -5.7, 0.3, WHITE)), *_body(*hull)]
    panels += _fin(paint, -5.6, -6.5, 1.4)
    return Model(panels, (Spinner((0, 0, 1.7), 5.0, is_rotor=True),))


def _boat(length: float, beam: float, hull: Colour, deck: Colour, *top: Panel) -> Model:
    plan = [(0.5, 0.0), (0.36, 0.3), (0.12, 0.5), (-0.36, 0.5), (-0.5, 0.38)]
    outer = _slab(hull, 0, *((x * length, y * beam) for x, y in plan))
    return Model([outer, _slab(deck, 0, *((x * length * 0.9, y * beam * 0.76) for x, y in plan)), *top])


def _cabin(front: float, back: float, half: float, colour: Colour = WHITE) -> list[Panel]:
    windscreen = _slab(GLASS, 1, (front + half * 0.6, half * 0.7), (front, half * 1.1), (back, half * 1.1))
    return [windscreen, _slab(colour, 1, (front, half), (back, half))]


OURS = {"trainer": _trainer(RED), "twin": _twin(NAVY), "helicopter": _helicopter(ORANGE)}
TRAFFIC = {"trainer": _trainer(YELLOW), "twin": _twin((40, 150, 110)), "helicopter": _helicopter(NAVY)}
BOATS = {
    "launch": _boat(14, 4.8, WHITE, DECK, *_cabin(1.5, -2.5, 1.4, ORANGE)),
    "ferry": _boat(
        44,
        12,
        NAVY,
        (110, 150, 136),
        *_cabin(8, -13, 4),
        _slab(RED, 2, (-2, 1), (-3, 1.6), (-7, 1.6), (-8, 1)),
    ),
    "yacht": _boat(
        13,
        4.2,
        WHITE,
        DECK,
        (WHITE, [(1.5, 0, 1), (-1.5, 2.8, 3), (-5.5, 3.4, 1), (-2, 1.0, 1)]),
        (RED, [(6.2, 0, 1), (4.2, 2.4, 3), (1.2, 2.6, 1), (3, 1.0, 1)]),
    ),
}
