"""The player's flight: a system that runs a mission's steps, keeps its clock and gives its medal."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import esper

import ecs_aircraft as air
from ecs_aircraft import kit

from . import chimes, gates
from .aircraft import LIVE, Aircraft
from .coach import Coach
from .contacts import Contacts
from .ghost import Ghosts, Run
from .hazards import Lookout
from .landings import BRONZE, GOLD, SILVER, grade
from .missions import Mission
from .outcome import Notice, Outcome, Split
from .skills import Skills
from .stages import Stage, StageReached, Stages
from .steps import SKIP, Guide
from .world import World

# Seconds of pushing against something before the player is told how to get away.
STUCK = 3.0
# Seconds added to the clock for a gate that is missed, and for each retry.
PENALTY = 6.0
# What a retry puts back, besides the world.
PROGRESS = ("steps", "step", "seconds", "flown", "splits", "run")


class Flight(esper.Processor):
    def __init__(self, world: World, mission: Mission, ghosts: Ghosts | None = None) -> None:
        self.world, self.mission, self._ghosts = world, mission, ghosts or Ghosts()
        sim = world.sim
        self._has_closed_airspace = bool(mission.par and world.traffic.entities)
        if self._has_closed_airspace:
            world.traffic.clear()
        self.aircraft = Aircraft(sim, mission.aircraft, mission.start, mission.speed, mission.preset)
        entity = self.aircraft.entity
        self.player = kit.Pilot(starts_engines=False)
        esper.add_component(entity, self.player)
        self.pilot: Callable[[float], None] | None = None
        self.skills = Skills()
        self.on_accident: Callable[[str, str], None] = self.end
        """Given a headline and an explanation when the aircraft is lost."""
        self.suspended = False
        """While a replay runs, the flight takes no notice of what happens."""
        self._props = [prop for gate in mission.gates for prop in gates.build(gate)]
        for prop in self._props:
            esper.add_component(prop, kit.Appearance(opacity=0))  # The view draws gates itself.
        self._cast: list[int] = []
        self._lookout = Lookout(world, self.aircraft)
        self.contacts = Contacts(self, self._lookout)
        self._subscriptions = [
            *self.contacts.subscriptions,
            sim.on(air.FuelExhausted, self._on_fuel_exhausted, entity),
            sim.on(air.WentAround, self._on_went_around, entity),
            sim.on(air.Respawned, lambda _: self._lookout.look_afresh(), entity),
            sim.on(StageReached, self._on_stage, entity),
        ]
        sim.add_system(self, before=air.AutopilotSystem)
        self._reset()

    def _reset(self) -> None:
        plane, mission = self.aircraft, self.mission
        _delete(self._cast)
        self._cast = mission.cast(self.world.sim)
        self.steps = mission.steps()
        self.step = 0
        self.seconds = self.flown = 0.0
        """The clock, and the same without penalties."""
        self.splits: list[Split] = []
        self.failed_engine: air.Engine | None = None
        self.ghost = self._ghosts.best(mission.key) if mission.has_ghost else None
        self.run = Run()
        """The track and splits so far, of a mission that is a course."""
        self._stages = Stages(self.world.sim)
        self.contacts.has_flown = False
        self.world.wind.velocity, self.world.wind.gust = mission.wind, mission.gust
        self.world.wind.ridge_lift = not plane.engines  # The cues for the others count on level air.
        if mission.fuel:
            esper.add_component(plane.entity, air.Fuel(mission.fuel))
        plane.reset()
        self.carry_on()

    def carry_on(self) -> None:
        """Forget how the last try ended."""
        self.coach = Coach(self.aircraft)
        self._stuck = 0.0
        self.guide = Guide("")
        self.off_course = 0.0
        """For the guide's target, as its cues saw it, so that the arrow agrees with them."""
        self.hazard = ""
        self.notice: Notice | None = None
        self.outcome: Outcome | None = None
        self.contacts.forget()
        self._lookout.look_afresh()
        self.player.enabled = not self.pilot

    @property
    def won(self) -> bool:
        return bool(self.outcome and self.outcome.medal)

    @property
    def ditched(self) -> bool:
        return self.contacts.ditched and not self.suspended

    @property
    def skill(self) -> str:
        """What the player is practising now, such as "rotor TakeOff"."""
        kind = "rotor" if self.aircraft.rotor else "wing"
        return self.guide.skill or f"{kind} {type(self.steps[self.step]).__name__}"

    def restart(self) -> None:
        self.world.sim.respawn(self.aircraft.entity)
        self._reset()

    def retries(self) -> list[tuple[str, Callable[[], None]]]:
        """A label and an action for each of the last two stages that were reached, the later first."""
        return [
            (f"Retry from {stage.name}", partial(self._retry, stage)) for stage in self._stages.kept[:-3:-1]
        ]

    def _on_stage(self, event: StageReached) -> None:
        if not self.outcome and not self.suspended:
            self._stages.keep(
                event.name, {name: getattr(self, name) for name in PROGRESS}, self.failed_engine
            )

    def _retry(self, stage: Stage) -> None:
        stage.progress["seconds"] += PENALTY
        vars(self).update(self._stages.go_back(stage), failed_engine=stage.failed_engine)
        self.carry_on()
        self.tell(f"Another try: {PENALTY:g} s added")

    def hand_over(self, pilot: Callable[[float], None]) -> None:
        """Let something else fly, in the player's place."""
        self.pilot, self.player.enabled = pilot, False

    def close(self) -> None:
        for unsubscribe in self._subscriptions:
            unsubscribe()
        self.world.sim.remove_system(Flight)
        self.world.listener.inside = None
        _delete([self.aircraft.entity, *self._props, *self._cast])
        if self._has_closed_airspace:
            self.world.traffic.launch()

    def switch_engines(self) -> None:
        plane = self.aircraft
        stop = plane.any_engine(*LIVE)
        if self.outcome:
            return
        if stop and self.failed_engine and not plane.grounded:
            self.tell("The left engine will not restart", good=False)
            return
        for engine in plane.engines:
            if stop and engine.state in LIVE:
                engine.state = air.EngineState.STOPPING
            elif not stop and self.aircraft.has_fuel and engine is not self.failed_engine:
                engine.state = air.EngineState.STARTING

    def fail_engine(self) -> None:
        self.failed_engine = self.aircraft.engines[0]
        self.failed_engine.state = air.EngineState.STOPPING
        self.world.sim.play(air.clips.CRASHES[0], self.aircraft.position, volume=0.08, pitch=1.3)
        self.tell("Left engine failed!", good=False)

    def tell(self, words: str, good: bool = True) -> None:
        self.notice = Notice(words, good, self.world.sim.time)

    def split(self, name: str, fault: str = "") -> None:
        """Note the time at a gate. A `fault` there costs time."""
        self.seconds += PENALTY * bool(fault)
        best = self.ghost.splits[len(self.splits) :] if self.ghost else []
        self.splits.append(split := Split(name, self.seconds, self.seconds - best[0] if best else None))
        self.run.splits.append(self.seconds)
        if fault:
            self.tell(f"{fault}: {PENALTY:g} s added", good=False)
        elif split.behind is not None:
            self.tell(
                f"{name}: {abs(split.behind):.1f} s {'behind' if split.behind > 0 else 'ahead'}",
                split.behind <= 0,
            )

    def process(self, dt: float) -> None:
        plane = self.aircraft
        if self.ditched:
            plane.body.velocity *= 1 - 2.5 * dt
        if self.outcome or self.suspended:
            return
        if not self.mission.lands and self.mission.par:
            self.run.record(
                self.flown + dt / 2,
                air.Pose(plane.position, plane.body.angle, plane.height),
                plane.frame.bank,
            )
        # The clock waits for a newcomer to read the first prompt.
        if self.seconds or self.mission.speed or plane.any_engine(*LIVE):
            self.seconds += dt
            self.flown += dt
        if self.pilot:
            self.pilot(dt)
        self.contacts.has_flown |= plane.height > self.mission.start.height + SKIP or self.mission.speed > 0
        self._advance(dt)
        if not self.outcome:
            is_lost = plane.crashed or self.ditched
            self.hazard = "" if is_lost else self._lookout.watch(dt, self.guide)
            self._note_stage()

    def _advance(self, dt: float) -> None:
        guide = self.steps[self.step].follow(self, dt)
        while guide is None:
            # A missed gate, a retry or a hard landing shows that there is more to learn.
            if not self.pilot and self.seconds == self.flown and grade(self.contacts.sink).medal > BRONZE:
                self.skills.succeed(self.skill)
            if self.step == len(self.steps) - 1:
                self._finish()
                return
            self.step += 1
            guide = self.steps[self.step].follow(self, dt)
        if self.outcome:
            return
        plane = self.aircraft
        pushing = plane.wing is not None and plane.controls.throttle > 0.5 and not plane.controls.brake
        straining = pushing and plane.speed < 0.5
        self._stuck = (self._stuck + dt) * (straining and plane.any_engine(air.EngineState.RUNNING))
        if self._stuck > STUCK:
            guide = replace(guide, prompt="Stuck? Hold [restart] to start again", cues=())
        if self.failed_engine and guide.cues:
            guide = replace(guide, cues=[*guide.cues, self.coach.rudder()])
        self.guide, self.off_course = guide, plane.off_course(guide.target) if guide.target else 0.0
        if self.mission.fuel and not self.aircraft.has_fuel and plane.parked:
            self.end("Out of fuel", "Ease the throttle once you are up: full power drinks it.")

    def _note_stage(self) -> None:
        """Never while there is a warning: a retry from there could be lost before it began."""
        if self.guide.stage and not self.hazard and (self.aircraft.has_fuel or not self.aircraft.engines):
            self._stages.reach(self.aircraft.entity, self.step, self.guide.stage)

    def _finish(self) -> None:
        mission = self.mission
        timely = next((m for m in (GOLD, SILVER) if self.seconds <= mission.par[m]), BRONZE)
        if mission.lands:
            landing = grade(self.contacts.sink)
            self.end(
                "Well flown!",
                f"{landing.name} landing, {self.contacts.sink:.1f} m/s",
                min(timely, landing.medal),
            )
        else:
            self.end("Well flown!", "Course complete", timely)
        if mission.has_ghost and not self.pilot:
            self._ghosts.offer(mission.key, self.run)
        chimes.chime(self.world.sim, chimes.FANFARE)
        if not (plane := self.aircraft).grounded:
            plane.fly_itself(plane.height + 150, mission.speed or 45, self.world.chart.bounds.center())

    def end(self, title: str, detail: str, medal: int = 0) -> None:
        """With no medal, it is a failure."""
        self.outcome = Outcome(title, detail, self.seconds, medal, tuple(self.splits))
        self.guide, self.hazard = Guide(""), ""
        self.player.enabled = False
        self.aircraft.let_go()

    def lose(self, title: str, detail: str) -> None:
        """The aircraft is lost."""
        self.skills.fail(self.skill)
        self.on_accident(title, detail)

    def _on_fuel_exhausted(self, event: air.FuelExhausted) -> None:
        if not self.suspended:
            self.tell("Out of fuel: glide it in", good=False)

    def _on_went_around(self, event: air.WentAround) -> None:
        if not self.suspended:
            self.tell(f"Go around: {event.reason}", good=False)


def _delete(entities: list[int]) -> None:
    for entity in filter(esper.entity_exists, entities):
        esper.delete_entity(entity, immediate=True)
