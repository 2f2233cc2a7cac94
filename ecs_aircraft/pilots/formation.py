"""Flies wingmen: each matches its slot's own velocity and turn, and only then corrects its error."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Floats, Ints, Vectors, clamp, dot, some, spread
from ..components import Altitude, Autopilot, Tether
from ..components.airframes import GRAVITY
from ..core.tables import Table
from ..flight.motion import smoothing_factor
from .hulls import hull_radii
from .steering import Steering, SteeringSystem

if TYPE_CHECKING:
    from ..simulation import Simulation

WATCH_LAG = 0.2
"""A leader's acceleration is judged over this many seconds."""
UNDER_WAY = 8.0
"""One that can hover simply stays over the slot of a leader that is slower than this, m/s."""
ALONG_GAIN, ACROSS_GAIN = 0.4, 0.7
"""m/s of closing speed for each metre from the slot. The second is divided by how sluggishly it turns."""
BRAKING, TURN_SHARE = 1.2, 0.3
"""What it plans to stop closing with: m/s² along its track, and a share of its tightest turn across it."""
SPEED_LEAD = 2.0
"""It asks for the speed that it will need in so many seconds, since engines and drag act slowly."""
SPEED_BOOST = 2.0
"""And adds so many times the speed that it lacks."""
HEIGHT_LEAD = 2.8
"""And for the height that its leader will have in so many, which makes it climb at the same rate."""
TRADE_GAIN, TRADE_SHARE = 1.0, 0.15
"""It trades height for speed by at most this share of its slot's distance."""
TRAIL_TURN, TRAIL_SPEED = 0.75, 0.1
"""It drops into trail when the turn takes this share of its tightest, or its slot goes faster or slower than it can
by this share of its leader's speed."""
INTO_TRAIL, OUT_OF_TRAIL = 2.0, 8.0
"""The seconds that each takes."""
TRAIL_SPACING = 2.5
"""Between aircraft in trail, in lengths."""
IN_SLOT, LEVELS = 0.6, 4
"""Further from its slot than this share of the slot's distance, it steps up to one of so many levels."""
TRAILING_SECONDS = 4.0
"""On the ground it steers at where its slot will be in so many seconds."""


@dataclass(slots=True)
class _Leaders:
    """Each wingman's leader, in SI units."""

    position: Vectors
    velocity: Vectors
    heading: Vectors
    spin: Floats
    """Of its body, and so of the slots, radians a second."""
    turn_rate: Floats
    """Of its track, radians a second."""
    speeding_up: Floats
    climb: Floats
    grounded: Flags


class FormationSystem(SteeringSystem):
    """Flies each `Autopilot` that has a `follow` and an `offset` to its slot, and keeps it there.

    It is first to steer, so your own steering systems can overrule it.
    """

    tables_only = True

    def steer(self, steering: Steering) -> None:
        """Send the wingmen among these aircraft on the course, speed and height that keep their slots."""
        if steering.goal.target_velocity is None:  # none follows anything
            return
        sim, now, goal, can = self.sim, steering.now, steering.goal, steering.performance
        pilots = sim.table(Autopilot, steering.entities)
        entities = pilots.cached(leaders_of)
        slot = pilots["offset"] / sim.units_per_meter
        following = sim.bodies(entities).found & ~goal.landing
        leaders = self._watch_leaders(steering, entities, following)
        pace = np.abs(leaders.velocity)
        towed = following & (sim.table(Tether, steering.entities)["carrier"] == entities)
        wingmen = following & (slot != 0) & ~towed
        # An aeroplane's speeds are through the air.
        headwind = np.where(can.min_speed > 0, now.airspeed - np.abs(now.velocity), 0.0)
        flying = wingmen & ~now.grounded & (pace > np.maximum(can.min_speed - headwind, UNDER_WAY))
        if some(flying):
            self._fly(steering, leaders, slot, headwind, flying)
        if some(idle := ~flying & (pilots["trail"] > 0)):
            pilots["trail"] = pilots["trail"] * ~idle
        if some(rolling := wingmen & now.grounded & leaders.grounded & (can.min_speed > 0)):
            _roll(steering, leaders, slot, headwind, rolling)
        if some(towed := towed & (can.min_speed > 0)):
            _follow_tug(steering, leaders, slot, towed)

    def _watch_leaders(self, steering: Steering, entities: Ints, following: Flags) -> _Leaders:
        sim, pilots = self.sim, self.sim.table(Autopilot, steering.entities)
        bodies, altitude = sim.bodies(entities), sim.table(Altitude, entities)
        velocity, seen = bodies.velocity / sim.units_per_meter, pilots["leader_velocity"]
        gained = np.nan_to_num(velocity - seen)
        gained *= np.abs(gained) < 100 * WATCH_LAG  # any more is a new leader, or a teleport
        share = smoothing_factor(steering.dt, WATCH_LAG)
        pilots["leader_velocity"] = np.where(following, velocity - gained * (1 - share), np.nan)
        pace = np.maximum(np.abs(velocity), 1.0)
        acceleration = gained * share / steering.dt
        # A turn in a wind changes an aeroplane's speed over the ground, though it needs no more power.
        forward = np.where(steering.performance.min_speed > 0, bodies.heading, velocity / pace)
        return _Leaders(
            position=bodies.position / sim.units_per_meter,
            velocity=velocity,
            heading=bodies.heading,
            spin=bodies.angular_velocity,
            turn_rate=(acceleration * velocity.conj()).imag / pace**2,
            speeding_up=dot(acceleration, forward),
            climb=altitude["climb_rate"] * ~altitude["grounded"],
            grounded=altitude["grounded"],
        )

    def _fly(
        self, steering: Steering, leaders: _Leaders, slot: Vectors, headwind: Floats, flying: Flags
    ) -> None:
        sim, now, can = self.sim, steering.now, steering.performance
        pilots = sim.table(Autopilot, steering.entities)
        pace = np.maximum(np.abs(leaders.velocity), 1.0)
        rank, behind, spacing = _places_in_trail(sim, steering.entities)

        swing = np.minimum(np.abs(leaders.turn_rate), np.abs(leaders.spin))  # none, if its body never turns
        too_hard = swing * pace > TRAIL_TURN * can.turn_acceleration
        outrun = -leaders.spin * slot.imag  # how much faster than its leader the turn makes the slot
        too_hard |= outrun > np.maximum(can.max_speed - headwind - pace, 0) + TRAIL_SPEED * pace
        too_hard |= -outrun > np.maximum(pace + headwind - can.min_speed, 0) + TRAIL_SPEED * pace
        trail = clamp(
            pilots["trail"] + steering.dt * np.where(too_hard, 1 / INTO_TRAIL, -1 / OUT_OF_TRAIL), 0, 1
        )
        pilots["trail"] = trail * flying
        # In trail it is on the circle that its leader flies.
        arc = clamp(leaders.turn_rate * behind / pace, -2.0, 2.0)
        in_trail = -behind * np.sinc(arc / (2 * np.pi)) * np.exp(-0.5j * arc) * leaders.velocity / pace
        place = (now.position - leaders.position) * leaders.heading.conj()
        arm = (1 - trail) * _crossing_behind(place, slot, spacing) * leaders.heading + trail * in_trail
        error = leaders.position + arm - now.position
        distance = np.abs(error)

        # From far away, the leader's turns say little about the way to it.
        heed = 1 / (1 + (distance / (5 * pace)) ** 2)
        slot_velocity = leaders.velocity + 1j * heed * leaders.spin * arm
        wanted = slot_velocity + _closing_velocity(steering, error, slot_velocity)
        own_pace = np.abs(now.velocity)
        speed = np.abs(wanted) * np.maximum(np.cos(np.angle(wanted * now.velocity.conj())), 0.8)
        lacking = speed - own_pace
        speed += SPEED_LEAD * leaders.speeding_up + SPEED_BOOST * lacking + headwind

        astray = np.abs(slot - place) / np.maximum(np.abs(slot), 1e-9)
        step_up = np.maximum(clamp(astray / IN_SLOT - 1, 0, 0.5) * 2, np.minimum(4 * trail, 1))
        level = 2 * sim.table(Altitude, steering.entities)["thickness"] + 2
        matched = np.isnan(pilots["height"])
        height = (
            steering.height + HEIGHT_LEAD * leaders.climb * matched + step_up * level * (1 + rank % LEVELS)
        )
        # An aeroplane dives a little for speed that its engine is slow to give, and climbs to lose it.
        trade = np.sign(lacking) * np.maximum(np.abs(lacking) - 1, 0) * own_pace / GRAVITY * TRADE_GAIN
        most = TRADE_SHARE * np.abs(slot) * (can.min_speed > 0) * matched * (1 - step_up)
        height -= clamp(trade, -most, most)
        lowest = np.minimum(steering.height, now.height - now.above_floor + level)
        steering.send(
            flying,
            course=np.angle(wanted) + can.turn_time * heed * leaders.turn_rate,
            speed=np.fmin(pilots["speed"], np.maximum(speed, can.climb_speed * 0.9)),
            height=np.maximum(height, np.maximum(lowest, 0.1)),
        )


def _crossing_behind(place: Vectors, slot: Vectors, room: Floats) -> Vectors:
    """The slot to make for, on the leader's body. One on the wrong side drops back before it crosses over."""
    wrong_side = (place.imag * slot.imag < 0) & (np.abs(slot.real) < room)
    across = place.imag + (slot.imag - place.imag) * clamp(-2 * place.real / room - 1, 0, 1)
    return np.where(wrong_side, -1.5 * room + 1j * across, slot)


def _closing_velocity(steering: Steering, error: Vectors, slot_velocity: Vectors) -> Vectors:
    """Towards the slot, and no faster than it can stop closing."""
    can, pace = steering.performance, np.maximum(np.abs(slot_velocity), 1e-9)
    ahead = slot_velocity / pace
    seen = error * ahead.conj()
    along = _closing_speed(seen.real, ALONG_GAIN, BRAKING)
    across_gain = ACROSS_GAIN / (can.turn_time + 0.5 * can.turn_lag)
    across = _closing_speed(seen.imag, across_gain, TURN_SHARE * can.turn_acceleration)
    # It lets a slot that is close behind catch up, and turns back only for one that is far.
    near = np.abs(error) < 20 * pace
    along = np.where(near, np.maximum(along, -0.5 * pace), along)
    across = clamp(across, -pace, pace)
    closing: Vectors = np.where(near, (along + 1j * across) * ahead, 2 * pace * np.exp(1j * np.angle(error)))
    return closing


def _closing_speed(distance: Floats, gain: Floats | float, braking: Floats | float) -> Floats:
    """`gain` times a short distance, and the speed from which it can brake in a long one."""
    knee = braking / gain
    speed: Floats = np.sign(distance) * (np.sqrt(knee**2 + 2 * braking * np.abs(distance)) - knee)
    return speed


def _roll(steering: Steering, leaders: _Leaders, slot: Vectors, headwind: Floats, rolling: Flags) -> None:
    """Taxi or take off beside a leader that is on the ground."""
    pace = np.abs(leaders.velocity)
    error = (leaders.position - steering.now.position) * leaders.heading.conj() + slot
    ahead = TRAILING_SECONDS * pace + np.abs(error.real) + np.abs(slot)
    speed = np.maximum(pace + _closing_speed(error.real, ALONG_GAIN, BRAKING) + leaders.speeding_up, 0)
    steering.send(rolling, course=np.angle((ahead + 1j * error.imag) * leaders.heading), speed=speed)


def _follow_tug(steering: Steering, leaders: _Leaders, slot: Vectors, towed: Flags) -> None:
    """The rope keeps a glider's distance, so it only steers at its tug and climbs with it."""
    goal, aim = steering.goal, leaders.position + 1j * slot.imag * leaders.heading
    assert goal.target_velocity is not None
    velocity = np.where(towed, leaders.velocity, goal.target_velocity)
    steering.goal = replace(goal, target=np.where(towed, aim, goal.target), target_velocity=velocity)
    steering.send(towed, height=np.maximum(steering.height + HEIGHT_LEAD * leaders.climb, 0.1))


def leaders_of(pilots: Table[Autopilot]) -> Ints:
    """The entity that each follows, or 0."""
    return np.array([each or 0 for each in pilots["follow"].tolist()], np.int64)


def _places_in_trail(sim: Simulation, entities: Ints) -> tuple[Ints, Floats, Floats]:
    """Each one's rank among all who follow its leader, front slots first, its metres behind in trail, and the
    spacing of that line."""
    pilots = sim.table(Autopilot)
    leaders, slots = pilots.cached(leaders_of), pilots["offset"] / sim.units_per_meter
    order = np.lexsort((pilots.entities, np.abs(slots), -slots.real, leaders))
    _, first, counts = np.unique(leaders[order], return_index=True, return_counts=True)
    flight, rank = spread(counts)
    radius = sum(hull_radii(sim, sim.table(model.component, pilots.entities)) for model, _ in sim.fleets())
    spacing = 2 * TRAIL_SPACING * np.maximum.reduceat(np.asarray(radius)[order], first)
    behind = np.abs(slots[order][first])[flight] + rank * spacing[flight]
    back, own = order.argsort(), sim.table(Autopilot, entities)
    return own.line_up(rank[back], 0), own.line_up(behind[back], 0.0), own.line_up(spacing[flight][back], 1.0)
