"""The shapes of aircraft, in metres: x to the nose, y to the right, z up. Panels are listed from the bottom up."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import ecs_aircraft as air

from ...paint import GREY, RED, WHITE, Array, Color, circle, mix

Corner = tuple[float, float, float]
Panel = tuple[Color, list[Corner]]
GLASS = (44, 84, 124)
DARK = (50, 56, 66)
NAVY = (40, 92, 176)
ORANGE = (250, 112, 40)
TEAL = (24, 150, 140)
AMBER = (240, 180, 20)
SILVER = (196, 204, 214)


class Extended(NamedTuple):
    """How far the flaps and retractable gear are out, 0 to 1."""

    flaps: float = 0.0
    gear: float = 0.0

    @classmethod
    def of(cls, aircraft: air.Aircraft) -> "Extended":
        """In thirds, since each position is a model of its own."""
        gear = aircraft.gear_position * aircraft.airframe.retractable_gear
        return cls(round(aircraft.flaps_position * 3) / 3, round(gear * 3) / 3)


RETRACTED = Extended()


class Spinner:
    """A propeller, which turns about x, or a rotor, which turns about z."""

    def __init__(self, hub: Corner, radius: float, is_rotor: bool = False, blades: int = 2) -> None:
        self.hub, self.radius, self.is_rotor, self.blades = hub, radius, is_rotor, blades
        # A propeller's disc is tipped a little, or it could not be seen from above.
        self._plane = np.array(((1, 0, 0), (0, 1, 0)) if is_rotor else ((0, 1, 0), (0.2, 0, 1))) * radius
        self.disc = self.place(circle((0, 0), 1, 24))

    def place(self, points: Array) -> Array:
        """From a unit circle onto the disc."""
        return np.asarray(points @ self._plane + self.hub)


class Model:
    """Coloured panels, to be painted in order, and the propellers or rotors that turn on them.

    Get one from `aircraft_model`, and draw it with a `ModelImage`. Lengths are in metres, with x to the nose, y to
    the right and z up.
    """

    def __init__(self, panels: list[Panel], spinners: tuple[Spinner, ...] = ()) -> None:
        self.panels = panels
        """Each a colour and a list of corners, lowest first."""
        self.spinners = spinners
        """Its propellers or rotors."""
        self.has_rotor = any(spinner.is_rotor for spinner in spinners)
        """Whether one of those is a rotor."""
        self.colors = np.array([color for color, _ in panels])
        """Each panel's colour, as an array."""
        self.corners = np.array([corner for _, corners in panels for corner in corners])
        """The corners of all the panels, `[n, 3]`."""
        self.spans = list(pairwise(np.cumsum([0, *(len(corners) for _, corners in panels)]).tolist()))
        """Where each panel starts and ends in `corners`."""
        following = [corner for _, corners in panels for corner in (*corners[1:], corners[0])]
        normals = np.add.reduceat(np.cross(self.corners, following), [start for start, _ in self.spans])
        self.normals = normals * np.where(normals[:, 2:] < 0, -1, 1)
        """Each panel's upward normal, not of unit length."""
        self.upright = normals[:, 2] == 0
        """Which panels stand on edge, and so are seen from either side."""
        self.extent = np.vstack([self.corners, *(spinner.disc for spinner in spinners)])
        """`corners`, and the rims of the spinners' discs."""
        self.reach = float(np.linalg.norm(self.corners, axis=1).max())
        """Metres from the origin to the furthest corner."""
        self.radius = float(np.linalg.norm(self.extent, axis=1).max())
        """Metres from the origin to the furthest corner or blade tip."""
        self.paint = max((color for color, _ in panels), key=lambda color: max(color) - min(color))
        """Its most vivid colour, which its symbol takes unless an `Appearance` gives one."""
        self.color = panels[-1][0]
        """The colour of the top panel, which its debris takes."""

    def stretched(self, along: float, across: float) -> "Model":
        """A copy with its length and height multiplied by `along`, and its width by `across`."""

        def move(x: float, y: float, z: float) -> Corner:
            return x * along, y * across, z * along

        panels = [(color, [move(*corner) for corner in corners]) for color, corners in self.panels]
        return Model(
            panels,
            tuple(Spinner(move(*s.hub), s.radius * along, s.is_rotor, s.blades) for s in self.spinners),
        )


def _pair(color: Color, *corners: Corner) -> list[Panel]:
    return [(color, [(x, y * side, z) for x, y, z in corners]) for side in (1, -1)]


def _body(*rings: tuple[float, float, float, Color], y: float = 0.0) -> Iterator[Panel]:
    """A rounded hull through rings of x, half-width and height, each with the colour behind it."""
    profile = [(-1, -0.3), (-0.62, 0.7), (0, 1), (0.62, 0.7), (1, -0.3)]
    for (x0, w0, h0, color), (x1, w1, h1, _) in pairwise(rings):
        for (a, up_a), (b, up_b) in pairwise(profile):
            front = [(x0, y + a * w0, up_a * h0), (x0, y + b * w0, up_b * h0)]
            yield color, [*front, (x1, y + b * w1, up_b * h1), (x1, y + a * w1, up_a * h1)]


def _wing(*ribs: tuple[float, float, float, float, Color]) -> Iterator[Panel]:
    """Both wings, through ribs of y, leading edge, trailing edge and z, each with the colour outboard."""
    for (y0, lead0, trail0, z0, color), (y1, lead1, trail1, z1, _) in pairwise(ribs):
        crest = (lead0 * 0.7 + trail0 * 0.3, y0, z0 + 0.16), (lead1 * 0.7 + trail1 * 0.3, y1, z1 + 0.16)
        yield from _pair(color, (trail0, y0, z0), *crest, (trail1, y1, z1))
        yield from _pair(color, (lead0, y0, z0), *crest, (lead1, y1, z1))


def _fin(color: Color, front: float, back: float, top: float) -> list[Panel]:
    return _pair(color, (front, 0.1, 0.3), (back + 0.5, 0, top), (back - 0.2, 0, top), (back, 0.1, 0.3))


def _flaps(amount: float, inner: Corner, outer: Corner) -> list[Panel]:
    """Flaps that slide back and down from the trailing edge between two points."""
    back = [(x - 0.75 * amount, y, z - 0.35 * amount) for x, y, z in (outer, inner)]
    return _pair(GREY, inner, outer, *back) if amount else []


def _wheels(amount: float, x: float, y: float) -> list[Panel]:
    """Main wheels that swing forward from under the wing at (x, y), so that they show from above."""
    back, z = x - 0.8 + 1.1 * amount, -0.4 - 0.6 * amount
    leg = _pair(
        GREY, (x - 0.5, y - 0.07, -0.4), (x - 0.5, y + 0.07, -0.4), (back, y + 0.07, z), (back, y - 0.07, z)
    )
    tyre = _pair(
        DARK, (back, y - 0.17, z), (back, y + 0.17, z), (back + 0.8, y + 0.17, z), (back + 0.8, y - 0.17, z)
    )
    return [*leg, *tyre] if amount else []


def _floats(paint: Color, nose: float, length: float, y: float) -> list[Panel]:
    """Two floats `y` to each side, and the bars between them."""
    rings = (0, 0.06, paint), (0.07, 0.3, paint), (0.17, 0.42, SILVER), (0.6, 0.42, SILVER)
    rings_aft = (0.88, 0.27, paint), (1, 0.12, paint)
    hull = [(nose - back * length, half, half * 0.7, color) for back, half, color in (*rings, *rings_aft)]
    panels = [slab(DARK, 0, (x, y), (x - 0.14, y)) for x in (nose - 0.3 * length, nose - 0.78 * length)]
    panels += [*_body(*hull, y=-y), *_body(*hull, y=y)]
    return [(color, [(x, across, z - 1.3) for x, across, z in corners]) for color, corners in panels]


def slab(color: Color, z: float, *half: tuple[float, float]) -> Panel:
    """A level shape, given by its right half from bow to stern."""
    return color, [(x, y, z) for x, y in half] + [(x, -y, z) for x, y in reversed(half)]


def _trainer(paint: Color, out: Extended) -> Model:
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
    panels = [*_wheels(out.gear, 0.85, 1.3), *_wing(*tail), *_body(*hull)]
    panels += [*_flaps(out.flaps, (-0.85, 0.7, 1.0), (-0.82, 2.9, 1.05)), *_wing(*wing)]
    panels += _fin(paint, -3.2, -5.1, 1.8)
    return Model(panels, (Spinner((2.7, 0, 0), 1.15),))


def _glider(paint: Color, out: Extended) -> Model:
    hull = [
        (2.9, 0.05, 0.05, paint),
        (2.45, 0.27, 0.25, GLASS),
        (1.6, 0.38, 0.55, GLASS),
        (0.7, 0.38, 0.55, WHITE),
    ]
    hull += [(-1.2, 0.22, 0.3, WHITE), (-5.3, 0.08, 0.15, WHITE)]
    wing = [(0.0, 0.6, -0.8, 0.3, WHITE), (4.8, 0.55, -0.5, 0.55, WHITE), (7.2, 0.38, -0.3, 0.75, paint)]
    wing += [(8.5, 0.25, -0.2, 0.85, paint)]
    tail = [(0.0, -4.7, -5.45, 1.4, WHITE), (1.0, -4.85, -5.4, 1.4, paint), (1.55, -4.95, -5.35, 1.4, paint)]
    panels = [*_wheels(out.gear, 0.6, 0.6), *_wing(*wing), *_body(*hull)]
    if out.flaps:
        back, top = 0.15 - 0.5 * out.flaps, 0.7 + 0.2 * out.flaps
        panels += _pair(ORANGE, (0.15, 2.4, 0.6), (0.15, 4.4, 0.7), (back, 4.4, top), (back, 2.4, top))
    return Model([*panels, *_fin(paint, -4.1, -5.25, 1.4), *_wing(*tail)])


def _twin(paint: Color, engines: int, out: Extended) -> Model:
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
    places = [(index - (engines - 1) / 2) * min(3.9, 9 / engines) for index in range(engines)]
    panels = [*_wheels(out.gear, 1.1, 1.08), *_flaps(out.flaps, (-0.9, 0.7, -0.3), (-0.85, 3.4, -0.1))]
    panels += [*_wing(*wing), *(panel for y in places for panel in _body(*pod, y=y)), *_body(*hull)]
    panels += [*_fin(paint, -2.8, -4.9, 1.9), *_wing(*tail)]
    return Model(panels, tuple(Spinner((2.5, y, 0), 1.05) for y in places))


def _skids() -> list[Panel]:
    skids = _pair(DARK, (2.3, 1.6, -1), (2.3, 1.7, -1), (-1.5, 1.7, -1), (-1.5, 1.6, -1))
    return skids + [slab(DARK, -0.8, (x, 1.6), (x - 0.08, 1.6)) for x in (1.2, -0.7)]


def _helicopter(paint: Color, blades: int, turbine: bool, undercarriage: list[Panel]) -> Model:
    hull = [(3.1, 0.3, 0.2, GLASS), (2.5, 0.95, 0.7, GLASS), (1.4, 1.25, 1.1, WHITE), (0.8, 1.3, 1.15, paint)]
    hull += [(-1.3, 1.15, 1.1, paint), (-2.5, 0.4, 0.6, WHITE), (-3.9, 0.32, 0.5, paint)]
    hull += [(-6.3, 0.2, 0.4, paint)]
    panels = [
        *undercarriage,
        *_wing((0, -4.8, -5.7, 0.3, WHITE), (1.4, -5.1, -5.7, 0.3, WHITE)),
        *_body(*hull),
    ]
    if turbine:
        panels += _body(
            (0.7, 0.3, 1.3, WHITE), (0.2, 0.6, 1.5, WHITE), (-1.8, 0.55, 1.4, DARK), (-2.6, 0.25, 1, DARK)
        )
    panels += _fin(paint, -5.6, -6.5, 1.4)
    return Model(panels, (Spinner((0, 0, 1.7), 5.0, True, blades),))


def _jet(paint: Color, out: Extended) -> Model:
    hull = [(6.1, 0.04, 0.04, DARK), (5.3, 0.3, 0.3, paint), (3.9, 0.52, 0.5, GLASS), (3.0, 0.58, 1.0, GLASS)]
    hull += [
        (1.2, 0.62, 1.0, WHITE),
        (0.6, 1.0, 0.9, WHITE),
        (-2.2, 0.85, 0.8, paint),
        (-5.4, 0.45, 0.5, DARK),
    ]
    hull += [(-6.0, 0.36, 0.4, DARK)]
    wing = [(0.0, 1.7, -1.7, -0.3, WHITE), (3.0, 0.4, -1.5, -0.2, paint), (4.5, -0.2, -1.4, -0.1, paint)]
    tank = [
        (0.9, 0.04, 0.04, WHITE),
        (0.2, 0.24, 0.24, WHITE),
        (-1.2, 0.24, 0.24, WHITE),
        (-1.9, 0.04, 0.04, WHITE),
    ]
    tail = [(0.0, -4.2, -5.7, 0.5, WHITE), (1.4, -4.9, -5.9, 0.5, paint), (2.2, -5.3, -6.0, 0.5, paint)]
    panels = [*_wheels(out.gear, 1.05, 1.5), *_flaps(out.flaps, (-1.62, 1.0, -0.3), (-1.5, 2.9, -0.2))]
    panels += [*_wing(*wing), *_body(*tank, y=-4.5), *_body(*tank, y=4.5), *_wing(*tail), *_body(*hull)]
    return Model([*panels, *_fin(paint, -3.0, -5.7, 2.4)])


def _from_outlines(paint: Color, outlines: Sequence[Sequence[complex]]) -> Model:
    """Each collider as a rounded hull with a stripe along its top."""
    panels: list[Panel] = []
    for outline in outlines:
        middle = sum(outline) / len(outline)
        half = min(np.ptp(np.real(outline)), np.ptp(np.imag(outline))) / 2
        rings: list[list[Corner]] = []
        for along, across, up in ((1, 1, 0), (0.93, 0.7, 0.55), (0.78, 0.3, 0.85)):
            offsets = [point - middle for point in outline]
            rings.append(
                [(middle.real + p.real * along, middle.imag + p.imag * across, half * up) for p in offsets]
            )
        for low, high in pairwise(rings):
            panels += [(WHITE, [low[i - 1], low[i], high[i], high[i - 1]]) for i in range(len(outline))]
        panels.append((paint, rings[-1]))
    return Model(panels)


def aircraft_model(preset: air.Preset, color: Color | None = None) -> Model:
    """The shape that a preset is drawn with, for a `ModelImage`. `color` replaces its paint."""
    outlines = tuple(tuple(complex(*point) for point in outline) for outline in preset.colliders.values())
    return model_of(preset.airframe, outlines, preset.engine.get("light_off_rpm") is not None, color)


def model_of(
    airframe: air.Airframe,
    outlines: tuple[tuple[complex, ...], ...],
    turbine: bool,
    color: Color | None,
    out: Extended = RETRACTED,
) -> Model:
    """The nearest built-in shape, stretched to fit colliders that are given in metres."""
    if isinstance(airframe, air.RotorAirframe):
        paint, wheels = (
            color or (TEAL if turbine else ORANGE),
            out.gear if airframe.retractable_gear else None,
        )
        return _rotorcraft(airframe.rotor_diameter, airframe.blades, turbine, airframe.floats, wheels, paint)
    if isinstance(airframe, air.WingAirframe):
        points = np.array([point for outline in outlines for point in outline] or [0, 8 + 11j])
        length, span = (round(float(np.ptp(axis)), 1) for axis in (points.real, points.imag))
        return _aeroplane(length, span, airframe.jet, airframe.engines, airframe.floats, color, out)
    return _custom_aircraft(outlines or ((4 + 0j, -4 + 1j, -4 - 1j),), color or RED)


@lru_cache(maxsize=128)
def _rotorcraft(
    diameter: float, blades: int, turbine: bool, floats: bool, wheels: float | None, paint: Color
) -> Model:
    """`wheels` is how far retractable gear is down, or None for skids."""
    under = (
        _floats(paint, 2.8, 5.0, 1.7)
        if floats
        else _skids()
        if wheels is None
        else _wheels(wheels, -0.6, 1.6)
    )
    return _helicopter(paint, blades, turbine, under).stretched(diameter / 10, diameter / 10)


@lru_cache(maxsize=128)
def _aeroplane(
    length: float, span: float, jet: bool, engines: int, floats: bool, paint: Color | None, out: Extended
) -> Model:
    paint = paint or (AMBER if floats else None)
    if jet:
        model = _jet(paint or mix(GREY, DARK, 0.45), out)
    elif engines:
        model = _twin(paint or NAVY, engines, out) if engines > 1 else _trainer(paint or RED, out)
    else:
        model = _glider(paint or RED, out)
    if floats and paint:
        nose = float(model.corners[:, 0].max()) + 0.5
        model = Model([*_floats(paint, nose, nose + 2.6, 1.3), *model.panels], model.spinners)
    along, across, _ = np.ptp(model.corners, axis=0).tolist()
    return Model(model.panels, model.spinners[:engines]).stretched(length / along, span / across)


@lru_cache(maxsize=128)
def _custom_aircraft(outlines: tuple[tuple[complex, ...], ...], paint: Color) -> Model:
    return _from_outlines(paint, outlines)
