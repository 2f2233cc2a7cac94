"""The step that talks an aeroplane down."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from pymunk import Vec2d

from ecs_aircraft.kit.paint import clamp

from .chart import Runway
from .coach import BRAKE, FULL_POWER, NO_POWER, Cue, turn_radius
from .foresight import way_round
from .geometry import turn
from .steps import Guide, Sortie, needs_starting, safe_height

# Multiples of the stall speed.
APPROACH, TURNING = 1.32, 1.68
# Metres above the ground: of the circuit, of the first turn after going round, and of the last gentle descent.
CIRCUIT, SAFE_TO_TURN, FLARE = 40.0, 22.0, 3.0
# What the brakes can be counted on for, m/s².
BRAKING = 3.6
# With less fuel than this at full power, it is better to land badly than to go round.
GO_ROUND_SECONDS = 70.0


class Leg(Enum):
    INBOUND = auto()
    """Lining up, and coming down the glide path."""
    CLIMB_OUT = auto()
    """The landing is given up. Straight ahead, until it is high enough to turn."""
    OUTBOUND = auto()
    """Back to where the approach begins."""


@dataclass
class Land:
    """Down a glide path to a full stop on a runway."""

    runway: Runway
    leg: Leg = Leg.INBOUND
    is_final: bool = False
    """Whether it is lined up, and on its way down."""
    side: float = 1.0
    """Which side of the runway the way back is on: 1 for the right."""

    AIM = 70.0
    """Metres past the threshold at which the glide path meets the ground."""
    SLOPE = 0.06

    def path_height(self, along: float) -> float:
        return min(max(self.AIM - along, 0) * self.SLOPE, CIRCUIT)

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane = flight.aircraft
        along, across = self.runway.locate(plane.position)
        if plane.grounded:
            self.leg, self.is_final = Leg.INBOUND, False
            return self._roll_out(flight, along)
        self._choose_leg(flight, along, across)
        if waiting := needs_starting(flight):
            return waiting
        if self.leg is Leg.CLIMB_OUT:
            return self._climb_out(flight)
        if self.leg is Leg.OUTBOUND:
            entry = self.runway.at(-1000, self.side * 2.7 * turn_radius(plane, plane.stall_speed * TURNING))
            return self._circuit(flight, "Follow the arrow round, for another approach", entry)
        target = self.runway.at(along + max(4.5 * plane.speed, abs(across) * 0.6))
        if not self.is_final:
            return self._circuit(flight, f"Follow the arrow to line up with {self.runway.name}", target)
        return self._final(flight, along, target)

    def _choose_leg(self, flight: Sortie, along: float, across: float) -> None:
        plane, runway = flight.aircraft, self.runway
        off_course = abs(turn(plane.body.velocity.angle, runway.angle))
        if self.leg is Leg.INBOUND and along > -450 and plane.endurance > GO_ROUND_SECONDS:
            room = runway.length - along - plane.speed**2 / (2 * BRAKING)
            # The last few metres of height take longest, since the wheels must touch gently.
            is_late = plane.height / 0.11 + min(plane.height, FLARE) * 14 > room
            is_wide = abs(across) > runway.width / 2 + 8 + max(plane.height * 2, -along * 0.6)
            if is_late or is_wide or off_course > 1.3:
                self.leg, self.side = (
                    Leg.CLIMB_OUT,
                    math.copysign(1, across if abs(across) > 60 else self.side),
                )
        if self.leg is Leg.CLIMB_OUT and plane.clearance > SAFE_TO_TURN:
            self.leg = Leg.OUTBOUND
        if self.leg is Leg.OUTBOUND and along < -650:
            self.leg = Leg.INBOUND
        slack = 1.8 if self.is_final else 1.0
        is_lined_up = off_course < 0.6 * slack and abs(across) < (40 - min(along, 0) / 8) * slack
        self.is_final = self.leg is Leg.INBOUND and is_lined_up

    def _climb_out(self, flight: Sortie) -> Guide:
        plane = flight.aircraft
        ahead = plane.position + plane.body.velocity.normalized() * 300
        height = plane.height + CIRCUIT
        power = FULL_POWER if plane.controls.throttle < 0.98 else None
        cues = [None, flight.coach.pitch(height, 4), power]
        return Guide(
            "Go around: full power, and climb straight ahead",
            ahead,
            height,
            plane.stall_speed * 1.4,
            cues=cues,
        )

    def _circuit(self, flight: Sortie, prompt: str, target: Vec2d) -> Guide:
        # A bank raises the stall speed, so the turns are flown faster.
        height = CIRCUIT
        if self.leg is Leg.INBOUND and abs(flight.aircraft.off_course(target)) < 1:
            height = self.path_height(self.runway.locate(flight.aircraft.position).x)
        height = max(height, safe_height(flight, target, SAFE_TO_TURN + 5))
        speed, target = (
            flight.aircraft.stall_speed * TURNING,
            way_round(flight.world.chart, flight.aircraft, target),
        )
        return Guide(prompt, target, height, speed, cues=flight.coach.fly(target, height, speed))

    def _final(self, flight: Sortie, along: float, target: Vec2d) -> Guide:
        plane, coach = flight.aircraft, flight.coach
        height, speed = self.path_height(along), plane.stall_speed * APPROACH
        steer = coach.steer(target, 0.05)
        if plane.height < FLARE and along > -10:
            # A wing that is slow sinks by itself, so the power stays on until the wheels are nearly down.
            sink = Cue("Touch down", "Dive", hold=False) if plane.altitude.climb_rate > -1.3 else None
            return Guide(
                "Let the wheels touch gently",
                target,
                height,
                speed,
                cues=[steer, sink, coach.power(speed, -0.03)],
            )
        slope = self.SLOPE * (0 < height < CIRCUIT)
        off = plane.height - height
        pitch = coach.pitch(height, 1 + height / 12, -slope * plane.speed)
        power = coach.power(speed, clamp(-slope - off / 200, -0.14, 0.05))
        is_steady = along < -300 and abs(off) < 12 and plane.frame.airspeed > speed - 3
        prompt = f"Final approach to {self.runway.name}"
        stage = "final approach" if is_steady and along > -700 else ""
        return Guide(prompt, target, height, speed, cues=[steer, pitch, power], stage=stage)

    def _roll_out(self, flight: Sortie, along: float) -> Guide | None:
        plane, runway, coach = flight.aircraft, self.runway, flight.coach
        idle = NO_POWER if plane.controls.throttle > 0.02 else None
        is_on = runway.holds(plane.position, 12)
        if is_on and plane.parked:
            return None
        if is_on or plane.speed > 9:
            ahead = runway.at(along + 150) if plane.speed > 9 else None
            steer = coach.steer(ahead) if ahead else None
            return Guide("Stop on the runway", ahead, 0, 0, cues=[steer, BRAKE, idle])
        onto = runway.at(clamp(along, 20, runway.length - 20))
        creep = Cue("More power", "more", hold=False) if plane.controls.throttle < 0.25 else None
        cues = [coach.steer(onto), None, creep if plane.speed < 5 else idle]
        return needs_starting(flight) or Guide("Taxi onto the runway, and stop there", onto, 0, 6, cues=cues)
