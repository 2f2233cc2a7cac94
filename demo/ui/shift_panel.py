"""The shift's panel: the score, the load and the list of calls."""

from functools import lru_cache
from typing import NamedTuple

import pygame
from pymunk import Vec2d

from ecs_aircraft.kit import Camera, Canvas
from ecs_aircraft.kit.paint import BLUE, GREEN, GREY, INK, RED, WHITE, YELLOW, Color, mix

from ..shift.duty import LIVES, Site
from ..shift.forecast import time_of_day
from ..shift.helicopter import FUEL_FLOW, MAX_LOAD, SEATS
from ..shift.prompts import room
from ..shift.rules import Shift
from ..view.calls import CALL_COLORS
from .hud import ROTOR_KEYS
from .winch_view import draw_winch

LEFT, TOP, WIDTH = 16, 16, 272
RIGHT = LEFT + WIDTH
# Its opacity, of 255, while a call is under it.
SEE_THROUGH = 70
HEAD, ROW, FOOT = 116, 44, 32
PANEL = (20, 34, 50)
DIM = mix(INK, WHITE, 0.22)
# Seconds left at which a call's time turns red.
HURRY = 60
KEYS = [*ROTOR_KEYS, ("[brake]", "Winch, refuel"), ("[next_call]", "Next stop")]
KEYS += [("[inspect]", "Inspector"), ("[pause]", "Pause, save")]


class _Head(NamedTuple):
    points: int
    time: str
    lives: int
    fuel: int
    people: int
    """kg."""
    seats_taken: int
    room: int


class _Row(NamedTuple):
    color: Color
    name: str
    detail: str
    distance: str
    seconds_left: int | None
    is_goal: bool


def marks(shift: Shift) -> list[tuple[Vec2d, Color]]:
    """For the minimap."""
    bases = [(shift.sites.hospital.position, RED), *((pump.position, BLUE) for pump in shift.sites.pumps)]
    return bases + [(call.site.position, CALL_COLORS[call.color]) for call in shift.duty.calls]


def draw_shift_panel(canvas: Canvas, camera: Camera, shift: Shift) -> None:
    duty, now, stops = shift.duty, shift.situation, shift.arrow.stops
    box = pygame.Rect(LEFT, TOP, WIDTH, HEAD + ROW * len(stops) + FOOT)
    opacity = 255
    for call in duty.calls:
        _draw_pointer(canvas, camera, call.site, CALL_COLORS[call.color])
        if box.inflate(40, 40).collidepoint(
            camera.to_screen(call.site.position, call.site.height) / canvas.unit
        ):
            opacity = SEE_THROUGH
    draw_winch(canvas, shift)
    canvas.panel(*box.topleft, *box.size, PANEL if opacity == 255 else (*PANEL, opacity))
    people = round(now.load - now.fuel)
    time = time_of_day(duty.seconds)
    head = _Head(duty.points, time, duty.lives, int(now.fuel / 5) * 5, people, len(now.aboard), room(now))
    # Each part is kept as a picture, and painted again only when what it says changes.
    parts = [(_head(head, canvas.unit), 6)]
    parts += [(_row(_describe(shift, site), canvas.unit), HEAD + ROW * n) for n, site in enumerate(stops)]
    for picture, y in parts:
        picture.set_alpha(None if opacity == 255 else opacity)
        canvas.blit(picture, (LEFT + 6, TOP + y))
    canvas.text("[next_call] Choose the next stop", (LEFT + 14, TOP + HEAD + ROW * len(stops) + 14), 12, GREY)


def _describe(shift: Shift, site: Site) -> _Row:
    duty = shift.duty
    metres, is_goal = round(abs(site.position - shift.plane.position) / 50) * 50, site == duty.goal
    distance = f"{metres / 1000:.1f} km" if metres >= 1000 else f"{metres} m" if metres else "here"
    name = site.name[0].upper() + site.name[1:]
    if call := duty.call_at(site):
        count, points = len(call.people), sum(person.points for person in call.people)
        who = "URGENT" if call.is_urgent else "1 person" if count == 1 else f"{count} people"
        detail = f"{who} · {sum(person.mass for person in call.people):.0f} kg · {points} pts"
        return _Row(CALL_COLORS[call.color], name, detail, distance, int(call.seconds_left), is_goal)
    if site.kind == "hospital":
        detail = f"Deliver {len(duty.carried)} · {sum(person.points for person in duty.carried)} pts"
        return _Row(RED, name, detail, distance, None, is_goal)
    return _Row(BLUE, name, "Fuel", distance, None, is_goal)


def _sheet(height: float, unit: float) -> Canvas:
    sheet = Canvas(pygame.Surface((round((WIDTH - 12) * unit), round(height * unit)), 0, 32), unit=unit)
    sheet.screen.fill(PANEL)
    return sheet


@lru_cache(maxsize=2)
def _head(head: _Head, unit: float) -> pygame.Surface:
    sheet, left, right = _sheet(HEAD - 8, unit), 8, WIDTH - 20
    sheet.text(f"{head.points:,}", (left, 19), 26, YELLOW)
    sheet.text(f"TIME OF DAY {head.time}", (right, 46), 11, GREY, 1)
    sheet.text("POINTS", (left, 46), 11, GREY)
    for life in range(LIVES):
        at, is_left = Vec2d(right - 10 - 24 * (LIVES - 1 - life), 18), life < head.lives
        sheet.disc(WHITE if is_left else DIM, at, 10)
        for way in (Vec2d(1, 1), Vec2d(1, -1)) if is_left else ():
            sheet.line(RED, at - way * 6.6, at + way * 6.6, 6)
        sheet.disc(PANEL, at, 4.5)

    minutes = head.fuel / FUEL_FLOW / 60
    sheet.text(f"Fuel for {minutes:.1f} min", (left, 70), 13, WHITE if minutes > 2 else RED)
    sheet.text(f"Load {head.fuel + head.people} of {MAX_LOAD:.0f} kg", (right, 70), 13, WHITE, 1)
    for seat in range(SEATS):
        sheet.panel(left + 20 * seat, 85, 15, 15, GREEN if seat < head.seats_taken else DIM)
    full = "Every seat is taken" if head.seats_taken == SEATS else "Little lift to spare"
    sheet.text(f"Can lift about {head.room} more" if head.room else full, (right, 93), 13, WHITE, 1)
    return sheet.screen


@lru_cache(maxsize=16)
def _row(row: _Row, unit: float) -> pygame.Surface:
    sheet, right = _sheet(ROW - 2, unit), WIDTH - 20
    sheet.panel(0, 0, WIDTH - 12, ROW - 2, YELLOW if row.is_goal else mix(PANEL, WHITE, 0.06))
    if row.is_goal:
        sheet.panel(2, 2, WIDTH - 16, ROW - 6, mix(PANEL, YELLOW, 0.16))
    sheet.disc(row.color, (16, ROW / 2 - 1), 7)
    sheet.text(row.name, (31, 14), 14)
    sheet.text(row.detail, (31, 31), 12, YELLOW if row.detail.startswith("URGENT") else GREY)
    sheet.text(row.distance, (right, 31), 12, GREY, 1)
    if row.seconds_left is not None:
        color = RED if row.seconds_left < HURRY else WHITE
        sheet.text("{}:{:02}".format(*divmod(row.seconds_left, 60)), (right, 14), 15, color, 1)
    return sheet.screen


def _draw_pointer(canvas: Canvas, camera: Camera, site: Site, color: Color) -> None:
    """A small arrow towards each call that is out of sight, outside the yellow one."""
    if not camera.shows(camera.to_screen(site.position, site.height)):
        pose = camera.pose
        way = (site.position - pose.position).normalized()
        canvas.arrow(
            color, camera.to_screen(pose.position, pose.height) / canvas.unit + way * 124, way.angle, 7
        )
