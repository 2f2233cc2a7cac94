"""The mouse on a map: it pans and zooms a camera that follows nothing, and clicks and drags from aircraft."""

from collections.abc import Iterable
from typing import NamedTuple

import esper
import pygame
from pymunk import BB, Vec2d

import ecs_aircraft as air

from .camera import Camera
from .paint import clamp
from .picking import pick, pick_flying
from .window import mouse_pixel

# How much one notch of the wheel zooms.
ZOOM_STEP = 1.2
# Pixels that the mouse may slip during a click, and between the points of a drag.
CLICK_SLIP, POINT_SPACING = 5, 24


class Click(NamedTuple):
    """A press and release of the left button in one place."""

    entity: int | None
    """What was under the pointer, as from `Game.pick`."""
    position: Vec2d
    """Where it was in the world."""


class Drag(NamedTuple):
    """A line that the player draws from an aircraft, with the left button held."""

    entity: int
    """The aircraft, or other entity with an `Altitude`, that it began on."""
    points: list[Vec2d]
    """The pointer's way through the world, a point for every 24 pixels or so. The last is at the pointer."""
    done: bool
    """True for one frame, when the button is let go. Points that the aircraft has flown past are then left out."""


class MapView:
    """While the camera has no target, the wheel zooms at the pointer and dragging the ground pans.

    The left button makes a `click`, or from an aircraft a `drag`. The other buttons always pan.
    Pass each frame's events to `update`, as `Game` does.
    """

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self.enabled = True
        """Set it false to leave the mouse to your own code."""
        self.closest_zoom = 12.0
        """The most pixels to a metre that the wheel zooms to."""
        self.furthest_zoom = 0.03
        """The fewest pixels to a metre that the wheel zooms to."""
        self.bounds: BB | None = None
        """The box that panning keeps the middle of the view in, or None for no limit."""
        self.pixel = Vec2d(*camera.size) / 2
        """Where the pointer is on the camera's screen, for `Game.pick`."""
        self.click: Click | None = None
        """The click that ended in this frame, or None."""
        self.drag: Drag | None = None
        """The line that is being drawn, or None."""
        self._button: int | None = None
        self._pressed_at, self._has_moved = self.pixel, False
        self._held: int | None = None
        self._points: list[Vec2d] = []

    @property
    def pointer(self) -> Vec2d:
        """The place on the ground that is under the pointer."""
        return self._camera.to_world(self.pixel)

    def show(self, area: BB | tuple[float, float, float, float]) -> None:
        """Fit a box of the world, such as `level.bounds`, into the view, and make it the `bounds`."""
        camera, box = self._camera, BB(*area)
        width, height = box.right - box.left, box.top - box.bottom
        if not (width > 0 and height > 0):
            raise ValueError(f"area must be (least x, least y, greatest x, greatest y), got {area!r}")
        zoom = min(camera.size[0] / width, camera.size[1] / height) * camera.sim.units_per_meter / camera.unit
        camera.angle = 0.0
        camera.look_at(box.center(), zoom)
        self.bounds, self.furthest_zoom = box, min(self.furthest_zoom, zoom)

    def update(self, events: Iterable[pygame.event.Event]) -> None:
        """Take one frame's events."""
        self.click, is_active = None, self.enabled and self._camera.target is None
        if not is_active:
            self._button = None
        if self._button is None:
            self.drag = None
        with self._camera.sim.world():
            for event in events:
                if (
                    self._button
                    and event.type == pygame.MOUSEMOTION
                    and not any(getattr(event, "buttons", [1]))
                ):
                    self.drag = self._button = None  # Something else took the release, such as a menu.
                if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                    self._move(mouse_pixel(event.pos, self._camera.size))
                if is_active:
                    self._handle(event)
            if self.drag and not self._camera.sim.table(air.Altitude, [self.drag.entity]).found.all():
                self.drag = self._button = None  # Its aircraft has been deleted.

    def _handle(self, event: pygame.event.Event) -> None:
        camera = self._camera
        if event.type == pygame.MOUSEWHEEL:
            zoom = clamp(
                camera.zoom * ZOOM_STEP ** clamp(event.y, -9, 9), self.furthest_zoom, self.closest_zoom
            )
            self._put(self.pointer, zoom)
        elif (
            event.type == pygame.MOUSEBUTTONDOWN
            and self._button is None
            and event.button <= pygame.BUTTON_RIGHT
        ):
            self._button, self._pressed_at, self._has_moved = event.button, self.pixel, False
            self._held = pick_flying(camera, self.pixel) if event.button == pygame.BUTTON_LEFT else None
            self._points = [self.pointer]
        elif event.type == pygame.MOUSEBUTTONUP and event.button == self._button:
            self._button = None
            if self.drag:
                self.drag = Drag(self.drag.entity, self._still_ahead(self.drag), True)
            elif event.button == pygame.BUTTON_LEFT and not self._has_moved:
                self.click = Click(self._held or pick(camera, self.pixel), self.pointer)

    def _move(self, pixel: Vec2d) -> None:
        camera, self.pixel = self._camera, pixel
        self._has_moved |= abs(pixel - self._pressed_at) > CLICK_SLIP * camera.unit
        if self._button is None or not self._has_moved:
            return
        if self._held is None:
            self._put(self._points[0], camera.zoom)
            return
        # The first point is left out, as the aircraft has flown on from there.
        self.drag = Drag(self._held, [*self._points[1:], self.pointer], False)
        if abs(camera.to_screen(self._points[-1]) - pixel) > POINT_SPACING * camera.unit:
            self._points.append(self.pointer)
        elif len(self._points) > 1 and self._points[-1] == self.pointer:
            self.drag.points.pop()

    def _still_ahead(self, drag: Drag) -> list[Vec2d]:
        """Leave out the first points if the aircraft has passed them meanwhile, or it would turn back for them."""
        rigid, points = esper.try_component(drag.entity, air.RigidBody), drag.points
        while rigid and len(points) > 1 and (rigid.body.position - points[0]).dot(points[1] - points[0]) > 0:
            if rigid.body.velocity.dot(points[1] - points[0]) <= 0:
                break  # The line leads back past it.
            points = points[1:]
        return points

    def _put(self, place: Vec2d, zoom: float) -> None:
        """Move the camera so that a place is under the pointer."""
        self._camera.look_at(place, zoom)
        middle = place + (place - self.pointer)
        self._camera.look_at(self.bounds.clamp_vect(middle) if self.bounds else middle, zoom)
