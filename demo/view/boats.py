"""The shapes of boats, in metres: x to the bow, y to the right, z up. Listed bottom first."""

from ecs_aircraft.kit import Model
from ecs_aircraft.kit.models import GLASS, NAVY, ORANGE, Panel, slab
from ecs_aircraft.kit.paint import RED, WHITE, Color

DECK = (196, 164, 120)


def _boat(length: float, beam: float, hull: Color, deck: Color, *top: Panel) -> Model:
    plan = [(0.5, 0.0), (0.36, 0.3), (0.12, 0.5), (-0.36, 0.5), (-0.5, 0.38)]
    outer = slab(hull, 0, *((x * length, y * beam) for x, y in plan))
    return Model([outer, slab(deck, 0, *((x * length * 0.9, y * beam * 0.76) for x, y in plan)), *top])


def _cabin(front: float, back: float, half: float, color: Color = WHITE) -> list[Panel]:
    windscreen = slab(GLASS, 1, (front + half * 0.6, half * 0.7), (front, half * 1.1), (back, half * 1.1))
    return [windscreen, slab(color, 1, (front, half), (back, half))]


BOATS = {
    "launch": _boat(14, 4.8, WHITE, DECK, *_cabin(1.5, -2.5, 1.4, ORANGE)),
    "ferry": _boat(
        44,
        12,
        NAVY,
        (110, 150, 136),
        *_cabin(8, -13, 4),
        slab(RED, 2, (-2, 1), (-3, 1.6), (-7, 1.6), (-8, 1)),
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
