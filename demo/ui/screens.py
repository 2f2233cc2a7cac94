"""The game's menus: title, missions, free flight, settings, pause and result."""

from functools import partial
from typing import Protocol

from pymunk import Vec2d

from ecs_aircraft.kit import Attitude, Canvas, ModelImage, aircraft_model
from ecs_aircraft.kit.paint import GREY, WHITE, YELLOW

from ..game.aircraft import PRESETS
from ..game.flight import Outcome
from ..game.geometry import clamp
from ..game.landings import GOLD, SILVER, sink_allowed
from ..game.missions import Mission
from ..saves import Save
from .medals import MEDALS, clock, draw_medal
from .menu import LEFT, WIDTH, Item, Menu


class Game(Protocol):
    """What the menus show of the game, and ask of it."""

    save: Save
    missions: list[Mission]
    free_flights: list[Mission]

    def fly(self, mission: Mission) -> None: ...
    def restart(self) -> None: ...
    def show_title(self) -> None: ...
    def open(self, menu: Menu) -> None: ...
    def back(self) -> None: ...
    def quit(self) -> None: ...
    def settings_changed(self) -> None: ...


def title(app: Game) -> Menu:
    def logo(canvas: Canvas, top: float) -> None:
        canvas.text("ISLAND", (LEFT - 3, top + 36), 82)
        canvas.text("RESCUE", (LEFT - 3, top + 114), 82, YELLOW)
        canvas.text("The demo game of ecs-aircraft", (LEFT, top + 170), 17, GREY)

    items = [Item("Missions", lambda: app.open(missions(app)))] if app.missions else []
    items += [
        Item("Free flight", lambda: app.open(free_flight(app))),
        Item("Settings", lambda: app.open(settings(app))),
        Item("Quit", app.quit),
    ]
    return Menu("", items, logo, 226, closable=False)


def missions(app: Game) -> Menu:
    medals = [record.medal if (record := app.save.records.get(m.key)) else 0 for m in app.missions]
    items = [
        Item(mission.name, partial(app.fly, mission), medal=medal, card=partial(_briefing, app, mission))
        for mission, medal in zip(app.missions, medals, strict=True)
    ]
    return Menu("Missions", items, index=medals.index(min(medals)))


def free_flight(app: Game) -> Menu:
    items = [Item(m.name, partial(app.fly, m), card=partial(_briefing, app, m)) for m in app.free_flights]
    return Menu("Free flight", items)


def settings(app: Game) -> Menu:
    chosen = app.save.settings

    def turn(name: str, direction: int) -> None:
        chosen.volumes[name] = round(clamp(chosen.volumes[name] + direction / 10, 0, 1), 1)
        app.settings_changed()

    def flip(name: str, _direction: int = 0) -> None:
        setattr(chosen, name, not getattr(chosen, name))
        app.settings_changed()

    items = [
        Item(f"{name} volume", adjust=partial(turn, name), value=partial(chosen.volumes.__getitem__, name))
        for name in chosen.volumes
    ]
    switches = {"shake": "Screen shake", "full_screen": "Full screen", "pull_to_climb": "Pull back to climb"}
    items += [
        Item(label, partial(flip, name), partial(flip, name), partial(getattr, chosen, name))
        for name, label in switches.items()
    ]
    return Menu("Settings", [*items, Item("Back", app.back)])


def pause(app: Game) -> Menu:
    items = [
        Item("Resume", app.back),
        Item("Restart", app.restart),
        Item("Settings", lambda: app.open(settings(app))),
        Item("Back to the title", app.show_title),
        Item("Quit", app.quit),
    ]
    return Menu("Paused", items)


def result(app: Game, mission: Mission, outcome: Outcome, is_best: bool) -> Menu:
    def summary(canvas: Canvas, top: float) -> None:
        name, color = MEDALS[outcome.medal]
        draw_medal(canvas, outcome.medal, (LEFT + 46, top + 46), 46)
        canvas.text(name, (LEFT + 112, top + 16), 28, color)
        canvas.text(clock(outcome.seconds) + "   Best time" * is_best, (LEFT + 112, top + 50), 19)
        canvas.text(outcome.detail, (LEFT + 112, top + 78), 16, GREY)
        if outcome.medal < GOLD:
            aim = f"For {MEDALS[outcome.medal + 1][0].lower()}: {_terms(mission, outcome.medal + 1)}"
            canvas.paragraph(aim, (LEFT, top + 122), WIDTH, 15, GREY)

    later = app.missions[app.missions.index(mission) + 1 :]
    items = [Item(f"Next: {following.name}", partial(app.fly, following)) for following in later[:1]]
    items += [Item("Fly again", app.restart), Item("Back to the title", app.show_title)]
    return Menu(outcome.title, items, summary, 160, closable=False)


def _terms(mission: Mission, medal: int) -> str:
    landing = f", sink up to {sink_allowed(medal):g} m/s" * mission.lands
    return f"within {clock(mission.par[medal])[:-2]}{landing}"


def _briefing(app: Game, mission: Mission, canvas: Canvas) -> None:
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
            canvas.text(_terms(mission, medal), (left + 26, top + 161 + row * 26), 14, GREY)
    if record := app.save.records.get(mission.key):
        canvas.text(f"Best {clock(record.seconds)}", (left + width - 220, top + 35), 15, WHITE, 1)
