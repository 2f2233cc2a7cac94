"""Draws every body that is not an aircraft as a block of its own shape and height."""

import cmath
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import esper
import numpy as np
import pygame
import pymunk

import ecs_aircraft as air

from .appearance import PLAIN, Appearance, Sprites, blit_centred, placed
from .camera import Camera
from .outlines import local_outline, outer_edges
from .paint import INK, SHADOW, WHITE, Color, Vectors, as_pairs, fill, glaze, mix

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


def _entities_by_body(bodies: air.Table[air.RigidBody]) -> dict[pymunk.Body, int]:
    return dict(zip(bodies["body"].tolist(), bodies.entities.tolist(), strict=True))


class Solids:
    """Buildings, walls, decks and crates. `skip` lists entities that something else draws."""

    def __init__(self, sim: air.Simulation, sprites: Sprites, skip: Collection[int] = ()) -> None:
        self._sim, self._sprites, self.skip = sim, sprites, skip
        self._outlines: dict[pymunk.Shape, tuple[Vectors, list[bool]]] = {}

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        """Their shadows, then the blocks from the lowest up."""
        blocks = sorted(self._blocks(camera), key=lambda block: block.top)
        pieces = [(block, *self._outline(shape)) for block in blocks for shape in block.shapes]
        if not pieces:
            return
        sizes = [len(outline) for _, outline, _ in pieces]
        points = np.concatenate([o * cmath.rect(1, block.angle) + block.position for block, o, _ in pieces])
        top, bottom = np.repeat([(block.top, block.bottom) for block, _, _ in pieces], sizes, axis=0).T
        terrain = self._sim.table(air.Terrain).single()
        ground = terrain.height_at(points) if terrain else 0.0
        shadows = [points + camera.sun * np.maximum(height - ground, 0) for height in (bottom, top)]
        pixels, _ = camera.project(
            np.stack([points, points, *shadows]), np.stack([bottom, top, 0 * top, 0 * top])
        )
        corners = as_pairs(pixels).clip(-30000, 30000).transpose(1, 0, 2).tolist()  # gfxdraw's are 16 bit
        walls, roofs, start = defaultdict(list), defaultdict(list), 0
        for (block, _, outer), size in zip(pieces, sizes, strict=True):
            ring, start = corners[start : start + size], start + size
            roofs[id(block)].append([corner[1] for corner in ring])
            if block.bottom:
                glaze(screen, SHADOW, [corner[2] for corner in ring])
            for a, b, is_outer in zip(ring, ring[1:] + ring[:1], outer, strict=True):
                if is_outer:
                    a, b = (b, a) if camera.y_up else (a, b)
                    walls[id(block)].append((a, b))
                    if _faces_us(b[2], a[2], a[3]):
                        glaze(screen, SHADOW, [a[2], b[2], b[3], a[3]])
        for block in blocks:
            if block.look.sprite:
                self._draw_sprite(screen, camera, block)
            else:
                _draw_block(screen, block, walls[id(block)], roofs[id(block)])

    def _blocks(self, camera: Camera) -> list[_Block]:
        sim, (left, bottom, right, top) = self._sim, camera.view
        reach = 50 * sim.units_per_meter  # for the shadows of what is just out of view
        shapes = defaultdict(list)
        sim.bodies()  # takes the bodies of deleted entities out of the space, where they would be drawn as walls
        box = pymunk.BB(left - reach, bottom - reach, right + reach, top + reach)
        for shape in sim.space.bb_query(box, pymunk.ShapeFilter()):
            shapes[shape.body].append(shape)
        entities = sim.table(air.RigidBody).cached(_entities_by_body)
        aircraft = {
            each for model in air.flight_models() for each in sim.table(model.component).entities.tolist()
        }
        blocks = []
        for body, found in shapes.items():
            entity = entities.get(body, 0) if body else 0
            if body is None or entity in aircraft or entity in self.skip:
                continue
            look = esper.try_component(entity, Appearance) or PLAIN
            if look.opacity and (solid := [shape for shape in found if not shape.sensor]):
                blocks.append(self._block(entity, body, solid, look))
        return blocks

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
            outlines = [local_outline(each) for each in shapes]
            for each, outline, outer in zip(shapes, outlines, outer_edges(outlines), strict=True):
                self._outlines[each] = outline, outer.tolist()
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


Pixel = list[float]
_shaded = lru_cache(maxsize=1024)(mix)


def _faces_us(a: Pixel, b: Pixel, c: Pixel) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])


def _draw_block(
    screen: pygame.Surface,
    block: _Block,
    walls: list[tuple[list[Pixel], list[Pixel]]],
    roofs: list[list[Pixel]],
) -> None:
    for a, b in walls:
        if _faces_us(a[0], b[0], b[1]):
            along = cmath.phase(complex(b[0][0] - a[0][0], b[0][1] - a[0][1]))
            shade = 0.3 - 0.2 * cmath.rect(1, along + 0.9).real
            fill(screen, _shaded(block.wall, INK, round(shade, 2)), [a[0], b[0], b[1], a[1]])
    for roof in roofs:
        pygame.draw.polygon(screen, block.roof, roof)
    parapet = _shaded(block.roof, WHITE, 0.45)
    for a, b in walls:
        pygame.draw.aaline(screen, parapet, a[1], b[1])
