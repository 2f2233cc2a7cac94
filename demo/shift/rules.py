"""The shift's rules: calls come and go, the weather turns, and an accident costs a lifebuoy."""

import esper

import ecs_aircraft as air

from ..game import chimes
from ..game.flight import Flight
from ..game.missions import Mission
from ..game.steps import Guide, Sortie
from ..game.weather import Searchlight
from ..game.world import World
from . import calls, forecast, prompts
from .advice import RING
from .arrow import Arrow
from .crew import Crew
from .dispatch import Policy, Situation, nearest
from .distress import Distress
from .duty import Duty
from .helicopter import PRESET, TANK
from .winch import Winch

KEY = "shift"
BRIEF = (
    "Fetch people from cliffs, boats and roofs, and fly them to the hospital, for as long as you can keep up."
)
FIRST_FUEL = 400.0
# Seconds from an accident until the spare helicopter is ready.
SPARE_SECONDS = 5.0
# The longest that a pilot is left short of calls, s.
LULL = 12.0


class Shift:
    """A `Flight` with one endless step, which is this. `policy` points the arrow until the player does."""

    def __init__(self, world: World, seed: int, policy: Policy = nearest) -> None:
        self._world, self.sites = world, calls.Sites(world)
        # The airspace is closed, so that a pilot who is watching the hook is never run into.
        world.traffic.clear()
        base = self.sites.pumps[0]
        start = air.Pose(base.position, -1.6, base.height)
        mission = Mission(KEY, "The shift", BRIEF, "turbine", start, lambda: [self], preset=PRESET)
        self.flight = Flight(world, mission)
        self.plane = self.flight.aircraft
        self.duty, self.fuel = Duty(seed), air.Fuel(FIRST_FUEL, TANK)
        for component in self.duty, self.fuel, Searchlight():
            esper.add_component(self.plane.entity, component)
        self.winch, self._distress = Winch(world.sim, self.plane, self.duty), Distress(world.boats)
        self.arrow = Arrow(self.flight, self.duty, lambda: self.situation, policy)
        self.crew = Crew(self.flight, self.duty, lambda: self.situation, self.winch, self.arrow)
        self.flight.on_accident = self._on_accident
        self.has_new_helicopter = False
        """Set when the spare takes over, for the camera and the replay to cut."""

    @property
    def situation(self) -> Situation:
        duty = self.duty
        return Situation(self.sites, self.plane.position, self.fuel.amount, (*duty.carried,), (*duty.calls,))

    def follow(self, flight: Sortie, dt: float) -> Guide:
        duty, plane = self.duty, self.plane
        duty.seconds = self.flight.seconds
        self._set_weather()
        self._run_calls(dt if duty.seconds else 0.0)
        self._distress.update(duty, plane.position, dt)
        if duty.lives <= 0:
            self.flight.end("Relieved of duty", "Too many calls went unanswered.")
        if duty.until_spare:
            return self._wait_for_spare(dt)
        self.crew.work(dt)
        self.arrow.update(dt)
        if not self.fuel.amount and plane.grounded and not any(map(self.crew.stands_at, self.sites.pumps)):
            self._on_accident("Out of fuel", "Refuel at a pad before the tank runs dry.")
        landed = duty.goal is not None and self.crew.stands_at(duty.goal)
        return prompts.guide(flight, duty, self.situation, self.arrow.course, landed, self.winch)

    def _set_weather(self) -> None:
        world, now = self._world, forecast.conditions(self.duty.seed, self.duty.seconds)
        world.weather.rain, world.weather.darkness = now.rain, now.darkness
        world.wind.velocity, world.wind.gust = now.wind, now.gust

    def _on_accident(self, title: str, detail: str) -> None:
        """It costs a lifebuoy, and the points for those on board, whom the lifeboat takes in."""
        duty = self.duty
        if duty.until_spare or self.flight.outcome:
            return
        duty.lives -= 1
        duty.aboard, duty.on_hook, duty.walked = [], None, 0.0
        self.winch.stow()
        if duty.lives <= 0:
            self.flight.end(title, f"{detail} That was your last lifebuoy.")
        else:
            duty.until_spare, self.flight.player.enabled = SPARE_SECONDS, False
            self.plane.let_go()
            self.flight.tell(f"{title}. {detail}", good=False)

    def _wait_for_spare(self, dt: float) -> Guide:
        duty = self.duty
        duty.until_spare = max(duty.until_spare - dt, 0.0)
        if not duty.until_spare and not self.flight.outcome:
            self._world.sim.respawn(self.plane.entity)
            self.plane.reset()
            self.flight.carry_on()
            self.fuel.amount, duty.is_low_on_fuel, self.has_new_helicopter = FIRST_FUEL, False, True
            self.arrow.aim(None)
        ready = 1 - duty.until_spare / SPARE_SECONDS
        return Guide("A lifebuoy lost. The spare helicopter is being wheeled out…", progress=ready)

    def _run_calls(self, dt: float) -> None:
        duty = self.duty
        for call in [*duty.calls]:
            # Nobody gives up with the helicopter overhead.
            if call.seconds_left > dt or abs(call.site.position - self.plane.position) > RING:
                call.seconds_left -= dt
            if call.seconds_left <= 0:
                duty.close(call)
                duty.lives -= 1
                self.flight.tell(f"Too late for {call.site.name}: a lifebuoy lost", good=False)
                chimes.chime(self._world.sim, chimes.WARNING)
                self.arrow.finish_with(call.site)
        for call in duty.closed:
            call.closed_for += dt
        duty.closed = [call for call in duty.closed if call.strength]
        duty.until_next_call -= dt
        if not duty.calls:
            duty.until_next_call = min(duty.until_next_call, LULL)
        if duty.until_next_call <= 0 and len(duty.calls) < calls.MOST_CALLS:
            duty.calls.append(call := calls.new_call(duty, self.sites))
            is_early = duty.calls_made < len(calls.FIRST_INTERVALS)
            duty.until_next_call = (
                calls.FIRST_INTERVALS[duty.calls_made] if is_early else calls.interval(duty.seconds)
            )
            duty.calls_made += 1
            if duty.seconds:
                self.flight.tell(prompts.emergency(call), good=False)
                chimes.chime(self._world.sim, chimes.NEW_CALL)
            # A player keeps the arrow that they are following. Autoplay thinks again.
            if self.flight.pilot and not (self.arrow.course and self.arrow.course.steady):
                self.arrow.aim(None)
