"""Turns a wanted course, height and speed into cues: which key to tap or hold, one for each control.

A player acts late and an aircraft answers later still, so a cue ends while the aircraft is still on its way.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.kit.paint import clamp

from .aircraft import Aircraft

# Seconds from a cue's end until the aircraft has stopped turning or climbing.
LEAD = 1.1
GRAVITY, AIR_DENSITY = 9.81, 1.225
# The share of an engine's power that a propeller turns into thrust, at the speeds that missions ask for.
PROPELLER = 0.72
# Below this height a steep bank would put a wing tip into the ground, m.
TIP_ROOM = 7.0
# Below this height a helicopter is eased down with taps, m.
GENTLE_HEIGHT = 4.5
TAP, HOLD = 1, 2


class Cue(NamedTuple):
    """One thing to do with one key."""

    words: str
    action: str
    """`Climb` and `Dive` stand for whichever keys do that under the player's settings."""
    hold: bool = True

    def __str__(self) -> str:
        return f"{self.words}: {'hold' if self.hold else 'tap'} [{self.action}]"


FULL_POWER, NO_POWER = Cue("Full power", "more"), Cue("Close the throttle", "less")
BRAKE = Cue("Brake", "brake")


class Coach:
    """Each method gives the cue for one control, or None while that control is best left alone."""

    def __init__(self, plane: Aircraft) -> None:
        self._plane = plane
        self._levels: dict[str, int] = defaultdict(int)
        self._is_slow = False

    def fly(self, target: Vec2d, height: float, speed: float, near: float = 4.0) -> list[Cue | None]:
        """For a wing in the air, which may be `near` metres off its height."""
        slope = clamp((height - self._plane.height) / (6 * speed), -0.08, 0.1)
        return [self.steer(target), self.pitch(height, near), self.power(speed, slope)]

    def steer(self, target: Vec2d, near: float = 0.07) -> Cue | None:
        """Towards a place, until it is `near` radians off the course."""
        plane = self._plane
        off = plane.off_course(target)
        # Most of a steep turn's rate is gone as soon as the wings begin to level.
        lead = LEAD * (0.4 + 0.6 * math.cos(plane.frame.bank))
        level = self._level("steer", off, plane.body.angular_velocity * lead, near, near + 0.13)
        side = "right" if level > 0 else "left"
        return Cue(f"Turn {side}", side, abs(level) == HOLD and self._may_turn_hard()) if level else None

    def _may_turn_hard(self) -> bool:
        """A steep bank needs room for the wing tip, and speed to spare: the more so with an engine out."""
        plane = self._plane
        if plane.rotor or plane.grounded:
            return bool(plane.rotor) or plane.speed < 10
        is_weak = any(engine.state is not air.EngineState.RUNNING for engine in plane.engines)
        needed = (1.36 if is_weak else 1.28) + 0.07 * self._is_slow
        self._is_slow = plane.frame.airspeed < plane.stall_speed * needed
        return plane.clearance > TIP_ROOM and not self._is_slow

    def pitch(self, height: float, near: float, climb: float = 0.0) -> Cue | None:
        """To a height, which itself moves at `climb` m/s."""
        plane = self._plane
        coming = (plane.altitude.climb_rate - climb) * (LEAD if plane.rotor else LEAD + 0.4)
        is_fast_enough = plane.frame.airspeed > plane.stall_speed * (
            1.1 if self._levels["pitch"] > 0 else 1.17
        )
        if height > plane.height and plane.wing and not is_fast_enough:
            height = plane.height
        level = self._level("pitch", height - plane.height, coming, near, near + plane.speed / 16)
        if level > 0 and plane.rotor:
            return Cue("Rise", "more", level == HOLD)
        if level < 0 and plane.rotor:
            return Cue("Sink", "less", level == -HOLD)
        if level > 0:
            # A hard pull in a steep turn, with little power, stalls the wing at any speed.
            may_pull = abs(plane.frame.bank) < 0.5 or plane.controls.throttle > 0.6
            return Cue("Climb", "Climb", level == HOLD and may_pull)
        if level < 0 and plane.wing:
            steepest = plane.speed * plane.wing.airframe.max_slope
            # Near the ground, and the more so at speed, the key is held only until the aircraft is on its way down.
            has_room = -plane.altitude.climb_rate < 0.6 + plane.clearance * 2 / max(steepest, 8)
            return Cue("Descend", "Dive", level == -HOLD and has_room)
        return None

    def climb(self, rate: float) -> Cue | None:
        """A wing's stick, for a rate of climb."""
        return self.pitch(self._plane.height + 2.2 * rate, 1 + self._plane.clearance / 16)

    def power(self, speed: float, slope: float = 0.0) -> Cue | None:
        """A wing's throttle, for an airspeed on a path that rises by `slope`."""
        plane = self._plane
        if not plane.any_engine(air.EngineState.RUNNING):
            return None
        throttle, wanted = plane.controls.throttle, _throttle_for(plane, speed, slope)
        level = self._level("power", clamp(wanted, 0, 1) - throttle, 0.0, 0.2, 0.5)
        if wanted > 1.1 and throttle < 0.98:
            return FULL_POWER
        if wanted < -0.1 and throttle > 0.02:
            return NO_POWER
        words, action = ("More power", "more") if level > 0 else ("Less power", "less")
        return Cue(words, action, abs(level) == HOLD) if level else None

    def rudder(self) -> Cue | None:
        """With the left engine out, power makes it skid, and a skid costs more than one engine has to give."""
        is_needed = self._plane.controls.throttle > (0.45 if self._levels["rudder"] else 0.65)
        self._levels["rudder"] = is_needed and not self._plane.grounded
        return Cue("Right rudder", "slide_right") if self._levels["rudder"] else None

    def approach(self, target: Vec2d, near: float) -> Cue | None:
        """A helicopter's forward speed, to stop `near` metres from a place."""
        plane = self._plane
        ahead = (target - plane.position).dot(plane.body.rotation_vector)
        if abs(plane.off_course(target)) > 0.5:
            ahead = 0.0  # Turn first.
        level = self._level("approach", ahead, stopping_distance(plane), near, 45)
        return Cue("Fly forward", "forward", level == HOLD) if level > 0 else None

    def creep(self, target: Vec2d, velocity: Vec2d, near: float) -> tuple[Cue | None, Cue | None]:
        """A helicopter's small moves, sideways and along its nose, to stay over a place that moves at `velocity`."""
        plane = self._plane
        error = (target - plane.position).rotated(-plane.body.angle)
        coming = (plane.body.velocity - velocity).rotated(-plane.body.angle) * (LEAD + 0.4)
        across = self._level("slide", error.y, coming.y, near, 7)
        along = self._level("creep", error.x, coming.x, near, 7)
        side, way = "right" if across > 0 else "left", "forward" if along > 0 else "back"
        return (
            Cue(f"Slide {side}", f"slide_{side}", abs(across) == HOLD) if across else None,
            Cue(f"Edge {way}", way, abs(along) == HOLD) if along else None,
        )

    def settle(self, above: float) -> Cue | None:
        """A helicopter's last descent, from so many metres. Holding the key all the way down lands it firmly."""
        return None if self._plane.grounded else Cue("Sink", "less", hold=above > GENTLE_HEIGHT)

    def _level(self, control: str, error: float, coming: float, tap: float, hold: float) -> int:
        """0, TAP or HOLD, with the sign of the error, of which `coming` is already being made good.

        A cue never points away from the goal, and starts later than it stops, so that it does not flicker.
        """
        sign = int(math.copysign(1, error))
        left, before = (error - coming) * sign, self._levels[control] * sign
        level = TAP if left > (tap / 3 if before > 0 else tap) and abs(error) > tap / 3 else 0
        if level and left > (hold / 2 if before == HOLD else hold):
            level = HOLD
        self._levels[control] = level * sign
        return level * sign


def turn_radius(plane: Aircraft, speed: float) -> float:
    """Of its tightest level turn at a speed, m."""
    return speed**2 / (GRAVITY * math.tan(plane.frame.airframe.max_bank))


def stopping_distance(plane: Aircraft) -> float:
    """How far a helicopter goes once its pilot has been told to let go, m."""
    return plane.speed * 2.2 + plane.speed**2 / 13


def _throttle_for(plane: Aircraft, speed: float, slope: float) -> float:
    """What overcomes the drag, climbs the slope and closes on the speed in a few seconds. It may be out of range."""
    assert plane.wing
    frame, now = plane.wing.airframe, max(plane.wing.airspeed, plane.stall_speed)
    pressure = AIR_DENSITY / 2 * now**2 * frame.wing_area
    lift = frame.mass * GRAVITY / math.cos(min(abs(plane.wing.bank), 0.9))
    drag = pressure * frame.parasite_drag + frame.induced_drag * lift**2 / pressure
    each = min(frame.static_thrust, PROPELLER * (frame.power or math.inf) / now)
    thrust = each * sum(engine.state is air.EngineState.RUNNING for engine in plane.engines)
    return (drag + frame.mass * (GRAVITY * slope + (speed - plane.wing.airspeed) / 8)) / thrust
