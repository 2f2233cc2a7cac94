"""Finds the bodies that are drawn as blocks, with their heights and colours."""

import math
from collections import defaultdict
from collections.abc import Collection
from operator import attrgetter
from typing import NamedTuple

import esper
import numpy as np
import pymunk

import ecs_aircraft as air

from ...paint import Color
from ..appearance import Appearance, appearance_of
from ..ground.perspective import terrain_key

# A body with no height of its own blocks at every height. It is drawn this many metres tall.
UNLIMITED_HEIGHT = 60.0
# No roof is red, because red marks the roofs that are too high to fly over.
ROOFS = [(142, 132, 158), (122, 138, 156), (184, 164, 128), (118, 152, 140), (160, 140, 116), (150, 152, 158)]
WALL, CRATE = (222, 214, 198), (206, 150, 72)
# Metres. The box that is searched grows to a multiple of this, so that it seldom changes.
GRID = 32

Owners = dict[pymunk.Body, int]
BodyShapes = tuple[int, pymunk.Body, list[pymunk.Shape]]
"""An entity or 0, its body, and those of its shapes that are near."""


class Block(NamedTuple):
    top: float
    bottom: float
    """0 if it stands on the ground."""
    position: complex
    angle: float
    shapes: list[pymunk.Shape]
    roof: Color
    wall: Color
    appearance: Appearance


def _owners(bodies: air.Table[air.RigidBody]) -> Owners:
    return dict(zip(bodies["body"].tolist(), bodies.entities.tolist(), strict=True))


class BlockFinder:
    """Finds the blocks near the view. Those of static bodies are cached until something that they depend on changes."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim = sim
        self._key: object = None
        self._poses: object = None
        self._static: list[BodyShapes] = []
        self._moving: list[BodyShapes] = []
        self._static_entities = np.zeros(0, np.int64)
        self._static_shapes: list[pymunk.Shape] = []
        self._static_key: object = None
        self._static_blocks: list[Block] = []

    def update(self, bodies: air.BodyArrays) -> None:
        """Notice a static body that has been moved, or has changed its type."""
        is_static = ~bodies.moving
        self._poses = [
            each.tobytes() for each in (is_static, bodies.position[is_static], bodies.angle[is_static])
        ]

    def find(self, box: pymunk.BB, skip: Collection[int], terrain: air.Terrain | None) -> list[Block]:
        """The blocks in a box, and perhaps some outside it, from the lowest up."""
        sim, ground, aircraft = self._sim, self._sim.space.static_body, self._sim.all_aircraft()
        owners, shapes = sim.table(air.RigidBody).cached(_owners), self._shapes_near(box)
        # A set, because the order of the shapes changes as aircraft move.
        key = set(shapes), owners, set(skip), aircraft.tobytes(), self._poses, ground.position, ground.angle
        if key != self._key:
            self._key, self._static_key = key, None
            self._split_static_and_moving(shapes, owners, {*aircraft.tolist(), *skip})
        if (static_key := (terrain_key(terrain), self._static_blocks_key())) != self._static_key:
            self._static_key, self._static_blocks = static_key, self._blocks(self._static, terrain)
        near = [group for group in self._moving if any(box.intersects(shape.bb) for shape in group[2])]
        return sorted(self._static_blocks + self._blocks(near, terrain), key=attrgetter("top"))

    def _shapes_near(self, box: pymunk.BB) -> list[pymunk.Shape]:
        space, step = self._sim.space, GRID * self._sim.units_per_meter
        left, bottom, right, top = (math.floor(edge / step) * step for edge in box)
        return space.bb_query(pymunk.BB(left, bottom, right + step, top + step), pymunk.ShapeFilter())

    def _split_static_and_moving(
        self, shapes: list[pymunk.Shape], owners: Owners, left_out: set[int]
    ) -> None:
        by_body = defaultdict(list)
        for shape in shapes:
            by_body[shape.body].append(shape)
        if by_body.keys() - owners.keys() - {self._sim.space.static_body}:
            self._sim.bodies()  # takes the bodies of deleted entities out of the space, where they would be walls
        self._static, self._moving = [], []
        for body, found in by_body.items():
            if body and found[0].space and (entity := owners.get(body, 0)) not in left_out:
                # Nothing would tell us that a static body with no entity has been moved.
                is_static = (
                    body.body_type == pymunk.Body.STATIC if entity else body is self._sim.space.static_body
                )
                (self._static if is_static else self._moving).append((entity, body, found))
        self._static_shapes = [shape for _, _, found in self._static for shape in found]
        self._static_entities = np.array([entity for entity, _, _ in self._static], np.int64)
        self._static_entities.flags.writeable = False  # The tables then remember its rows.

    def _static_blocks_key(self) -> object:
        """All that the static blocks depend on, apart from their positions."""
        table, entities = self._sim.table, self._static_entities
        return (
            table(Appearance, entities).cached(_appearances),
            table(air.Altitude, entities).cached(_thicknesses),
            table(air.Obstacle, entities).cached(_roof_heights),
            [shape.sensor for shape in self._static_shapes],
        )

    def _blocks(self, groups: list[BodyShapes], terrain: air.Terrain | None) -> list[Block]:
        blocks = []
        for entity, body, shapes in groups:
            appearance = appearance_of(entity)
            if appearance.opacity and (solid := [shape for shape in shapes if not shape.sensor]):
                blocks.append(self._block((entity, body, solid), appearance, terrain))
        return blocks

    def _block(self, group: BodyShapes, appearance: Appearance, terrain: air.Terrain | None) -> Block:
        entity, body, shapes = group
        moves = entity and body.body_type != pymunk.Body.STATIC
        position, angle, bottom = self._sim.drawn_pose(entity) if moves else (body.position, body.angle, 0.0)
        roof, wall = appearance.color or ROOFS[entity * 7 % len(ROOFS)], WALL
        if altitude := esper.try_component(entity, air.Altitude):
            top, roof = bottom + altitude.thickness, appearance.color or CRATE
            wall = roof
        elif obstacle := esper.try_component(entity, air.Obstacle):
            top = obstacle.height
        else:
            ground = terrain.height_at([complex(*shapes[0].bb.center())]).item() if terrain else 0
            top = ground + UNLIMITED_HEIGHT
            roof, wall = appearance.color or (92, 98, 110), (150, 152, 158)
        return Block(top, bottom, complex(*position), angle, shapes, roof, wall, appearance)


def _appearances(appearances: air.Table[Appearance]) -> object:
    return (
        appearances.found.tolist(),
        appearances.components,
        appearances["color"].tolist(),
        appearances["opacity"].tolist(),
    )


def _thicknesses(altitudes: air.Table[air.Altitude]) -> object:
    return altitudes["thickness"].tolist()


def _roof_heights(obstacles: air.Table[air.Obstacle]) -> object:
    return obstacles.get("height", -1.0).tolist()
