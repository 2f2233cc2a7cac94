"""Dials and gauges. Each is a widget that can be placed alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import esper
import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ..paint import (
    BLUE,
    GREEN,
    GREY,
    INK,
    RED,
    WHITE,
    YELLOW,
    Color,
    circle,
    clamp,
    mix,
    quick_to_blit,
    turned,
)
from ..queries import aircraft_component, clearance_of
from .canvas import PANEL, Canvas, Point
from .fonts import cached_until_the_font_changes

RADIUS = 52
START, SWEEP = math.radians(140), math.radians(260)
NEEDLE = (RADIUS - 7, RADIUS - 21 + 4.5j, RADIUS - 21 - 4.5j)
TRACK = mix(INK, WHITE, 0.25)
# Metres above the ground from which sinking with the gear up shows red.
GEAR_WARNING_HEIGHT = 60.0
Band = tuple[float, float, Color]


@dataclass
class Widget:
    """Something drawn over the view, about one aircraft. Subclass it, and write `paint`."""

    at: Point = (16, 16)
    """Its top left corner on the `Canvas`. A negative x is from the right edge, and a negative y from the bottom."""

    def draw(self, canvas: Canvas, sim: air.Simulation, entity: int) -> None:
        """Draw it, unless the aircraft has gone."""
        with sim.world():
            if esper.try_component(entity, air.Altitude):
                x, y = self.at
                corner = Vec2d(x + canvas.width * (x < 0), y + canvas.height * (y < 0))
                self.paint(canvas, corner, sim, entity)

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw it from `corner`. The entity has a `RigidBody` and an `Altitude`."""
        raise NotImplementedError(f"{type(self).__name__} needs a paint method")


@dataclass
class SpeedDial(Widget):
    """An aeroplane's airspeed, red below its stall speed with its load. For anything else, speed over the ground."""

    at: Point = (16, -150)
    """Its top left corner, as for any `Widget`."""
    top: float | None = None
    """The end of the scale, m/s. None suits the aircraft."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the dial."""
        speed = abs(sim.body_of(entity).velocity) / sim.units_per_meter
        top, caption, color = self.top or 100.0, "over ground", GREY
        bands: tuple[Band, ...] = ()
        if wing := esper.try_component(entity, air.FixedWing):
            stall, grounded = wing.stall_speed, esper.component_for_entity(entity, air.Altitude).grounded
            top = self.top or 50 * math.ceil(
                wing.airframe.stall_speed * (5 if wing.airframe.jet else 3.3) / 50
            )
            # A parked aircraft reads 0, and not the wind.
            speed = wing.airspeed if speed > 1 or not grounded else speed
            share = round(min(stall / top, 1), 2)
            bands, caption = ((0.0, share, RED), (share, 1.0, GREEN)), f"stalls below {stall:.0f}"
            color = RED if speed < stall * 1.1 and not grounded else GREY
        draw_dial(canvas, corner, "SPEED", "m/s", f"{speed:.0f}", [speed / top], bands, caption, color)


@dataclass
class HeightDial(Widget):
    """The height above the ground or roof below, and under that the height above the sea."""

    at: Point = (128, -150)
    """Its top left corner, as for any `Widget`."""
    top: float = 300.0
    """The end of the scale, m. The needle moves most near the ground."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the dial."""
        above = clearance_of(sim, entity)
        needle, caption = math.sqrt(above / self.top), f"{sim.height_of(entity):.0f} above sea"
        draw_dial(canvas, corner, "HEIGHT", "m", f"{above:.0f}", [needle], (), caption, GREY)


@dataclass
class ClimbDial(Widget):
    """The rate of climb, with red where the sink is more than the landing gear takes."""

    at: Point = (240, -150)
    """Its top left corner, as for any `Widget`."""
    top: float | None = None
    """Each end of the scale, m/s. None suits the aircraft."""
    hard_sink: float | None = None
    """Where the red begins, m/s. None is the airframe's `gear_limit`."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the dial."""
        climb = round(esper.component_for_entity(entity, air.Altitude).climb_rate, 1)
        aircraft = aircraft_component(entity)
        limit = self.hard_sink or (aircraft.airframe.gear_limit if aircraft else 0.0)
        top = self.top or max(10.0, 2 * limit)
        limit = limit or top
        bands = ((0.0, max(0.5 - limit / top / 2, 0), RED), (0.5, 1.0, BLUE))
        caption = "level" if abs(climb) < 0.15 else "climbing" if climb > 0 else "sinking"
        reading = f"{climb:+.{int(abs(climb) < 10)}f}" if climb else "0"
        color = RED if climb < -limit else GREY
        draw_dial(canvas, corner, "CLIMB", "m/s", reading, [0.5 + climb / top / 2], bands, caption, color)


@dataclass
class RpmDial(Widget):
    """A needle for each engine, and their states. A turbine reads in per cent."""

    at: Point = (352, -150)
    """Its top left corner, as for any `Widget`."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the dial."""
        if not (engines := sim.engines(entity)):
            return
        first, rpms = engines[0], [engine.rpm * engine.enabled for engine in engines]
        top = first.max_rpm / 0.9
        bands = ((first.idle_rpm / top, 0.9, GREEN), (0.9, 1.0, RED))
        states = list(dict.fromkeys(e.state.name.lower() if e.enabled else "dead" for e in engines))
        caption = " / ".join(states)
        color = RED if "dead" in states else {"running": GREEN, "off": GREY}.get(caption, YELLOW)
        units, reading = "RPM", f"{round(max(rpms), -1):.0f}"
        if first.light_off_rpm is not None:
            units, reading = "% RPM", f"{100 * max(rpms) / first.max_rpm:.0f}"
        draw_dial(
            canvas, corner, "ENGINE", units, reading, [rpm / top for rpm in rpms], bands, caption, color
        )


@dataclass
class Gauge(Widget):
    """A bar for a value of your own, such as hit points."""

    name: str = ""
    """The bar's title."""
    read: Callable[[int], float | None] = lambda entity: None
    """Given the entity, returns a share from 0 to 1, or None to draw nothing."""
    low: float = 0.25
    """At or under this share, the bar is red."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the bar, unless `read` returns None."""
        if (share := self.read(entity)) is not None:
            _draw_bar(
                canvas, corner, self.name, f"{max(share, 0):.0%}", share, GREEN if share > self.low else RED
            )


@dataclass
class PowerGauge(Widget):
    """A helicopter's rotor speed, or anything else's throttle."""

    at: Point = (464, -60)
    """Its top left corner, as for any `Widget`."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the bar."""
        if rotor := esper.try_component(entity, air.Rotorcraft):
            share = rotor.rotor_rpm / rotor.airframe.rotor_rpm
            _draw_bar(canvas, corner, "ROTOR", f"{share:.0%}", share, BLUE)
        elif controls := esper.try_component(entity, air.Controls):
            _draw_bar(canvas, corner, "THROTTLE", f"{controls.throttle:.0%}", controls.throttle, YELLOW)


@dataclass
class FuelGauge(Widget):
    """The aircraft's `Fuel`, if it has any."""

    at: Point = (464, -110)
    """Its top left corner, as for any `Widget`."""
    capacity: float | None = None
    """A full tank, kg. None is the `Fuel`'s own `capacity`."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw the bar, if there is a `Fuel`."""
        if fuel := esper.try_component(entity, air.Fuel):
            share = fuel.amount / (self.capacity or max(fuel.capacity, fuel.amount) or 1)
            reading = f"{fuel.amount:.{int(fuel.amount < 10)}f} kg"
            _draw_bar(canvas, corner, "FUEL", reading, share, GREEN if share > 0.25 else RED)


@dataclass
class FlapsAndGear(Widget):
    """Where the flaps or air brakes are, and retractable gear. It draws nothing for an aircraft with neither."""

    at: Point = (464, -160)
    """Its top left corner, as for any `Widget`."""

    def paint(self, canvas: Canvas, corner: Vec2d, sim: air.Simulation, entity: int) -> None:
        """Draw a line for each. The gear is green when it is down, and red when it is not and the ground is near."""
        if not (aircraft := aircraft_component(entity)):
            return
        airframe, lines = aircraft.airframe, []
        if airframe.has_flaps:
            name, flaps = "FLAPS" if airframe.engines else "AIR BRAKES", aircraft.flaps_position
            lines.append((name, f"{flaps:.0%}" if flaps else "UP" if airframe.engines else "IN", WHITE))
        if airframe.retractable_gear:
            lines.append(("GEAR", *_gear_reading(aircraft.gear_position, sim, entity)))
        if lines:
            height = 12 + 17 * len(lines)
            left, top = corner.x, corner.y + 46 - height
            canvas.panel(left, top, 124, height)
            for row, (name, reading, color) in enumerate(lines):
                canvas.text(name, (left + 12, top + 15 + 17 * row), 11, GREY)
                canvas.text(reading, (left + 112, top + 15 + 17 * row), 11, color, 1)


def _gear_reading(position: float, sim: air.Simulation, entity: int) -> tuple[str, Color]:
    if position == 1:
        return "DOWN", GREEN
    is_sinking = esper.component_for_entity(entity, air.Altitude).climb_rate < -0.5
    is_landing = is_sinking and clearance_of(sim, entity) < GEAR_WARNING_HEIGHT
    return f"{position:.0%}" if position else "UP", RED if is_landing else YELLOW if position else WHITE


def default_instruments() -> list[Widget]:
    """One of each dial and gauge, along the bottom left."""
    return [SpeedDial(), HeightDial(), ClimbDial(), RpmDial(), PowerGauge(), FuelGauge(), FlapsAndGear()]


def draw_dial(
    canvas: Canvas,
    corner: Vec2d,
    name: str,
    units: str,
    reading: str,
    needles: Sequence[float],
    bands: tuple[Band, ...] = (),
    caption: str = "",
    color: Color = GREY,
) -> None:
    """Draw a dial in the kit's style, 104 wide, from its top left corner.

    `name` and `units` are printed on the face, and `reading` in the middle. Each needle is a share of the scale,
    0 to 1. Each band is `(start, end, color)` in the same shares. A `caption` goes below it, in `color`.
    """
    x, y = corner[0] + RADIUS, corner[1] + RADIUS
    canvas.blit(_face(canvas.unit, name, units, bands), corner)
    for share in needles:
        canvas.polygon(WHITE, turned(NEEDLE, (x, y), START + SWEEP * clamp(share, 0, 1)))
    canvas.text(reading, (x, y - 2), 27 if len(reading) < 4 else 22, WHITE, 0.5)
    if caption:
        canvas.panel(x - RADIUS, y + RADIUS + 6, 2 * RADIUS, 26)
        canvas.text(caption, (x, y + RADIUS + 20), 12 if len(caption) < 16 else 10, color, 0.5)


def _draw_bar(canvas: Canvas, corner: Vec2d, name: str, reading: str, share: float, color: Color) -> None:
    left, top = corner
    canvas.panel(left, top, 124, 46)
    canvas.text(name, (left + 12, top + 15), 11, GREY)
    canvas.text(reading, (left + 112, top + 15), 11, WHITE, 1)
    canvas.bar(left + 12, top + 26, 100, 8, share, color)


@cached_until_the_font_changes(12)
def _face(unit: float, name: str, units: str, bands: tuple[Band, ...]) -> pygame.Surface:
    large = Canvas(pygame.Surface((round(6 * RADIUS * unit),) * 2, pygame.SRCALPHA, 32), unit=3 * unit)
    middle = (RADIUS, RADIUS)
    large.screen.fill((*INK, 0))
    pygame.draw.circle(large.screen, PANEL, large.screen.get_rect().center, RADIUS * large.unit)
    for low, high, color in ((0.0, 1.0, TRACK), *bands):
        outer, inner = (
            circle(middle, RADIUS - r, 40, START + SWEEP * low, SWEEP * (high - low)) for r in (5, 10)
        )
        pygame.draw.polygon(
            large.screen, color, [(point * large.unit).tolist() for point in (*outer, *inner[::-1])]
        )
    large.text(units, (RADIUS, RADIUS + 18), 11, GREY, 0.5)
    large.text(name, (RADIUS, RADIUS + 38), 11, WHITE, 0.5)
    return quick_to_blit(pygame.transform.smoothscale_by(large.screen, 1 / 3))
