"""Draws aircraft and their shadows."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from ...camera import Camera
from ...paint import Array, Vectors, as_vec2d
from ..appearance import Sprites, blit_centred, scale_and_rotate, silhouette, size_and_angle_steps
from .cached_pictures import BANK_STEPS, REDRAWS_PER_FRAME, PictureKey, redraw_some
from .model_image import Attitude, ModelImage
from .models import DARK, Spinner
from .symbols import SYMBOL_BELOW, symbol
from .views import AircraftArrays, AircraftView, AircraftViews

WRECK_BRIGHTNESS = 0.42
# Aircraft up to this many metres across are enlarged in full when seen from far away. Larger ones need less.
FULLY_ENLARGED_SPAN = 16.0


class OnScreen(NamedTuple):
    """The aircraft near the view."""

    arrays: AircraftArrays
    pixels: Vectors
    radii: Array
    """In pixels, as drawn."""
    seen: NDArray[np.bool_]


@dataclass(slots=True)
class _Placed:
    """How one aircraft appears in this frame."""

    view: AircraftView
    at: complex
    shadow_at: complex
    scale: float
    """Pixels to a metre."""
    shadow_scale: float
    heading: float
    bank: float
    is_detailed: bool
    is_symbol: bool
    has_shadow: bool


class AircraftLayer:
    """The camera's target is painted at its exact attitude. The others are rotated copies of cached pictures."""

    def __init__(self, views: AircraftViews, sprites: Sprites) -> None:
        self._views, self._sprites = views, sprites
        self._placed: dict[int, _Placed] = {}
        """By entity, from the lowest up."""
        self._target_image: ModelImage | None = None
        self.on_screen: OnScreen | None = None
        """Where this frame's aircraft are drawn, once `draw_shadows` has run."""

    def pixel_of(self, entity: int) -> complex | None:
        """Where an aircraft was last drawn, or None if it was out of view."""
        return placed.at if (placed := self._placed.get(entity)) else None

    def draw_shadows(self, screen: pygame.Surface, camera: Camera) -> None:
        """Draw the shadows. Each is made from its aircraft's picture, so this also prepares the pictures for `draw`."""
        self._placed, self._target_image, self.on_screen = {}, None, None
        if self._views.arrays:
            self._place(camera, self._views.arrays)
        for placed in self._placed.values():
            if placed.is_symbol:
                continue
            view, at = placed.view, placed.shadow_at
            if placed.is_detailed and (name := view.appearance.sprite):
                if placed.has_shadow:
                    shadow = silhouette(self._sprites[name])
                    blit_centred(screen, _fitted(shadow, view, placed.shadow_scale, placed.heading), at)
            elif view.entity == camera.target:
                attitude, middle = Attitude(placed.heading, placed.bank, view.pitch), as_vec2d(placed.at)
                image = ModelImage(view.model, middle, placed.scale, attitude, view.spins, _brightness(view))
                if placed.has_shadow:
                    image.draw_shadow(screen, as_vec2d(at), placed.shadow_scale / placed.scale)
                self._target_image = image
            elif placed.has_shadow:
                blit_centred(screen, view.picture.shadow, at)

    def draw(self, screen: pygame.Surface, camera: Camera) -> None:
        """Draw the aircraft that `draw_shadows` has prepared."""
        for placed in self._placed.values():
            view, at, scale, heading = placed.view, placed.at, placed.scale, placed.heading
            is_detailed = placed.is_detailed
            opacity, brightness = (_opacity(view), _brightness(view)) if is_detailed else (1.0, 1.0)
            if placed.is_symbol:
                picture = symbol(view.model, view.made_from.paint, brightness, heading, camera.unit)
                blit_centred(screen, picture, at, opacity)
            elif is_detailed and (name := view.appearance.sprite):
                blit_centred(screen, _fitted(self._sprites[name], view, scale, heading), at, opacity)
            elif self._target_image and view.entity == camera.target:
                self._target_image.draw(screen, opacity)
            else:
                blit_centred(screen, view.picture.image, at, opacity)
                for index, spinner in enumerate(view.model.spinners if opacity == 1 else ()):
                    if is_detailed or spinner.is_rotor:  # A propeller at speed is only its disc.
                        angle = view.spins[index][0] if is_detailed else self._views.spin + view.entity
                        _draw_blades(screen, spinner, angle, at, cmath.rect(scale, heading))

    def _place(self, camera: Camera, arrays: AircraftArrays) -> None:
        """Project the aircraft and their shadows. In each pair of rows, the second is the shadows'."""
        views, _, position, angle, height, floor, bank, radius, _, is_detailed = arrays
        sunk, opacity = np.zeros(len(views)), np.ones(len(views))
        sunk[is_detailed] = [view.sunk for view in self._views.detailed]
        opacity[is_detailed] = [_opacity(view) for view in self._views.detailed]
        above, drop = camera.above_ground(position, height), height - floor
        places = np.array([position, position + camera.sun * (drop + 1.3)])
        pixels, scales = camera.project_above(places, np.array([above, np.maximum(above - drop, 0)]))
        size = _enlargements(camera, radius, drop)
        scales *= size * (1 - sunk / 4), size ** (1 / (1 + drop / 120))
        radii, least = radius * scales[0], SYMBOL_BELOW / 2 * camera.unit
        seen, has_shadow = camera.shows_all(pixels, radii) & (opacity > 0, opacity == 1)
        flip, is_symbol = -1 if camera.y_up else 1, radii < least
        heading, bank = (angle - camera.angle) * flip, bank * flip
        self.on_screen = OnScreen(arrays, pixels[0], np.maximum(radii, least), seen)

        columns = *pixels, *scales, heading, bank, is_detailed, is_symbol, has_shadow
        placed = list(map(_Placed, views, *(each.tolist() for each in columns)))
        is_pictured = (seen | has_shadow) & ~is_symbol
        self._placed = {each.view.entity: each for each in compress(placed, (seen | is_pictured).tolist())}
        if is_pictured.any():
            sizes, turns = size_and_angle_steps(scales * radius * 2, heading)
            pictured = compress(zip(placed, *sizes, turns, strict=True), is_pictured.tolist())
            _update_pictures(pictured, camera.target)


def _update_pictures(aircraft: Iterable[tuple[_Placed, int, int, int]], target: int | None) -> None:
    """Each aircraft comes with the steps of its size, its shadow's size and its heading."""
    stale = []
    for placed, size, shadow_size, turn in aircraft:
        view, spinning, brightness = placed.view, True, 1.0
        if placed.is_detailed:
            if view.appearance.sprite or view.entity == target:
                continue
            spinning, brightness = any(speed > 0.3 for _, speed in view.spins), _brightness(view)
        detail, bank = math.ceil(math.log2(placed.scale)), round(placed.bank * BANK_STEPS)
        if (key := (size, shadow_size, turn, detail, bank, spinning, brightness)) != view.picture.key:
            stale.append((view.picture, PictureKey(*key)))
    redraw_some(stale, REDRAWS_PER_FRAME)


def _fitted(sprite: pygame.Surface, view: AircraftView, scale: float, heading: float) -> pygame.Surface:
    length = view.appearance.length or np.ptp(view.model.extent[:, 0])
    return scale_and_rotate(sprite, length * scale, heading)


def enlargement_of(view: AircraftView, camera: Camera) -> float:
    """How many times its true size an aircraft is drawn."""
    return float(_enlargements(camera, view.model.radius, view.height - view.floor))


def _enlargements(camera: Camera, radius: Array | float, clearance: Array | float) -> Array:
    share = np.minimum(FULLY_ENLARGED_SPAN / 2 / radius, 1)
    return np.asarray(np.maximum(camera.enlargement_at(clearance) * share, 1))


def _opacity(view: AircraftView) -> float:
    return view.appearance.opacity * (1 - view.sunk)


def _brightness(view: AircraftView) -> float:
    return WRECK_BRIGHTNESS if view.crashed and not view.sunk else 1.0


def _draw_blades(screen: pygame.Surface, spinner: Spinner, angle: float, at: complex, nose: complex) -> None:
    hub, count = at + complex(spinner.hub[0], spinner.hub[1]) * nose, spinner.blades
    width, in_pairs = round(abs(nose) * 0.3) or 1, count % 2 == 0  # One line is then two blades.
    for blade in range(count // 2 if in_pairs else count):
        way = cmath.rect(spinner.radius, angle + blade * math.tau / count)
        way = (way if spinner.is_rotor else 1j * way.real) * nose
        root, tip = hub - way * in_pairs, hub + way
        pygame.draw.line(screen, DARK, (root.real, root.imag), (tip.real, tip.imag), width)
