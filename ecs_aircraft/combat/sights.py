"""What each gun can reach, and which enemy it goes for."""

import math
from typing import NamedTuple

import numpy as np
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.extending import GRAVITY, Flags, Floats, Ints, turn_to

from .aiming import Lead, solve_lead
from .teams import Combatants, Whereabouts, in_3d, is_alive, ordered_targets
from .weapons import Gun

FIXED_ELEVATION = 0.35
"""How far a fixed gun tilts up or down by default, radians."""
FIELD_OF_VIEW = 0.5
"""A fixed gun notices enemies this far either side of its line, radians."""
ABOVE_ROOF = 1.0
"""Metres from a roof or deck to the muzzle of a gun on it."""
FALL_SAMPLES = 64
"""The points of a bomb's path at which the ground and roofs are looked up."""
MAX_CHOICES = 3
"""A turret looks for a clear line of sight to at most this many of its nearest enemies."""


class Aim(NamedTuple):
    """Where to point a gun."""

    angle: float
    """In the plane, radians, as `body.angle` is."""
    elevation: float
    """Above the horizontal, radians."""
    seconds: float
    """Until the round arrives."""


def aim(
    sim: air.Simulation, shooter: int, target: int, speed: float | None = None, falls: bool | None = None
) -> Aim | None:
    """The direction in which a round meets a body that holds its course, or None if it cannot get there.

    `speed` in m/s and `falls` are those of the shooter's `Gun`, unless they are given. The shooter's own velocity
    is allowed for. Range, traverse and what is in the way are not.
    """
    guns = sim.table(Gun, [shooter])
    if speed is None and not guns.complete:
        raise ValueError(f"Entity {shooter!r} has no Gun, so give aim a speed")
    for entity in sim.aircraft_of([shooter]).item(), target:
        sim.body_of(entity)  # raises if it has none
    sights, goal = Sights(sim, guns), Whereabouts(sim, np.array([target]))
    lead = solve_lead(
        goal.position - sights.position,
        goal.velocity - sights.velocity,
        guns["speed"] if speed is None else air.Range(0).accept("aim speed", speed),
        guns["falls"] if falls is None else falls,
    )
    return None if np.isnan(lead.seconds[0]) else Aim(*(each.item() for each in lead))


def bomb_point(sim: air.Simulation, aircraft: int) -> Vec2d:
    """Where a bomb that is dropped now would land, in the space's units. A moving target must be led by hand."""
    body = sim.body_of(aircraft)
    where = Whereabouts(sim, np.array([aircraft]))
    height, climb = where.position.item(0, 2), where.velocity.item(0, 2)
    seconds = np.linspace(0, (climb + math.sqrt(climb**2 + 2 * GRAVITY * height)) / GRAVITY, FALL_SAMPLES)
    places = complex(*body.position) + complex(*body.velocity) * seconds
    clear = height + (climb - GRAVITY * seconds / 2) * seconds - sim.physics.floor_heights(places)
    under = max(np.append(clear[:-1] <= 0, True).argmax().item(), 1)
    place = np.interp(0, clear[[under, under - 1]], places[[under, under - 1]])
    return Vec2d(float(place.real), float(place.imag))


class Sights:
    """Where each gun of a table is in this tick, and which way it faces. Positions are `(x, y, height)` in metres."""

    def __init__(self, sim: air.Simulation, guns: air.Table[Gun]) -> None:
        self._sim, self._guns = sim, guns
        self.shooters: Ints = sim.aircraft_of(guns.entities)
        """The aircraft, ship or emplacement that carries each."""
        self._rigids = sim.table(air.RigidBody)
        self._bodies = bodies = Whereabouts(sim, self._rigids.entities)
        own = self._rigids.rows_of(self.shooters)
        self.position: Floats = bodies.position[own]
        """Of each muzzle."""
        self.velocity: Floats = bodies.velocity[own]
        """Of each shooter, m/s."""
        self.angle: Floats = bodies.angle[own] + guns["angle"]
        """The middle of each one's traverse, radians."""
        if (mounts := sim.table(air.Mount, guns.entities)).found.any():
            offset = mounts["offset"] * np.exp(1j * bodies.angle[own]) / sim.units_per_meter
            self.position += in_3d(offset, np.zeros(len(guns)))
        if (roofs := sim.table(air.Obstacle, self.shooters)).found.any():
            self.position[roofs.found, 2] = roofs["height"][roofs.found] + ABOVE_ROOF

        x, y, climb = self.velocity.T
        is_wing = sim.table(air.FixedWing, self.shooters).found
        self.slope: Floats = np.arctan2(climb, np.hypot(x, y) + 1) * np.cos(guns["angle"]) * is_wing
        """The middle of each one's tilt, radians: an aeroplane's nose follows its flight path."""

    def lead(self, rows: Ints, targets: Ints) -> Lead:
        """Where each of these guns must point to hit its target. It is NaN for one that is out of reach or gone."""
        guns, goal, places = self._guns, self._bodies, self._rigids.rows_of(targets)
        lead = self._lead(rows, goal.position[places], goal.velocity[places])
        alive = np.append(is_alive(self._sim, self._rigids.entities), False)[places]
        reached = alive & self._reaches(rows, lead) & (guns["speed"][rows] > 0)
        return Lead(*(np.where(reached, each, np.nan) for each in lead))

    def choose(self, rows: Ints) -> Ints:
        """The entity that each of these guns goes for, or 0: its `target`, or else the best enemy in reach.

        For a turret that is the nearest that it can see, and for a fixed gun the nearest to its line.
        """
        everyone, guns = Combatants(self._sim), self._guns
        # A target that is flying this way can be shot at before it is in range.
        reach, teams = 1.5 * guns["range"][rows], everyone.teams_of(self.shooters[rows])
        which, enemy = everyone.enemies_near(self.position[rows], reach, teams)
        gun = rows[which]
        lead = self._lead(gun, everyone.position[enemy], everyone.velocity[enemy])
        off_line = np.abs(turn_to(lead.angle, self.angle[gun]))
        cost = np.where(guns["traverse"][gun] > 0, lead.seconds, off_line + 0.05 * lead.seconds)
        order = np.lexsort((cost, which))
        order = order[self._reaches(gun, lead)[order]]

        choices: list[list[int]] = [[] for _ in rows]
        if (ordered := guns.cached(ordered_targets)[rows]).any():
            for index in np.isfinite(self.lead(rows, ordered).seconds).nonzero()[0].tolist():
                choices[index].append(ordered.item(index))
        rank = np.arange(len(order)) - which[order].searchsorted(which[order])  # among its gun's options
        order = order[rank < MAX_CHOICES]
        enemies = everyone.entities[enemy[order]]
        for index, entity in zip(which[order].tolist(), enemies.tolist(), strict=True):
            choices[index].append(entity)
        return np.array(
            [self._first_seen(*each) for each in zip(rows.tolist(), choices, strict=True)], np.int64
        )

    def _lead(self, rows: Ints, position: Floats, velocity: Floats) -> Lead:
        speed, falls = self._guns["speed"][rows], self._guns["falls"][rows]
        return solve_lead(position - self.position[rows], velocity - self.velocity[rows], speed, falls)

    def _reaches(self, rows: Ints, lead: Lead) -> Flags:
        guns, (swing, tilt) = self._guns, self._guns.cached(_limits)
        reaches: Flags = (
            (lead.seconds * guns["speed"][rows] <= guns["range"][rows])
            & (np.abs(turn_to(lead.angle, self.angle[rows])) <= swing[rows])
            & (np.abs(lead.elevation - self.slope[rows]) <= tilt[rows])
        )
        return reaches

    def _first_seen(self, row: int, targets: list[int]) -> int:
        """The first target, or 0. A turret skips those that are behind a hill, a wall or a friend."""
        if not targets or not self._guns["traverse"][row]:
            return targets[0] if targets else 0
        sim, shooter = self._sim, self.shooters.item(row)
        ends = self._bodies.position[self._rigids.rows_of(np.array(targets))]
        for target, end in zip(targets, ends, strict=True):
            hit = sim.raycast(self._in_space(self.position[row]), self._in_space(end), ignore=[shooter])
            if hit is None:
                return target
            if hit.entity in targets:
                return hit.entity or 0
        return 0

    def _in_space(self, point: Floats) -> tuple[float, float, float]:
        x, y = Vec2d(point.item(0), point.item(1)) * self._sim.units_per_meter
        return x, y, point.item(2)


def _limits(guns: air.Table[Gun]) -> tuple[Floats, Floats]:
    """How far to the side, and how far up or down, each gun looks for a target."""
    is_turret = guns["traverse"] > 0
    tilt = np.where(
        np.isnan(guns["elevation"]), np.where(is_turret, np.pi, FIXED_ELEVATION), guns["elevation"]
    )
    return np.where(is_turret, guns["traverse"], FIELD_OF_VIEW), tilt
