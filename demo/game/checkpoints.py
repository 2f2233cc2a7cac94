"""The step that leads through a course of gates."""

import math
from dataclasses import dataclass, replace

from pymunk import Vec2d

from . import chimes
from .aircraft import Aircraft
from .coach import LEAD, turn_radius
from .foresight import way_round
from .gates import Gate
from .steps import Guide, Sortie, TakeOff, needs_starting, safe_height

# A gate that is passed within so many seconds of flight is done with, since going back would take a minute.
NEAR_MISS = 5.0
# The least height that the cues lead to over the ground between gates, which clears the trees, m.
LOWEST = 13.0


@dataclass
class Checkpoints:
    gates: list[Gate]
    speed: float
    advice: tuple[str, ...] = ()
    """A prompt for each gate. With none, the gates are counted off."""
    stages: tuple[int, ...] = ()
    """A player may try again from after so many gates."""
    passed: int = 0
    flown: int = 0
    """How many of those were passed without a fault."""
    is_closing: bool = False
    is_turning: bool = False

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane = flight.aircraft
        if self._has_passed(plane):
            fault = _fault(self.gates[self.passed], plane)
            self.passed += 1
            flight.split(f"Gate {self.passed}", fault)
            if not fault:
                self.flown += 1
                chimes.chime(flight.world.sim, chimes.PROGRESS)
        if self.passed == len(self.gates):
            return None
        if plane.grounded and (taking_off := TakeOff().follow(flight, dt)):
            return replace(taking_off, height=plane.height + 30, speed=self.speed)
        gate = self.gates[self.passed]
        height = max(gate.ground + gate.aim, safe_height(flight, gate.centre, LOWEST))
        near = min(4.0, (gate.high - gate.aim) / 2, (gate.aim - gate.low) / 2)
        target = way_round(flight.world.chart, plane, self._target(plane))
        cues = flight.coach.fly(target, height, self.speed, near)
        prompt = (
            self.advice[self.passed]
            if self.advice
            else f"Gate {self.passed + 1} of {len(self.gates)}: {gate.rule}"
        )
        stage = f"gate {self.passed}" if self.passed in self.stages else ""
        return needs_starting(flight) or Guide(prompt, target, height, self.speed, cues=cues, stage=stage)

    def _target(self, plane: Aircraft) -> Vec2d:
        """The gate; or the one after, once it is time to turn and the aircraft will pass this one regardless."""
        gate, *later = self.gates[self.passed : self.passed + 2]
        if not later:
            return gate.centre
        way, onward = gate.centre - plane.position, later[0].centre
        bend, radius = abs(way.get_angle_between(onward - gate.centre)), turn_radius(plane, plane.speed)
        # The turn cuts the corner, by no more than a quarter of the gate's radius.
        turn_in = min(radius * math.tan(min(bend, 3) / 2), math.sqrt(2 * radius * gate.radius / 4))
        off_centre = abs(way) * math.sin(plane.off_course(gate.centre))
        will_pass = self.is_closing and abs(off_centre) < gate.radius * (0.8 if self.is_turning else 0.5)
        self.is_turning = will_pass and (self.is_turning or abs(way) < turn_in + plane.speed * LEAD * 0.8)
        return onward if self.is_turning else gate.centre

    def _has_passed(self, plane: Aircraft) -> bool:
        """A gate is judged where the aircraft comes nearest to it, and a ring as soon as it is entered."""
        gate, was_closing = self.gates[self.passed], self.is_closing
        distance = abs(gate.centre - plane.position)
        self.is_closing = abs(plane.off_course(gate.centre)) < math.pi / 2
        is_abeam = was_closing and not self.is_closing and distance < NEAR_MISS * plane.speed
        has_passed = not plane.grounded and (is_abeam or (not gate.ends and not _fault(gate, plane)))
        self.is_closing &= not has_passed
        return has_passed


def _fault(gate: Gate, plane: Aircraft) -> str:
    height = round(plane.height - gate.ground)  # As the dial rounds it.
    if abs(gate.centre - plane.position) > gate.radius:
        return "Missed"
    return "Too high" if height > gate.high else "Too low" if height < gate.low else ""
