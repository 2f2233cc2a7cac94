"""What the game makes of a Tiled level: runways, pads, roofs and the edge of play."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import esper
import numpy as np
from pymunk import BB, Poly, Vec2d

import ecs_aircraft as air

from .geometry import area, box_round, contains, long_axis

ISLANDS = Path(__file__).parent.parent / "islands.tmx"
# Metres. A smaller map is set in the middle of this much space, so that a wing can turn round.
SMALLEST_PLAY_AREA = 2400.0
# Before version 1.9, Tiled cannot give a layer a class, so the name of this one counts too.
LAYER_CLASSES = {"heightmap": "terrain"}
KINDS = (
    "land", "water", "out_of_bounds", "building", "runway", "apron", "taxiway", "stand", "road", "field", "forest",
    "pad", "spawn", "checkpoint", "route", "boat", "windsock", "terrain", "ledge", "valley", "reef",
)  # fmt: skip


@dataclass(frozen=True)
class Runway:
    """One direction of a runway."""

    name: str
    start: Vec2d
    end: Vec2d
    width: float
    paved: bool
    entity: int | None
    """That has its `air.Runway`."""

    @property
    def angle(self) -> float:
        return (self.end - self.start).angle

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    def reversed(self) -> "Runway":
        return replace(self, start=self.end, end=self.start)

    def at(self, along: float, across: float = 0.0) -> Vec2d:
        """The point so many metres past the threshold, and right of the centre line."""
        return self.start + Vec2d(along, across).rotated(self.angle)

    def locate(self, point: Vec2d) -> Vec2d:
        """The inverse of `at`."""
        return (point - self.start).rotated(-self.angle)

    def holds(self, point: Vec2d, margin: float = 0.0) -> bool:
        along, across = self.locate(point)
        return -margin <= along <= self.length + margin and abs(across) <= self.width / 2 + margin


@dataclass(frozen=True)
class Spot:
    """A named circle: a helicopter pad or a ledge."""

    name: str
    centre: Vec2d
    radius: float
    height: float

    def holds(self, point: Vec2d) -> bool:
        return abs(point - self.centre) <= self.radius


class _Areas:
    def __init__(self, items: list[air.LevelObject]) -> None:
        self._items = items
        self._boxes = np.array([box_round(item.outline) for item in items]).reshape(-1, 4).T.copy()

    def over(self, point: Vec2d) -> list[air.LevelObject]:
        (x, y), (left, top, right, bottom) = point, self._boxes
        near = ((left <= x) & (x <= right) & (top <= y) & (y <= bottom)).nonzero()[0]
        return [self._items[i] for i in near if contains(self._items[i].outline, point)]


class Chart:
    """A level's objects by their meaning. A map may lack any kind of them."""

    def __init__(self, level: air.Level, path: Path) -> None:
        self.level, self.path = level, path
        self.land = self.areas("land")
        self.buildings = level.find("building")
        painted = list(_painted_areas(level))
        self._roofs, self._lakes, self._forbidden = (
            _Areas(self.areas(kind) + [item for item in painted if item.kind == kind])
            for kind in ("building", "water", "out_of_bounds")
        )
        self._islands = _Areas(self.land)
        has_pictures = any(next(layer.sprites(), None) for layer in level.layers if layer.visible)
        self.has_own_ground = bool(painted or has_pictures or (level.terrain and not self.land))
        """Whether the map has tiles or images, or terrain with no `land`."""
        self.runways = [
            Runway(item.name or "the runway", *long_axis(item.outline), style(item) != "grass", item.entity)
            for item in self.areas("runway")
        ]
        self.pads = [self._spot(item) for item in level.find("pad")]
        self.ledges = [self._spot(item) for item in level.find("ledge")]
        """Level places on cliffs."""
        self.valley = next((item.outline for item in self.lines("valley")), ())
        """Points along the middle of the valley's floor, if the map has one."""
        half = SMALLEST_PLAY_AREA / 2
        self.bounds = level.bounds.merge(BB.newForCircle(level.bounds.center(), half))

    @property
    def unknown_kinds(self) -> list[str]:
        """Most likely misspelt."""
        known = {item.kind for kind in KINDS for item in self.level.find(kind)}
        return sorted({item.kind for item in self.level.objects if item.kind} - known)

    def areas(self, kind: str) -> list[air.LevelObject]:
        return [item for item in self.level.find(kind) if item.closed and area(item.outline)]

    def lines(self, kind: str) -> list[air.LevelObject]:
        return [item for item in self.level.find(kind) if len(set(item.outline)) > 1]

    def building_at(self, point: Vec2d) -> air.LevelObject | None:
        """The tallest building over a point."""
        return max(self._roofs.over(point), key=roof, default=None)

    def ground(self, point: Vec2d) -> float:
        """The height of the terrain."""
        return float(self.level.terrain.height_at([complex(*point)])[0]) if self.level.terrain else 0.0

    def floor(self, point: Vec2d, below: float = math.inf) -> float:
        """The height of what one would settle on at a point, coming down from `below`."""
        return max(
            [self.ground(point), *(top for top in map(roof, self._roofs.over(point)) if top < below + 0.5)]
        )

    def is_open(self, point: Vec2d) -> bool:
        """Whether an aircraft may be there at all: it is in bounds, and no building reaches the sky."""
        is_walled = any(roof(item) == math.inf for item in self._roofs.over(point))
        return not is_walled and not self._forbidden.over(point)

    def is_water(self, point: Vec2d) -> bool:
        is_wet = self._lakes.over(point) or (self.land and not self._islands.over(point))
        return bool(is_wet) and not self.ground(point)

    def number(self, item: air.LevelObject, name: str, default: float) -> float:
        """A numeric property of an object. Tiled stores a number as text unless it is told otherwise."""
        value = item.properties.get(name, default)
        with suppress(TypeError, ValueError):
            if 0 < float(value) <= 1000:
                return float(value)
        raise self.fault(item, f"{name} must be a number above 0, up to 1000, got {value!r}")

    def fault(self, item: air.LevelObject, cause: str) -> air.LevelError:
        return air.LevelError(f"{self.path}: object {item.id} ({item.kind}): {cause}")

    def _spot(self, item: air.LevelObject) -> Spot:
        radius = min(abs(point - item.centre) for point in item.outline) or 12.0
        return Spot(item.name or "the pad", item.centre, radius, self.floor(item.centre))


def _painted_areas(level: air.Level) -> Iterator[air.LevelObject]:
    """The buildings and zones that are painted with tiles, as an object for each of their shapes."""
    for entity in set(level.entities) - {item.entity for item in level.objects}:
        zone, rigid = (
            esper.try_component(entity, air.BoundaryZone),
            esper.try_component(entity, air.RigidBody),
        )
        kind = zone.zone_type.name.lower() if zone else "building"
        for shape in zone.shapes if zone else rigid.body.shapes if rigid else ():
            if isinstance(shape, Poly) and shape.body:
                outline = tuple(map(shape.body.local_to_world, shape.get_vertices()))
                centre = box_round(outline).center()
                yield air.LevelObject(0, "", kind, centre, 0.0, outline, True, centre, None, {}, entity)


def roof(building: air.LevelObject) -> float:
    obstacle = esper.try_component(building.entity or 0, air.Obstacle)
    return obstacle.height if obstacle else math.inf


def style(item: air.LevelObject) -> str:
    return str(item.properties.get("style", "")).lower()
