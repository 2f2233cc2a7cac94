"""What to do next, where to go, what is about to go wrong, and which keys there are."""

from pymunk import Vec2d

from ecs_aircraft import kit
from ecs_aircraft.kit import Canvas
from ecs_aircraft.kit.paint import BLUE, GREEN, GREY, INK, RED, WHITE, YELLOW

from ..game.flight import Flight
from ..game.hazards import HARD_SINK
from ..game.steps import slack
from ..view.overview import overview
from ..view.scene import Scene
from .medals import clock

ARROW_ORBIT = 92
NOTICE_SECONDS = 3.5
WING_KEYS = [("[more][less]", "Throttle"), ("[forward][back]", "Climb, dive"), ("[left][right]", "Turn")]
WING_KEYS += [("[slide_left][slide_right]", "Rudder"), ("[brake]", "Brake")]
ROTOR_KEYS = [("[more][less]", "Rise, sink"), ("[forward][back]", "Forward, back"), ("[left][right]", "Turn")]
ROTOR_KEYS += [("[slide_left][slide_right]", "Slide")]


class Hud:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        chart, backdrop = scene.world.chart, scene.backdrop
        picture = overview(chart, backdrop.terrain) if backdrop else None
        self._minimap = kit.Minimap(level=chart.level, bounds=chart.bounds, picture=picture)
        self._fuel = kit.Gauge((464, -110), "FUEL")
        dials = [kit.SpeedDial(), kit.HeightDial(), kit.ClimbDial(hard_sink=HARD_SINK), kit.RpmDial()]
        self._widgets = [*dials, kit.PowerGauge(), self._fuel, self._minimap]

    def draw(self, canvas: Canvas, flight: Flight, pull_to_climb: bool) -> None:
        def named(words: str) -> str:
            climb, dive = ("[back]", "[forward]") if pull_to_climb else ("[forward]", "[back]")
            return words.replace("[Climb]", climb).replace("[Dive]", dive)

        self._minimap.marks = [(flight.guide.target, YELLOW)] if flight.guide.target else []
        self._fuel.read = lambda _: flight.fuel
        for widget in self._widgets:
            widget.draw(canvas, flight.world.sim, flight.aircraft.entity)
        self._draw_heading(canvas, flight)
        self._draw_keys(canvas, flight, pull_to_climb)
        middle = canvas.width / 2
        if flight.outcome:
            if not flight.outcome.medal:
                self._draw_failure(canvas, flight.outcome.title, named(flight.outcome.detail))
            return
        self._draw_pointer(canvas, flight)
        if flight.guide.prompt:
            canvas.label(named(flight.guide.prompt), (middle, 38), 19)
        if flight.guide.progress is not None:
            canvas.bar(middle - 120, 66, 240, 8, flight.guide.progress, YELLOW)
        if flight.hazard:
            flashing = RED if flight.world.sim.time % 0.6 < 0.4 else (176, 44, 40)
            canvas.label(named(flight.hazard), (middle, 102), 22, WHITE, (*flashing, 240))
        if flight.notice and flight.world.sim.time - flight.notice.time < NOTICE_SECONDS:
            canvas.label(flight.notice.words, (middle, 156), 22, GREEN if flight.notice.good else YELLOW)

    def _draw_heading(self, canvas: Canvas, flight: Flight) -> None:
        mission = flight.mission
        canvas.panel(16, 16, 190, 66 if mission.par else 40)
        canvas.text(mission.name, (30, 37), 16, YELLOW)
        if mission.par:
            canvas.text(clock(flight.seconds), (30, 62), 20)
        if (steps := len(flight.steps)) > 1:
            for step in range(steps):
                canvas.disc(GREEN if step < flight.step else GREY, (194 - 11 * (steps - step), 61), 3.5)

    def _draw_keys(self, canvas: Canvas, flight: Flight, pull_to_climb: bool) -> None:
        rows = list(ROTOR_KEYS if flight.aircraft.rotor else WING_KEYS)
        if pull_to_climb and flight.aircraft.wing:
            rows[1] = ("[forward][back]", "Dive, climb")
        sound = "Cockpit sound" if flight.world.listener.inside is None else "Outside sound"
        rows += [("[engine]", "Engine"), ("[cockpit]", sound), ("[restart]", "Restart"), ("[pause]", "Pause")]
        canvas.table(tuple(rows), (canvas.width - 16, canvas.height - 14))

    def _draw_pointer(self, canvas: Canvas, flight: Flight) -> None:
        """An arrow that circles the aircraft, and beside it the height, where the eyes are."""
        plane, guide = flight.aircraft, flight.guide
        pose = self._scene.camera.pose
        at = self._scene.camera.to_screen(pose.position, pose.height) / canvas.unit
        way = guide.target - pose.position if guide.target else Vec2d.zero()
        if abs(way) > 22:
            canvas.arrow(YELLOW, at + way.normalized() * ARROW_ORBIT, way.angle, 12)
        if not plane.grounded:
            clearance = flight.world.chart.clearance(plane.position, plane.height)
            off = 0.0 if guide.height is None else plane.height - guide.height
            remark, color = "", WHITE
            if abs(off) > slack(plane.height - off) and plane.wing:
                remark, color = ("  high", BLUE) if off > 0 else ("  low", YELLOW)
            side = -1 if way.y > 0 and way.x < 0 else 1  # Clear of the arrow, and of the shadow on the right.
            canvas.label(f"{clearance:.0f} m{remark}", at + Vec2d(-62, 52 * side), 13, color, (*INK, 150))

    def _draw_failure(self, canvas: Canvas, title: str, detail: str) -> None:
        width = max(canvas.measure(detail, 17), canvas.measure(title, 32)) + 72
        middle = canvas.width / 2
        canvas.panel(middle - width / 2, 16, width, 146)
        canvas.text(title, (middle, 52), 32, (255, 122, 104), 0.5)
        canvas.text(detail, (middle, 92), 17, WHITE, 0.5)
        canvas.text("[restart] Go again      [pause] Menu", (middle, 133), 17, YELLOW, 0.5)
