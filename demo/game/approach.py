"""The step that talks an aeroplane down."""

import math
from dataclasses import dataclass
from functools import partial

from .aircraft import Aircraft
from .chart import Runway
from .geometry import clamp, turn
from .steps import Guide, Sortie, needs_starting, slack

# Multiples of the stall speed.
APPROACH, TURNING = 1.3, 1.6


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

    def follow(self, flight: Sortie, dt: float) -> Guide | None:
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
        turning = partial(Guide, height=40, speed=plane.stall_speed * TURNING)
        if self.going_round:
            entry = runway.at(-800, math.copysign(380, across))
            guide = turning("Follow the arrow out, to come at the runway afresh", entry)
        else:
            target = runway.at(along + max(5 * plane.speed, abs(across) * 0.6))
            if off_course > 0.7 or abs(across) > 40 - min(along, 0) / 8:
                guide = turning(f"Follow the arrow to line up with {runway.name}", target)
            else:
                height, speed = self.path_height(along), plane.stall_speed * APPROACH
                guide = Guide(self._advice(plane, along, height, speed), target, height, speed)
        return needs_starting(flight) or guide

    def _advice(self, plane: Aircraft, along: float, height: float, speed: float) -> str:
        if plane.height < 5 and self.runway.holds(plane.position, 10):
            return "Close the throttle [less], and tap [Climb] to touch gently"
        if along > -1700 and plane.frame.airspeed > speed + 8 and plane.controls.throttle > 0.1:
            return f"Throttle back [less] to about {speed:.0f} m/s"
        if along < -1000:
            return f"{self.runway.name} is {-along / 1000:.1f} km ahead"
        if abs(plane.height - height) > slack(height):
            return (
                "High: nose down [Dive]" if plane.height > height else "Low: power [more] and nose up [Climb]"
            )
        return "On the glide path: hold it there"

    def _roll_out(self, flight: Sortie, along: float) -> Guide | None:
        plane = flight.aircraft
        if not self.runway.holds(plane.position, 12):
            onto = self.runway.at(clamp(along + 60, 20, self.runway.length - 20))
            return needs_starting(flight) or Guide("Taxi onto the runway, and stop there", onto, 0, 8)
        if plane.parked:
            return None
        return Guide("Close the throttle [less] and hold [brake] to stop", self.runway.at(along + 150), 0, 0)
