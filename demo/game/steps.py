"""The steps that missions are made of. Each tells the player what to do until it is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit
from ecs_aircraft.kit.paint import clamp

from . import chimes
from .aircraft import LIVE, Aircraft
from .chart import Runway, Spot
from .coach import FULL_POWER, Coach, Cue, stopping_distance
from .foresight import highest_along
from .world import World

# The speed to lift off at, as a multiple of the stall speed.
ROTATE = 1.08
# Metres of height at which a take-off is done, for a wing and for a helicopter.
AIRBORNE, HOVERING = 12.0, 4.0
# An aircraft that has been no higher has only skipped along the ground, m.
SKIP = 2.0
LIFT_OFF = "Lift off"


@dataclass(frozen=True)
class Guide:
    """What to tell and show the player."""

    prompt: str
    """What is going on. `[more]` is drawn as a key, but a prompt that has cues leaves the keys to them."""
    target: Vec2d | None = None
    height: float | None = None
    """Above the sea."""
    speed: float | None = None
    progress: float | None = None
    cues: Sequence[Cue | None] = ()
    """For steering, height, power and rudder, in that order."""
    stage: str = ""
    """Names this moment as one to try again from, the first time that it is given."""
    skill: str = ""
    """What the cues teach, if the step teaches several things. They fade as it is learnt."""


class Sortie(Protocol):
    """What a step may know of the flight, and do to it."""

    world: World
    aircraft: Aircraft
    player: kit.Pilot
    coach: Coach
    guide: Guide
    seconds: float
    failed_engine: air.Engine | None

    def tell(self, words: str, good: bool = True) -> None: ...
    def split(self, name: str, fault: str = "") -> None: ...
    def fail_engine(self) -> None: ...
    def end(self, title: str, detail: str) -> None: ...


class Step(Protocol):
    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        """Called each tick while this is the step in hand. None means that it is done."""


def needs_starting(flight: Sortie) -> Guide | None:
    """What to say to a player who has no power, if they could have some."""
    plane = flight.aircraft
    if cranking := [engine for engine in plane.engines if engine.state is air.EngineState.STARTING]:
        return Guide("Cranking…", progress=cranking[0].rpm / cranking[0].stall_rpm)
    if not plane.any_engine(air.EngineState.RUNNING) and flight.aircraft.has_fuel:
        several = len(plane.engines) > 1 and not flight.failed_engine
        return Guide("Press [engine] to start the engine" + "s" * several)
    if plane.grounded and not plane.spun_up:
        return Guide("Wait for the rotor to come up to speed", progress=plane.rotor_share)
    return None


def safe_height(flight: Sortie, target: Vec2d, above: float) -> float:
    """So many metres over the ground, and clear of the roofs, in the next ten seconds of the way to a place."""
    plane = flight.aircraft
    way = target - plane.position
    way *= min(1.0, (100 + 10 * plane.speed) / max(abs(way), 1))
    ground, roofs = highest_along(flight.world.chart, plane.position, way, 25 if plane.wing else 10)
    return max(ground + above, roofs + 10)


@dataclass
class TakeOff:
    runway: Runway | None = None
    stage: str = ""

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane = flight.aircraft
        if plane.clearance > (HOVERING if plane.rotor else AIRBORNE):
            return None
        if waiting := needs_starting(flight):
            return waiting
        if plane.rotor:
            return Guide(LIFT_OFF, cues=[None, Cue("Rise", "more"), None], stage=self.stage)
        ahead = self.runway.at(self.runway.locate(plane.position).x + 200) if self.runway else None
        steer = flight.coach.steer(ahead, 0.04) if ahead else None
        power = FULL_POWER if plane.controls.throttle < 0.98 else None
        rotate = round(plane.stall_speed * ROTATE)
        if plane.clearance > SKIP:
            return Guide("Flying! Climb away", ahead, cues=[steer, Cue("Climb", "Climb"), power])
        # As the dial rounds it, so that the prompt never goes before the dial shows its number.
        # Once it has gone, a lull in the wind does not bring it back.
        if (
            round(plane.frame.airspeed) >= rotate - 4 * (flight.guide.prompt == LIFT_OFF)
            or not plane.grounded
        ):
            return Guide(LIFT_OFF, ahead, cues=[steer, Cue("Climb", "Climb"), power])
        progress = clamp(plane.frame.airspeed / rotate, 0, 1)
        return Guide(f"Roll straight until {rotate} m/s", ahead, progress=progress, cues=[steer, None, power])


@dataclass
class LandOnPad:
    pad: Spot
    errand: str
    cruise_height: float
    """Above the sea, and enough for whatever stands on the way."""
    is_settling: bool = False

    HOVER = 10.0
    """Metres above the pad at which to arrive."""

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane, pad, coach = flight.aircraft, self.pad, flight.coach
        distance, above = abs(pad.centre - plane.position), plane.height - pad.height
        if plane.parked and pad.holds(plane.position) and abs(above) < 0.5:
            return None
        if waiting := needs_starting(flight):
            return waiting
        is_over = distance < pad.radius * (0.95 if self.is_settling else 0.7) and above > -0.5
        self.is_settling = is_over and plane.speed < (6 if self.is_settling else 3)
        if self.is_settling:
            cues = [None, coach.settle(above), None]
            return Guide("Settle gently onto the pad", pad.centre, pad.height, cues=cues)
        is_arriving = distance < stopping_distance(plane) + 60
        height = pad.height + self.HOVER if distance < 50 else self.cruise_height
        height = max(height, safe_height(flight, pad.centre, self.HOVER))
        is_high_enough = plane.height > min(height - 6, pad.height + 4) or (
            distance > 300 and plane.clearance > 6
        )
        steer = coach.steer(pad.centre, 0.1) if distance > pad.radius / 2 else None
        forward = (
            coach.approach(pad.centre, pad.radius / 2) if is_high_enough and not plane.grounded else None
        )
        prompt = f"Come to a hover over {pad.name}" if is_arriving else self.errand
        stage = "final approach" if is_arriving and distance > 100 else ""
        return Guide(prompt, pad.centre, height, cues=[steer, coach.pitch(height, 4), forward], stage=stage)


@dataclass
class Transfer:
    """People go aboard or get off, which they will only do with the engine shut down."""

    landing: LandOnPad
    """What to do if the helicopter leaves the pad."""
    words: str
    boarding: bool
    progress: float = 0.0

    SECONDS = 3.0

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        if landing := self.landing.follow(flight, dt):
            return landing
        if flight.aircraft.any_engine(*LIVE):
            return Guide("Press [engine] to shut down: nobody comes near a running engine", speed=0)
        self.progress += dt / self.SECONDS
        if self.progress < 1:
            return Guide(self.words, speed=0, progress=self.progress)
        chimes.chime(flight.world.sim, chimes.PROGRESS)
        return None


@dataclass
class LoseEngine:
    after: float

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        if flight.seconds < self.after:
            return Guide("A quiet run home. The left engine sounds rough…")
        flight.fail_engine()
        return None


@dataclass
class Roam:
    """Free flight, which never ends."""

    flown: float = 0.0

    def follow(self, flight: Sortie, dt: float) -> Guide:
        if not self.flown and flight.aircraft.engines and (taking_off := TakeOff().follow(flight, dt)):
            return taking_off
        self.flown += dt
        prompt = "Fly where you like: every landing is graded" if self.flown < 8 else ""
        return needs_starting(flight) or Guide(prompt)
