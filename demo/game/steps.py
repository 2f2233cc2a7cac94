"""The steps that missions are made of. Each tells the player what to do until it is done."""

import math
from dataclasses import dataclass
from typing import Protocol

from pymunk import Vec2d

import ecs_aircraft as air

from . import chimes
from .aircraft import LIVE, Aircraft
from .chart import Runway, Spot
from .world import World

# The speed to lift off at, as a multiple of the stall speed.
ROTATE = 1.08
# Metres of height at which a take-off is done.
AIRBORNE = 12.0


@dataclass(frozen=True)
class Guide:
    """What to tell and show the player. Autoplay flies by the same figures."""

    prompt: str
    """`[more]` is drawn as a key."""
    target: Vec2d | None = None
    height: float | None = None
    speed: float | None = None
    progress: float | None = None


class Sortie(Protocol):
    """What a step may know of the flight, and do to it."""

    world: World
    aircraft: Aircraft
    seconds: float
    fuel: float | None
    failed_engine: air.Engine | None

    def tell(self, words: str, good: bool = True) -> None: ...
    def fail_engine(self) -> None: ...


class Step(Protocol):
    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        """Called each tick while this is the step in hand. None means that it is done."""


def needs_starting(flight: Sortie) -> Guide | None:
    """What to say to a player who has no power, if they could have some."""
    plane = flight.aircraft
    if plane.any_engine(air.EngineState.STARTING):
        engine = plane.engines[-1]
        return Guide("Cranking…", progress=engine.rpm / engine.stall_rpm)
    if not plane.any_engine(air.EngineState.RUNNING) and flight.fuel != 0:
        several = len(plane.engines) > 1 and not flight.failed_engine
        return Guide("Press [engine] to start the engine" + "s" * several)
    if plane.grounded and not plane.spun_up:
        return Guide("Wait for the rotor to come up to speed", progress=plane.rotor_share)
    return None


@dataclass
class TakeOff:
    runway: Runway | None = None
    is_fast: bool = False

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane = flight.aircraft
        if flight.world.chart.clearance(plane.position, plane.height) > AIRBORNE:
            return None
        if waiting := needs_starting(flight):
            return waiting
        if plane.rotor:
            return Guide("Hold [more] to lift off" if plane.grounded else "Keep climbing with [more]")
        ahead = self.runway.at(self.runway.locate(plane.position).x + 250) if self.runway else None
        rotate = plane.stall_speed * ROTATE
        if plane.height > 2:
            return Guide("Flying! Keep holding [Climb]", ahead)
        if plane.controls.throttle < 0.95:
            return Guide("Hold [more] for full throttle", ahead, progress=plane.controls.throttle)
        self.is_fast = plane.frame.airspeed > rotate - 4 * self.is_fast  # A gust must not change the prompt.
        if not self.is_fast:
            prompt = f"Keep straight with [left][right] until {rotate:.0f} m/s"
            return Guide(prompt, ahead, progress=max(plane.frame.airspeed, 0) / rotate)
        return Guide("Hold [Climb] to lift off", ahead)


@dataclass
class Checkpoints:
    rings: list[Spot]
    height: float
    speed: float
    advice: tuple[str, ...] = ()
    """A prompt for each ring."""
    ceiling: float = math.inf
    passed: int = 0

    PENALTY = 6.0
    NEAR_MISS = 220.0

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane = flight.aircraft
        ring = self.rings[self.passed]
        if ring.holds(plane.position) and 0 < plane.height <= self.ceiling:
            self.passed += 1
            chimes.chime(flight.world.sim, chimes.PROGRESS)
        elif self._has_missed(ring, plane):
            # Going back for it would take a wing the best part of a minute.
            self.passed += 1
            flight.seconds += self.PENALTY
            fault = "Too high" if plane.height > self.ceiling else "Missed"
            flight.tell(f"{fault}: {self.PENALTY:g} s added", good=False)
        if self.passed == len(self.rings):
            return None
        count = f"Gate {self.passed + 1} of {len(self.rings)}: stay below {self.ceiling:g} m"
        prompt = self.advice[self.passed] if self.advice else count
        if plane.grounded:
            prompt = "Take off again: full throttle [more], then [Climb] in the green"
        target = self.rings[self.passed].centre
        return needs_starting(flight) or Guide(prompt, target, self.height, self.speed)

    def _has_missed(self, ring: Spot, plane: Aircraft) -> bool:
        away = plane.position - ring.centre
        left_behind = away.dot(plane.body.velocity.normalized()) > ring.radius
        return left_behind and abs(away) < self.NEAR_MISS and not plane.grounded


@dataclass
class LandOnPad:
    pad: Spot
    errand: str
    cruise_height: float
    arriving: bool = False

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane, pad = flight.aircraft, self.pad
        distance = abs(pad.centre - plane.position)
        if plane.parked and pad.holds(plane.position) and abs(plane.height - pad.height) < 0.5:
            return None
        stopping_distance = 30 + plane.speed + plane.speed**2 / 12
        self.arriving = distance < stopping_distance + 120 * self.arriving
        if pad.holds(plane.position) and plane.speed < 5:
            prompt, height = "Tap [less] to settle gently onto the pad", pad.height
        elif plane.height < pad.height + 3 and distance < 400:
            prompt, height = f"Climb [more] above the pad, which is {pad.height:.0f} m up", pad.height + 12
        elif self.arriving:
            prompt, height = (
                "Let go of [forward] to slow down, then tap it to creep over the pad",
                pad.height + 12,
            )
        else:
            prompt, height = self.errand, self.cruise_height
        return needs_starting(flight) or Guide(prompt, pad.centre, height)


@dataclass
class Transfer:
    """People go aboard or get off, which they will only do with the engine shut down."""

    pad: Spot
    words: str
    boarding: bool
    progress: float = 0.0

    SECONDS = 4.0

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane = flight.aircraft
        if landing := LandOnPad(self.pad, "Go back to the pad", self.pad.height + 15).follow(flight, dt):
            return landing
        if plane.any_engine(*LIVE):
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
        if not self.flown and (taking_off := TakeOff().follow(flight, dt)):
            return taking_off
        self.flown += dt
        prompt = "Fly where you like: every landing is graded" if self.flown < 8 else ""
        return needs_starting(flight) or Guide(prompt)


def slack(height: float) -> float:
    """How far from a wanted height is near enough."""
    return 4 + height / 6
