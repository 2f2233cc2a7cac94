"""Plays a shift. The library's autopilot does the flying: this says where to, and works the winch key."""

from ..game.aircraft import LIVE
from .advice import CLEARANCE, is_in_ring
from .helicopter import TOP_SPEED
from .hover import hold_over
from .rules import Shift


class ShiftAutoplay:
    def __init__(self, shift: Shift) -> None:
        self._shift = shift
        shift.winch.is_assisted = True

    def __call__(self, dt: float) -> None:
        flight, site, course = self._shift.flight, self._shift.duty.goal, self._shift.arrow.course
        plane, pilot = flight.aircraft, flight.aircraft.autopilot
        if not plane.any_engine(*LIVE):
            flight.switch_engines()
        plane.controls.brake = float(any(cue and cue.action == "brake" for cue in flight.guide.cues))
        hold_over(plane, site if plane.spun_up else None)
        if not site:
            return
        pilot.speed, pilot.clearance = TOP_SPEED, CLEARANCE
        if site.is_base:
            pilot.height = 0.0
        elif course and is_in_ring(plane, site):
            # Down to where the rope will reach, which may be close beside a cliff.
            pilot.height, pilot.clearance = course.height, None
        else:
            pilot.height = site.height + CLEARANCE
