"""The game's menus: title, missions, free flight and pause."""

from collections.abc import Callable
from functools import partial

from pymunk import Vec2d

from ecs_aircraft.kit import Attitude, Canvas, Item, Menu, ModelImage, aircraft_model
from ecs_aircraft.kit.paint import GREY, INK, WHITE, YELLOW

from ..game.aircraft import PRESETS
from ..game.flight import Flight
from ..game.landings import GOLD, SILVER, sink_allowed
from ..game.missions import Mission
from .medals import clock, draw_medal
from .menu_host import MenuHost, replay_item
from .shift_menus import shifts

LEFT, WIDTH = Menu.LEFT, Menu.WIDTH


def title(app: MenuHost) -> Menu:
    def logo(canvas: Canvas, top: float) -> None:
        canvas.text("ISLAND", (LEFT - 3, top + 36), 82)
        canvas.text("RESCUE", (LEFT - 3, top + 114), 82, YELLOW)
        canvas.text("The demo game of ecs-aircraft", (LEFT, top + 170), 17, GREY)

    items = []
    if app.missions:
        best = f"Best {points:,}" if (points := app.save.high_score.points) else ""
        items += [
            Item("The shift", lambda: app.menus.open(shifts(app)), lambda: best),
            Item("Missions", lambda: app.menus.open(missions(app))),
        ]
    items += [
        Item("Free flight", lambda: app.menus.open(free_flight(app))),
        Item("Fly your own map", lambda: app.menus.open(own_map(app))),
        Item("Settings", app.show_settings),
        Item("Quit", app.quit),
    ]
    return Menu("", items, logo, 226, closable=False)


def missions(app: MenuHost) -> Menu:
    medals = [record.medal if (record := app.save.records.get(m.key)) else 0 for m in app.missions]
    items = [
        Item(
            mission.name,
            partial(app.fly, mission),
            icon=partial(_medal_icon, medal),
            card=partial(_briefing, app, mission),
        )
        for mission, medal in zip(app.missions, medals, strict=True)
    ]
    return Menu("Missions", [*items, Item("Back", app.menus.back)], index=medals.index(min(medals)))


def free_flight(app: MenuHost) -> Menu:
    items = [Item(m.name, partial(app.fly, m), card=partial(_briefing, app, m)) for m in app.free_flights]
    return Menu("Free flight", [*items, Item("Back", app.menus.back)])


def pause(app: MenuHost, flight: Flight, is_shift: bool) -> Menu:
    items = [Item("Resume", app.menus.back), *retries(app, flight)]
    items += [*replay_item(app), Item("Settings", app.show_settings)]
    if is_shift:
        items += [
            Item(
                "End the shift",
                lambda: app.menus.open(
                    confirm(app, "End the shift?", "End it, and keep the score", app.end_shift)
                ),
            ),
            Item("Save, and back to the title", app.show_title),
            Item("Save and quit", app.quit),
        ]
    else:
        items += [
            Item("Restart", app.restart),
            Item("Back to the title", app.show_title),
            Item("Quit", app.quit),
        ]
    return Menu("Paused", items)


def retries(app: MenuHost, flight: Flight) -> list[Item]:
    return [Item(label, partial(app.retry, action)) for label, action in flight.retries()]


def confirm(app: MenuHost, question: str, answer: str, action: Callable[[], object]) -> Menu:
    return Menu(question, [Item("Back", app.menus.back), Item(answer, action)])


def own_map(app: MenuHost) -> Menu:
    def explain(canvas: Canvas, top: float) -> None:
        canvas.paragraph("Draw a map in Tiled, and name it when you start the game:", (LEFT, top), WIDTH, 17)
        canvas.text("ecs-aircraft my_map.tmx", (LEFT, top + 66), 21, YELLOW)
        words = (
            "Give its objects classes such as land, runway, pad, building and checkpoint. Tile maps work too. "
            "docs/demo.md lists every class. To begin a game of your own:"
        )
        canvas.paragraph(words, (LEFT, top + 108), WIDTH, 17)
        canvas.text("ecs-aircraft --new my_game", (LEFT, top + 226), 21, YELLOW)

    return Menu("Your own map", [Item("Back", app.menus.back)], explain, 266)


def terms(mission: Mission, medal: int) -> str:
    landing = f", sink up to {sink_allowed(medal):g} m/s" * mission.lands
    return f"within {clock(mission.par[medal])[:-2]}{landing}"


def _medal_icon(medal: int, canvas: Canvas, at: tuple[float, float]) -> None:
    canvas.disc(INK, at, 15)
    draw_medal(canvas, medal, at, 13)


def _briefing(app: MenuHost, mission: Mission, canvas: Canvas) -> None:
    width, height = 600, 216 if mission.par else 170
    left, top = canvas.width - width - 40, canvas.height - height - 40
    canvas.panel(left, top, width, height)
    at = Vec2d(left + 96, top + height / 2 - 8) * canvas.unit
    model = aircraft_model(PRESETS[mission.aircraft])
    spins = [(0.4, 1.0)] * len(model.spinners)
    ModelImage(model, at, 12 * canvas.unit, Attitude(-1.0), spins).draw(canvas.screen)
    left += 196
    canvas.text(mission.name, (left, top + 34), 23, YELLOW)
    canvas.paragraph(mission.brief, (left, top + 68), width - 216, 15, WHITE)
    if mission.par:
        for row, medal in enumerate((GOLD, SILVER)):
            draw_medal(canvas, medal, (left + 9, top + 160 + row * 26), 9)
            canvas.text(terms(mission, medal), (left + 26, top + 161 + row * 26), 14, GREY)
    if record := app.save.records.get(mission.key):
        canvas.text(f"Best {clock(record.seconds)}", (left + width - 220, top + 35), 15, WHITE, 1)
