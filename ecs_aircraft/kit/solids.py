"""Draws every body that is not an aircraft as a block of its own shape and height."""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import esper
import numpy as np
import pygame
import pymunk

import ecs_aircraft as air

from .appearance import PLAIN, Appearance, Sprites, blit_centred, placed
from .camera import Camera
from .figures import all_aircraft
from .outlines import find_rims, local_outline
from .paint import INK, SHADOW, WHITE, Array, Color, Vectors, as_pairs, glaze, mix
from .relief import terrain_key

# Metres drawn, above the ground, of what reaches the sky.
SKY = 60.0
ROOFS = [(196, 106, 84), (122, 138, 156), (184, 164, 128), (118, 152, 140), (176, 132, 112), (150, 152, 158)]
WALL, CRATE = (222, 214, 198), (206, 150, 72)


class _Block(NamedTuple):
    top: float
    bottom: float
    """0 if it stands on the ground."""
    position: complex
    angle: float
    shapes: list[pymunk.Shape]
    roof: Color
    wall: Color
    look: Appearance


class _Prism(NamedTuple):
    """What can be kept of a block for as long as it stays as it is. The corners of its pieces follow one another."""

    block: _Block
    points: Vectors
    """`[4, corners]`: each corner's foot and top, and their shadows."""
    above: Array
    """How far each of those is above the ground."""
    pieces: list[slice]
    walls: list[tuple[int, int]]
    """The two corners of each outer edge."""


def _entities_by_body(bodies: air.Table[air.RigidBody]) -> dict[pymunk.Body, int]:
    return dict(zip(bodies["body"].tolist(), bodies.entities.tolist(), strict=True))


class Solids:
    """Buildings, walls, decks and crates. `skip` lists entities that something else draws."""

    def __init__(self, sim: air.Simulation, sprites: Sprites, skip: Collection[int] = ()) -> None:
        self._sim, self._sprites, self.skip = sim, sprites, skip
        self._outlines: dict[pymunk.Shape, tuple[Vectors, list[bool]]] = {}
        self._prisms: dict[pymunk.Shape, _Prism] = {}
        self._key: object = None
        self._others: tuple[object, list[pymunk.Shape]] = None, []

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        """Their shadows, then the blocks from the lowest up."""
        terrain = self._sim.table(air.Terrain).single()
        key = terrain_key(terrain), camera.y_up
        old, self._prisms = self._prisms if key == self._key else {}, {}
        self._key, self._heights = key, terrain and terrain.heights
        for block in sorted(self._blocks(camera), key=itemgetter(0)):
            prism = old.get(block.shapes[0])
            self._prisms[block.shapes[0]] = (
                prism if prism and prism.block == block else self._prism(block, terrain, camera)
            )
        if not (prisms := list(self._prisms.values())):
            return
        pixels, _ = camera.project_above(
            np.concatenate([each.points for each in prisms], axis=1),
            np.concatenate([each.above for each in prisms], axis=1),
        )
        ends = np.cumsum([each.points.shape[1] for each in prisms])
        starts = np.concatenate([[0], ends[:-1]])
        places = as_pairs(pixels).clip(-30000, 30000)  # gfxdraw's coordinates are 16 bit
        low, high = (
            np.minimum.reduceat(places.min(axis=0), starts),
            np.maximum.reduceat(places.max(axis=0), starts),
        )
        shown = np.asarray(((high >= 0) & (low <= camera.size)).all(axis=1)).tolist()
        feet, tops, foot_shadows, top_shadows = (list(zip(*each.T.tolist(), strict=True)) for each in places)
        drawn = [
            (prism, slice(start, end))
            for prism, start, end, is_shown in zip(prisms, starts.tolist(), ends.tolist(), shown, strict=True)
            if is_shown or prism.block.look.sprite
        ]
        for prism, corners in drawn:
            _draw_shadow(screen, prism, foot_shadows[corners], top_shadows[corners])
        for prism, corners in drawn:
            if prism.block.look.sprite:
                self._draw_sprite(screen, camera, prism.block)
            else:
                _draw_block(screen, prism, feet[corners], tops[corners])

    def _prism(self, block: _Block, terrain: air.Terrain | None, camera: Camera) -> _Prism:
        outlines, pieces, walls, start = [], [], [], 0
        for outline, outer in map(self._outline, block.shapes):
            edges = [
                (start + i, start + (i + 1) % len(outline)) for i, is_outer in enumerate(outer) if is_outer
            ]
            walls += [(b, a) for a, b in edges] if camera.y_up else edges
            pieces.append(slice(start, start := start + len(outline)))
            outlines.append(outline)
        points = np.concatenate(outlines) * cmath.rect(1, block.angle) + block.position
        heights = np.array([[block.bottom], [block.top]])
        shadows = points + camera.sun * np.maximum(
            heights - (terrain.height_at(points) if terrain else 0.0), 0
        )
        above = np.zeros((4, len(points)))
        above[:2] = camera.above_ground(points, heights)
        return _Prism(block, np.array([points, points, *shadows]), above, pieces, walls)

    def _blocks(self, camera: Camera) -> list[_Block]:
        sim, (left, bottom, right, top) = self._sim, camera.view
        reach = 50 * sim.units_per_meter  # for the shadows of what is just out of view
        box = pymunk.BB(left - reach, bottom - reach, right + reach, top + reach)
        entities, shapes = sim.table(air.RigidBody).cached(_entities_by_body), defaultdict(list)
        aircraft, blocks = set(all_aircraft(sim).tolist()), []
        for shape in self._shapes_in(box, entities, aircraft):
            shapes[shape.body].append(shape)
        if shapes.keys() - entities.keys() - {sim.space.static_body}:
            sim.bodies()  # takes the bodies of deleted entities out of the space, where they would be drawn as walls
        for body, found in shapes.items():
            entity = entities.get(body, 0) if body else 0
            if body is None or entity in aircraft or entity in self.skip:
                continue
            look = esper.try_component(entity, Appearance) or PLAIN
            if look.opacity and (solid := [shape for shape in found if shape.space and not shape.sensor]):
                blocks.append(self._block(entity, body, solid, look))
        return blocks

    def _shapes_in(
        self, box: pymunk.BB, entities: dict[pymunk.Body, int], aircraft: set[int]
    ) -> list[pymunk.Shape]:
        """pymunk would report every shape of a crowd of aircraft. If there is little else, it is quicker not to ask."""
        space = self._sim.space
        if len(space.shapes) > 4 * len(aircraft):
            return space.bb_query(box, pymunk.ShapeFilter())
        if (key := (list(space.shapes), aircraft)) != self._others[0]:
            self._others = key, [s for s in space.shapes if s.body and entities.get(s.body) not in aircraft]
        return [shape for shape in self._others[1] if box.intersects(shape.bb)]

    def _block(self, entity: int, body: pymunk.Body, shapes: list[pymunk.Shape], look: Appearance) -> _Block:
        moves = entity and body.body_type != pymunk.Body.STATIC
        position, angle, bottom = self._sim.drawn_pose(entity) if moves else (body.position, body.angle, 0.0)
        roof, wall = look.color or ROOFS[entity * 7 % len(ROOFS)], WALL
        if altitude := esper.try_component(entity, air.Altitude):
            top, roof = bottom + altitude.thickness, look.color or CRATE
            wall = roof
        elif obstacle := esper.try_component(entity, air.Obstacle):
            top = obstacle.height
        else:
            terrain = self._sim.table(air.Terrain).single()
            top = SKY + (float(terrain.height_at([complex(*shapes[0].bb.center())])[0]) if terrain else 0)
            roof, wall = look.color or (92, 98, 110), (150, 152, 158)
        return _Block(top, bottom, complex(*position), angle, shapes, roof, wall, look)

    def _outline(self, shape: pymunk.Shape) -> tuple[Vectors, list[bool]]:
        if shape not in self._outlines:
            if len(self._outlines) > 200_000:  # shapes that have gone
                self._outlines.clear()
            shapes = [each for each in shape.body.shapes if not each.sensor] if shape.body else [shape]
            self._outlines |= zip(shapes, find_rims([local_outline(each) for each in shapes]), strict=True)
        return self._outlines[shape]

    def _draw_sprite(self, screen: pygame.Surface, camera: Camera, block: _Block) -> None:
        body = block.shapes[0].body
        assert body
        assert block.look.sprite
        corners = np.concatenate([self._outline(shape)[0] for shape in body.shapes if not shape.sensor])
        low, high = (
            complex(corners.real.min(), corners.imag.min()),
            complex(corners.real.max(), corners.imag.max()),
        )
        middle = block.position + (low + high) / 2 * cmath.rect(1, block.angle)
        (at,), (scale,) = camera.project(np.array([middle]), block.top)
        length = block.look.length or (high - low).real / self._sim.units_per_meter
        picture = placed(self._sprites[block.look.sprite], length * scale, camera.screen_angle(block.angle))
        blit_centred(screen, picture, at, block.look.opacity)


Pixel = tuple[float, float]
_shaded = lru_cache(maxsize=1024)(mix)


def _faces_us(a: Pixel, b: Pixel, c: Pixel) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])


def _draw_shadow(screen: pygame.Surface, prism: _Prism, feet: list[Pixel], tops: list[Pixel]) -> None:
    if prism.block.bottom:
        for piece in prism.pieces:
            glaze(screen, SHADOW, feet[piece])
    for a, b in prism.walls:
        if _faces_us(feet[b], feet[a], tops[a]):
            glaze(screen, SHADOW, (feet[a], feet[b], tops[b], tops[a]))


def _draw_block(screen: pygame.Surface, prism: _Prism, feet: list[Pixel], tops: list[Pixel]) -> None:
    block, draw = prism.block, pygame.draw
    for a, b in prism.walls:
        if _faces_us(feet[a], feet[b], tops[b]):
            along = math.atan2(feet[b][1] - feet[a][1], feet[b][0] - feet[a][0])
            color = _shaded(block.wall, INK, round(30 - 20 * math.cos(along + 0.9)) / 100)
            outline = tops[a], feet[a], feet[b], tops[b]
            draw.polygon(screen, color, outline)
            draw.aalines(screen, color, False, outline)  # The parapet smooths the fourth side.
    for piece in prism.pieces:
        draw.polygon(screen, block.roof, tops[piece])
    parapet = _shaded(block.roof, WHITE, 0.45)
    for a, b in prism.walls:
        draw.aaline(screen, parapet, tops[a], tops[b])
