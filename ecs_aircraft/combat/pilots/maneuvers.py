"""How a pilot flies. Each behaviour is a function that says which pilots want it, and what they would do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_aircraft.extending import Flags, Floats, turn_to

from .fight import Contact, Fight
from .gunnery import Solution, Weapons
from .pilot import Tactic

HEIGHT_GAP = 22.0
"""It fights this far above or below its enemy, so that they cannot collide, m. Its gun tilts to make up for it."""
FIRING_RANGE = 0.5
"""The share of its gun's range that it closes to."""
CLOSING_GAIN = 0.15
"""It closes at this many m/s for each metre that it is beyond its firing range."""
CREEP = 3.0
"""A helicopter's lowest speed in a fight, m/s."""
SPARE_SPEED = 1.04
"""An aeroplane turns at this much of its corner speed, since a hard turn bleeds some."""
AHEAD = 0.6
"""An enemy within this angle of the nose counts as ahead, radians."""
RUN_IN = 2.2
"""An aeroplane extends for this many turn radii, besides the room that it needs to take aim."""
DODGE_TURNS = 3.0
"""Getting out of a line of fire takes this many times an aircraft's `turn_time`."""
PATIENCE, LEAVING_SECONDS = 2.0, 4.0
"""After `PATIENCE` full circles without a shot, it flies straight for `LEAVING_SECONDS`."""


class View(NamedTuple):
    """What each pilot has to go on."""

    enemy: Contact
    attacker: Contact
    weapons: Weapons
    aim: Solution


class Maneuver(NamedTuple):
    """What one behaviour would have each pilot do."""

    wanted: Flags
    turn: Floats
    """From the nose, radians."""
    speed: Floats
    height: Floats
    drift: Floats | float = 0.0
    """How fast the direction that it turns to is itself swinging, rad/s."""


def break_away(fight: Fight, view: View) -> Maneuver:
    """Under fire that it cannot return, turn across the attacker's line, which is the hardest shot to make."""
    attacker = view.attacker
    has_reacted = fight.pilots["alarm_time"] >= fight.skills.reaction
    head_on = view.enemy.found & (np.abs(view.aim.turn) < AHEAD) & (np.abs(attacker.off_nose) < AHEAD)
    closing = np.abs(attacker.velocity - fight.velocity)
    too_late_to_turn = attacker.distance < DODGE_TURNS * fight.can.turn_time * closing
    # A helicopter's nose turns long before its path does, so it would give up its shot and still be hit.
    cannot_dodge = too_late_to_turn | fight.hovers
    presses_on = head_on & ((fight.health > fight.skills.flinch) | cannot_dodge)
    return Maneuver(
        wanted=attacker.found & has_reacted & ~presses_on,
        turn=np.copysign(np.pi / 2, attacker.off_nose),
        speed=_escape_speed(fight),
        height=_clear_of(fight, attacker, 3 * HEIGHT_GAP),
    )


def extend(fight: Fight, view: View) -> Maneuver:
    """After a pass, an aeroplane flies on until there is room to turn round and take aim again."""
    enemy = view.enemy
    room = _least_range(fight, view) + 2 * fight.can.turn_time * fight.airspeed + RUN_IN * _turn_radius(fight)
    cramped = enemy.distance < np.where(fight.doing(Tactic.EXTEND), room, 0.7 * room)
    too_slow_to_follow = (np.abs(enemy.off_nose) > AHEAD) & (
        np.abs(enemy.velocity) < 0.8 * fight.can.min_speed
    )
    parting = (np.abs(enemy.off_nose) > np.pi / 2) & (_receding(enemy) > 0)
    return _fly_on(fight, view, wanted=~fight.hovers & cramped & (too_slow_to_follow | parting))


def make_room(fight: Fight, view: View) -> Maneuver:
    """A helicopter that has come too close for its gun to bear flies on past."""
    room = _least_range(fight, view) * np.where(fight.doing(Tactic.EXTEND), 1.5, 1)
    return _fly_on(fight, view, wanted=fight.hovers & (view.enemy.distance < room))


def leave_the_circle(fight: Fight, view: View) -> Maneuver:
    """Two that turn equally well could chase each other's tails for ever, so one that gets no shot starts afresh."""
    patience = PATIENCE * 2 * np.pi / fight.can.turn_rate
    elapsed, near = fight.pilots["tactic_time"], view.enemy.distance < 4 * _turn_radius(fight)
    leaving = np.where(fight.doing(Tactic.EXTEND), elapsed < LEAVING_SECONDS, elapsed > patience)
    return _fly_on(
        fight, view, wanted=~fight.hovers & near & leaving & (fight.pilots["trigger_time"] > patience)
    )


def strafe(fight: Fight, view: View) -> Maneuver:
    """Run in low on something that is not flying. A helicopter slows down once it is in range."""
    return Maneuver(
        wanted=view.enemy.found & ~view.enemy.flying,
        turn=view.aim.turn,
        drift=view.aim.drift,
        speed=_attack_speed(fight, view),
        height=view.enemy.height + HEIGHT_GAP,
    )


def pursue(fight: Fight, view: View) -> Maneuver:
    """Point at where the enemy will be."""
    return Maneuver(
        wanted=view.enemy.found,
        turn=_quicker_way_round(fight, view.aim.turn),
        drift=view.aim.drift,
        speed=_attack_speed(fight, view),
        height=_clear_of(fight, view.enemy, HEIGHT_GAP),
    )


BEHAVIOURS = {
    break_away: Tactic.BREAK,
    extend: Tactic.EXTEND,
    make_room: Tactic.EXTEND,
    leave_the_circle: Tactic.EXTEND,
    strafe: Tactic.STRAFE,
    pursue: Tactic.PURSUE,
}
"""The most urgent first."""


def choose_maneuvers(fight: Fight, view: View) -> tuple[NDArray[np.object_], Maneuver]:
    """The `Tactic` and the maneuver of the first behaviour that each pilot wants."""
    options = [behaviour(fight, view) for behaviour in BEHAVIOURS]
    wanted = [option.wanted for option in options]
    tactics = np.array([*BEHAVIOURS.values(), Tactic.ORDERS])[np.select(wanted, range(len(options)), -1)]
    return tactics, Maneuver(*(np.select(wanted, values) for values in zip(*options, strict=True)))


def _fly_on(fight: Fight, view: View, wanted: Flags) -> Maneuver:
    return Maneuver(
        wanted=wanted & view.enemy.found,
        turn=np.zeros(len(wanted)),
        speed=_escape_speed(fight),
        height=_clear_of(fight, view.enemy, HEIGHT_GAP),
    )


def _attack_speed(fight: Fight, view: View) -> Floats:
    """The speed for turning until the enemy is ahead, and then one that closes to firing range without overshooting."""
    closing = _receding(view.enemy) + CLOSING_GAIN * (view.enemy.distance - FIRING_RANGE * view.weapons.range)
    slowest = _turning_speed(fight)
    speed: Floats = np.clip(closing * (np.abs(view.aim.turn) < AHEAD), slowest, fight.can.max_speed)
    return speed


def _escape_speed(fight: Fight) -> Floats:
    """An aeroplane keeps to the speed that it turns best at, since it will soon have to."""
    return np.where(fight.hovers, fight.can.max_speed, _turning_speed(fight))


def _turning_speed(fight: Fight) -> Floats:
    speed: Floats = np.clip(SPARE_SPEED * fight.can.corner_speed, CREEP, fight.can.max_speed)
    return speed


def _least_range(fight: Fight, view: View) -> Floats:
    """The nearest range at which the gun can still tilt to the enemy's height."""
    nearest = np.abs(view.enemy.height - fight.height) / np.tan(np.maximum(view.weapons.elevation, 0.01))
    least: Floats = np.minimum(nearest, 0.6 * view.weapons.range)
    return least


def _receding(other: Contact) -> Floats:
    """How fast it is flying away from where the pilot is, m/s."""
    return (other.velocity * other.offset.conj()).real / other.distance


def _turn_radius(fight: Fight) -> Floats:
    return fight.airspeed / fight.can.turn_rate / fight.roll_authority


def _quicker_way_round(fight: Fight, turn: Floats) -> Floats:
    """The same turn, or the long way round if a shot wing pulls it that way."""
    pull = np.clip(2 * np.pi * fight.roll_bias, -1, 1)
    return turn_to(turn, pull) + pull


def _clear_of(fight: Fight, other: Contact, gap: float) -> Floats:
    """The height that is `gap` from the other's, on the side that the pilot is already on."""
    above = fight.height - other.height + 0.01 * np.sign(fight.own_row - other.row)  # two never tie
    height: Floats = other.height + np.copysign(gap, above)
    return height
