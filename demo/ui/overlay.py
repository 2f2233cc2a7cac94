"""F3: colliders, zones, impacts, voices and each system's time."""

from collections import deque

import esper
import pygame
import pymunk

import ecs_aircraft as air

from ..view.camera import Camera
from ..view.paint import BLUE, GREEN, GREY, RED, WHITE, YELLOW, Colour, circle
from .canvas import Canvas

IMPACT_SECONDS = 4.0


class Overlay:
    def __init__(self, sim: air.Simulation) -> None:
        self._sim = sim
        self._impacts: deque[tuple[float, air.Impact]] = deque(maxlen=8)
        self._times: dict[str, float] = {}
        sim.on(air.Collided, lambda hit: self._impacts.append((sim.time, hit.impact)))

    def draw(self, canvas: Canvas, camera: Camera, drawing_seconds: float) -> None:
        view = pymunk.BB(*camera.low, *camera.high)
        for _, zone in esper.get_component(air.BoundaryZone):
            colour = BLUE if zone.zone_type is air.ZoneType.WATER else RED
            for shape in zone.shapes:
                if shape.cache_bb().intersects(view):
                    _outline(canvas.screen, camera, shape, 0, colour)
        heights = {
            rigid.body: up.height for _, (rigid, up) in esper.get_components(air.RigidBody, air.Altitude)
        }
        for shape in self._sim.space.bb_query(view, pymunk.ShapeFilter()):
            if shape.body and not shape.sensor:
                colour = GREEN if shape.body in heights else YELLOW
                _outline(canvas.screen, camera, shape, heights.get(shape.body, 0), colour)
        for time, impact in self._impacts:
            if self._sim.time - time < IMPACT_SECONDS:
                at = camera.point(impact.point) / canvas.unit
                canvas.disc(RED, at, 4)
                canvas.line(RED, at, at + impact.normal * 40, 2)
                canvas.label(f"{impact.speed:.1f} m/s {impact.collider}", at - (0, 22), 11)

        # Smoothed, or the figures could not be read.
        for name, seconds in {**self._sim.timings, "Drawing": drawing_seconds}.items():
            self._times[name] = self._times.get(name, seconds) * 0.95 + seconds * 0.05
        rows = [(name, f"{seconds * 1000:.2f} ms", WHITE) for name, seconds in self._times.items()]
        voices = self._sim.mixer.audible
        rows += [(f"{len(voices)} voices", "gain, pitch", GREY)]
        rows += [(voice.group, f"{voice.gain:.3f}, {voice.pitch:.2f}", BLUE) for voice in voices[:10]]
        canvas.panel(16, 92, 270, len(rows) * 16 + 16)
        for row, (name, value, colour) in enumerate(rows):
            canvas.text(name, (28, 108 + row * 16), 12, colour)
            canvas.text(value, (274, 108 + row * 16), 12, colour, 1)


def _outline(
    screen: pygame.Surface, camera: Camera, shape: pymunk.Shape, height: float, colour: Colour
) -> None:
    if isinstance(shape, pymunk.Poly):
        local = shape.get_vertices()
    elif isinstance(shape, pymunk.Segment):
        local = [shape.a, shape.b]
    elif isinstance(shape, pymunk.Circle):
        local = circle(shape.offset, shape.radius, 10).tolist()
    if shape.body:
        points = [camera.point(shape.body.local_to_world((x, y)), height) for x, y in local]
        pygame.draw.aalines(screen, colour, True, points)
