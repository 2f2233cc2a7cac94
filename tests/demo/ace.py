"""A good pilot, who flies faster than the cues say, and cuts corners. It works only the controls."""

from dataclasses import replace

from ecs_aircraft_demo.game.approach import Land
from ecs_aircraft_demo.game.autoplay import Autoplay
from ecs_aircraft_demo.game.checkpoints import Checkpoints
from ecs_aircraft_demo.game.soaring import Soar
from ecs_aircraft_demo.game.steps import LandOnPad, safe_height

from ecs_aircraft.kit.paint import clamp

# Through the gates, m/s.
SPEEDS = {"circuit": 62, "race": 70, "delivery": 46, "valley": 100, "air-show": 56}


class Ace(Autoplay):
    def __init__(self, flight):
        super().__init__(flight)
        self.flight, self.gate = flight, None

    def __call__(self, dt):
        flight, plane = self.flight, self.flight.aircraft
        step, guide = flight.steps[flight.step], flight.guide
        if isinstance(step, Soar):
            flight.guide = self._final_glide(step.gates[step.passed], guide)
        elif isinstance(step, Checkpoints):
            flight.guide = replace(self._cut_corner(step, guide), speed=SPEEDS[flight.mission.key])
        elif isinstance(step, Land) and not plane.grounded:
            self._hurry_in(step.runway)
            return
        elif isinstance(step, Land):
            plane.let_go()
            return
        super().__call__(dt)
        if isinstance(step, Checkpoints) and guide.target and plane.clearance > 8:
            plane.fly_itself(flight.guide.height, flight.guide.speed, None)
            self._bank_steeply(flight.guide.target)
        if isinstance(step, LandOnPad) and guide.target:
            self._dash_to(step.pad, guide.height)

    def _hurry_in(self, runway):
        """Fast, straight to a short final, and down to a quick flare."""
        plane, controls = self.flight.aircraft, self.flight.aircraft.controls
        along, across = runway.locate(plane.position)
        target = runway.at(-300 if abs(across) > 120 else along + 130)
        height = 0.06 * min(-along, 700)
        if along < -450:
            height = max(height, safe_height(self.flight, target, 12))
        climb = clamp(0.3 * (height - plane.height) - 2.4 * (along > -700), -0.9 - plane.height / 3, 2)
        is_far = along < (-250 if runway.paved else -400)
        plane.autopilot.enabled, controls.brake = False, 0.0
        controls.throttle = clamp(
            (plane.stall_speed * (1.9 if is_far else 1.3) - plane.frame.airspeed) / 3, 0, 1
        )
        controls.pitch = clamp(0.1 * climb + 0.15 * (climb - plane.altitude.climb_rate))
        controls.yaw = controls.throttle * bool(self.flight.failed_engine)
        self._bank_steeply(target)

    def _bank_steeply(self, target):
        """Steeper than the autopilot would."""
        plane = self.flight.aircraft
        most = clamp((plane.frame.airspeed / plane.stall_speed - 1) * 1.8, 0.3, 1)
        most *= clamp(1 + (plane.altitude.climb_rate + plane.clearance / 10) / 4, 0.4, 1)
        plane.controls.roll = clamp(3 * plane.off_course(target), -most, most)

    def _final_glide(self, gate, guide):
        """It leaves each climb as soon as the next ring is in reach, and turns spare height into speed."""
        plane = self.flight.aircraft
        to_go = max(abs(gate.centre - plane.position) - gate.radius, 0)
        spare = plane.height - gate.ground - (gate.low or 70) - to_go / 28 * bool(gate.low)
        if spare < -10 * (self.gate is gate) and gate.low:
            return guide
        self.gate = gate
        return replace(guide, target=gate.centre, speed=28 + clamp(spare / 3, 0, 12))

    def _cut_corner(self, course, guide):
        """A ring counts at its inside edge and at its lowest height, as well as in its middle."""
        plane, gate = self.flight.aircraft, course.gates[course.passed]
        if self.flight.mission.gates or plane.grounded:
            return guide
        if self.flight.mission.key == "circuit" and course.passed < 3:
            return guide  # These three make a hairpin, which needs all of its width.
        later = [each.centre for each in course.gates[course.passed + 1 :]]
        if not later and not self.flight.mission.lands:
            return guide
        onward = later[0] if later else self.flight.steps[-1].runway.at(-350)
        inside = (plane.position - gate.centre).normalized() + (onward - gate.centre).normalized()
        target = gate.centre + inside.normalized() * gate.radius * 0.55 * min(abs(inside) * 2, 1)
        height = max(
            gate.ground + gate.low + 5, safe_height(self.flight, target, 20 + 5 * self.flight.mission.gust)
        )
        return replace(guide, target=target, height=height)

    def _dash_to(self, pad, height):
        """Flat out, a late stop, and a quick descent that is checked in the last metre."""
        plane, controls = self.flight.aircraft, self.flight.aircraft.controls
        frame, way = plane.rotor.airframe, (pad.centre - plane.position).rotated(-plane.body.angle)
        wanted = way.normalized() * min((7 * abs(way)) ** 0.5, abs(way) * 0.45)
        wanted += (wanted - plane.body.velocity.rotated(-plane.body.angle)) * 1.5
        plane.autopilot.enabled = False
        controls.pitch = clamp(-wanted.x / (45 if wanted.x > 0 else frame.side_speed))
        controls.roll = clamp(wanted.y / frame.side_speed) * (abs(way) < 30)
        controls.yaw = clamp(2.5 * way.angle) * (abs(way) > 30)
        if abs(way) < pad.radius * 0.8:
            controls.collective = -clamp((0.6 + 0.5 * (plane.height - pad.height)) / frame.sink_rate)
        else:
            controls.collective = clamp((height - 5 - plane.height) / 6)
