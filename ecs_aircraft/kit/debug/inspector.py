"""Shows colliders, zones, impacts, voices, each system's time and any entity's components."""

from collections import deque

import esper
import pygame
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air

from ..camera import Camera
from ..hud.canvas import Canvas, literal
from ..paint import BLUE, GREEN, GREY, RED, WHITE, YELLOW, Vectors, as_pairs, thin_lines
from ..picking import pick
from ..render.outlines import Area, world_outline, zone_key
from ..window import mouse_pixel
from .entity_panel import EntityPanel
from .retuning import Retuner

IMPACT_SECONDS = 4.0
NOTICE_SECONDS = 2.5
# Seconds between changes of the timings, which could not be read otherwise.
REFRESH = 0.25
MAX_VOICES = 6
# Pixels within which a click picks a body that has an `Altitude`.
PICK_RADIUS = 40


class Inspector:
    """Shows colliders, the rims of zones, recent impacts, the loudest voices and each system's time.

    Click an entity to list its components, your own too, and click a component to open it. Click a number, then
    type a new one or turn the wheel. A value that the component refuses shows its error and changes nothing.

    Pass every event to `handle`, then call `update` and `draw` in each frame. Even while it is hidden, it retunes
    each aircraft that has a `PresetFile`.
    """

    def __init__(self, camera: Camera) -> None:
        self._camera, self._sim = camera, camera.sim
        self.visible = False
        """Whether it is drawn and takes clicks."""
        self.timings: dict[str, float] = {}
        """Seconds that parts of your own took in this frame, to list with the systems."""
        self.retuner = Retuner(self._sim)
        """Watches the preset files."""
        self._panel: EntityPanel | None = None
        self._impacts: deque[tuple[float, air.Impact, float]] = deque(maxlen=8)
        self._rims: dict[int, tuple[object, Vectors]] = {}
        self._totals: dict[str, float] = {}
        self._times: dict[str, float] = {}
        self._frames, self._elapsed = 0, 0.0
        self._notice, self._notice_left = "", 0.0
        self._mouse = Vec2d.zero()
        self._sim.on(air.Collided, self._on_collided)

    @property
    def selected(self) -> int | None:
        """The entity whose components are listed, or None. You can set it."""
        with self._sim.world():
            return self._panel.entity if self._panel and esper.entity_exists(self._panel.entity) else None

    @selected.setter
    def selected(self, entity: int | None) -> None:
        self._panel = None if entity is None else EntityPanel(self._sim, entity)

    def handle(self, event: pygame.event.Event) -> bool:
        """Returns whether the event was for the inspector, and so is not for the game."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._mouse = mouse_pixel(event.pos, self._camera.size)
        if not self.visible:
            return False
        panel, at = self._panel if self.selected else None, self._mouse / self._camera.unit
        with self._sim.world():
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                if panel and panel.covers(at):
                    panel.click(at)
                else:
                    self.selected = pick(self._camera, self._mouse, PICK_RADIUS)
                return True
            if panel and event.type == pygame.MOUSEWHEEL and panel.covers(at):
                panel.wheel(at, event.y)
                return True
            return bool(panel and event.type == pygame.KEYDOWN and panel.type(event))

    def update(self, dt: float) -> None:
        """Take this frame's timings, and apply any aircraft file that has been saved."""
        self._notice_left -= dt
        if applied := self.retuner.update(dt):
            self._notice, self._notice_left = f"Retuned from {', '.join(applied)}", NOTICE_SECONDS
        if not self.visible:
            return
        for name, seconds in {**self._sim.timings, **self.timings}.items():
            self._totals[name] = self._totals.get(name, 0.0) + seconds
        self._frames, self._elapsed = self._frames + 1, self._elapsed + dt
        if self._elapsed >= REFRESH or not self._times:
            self._times = {name: total / self._frames for name, total in sorted(self._totals.items())}
            self._totals, self._frames, self._elapsed = {}, 0, 0.0

    def draw(self, canvas: Canvas) -> None:
        """`draw_shapes`, then `draw_panels`. Call those yourself to draw instruments in between."""
        self.draw_shapes(canvas)
        self.draw_panels(canvas)

    def draw_shapes(self, canvas: Canvas) -> None:
        """Draw the zones, colliders and impacts."""
        if self.visible:
            with self._sim.world():
                self._draw_zones(canvas.screen)
                self._draw_colliders(canvas.screen)
                self._draw_impacts(canvas)

    def draw_panels(self, canvas: Canvas) -> None:
        """Draw the timings, voices and components. A preset file's error or reload shows even while it is hidden."""
        if self.visible:
            with self._sim.world():
                self._draw_timings_and_voices(canvas)
                if self._panel and self.selected:
                    self._panel.draw(canvas)
        middle = canvas.width / 2
        if error := next(iter(self.retuner.errors.values()), None):
            canvas.panel(middle - 290, 70, 580, 34 + 21 * (len(error) // 66 + 1), (128, 30, 30))
            # In square brackets, a table's name would be drawn as a key.
            canvas.paragraph(literal(error), (middle - 276, 92), 552, 14)
        elif self._notice_left > 0:
            canvas.label(self._notice, (middle, 92), 15, GREEN)

    def _on_collided(self, event: air.Collided) -> None:
        self._impacts.append((self._sim.time, event.impact, self._sim.height_of(event.entity)))

    def _draw_zones(self, screen: pygame.Surface) -> None:
        """Only each zone's rim, and not the seams between its convex pieces."""
        old, self._rims = self._rims, {}
        for entity, zone in esper.get_component(air.BoundaryZone):
            key = zone_key(zone.shapes)
            rim = old[entity][1] if entity in old and old[entity][0] == key else Area(zone.shapes).rim()
            self._rims[entity], ends = (key, rim), as_pairs(rim)
            seen = self._camera.sees(ends.min(axis=1), ends.max(axis=1))
            color = BLUE if zone.zone_type is air.ZoneType.WATER else RED
            for a, b in self._camera.flat(ends[seen]).tolist():
                if clipped := screen.get_rect().clipline(a, b):
                    pygame.draw.line(screen, color, *clipped, 2)

    def _draw_colliders(self, screen: pygame.Surface) -> None:
        bodies = esper.get_components(air.RigidBody, air.Altitude)
        heights = {rigid.body: altitude.height for _, (rigid, altitude) in bodies}
        chosen = esper.try_component(self.selected or 0, air.RigidBody)
        for shape in self._sim.space.bb_query(self._camera.view, pymunk.ShapeFilter()):
            if shape.body and not shape.sensor:
                is_chosen = chosen and shape.body is chosen.body
                color = WHITE if is_chosen else GREEN if shape.body in heights else YELLOW
                pixels, _ = self._camera.project(world_outline(shape), heights.get(shape.body, 0.0))
                thin_lines(screen, color, True, as_pairs(pixels).tolist())

    def _draw_impacts(self, canvas: Canvas) -> None:
        for time, impact, height in self._impacts:
            if 0 <= self._sim.time - time < IMPACT_SECONDS:
                at = self._camera.to_screen(impact.point, height) / canvas.unit
                normal = Vec2d.from_polar(
                    40 * impact.normal.length, self._camera.screen_angle(impact.normal.angle)
                )
                canvas.disc(RED, at, 4)
                canvas.line(RED, at, at + normal, 2)
                canvas.label(f"{impact.speed:.1f} m/s {impact.collider}", at - (0, 22), 11)

    def _draw_timings_and_voices(self, canvas: Canvas) -> None:
        rows = [(name, f"{seconds * 1000:.2f} ms", WHITE) for name, seconds in self._times.items()]
        voices = sorted(self._sim.mixer.audible, key=lambda voice: -voice.gain)
        rows += [(f"{len(voices)} voices", "gain, pitch", GREY)]
        rows += [(voice.group, f"{voice.gain:.3f}, {voice.pitch:.2f}", BLUE) for voice in voices[:MAX_VOICES]]
        canvas.panel(16, 92, 230, len(rows) * 14 + 16)
        for row, (name, value, color) in enumerate(rows):
            canvas.text(name, (28, 107 + row * 14), 11, color)
            canvas.text(value, (234, 107 + row * 14), 11, color, 1)
