"""What a runway, a taxiway and a stand look like, as flat polygons. Points are x + yj in metres."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...paint import INK, WHITE, YELLOW, Color

ASPHALT, PAVING, CONCRETE = (58, 62, 70), (96, 100, 106), (138, 141, 142)
BUOY = (255, 128, 40)
TAXIWAY_WIDTH, STAND_RADIUS = 15.0, 13.0
PIECE, MAX_PIECES = 60.0, 200
"""Long strips are cut into pieces of this many metres, so that most of one can be left out when the camera is close."""
VERGE, TAXIWAY, STAND, TAXI_LINE, RUNWAY, PAINT = range(6)
"""The coats, in the order that they are painted."""
# The strokes of each digit, through the points of a grid that is two wide and three high: "ab", "cd", "ef".
_DIGITS = ("abfea", "bf", "abdcef", "abfe cd", "acd bf", "bacdfe", "baefdc", "abf", "abfea cd", "dcabfe")


class Mark(NamedTuple):
    coat: int
    color: Color
    points: Sequence[complex]
    size: float = math.inf
    """How thick it is. It fades out as this shrinks below a pixel."""


def runway(
    start: complex, end: complex, width: float, wire: float | None, y_up: bool, numbered: bool
) -> Iterator[Mark]:
    length, way = abs(end - start), (end - start) / abs(end - start)
    yield from _strip(VERGE, CONCRETE, start - way * 2, end + way * 2, width + 4)
    yield from _strip(RUNWAY, ASPHALT, start, end, width)
    unit = min(width / 30, length / 300)  # Markings shrink to fit a small runway.
    for side in (1j * way, -1j * way):
        edge = side * (width / 2 - unit)
        yield from _strip(PAINT, WHITE, start + edge, end + edge, 0.7 * unit, fades=True)
    count = min(round((length - 130 * unit) / (40 * unit)), MAX_PIECES)
    pitch = (length - 130 * unit) / count
    for middle in (start + way * (65 * unit + pitch * (index + 0.5)) for index in range(count)):
        yield Mark(
            PAINT, WHITE, _bar(middle - way * pitch * 0.3, middle + way * pitch * 0.3, unit), 1.5 * unit
        )
    yield from _threshold(start, way * unit, length / unit, y_up, numbered)
    if wire is None:
        yield from _threshold(end, -way * unit, length / unit, y_up, numbered)
    else:
        left, right = (start + way * complex(wire, side * (width / 2 + 1)) for side in (-1, 1))
        yield Mark(PAINT, YELLOW, _bar(left, right, 1.6), 4)
        yield Mark(PAINT, INK, _bar(left, right, 0.5), 0.5)
        yield from (Mark(PAINT, YELLOW, _disc(each, 1.6), 3) for each in (left, right))


def water_runway(start: complex, end: complex, width: float) -> Iterator[Mark]:
    """Two rows of buoys, and a white row across each end."""
    side = (end - start) / abs(end - start) * 0.5j * width
    for edge in (side, -side):
        yield from buoys([start + edge, end + edge], BUOY, 40)
    for each in (start, end):
        yield from buoys([each - side, each + side], WHITE, width / 4)


def buoys(points: Sequence[complex], color: Color = YELLOW, spacing: float = 25) -> Iterator[Mark]:
    for start, end in pairwise(points):
        count = min(max(round(abs(end - start) / spacing), 1), MAX_PIECES)
        for index in range(count + 1):
            yield Mark(PAINT, color, _disc(start + (end - start) * index / count, 1.3))


def taxiway(points: Sequence[complex]) -> Iterator[Mark]:
    for start, end in pairwise(points):
        yield from _strip(TAXIWAY, PAVING, start, end, TAXIWAY_WIDTH)
        yield from _strip(TAXI_LINE, YELLOW, start, end, 0.5, fades=True)
    yield from (Mark(TAXIWAY, PAVING, _disc(point, TAXIWAY_WIDTH / 2)) for point in points)


def stand(position: complex, angle: float) -> Iterator[Mark]:
    """A circle of concrete, with a T for the nose."""
    way = cmath.rect(1, angle)
    yield Mark(STAND, CONCRETE, _disc(position, STAND_RADIUS))
    for start, end in ((-6, 5), (5 - 3j, 5 + 3j)):
        yield Mark(TAXI_LINE, YELLOW, _bar(position + way * start, position + way * end, 0.8), 0.8)


def helipad(position: complex, angle: float) -> Iterator[Mark]:
    way = cmath.rect(1, angle)
    for radius, color in ((10, CONCRETE), (8.6, YELLOW), (7.8, ASPHALT)):
        yield Mark(STAND, color, _disc(position, radius))
    for start, end in ((-4 - 2.4j, 4 - 2.4j), (-4 + 2.4j, 4 + 2.4j), (-2.4j, 2.4j)):
        yield Mark(PAINT, WHITE, _bar(position + way * start, position + way * end, 1.1), 1.1)


def mooring(position: complex) -> Iterator[Mark]:
    yield from (Mark(PAINT, WHITE, _disc(point, 1)) for point in _disc(position, STAND_RADIUS)[::3])


def runway_number(way: complex, y_up: bool) -> str:
    """Its compass heading in tens of degrees, with north up the screen."""
    heading = math.degrees(math.atan2(way.real, way.imag if y_up else -way.imag))
    return f"{round(heading / 10) % 36 or 36:02}"


def _threshold(start: complex, step: complex, length: float, y_up: bool, numbered: bool) -> Iterator[Mark]:
    """The bars, number and aiming point at one end. `step` is a metre along it, for a runway 30 m wide."""

    def bar(a: complex, b: complex, width: float) -> Mark:
        a, b = (start + step * (each.conjugate() if y_up else each) for each in (a, b))
        return Mark(PAINT, WHITE, _bar(a, b, width * abs(step)), min(width, 2) * abs(step))

    for across in (-11.5, -8.5, -5.5, -2.5, 2.5, 5.5, 8.5, 11.5):
        yield bar(complex(4, across), complex(28, across), 1.7)
    for left, digit in zip((-8, 2.5), runway_number(step, y_up) * numbered, strict=False):
        grid = {name: complex(54 - 8 * (i // 2), left + 5.5 * (i % 2)) for i, name in enumerate("abcdef")}
        for line in _DIGITS[int(digit)].split():
            for a, b in pairwise(grid[name] - 2.75j * (digit == "1") for name in line):
                overlap = (b - a) / abs(b - a) * 0.75
                yield bar(a - overlap, b + overlap, 1.5)
    if length > 500:
        yield from (bar(complex(120, across), complex(155, across), 4) for across in (-7.5, 7.5))


def _strip(
    coat: int, color: Color, start: complex, end: complex, width: float, fades: bool = False
) -> Iterator[Mark]:
    count = min(math.ceil(abs(end - start) / PIECE), MAX_PIECES)
    for index in range(count):
        a, b = (start + (end - start) * each / count for each in (index, index + 1))
        yield Mark(coat, color, _bar(a, b, width), width if fades else math.inf)


def _bar(start: complex, end: complex, width: float) -> list[complex]:
    side = (end - start) / abs(end - start) * 0.5j * width
    return [start + side, end + side, end - side, start - side]


def _disc(centre: complex, radius: float) -> list[complex]:
    corners = 24 if radius > 3 else 10
    return [centre + cmath.rect(radius, math.tau * index / corners) for index in range(corners)]
