"""Warnings before things go wrong, and reasons after.

A warning takes the place of the prompt and its cues, so it says all that the player must do.
"""

import math

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.kit.paint import clamp

from . import chimes
from .aircraft import LIVE, Aircraft
from .coach import turn_radius
from .foresight import Hit, Path, first_hit, flight_path
from .gates import Prop
from .steps import Guide
from .world import World

# Faster than this, a touch-down is at best hard, m/s.
HARD_SINK = 3.6
# Seconds to look ahead, and to allow for reading a warning and rolling into a turn.
LOOK_SECONDS, REACTION = 4.5, 3.0
# Seconds to look ahead while the way to the guide's target is clear, and the cues are already leading there.
LAST_SECONDS = 2.0
# A player who has not answered a cue for this many seconds is not following them, and is warned in full time.
HEEDING = 1.0
# A helicopter's seconds from a warning until it slows, and the m/s² of braking and m/s of climb that it always has.
ROTOR_REACTION, ROTOR_BRAKING, ROTOR_CLIMB = 2.0, 5.0, 2.5
EDGE_SECONDS = 6.0
# Seconds: between looks, between beeps, and for which a warning stays up, so that it can be read.
GLANCE, REPEAT, LINGER = 0.1, 1.4, 0.3


class Lookout:
    def __init__(self, world: World, aircraft: Aircraft) -> None:
        self._world, self._plane = world, aircraft
        self.look_afresh()

    def look_afresh(self) -> None:
        self._warning, self._since_glance, self._climb = "", 0.0, 0.0
        self._unheeded = 0.0
        self._since_beep = self._since_danger = self.since_stall = math.inf
        self.bank = 0.0
        """As it last was in the air."""

    def watch(self, dt: float, guide: Guide) -> str:
        """The most urgent warning, or an empty string."""
        plane = self._plane
        self._since_glance += dt
        self._since_beep += dt
        self._since_danger += dt
        self._unheeded = self._unheeded + dt if self._is_ignoring(guide) else 0.0
        if not plane.grounded:
            self.bank = plane.frame.bank
            self.since_stall = 0.0 if plane.wing and plane.wing.stalled else self.since_stall + dt
        if self._since_glance >= GLANCE - dt / 2:
            self._since_glance = 0.0
            if warning := self._glance(guide):
                self._warning, self._since_danger = warning, 0.0
            elif self._since_danger > LINGER:
                self._warning = ""
        if self._warning and self._since_beep >= REPEAT:
            self._since_beep = 0.0
            chimes.chime(self._world.sim, chimes.WARNING)
        return self._warning

    def _is_ignoring(self, guide: Guide) -> bool:
        """Whether a cue to turn or to climb goes unanswered."""
        plane, controls = self._plane, self._plane.controls
        turn, climb = plane.body.angular_velocity + controls.roll + controls.yaw, plane.altitude.climb_rate
        answers = {
            "right": turn,
            "left": -turn,
            "Climb": climb + controls.pitch,
            "more": climb + controls.collective,
        }
        return any(cue and answers.get(cue.action, 1) < 0.03 for cue in guide.cues[:2])

    def _glance(self, guide: Guide) -> str:
        plane, chart = self._plane, self._world.chart
        climb, clearance = plane.altitude.climb_rate, plane.clearance
        has_power = plane.any_engine(air.EngineState.RUNNING)
        can_add = bool(plane.wing) and has_power and plane.controls.throttle < 0.98
        power = ", full power [more]" * can_add
        rise = "rise [more]" if plane.rotor else "climb [Climb]" + power
        if not plane.grounded and not plane.any_engine(*LIVE) and plane.has_fuel:
            return "ENGINE STOPPED: Press [engine] to start it"
        if plane.wing and clearance > 2:
            if plane.wing.stalled:
                return "STALL: nose down [Dive]" + power
            margin = 1.19 if can_add and plane.controls.throttle < 0.9 and clearance > 5 else 1.06
            if plane.wing.airspeed < plane.stall_speed * margin / math.sqrt(math.cos(plane.wing.bank)):
                return "NEAR THE STALL: " + ("more power [more]" if can_add else "let go of the stick")
        # A turn that the cues were asking for goes on, unless it is what leads to the danger.
        steer = guide.cues[0] if guide.cues else None
        turning = f", {steer.words.lower()} [{steer.action}]" if steer and steer.hold else ""
        if escape := self._escape(guide, rise, turning):
            return f"OBSTACLE AHEAD: {escape}"
        # With no engine, a rotor has the spin to cushion only the last few metres.
        is_autorotating = plane.rotor and not has_power
        is_levelling, self._climb = climb > self._climb + 0.05, climb
        seconds = 2.0 if is_autorotating else 1.2 if is_levelling else 3.0
        if climb < -HARD_SINK and clearance < -climb * seconds:
            return f"SINK RATE: {rise}{turning}"
        if not chart.bounds.contains_vect(plane.position + plane.body.velocity * EDGE_SECONDS):
            return f"EDGE OF THE MAP: {self._turn_to(guide.target or chart.bounds.center())}"
        if climb < -0.3 and plane.height < -climb * 3 and not plane.has_floats:
            splash = plane.position + plane.body.velocity * (plane.height / -climb)
            if chart.is_water(splash) and not self._world.sim.floor_at(splash, plane.height + 0.5):
                return f"WATER BELOW: {rise}"
        return ""

    def _turn_to(self, target: Vec2d) -> str:
        return "turn right [right]" if self._plane.off_course(target) > 0 else "turn left [left]"

    def _escape(self, guide: Guide, rise: str, turning: str) -> str:
        """The way round whatever is in the flight path, or an empty string if nothing is."""
        plane = self._plane
        if plane.speed < 6:
            return ""
        if plane.rotor and not plane.grounded:
            return self._rotor_escape()
        seconds = LOOK_SECONDS
        if plane.wing and not plane.grounded:
            seconds = (
                REACTION + turn_radius(plane, plane.speed) / plane.speed
            )  # Time to turn away from a cliff.
        if guide.speed == 0:
            seconds = min(seconds, plane.speed / 7)  # It is braking.
        turn_rate = plane.body.angular_velocity if plane.wing else 0.0
        if not (hit := self._look(seconds, turn_rate, plane.altitude.climb_rate)):
            return ""
        if plane.grounded:
            return "brake [brake]"
        is_close = hit.share * seconds < (LOOK_SECONDS if self._unheeded > HEEDING else LAST_SECONDS)
        if span := esper.try_component(hit.entity or 0, air.Altitude):
            # A bridge or wires. The prompt has said which side to pass, and a warning must agree.
            is_under = (plane.height if guide.height is None else guide.height) < span.height
            return ("go under it [Dive]" if is_under else rise) + turning if is_close else ""
        if post := esper.try_components(hit.entity or 0, Prop, air.RigidBody):
            is_on_the_right = plane.off_course(post[1].body.position) > 0
            return ("turn left [left]" if is_on_the_right else "turn right [right]") * is_close
        if guide.target and guide.height is not None:
            way = guide.target - plane.position
            way *= min(1.0, plane.speed * seconds / max(abs(way), 1))
            guided = Path(
                [plane.position, plane.position + way], clamp(guide.height - plane.height, -15, abs(way) / 25)
            )
            on_the_way = first_hit(self._world, plane, guided)
            if not on_the_way or esper.try_component(on_the_way.entity or 0, Prop) is not None:
                if not is_close:
                    return ""
                if abs(plane.off_course(guide.target)) > 0.1:
                    return self._turn_to(guide.target) + ("" if hit.entity else f", {rise}")
        swerve = plane.wing and plane.clearance > 10 and self._swerve(seconds)
        if swerve:
            return f"{swerve}, {rise}"
        # Climbing is enough. In a valley, dropping the turn as well would only lead to the next wall.
        return rise + turning if hit.entity is None else rise

    def _rotor_escape(self) -> str:
        """It warns while a late pilot can still stop short or climb over, whatever the cues have been saying."""
        plane = self._plane
        is_pushing, climb = plane.controls.pitch < -0.5, plane.altitude.climb_rate
        late = ROTOR_REACTION if is_pushing else 0.3
        seconds = late + plane.speed / (2 * ROTOR_BRAKING)
        if not (hit := self._look(seconds, 0.0, climb)):
            return ""
        then, end = (plane.position + plane.body.velocity * each for each in (late, seconds))
        can_climb_later = hit.share * seconds > late + LAST_SECONDS and not first_hit(
            self._world, plane, Path([then, end], ROTOR_CLIMB * (seconds - late - 1) + min(climb, 0) * late)
        )
        return "" if can_climb_later else "stop [back], rise [more]"

    def _swerve(self, seconds: float) -> str:
        """The way to turn, if climbing straight ahead is not enough. Once it has chosen a way, it keeps to it."""
        plane = self._plane
        climb = max(plane.altitude.climb_rate, plane.speed / 20)
        rate = 0.8 * plane.speed / turn_radius(plane, plane.speed)
        room = {}
        for words, side in ("", 0), ("turn left [left]", -1), ("turn right [right]", 1):
            hit = self._look(seconds, rate * side, climb)
            room[words] = (hit.share if hit else 2.0) + 0.2 * bool(words and words in self._warning)
        return "" if room[""] == 2 else max(room, key=room.__getitem__)

    def _look(self, seconds: float, turn_rate: float, climb_rate: float) -> Hit | None:
        return first_hit(self._world, self._plane, flight_path(self._plane, seconds, turn_rate, climb_rate))
