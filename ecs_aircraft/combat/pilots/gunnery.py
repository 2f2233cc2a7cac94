"""Which weapon each pilot uses, where it aims, and when it fires."""

from typing import NamedTuple

import numpy as np

import ecs_aircraft as air
from ecs_aircraft.extending import Flags, Floats, Ints, Vectors, pairs_within, turn_to

from ..aiming import Lead, solve_lead
from ..sights import FIXED_ELEVATION
from ..teams import in_3d
from ..weapons import Gun, has_ammo
from .fight import Contact, Fight
from .pilot import CombatPilot

WANDER_SECONDS = 1.5
"""How long an error of aim lasts."""
ANTICIPATION = 1.5
"""A pilot predicts how its aim will swing over this many times its aircraft's `turn_lag`."""
LATE_TO_FIRE = 0.7
"""The share of its reaction time by which it is late to open fire on an enemy that is closing."""
TARGET_RADIUS = 7.0
"""It fires when it expects to miss by less than this, m."""
BURST, PAUSE = 2.5, 0.8
"""Seconds of fire, and an ace's seconds between bursts."""
FRIEND_ROOM = 20.0
"""It holds its fire if a round would pass a friend within this, m."""


class Weapons(NamedTuple):
    """The gun that each pilot aims with. The fields are as on `Gun`."""

    entity: Ints
    """0 for a pilot that has nothing to fire."""
    speed: Floats
    range: Floats
    falls: Flags
    elevation: Floats


class Solution(NamedTuple):
    """Where each pilot thinks that it must point to hit its enemy."""

    turn: Floats
    """From its nose, radians."""
    drift: Floats
    """How fast that direction is swinging, rad/s."""
    lead: Lead


def choose_weapons(fight: Fight) -> Weapons:
    """The fastest-firing of each pilot's forward guns that is loaded."""
    guns = fight.sim.table(Gun)
    pilot = fight.pilots.rows_of(fight.sim.aircraft_of(guns.entities))
    usable = np.flatnonzero((pilot >= 0) & guns.cached(_can_be_aimed))
    usable = usable[guns["rate"][usable].argsort(kind="stable")]
    entity = np.zeros(len(fight.entities), np.int64)
    entity[pilot[usable]] = guns.entities[usable]  # the last for each pilot stays
    fight.pilots["weapon"] = entity
    chosen = fight.sim.table(Gun, entity)
    elevation = np.nan_to_num(chosen["elevation"], nan=FIXED_ELEVATION)
    return Weapons(entity, chosen.get("speed", 1.0), chosen["range"], chosen["falls"], elevation)


def take_aim(fight: Fight, enemy: Contact, weapons: Weapons) -> Solution:
    """Lead the enemy round its turn. A poor pilot sees that turn late, and its aim wanders."""
    kept = np.exp(-fight.interval / WANDER_SECONDS)
    nudge = fight.random.normal(0, fight.skills.aim_wander * np.sqrt(1 - kept**2))
    error = fight.pilots["aim_error"] = (kept * fight.pilots["aim_error"] + nudge) * enemy.found

    to_merge = enemy.distance / np.maximum(np.abs(enemy.velocity - fight.velocity), 1.0)
    soon = np.minimum(ANTICIPATION * fight.can.turn_lag, to_merge / 2)
    lead, later = (_lead(fight, enemy, weapons, after) for after in (np.zeros(len(soon)), soon))
    turn = np.where(np.isnan(lead.angle), enemy.off_nose, turn_to(lead.angle, fight.nose))
    # Rounds inherit an aeroplane's velocity, which turns with it, so it has less to turn than the aim swings.
    own_share = weapons.speed / (weapons.speed + fight.airspeed * ~fight.hovers)
    drift = np.nan_to_num(turn_to(later.angle, lead.angle)) / soon * own_share
    return Solution(turn + error, drift, lead)


def _lead(fight: Fight, enemy: Contact, weapons: Weapons, after: Floats) -> Lead:
    """The lead for a round that is fired `after` seconds from now."""
    flight_time = np.minimum(enemy.distance, weapons.range) / weapons.speed

    def closing(when: Floats) -> Vectors:
        turned = np.clip(enemy.spin * (when - fight.skills.reaction / 2), -1, 1)
        velocity: Vectors = enemy.velocity * np.exp(1j * turned) - fight.velocity
        return velocity

    return solve_lead(
        in_3d(enemy.offset + closing(after / 2) * after, enemy.height - fight.height),
        in_3d(closing(after + flight_time / 2), enemy.climb - fight.climb),
        weapons.speed,
        weapons.falls,
    )


def fire_in_bursts(fight: Fight, enemy: Contact, weapons: Weapons, aim: Solution) -> None:
    """Set `firing` for the pilots that have a shot, are not pausing, and have no friend in the way."""
    pilots, elapsed = fight.pilots, fight.pilots["trigger_time"] + fight.interval
    rested = elapsed > BURST + PAUSE + fight.skills.reaction
    firing = (rested | (elapsed < BURST)) & _has_a_shot(fight, enemy, weapons, aim)
    if len(rows := np.flatnonzero(firing)):
        firing[rows] = ~_is_friend_in_the_way(fight, rows, weapons, aim)
    pilots["firing"], pilots["trigger_time"] = firing, np.where(firing & rested, 0, elapsed)


def triggers_to_pull(sim: air.Simulation) -> Flags:
    """Which guns a pilot is firing. Like a player's key, a pilot fires all of its guns that share an `action`."""
    guns = sim.table(Gun)
    pilots = sim.table(CombatPilot, sim.aircraft_of(guns.entities))
    action = guns["action"][guns.rows_of(pilots["weapon"])]
    pulled: Flags = pilots["firing"] & (guns["action"] == action) & guns.cached(_can_be_aimed)
    return pulled


def _has_a_shot(fight: Fight, enemy: Contact, weapons: Weapons, aim: Solution) -> Flags:
    """In range, within the gun's tilt, and on the nose at some moment before the next decision."""
    sweep = (aim.drift - fight.spin) * fight.interval
    miss = np.abs(aim.turn + sweep / 2) - np.abs(sweep / 2)
    allowed = TARGET_RADIUS / enemy.distance + fight.skills.aim_wander / 2
    slope = np.arctan2(fight.climb, np.abs(fight.velocity) + 1) * ~fight.hovers
    in_reach = np.abs(aim.lead.elevation - slope) < weapons.elevation + allowed
    closing = -((enemy.velocity - fight.velocity) * enemy.offset.conj()).real / enemy.distance
    late = np.clip(closing * fight.skills.reaction * LATE_TO_FIRE, 0, weapons.range / 2)
    in_range = aim.lead.seconds * weapons.speed + late < weapons.range
    has_a_shot: Flags = enemy.found & in_range & in_reach & (miss < allowed)
    return has_a_shot


def _is_friend_in_the_way(fight: Fight, rows: Ints, weapons: Weapons, aim: Solution) -> Flags:
    """Whether a round that each of these pilots fired now would pass near a friend, before or beyond its enemy."""
    everyone, own = fight.everyone, fight.own_row[rows]
    speed, elevation = weapons.speed[rows], aim.lead.elevation[rows]
    muzzle = in_3d(speed * np.cos(elevation) * np.exp(1j * fight.nose[rows]), speed * np.sin(elevation))
    shooter, friend = pairs_within(fight.position[rows], fight.places, 2 * weapons.range[rows])
    is_friend = (everyone.team[friend] == fight.team[rows[shooter]]) & everyone.alive[friend]
    shooter, friend = (each[is_friend & (friend != own[shooter])] for each in (shooter, friend))

    offset = everyone.position[friend] - everyone.position[own[shooter]]
    velocity = (everyone.velocity[own] + muzzle)[shooter] - everyone.velocity[friend]
    seconds = (offset * velocity).sum(axis=1) / np.maximum((velocity**2).sum(axis=1), 1.0)
    lifetime = (weapons.range[rows] / speed)[shooter]
    miss = np.linalg.norm(offset - velocity * np.minimum(seconds, lifetime)[:, None], axis=1)
    return np.bincount(shooter[(seconds > 0) & (miss < FRIEND_ROOM)], minlength=len(rows)) > 0


def _can_be_aimed(guns: air.Table[Gun]) -> Flags:
    """Loaded, and fixed along the nose."""
    forward = (guns["traverse"] == 0) & (np.cos(guns["angle"]) > 0.99)
    can_be_aimed: Flags = has_ammo(guns) & forward & guns["enabled"] & (guns["speed"] > 0)
    return can_be_aimed
