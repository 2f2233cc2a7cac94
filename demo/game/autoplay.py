"""Plays the game, by turning each step into orders for the library's autopilot."""

import math

from pymunk import Vec2d

from .aircraft import LIVE
from .approach import Land
from .checkpoints import Checkpoints
from .flight import Flight
from .soaring import Soar
from .steps import LandOnPad, Roam, Step, TakeOff, Transfer

# Metres. Free flight circles the middle of the map.
TOUR_HEIGHT, TOUR_RADIUS = 110.0, 700.0


class Autoplay:
    def __init__(self, flight: Flight) -> None:
        self._flight = flight
        self._step: Step | None = None

    def __call__(self, dt: float) -> None:
        flight = self._flight
        plane, guide, step = flight.aircraft, flight.guide, flight.steps[flight.step]
        if plane.engines and plane.any_engine(*LIVE) == isinstance(step, Transfer):
            flight.switch_engines()
        if isinstance(step, Land):
            plane.autopilot.enabled = True  # The step has given it the runway as its destination.
        elif isinstance(step, Soar):
            # By heading, since the autopilot would make a wide loop for a `target` that is close beside it.
            plane.fly_itself(None, guide.speed, None)
            plane.autopilot.heading = plane.body.angle + flight.off_course
        elif step is not self._step and plane.spun_up:
            self._step = step
            self._give_orders(step)

    def _give_orders(self, step: Step) -> None:
        plane, chart = self._flight.aircraft, self._flight.world.chart
        pilot, speed = plane.autopilot, plane.stall_speed * 1.7 or 45.0
        match step:
            case TakeOff(runway=runway):
                plane.fly_itself(
                    plane.height + 30, speed if runway else 0.0, runway.at(5000) if runway else None
                )
            case Checkpoints(gates=gates):
                plane.fly_itself(None, step.speed, None)
                pilot.route = [(*gate.centre, gate.ground + gate.aim) for gate in gates[step.passed :]]
                pilot.arrival_radius = min(gate.radius for gate in gates)
            case LandOnPad(pad=pad):
                plane.fly_itself(0.0, speed, pad.centre)
                pilot.clearance = step.HOVER
            case Roam() if not plane.engines:
                plane.fly_itself(None, speed, plane.position + Vec2d.from_polar(450, plane.body.angle))
            case Roam():
                plane.fly_itself(None, speed, None)
                ahead = plane.position + Vec2d.from_polar(900 * bool(plane.wing), plane.body.angle)
                corners = (
                    chart.bounds.center() + Vec2d.from_polar(TOUR_RADIUS, k * math.tau / 8) for k in range(8)
                )
                pilot.route = [(*at, TOUR_HEIGHT) for at in (ahead, *corners)]
                pilot.loop, pilot.clearance = True, 40
