"""The panel: speed against the stall and the crash threshold, height and climb, RPM, engines and fuel."""

import math
from functools import lru_cache

import pygame
from pymunk import Vec2d

import ecs_aircraft as air

from ..game.flight import Flight
from ..game.geometry import clamp
from ..game.hazards import HARD_SINK
from ..view.paint import BLUE, GREEN, GREY, INK, RED, WHITE, YELLOW, Colour, circle, mix
from .canvas import PANEL, Canvas, Point

RADIUS = 56
START, SWEEP = math.radians(140), math.radians(260)
TOP_SPEED, TOP_CLIMB, TOP_RPM = 100.0, 8.0, 3000.0
TRACK = mix(INK, WHITE, 0.25)
STATE_COLOURS = {air.EngineState.RUNNING: GREEN, air.EngineState.OFF: GREY}
Band = tuple[float, float, Colour]


def draw_instruments(canvas: Canvas, flight: Flight) -> None:
    plane = flight.aircraft
    y = canvas.height - RADIUS - 46
    speed_at, height_at, rpm_at = ((16 + RADIUS + i * (2 * RADIUS + 8), y) for i in range(3))

    threshold, stall = plane.damage.impact_threshold, plane.stall_speed
    speed = plane.speed if plane.grounded or plane.rotor else plane.frame.airspeed
    bands = [
        (0.0, threshold / TOP_SPEED, BLUE),
        (max(stall, threshold) / TOP_SPEED, 1.0, GREEN if stall else TRACK),
    ]
    if stall:
        bands.append((threshold / TOP_SPEED, stall / TOP_SPEED, RED))
    _dial(canvas, speed_at, "SPEED", tuple(bands), [speed / TOP_SPEED], f"{speed:.0f}", "m/s")
    fatal = plane.speed >= threshold
    _caption(canvas, speed_at, f"crash at {threshold:g}+", YELLOW if fatal else BLUE)

    climb = plane.altitude.climb_rate
    sinking = ((0.0, 0.5 - HARD_SINK / TOP_CLIMB / 2, RED), (0.5, 1.0, BLUE))
    _dial(canvas, height_at, "HEIGHT", sinking, [0.5 + climb / TOP_CLIMB / 2], f"{plane.height:.0f}", "m")
    trend = "level" if abs(climb) < 0.15 else f"{'climb' if climb > 0 else 'sink'} {abs(climb):.1f} m/s"
    _caption(canvas, height_at, trend, RED if climb < -HARD_SINK else WHITE)

    first = plane.engines[0]
    rpms = [engine.rpm * engine.enabled for engine in plane.engines]
    idle, limit = first.idle_rpm / TOP_RPM, first.max_rpm / TOP_RPM
    running, needles = ((idle, limit, GREEN), (limit, 1.0, RED)), [rpm / TOP_RPM for rpm in rpms]
    _dial(canvas, rpm_at, "ENGINE", running, needles, f"{round(max(rpms), -1):.0f}", "RPM")
    states = dict.fromkeys(_state(engine, flight) for engine in plane.engines)
    colour = STATE_COLOURS.get(first.state, YELLOW) if "dead" not in states else RED
    _caption(canvas, rpm_at, " / ".join(states), colour)

    levels = [
        ("ROTOR", plane.rotor_share, BLUE) if plane.rotor else ("THROTTLE", plane.controls.throttle, YELLOW)
    ]
    if flight.fuel is not None:
        levels.append(("FUEL", flight.fuel, GREEN if flight.fuel > 0.25 else RED))
    left, top = rpm_at[0] + RADIUS + 10, canvas.height - 24 - 36 * len(levels)
    canvas.panel(left, top, 124, 36 * len(levels) + 10)
    for row, (name, share, colour) in enumerate(levels):
        canvas.text(name, (left + 12, top + 15 + row * 36), 11, GREY)
        canvas.text(f"{share:.0%}", (left + 112, top + 15 + row * 36), 11, WHITE, 1)
        canvas.bar(left + 12, top + 26 + row * 36, 100, 8, share, colour)


def _state(engine: air.Engine, flight: Flight) -> str:
    return "dead" if not engine.enabled or engine is flight.failed_engine else engine.state.name.lower()


def _caption(canvas: Canvas, at: Point, words: str, colour: Colour) -> None:
    canvas.panel(at[0] - RADIUS, at[1] + RADIUS + 6, 2 * RADIUS, 26)
    canvas.text(words, (at[0], at[1] + RADIUS + 20), 13, colour, 0.5)


def _dial(
    canvas: Canvas,
    at: Point,
    name: str,
    bands: tuple[Band, ...],
    needles: list[float],
    reading: str,
    unit: str,
) -> None:
    canvas.blit(_face(canvas.unit, name, unit, bands), (at[0] - RADIUS, at[1] - RADIUS))
    for share in needles:
        angle = START + SWEEP * clamp(share, 0, 1)
        shape = [(RADIUS - 7, 0), (RADIUS - 23, 4.5), (RADIUS - 23, -4.5)]
        canvas.polygon(WHITE, [Vec2d(*point).rotated(angle) + at for point in shape])
    canvas.text(reading, (at[0], at[1] - 2), 28 if len(reading) < 4 else 23, WHITE, 0.5)


@lru_cache(maxsize=12)
def _face(unit: float, name: str, units: str, bands: tuple[Band, ...]) -> pygame.Surface:
    large = Canvas(pygame.Surface((round(6 * RADIUS * unit),) * 2, pygame.SRCALPHA), 3 * unit)
    middle = (RADIUS, RADIUS)
    large.screen.fill((*INK, 0))
    pygame.draw.circle(large.screen, PANEL, large.screen.get_rect().center, RADIUS * large.unit)
    for low, high, colour in ((0.0, 1.0, TRACK), *bands):
        outer, inner = (
            circle(middle, RADIUS - r, 40, START + SWEEP * low, SWEEP * (high - low)) for r in (5, 10)
        )
        pygame.draw.polygon(
            large.screen, colour, [(point * large.unit).tolist() for point in (*outer, *inner[::-1])]
        )
    large.text(units, (RADIUS, RADIUS + 19), 12, GREY, 0.5)
    large.text(name, (RADIUS, RADIUS + 41), 11, WHITE, 0.5)
    face = pygame.transform.smoothscale_by(large.screen, 1 / 3)
    face.set_alpha(255, pygame.RLEACCEL)
    return face
