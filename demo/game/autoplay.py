"""Plays the game: hands each step's guidance to the library's autopilot, which writes `Controls`."""

from pymunk import Vec2d

from ecs_aircraft.kit.paint import clamp

from .aircraft import LIVE
from .approach import Land
from .flight import Flight
from .steps import Roam, TakeOff, Transfer

# The autopilot trails a falling height by about this many seconds.
LAG = 2.8
TOUR_HEIGHT, TOUR_RADIUS = 110.0, 450.0


class Autoplay:
    def __init__(self, flight: Flight) -> None:
        self._flight = flight

    def __call__(self, dt: float) -> None:
        flight = self._flight
        plane, guide, step = flight.aircraft, flight.guide, flight.steps[flight.step]
        if plane.any_engine(*LIVE) == isinstance(step, Transfer):
            flight.switch_engines()
        target, height, speed = guide.target, guide.height, guide.speed
        if isinstance(step, Transfer):
            height = 0.0
        elif isinstance(step, Land) and step.is_final:
            height = step.path_height(step.runway.locate(plane.position).x + LAG * plane.speed)
        elif isinstance(step, Roam) and step.flown:
            target, height, speed = self._tour(), TOUR_HEIGHT, 45.0
        elif isinstance(step, TakeOff | Roam):
            height = plane.height + 30 if plane.spun_up else 0.0
            speed = plane.stall_speed * 1.5
        elif plane.rotor and height is not None and height <= flight.world.chart.floor(plane.position):
            height = max(height - 2, 0.0)  # Aiming under a roof is what puts the skids on it.
        if plane.wing and target and plane.clearance > 8:
            # The courses need steeper turns than the autopilot's, so it is left only the height and the speed.
            most = clamp((plane.frame.airspeed / plane.stall_speed - 1) * 1.8, 0.3, 1)
            plane.controls.roll = clamp(3 * plane.off_course(target), -most, most)
            target = None
        plane.controls.brake = float(plane.grounded and speed == 0)
        plane.fly_itself(height, speed, target)

    def _tour(self) -> Vec2d:
        centre = self._flight.world.chart.bounds.center()
        return centre + Vec2d(TOUR_RADIUS, 0).rotated((self._flight.aircraft.position - centre).angle - 0.7)
