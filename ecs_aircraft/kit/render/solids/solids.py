"""Draws every body that is not an aircraft as a block of its own shape and height."""

import cmath
import math
from collections.abc import Collection
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pygame
import pygame.gfxdraw
import pymunk

import ecs_aircraft as air

from ...camera import Camera
from ...paint import (
    INK,
    MAX_COORDINATE,
    SHADOW,
    WHITE,
    Array,
    Color,
    Vectors,
    as_pairs,
    glaze,
    mix,
    thin_lines,
)
from ..appearance import Sprites, blit_centred, scale_and_rotate
from ..ground.perspective import terrain_key
from .blocks import Block, BlockFinder
from .pieces import Pieces, roofs_above_ground

# Metres beyond the view from which a shadow may fall into it.
REACH = 50
# Pixels. The shadow of a lower block would be hidden under its parapet.
LEAST_HEIGHT = 2
# Walls are lit by the way that they face, in steps of 3°. This is how many there are to a radian.
TURN_STEPS = 120 / math.tau


class _Prism(NamedTuple):
    """A block's geometry in the world, cached until the block changes."""

    block: Block
    points: Vectors
    """The tops of its corners, piece by piece; then their feet; then the corners of its shadows."""
    above: Array
    """How far each of those is above the ground."""
    roofs: list[slice]
    shadows: list[slice]
    walls: list[tuple[int, int, int, int]]
    """The top and foot of one end of each, then the foot and top of the other."""
    directions: list[int]
    """Of each wall, in `TURN_STEPS` clockwise on the screen of a camera that has not turned."""
    parapets: list[list[int]]


class Solids:
    """Buildings, walls, decks and crates. `skip` lists entities that something else draws."""

    def __init__(self, sim: air.Simulation, sprites: Sprites, skip: Collection[int] = ()) -> None:
        self._sim, self._sprites, self.skip = sim, sprites, skip
        self._finder = BlockFinder(sim)
        self._pieces = Pieces()
        self._key: object = None
        self._blocks: list[Block] = []
        self._prisms: list[_Prism] = []
        # The points of all the prisms, and where those of each begin.
        self._points, self._above, self._starts = np.zeros(0, complex), np.zeros(0), np.zeros(0, int)

    def update(self, bodies: air.BodyArrays) -> None:
        """Call it in each frame with `sim.bodies()`, as `Renderer.update` does."""
        self._finder.update(bodies)

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        """Their shadows, then the blocks from the lowest up."""
        self._find_prisms(camera)
        if not self._prisms:
            return
        pixels = as_pairs(camera.project_above(self._points, self._above)[0]).clip(
            -MAX_COORDINATE, MAX_COORDINATE
        )
        low, high = np.minimum.reduceat(pixels, self._starts), np.maximum.reduceat(pixels, self._starts)
        shown = np.asarray(((high >= 0) & (low <= camera.size)).all(axis=1)).tolist()
        drawn = [
            (prism, pixels[start : start + len(prism.points)].tolist())
            for prism, start, is_shown in zip(self._prisms, self._starts.tolist(), shown, strict=True)
            if is_shown or prism.block.appearance.sprite
        ]
        for prism, corners in drawn:
            if prism.block.top * camera.scale > LEAST_HEIGHT:
                for shadow in prism.shadows:
                    glaze(screen, SHADOW, corners[shadow])
        turn = round(camera.screen_angle(0) * TURN_STEPS)
        for prism, corners in drawn:
            if prism.block.appearance.sprite:
                self._draw_sprite(screen, camera, prism.block)
            else:
                if not camera.is_map:
                    _draw_walls(screen, prism, corners, turn)
                _draw_roof(screen, prism, corners)

    def _find_prisms(self, camera: Camera) -> None:
        terrain = self._sim.table(air.Terrain).single()
        if (key := (terrain_key(terrain), camera.y_up)) != self._key:
            self._key, self._blocks, self._prisms = key, [], []
        (left, bottom, right, top), reach = camera.view, REACH * self._sim.units_per_meter
        box = pymunk.BB(left - reach, bottom - reach, right + reach, top + reach)
        if (blocks := self._finder.find(box, self.skip, terrain)) == self._blocks:
            return
        old = {prism.block.shapes[0]: prism for prism in self._prisms}
        self._blocks, self._prisms = blocks, []
        for block in blocks:
            prism = old.get(block.shapes[0])
            self._prisms.append(
                prism if prism and prism.block == block else self._prism(block, terrain, camera)
            )
        if blocks:
            self._points = np.concatenate([prism.points for prism in self._prisms])
            self._above = np.concatenate([prism.above for prism in self._prisms])
            self._starts = np.cumsum([0, *(len(prism.points) for prism in self._prisms[:-1])])

    def _prism(self, block: Block, terrain: air.Terrain | None, camera: Camera) -> _Prism:
        outlines, rims, middles = zip(*(self._pieces[shape] for shape in block.shapes), strict=True)
        roofs = _slices([len(outline) for outline in outlines])
        edges = [
            (a, a + 1 if a + 1 < piece.stop else piece.start)
            for piece, rim in zip(roofs, rims, strict=True)
            for a, is_outer in enumerate(rim, piece.start)
            if is_outer
        ]
        rotation = cmath.rect(1, block.angle)
        points = np.concatenate(outlines) * rotation + block.position
        heights, sun, count = np.array([[block.top], [block.bottom]]), camera.sun, len(points)
        drops = np.maximum(heights - (terrain.height_at(points) if terrain else np.zeros(count)), 0)
        far, near = (points + sun * drops).tolist()
        # A run of walls that face away from the sun casts one shadow. So does the underside of each piece.
        in_shade = [(a, b) for a, b in edges if ((near[b] - near[a]) / sun).imag > 0]
        shadows = [[near[i] for i in run] + [far[i] for i in run[::-1]] for run in _runs(in_shade)]
        shadows += [near[piece] for piece in roofs if block.bottom]
        on_ground = [point for shadow in shadows for point in shadow]
        under = np.repeat(middles, [len(each) for each in outlines]) * rotation + block.position
        tops = roofs_above_ground(camera, terrain, under, block.top, block.bottom)
        ends, corners = [edge[::-1] for edge in edges] if camera.y_up else edges, points.tolist()
        turn = -TURN_STEPS if camera.y_up else TURN_STEPS
        return _Prism(
            block,
            np.concatenate([points, points, on_ground]),
            np.concatenate([tops, camera.above_ground(under, block.bottom), np.zeros(len(on_ground))]),
            roofs,
            _slices([len(shadow) for shadow in shadows], 2 * count),
            [(a, a + count, b + count, b) for a, b in ends],
            [round(cmath.phase(corners[b] - corners[a]) * turn) for a, b in ends],
            _runs(edges),
        )

    def _draw_sprite(self, screen: pygame.Surface, camera: Camera, block: Block) -> None:
        body = block.shapes[0].body
        assert body
        assert block.appearance.sprite
        corners = np.concatenate([self._pieces[shape].outline for shape in body.shapes if not shape.sensor])
        low, high = (complex(limit(corners.real), limit(corners.imag)) for limit in (np.min, np.max))
        middle = block.position + (low + high) / 2 * cmath.rect(1, block.angle)
        (at,), (scale,) = camera.project(np.array([middle]), block.top)
        length = block.appearance.length or (high - low).real / self._sim.units_per_meter
        picture = scale_and_rotate(
            self._sprites[block.appearance.sprite], length * scale, camera.screen_angle(block.angle)
        )
        blit_centred(screen, picture, at, block.appearance.opacity)


_shaded = lru_cache(maxsize=1024)(mix)


@lru_cache(maxsize=256)
def _wall_colors(color: Color) -> list[Color]:
    """For a wall that runs in each direction on the screen."""
    shades = (
        round(30 - 20 * math.cos(step / TURN_STEPS + 0.9)) for step in range(round(math.tau * TURN_STEPS))
    )
    return [_shaded(color, INK, shade / 100) for shade in shades]


def _slices(lengths: list[int], start: int = 0) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(lengths, initial=start))]


def _runs(edges: list[tuple[int, int]]) -> list[list[int]]:
    """The corners of each unbroken line that some edges make."""
    following, ends, runs = dict(edges), {end for _, end in edges}, []
    # Loops, which have no start, come last.
    for start in sorted(following, key=lambda corner: corner in ends):
        if start in following:
            runs.append(run := [start])
            while run[-1] in following:
                run.append(following.pop(run[-1]))
    return runs


def _draw_walls(screen: pygame.Surface, prism: _Prism, corners: list[list[float]], turn: int) -> None:
    colors = _wall_colors(prism.block.wall)
    for (a, b, c, d), direction in zip(prism.walls, prism.directions, strict=True):
        _, (x, y), (next_x, next_y), (top_x, top_y) = outline = corners[a], corners[b], corners[c], corners[d]
        if (next_x - x) * (top_y - y) > (next_y - y) * (top_x - x):  # It faces us.
            color = colors[(direction + turn) % len(colors)]
            pygame.draw.polygon(screen, color, outline)
            # Twice as quick as `thin_lines`, which is kept for the parapet: its corners glide between pixels.
            pygame.gfxdraw.aapolygon(screen, outline, color)


def _draw_roof(screen: pygame.Surface, prism: _Prism, corners: list[list[float]]) -> None:
    for roof in prism.roofs:
        pygame.draw.polygon(screen, prism.block.roof, corners[roof])
    color = _shaded(prism.block.roof, WHITE, 0.45)
    for parapet in prism.parapets:
        thin_lines(screen, color, False, [corners[index] for index in parapet])
