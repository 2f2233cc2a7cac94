"""Has the pilots decide a few times a second, and flies their decisions in every tick."""

from dataclasses import replace

import esper
import numpy as np

import ecs_aircraft as air
from ecs_aircraft.extending import Flags, Floats, Steering, SteeringSystem

from ..weapons import Gun
from .fight import Fight
from .gunnery import choose_weapons, fire_in_bursts, take_aim, triggers_to_pull
from .maneuvers import Maneuver, View, choose_maneuvers
from .pilot import CombatPilot, Tactic
from .targets import choose_enemies, notice_fire

DECISIONS = 6
"""How many times a second the pilots decide."""
CLEARANCE = 50.0
"""Metres that it keeps above the ground in a fight, unless its `Autopilot` has a `clearance`."""
DAMPING = 0.5
"""It rolls out of a turn early, by this share of its aircraft's `turn_lag`."""
NEARLY_ON = 0.05
"""It learns its trim only while it is this near to its aim, radians."""
TRIM_GAIN, MOST_TRIM = 0.25, 0.3
"""How fast its `trim` corrects a steady error of aim, per second, and the most trim, as a share of `turn_rate`."""
LOOK_AHEAD = 20.0
"""Seconds of flight for which it watches the ground ahead."""


class CombatPilotSystem(SteeringSystem):
    """Flies and fires for each `CombatPilot`. It goes just before `GunSystem`."""

    def steer(self, steering: Steering) -> None:
        """Decide, if it is time to, and send the pilots that are fighting where they have decided to go."""
        pilots = self.sim.table(CombatPilot, steering.entities)
        if not pilots.found.any():
            return
        since = (self.sim.time * DECISIONS + 1e-6) % 1
        if since < steering.dt * DECISIONS:
            _decide(Fight(self.sim, steering, pilots.found, max(1 / DECISIONS, steering.dt)))
        if (fighting := pilots.cached(_is_fighting)).any():
            course = pilots["course"] + pilots["turn_rate"] * since / DECISIONS
            self._fly(steering, fighting, course, pilots)

    def _fly(
        self, steering: Steering, fighting: Flags, course: Floats, pilots: air.Table[CombatPilot]
    ) -> None:
        clearance = np.nan_to_num(
            self.sim.table(air.Autopilot, steering.entities)["clearance"], nan=CLEARANCE
        )
        height = np.maximum(pilots["height"], np.maximum(clearance, 1))
        steering.send(fighting, course=course, speed=pilots["speed"], height=height)
        if len(self.sim.table(air.Terrain)) or len(self.sim.table(air.Obstacle)):
            # The autopilot watches the ground only as far as its target.
            ahead = steering.now.position + LOOK_AHEAD * np.maximum(pilots["speed"], 20) * np.exp(1j * course)
            steering.goal = replace(steering.goal, target=np.where(fighting, ahead, steering.goal.target))
            steering.clearance = np.where(fighting, clearance, steering.clearance)

    def process(self, dt: float) -> None:
        """Work the triggers, and add each `Autopilot` that is missing."""
        if guns := self.sim.table(Gun):
            _hold_triggers(guns, triggers_to_pull(self.sim))
        if pilots := self.sim.table(CombatPilot):
            for entity in pilots.entities[~self.sim.table(air.Autopilot, pilots.entities).found].tolist():
                esper.add_component(entity, _patrol(self.sim, entity))

    def stop(self) -> None:
        """Let go of the triggers."""
        guns = self.sim.table(Gun)
        _hold_triggers(guns, np.zeros(len(guns), bool))


def _hold_triggers(guns: air.Table[Gun], pulled: Flags) -> None:
    """Hold these triggers, and let go of any others that a pilot held. Those that the game has set stay set."""
    by_game = guns["trigger"] & ~guns["held_by_pilot"]
    guns["trigger"], guns["held_by_pilot"] = by_game | pulled, pulled & ~by_game


def _decide(fight: Fight) -> None:
    attacker = notice_fire(fight)
    weapons = choose_weapons(fight)
    enemy = choose_enemies(fight, armed=weapons.entity != 0)
    aim = take_aim(fight, enemy, weapons)
    fire_in_bursts(fight, enemy, weapons, aim)
    tactic, maneuver = choose_maneuvers(fight, View(enemy, attacker, weapons, aim))

    pilots = fight.pilots
    pilots["tactic_time"] = (pilots["tactic_time"] + fight.interval) * (tactic == pilots["tactic"])
    pilots["tactic"], pilots["speed"] = tactic, maneuver.speed
    # A fight's heights are of an aircraft's middle, and an autopilot's are of its underside.
    pilots["height"] = maneuver.height - fight.sim.table(air.Altitude, fight.entities)["thickness"] / 2
    pilots["course"], pilots["turn_rate"] = _course_for(fight, maneuver)


def _course_for(fight: Fight, maneuver: Maneuver) -> tuple[Floats, Floats]:
    """The course that makes the autopilot turn as the maneuver asks, and how fast that course swings.

    An autopilot turns at the angle to its course over its `turn_time`. So to keep up with a moving aim, the course
    has to be that many seconds ahead of it.
    """
    overshoot = (fight.spin - maneuver.drift) * fight.can.turn_lag * DAMPING
    wanted = maneuver.drift + (maneuver.turn - overshoot) / fight.can.turn_time
    hardest = fight.skills.effort * fight.can.turn_rate
    rate = np.clip(wanted, -hardest, hardest)
    lacking = maneuver.turn / fight.can.turn_time * (np.abs(maneuver.turn) < NEARLY_ON)
    trim = fight.pilots["trim"] + TRIM_GAIN * fight.interval * lacking
    most = MOST_TRIM * fight.can.turn_rate * maneuver.wanted
    trim = fight.pilots["trim"] = np.clip(trim, -most, most)
    # A wing's autopilot steers its track, which a crosswind takes away from its nose.
    direction = np.where(fight.hovers, fight.nose, np.angle(fight.velocity))
    course = direction + (rate / fight.roll_authority + trim) * fight.can.turn_time
    return course, np.where(rate == wanted, maneuver.drift, fight.spin)


def _is_fighting(pilots: air.Table[CombatPilot]) -> Flags:
    fighting: Flags = pilots.found & (pilots["tactic"] != Tactic.ORDERS)
    return fighting


def _patrol(sim: air.Simulation, entity: int) -> air.Autopilot:
    """Orders to stay where it is."""
    if esper.component_for_entity(entity, air.Altitude).grounded:
        return air.Autopilot()
    body = sim.body_of(entity)
    speed = body.velocity.length / sim.units_per_meter
    return air.Autopilot(sim.height_of(entity), max(speed, 20.0), target=body.position, clearance=CLEARANCE)
