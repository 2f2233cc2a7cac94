"""Whom each pilot attacks, and who is attacking it."""

from typing import NamedTuple

import numpy as np

import ecs_aircraft as air
from ecs_aircraft.extending import Flags, Floats, Ints, pairs_within

from ..health import Health
from ..teams import ordered_targets
from ..weapons import Gun
from .fight import Contact, Fight
from .pilot import CombatPilot

LOOK_INTERVAL = 1.0
"""Seconds between an ace's choices of enemy."""
SIGHT_SECONDS, LEAST_SIGHT, LET_GO = 30.0, 1500.0, 1.5
"""See `CombatPilot.sight`."""

# An enemy's cost is the seconds that it would take to get at it, plus these.
SHARED_COST = 12.0
"""For each other pilot that is already after it."""
GROUND_COST = 20.0
"""Aircraft come first, since they can follow."""
SAME_ENEMY_COST, ATTACKER_COST = -6.0, -8.0

NEAR_MISS = 60.0
"""A pilot notices a round within this many metres. A bullet flies about 90 m between two decisions."""
BREAK_SECONDS = 2.5


class Options(NamedTuple):
    """Pairs of a pilot that is looking and an enemy that it might choose. Each pilot's are together, in order."""

    which: Ints
    """Of the pilots that are looking."""
    row: Ints
    """In `Fight.everyone`."""
    cost: Floats


def notice_fire(fight: Fight) -> Contact:
    """The enemy whose rounds have lately come near each pilot. It is forgotten once the pilot has had time to break."""
    pilots = fight.pilots
    alarm_time = pilots["alarm_time"] + fight.interval
    alarmed = (pilots["attacker"] != 0) & (alarm_time < fight.skills.reaction + BREAK_SECONDS)
    attacker = np.where(alarmed, pilots["attacker"], _shooters_nearby(fight))
    pilots["attacker"], pilots["alarm_time"] = attacker, alarm_time * alarmed
    return fight.contact(attacker)


def choose_enemies(fight: Fight, armed: Flags) -> Contact:
    """Each pilot's `target`, or else the enemy that it has, until it is time to look for a better one."""
    pilots, ordered = fight.pilots, _ordered_enemies(fight)
    enemy = np.where(ordered.found, fight.everyone.entities[ordered.row], pilots["enemy"])
    lost = (enemy != 0) & ~(armed & fight.contact(enemy).found)
    enemy[lost] = 0
    pilots["enemy"] = enemy

    next_look = pilots["next_look"] - fight.interval
    due = (next_look <= 0) | lost
    if len(looking := np.flatnonzero(due & armed & fight.free & ~ordered.found)):
        enemy = enemy.copy()
        enemy[looking] = _share_out(fight, looking, _options(fight, looking))
        pilots["enemy"] = enemy
    wait = (LOOK_INTERVAL + fight.skills.reaction) * fight.random.uniform(0.5, 1.5, len(due))
    pilots["next_look"] = np.where(due, wait, next_look)
    return fight.contact(enemy)


def _options(fight: Fight, looking: Ints) -> Options:
    """The enemies that these pilots can see and harm."""
    everyone, pilots = fight.everyone, fight.pilots
    usual_sight = np.maximum(SIGHT_SECONDS * fight.can.max_speed, LEAST_SIGHT)
    sight = np.where(np.isnan(pilots["sight"]), usual_sight, pilots["sight"])
    eyes = everyone.position[fight.own_row[looking]]
    which, row = everyone.enemies_near(eyes, LET_GO * sight[looking], fight.team[looking])
    own, entity = looking[which], everyone.entities[row]

    seen = (fight.places[row] - fight.position[own]) * np.exp(-1j * fight.nose)[own]
    distance, above = np.abs(seen), everyone.position[row, 2] - fight.height[own]
    is_current = entity == pilots["enemy"][own]
    seconds = (
        distance / fight.can.max_speed[own]
        + (1 - seen.real / np.maximum(distance, 1)) * np.pi / 2 / fight.can.turn_rate[own]
        + np.abs(above) / (3 * fight.can.sink_rate[own])
    )
    cost = seconds + GROUND_COST * ~fight.flying[row] + SAME_ENEMY_COST * is_current
    cost += ATTACKER_COST * (entity == pilots["attacker"][own])

    in_sight = is_current | (distance**2 + above**2 < sight[own] ** 2)
    can_harm = _round_damage(fight)[own] > fight.sim.table(Health, everyone.entities)["armor"][row]
    return Options(*(each[in_sight & can_harm] for each in (which, row, cost)))


def _round_damage(fight: Fight) -> Floats:
    """The damage of a round from each pilot's weapon. Harmless rounds, as in a drill, are still fired."""
    guns = fight.sim.table(Gun, fight.pilots["weapon"])
    blasts = np.array([warhead.damage if warhead else np.nan for warhead in guns["warhead"]], float)
    return np.maximum(np.where(np.isnan(blasts), guns["damage"], blasts), 1e-9)


def _share_out(fight: Fight, looking: Ints, options: Options) -> Ints:
    """Each pilot in turn picks the enemy with the lowest cost, which adds `SHARED_COST` to it for the rest."""
    everyone = fight.everyone
    taken = everyone.rows_of(fight.sim.table(CombatPilot)["enemy"])
    pursuers = np.bincount(taken[taken >= 0], minlength=len(everyone.entities))
    given_up = everyone.rows_of(fight.pilots["enemy"][looking])
    np.subtract.at(pursuers, given_up[given_up >= 0], 1)

    chosen = np.zeros(len(looking), np.int64)
    starts = options.which.searchsorted(np.arange(len(looking) + 1))
    for pilot in np.flatnonzero(np.diff(starts)):
        own = slice(starts[pilot], starts[pilot + 1])
        rows = options.row[own]
        best = rows[(options.cost[own] + SHARED_COST * pursuers[rows]).argmin()]
        chosen[pilot] = everyone.entities[best]
        pursuers[best] += 1
    return chosen


def _ordered_enemies(fight: Fight) -> Contact:
    targets = fight.pilots.cached(ordered_targets)
    contact = fight.contact(targets)
    if (teamless := (contact.row < 0) & fight.sim.table(air.RigidBody, targets).found).any():
        pilot, target = fight.entities[teamless][0], targets[teamless][0]
        raise ValueError(f"Entity {pilot}: CombatPilot.target is {target}, which has no Team; give it one")
    return contact


def _shooters_nearby(fight: Fight) -> Ints:
    """For each pilot, an enemy that has a round passing close by, or 0."""
    shooters = np.zeros(len(fight.entities), np.int64)
    if rounds := fight.sim.table(air.Projectile):
        pilot, near = pairs_within(fight.position, rounds["position"] / fight.sim.units_per_meter, NEAR_MISS)
        owner = np.array([each or 0 for each in rounds["owner"][near]], np.int64)
        level = np.abs(rounds["height"][near] - fight.height[pilot]) < NEAR_MISS / 3
        hostile = level & (fight.everyone.teams_of(owner) != fight.team[pilot])
        shooters[pilot[hostile]] = owner[hostile]
    return shooters
