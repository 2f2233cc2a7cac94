"""The steps that missions are made of. Each tells the player what to do until it is done."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from pymunk import Vec2d

import ecs_aircraft as air

from . import chimes
from .aircraft import Aircraft
from .chart import Runway, Spot
from .geometry import turn

if TYPE_CHECKING:
    from .flight import Flight

# Multiples of the stall speed.
ROTATE, APPROACH, TURNING = 1.08, 1.3, 1.6
AIRBORNE = 12.0


@dataclass(frozen=True)
class Guide:
    """What to tell and show the player. Autoplay flies by the same figures."""

    prompt: str
    """`[W]` is drawn as a key."""
    target: Vec2d | None = None
    height: float | None = None
    speed: float | None = None
    progress: float | None = None


class Step(Protocol):
    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        """Called each tick while this is the step in hand. None means that it is done."""


def needs_starting(flight: "Flight") -> Guide | None:
    """What to say to a player who has no power, if they could have some."""
    plane = flight.aircraft
    if plane.any_engine(air.EngineState.STARTING):
        engine = plane.engines[-1]
        return Guide("Cranking…", progress=engine.rpm / engine.stall_rpm)
    if not plane.any_engine(air.EngineState.RUNNING) and flight.fuel != 0:
        return Guide(
            "Press [E] to start the engine" + "s" * (len(plane.engines) > 1 and not flight.failed_engine)
        )
    if plane.rotor and plane.grounded and plane.rotor_share < 0.95:
        return Guide("Wait for the rotor to come up to speed", progress=plane.rotor_share)
    return None


@dataclass
class TakeOff:
    runway: Runway | None = None
    is_fast: bool = False

    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        plane = flight.aircraft
        if plane.height - flight.world.chart.floor(plane.position, plane.height) > AIRBORNE:
            return None
        if waiting := needs_starting(flight):
            return waiting
        if plane.rotor:
            return Guide("Hold [W] to lift off")
        ahead = self.runway.at(self.runway.locate(plane.position).x + 250) if self.runway else None
        rotate = plane.stall_speed * ROTATE
        if plane.height > 2:
            return Guide("Flying! Keep holding [Climb]", ahead)
        if plane.controls.throttle < 0.95:
            return Guide("Hold [W] for full throttle", ahead, progress=plane.controls.throttle)
        self.is_fast = plane.frame.airspeed > rotate - 4 * self.is_fast  # A gust must not change the prompt.
        if not self.is_fast:
            prompt = f"Keep straight with [Left][Right] until {rotate:.0f} m/s"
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

    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        plane = flight.aircraft
        ring = self.rings[self.passed]
        if ring.holds(plane.position) and 0 < plane.height <= self.ceiling:
            self.passed += 1
            chimes.chime(flight.world.sim, chimes.PROGRESS)
        elif self._has_missed(ring, plane):
            # Going back for it would take a wing the best part of a minute.
            self.passed += 1
            flight.seconds += self.PENALTY
            flight.tell(
                f"{'Too high' if plane.height > self.ceiling else 'Missed'}: {self.PENALTY:g} s added",
                good=False,
            )
        if self.passed == len(self.rings):
            return None
        count = f"Gate {self.passed + 1} of {len(self.rings)}: stay below {self.ceiling:g} m"
        prompt = self.advice[self.passed] if self.advice else count
        if plane.grounded:
            prompt = "Take off again: full throttle [W], then [Climb] in the green"
        return needs_starting(flight) or Guide(
            prompt, self.rings[self.passed].centre, self.height, self.speed
        )

    def _has_missed(self, ring: Spot, plane: Aircraft) -> bool:
        away = plane.position - ring.centre
        left_behind = away.dot(plane.body.velocity.normalized()) > ring.radius
        return left_behind and abs(away) < self.NEAR_MISS and not plane.grounded


@dataclass
class Land:
    """Down a glide path to a full stop on a runway."""

    runway: Runway
    going_round: bool = False

    AIM = 70.0
    """Metres past the threshold at which the glide path meets the ground."""
    SLOPE = 0.06
    HIGHEST = 50.0

    def path_height(self, along: float) -> float:
        return min(max(self.AIM - along, 0) * self.SLOPE, self.HIGHEST)

    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        plane, runway = flight.aircraft, self.runway
        along, across = runway.locate(plane.position)
        if plane.grounded:
            self.going_round = False
            return self._roll_out(flight, along)
        off_course = abs(turn(plane.body.velocity.angle, runway.angle))
        too_late = plane.height > (runway.length - 150 - along) * 0.14
        hopeless = too_late or off_course > 1.3 or abs(across) > 50 - min(along, 0) * 0.6
        self.going_round = along > -450 - 200 * self.going_round and (self.going_round or hopeless)
        # A bank raises the stall speed, so the turns are flown faster, and high enough to clear things.
        turning = Guide("", None, 40, plane.stall_speed * TURNING)
        if self.going_round:
            entry = runway.at(-800, math.copysign(380, across))
            guide = replace(
                turning, prompt="Follow the arrow out, to come at the runway afresh", target=entry
            )
        else:
            target = runway.at(along + max(5 * plane.speed, abs(across) * 0.6))
            if off_course > 0.7 or abs(across) > 40 - min(along, 0) / 8:
                guide = replace(
                    turning, prompt=f"Follow the arrow to line up with {runway.name}", target=target
                )
            else:
                height, speed = self.path_height(along), plane.stall_speed * APPROACH
                guide = Guide(self._advice(plane, along, height, speed), target, height, speed)
        return needs_starting(flight) or guide

    def _advice(self, plane: Aircraft, along: float, height: float, speed: float) -> str:
        if plane.height < 5 and self.runway.holds(plane.position, 10):
            return "Close the throttle [S], and tap [Climb] to touch gently"
        if along > -1700 and plane.frame.airspeed > speed + 8 and plane.controls.throttle > 0.1:
            return f"Throttle back [S] to about {speed:.0f} m/s"
        if along < -1000:
            return f"{self.runway.name} is {-along / 1000:.1f} km ahead"
        if abs(plane.height - height) > slack(height):
            return "High: nose down [Dive]" if plane.height > height else "Low: power [W] and nose up [Climb]"
        return "On the glide path: hold it there"

    def _roll_out(self, flight: "Flight", along: float) -> Guide | None:
        plane = flight.aircraft
        if not self.runway.holds(plane.position, 12):
            onto = self.runway.at(min(max(along + 60, 20), self.runway.length - 20))
            return needs_starting(flight) or Guide("Taxi onto the runway, and stop there", onto, 0, 8)
        if plane.parked:
            return None
        return Guide("Close the throttle [S] and hold [Space] to stop", self.runway.at(along + 150), 0, 0)


@dataclass
class LandOnPad:
    pad: Spot
    errand: str
    cruise_height: float
    arriving: bool = False

    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        plane, pad = flight.aircraft, self.pad
        distance = abs(pad.centre - plane.position)
        if plane.parked and pad.holds(plane.position) and abs(plane.height - pad.height) < 0.5:
            return None
        stopping_distance = 30 + plane.speed + plane.speed**2 / 12
        self.arriving = distance < stopping_distance + 120 * self.arriving
        if pad.holds(plane.position) and plane.speed < 5:
            prompt, height = "Tap [S] to settle gently onto the pad", pad.height
        elif plane.height < pad.height + 3 and distance < 400:
            prompt, height = f"Climb [W] above the pad, which is {pad.height:.0f} m up", pad.height + 12
        elif self.arriving:
            prompt, height = "Let go of [Up] to slow down, then tap it to creep over the pad", pad.height + 12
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

    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        plane = flight.aircraft
        if landing := LandOnPad(self.pad, "Go back to the pad", self.pad.height + 15).follow(flight, dt):
            return landing
        if plane.any_engine(air.EngineState.STARTING, air.EngineState.RUNNING):
            return Guide("Press [E] to shut down: nobody comes near a running engine", speed=0)
        self.progress += dt / self.SECONDS
        if self.progress < 1:
            return Guide(self.words, speed=0, progress=self.progress)
        chimes.chime(flight.world.sim, chimes.PROGRESS)
        return None


@dataclass
class LoseEngine:
    after: float

    def follow(self, flight: "Flight", dt: float) -> Guide | None:
        if flight.seconds < self.after:
            return Guide("A quiet run home. The left engine sounds rough…")
        flight.fail_engine()
        return None


@dataclass
class Roam:
    """Free flight, which never ends."""

    flown: float = 0.0

    def follow(self, flight: "Flight", dt: float) -> Guide:
        if not self.flown and (taking_off := TakeOff().follow(flight, dt)):
            return taking_off
        self.flown += dt
        return needs_starting(flight) or Guide(
            "Fly where you like: every landing is graded" * (self.flown < 8)
        )


def slack(height: float) -> float:
    """How far from a wanted height is near enough."""
    return 4 + height / 6
