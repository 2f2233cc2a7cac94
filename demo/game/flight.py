"""The player's flight: a system that runs each tick, and decides what the library's events mean."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

from . import chimes
from .aircraft import LIVE, Aircraft
from .hazards import Lookout, cause_of
from .landings import BRONZE, GOLD, SILVER, grade
from .missions import Mission
from .steps import Guide
from .world import World

# Touches this close together are one landing, graded by the hardest. Seconds.
BOUNCE = 3.0
# Metres. A touch before the aircraft has been this high is a skip on take-off, and is not graded.
SKIP = 2.0
# The share of full fuel flow that an idling engine takes.
IDLE_FLOW = 0.2
# How far back inside the edge an aircraft is put, m.
TURNED_BACK = 25.0
# Seconds of pushing against something before the player is told how to get away.
STUCK = 3.0


@dataclass(frozen=True)
class Outcome:
    title: str
    detail: str
    seconds: float
    medal: int = 0
    """0 for a failure."""


class Notice(NamedTuple):
    words: str
    good: bool
    time: float


class Flight(esper.Processor):
    def __init__(self, world: World, mission: Mission) -> None:
        self.world, self.mission = world, mission
        sim = world.sim
        self.aircraft = Aircraft(sim, mission.aircraft, mission.start, mission.speed)
        self.player = kit.Pilot(starts_engines=False)
        esper.add_component(self.aircraft.entity, self.player)
        self.pilot: Callable[[float], None] | None = None
        self._lookout = Lookout(world, self.aircraft)
        entity = self.aircraft.entity
        self._subscriptions = [
            sim.on(air.Collided, self._on_collided, entity),
            sim.on(air.Crashed, self._on_crashed, entity),
            sim.on(air.BoundaryEntered, self._on_boundary, entity),
            sim.on(air.Respawned, lambda _: self._lookout.look_afresh(), entity),
        ]
        sim.add_system(self, before=air.AutopilotSystem)
        self._reset()

    def _reset(self) -> None:
        plane, mission = self.aircraft, self.mission
        self.steps = mission.steps()
        self.step = 0
        self.seconds = self._stuck = 0.0
        self.fuel = 1.0 if mission.fuel else None
        self.sink = 0.0
        """Of the last landing, m/s."""
        self.guide = Guide("")
        self.hazard = ""
        self.notice: Notice | None = None
        self.outcome: Outcome | None = None
        self.failed_engine: air.Engine | None = None
        self.ditched = False
        self._touched, self._has_flown = -BOUNCE, False
        self._lookout.look_afresh()
        self.world.wind.velocity, self.world.wind.gust = mission.wind, mission.gust
        plane.reset()
        self.player.enabled = not self.pilot

    @property
    def won(self) -> bool:
        return bool(self.outcome and self.outcome.medal)

    def restart(self) -> None:
        self.world.sim.respawn(self.aircraft.entity)
        self._reset()

    def hand_over(self, pilot: Callable[[float], None]) -> None:
        """Let something else fly, in the player's place."""
        self.pilot, self.player.enabled = pilot, False

    def close(self) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()
        self.world.sim.remove_system(Flight)
        self.world.listener.inside = None
        esper.delete_entity(self.aircraft.entity, immediate=True)

    def switch_engines(self) -> None:
        if self.outcome:
            return
        stop = self.aircraft.any_engine(*LIVE)
        for engine in self.aircraft.engines:
            if stop and engine.state in LIVE:
                engine.state = air.EngineState.STOPPING
            elif not stop and self.fuel != 0 and engine is not self.failed_engine:
                engine.state = air.EngineState.STARTING

    def fail_engine(self) -> None:
        self.failed_engine = self.aircraft.engines[0]
        self.failed_engine.state = air.EngineState.STOPPING
        self.world.sim.play(air.clips.CRASHES[0], self.aircraft.position, volume=0.08, pitch=1.3)
        self.tell("Left engine failed!", good=False)

    def tell(self, words: str, good: bool = True) -> None:
        self.notice = Notice(words, good, self.world.sim.time)

    def process(self, dt: float) -> None:
        plane = self.aircraft
        if self.ditched:
            plane.body.velocity *= 1 - 2.5 * dt
        if self.outcome:
            return
        # The clock waits for a newcomer to read the first prompt.
        if self.seconds or plane.any_engine(*LIVE):
            self.seconds += dt
        if self.pilot:
            self.pilot(dt)
        self._has_flown |= plane.height > self.mission.start.height + SKIP or self.mission.speed > 0
        self._burn_fuel(dt)
        self.hazard = self._lookout.watch(dt)
        self._advance(dt)

    def _advance(self, dt: float) -> None:
        guide = self.steps[self.step].follow(self, dt)
        while guide is None:
            self.step += 1
            if self.step == len(self.steps):
                self._finish()
                return
            guide = self.steps[self.step].follow(self, dt)
        plane = self.aircraft
        pushing = plane.wing is not None and plane.controls.throttle > 0.5 and not plane.controls.brake
        straining = pushing and plane.speed < 0.5
        self._stuck = (self._stuck + dt) * (straining and plane.any_engine(air.EngineState.RUNNING))
        if self._stuck > STUCK:
            guide = replace(guide, prompt="Stuck? Press [restart] to start again")
        self.guide = guide
        if self.fuel == 0 and plane.parked:
            self._end("Out of fuel", "Ease the throttle once you are up: full power drinks it.")

    def _burn_fuel(self, dt: float) -> None:
        if self.fuel and self.aircraft.any_engine(air.EngineState.RUNNING):
            flow = IDLE_FLOW + (1 - IDLE_FLOW) * self.aircraft.controls.throttle
            self.fuel = max(0.0, self.fuel - flow * dt / self.mission.fuel)
            if not self.fuel:
                self.switch_engines()
                self.tell("Out of fuel: glide it in", good=False)

    def _finish(self) -> None:
        timely = next((m for m in (GOLD, SILVER) if self.seconds <= self.mission.par[m]), BRONZE)
        if self.mission.lands:
            landing = grade(self.sink)
            detail = f"{landing.name} landing, {self.sink:.1f} m/s"
            self._end("Well flown!", detail, min(timely, landing.medal))
        else:
            self._end("Well flown!", "Course complete", timely)
        chimes.chime(self.world.sim, chimes.FANFARE)
        if not self.aircraft.grounded:
            self.aircraft.fly_itself(150, 45, self.world.chart.bounds.center())

    def _end(self, title: str, detail: str, medal: int = 0) -> None:
        self.outcome = Outcome(title, detail, self.seconds, medal)
        self.guide, self.hazard = Guide(""), ""
        self.player.enabled = False
        self.aircraft.let_go()

    def _on_collided(self, event: air.Collided) -> None:
        impact, plane = event.impact, self.aircraft
        if self.outcome or plane.crashed or self.world.is_afloat(plane):
            return
        if impact.normal.length:
            if impact.speed > 2:
                self.tell(f"A knock at {impact.speed:.0f} m/s", good=False)
            return
        if impact.other and impact.other.body in self.world.woods:
            self._end("Into the trees", "Treetops are no place to land.")
            return
        if not self._has_flown:
            return
        bounced = self.world.sim.time - self._touched < BOUNCE
        self.sink = max(impact.closing_speed, self.sink * bounced)
        self._touched = self.world.sim.time
        landing = grade(self.sink)
        self.tell(f"{landing.name} landing: {self.sink:.1f} m/s", good=landing.medal == GOLD)

    def _on_crashed(self, event: air.Crashed) -> None:
        if not self.outcome and not self.world.is_afloat(self.aircraft):
            self._end(*cause_of(event, self.aircraft, self.world, self._lookout))

    def _on_boundary(self, event: air.BoundaryEntered) -> None:
        """A zone only reports. This game sinks what touches water, and turns back what reaches the edge."""
        plane, sim = self.aircraft, self.world.sim
        if event.zone_type is air.ZoneType.WATER and not self.ditched:
            self.ditched = True
            sim.play(air.clips.SPLASH, plane.position, volume=min(0.05 + plane.speed / 400, 0.15))
            for engine in plane.engines:
                engine.state = air.EngineState.OFF
            if not self.outcome:
                self._end("In the water", "It does not float. Keep your height until there is land below.")
        elif event.zone_type is air.ZoneType.OUT_OF_BOUNDS and not plane.crashed and not self.ditched:
            inward = self._way_back()
            speed = 0.0 if plane.grounded else max(plane.speed, plane.stall_speed * 1.3)
            sim.repose(plane.entity, plane.position + inward * TURNED_BACK, inward.angle, plane.height, speed)
            self.tell("Turned back at the edge", good=False)

    def _way_back(self) -> Vec2d:
        bounds, plane = self.world.chart.bounds, self.aircraft
        home = (bounds.center() - plane.position).normalized()
        at_map_edge = not bounds.contains_vect(plane.position - home * TURNED_BACK)
        return home if at_map_edge or plane.speed < 0.1 else -plane.body.velocity.normalized()
