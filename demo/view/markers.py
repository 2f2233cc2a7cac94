"""Draws the mission's current step into the world: rings, the glide path, the pad, the stretcher and the ghost."""

import math

import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera
from ecs_aircraft.kit.paint import (
    GREEN,
    INK,
    RED,
    WHITE,
    YELLOW,
    Color,
    circle,
    clamp,
    fill,
    glaze,
    stroke,
)

from ..game.aircraft import PRESETS, Aircraft
from ..game.approach import Land
from ..game.checkpoints import Checkpoints
from ..game.flight import Flight
from ..game.flypast import Flypast
from ..game.foresight import will_clear
from ..game.steps import LandOnPad, Transfer
from .gates import draw_gates, line_of
from .show import draw_crowd
from .thermals import draw_thermals

DASHES = 12
# Metres past the threshold at which the glide path meets the ground.
AIM = 60
# Whether the aircraft will clear the next gate as it is flying now. None is too soon to say.
GATE_COLORS = {True: GREEN, False: RED, None: YELLOW}
GHOST = (220, 240, 255, 130)


def draw_mission(screen: pygame.Surface, camera: Camera, flight: Flight, time: float) -> None:
    """All of a mission's things that are under the aircraft."""
    draw_gates(screen, camera, flight.mission.gates, overhead=False)
    if isinstance(flight.steps[0], Flypast):
        draw_crowd(screen, camera, time)
    draw_thermals(screen, camera, time)
    if flight.outcome:
        return
    match flight.steps[flight.step]:
        case Checkpoints() as course:
            _draw_course(screen, camera, course, flight.aircraft, time)
        case Land() as landing:
            _draw_glide_path(screen, camera, landing, time)
        case LandOnPad(pad=pad):
            radius = pad.radius * (1.25 + 0.06 * math.sin(time * 4))
            above = pad.height - flight.world.chart.ground(pad.centre)
            _ring(screen, camera, pad.centre, radius, above, YELLOW, time)
        case Transfer() as transfer if transfer.progress:
            _draw_stretcher(screen, camera, flight.aircraft.position, transfer)
    _draw_ghost(screen, camera, flight)
    _draw_touch_down(screen, camera, flight.aircraft)


def draw_overhead(screen: pygame.Surface, camera: Camera, flight: Flight) -> None:
    """The bridges and wires that the aircraft is flying under."""
    draw_gates(screen, camera, flight.mission.gates, overhead=True)
    _draw_rotor_tips(screen, camera, flight)


def _draw_rotor_tips(screen: pygame.Surface, camera: Camera, flight: Flight) -> None:
    """A light ring with a dark edge, which shows the player's helicopter against anything, by day and night."""
    plane = flight.aircraft
    if plane.rotor and plane.rotor_share > 0.5 and not (plane.crashed or flight.ditched):
        position, _, height = camera.sim.drawn_pose(plane.entity)
        radius = plane.rotor.airframe.rotor_diameter / 2 * camera.scale * camera.enlargement
        at, radius = camera.to_screen(position, height), max(radius, 20 * camera.unit)
        for color, grown, width in (INK, 1, 4), (WHITE, 0, 2):
            pygame.draw.circle(
                screen, color, at, radius + grown * camera.unit, max(round(width * camera.unit), 1)
            )


def _draw_ghost(screen: pygame.Surface, camera: Camera, flight: Flight) -> None:
    """A pale aircraft in the shape of its colliders."""
    sim = flight.world.sim
    if flight.ghost and (found := flight.ghost.at(flight.flown - (sim.time - sim.drawn_time))):
        (position, angle, height), bank = found
        if camera.sees_near(position, 30):
            at, size = camera.to_screen(position, height), camera.scale * camera.enlargement
            for outline in (PRESETS[flight.aircraft.kind].colliders or {}).values():
                corners = [at + Vec2d(x, y * math.cos(bank)).rotated(angle) * size for x, y in outline]
                glaze(screen, GHOST, corners)
                pygame.draw.aalines(screen, WHITE, True, corners)


def _draw_touch_down(screen: pygame.Surface, camera: Camera, plane: Aircraft) -> None:
    """A sight on the place where the aircraft will come down: under a helicopter, and ahead of a wing."""
    if plane.grounded:
        return
    position, _, height = camera.pose
    floor, sink = plane.height - plane.clearance, -plane.altitude.climb_rate
    if plane.rotor and plane.speed < 25:
        spot = camera.to_screen(position, floor)
        pygame.draw.aaline(screen, WHITE, spot, camera.to_screen(position, height))
    elif plane.wing and sink > 0.4 and height - floor < sink * 10:
        spot = camera.to_screen(position + plane.body.velocity * ((height - floor) / sink))
    else:
        return
    for quarter in range(4):
        arm = Vec2d(camera.unit, 0).rotated(quarter * math.pi / 2)
        stroke(screen, WHITE, spot + arm * 5, spot + arm * 13, 2 * camera.unit)
    pygame.draw.aalines(screen, WHITE, True, circle(spot, 9 * camera.unit).tolist())


def _draw_course(
    screen: pygame.Surface, camera: Camera, course: Checkpoints, plane: Aircraft, time: float
) -> None:
    gates = course.gates
    for index in range(course.passed, min(course.passed + 2, len(gates))):
        gate = gates[index]
        color = GATE_COLORS[will_clear(plane, gate)] if index == course.passed else WHITE
        if not camera.sees_near(gate.centre, gate.radius):
            continue
        # At the aircraft's own height, a gate is exactly where it looks.
        above = clamp(camera.pose.height - gate.ground, gate.low, gate.high)
        if not gate.ends:
            _ring(screen, camera, gate.centre, gate.radius, above, color, time)
        else:
            dashes = camera.flat(line_of(gate, DASHES + 2)[1:-1], above)
            # A solid line as well as a green one, for those who cannot tell green from red.
            for start, end in (dashes[[0, -1]] if color == GREEN else dashes).reshape(-1, 2, 2).tolist():
                pygame.draw.line(screen, color, start, end, round(4 * camera.unit))
        if index + 1 < len(gates):
            onward = (gates[index + 1].centre - gate.centre).normalized()
            at = Vec2d(*camera.flat([gate.centre + onward * 26 * bool(gate.ends)], above)[0])
            _chevron(screen, color, at, onward.angle, 16 * camera.unit)


def _ring(
    screen: pygame.Surface,
    camera: Camera,
    middle: Vec2d,
    size: float,
    above: float,
    color: Color,
    time: float,
) -> None:
    """`above` is its height over the ground."""
    centre, radius = Vec2d(*camera.flat([middle], above)[0]), size * camera.scale_at(above)
    if color == GREEN:
        pygame.draw.circle(screen, color, centre, radius, round(5 * camera.unit))
    elif camera.shows(centre, radius):
        for dash in circle(centre, radius, DASHES * 6, time * 0.35).reshape(DASHES, 6, 2)[:, :5].tolist():
            pygame.draw.lines(screen, color, False, dash, round(5 * camera.unit))


def _chevron(screen: pygame.Surface, color: Color, at: Vec2d, angle: float, size: float) -> None:
    shape = [(0.6, 0), (-0.2, 1), (-0.6, 1), (0.15, 0), (-0.6, -1), (-0.2, -1)]
    fill(screen, color, [at + Vec2d(*point).rotated(angle) * size for point in shape])


def _draw_glide_path(screen: pygame.Surface, camera: Camera, landing: Land, time: float) -> None:
    """Chevrons down the centre line, lit in turn like approach lights."""
    runway = landing.runway
    for index, along in enumerate(range(-900, 0, 50)):
        if camera.sees_near(runway.at(along), 20):
            at = Vec2d(*camera.flat([runway.at(along)], landing.slope * (AIM - along))[0])
            lit = (time * 6 - index) % 6 < 1.5
            _chevron(screen, WHITE if lit else YELLOW, at, runway.angle, (13 if lit else 10) * camera.unit)
    half = runway.width / 2
    if camera.sees_near(runway.at(125), 120):
        box = camera.flat([runway.at(x, y) for x, y in ((30, -half), (220, -half), (220, half), (30, half))])
        pygame.draw.lines(screen, GREEN, True, box.tolist(), round(3 * camera.unit))


def _draw_stretcher(screen: pygame.Surface, camera: Camera, aircraft: Vec2d, transfer: Transfer) -> None:
    pad = transfer.landing.pad
    door = pad.centre + Vec2d(1.3, 0.3) * pad.radius
    walked = transfer.progress if transfer.boarding else 1 - transfer.progress
    middle, way = door.interpolate_to(aircraft, walked), (aircraft - door).normalized()
    scale = camera.scale_at(pad.height)
    back, front = (camera.to_screen(middle + way * metres, pad.height) for metres in (-1.7, 1.7))
    stroke(screen, WHITE, back, front, scale * 1.3)
    stroke(screen, RED, back, back.interpolate_to(front, 0.62), scale * 0.9)
    for bearer in (back, front):
        for color, radius in ((INK, 0.85), (YELLOW, 0.7), ((120, 84, 60), 0.36)):
            fill(screen, color, circle(bearer, radius * scale, 10).tolist())
