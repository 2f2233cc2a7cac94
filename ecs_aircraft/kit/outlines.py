"""pymunk's shapes as polygons of points x + yj."""

from collections.abc import Sequence

import numpy as np
import pymunk
from numpy.typing import NDArray

from .paint import Vectors, as_complex

_RING = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))


def local_outline(shape: pymunk.Shape) -> Vectors:
    """On its body, running from +x towards +y."""
    if isinstance(shape, pymunk.Circle):
        return np.asarray(complex(*shape.offset) + _RING * shape.radius)
    if isinstance(shape, pymunk.Segment):
        a, b = complex(*shape.a), complex(*shape.b)
        side = np.exp(1j * np.angle(b - a)) * 1j * max(shape.radius, abs(b - a) * 1e-4)
        return np.array([a - side, b - side, b + side, a + side])
    assert isinstance(shape, pymunk.Poly)
    return as_complex(shape.get_vertices())


def world_outline(shape: pymunk.Shape) -> Vectors:
    outline, body = local_outline(shape), shape.body
    return outline * complex(*body.rotation_vector) + complex(*body.position) if body else outline


def outer_edges(polygons: Sequence[Vectors]) -> list[NDArray[np.bool_]]:
    """For convex pieces of one area: whether the edge from each corner is on its rim, and not a seam."""
    if not polygons:
        return []
    sides = [np.roll(polygon, -1) - polygon for polygon in polygons]
    probes = np.concatenate(polygons) + np.concatenate(sides) * (0.5 - 1e-4j)  # just outside each middle
    order, outer = probes.real.argsort(), np.ones(len(probes), bool)
    xs = probes.real[order]
    for polygon, side in zip(polygons, sides, strict=True):
        near = order[xs.searchsorted(polygon.real.min()) : xs.searchsorted(polygon.real.max())]
        inside = (((probes[near, None] - polygon) * side.conjugate()).imag >= 0).all(axis=1)
        outer[near[inside]] = False
    return np.split(outer, np.cumsum([len(polygon) for polygon in polygons])[:-1])


class Area:
    """Some shapes that do not move, such as a zone's, ready to be drawn and searched."""

    def __init__(self, shapes: Sequence[pymunk.Shape]) -> None:
        self.polygons = [world_outline(shape) for shape in shapes]
        boxes = [(p.real.min(), p.imag.min(), p.real.max(), p.imag.max()) for p in self.polygons]
        self._boxes = np.array(boxes).reshape(-1, 4).T

    def touching(self, box: Sequence[float]) -> list[Vectors]:
        left, bottom, right, top = self._boxes
        near = (left <= box[2]) & (right >= box[0]) & (bottom <= box[3]) & (top >= box[1])
        return [self.polygons[index] for index in np.flatnonzero(near)]

    def contains(self, point: complex) -> bool:
        return any(
            (((point - polygon) * (np.roll(polygon, -1) - polygon).conjugate()).imag >= 0).all()
            for polygon in self.touching((point.real, point.imag) * 2)
        )

    def rim(self) -> Vectors:
        """The two ends of each outer edge, `[n, 2]`."""
        pairs = zip(self.polygons, outer_edges(self.polygons), strict=True)
        edges = [np.column_stack([polygon, np.roll(polygon, -1)])[outer] for polygon, outer in pairs]
        return np.concatenate([np.zeros((0, 2), complex), *edges])


def zone_key(shapes: Sequence[pymunk.Shape]) -> object:
    """Equal for as long as a zone has the same shapes in the same place."""
    body = shapes[0].body if shapes else None
    return tuple(shapes), body and (body.position, body.angle)
