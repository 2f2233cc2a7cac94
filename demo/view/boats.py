"""Draws the boats and their wakes. Shapes are in metres: x to the bow, y to the right, z up from the deck."""

import cmath

import numpy as np
import pygame

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.models import GLASS, NAVY, ORANGE, TEAL, Panel, slab
from ecs_aircraft.kit.paint import INK, RED, SHADOW, WHITE, YELLOW, Array, Color, as_pairs, circle, glaze, mix

from ..game.boats import HULLS, PLAN, Boat, Route
from ..game.world import World
from .mesh import Mesh

TIMBER = (196, 164, 120)
WAKE_SECONDS = 9.0
WAKE_AGES = np.linspace(0, 1, 7)
# The edges of a wake's three streaks, as shares of its spread.
WAKE_LINES = np.array([0.78, 1.0, -1.0, -0.78, -0.22, 0.22])[:, None]


def _hull(style: str, paint: Color, deck: Color) -> list[Panel]:
    length, beam, height, _ = HULLS[style]
    outline = [(x * length, y * beam) for x, y in PLAN]
    return [
        slab(mix(paint, INK, 0.45), -height, *outline),
        slab(paint, 0, *outline),
        slab(deck, 0, *((x * 0.94, y * 0.8) for x, y in outline)),
    ]


def _cabin(front: float, back: float, half: float, color: Color = WHITE) -> list[Panel]:
    windscreen = slab(GLASS, 0.3, (front + half * 0.45, half * 0.7), (front, half * 1.1), (back, half * 1.1))
    return [windscreen, slab(color, 1, (front, half), (back, half))]


def _helideck(x: float) -> list[Panel]:
    rings: list[Panel] = [
        (color, [(along, across, 0) for along, across in circle((x, 0), radius, 20).tolist()])
        for color, radius in ((YELLOW, 6.8), ((62, 104, 108), 6.1))
    ]
    bars = ((-2.6, -1.7, 2), (1.7, 2.6, 2), (-2, 2, 0.4))
    return rings + [slab(WHITE, 0, (x + front, half), (x + back, half)) for back, front, half in bars]


PANELS: dict[str, list[Panel]] = {
    "launch": [*_hull("launch", WHITE, TIMBER), *_cabin(2.5, -1, 1.4, ORANGE)],
    "yacht": [
        *_hull("yacht", WHITE, TIMBER),
        (WHITE, [(1.5, 0, 1), (-0.5, 2.8, 3), (-3.5, 3.4, 1), (-1, 1.0, 1)]),
        (RED, [(6.2, 0, 1), (4.2, 2.4, 3), (1.2, 2.6, 1), (3, 1.0, 1)]),
    ],
    "trawler": [
        *_hull("trawler", RED, (150, 140, 122)),
        *_cabin(6, 1, 2.4),
        slab(TEAL, 0.5, (0, 2.2), (-1.6, 2.2)),
        slab(YELLOW, 2, (3.4, 5.5), (3, 5.5)),
    ],
    "ferry": [
        *_hull("ferry", NAVY, (110, 150, 136)),
        *_helideck(HULLS["ferry"].landing),
        slab(ORANGE, 0.5, (4, 7), (-4, 7)),
        *_cabin(14, -8, 5.4),
        slab((206, 216, 222), 1.5, (11, 3.6), (3, 3.6)),
        slab(RED, 2, (0, 1.2), (-1, 2), (-5, 2), (-6, 1.2)),
        slab(INK, 2, (-1.5, 1), (-4.5, 1)),
    ],
}


def _mesh(panels: list[Panel]) -> Mesh:
    rings = [np.array(corners) for _, corners in panels]
    turned = [
        ring if np.cross(ring, np.roll(ring, -1, axis=0))[:, 2].sum() > 0 else ring[::-1] for ring in rings
    ]
    return Mesh([ring.tolist() for ring in turned], [color for color, _ in panels])


class Boats:
    def __init__(self, world: World) -> None:
        self._world = world
        self._meshes = {style: _mesh(panels) for style, panels in PANELS.items()}

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        for boat in self._world.boats:
            wake = boat.hull.length + WAKE_SECONDS * boat.speed
            if camera.sees_near(boat.body.position, wake):
                if boat.speed and (route := self._world.sailing.routes.get(boat.entity)):
                    self._draw_wake(screen, camera, boat, route, wake)
                self._draw_boat(screen, camera, boat)

    def _draw_boat(self, screen: pygame.Surface, camera: Camera, boat: Boat) -> None:
        position, angle, _ = self._world.sim.drawn_pose(boat.entity)
        place, nose = complex(*position), cmath.rect(1, angle)
        if boat.deck > 2:
            outline = np.array([complex(x, y) for x, y, _ in PANELS[boat.style][0][1]])
            glaze(
                screen,
                SHADOW,
                camera.flat(as_pairs(outline * nose + place + camera.sun * boat.deck)).tolist(),
            )

        def project(corners: Array) -> Array:
            points = as_pairs((corners[:, 0] + 1j * corners[:, 1]) * nose + place)
            low, high = camera.flat(points), camera.flat(points, boat.deck)
            return np.asarray(high + (high - low) * corners[:, 2:] / boat.deck)

        self._meshes[boat.style].draw(screen, np.arange(len(PANELS[boat.style])), project, least=2)

    def _draw_wake(
        self, screen: pygame.Surface, camera: Camera, boat: Boat, route: Route, length: float
    ) -> None:
        sim = self._world.sim
        bow = boat.sailed - boat.speed * (sim.time - sim.drawn_time) + boat.hull.length / 2
        metres = bow - length * WAKE_AGES
        track = route.at(metres)
        side = (route.at(metres + 1) - track) * 1j
        spread = WAKE_AGES**0.5 * boat.hull.beam * 1.1 + WAKE_AGES * (boat.speed + np.sin(metres / 3) * 0.7)
        lines = camera.flat(as_pairs(track + side * spread * WAKE_LINES)).tolist()
        for a, b in zip(lines[::2], lines[1::2], strict=True):
            for i in range(len(track) - 1):
                fading = round(150 * (1 - i / (len(track) - 1)) ** 1.6)
                glaze(screen, (*WHITE, fading), [a[i], a[i + 1], b[i + 1], b[i]])
