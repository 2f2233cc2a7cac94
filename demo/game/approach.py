"""The step that talks an aeroplane down. The library's flight director says what to fly, and this names the keys."""

from dataclasses import dataclass

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.kit.paint import clamp

from .chart import Runway
from .coach import BRAKE, FULL_POWER, NO_POWER, Cue
from .steps import Guide, Sortie, needs_starting

# The arrow points at where the advice leads in so many seconds.
LOOK_AHEAD = 4.5
# Metres above the runway from which the prompt is about touching down.
FLARE = 3.0
LOWER_GEAR = Cue("Lower the gear", "landing_gear", hold=False)


@dataclass
class Land:
    """To a full stop on a runway."""

    runway: Runway
    """In the direction of the approach, which may change with the wind or with where the player goes."""
    slope: float = 0.06

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
        plane, pilot = flight.aircraft, flight.aircraft.autopilot
        pilot.destination, pilot.flight_director = self.runway.entity, True
        if plane.grounded:
            self._face(plane.body.rotation_vector)
            return self._roll_out(flight)
        if not (pilot.trip and pilot.trip.advice):  # It decides five times a second.
            return flight.guide
        if pilot.trip.landing_time:
            strip = esper.component_for_entity(pilot.trip.destination, air.Runway)
            self._face((Vec2d(*strip.end) - strip.start) * (-1 if pilot.trip.reverse else 1))
            self.slope = pilot.trip.slope
        return needs_starting(flight) or self._in_the_air(flight, pilot.trip.advice)

    def _face(self, way: Vec2d) -> None:
        if way.dot(self.runway.end - self.runway.start) < 0:
            self.runway = self.runway.reversed()

    def _in_the_air(self, flight: Sortie, advice: air.Advice) -> Guide:
        plane, coach, phase = flight.aircraft, flight.coach, flight.aircraft.autopilot.phase
        target = plane.position + Vec2d.from_polar(LOOK_AHEAD * plane.speed, advice.course)
        height = max(plane.height + LOOK_AHEAD * advice.climb_rate, 0)
        steer, climb = coach.steer(target, 0.05), coach.climb(advice.climb_rate)
        power = coach.power(advice.speed, advice.climb_rate / advice.speed)
        prompt, stage = f"Follow the arrow to line up with {self.runway.name}", ""
        if phase in (air.Phase.GO_AROUND, air.Phase.CLIMB):
            prompt = "Too low to turn: full power, and climb straight ahead"
            power = FULL_POWER if plane.controls.throttle < 0.98 else None
        elif phase is air.Phase.FINAL:
            along = self.runway.locate(plane.position).x
            is_flaring = plane.clearance < FLARE and along > -10
            prompt = "Let the wheels touch gently" if is_flaring else f"Final approach to {self.runway.name}"
            is_steady = abs(advice.climb_rate) < 4 and abs(plane.frame.airspeed - advice.speed) < 8
            stage = "final approach" * (is_steady and -700 < along < -300)
        if not plane.controls.gear and not plane.autopilot.enabled:
            power = LOWER_GEAR
        return Guide(prompt, target, height, advice.speed, cues=[steer, climb, power], stage=stage)

    def _roll_out(self, flight: Sortie) -> Guide | None:
        plane, runway, coach = flight.aircraft, self.runway, flight.coach
        along = runway.locate(plane.position).x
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
