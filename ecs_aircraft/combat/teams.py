"""Who is on which side, and where they all are."""

from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Any

import numpy as np
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.extending import Flags, Floats, Instance, Ints, Vectors, pairs_within

from .health import Health

NO_TEAM = -1
LOW_TARGET = 1.5
"""Metres above the ground to the middle of a body that has no height of its own."""


@air.watched()
@dataclass(slots=True, eq=False)
class Team:
    """Puts an aircraft, ship or building on a side. Other teams are its enemies, and what has no team is neutral."""

    name: Annotated[str, Instance(str)]
    """Any name, such as "red"."""


class Whereabouts:
    """Where some bodies are and how they move, in three dimensions: rows of `(x, y, height)` in metres."""

    def __init__(self, sim: air.Simulation, entities: Ints) -> None:
        bodies, altitudes = sim.bodies(entities), sim.table(air.Altitude, entities)
        place, height = bodies.position, altitudes["height"] + altitudes["thickness"] / 2
        if not altitudes.complete:
            place = place + sim.table(air.RigidBody, entities).cached(_middles)
            terrain, roofs = sim.table(air.Terrain).single(), sim.table(air.Obstacle, entities)
            ground = terrain.height_at(place) if terrain else 0.0
            on_ground = np.where(roofs.found, (ground + roofs["height"]) / 2, ground + LOW_TARGET)
            height = np.where(altitudes.found, height, on_ground)

        self.position: Floats = in_3d(place / sim.units_per_meter, height)
        """The middle of each, m."""
        self.velocity: Floats = in_3d(bodies.velocity / sim.units_per_meter, altitudes["climb_rate"])
        """m/s."""
        self.angle: Floats = bodies.angle
        """Of each nose, radians."""


class Combatants(Whereabouts):
    """Everything that has a `Team`, as arrays for this tick. Turrets, fuses and pilots find their enemies in it."""

    def __init__(self, sim: air.Simulation) -> None:
        self._teams = sim.table(Team)
        super().__init__(sim, self._teams.entities)
        self.entities: Ints = self._teams.entities
        """The entity of each row."""
        self.alive: Flags = is_alive(sim, self.entities)
        """Which have a body, and are neither wrecked nor destroyed."""
        self._numbers, team = self._teams.cached(_number_teams)
        self.team: Ints = team
        """A number for each one's team."""

    def rows_of(self, entities: Ints) -> Ints:
        """The row of each entity, or -1 if it has no `Team`."""
        return self._teams.rows_of(entities)

    def teams_of(self, entities: Ints) -> Ints:
        """The number of each entity's team, or -1 if it has none."""
        return np.append(self.team, NO_TEAM)[self.rows_of(entities)]

    def team_called(self, name: str) -> int:
        """The number of a team. One that has no members left gets a number that nobody has."""
        return self._numbers.get(name, len(self._numbers))

    def enemies_near(self, points: Floats, radius: Floats, teams: Ints) -> tuple[Ints, Ints]:
        """The living enemies within `radius` of each of `points`, in three dimensions. `teams` has each point's team.

        Returns two arrays with an item for each pair: the point's row, in ascending order, and the enemy's row here.
        """
        which, row = pairs_within(in_plane(points), in_plane(self.position), radius)
        hostile = (teams[which] != self.team[row]) & (teams[which] != NO_TEAM) & self.alive[row]
        which, row = which[hostile], row[hostile]
        near = np.linalg.norm(self.position[row] - points[which], axis=1) <= radius[which]
        return which[near], row[near]


def is_alive(sim: air.Simulation, entities: Ints) -> Flags:
    """Which of these entities have a body, and are neither wrecked nor destroyed."""
    wrecked = sim.table(air.DamageState, entities).cached(air.DamageState.crashed_rows)
    destroyed: Flags = sim.table(Health, entities)["destroyed"]
    return sim.table(air.RigidBody, entities).found & ~wrecked & ~destroyed


def middle_of(sim: air.Simulation, entity: int) -> tuple[Vec2d, float]:
    """The middle of one body: its place in the space's units, and its height in metres."""
    x, y, height = Whereabouts(sim, np.array([entity])).position[0].tolist()
    return Vec2d(x, y) * sim.units_per_meter, height


def ordered_targets(table: air.Table[Any]) -> Ints:
    """The `target` that the game has set for each gun or pilot, or 0."""
    return np.array([target or 0 for target in table["target"]], np.int64)


def in_3d(plan: Vectors, up: Floats) -> Floats:
    """Rows of `(x, y, up)`, from vectors of the plane."""
    rows = np.empty((len(plan), 3))
    rows[:, 0], rows[:, 1], rows[:, 2] = plan.real, plan.imag, up
    return rows


def in_plane(rows: Floats) -> Vectors:
    """x + yj, from rows of `(x, y, up)`."""
    return rows[:, 0] + 1j * rows[:, 1]


def _number_teams(teams: air.Table[Team]) -> tuple[dict[str, int], Ints]:
    numbers: dict[str, int] = {}
    return numbers, np.array([numbers.setdefault(name, len(numbers)) for name in teams["name"]], np.int64)


def _middles(rigids: air.Table[air.RigidBody]) -> Vectors:
    """From each body's origin to its middle. The origin of a map's building can be far from its shapes."""
    middles = np.zeros(len(rigids), complex)
    for row, body in enumerate(rigids["body"]):
        if body and body.body_type == pymunk.Body.STATIC and body.shapes:
            box = reduce(pymunk.BB.merge, [shape.cache_bb() for shape in body.shapes])
            middles[row] = complex(*(box.center() - body.position))
    return middles
