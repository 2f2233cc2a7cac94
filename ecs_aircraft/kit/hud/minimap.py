"""A map in a corner, with the aircraft, the game's marks and the wind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import pygame
from pymunk import BB, Vec2d

import ecs_aircraft as air

from ..paint import GREY, INK, RED, WHITE, YELLOW, Color, as_pairs, clamp
from ..render.ground.ground import Ground
from ..render.ground.patch import Patch
from ..render.outlines import world_outline
from .canvas import Canvas, Point
from .instruments import Widget
from .markers import marked

WIDEST, TALLEST = 216, 160
# Pixels across the picture that the map is shrunk from.
DETAIL = 640
# Metres across the map, when nothing gives its bounds.
DEFAULT_WIDTH = 2400.0


@dataclass
class Minimap(Widget):
    """The world from above, with north up: ground, roofs, aircraft, each `Marker`, your `marks` and the wind here."""

    at: Point = (-244, 16)
    """Its top left corner, as for any `Widget`."""
    level: air.Level | None = None
    """A Tiled map, whose art it shows."""
    y_up: bool = False
    """Whether the world's y runs up the screen."""
    bounds: BB | None = None
    """What it covers. None is the level, or else the terrain, or else 2,400 m around the aircraft."""
    picture: pygame.Surface | None = None
    """Your own picture of `bounds`, the right way up."""
    marks: list[tuple[tuple[float, float], Color]] = field(default_factory=list)
    """Your own dots, each `(position, color)`."""
    sources: list[Callable[[], Iterable[tuple[tuple[float, float], Color]]]] = field(
        default_factory=list, kw_only=True
    )
    """Functions that give smaller dots in each frame, each `(position, color)`, for things that move."""
    _ground: Ground | None = field(default=None, init=False, repr=False)
    _land: tuple[object, pygame.Surface] | None = field(default=None, init=False, repr=False)
    _painted: tuple[object, pygame.Surface] | None = field(default=None, init=False, repr=False)

    def set_level(self, level: air.Level | None) -> None:
        """Show another level, or none."""
        self.level, self._ground, self._land, self._painted = level, None, None, None

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the map, with `entity` as an arrow."""
        body = sim.body_of(entity)
        box = self._bounds(sim, position := body.position)
        scale = min(WIDEST / (box.right - box.left), TALLEST / (box.top - box.bottom))
        width, height = (box.right - box.left) * scale, (box.top - box.bottom) * scale
        wind = sim.wind_at(position, sim.height_of(entity))
        has_wind = bool(sim.table(air.Wind) or sim.table(air.LocalWind) or any(wind))
        canvas.panel(corner.x, corner.y, WIDEST + 12, height + (36 if has_wind else 12))
        left, top = corner.x + 6 + (WIDEST - width) / 2, corner.y + 6
        canvas.blit(self._with_dots(sim, entity, box, scale * canvas.unit, canvas.unit), (left, top))

        def place(x: float, y: float) -> Point:
            down = box.top - y if self.y_up else y - box.bottom
            return left + clamp((x - box.left) * scale, 0, width), top + clamp(down * scale, 0, height)

        for source in self.sources:
            for mark, color in source():
                canvas.disc(color, place(*mark), 2.5)
        markers = [(at, marker.color or YELLOW) for marker, at, _ in marked(sim)]
        for mark, color in (*self.marks, *markers):
            canvas.disc(INK, place(*mark), 5.5)
            canvas.disc(color, place(*mark), 4)
        canvas.arrow(WHITE, place(*position), -body.angle if self.y_up else body.angle, 6)
        if has_wind:
            self._draw_wind(canvas, corner.x, top + height + 16, wind)

    def _draw_wind(self, canvas: Canvas, left: float, y: float, wind: tuple[float, float, float]) -> None:
        breeze, updraft = Vec2d(*wind[:2]), wind[2]
        words = f"Wind {abs(breeze):.0f} m/s" if abs(breeze) else "No wind"
        if abs(updraft) > 0.5:
            words += f", {abs(updraft):.0f} {'up' if updraft > 0 else 'down'}"
        canvas.text(words, (left + 12, y), 12, GREY)
        if abs(breeze):
            canvas.arrow(WHITE, (left + WIDEST - 8, y - 1), -breeze.angle if self.y_up else breeze.angle, 7)

    def _with_dots(
        self, sim: air.Simulation, entity: int, box: BB, scale: float, unit: float
    ) -> pygame.Surface:
        """The map with a dot for each aircraft, unless `entity` is the only one."""
        picture = self._backdrop(sim, box, scale)
        if (others := sim.all_aircraft()).tolist() not in ([], [entity]):
            picture, bodies, side = picture.copy(), sim.bodies(others), max(2, round(3 * unit))
            wrecks = sim.table(air.DamageState, others).cached(air.DamageState.crashed_rows).tolist()
            points = (bodies.position - complex(box.left, box.top if self.y_up else box.bottom)) * scale
            xs = (points.real - 1).clip(0, picture.get_width() - side)
            ys = ((-points.imag if self.y_up else points.imag) - 1).clip(0, picture.get_height() - side)
            for x, y, is_wreck in zip(xs.tolist(), ys.tolist(), wrecks, strict=True):
                picture.fill(RED if is_wreck else WHITE, (x, y, side, side))
        return picture

    def _bounds(self, sim: air.Simulation, position: Vec2d) -> BB:
        if self.bounds:
            return self.bounds
        if self.level and self.level.bounds.area():
            return self.level.bounds
        if terrain := sim.table(air.Terrain).single():
            (rows, columns), (x, y) = terrain.heights.shape, terrain.origin
            return BB(x, y, x + (columns - 1) * terrain.spacing, y + (rows - 1) * terrain.spacing)
        half = DEFAULT_WIDTH * sim.units_per_meter / 2
        x, y = (round(each / half) * half for each in position)
        return BB(x - half, y - half * TALLEST / WIDEST, x + half, y + half * TALLEST / WIDEST)

    def _backdrop(self, sim: air.Simulation, box: BB, scale: float) -> pygame.Surface:
        picture = self.picture or self._ground_picture(sim, box)
        roofs = sim.table(air.Obstacle).entities
        key = picture, box, scale, None if self.picture else roofs.tobytes()
        if self._painted is None or self._painted[0] != key:
            if not self.picture:
                picture, zoom = picture.copy(), picture.get_width() / (box.right - box.left)
                for body in sim.table(air.RigidBody, roofs)["body"]:
                    for shape in body.shapes:
                        outline = (world_outline(shape) - complex(box.left, box.bottom)) * zoom
                        pygame.draw.polygon(picture, (226, 214, 200), as_pairs(outline).tolist())
                picture = pygame.transform.flip(picture, False, self.y_up)
            size = [max(1, round(side * scale)) for side in (box.right - box.left, box.top - box.bottom)]
            self._painted = key, pygame.transform.smoothscale(picture, size)
        return self._painted[1]

    def _ground_picture(self, sim: air.Simulation, box: BB) -> pygame.Surface:
        """It is cached without the roofs, because a large map is slow to paint."""
        self._ground = ground = self._ground or Ground(sim, self.level, y_up=self.y_up)
        ground.refresh()
        if self._land is None or self._land[0] != (box, ground.version):
            sides = box.right - box.left, box.top - box.bottom
            texel = max(sides) / DETAIL
            picture = pygame.Surface([max(8, round(side / texel)) for side in sides], 0, 32)
            ground.paint(Patch(picture, complex(box.left, box.bottom), texel))
            self._land = (box, ground.version), picture
        return self._land[1]
