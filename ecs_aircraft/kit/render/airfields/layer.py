"""Paints airfields: on the ground's cached chunks, and in each frame on the roofs and decks that have them."""

import cmath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from itertools import pairwise
from typing import Any, NamedTuple

import esper
import numpy as np
import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ...camera import Camera
from ...paint import Array, Color, Vectors, as_pairs, fill, mix
from ..ground.patch import Patch
from . import markings
from .markings import Mark

STAND_REACH = 60.0
"""Metres within which a stand joins a taxiway or a runway, as `Stand` says."""
FAINTEST = 0.25
"""Pixels. Thinner paint is left out."""
OVERSAMPLE = 2
"""Markings on the ground are painted this many times too large and then shrunk, to smooth their edges."""

Part = air.Runway | air.Taxiway | air.Stand
_KINDS: tuple[type[Part], ...] = air.Runway, air.Taxiway, air.Stand


class Leg(NamedTuple):
    """A straight piece of a runway or a taxiway, in metres."""

    start: complex
    end: complex
    half_width: float
    is_runway: bool

    def nearest(self, point: complex) -> complex:
        way = self.end - self.start
        return self.start + way * min(max(((point - self.start) / way).real, 0), 1)

    def distance(self, point: complex) -> float:
        return abs(self.nearest(point) - point)


class Drawing:
    """Marks in the order of painting, as arrays that can be moved and culled together."""

    def __init__(self, marks: Iterable[Mark], units_per_meter: float) -> None:
        self._marks = sorted(marks, key=lambda mark: mark.coat)
        self._ends = np.cumsum([0, *(len(mark.points) for mark in self._marks)])
        self._sizes = np.array([mark.size for mark in self._marks])
        self.points: Vectors = np.array([p for mark in self._marks for p in mark.points], complex)
        self.points *= units_per_meter

    def polygons(self, pixels: Array, scale: float, size: tuple[int, int]) -> Iterator[tuple[Color, Array]]:
        """Those that show on a surface of this `size`, given the pixels of `points` and how many make a metre."""
        if not self._marks:
            return
        low, high = np.minimum.reduceat(pixels, self._ends[:-1]), np.maximum.reduceat(pixels, self._ends[:-1])
        shown = ((high >= -1) & (low <= size)).all(axis=1) & (self._sizes * scale > FAINTEST)
        for index in np.flatnonzero(shown).tolist():
            coat, color, _, thickness = self._marks[index]
            if thickness * scale < 1.5:  # No line comes out thinner than about this, so it is drawn fainter.
                under = markings.ASPHALT if coat == markings.PAINT else markings.PAVING
                color = mix(under, color, thickness * scale / 1.5)
            yield color, pixels[self._ends[index] : self._ends[index + 1]]


class Airfields:
    """Draws each `Runway`, `Taxiway` and `Stand`, except on the entities in `skip`."""

    def __init__(self, sim: air.Simulation, skip: Collection[int] = (), *, y_up: bool = False) -> None:
        self._sim, self._y_up, self.skip = sim, y_up, skip
        self._key: dict[int, list[object]] = {}
        self._parts: dict[int, list[Part]] = {}
        """By the entity whose roof they are on, or 0 for the ground."""
        self._drawings: dict[int, Drawing] = {}
        self._paving: list[Leg] = []
        self._helipads: list[air.Stand] = []

    def update(self, has_ground_changed: bool = False) -> bool:
        """Notice what has changed. Returns whether the ground has to be painted again."""
        parts: dict[int, list[Part]] = defaultdict(list)
        key: dict[int, list[object]] = defaultdict(list)
        for table in filter(None, map(self._sim.table, _KINDS)):
            roofs = set(self._sim.table(air.Obstacle).entities.tolist())
            for part, (entity, values) in zip(table.components, table.cached(_field_values), strict=True):
                if entity not in self.skip:
                    parts[deck := entity if entity in roofs else 0].append(part)
                    key[deck].append(values)
        if key == self._key and not has_ground_changed:
            return False
        old, self._key, self._parts, self._helipads = self._key, key, parts, []
        self._drawings = {deck: Drawing(self._marks(deck), self._sim.units_per_meter) for deck in parts}
        self._paving = list(self._legs(0))
        return key.get(0) != old.get(0)

    def paint(self, patch: Patch) -> None:
        """Paint those on the ground."""
        if not (drawing := self._drawings.get(0)):
            return
        size = width, height = patch.surface.get_size()
        large = width * OVERSAMPLE, height * OVERSAMPLE
        pixels = patch.flat(as_pairs(drawing.points)) * OVERSAMPLE
        scale = self._sim.units_per_meter / patch.texel * OVERSAMPLE
        if polygons := list(drawing.polygons(pixels, scale, large)):
            picture = pygame.Surface(large, pygame.SRCALPHA, 32)
            for color, points in polygons:
                pygame.draw.polygon(picture, color, points.tolist())
            smooth = pygame.transform.smoothscale(picture, size)
            patch.surface.blit(smooth, (0, 0), special_flags=pygame.BLEND_PREMULTIPLIED)

    def draw_on_roofs(self, screen: pygame.Surface, camera: Camera) -> None:
        """Draw those on decks, and the helipads that a building stands under."""
        for deck, drawing in self._drawings.items():
            if deck and (roof := esper.try_component(deck, air.Obstacle)):
                position, angle, _ = self._sim.drawn_pose(deck)
                _draw_at(screen, camera, drawing, complex(*position), angle, roof.height)
        for pad in self._helipads:
            if camera.sees_near(pad.position, 50 * self._sim.units_per_meter):
                height, centre = self._sim.floor_at(pad.position), complex(*pad.position)
                if camera.above_ground(np.array([centre]), height).item() > 0.1:
                    drawing = Drawing(markings.helipad(0j, 0), self._sim.units_per_meter)
                    _draw_at(screen, camera, drawing, centre, pad.angle, height)

    def is_paved(self, position: Vec2d) -> bool:
        """Whether a place on the ground is on a runway or a taxiway."""
        point = complex(*position) / self._sim.units_per_meter
        return any(leg.distance(point) <= leg.half_width for leg in self._paving)

    def _marks(self, deck: int) -> Iterator[Mark]:
        legs = list(self._legs(deck))
        for part in self._parts[deck]:
            points = self._points(part)
            if len(points) > len(set(points)) == 1:
                continue  # The game has moved one end of a runway onto the other.
            is_afloat = not deck and self._is_water(sum(points) / len(points))
            if isinstance(part, air.Runway) and is_afloat:
                yield from markings.water_runway(points[0], points[1], part.width)
            elif isinstance(part, air.Runway):
                # A deck turns, so its heading is not painted on it.
                yield from markings.runway(points[0], points[1], part.width, part.wire, self._y_up, not deck)
            elif isinstance(part, air.Taxiway):
                yield from markings.buoys(points) if is_afloat else markings.taxiway(points)
            elif (joint := _joint(points[0], legs)) is None:
                if not deck:
                    self._helipads.append(part)
                yield from markings.helipad(points[0], part.angle)
            elif is_afloat:
                yield from markings.mooring(points[0])
            else:
                yield from markings.taxiway([points[0], joint])
                yield from markings.stand(points[0], part.angle)

    def _points(self, part: Part) -> list[complex]:
        """In metres."""
        if isinstance(part, air.Taxiway):
            points: Sequence[Sequence[float]] = part.points
        else:
            points = [part.start, part.end] if isinstance(part, air.Runway) else [part.position]
        return [complex(*point) / self._sim.units_per_meter for point in points]

    def _legs(self, deck: int) -> Iterator[Leg]:
        for part in self._parts.get(deck, ()):
            width = part.width if isinstance(part, air.Runway) else markings.TAXIWAY_WIDTH
            yield from (
                Leg(a, b, width / 2, isinstance(part, air.Runway))
                for a, b in pairwise(self._points(part))
                if a != b
            )

    def _is_water(self, point: complex) -> bool:
        point *= self._sim.units_per_meter
        surface = self._sim.surface_at((point.real, point.imag))
        return bool(surface and surface.liquid)


def _field_values(parts: air.Table[Any]) -> list[tuple[int, object]]:
    """Each part's entity, and the values of its fields."""
    names = [field.name for part in parts.components[:1] for field in fields(part)]
    for name in names:
        parts.get(name)  # `Table.cached` then knows to call this again when the field changes.
    return list(zip(parts.entities.tolist(), map(astuple, parts.components), strict=True))


def hidden_in_tiled(level: air.Level | None) -> set[int]:
    """The entities of a map's objects that are hidden, or are tiles and so have their own pictures."""
    if level is None:
        return set()
    shown = {layer.name for layer in level.layers if layer.visible}
    return {
        item.entity
        for item in level.objects
        if item.entity and (item.sprite or not item.visible or item.layer not in shown)
    }


def _draw_at(
    screen: pygame.Surface, camera: Camera, drawing: Drawing, position: complex, angle: float, height: float
) -> None:
    above = camera.above_ground(np.array([position]), height).item()
    points = as_pairs(drawing.points * cmath.rect(1, angle) + position)
    for color, pixels in drawing.polygons(camera.flat(points, above), camera.scale_at(above), camera.size):
        fill(screen, color, pixels.tolist())


def _joint(stand: complex, legs: list[Leg]) -> complex | None:
    """Where a stand joins the nearest taxiway, or else a runway."""
    near = [leg for leg in legs if leg.distance(stand) <= STAND_REACH + leg.half_width * leg.is_runway]
    best = min(near, key=lambda leg: (leg.is_runway, leg.distance(stand)), default=None)
    return best.nearest(stand) if best else None
