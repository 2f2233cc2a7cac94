"""The shift's menus: starting or resuming one, and its result."""

import time
from functools import partial

from ecs_aircraft.kit import Canvas, Item, Menu
from ecs_aircraft.kit.paint import GREY, WHITE, YELLOW

from ..shift.crew import FORGIVEN
from ..shift.duty import LIVES
from ..shift.helicopter import SEATS
from ..shift.rules import BRIEF, Shift
from .menu_host import MenuHost, replay_item
from .track import TrackCard

LEFT, WIDTH = Menu.LEFT, Menu.WIDTH
# How many saved shifts are listed. Older ones move up as these are finished.
LISTED = 4
RULES = (
    "Hold [brake] in a call's ring to lower the hook, and keep it within their reach.",
    "Press [next_call] to choose your next stop. The nearest is not always the best.",
    f"There are {SEATS} seats, but fuel weighs too: a full tank leaves lift for two.",
    f"A lost call or a crash costs one of {LIVES} lifebuoys. {FORGIVEN} rescues win one back.",
    "Clean pick-ups and soft landings score extra. Leave at any time: it is saved.",
)


def shifts(app: MenuHost) -> Menu:
    def card(canvas: Canvas) -> None:
        width, height = 640, 268
        left, top = canvas.width - width - 16, canvas.height - height - 16
        canvas.panel(left - 24, top - 24, width, height)
        canvas.text("The shift", (left, top + 10), 23, YELLOW)
        if best := app.save.high_score.points:
            words = f"High score {best:,}, on seed {app.save.high_score.seed}"
            canvas.text(words, (left + width - 48, top + 11), 15, WHITE, 1)
        canvas.paragraph(BRIEF, (left, top + 44), width - 48, 15)
        for row, rule in enumerate(RULES):
            canvas.text(rule, (left, top + 104 + row * 27), 14, GREY)

    items = [
        Item(
            "Resume",
            partial(app.resume_shift, path),
            partial(time.strftime, "%d %b, %H:%M", time.localtime(when)),
        )
        for path, when in app.logbook.saved()[:LISTED]
    ]
    items.append(Item("New shift", app.start_shift))
    if app.save.high_score.points:
        items.append(Item("Fly the high score's seed", partial(app.start_shift, app.save.high_score.seed)))
    return Menu("The shift", [*items, Item("Back", app.menus.back)], card=card)


def shift_result(app: MenuHost, shift: Shift, is_best: bool, track: TrackCard) -> Menu:
    duty, outcome = shift.duty, shift.flight.outcome
    assert outcome

    def summary(canvas: Canvas, top: float) -> None:
        canvas.paragraph(outcome.detail, (LEFT, top), WIDTH, 15, GREY)
        canvas.text(f"{duty.points:,} points", (LEFT, top + 72), 38, YELLOW)
        canvas.text(
            f"{duty.rescued} rescued in {duty.seconds / 60:.0f} min, on seed {duty.seed}",
            (LEFT, top + 112),
            17,
        )
        best = "A new high score!" if is_best else f"High score {app.save.high_score.points:,}"
        canvas.text(best, (LEFT, top + 140), 17, YELLOW if is_best else GREY)

    items = [
        Item("New shift", app.start_shift),
        Item("Fly this seed again", partial(app.start_shift, duty.seed)),
        *replay_item(app),
        Item("Back to the title", app.show_title),
    ]
    return Menu(outcome.title, items, summary, 176, closable=False, card=track)
