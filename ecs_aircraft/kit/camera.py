"""A camera that looks straight down, in perspective, so that tall things lean and high things loom."""

import cmath
import math
from collections.abc import Sequence

import esper
import numpy as np
from numpy.typing import ArrayLike, NDArray
from pymunk import BB, Vec2d

import ecs_aircraft as air

from .paint import SHADOW_OFFSET, SIZE, Array, Points, Vectors, as_complex, as_pairs, as_vec2d
from .render.ground.perspective import PerspectiveGround

# In pixels of a window of `SIZE`.
FOCAL_LENGTH = 1200.0
HARDEST_PUNCH = 26.0
# The point that walls lean away from lies low on the screen, so most buildings show their fronts.
VANISHING_POINT = (0.5, 0.86)
# Depth is clamped to this share of the camera's height, so nothing close to the lens grows without limit.
NEAREST = 0.4
# A map is seen through so long a lens that everything is drawn over its own place on the ground.
MAP_FOCAL_LENGTH = 1e8
# Below this many pixels to a metre aircraft are enlarged, by at most `MOST_ENLARGEMENT`.
READABLE_ZOOM, MOST_ENLARGEMENT = 6.0, 1.5
# Metres above the floor at which a climbing aircraft is fully enlarged.
ENLARGED_ABOVE = 12.0


class Camera:
    """Looks straight down in perspective, follows `target`, and converts between the world and the screen.

    It looks ahead of its target, zooms out with speed and height, and shakes with the target's impacts. It jumps
    when the target changes or is moved by `sim.repose`.

    Positions are in the space's units, and heights in metres above sea level. Hills are drawn as a flat, shaded map,
    and perspective uses the height above them, so any height at or below the ground is drawn on the ground.
    Settings in pixels are for a window of 1280×720, and scale with it.
    """

    def __init__(self, sim: air.Simulation, target: int | None = None, *, y_up: bool = False) -> None:
        self.sim = sim
        """The simulation that it looks at."""
        self.y_up = y_up
        """Whether the world's y runs up the screen."""
        self.target = target
        """The entity to follow. With None, or while it does not exist, only `follow` and `look_at` move it."""
        self.turns = False
        """Whether the target's nose is kept pointing up the screen. A turned view costs more to draw."""
        self.angle = 0.0
        """The direction in the world that is to the right on the screen, radians."""
        self.closest_zoom = 8.0
        """Pixels to a metre at rest on the ground. For a fixed zoom, make `furthest_zoom` the same."""
        self.furthest_zoom = 1.6
        """The fewest pixels to a metre, however fast or high the target is."""
        self.lead = 150.0
        """The most that the view runs ahead of the target, in pixels."""
        self.offset: tuple[float, float] | None = None
        """Pixels from the middle of the screen at which to hold the target, in place of the lead."""
        self.shakes = True
        """Whether the target's impacts shake the picture."""
        self.moves_listener = True
        """Whether `update` keeps the `Listener` at the target and turned with the view, making one if there is none."""
        self.layout_size = SIZE
        """The screen that the settings in pixels are for: 1280×720, or half of that in a split screen."""
        self.size = SIZE
        """The screen's size in pixels. Change it with `resize`."""
        self.pose = air.Pose((0, 0))
        """The position, angle and height that it is following."""
        self.is_map = False
        """Whether it shows a flat map. `look_at` sets this, and following anything clears it."""
        self._enlargement: float | None = None
        self._ground = PerspectiveGround(sim)
        self._zoom, self._lead, self._punch, self._since_punch = self.closest_zoom, 0j, 0j, 0.0
        self._followed: int | None = None
        self._aim()
        sim.on(air.Collided, self._on_collided)
        sim.on(air.Respawned, self._on_respawned)

    def update(self, dt: float) -> None:
        """Move on by one frame. Call it after `esper.process`."""
        sim, target, pose, velocity = self.sim, self.target, self.pose, Vec2d.zero()
        with sim.world():
            if target is not None and (rigid := esper.try_component(target, air.RigidBody)):
                pose, velocity = sim.drawn_pose(target), rigid.body.velocity / sim.units_per_meter
                if target != self._followed:
                    self._followed, dt = target, math.inf
                self.is_map = False
            if self.is_map:
                self._ground.update()
            else:
                self.follow(pose, velocity, dt if dt == math.inf else dt * sim.time_scale)
            if self.moves_listener:
                # The listener moves with the aircraft, so its own engine has no Doppler shift and the traffic's has.
                if (listener := sim.table(air.Listener).single()) is None:
                    esper.create_entity(listener := air.Listener())
                listener.position, listener.height = pose.position, pose.height
                listener.velocity, listener.angle = velocity, self.angle

    def follow(self, pose: air.Pose, velocity: Sequence[float] = (0, 0), dt: float = math.inf) -> None:
        """Look at a place that moves at `velocity` m/s, for a view with no `target`. With no `dt`, it jumps there."""
        self.pose, motion, self.is_map = pose, complex(*velocity), False
        self._ground.update()
        speed, height = abs(motion), self._ground.height_above(pose.position, pose.height)
        zoom = max(self.furthest_zoom, self.closest_zoom / (1 + speed / 35 + height / 150))
        self._zoom *= (zoom / self._zoom) ** (1 - math.exp(-dt * 1.1))
        if self.turns:
            wanted = pose.angle + (-1 if self.y_up else 1) * math.pi / 2
            self.angle += math.remainder(wanted - self.angle, math.tau) * (1 - math.exp(-dt * 4))
        lead = self._to_screen_axes(motion) * self.lead / max(speed, 32.0)
        wideness = 1.7 * self.layout_size[0] / SIZE[0]
        lead = -complex(*self.offset) if self.offset else complex(lead.real * wideness, lead.imag)
        self._lead += (lead - self._lead) * (1 - math.exp(-dt * 1.5))
        self._since_punch = min(self._since_punch + dt, 10.0)
        self._aim()

    def look_at(self, position: Sequence[float], zoom: float | None = None) -> None:
        """Let go of the target, and show a flat map with `position` in the middle.

        `zoom` is in pixels to a metre, above 0. None keeps the ground at its present scale.
        """
        if not (zoom is None or 0 < zoom < math.inf):
            raise ValueError(f"zoom must be above 0 pixels to a metre, got {zoom!r}")
        if not cmath.isfinite(complex(*position)):
            raise ValueError(f"position must be finite, got {position!r}")
        self.pose, self._zoom = air.Pose(Vec2d(*position)), zoom or self.zoom
        self.target, self._followed, self.is_map, self._lead, self._punch = None, None, True, 0j, 0j
        self._aim()

    @property
    def zoom(self) -> float:
        """Pixels to a metre on the ground just now, in a window of 1280×720."""
        return self.scale / self.unit

    def cut(self) -> None:
        """Make the next `update` jump to its zoom, lead and angle."""
        self._followed = None

    def resize(self, size: tuple[int, int]) -> None:
        """Set the screen's size, as `Renderer.draw` does. A larger screen shows the same view, larger."""
        if size != self.size:
            self.size = size
            self._aim()

    def punch(self, direction: Sequence[float], speed: float) -> None:
        """Shake the picture along a direction of the world, as for an impact at `speed` m/s. 40 shakes it most."""
        size = HARDEST_PUNCH * min(speed / 40, 1.0)
        if size > abs(self._punch) * math.exp(-6 * self._since_punch):
            self._punch = cmath.rect(size, cmath.phase(self._to_screen_axes(complex(*direction))))
            self._since_punch = 0.0

    @property
    def shake(self) -> Vec2d:
        """How far a punch has moved the picture just now, in pixels."""
        t = self._since_punch
        swing = self._punch * complex(math.cos(38 * t), 0.4 * math.sin(53 * t)) * math.exp(-6 * t)
        return as_vec2d(swing) if self.shakes else Vec2d.zero()

    def to_screen(self, position: Sequence[float], height: float = 0.0) -> Vec2d:
        """The pixel of one point. Any height at or below the ground there is on the ground."""
        scale = self.scale_at(self._ground.height_above(position, height)) / self.sim.units_per_meter
        return as_vec2d(self._to_screen_axes(complex(*position) - self._eye) * scale + self._vanishing)

    def to_world(self, pixel: Sequence[float], above: float = 0.0) -> Vec2d:
        """The point that is drawn at a pixel, on the ground or so many metres `above` it."""
        return as_vec2d(self._eye + self._from_screen(complex(*pixel) - self._vanishing, above))

    def project(self, points: Vectors, heights: ArrayLike = 0.0) -> tuple[Vectors, Array]:
        """`to_screen` for an array of points x + yj. Returns their pixels, and the pixels to a metre at each."""
        return self.project_above(points, self.above_ground(points, heights))

    def height_above(self, position: Sequence[float], height: float) -> float:
        """`above_ground` for one point."""
        return self._ground.height_above(position, height)

    def above_ground(self, points: Vectors, heights: ArrayLike) -> Array:
        """Convert heights above the sea to metres above the ground. Cache this for things that do not move."""
        return self._ground.heights_above(points, heights)

    def project_above(self, points: Vectors, above: Array) -> tuple[Vectors, Array]:
        """`project` for heights that are already above the ground, as from `above_ground`."""
        depth = np.maximum(self._altitude - above, self._altitude * NEAREST)
        scales = self._focal_length * self.unit / depth
        return self._pixels(points, scales), scales

    def flat(self, points: Array | Points, above: float = 0.0) -> Array:
        """The pixels of points `[..., 2]` that are all on the ground, or all so many metres `above` it."""
        return as_pairs(self._pixels(as_complex(points), self.scale_at(above)))

    def solid(self, points: Array) -> Array:
        """The pixels of points `[n, 3]`, each x, y and height."""
        return as_pairs(self.project(as_complex(points[:, :2]), points[:, 2])[0])

    def screen_angle(self, angle: float) -> float:
        """A direction of the world as it is drawn: radians clockwise from the right."""
        return self.angle - angle if self.y_up else angle - self.angle

    def scale_at(self, above: float) -> float:
        """Pixels to a metre, so many metres above the ground."""
        return self._focal_length * self.unit / max(self._altitude - above, self._altitude * NEAREST)

    @property
    def enlargement(self) -> float:
        """How many times their true size aircraft are drawn. Set it to 1 or more to fix it; 1 is true size.

        By default, or once set to None, it grows from 1 to 1.5 as the camera zooms out, and an aircraft on the
        ground keeps its true size.
        """
        return self._enlargement or min(max(1.0, READABLE_ZOOM / self._zoom), MOST_ENLARGEMENT)

    @enlargement.setter
    def enlargement(self, times: float | None) -> None:
        self._enlargement = air.Range(1, 100, optional=True).accept("Camera.enlargement", times)

    def enlargement_at(self, clearance: ArrayLike) -> Array:
        """The `enlargement` of aircraft that are so many metres above the ground or a roof."""
        share = np.minimum(np.divide(clearance, ENLARGED_ABOVE), 1)
        return np.asarray(1 + (self.enlargement - 1) * np.maximum(share, self._enlargement is not None))

    @property
    def sun(self) -> complex:
        """Where the shadow of a point 1 m up falls, as x + yj in the space's units."""
        offset = complex(*SHADOW_OFFSET) * self.sim.units_per_meter
        return offset.conjugate() if self.y_up else offset

    def sees(self, low: Array, high: Array, margin: float = 0.0) -> NDArray[np.bool_]:
        """Which boxes on the ground, given by their corners `[n, 2]`, are in `view`."""
        inside = (high >= self.low - margin) & (low <= self.high + margin)
        return np.asarray(inside[..., 0] & inside[..., 1])

    def sees_near(self, position: Sequence[float], margin: float) -> bool:
        """Whether a point on the ground is within `margin` of `view`."""
        (x, y), (left, bottom, right, top) = position, self.view
        return left - margin < x < right + margin and bottom - margin < y < top + margin

    def shows(self, pixel: Sequence[float], margin: float = 0.0) -> bool:
        """Whether a pixel is within `margin` of the screen."""
        return -margin < pixel[0] < self.size[0] + margin and -margin < pixel[1] < self.size[1] + margin

    def shows_all(self, pixels: Vectors, margin: Array | float = 0.0) -> NDArray[np.bool_]:
        """`shows` for an array of pixels x + yj."""
        half = complex(*self.size) / 2
        away = pixels - half
        return np.asarray((np.abs(away.real) < half.real + margin) & (np.abs(away.imag) < half.imag + margin))

    def _pixels(self, points: Vectors, scales: Array | float) -> Vectors:
        offsets = (points - self._eye) * self._turn
        offsets = offsets.conjugate() if self.y_up else offsets
        return np.asarray(offsets * (scales / self.sim.units_per_meter) + self._vanishing)

    def _to_screen_axes(self, vector: complex) -> complex:
        turned = vector * cmath.rect(1, -self.angle)
        return turned.conjugate() if self.y_up else turned

    def _from_screen(self, pixels: complex, above: float) -> complex:
        pixels = pixels.conjugate() if self.y_up else pixels
        return pixels / self._turn * self.sim.units_per_meter / self.scale_at(above)

    def _aim(self) -> None:
        position, (width, height) = self.pose.position, self.size
        above = self._ground.height_above(position, self.pose.height)
        self.unit = min(width / self.layout_size[0], height / self.layout_size[1])
        """How much larger the screen is than 1280×720."""
        self._turn = cmath.rect(1, -self.angle)
        self._vanishing = complex(width * VANISHING_POINT[0], height * VANISHING_POINT[1])
        # Very high up the lens grows longer, or the whole map would have to be drawn at once.
        self._focal_length = MAP_FOCAL_LENGTH if self.is_map else max(FOCAL_LENGTH, 5 * above)
        self._altitude = above + self._focal_length / self._zoom
        self.scale = self.scale_at(0.0)
        """Pixels to a metre on the ground."""
        on_screen = complex(width, height) / 2 + (complex(*self.shake) - self._lead) * self.unit
        self._eye = complex(*position) - self._from_screen(on_screen - self._vanishing, above)
        self.eye = as_vec2d(self._eye)
        """The point that the lens is over."""
        screen = (0, width, height * 1j, width + height * 1j)
        corners = [self._eye + self._from_screen(corner - self._vanishing, 0.0) for corner in screen]
        xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
        self.view = BB(min(xs), min(ys), max(xs), max(ys))
        """The `pymunk.BB` around the ground that is on the screen."""
        self.low = np.array(self.view[:2])
        """The least x and y of `view`."""
        self.high = np.array(self.view[2:])
        """The greatest x and y of `view`."""

    def _on_collided(self, event: air.Collided) -> None:
        if event.entity == self.target:
            self.punch(event.impact.normal, event.impact.speed)

    def _on_respawned(self, event: air.Respawned) -> None:
        if event.entity == self.target:
            self.cut()
